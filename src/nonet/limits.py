"""The largest formulas and models that nonet builds (see docs/formats.md), and the machine's own limits."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Iterable
from itertools import accumulate

from nonet.errors import BackendError, ParseError

MAX_CANDIDATES = 2_000_000
"""Nine times as many as a published 225x225 leaves open."""
MAX_CLAUSES = 50_000_000
NO_LIMIT = 2**63 - 1
"""The largest count that the C++ takes, which no search reaches."""
MAX_COPIES = 50_000
"""The rules that all the templates of a board may make together."""

NO_MEMORY = r"(?i)MemoryError|bad_alloc|out.?of.?memory|cannot allocate|failed to map segment"
"""How Python, C++, the solvers, the C library and the dynamic loader say it."""


def check_candidates(count: int) -> None:
    """Refuse a board with too many open digits, before any memory goes into a model of it."""
    if count > MAX_CANDIDATES:
        raise BackendError(f"the board has more open candidates than the limit of {MAX_CANDIDATES:,}")


def check_clauses(count: int) -> None:
    """Refuse a formula that has grown too large."""
    if count > MAX_CLAUSES:
        raise BackendError(f"the formula has more clauses than the limit of {MAX_CLAUSES:,}")


def check_copies(counts: Iterable[int]) -> None:
    """Refuse templates that make too many rules, before any is made."""
    if any(total > MAX_COPIES for total in accumulate(counts)):
        raise ParseError(f"the board's templates make more rules than the limit of {MAX_COPIES:,}")


def check_threads(threads: int | None) -> None:
    if threads is not None and operator.index(threads) < 1:
        raise ValueError(f"threads must be 1 or more, not {threads}")


def thread_count(wanted: int | None) -> int:
    """By default, one a core."""
    if wanted is None:
        wanted = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(wanted, 1024)


def is_out_of_memory(error: BaseException) -> bool:
    """Whether this is a MemoryError, or a library or a thread's stack for which there was no room."""
    if isinstance(error, ImportError):
        return bool(re.search(NO_MEMORY, str(error)))
    return isinstance(error, MemoryError) or (type(error), *error.args) == (
        RuntimeError,
        "can't start new thread",
    )

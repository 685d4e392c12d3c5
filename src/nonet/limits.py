"""The largest formulas and models that nonet builds, which docs/formats.md states; and the most threads."""

from __future__ import annotations

import os

from nonet.errors import BackendError

MAX_CANDIDATES = 2_000_000
"""Nine times as many as a published 225x225 leaves open."""
MAX_CLAUSES = 50_000_000


def check_candidates(count: int) -> None:
    """Refuse a board with too many open digits, before any memory goes into a model of it."""
    if count > MAX_CANDIDATES:
        raise BackendError(f"the board has more open candidates than the limit of {MAX_CANDIDATES:,}")


def check_clauses(count: int) -> None:
    """Refuse a formula that has grown too large."""
    if count > MAX_CLAUSES:
        raise BackendError(f"the formula has more clauses than the limit of {MAX_CLAUSES:,}")


def thread_count(wanted: int | None) -> int:
    """By default, one a core."""
    if wanted is None:
        wanted = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(wanted, 1024)

"""How many threads one search may use. That is one, unless a caller who asks one question allows more."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from nonet.limits import check_threads

_allowed: ContextVar[int | None] = ContextVar("threads", default=1)

threads_for_a_search = _allowed.get
"""None is one a core."""


@contextmanager
def searching_on(threads: int | None) -> Iterator[None]:
    """Within this block, a search that proves slow may use this many threads. None is one a core."""
    check_threads(threads)
    token = _allowed.set(threads)
    try:
        yield
    finally:
        _allowed.reset(token)

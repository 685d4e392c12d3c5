"""A search in short slices, between which Python looks at the clock and at Ctrl-C."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

from nonet.deadline import Deadline
from nonet.limits import NO_LIMIT
from nonet.native.propagation import EngineSearch, Slice
from nonet.solvers.protocol import Stats
from nonet.solvers.threads import threads_for_a_search

_MOST_GRIDS_A_SLICE = 1024


def slices(
    engine: EngineSearch, limit: int | None, deadline: Deadline, stats: Stats, *, keep: bool
) -> Iterator[Slice]:
    """What each slice found, with the grids only if `keep`."""
    wanted = NO_LIMIT if limit is None else min(limit, NO_LIMIT)
    # An open-ended listing starts with one solution and doubles, so that it is both lazy and quick.
    portion = NO_LIMIT if not keep else 1 if limit is None else _MOST_GRIDS_A_SLICE
    threads = threads_for_a_search()
    while True:
        started = perf_counter()
        found = engine.advance(min(wanted, portion), keep=keep, threads=threads)
        stats.search_seconds += perf_counter() - started
        stats.decisions += found.guesses
        stats.conflicts += found.conflicts
        stats.propagations += found.propagations
        yield found
        wanted -= found.solutions
        if found.is_exhausted or not wanted:
            return
        deadline.check()
        if portion < _MOST_GRIDS_A_SLICE:
            portion += found.solutions

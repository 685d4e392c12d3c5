"""A search in short slices, between which Python looks at the clock and at Ctrl-C."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

from nonet.deadline import Deadline
from nonet.limits import NO_LIMIT
from nonet.native.propagation import EngineSearch
from nonet.solvers.protocol import Stalled, Stats

MOST_FOUND_TO_STALL = 10_000
"""After this many solutions a search never stalls, since the next solver would have to skip them all."""

_MOST_GRIDS_A_SLICE = 1024


def slices(
    engine: EngineSearch,
    limit: int | None,
    deadline: Deadline,
    stats: Stats,
    patience: int | None,
    *,
    keep: bool,
) -> Iterator[tuple[int, bytes]]:
    """How many solutions each slice found, and their grids if `keep`.

    Raises Stalled after `patience` slices in a row without one, plus a slice for each solution so far, since
    the next solver would have to find those again.
    """
    wanted = NO_LIMIT if limit is None else min(limit, NO_LIMIT)
    # An open-ended listing starts with one solution and doubles, so that it is both lazy and quick.
    portion = NO_LIMIT if not keep else 1 if limit is None else _MOST_GRIDS_A_SLICE
    total = fruitless = 0
    while True:
        started = perf_counter()
        found, grids, is_exhausted, guesses, conflicts = engine.advance(min(wanted, portion), keep=keep)
        stats.search_seconds += perf_counter() - started
        stats.decisions += guesses
        stats.conflicts += conflicts
        yield found, grids
        wanted -= found
        if is_exhausted or not wanted:
            return
        deadline.check()
        total, fruitless = total + found, 0 if found else fruitless + 1
        if patience and fruitless >= patience + total and total < MOST_FOUND_TO_STALL:
            raise Stalled
        if portion < _MOST_GRIDS_A_SLICE:
            portion += found

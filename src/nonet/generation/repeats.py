"""One order never repeats a puzzle."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress

from nonet.board import Board
from nonet.errors import Unreachable

MOST_REPEATS_IN_A_ROW = 500
_MOST_REPEATED_VARIANTS = 40
"""They take far longer to make."""


class _RunOut(Unreachable):
    """Only old puzzles come any more."""


def unrepeated(
    puzzles: Iterable[Board],
    count: int,
    key: Callable[[Board], Hashable] = lambda board: board,
    different: str = "different",
) -> Iterator[Board]:
    """The first `count` puzzles of an endless supply whose keys differ. Unreachable if only old ones come."""
    seen: set[Hashable] = set()
    remaining, repeats, most_repeats = iter(puzzles), 0, 1
    with suppress(_RunOut):  # A supply may run out by a finer key than this one.
        while len(seen) < count and repeats < most_repeats:
            form = key(puzzle := next(remaining))
            repeats = repeats + 1 if form in seen else 0
            most_repeats = _MOST_REPEATED_VARIANTS if puzzle.rules else MOST_REPEATS_IN_A_ROW
            if not repeats:
                seen.add(form)
                yield puzzle
    if len(seen) < count:
        found = "1 puzzle" if len(seen) == 1 else f"{len(seen):,} {different} puzzles"
        raise _RunOut(f"only {found} of this sort turned up")


def while_varied(puzzles: Iterable[Board]) -> Iterator[Board]:
    """Puzzles that differ only in their givens. One that needs none would come for ever."""
    for puzzle in puzzles:
        yield puzzle
        if not any(puzzle.cells):
            raise Unreachable("these rules have one solution without any given, so they make just one puzzle")

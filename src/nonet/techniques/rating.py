"""How hard a puzzle is: the rating of the hardest step, in a solve that always takes the easiest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, cast

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.limits import thread_count
from nonet.literals import Grade
from nonet.model.model import Model
from nonet.native import rating as native
from nonet.native.packed import CLASSIC, split_grids
from nonet.runtime.threads import for_each

if TYPE_CHECKING:
    from nonet.techniques.step import Step
    from nonet.techniques.variants.choosing import Choice

GRADES = {
    "easy": (0.0, 1.5),
    "medium": (1.6, 2.5),
    "hard": (2.6, 4.4),
    "expert": (4.5, 7.4),
    "extreme": (7.5, inf),
}
"""The lowest and highest rating of each grade."""

_MOST_IN_A_TASK = 256
_TASKS_A_THREAD = 64
"""One puzzle can take a million times as long as the next, so threads take small parts."""


@dataclass(frozen=True)
class Rating:
    """How hard a puzzle is."""

    value: float
    """The rating of the hardest step. A full grid has 0."""
    technique: str | None
    """The name of the first step that is so hard. A full grid has None."""
    techniques: frozenset[str]
    """The names of all the steps."""
    is_se_scale: bool
    """Whether the value is on Sudoku Explainer's scale, which exists only for classic 9x9."""

    @property
    def grade(self) -> Grade:
        return grade_of(self.value)

    def __str__(self) -> str:
        notes = [self.technique or "nothing to solve"]
        notes += [] if self.is_se_scale else ["not on Sudoku Explainer's scale"]
        return f"{self.value:.1f} {self.grade} ({'; '.join(notes)})"


def grade_of(value: float) -> Grade:
    return next(cast(Grade, grade) for grade, (_, highest) in GRADES.items() if value <= highest)


def is_on_se_scale(board: Board) -> bool:
    """Sudoku Explainer rates only a 9x9 without rules. It may have pencilmarks."""
    return not board.rules and board.layout == CLASSIC


def rate_board(
    board: Board, solution: Sequence[int], deadline: Deadline, ceiling: float = inf
) -> Rating | None:
    """The rating of a board that has this solution and no other, or None once it is above the ceiling.

    It uses named techniques alone, which see no more of a rule than the cells that must differ.
    """
    if is_on_se_scale(board) and not native.WHY_MISSING:
        results = native.RatingBuffers(1)
        masks = Model(board).masks if board.candidates else ()
        results.fill(slice(0, 1), bytes(board.cells), ceiling, deadline, masks)
        return _rating_in(results, 0)
    return _rate_in_python(board, deadline, ceiling)


def rate_grids(
    grids: bytes, deadline: Deadline, ceiling: float = inf, threads: int | None = None
) -> Iterator[Rating | None]:
    """`rate_board` for classic 9x9 grids, 81 bytes each, that have one solution each."""
    if native.WHY_MISSING:
        return (_rate_in_python(Board(grid), deadline, ceiling) for grid in split_grids(grids))
    results = _rate_natively(grids, deadline, ceiling, threads)
    return (_rating_in(results, number) for number in range(len(results.tenths)))


def grid_values(grids: bytes, deadline: Deadline, ceiling: float, threads: int | None) -> list[float]:
    """The values alone, which is quicker. One above the ceiling is infinite."""
    if native.WHY_MISSING:
        return [rating.value if rating else inf for rating in rate_grids(grids, deadline, ceiling)]
    values = [inf if tenths == native.ABOVE_CEILING else tenths / 10 for tenths in range(256)]
    return [*map(values.__getitem__, _rate_natively(grids, deadline, ceiling, threads).tenths)]


def rate_steps(board: Board, steps: Iterable[Step | Choice], ceiling: float = inf) -> Rating | None:
    """The rating of a whole solve, or None once it is above the ceiling."""
    value, hardest, names = 0.0, None, set()
    for step in steps:
        if step.rating > ceiling:
            return None
        if step.rating > value:
            value, hardest = step.rating, step.technique
        names.add(step.technique)
    return Rating(value, hardest, frozenset(names), is_on_se_scale(board))


def _rate_in_python(board: Board, deadline: Deadline, ceiling: float) -> Rating | None:
    from nonet.techniques.grid import SolvingGrid  # The C++ rater needs none of the techniques.
    from nonet.techniques.table import TECHNIQUES, named_steps

    grid = SolvingGrid(board, deadline.check, is_unique=True)
    rating = rate_steps(board, named_steps(grid, ceiling), ceiling)
    if rating and grid.unsolved and ceiling >= TECHNIQUES[-1].rating:
        raise BackendError("the puzzle is beyond every named technique")
    return None if grid.unsolved else rating


def _rate_natively(
    grids: bytes, deadline: Deadline, ceiling: float, threads: int | None
) -> native.RatingBuffers:
    count, threads = len(grids) // 81, thread_count(threads)
    results = native.RatingBuffers(count)
    size = min(count // (threads * _TASKS_A_THREAD) + 1, _MOST_IN_A_TASK)

    def fill(start: int, deadline: Deadline) -> None:
        results.fill(slice(start, start + size), grids, ceiling, deadline)

    for_each(fill, range(0, count, size), threads, deadline)
    return results


def _rating_in(results: native.RatingBuffers, number: int) -> Rating | None:
    if (tenths := results.tenths[number]) == native.ABOVE_CEILING:
        return None
    return Rating(tenths / 10, results.hardest(number), results.techniques(number), is_se_scale=True)

"""How hard a puzzle is: the rating of the hardest step, in a solve that always takes the easiest."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.native.packed import CLASSIC
from nonet.techniques.grid import SolvingGrid
from nonet.techniques.step import Step
from nonet.techniques.table import named_steps

GRADES = {
    "easy": (0.0, 1.5),
    "medium": (1.6, 2.5),
    "hard": (2.6, 4.4),
    "expert": (4.5, 7.4),
    "extreme": (7.5, inf),
}
"""The lowest and highest rating of each grade."""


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
    def grade(self) -> str:
        return grade_of(self.value)

    def __str__(self) -> str:
        notes = [self.technique or "nothing to solve"]
        notes += [] if self.is_se_scale else ["not on Sudoku Explainer's scale"]
        return f"{self.value:.1f} {self.grade} ({'; '.join(notes)})"


def grade_of(value: float) -> str:
    return next(grade for grade, (_, highest) in GRADES.items() if value <= highest)


def is_classic(board: Board) -> bool:
    return not board.rules and board.layout == CLASSIC


def rate_board(
    board: Board, solution: Sequence[int], deadline: Deadline, ceiling: float = inf
) -> Rating | None:
    """The rating of a board that has this solution and no other, or None once it is above the ceiling."""
    grid = SolvingGrid(board, deadline.check, is_unique=True)
    rating = rate_steps(board, named_steps(grid, ceiling), ceiling)
    if grid.unsolved and ceiling == inf:
        raise BackendError("no named technique applies")
    return None if grid.unsolved else rating


def rate_steps(board: Board, steps: Iterable[Step], ceiling: float = inf) -> Rating | None:
    """The rating of a whole solve, or None once it is above the ceiling."""
    value, hardest, names = 0.0, None, set()
    for step in steps:
        if step.rating > ceiling:
            return None
        if step.rating > value:
            value, hardest = step.rating, step.technique
        names.add(step.technique)
    return Rating(value, hardest, frozenset(names), is_classic(board))

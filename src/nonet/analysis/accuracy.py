"""How much of a set of answers is right: whole grids, and cell by cell."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import TYPE_CHECKING

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import NonetError, TimeLimit
from nonet.native.packed import is_classic

if TYPE_CHECKING:
    from nonet.solvers import Backend

_PATIENCE = 2
"""The seconds for finding the solution that a wrong answer is compared with."""
_FEWEST_FOR_NUMPY = 200_000
"""By this many grids, counting their blanks has taken as long as importing NumPy would."""


class Accuracy:
    """A running score. Every cell of a correct answer is right, and none of one that is no grid."""

    def __init__(self) -> None:
        self.correct = self.wrong = 0
        self.cells = self.right_cells = self.empty_cells = self.right_empty_cells = 0
        self.left_out = 0
        """The wrong answers whose cells are not counted, for want of a single solution to compare with."""
        self._backend: Backend | None = None
        self._has_timed_out = False

    def add_correct(self, puzzle: Board) -> None:
        self._add_correct(1, len(puzzle.cells), puzzle.cells.count(0))

    def add_block(self, puzzles: bytes, wrong: Iterable[int]) -> None:
        """Packed 9x9 puzzles with correct answers, but for those at the `wrong` offsets."""
        others = b"".join(puzzles[81 * offset : 81 * offset + 81] for offset in wrong)
        cells = len(puzzles) - len(others)
        self._add_correct(cells // 81, cells, self._count_empty(puzzles) - others.count(0))

    def add_wrong(self, puzzle: Board, answer: Board | None) -> dict[str, int | None]:
        """Count a wrong answer. Says how many cells were empty, and how many of those it has right."""
        self.wrong += 1
        empty, matches = puzzle.cells.count(0), []
        if answer is not None and len(answer.cells) == len(puzzle.cells):
            if (solution := self._solution(puzzle)) is None:
                self.left_out += 1
                return {"empty_cells": empty, "right_cells": None}
            matches = [*map(operator.eq, answer.cells, solution)]
        right = sum(compress(matches, map(operator.not_, puzzle.cells)))
        self._add_cells(len(puzzle.cells), sum(matches), empty, right)
        return {"empty_cells": empty, "right_cells": right}

    def __str__(self) -> str:
        shares = (
            (self.correct, self.correct + self.wrong, "grids"),
            (self.right_empty_cells, self.empty_cells, "empty cells"),
            (self.right_cells, self.cells, "all cells"),
        )
        # Rounded down, so that 100% means no mistake.
        text = ", ".join(
            f"{10_000 * part // whole / 100:.2f}% of {name}" for part, whole, name in shares if whole
        )
        if self.left_out:
            text += f" (cells leave out {self.left_out:,} wrong, where no single solution was found)"
        return text

    def _count_empty(self, puzzles: bytes) -> int:
        if self.correct < _FEWEST_FOR_NUMPY:
            return puzzles.count(0)
        import numpy as np

        return len(puzzles) - int(np.count_nonzero(np.frombuffer(puzzles, np.uint8)))

    def _add_correct(self, grids: int, cells: int, empty: int) -> None:
        self.correct += grids
        self._add_cells(cells, cells, empty, empty)

    def _add_cells(self, cells: int, right: int, empty: int, right_empty: int) -> None:
        self.cells += cells
        self.right_cells += right
        self.empty_cells += empty
        self.right_empty_cells += right_empty

    def _solution(self, puzzle: Board) -> Sequence[int] | None:
        """After one timeout only classic 9x9s are solved, so that hard boards are still judged soon."""
        from nonet.solvers import checked, get_backend

        if self._has_timed_out and not is_classic(puzzle):
            return None
        self._backend = self._backend or get_backend("auto")
        try:
            return checked.solution(self._backend, puzzle, Deadline(_PATIENCE), unique=True).cells
        except NonetError as error:
            self._has_timed_out |= isinstance(error, TimeLimit)
            return None

"""Judging answers: one at a time with partial credit, and as the accuracy of a whole set."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import NonetError, TimeLimit
from nonet.formats import Record
from nonet.formats.building.answers import ShiftedAnswer, shifted_down
from nonet.native.packed import is_classic
from nonet.solvers import checked, get_backend

_PATIENCE = 2
"""The seconds for finding the solution that a wrong answer is compared with."""
_FEWEST_FOR_NUMPY = 200_000
"""By this many grids, counting their blanks has taken as long as importing NumPy would."""


@dataclass(frozen=True)
class Score:
    """The verdict on one answer. It is true only if the answer is correct."""

    is_correct: bool
    right_cells: int | None
    """How many empty cells the answer has right. None if there is no single solution to compare with."""
    empty_cells: int
    """How many cells of the puzzle are empty."""
    reason: str | None = None
    """Why the answer is wrong."""
    shift: ShiftedAnswer | None = field(default=None, repr=False, compare=False)
    """Set if the answer seems to be written in other digits than its puzzle."""

    def __bool__(self) -> bool:
        return self.is_correct


class Judge:
    """Scores answers, and keeps their totals. Every cell of an answer that is no grid is wrong."""

    def __init__(self) -> None:
        self.correct = self.wrong = 0
        self._cells = self._right_cells = self._empty_cells = self._right_empty_cells = 0
        self._left_out = 0
        """The wrong answers whose cells are not counted, for want of a single solution to compare with."""
        self._has_timed_out = False

    def score(self, record: Record, deadline: Deadline) -> Score:
        """The score of the record's answer. Raises UnappliedRules if only unapplied parts could tell."""
        puzzle, answer, error = record.board, record.answer, record.answer_error
        empty = puzzle.cells.count(0)
        shift = error if isinstance(error, ShiftedAnswer) else answer and shifted_down(answer, puzzle)
        if shift:
            return Score(False, 0, empty, str(shift), shift=shift)
        reason = (
            checked.fault(answer.cells, puzzle, deadline)
            if answer and not error
            else f"unreadable answer: {error}"
        )
        if reason is None:
            self._add(1, 0, len(puzzle.cells), len(puzzle.cells), empty, empty)
            return Score(True, empty, empty)
        matches = []
        if answer and len(answer.cells) == len(puzzle.cells):
            if (solution := self._solution(puzzle)) is None:
                self.wrong, self._left_out = self.wrong + 1, self._left_out + 1
                return Score(False, None, empty, reason)
            matches = [*map(operator.eq, answer.cells, solution)]
        right = sum(compress(matches, map(operator.not_, puzzle.cells)))
        self._add(0, 1, len(puzzle.cells), sum(matches), empty, right)
        return Score(False, right, empty, reason)

    def add_block(self, puzzles: bytes, wrong: Iterable[int]) -> None:
        """Count packed 9x9 puzzles with correct answers, but for those at the `wrong` offsets."""
        others = b"".join(puzzles[81 * offset : 81 * offset + 81] for offset in wrong)
        cells, empty = len(puzzles) - len(others), self._count_empty(puzzles) - others.count(0)
        self._add(cells // 81, 0, cells, cells, empty, empty)

    def accuracy(self) -> str:
        shares = (
            (self.correct, self.correct + self.wrong, "grids"),
            (self._right_empty_cells, self._empty_cells, "empty cells"),
            (self._right_cells, self._cells, "all cells"),
        )
        # Rounded down, so that 100% means no mistake.
        text = ", ".join(
            f"{10_000 * part // whole / 100:.2f}% of {name}" for part, whole, name in shares if whole
        )
        if self._left_out:
            text += f" (cells leave out {self._left_out:,} wrong, where no single solution was found)"
        return text

    def _count_empty(self, puzzles: bytes) -> int:
        if self.correct < _FEWEST_FOR_NUMPY:
            return puzzles.count(0)
        import numpy as np

        return len(puzzles) - int(np.count_nonzero(np.frombuffer(puzzles, np.uint8)))

    def _add(self, correct: int, wrong: int, cells: int, right: int, empty: int, right_empty: int) -> None:
        self.correct += correct
        self.wrong += wrong
        self._cells += cells
        self._right_cells += right
        self._empty_cells += empty
        self._right_empty_cells += right_empty

    def _solution(self, puzzle: Board) -> Sequence[int] | None:
        """After one timeout only classic 9x9s are solved, so that hard boards are still judged soon."""
        if self._has_timed_out and not is_classic(puzzle):
            return None
        try:
            return checked.solution(get_backend("auto"), puzzle, Deadline(_PATIENCE), unique=True).cells
        except NonetError as error:
            self._has_timed_out |= isinstance(error, TimeLimit)
            return None

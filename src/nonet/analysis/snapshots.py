"""A puzzle part of the way through, and a step that remembers the one in which it was found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from nonet.analysis.progress import basic_candidates
from nonet.board import Board
from nonet.masks import mask_digits
from nonet.techniques.step import Step


class Snapshot(NamedTuple):
    """A puzzle, the digits placed in it so far (0 for none) and each cell's candidates."""

    puzzle: Board
    digits: tuple[int, ...]
    masks: tuple[int, ...]

    @property
    def board(self) -> Board:
        return self.puzzle.with_cells(self.digits)


@dataclass(frozen=True, kw_only=True)
class SnapshotStep(Step):
    """As much of a `GridStep` as is needed to draw it."""

    before: Snapshot = field(compare=False, repr=False)

    @property
    def after(self) -> Board:
        """The puzzle once this step is taken, to pass on as `progress`.

        A cell has pencil marks if this step or an earlier one has removed more than the digits in its sight.
        """
        puzzle, positions = self.before.puzzle, self.before.puzzle.layout.positions
        digits = dict(zip(positions, self.before.digits, strict=True)) | dict(self.placements)
        board, removed = puzzle.with_cells(digits.values()), set(self.eliminations)
        marks = list(puzzle.candidates or [None] * len(positions))
        for index, basic in enumerate(basic_candidates(board)):
            left = {d for d in mask_digits(self.before.masks[index]) if (positions[index], d) not in removed}
            if not basic <= left:
                marks[index] = basic & left
        return board.with_candidates(marks) if any(marks) else board

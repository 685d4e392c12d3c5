"""A puzzle part of the way through, and a step that remembers the one in which it was found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from nonet.board import Board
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
        """The puzzle with every digit that is known once this step is taken."""
        puzzle = self.before.puzzle
        digits = dict(zip(puzzle.layout.positions, self.before.digits, strict=True)) | dict(self.placements)
        return puzzle.with_cells(digits.values())

"""A symmetry of a square board: rows, columns and digits are permuted, and the grid may be transposed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nonet.layout import Box, Position


class Transform(NamedTuple):
    rows: Sequence[int]
    """The old rows, in their new order."""
    columns: Sequence[int]
    transposes: bool
    """Whether rows and columns are then swapped."""
    digits: Sequence[int]
    """The new name of each digit, from 1 up."""

    def moved(self, cells: Iterable[Position]) -> tuple[Position, ...]:
        """Where these cells go."""
        places = ((self.rows.index(row), self.columns.index(column)) for row, column in cells)
        return tuple((column, row) for row, column in places) if self.transposes else tuple(places)

    def sources(self) -> list[int]:
        """For each new index, the old one."""
        width = len(self.columns)
        if self.transposes:
            return [row * width + column for column in self.columns for row in self.rows]
        return [row * width + column for row in self.rows for column in self.columns]


def can_transpose(box: Box) -> bool:
    """Whether swapping rows with columns leaves the houses as they are."""
    return box[0] == box[1] or 1 in box

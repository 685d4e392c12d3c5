"""Cells outside the grid, for what a puzzle's rules leave to be worked out: a shading, a hidden clue."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.layout import Layout, Position, cell_name
from nonet.rules.base import CellsRule, Primitives, Rule, Violations
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["ExtraCells"]


class ExtraCells(CellsRule):
    """Makes cells of these positions outside the grid. They take the grid's digits and are in no house.

    Other rules may name them. Solutions that differ only there count as one.
    """

    _cells_may_repeat = False
    transformed = Rule.transformed

    def extra_cells(self, grid: Layout) -> Iterable[Position]:
        for cell in self.cells:
            if cell in grid:
                raise ParseError(f"{self}: {cell_name(cell)} is a cell of the grid")
        return self.cells

    def violations(self, board: Board) -> Violations:
        return iter(())

    def primitives(self, board: Board) -> Primitives:
        return iter(())

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Extra cells", "Cells outside the grid take the same digits, but are in no row, column or box."
        )

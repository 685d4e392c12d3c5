"""Rules on connected areas: of some digits, and the regions that the solver of a chaos construction finds."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain, takewhile
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.layout import Layout, Position, cell_name
from nonet.rules import geometry
from nonet.rules.base import (
    Cells,
    CellsRule,
    Primitives,
    Rule,
    Violations,
    at_least,
    check_on_board,
    digits_in,
    filled,
    groups,
    integers,
    kind_name,
    positions,
    ranks_of,
    repeats,
    settle,
)
from nonet.rules.counting import counted
from nonet.rules.primitives import Connected, Partition, Runs
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["ChaosArrow", "ChaosConstruction", "ChaosCount", "ConnectedArea"]

_GAP_TO_LABELS = 2


@dataclass(frozen=True)
class ConnectedArea(CellsRule):
    """Those of the cells that hold one of the digits are one area, joined through shared edges.

    The area is not empty, and has `size` cells if that is given.
    """

    digits: Sequence[int]
    _: KW_ONLY
    size: int | None = None

    _cells_may_repeat = False

    def __post_init__(self) -> None:
        settle(self, "digits", integers)
        settle(self, "size", at_least(1), optional=True)
        super().__post_init__()

    def _clue(self) -> object:
        return ",".join(map(str, self.digits))

    def violations(self, board: Board) -> Violations:
        ranks = {*map(board.layout.rank_of, self.digits)} - {0}
        inside = [cell for cell in self.cells if board[cell] in ranks]
        possible = {*inside, *(cell for cell in self.cells if not board[cell])}
        area = _area_around(inside[0], possible) if inside else possible
        if not area.issuperset(inside) or len(area) < (self.size or 1):
            yield inside or filled(board, self.cells)
        elif self.size is not None and len(inside) > self.size:
            yield inside

    def primitives(self, board: Board) -> Primitives:
        ranks = ranks_of(board, self.digits)
        yield Connected(self.cells, ranks)
        if self.size is not None:
            yield counted(self.cells, ranks, [self.size])

    def wording(self, board: Board) -> Wording:
        size = f" of {self.size} cells" if self.size else ""
        return Wording(
            "Connected area",
            f"Those of the outlined cells that hold one of the listed digits form one area{size}, joined "
            "through shared sides. There is at least one such cell.",
        )


@dataclass(frozen=True)
class ChaosConstruction(Rule):
    """The grid can be cut into regions that are joined through shared edges and repeat no digit.

    A region has `size` cells, by default as many as the grid's longer side. Any boxes hold as well.
    Each cell gets an extra cell, `label_of(cell, layout)`, that holds a digit as the name of its region.
    """

    _: KW_ONLY
    size: int | None = None

    def __post_init__(self) -> None:
        settle(self, "size", at_least(1), optional=True)

    @staticmethod
    def label_of(cell: Position, layout: Layout) -> Position:
        """The labels lie as the cells do, to the right of the grid."""
        return cell[0], cell[1] + layout.grid.width + _GAP_TO_LABELS

    def allows_zero(self) -> bool:
        return True

    def extra_cells(self, grid: Layout) -> Iterable[Position]:
        return _labels(grid.positions, grid)

    def check_fits(self, board: Board) -> None:
        count, size = len(board.layout.grid.positions), self._size(board)
        if count % size or max(size, count // size) > board.size:
            raise ParseError(
                f"{self}: {count} cells cannot be cut into regions of {size}, "
                f"with {board.size} digits to fill them and to name them"
            )

    def violations(self, board: Board) -> Violations:
        cells, size = board.layout.grid.positions, self._size(board)
        regions: defaultdict[int, list[Position]] = defaultdict(list)
        for cell, label in zip(cells, digits_in(board, _labels(cells, board.layout)), strict=True):
            regions[label].append(cell)
        unlabelled = regions.pop(0, [])
        for label, region in regions.items():
            area = _area_around(region[0], {*region, *unlabelled})
            if label * size > len(cells) or not len(region) <= size <= len(area) or not area >= {*region}:
                yield region
            yield from repeats(board, region)

    def primitives(self, board: Board) -> Primitives:
        cells = board.layout.grid.positions
        yield Partition(cells, _labels(cells, board.layout), self._size(board))

    def _size(self, board: Board) -> int:
        return self.size or max(board.layout.grid.height, board.layout.grid.width)

    def wording(self, board: Board) -> Wording:
        distance = self.label_of((0, 0), board.layout)[1]
        return Wording(
            "Chaos construction",
            f"Divide the grid into regions of {self._size(board)} cells, each joined through shared sides, "
            "so that no digit repeats in a region.",
            f"with each cell's region numbered in a hidden cell {distance} columns to its right",
            is_whole=True,
        )


@dataclass(frozen=True)
class _RegionCount(Rule):
    """The digit in `cell`, plus `offset`, counts an origin and some other cells of its region."""

    cell: Position

    def __post_init__(self) -> None:
        settle(self, "cell", lambda cell: positions([cell])[0])
        settle(self, "offset", operator.index)

    @abstractmethod
    def _counting(self, grid: Layout) -> tuple[Position, Sequence[Cells], int]:
        """The origin, the arms along which to count, and the offset."""

    def allows_zero(self) -> bool:
        return True

    def check_fits(self, board: Board) -> None:
        grid = board.layout.grid
        check_on_board(self, [self.cell], board)
        origin, arms, _ = self._counting(grid)
        for cell in chain([origin], *arms):
            if cell not in grid:
                raise ParseError(f"{self}: {cell_name(cell)} is no cell of the grid")
            if ChaosConstruction.label_of(cell, grid) not in board.layout:
                raise ParseError(f"{self} needs the rule ChaosConstruction")

    def violations(self, board: Board) -> Violations:
        origin, arms, offset = self._counting(board.layout.grid)
        [own] = digits_in(board, _labels([origin], board.layout))
        least = most = 1
        for arm in arms:
            labels = digits_in(board, _labels(arm, board.layout))
            least += len([*takewhile(own.__eq__, labels)]) if own else 0
            most += len([*takewhile((0, own).__contains__, labels)]) if own else len(arm)
        if board[self.cell] and not least <= board.layout.face_value(board[self.cell]) + offset <= most:
            yield [self.cell]

    def primitives(self, board: Board) -> Primitives:
        layout = board.layout
        origin, arms, offset = self._counting(layout.grid)
        label = ChaosConstruction.label_of(origin, layout)
        yield Runs(self.cell, label, [_labels(arm, layout) for arm in arms], layout.face_value(offset) - 1)

    def __str__(self) -> str:
        return f"{kind_name(self)} ({cell_name(self.cell)})"


@dataclass(frozen=True)
class ChaosCount(_RegionCount):
    """The digit in `cell`, plus `offset`, is how many of `cells` share a region with the first of them.

    That one counts too. By default they are `cell` and the up to eight around it.
    """

    cells: Cells | None = None
    _: KW_ONLY
    offset: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "cells", positions, optional=True)
        if self.cells == ():
            raise ParseError(f"{self} needs at least 1 cell(s) to count")

    def _counting(self, grid: Layout) -> tuple[Position, Sequence[Cells], int]:
        row, column = self.cell
        around = (
            (row + down, column + right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right
        )
        origin, *others = self.cells or [self.cell, *filter(grid.__contains__, around)]
        return origin, [[other] for other in others], self.offset

    def wording(self, board: Board) -> Wording:
        counted = "the cells of its own region among itself and the up to eight cells around it"
        if self.cells:
            counted = "those of its outlined cells that are in the region of the first of them"
        return Wording("Region count", f"A circled digit, plus any offset beside it, counts {counted}.")


@dataclass(frozen=True)
class ChaosArrow(_RegionCount):
    """The digit in `cell`, plus `offset`, is how many cells the arms cover before they leave their region.

    All arms start at one cell, which counts once. By default four run from `cell` to the edges.
    """

    arms: Sequence[Cells] | None = None
    _: KW_ONLY
    offset: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "arms", groups, optional=True)
        if self.arms is not None and not (all(self.arms) and len({arm[0] for arm in self.arms}) == 1):
            raise ParseError(f"{self} needs arms that all start at the same cell")

    def _counting(self, grid: Layout) -> tuple[Position, Sequence[Cells], int]:
        arms = self.arms or [
            geometry.ray(self.cell, step, grid) for step in ((-1, 0), (0, -1), (0, 1), (1, 0))
        ]
        return (arms[0] or [self.cell])[0], [arm[1:] for arm in arms], self.offset

    def wording(self, board: Board) -> Wording:
        arms = "each arm" if self.arms else "all four straight lines from it"
        return Wording(
            "Region arrow",
            "A digit with arrows, plus any offset beside it, counts the cell where they start and the "
            f"cells along {arms}, as far as they stay in that cell's region.",
        )


def _labels(cells: Cells, layout: Layout) -> list[Position]:
    return [ChaosConstruction.label_of(cell, layout) for cell in cells]


def _area_around(start: Position, cells: Collection[Position]) -> set[Position]:
    """Those of the cells that can be reached from `start` through shared edges."""
    area, border = {start}, [start]
    for row, column in border:
        for cell in ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)):
            if cell in cells and cell not in area:
                area.add(cell)
                border.append(cell)
    return area

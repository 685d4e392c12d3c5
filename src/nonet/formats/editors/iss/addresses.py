"""A board's grid and extra cells in ISS's terms: the items that declare them, and a name for each cell."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_uppercase

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.editors.iss.items import items_in, written_item
from nonet.formats.editors.iss.shape import LARGEST, Grid, Shape, box_for, cell_names
from nonet.layout import Layout, Position
from nonet.rules.base import Cells

DECLARED = (rules.ChaosConstruction, rules.Doppelganger)
"""The rules that bring groups of cells of their own, and so are among the declarations."""
_MOST_CELLS = 1000
"""ISS's limit on the cells of the grid and all the groups."""


class Addresses:
    def __init__(self, board: Board) -> None:
        self.layout = layout = board.layout.grid
        self.declarations = _grid_items(board)
        self.shape = Shape(items_in("".join(self.declarations)))
        self.groups = dict(self.shape.groups)
        """The board's own cells in each group, by the prefix of their names."""
        self.name_of = cell_names(self.groups)
        self._cell_count = len(self.name_of)
        self._prefixes = (
            "".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length)
        )
        for rule in board.rules:
            if new := sorted({*rule.extra_cells(layout)} - self.name_of.keys()):
                width = _width_of(new, layout.width)
                prefix, names = self.new_group(len(new), width or layout.width)
                self.name_of |= zip(new, names, strict=True)
                if width:
                    self.groups[prefix] = new
        self.cell_of = {name: cell for cell, name in self.name_of.items()}
        self.hides_sums = False
        """Whether sums get weights, so that ISS draws no conclusion from them about the rest of the grid."""

    def new_group(self, cell_count: int, width: int) -> tuple[str, list[str]]:
        """Declare extra cells. Returns their prefix and their names."""
        self._cell_count += cell_count
        if self._cell_count > _MOST_CELLS:
            raise ParseError(f"ISS holds at most {_MOST_CELLS:,} cells, with those outside the grid")
        letters = next(self._prefixes)
        size = cell_count if cell_count % width else f"{cell_count // width}x{width}"
        self.declarations.append(written_item("Var", letters, "", size))
        prefix = f"V{letters}"
        return prefix, [f"{prefix}{number if cell_count > 1 else ''}" for number in range(1, cell_count + 1)]

    def names(self, cells: Iterable[Position]) -> list[str]:
        return [self.name_of[row, column] for row, column in cells]

    def are_in_one_group(self, cells: Cells) -> bool:
        """Cells of one group have the same neighbours in ISS as on the board."""
        return any({*group}.issuperset(cells) for group in self.groups.values())

    def undeclared_houses(self) -> Iterator[Cells]:
        """The houses of the board's layout that the declarations do not bring."""
        declared = set(self.shape.layout.house_indices)
        for house in self.layout.house_indices:
            if house not in declared:
                yield [self.layout.positions[index] for index in house]


def _grid_items(board: Board) -> list[str]:
    layout = board.layout.grid
    height, width, longer = layout.height, layout.width, max(layout.height, layout.width)
    if max(longer, layout.digit_count) > LARGEST:
        raise ParseError(f"ISS holds at most {LARGEST} rows, columns and digits; write json")
    if len(layout.positions) < height * width:
        raise ParseError("ISS holds no grid with holes; write json")
    houses = set(layout.house_indices)
    is_raw = longer > layout.digit_count or not houses >= {*Layout.rectangle(height, width).house_indices}
    items = [written_item("Shape", Grid(height, width, layout.digits, is_raw))]
    if is_raw:
        return items

    chaos = [rule for rule in board.rules if type(rule) is rules.ChaosConstruction]
    sizes = [rule.size or longer for rule in chaos] + [*map(len, layout.boxes)]
    sizes += [len(region) for rule in board.rules if type(rule) is rules.Jigsaw for region in rule.regions]
    size = sizes[0] if chaos else next((size for size in sizes if longer <= size <= board.size), longer)
    if chaos and size > 3 and 2 in (height, width, height * width // size):
        raise ParseError(f"ISS has no form for {chaos[0]} on this grid, where it misses solutions")
    if size != longer:
        items.append(written_item("RegionSize", size))
    if box := box_for(size, height, width):
        boxed = Layout.rectangle(height, width, box=box, digits=layout.digits)
        items += [] if houses.issuperset(boxed.house_indices) else [written_item("NoBoxes")]
    return items + [written_item(kind.__name__) for kind in DECLARED if kind in map(type, board.rules)]


def _width_of(cells: Cells, grid_width: int) -> int | None:
    """The width of the `Var` group that lies as these cells do, if there is one."""
    top, left = cells[0]
    width = sum(row == top for row, _ in cells)
    is_filled_by_rows = [*cells] == [(top + k // width, left + k % width) for k in range(len(cells))]
    return width if is_filled_by_rows and (width == grid_width or len(cells) % width == 0) else None

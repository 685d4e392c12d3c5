"""The board of an ISS text: its grid, its regions, and the groups of cells that items may name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from math import isqrt
from typing import NamedTuple, TypeVar

from nonet.board import MAX_EXTRA_CELLS
from nonet.errors import ParseError
from nonet.formats.editors.iss.compact import COORDINATES
from nonet.formats.editors.iss.items import Arguments, Item, padded
from nonet.formats.editors.values import as_number
from nonet.layout import Box, Layout, Position, cell_name
from nonet.rules import ChaosConstruction, Doppelganger
from nonet.rules.base import Cells

LARGEST = len(COORDINATES)
"""ISS's limit on each side, and on the number of digits."""
GRID, LABELS = "", "CC"
MISSING_DIGITS = {"DGC": "row", "DGR": "column", "DGB": "box"}
"""ISS names these groups after how it draws them: the rows' missing digits stand in a column."""

_Value = TypeVar("_Value")

_GAP_TO_EXTRA_CELLS = 2
_GRID_CELL = re.compile(r"r([1-9a-g])c([1-9a-g])", re.IGNORECASE | re.ASCII)
_SIZE = re.compile(r"(?:([1-9]\d{0,5})x)?([1-9]\d{0,5})", re.ASCII)


class Grid(NamedTuple):
    """What a `Shape` item says."""

    height: int = 9
    width: int = 9
    digits: range = range(1, 10)
    is_raw: bool = False

    def __str__(self) -> str:
        parts = [f"{self.height}x{self.width}", "", "Raw" * self.is_raw]
        if self.digits != range(1, max(self.height, self.width) + 1):
            parts[1] = f"{'' if self.digits[0] else '0-'}{self.digits[-1]}"
        return "~".join(parts).rstrip("~")


class Shape:
    """All that the outermost items say about the board, wherever they stand."""

    def __init__(self, items: Sequence[Item]) -> None:
        named = defaultdict(list)
        for item in items:
            named[item.name].append(item)
        self.grid = grid = _agreed(named["Shape"], _grid) or Grid()
        self.stated_region_size = _agreed(named["RegionSize"], self._region_size)
        self.region_size = self.stated_region_size or max(grid.height, grid.width)
        has_boxes = not grid.is_raw and not named["NoBoxes"]
        self.layout = self.layout_with(
            box_for(self.region_size, grid.height, grid.width) if has_boxes else None
        )
        self.groups: dict[str, Cells] = {GRID: self.layout.positions}
        """The cells of each group in reading order, by the prefix of their names."""
        if named["ChaosConstruction"]:
            self.groups[LABELS] = [
                ChaosConstruction.label_of(cell, self.layout) for cell in self.groups[GRID]
            ]
        if named["Doppelganger"]:
            missing = Doppelganger.missing_cells(self.layout)
            self.groups |= {prefix: missing[kind] for prefix, kind in MISSING_DIGITS.items()}
        self._lay_out(named["Var"])
        self._cells = {name: cell for cell, name in cell_names(self.groups).items()}
        self.regions: list[Cells] = []
        """The pieces of all jigsaws."""
        for item in named["Jigsaw"]:
            with item.located():
                self.regions += [piece for piece in self.pieces(item.arguments) if piece not in self.regions]

    def layout_with(self, box: Box | None) -> Layout:
        height, width, digits, is_raw = self.grid
        layout = Layout.rectangle(height, width, box=box, digits=digits, lines=not is_raw)
        return Layout.square(height, layout.box) if layout.is_square else layout  # That one is shared.

    def cell(self, name: str) -> Position:
        if name in self._cells:
            return self._cells[name]
        if match := _GRID_CELL.fullmatch(name):
            cell = COORDINATES.index(match[1].lower()), COORDINATES.index(match[2].lower())
            if cell not in self.layout:
                raise ParseError(f"{cell_name(cell)} is off a {self.grid.height}x{self.grid.width} board")
            return cell
        if re.fullmatch(r"(V[A-Z]+|CC|DG[A-Z])\d*", name):
            raise ParseError(f"no item declares the cell {name:.20}")
        raise ParseError(f"expected a cell such as R1C1, found {name!r:.20}")

    def group_of(self, cell: Position) -> Cells:
        return next(cells for cells in self.groups.values() if cell in cells)

    def pieces(self, arguments: Arguments) -> list[Cells]:
        """The regions of a `Jigsaw` item."""
        symbols, cells, size = "".join(arguments[-1:]), self.layout.positions, self.region_size
        if len(symbols) != len(cells):
            raise ParseError(f"the layout has {len(symbols)} characters for {len(cells)} cells")
        members = defaultdict(list)
        for cell, symbol in zip(cells, symbols, strict=True):
            members[symbol].append(cell)
        pieces: list[Cells] = [tuple(piece) for piece in members.values() if len(piece) == size]
        if len(members) - len(pieces) > 1:
            raise ParseError(f"more than one region does not have {size} cells")
        return pieces

    def _region_size(self, arguments: Arguments) -> int:
        size, most = as_number(*padded(arguments, 1)), len(self.grid.digits)
        if not 1 <= size <= most:
            raise ParseError(f"a region has 1 to {most} cells, not {size}")
        return size

    def _lay_out(self, declarations: Sequence[Item]) -> None:
        """Each `Var` group goes below the last. In ISS, a later one replaces an earlier one of its name."""
        sizes = {}
        for item in declarations:
            with item.located():
                letters, _label, size = padded(item.arguments, 3)
                if not re.fullmatch("[A-Z]{1,20}", letters):
                    raise ParseError(f"expected a name in capital letters, found {letters!r:.20}")
                if not (match := _SIZE.fullmatch(size or "1")):
                    raise ParseError(f"expected a count, or rows and columns such as 2x3, found {size!r:.20}")
                count = int(match[1] or 1) * int(match[2])
                sizes[f"V{letters}"] = count, int(match[2]) if match[1] else self.grid.width
        if (total := sum(count for count, _ in sizes.values())) > MAX_EXTRA_CELLS:
            raise ParseError(f"Var: {total:,} extra cells are over the limit of {MAX_EXTRA_CELLS:,}")
        bottom = self.grid.height - 1
        for prefix, (count, width) in sizes.items():
            top = bottom + 1 + _GAP_TO_EXTRA_CELLS
            self.groups[prefix] = [(top + number // width, number % width) for number in range(count)]
            bottom = self.groups[prefix][-1][0]


def cell_names(groups: dict[str, Cells]) -> dict[Position, str]:
    """ISS's name for each cell of the groups."""
    names = {(row, column): f"R{COORDINATES[row]}C{COORDINATES[column]}" for row, column in groups[GRID]}
    for prefix, cells in groups.items():
        if prefix != GRID:
            names |= {
                cell: f"{prefix}{number if len(cells) > 1 else ''}" for number, cell in enumerate(cells, 1)
            }
    return names


def box_for(size: int, height: int, width: int) -> Box | None:
    """The squarest box of so many cells that tiles the grid, wider than tall if both ways do."""
    for short in range(isqrt(size), 1, -1):
        for rows, columns in ((short, size // short), (size // short, short)):
            if rows * columns == size and not height % rows and not width % columns:
                return rows, columns
    return None


def _agreed(items: Sequence[Item], read: Callable[[Arguments], _Value]) -> _Value | None:
    """The one value that the items of a type give, if there are any."""
    agreed = None
    for item in items:
        with item.located():
            value = read(item.arguments)
            if agreed not in (None, value):
                raise ParseError(f"the text gives both {agreed} and {value}")
            agreed = value
    return agreed


def _grid(arguments: Arguments) -> Grid:
    size, digits, kind = padded(arguments, 3)
    match = _SIZE.fullmatch(size or "9x9")
    if not match or not match[1] or max(height := int(match[1]), width := int(match[2])) > LARGEST:
        raise ParseError(f"expected a grid of up to {LARGEST}x{LARGEST}, found {size!r:.20}")
    if kind not in ("", "Raw", "Sudoku"):
        raise ParseError(f"expected Raw or nothing after the digits, found {kind!r:.20}")
    if not (match := re.fullmatch(r"(?:([01])-)?(\d{1,2})", digits or str(max(height, width)), re.ASCII)):
        raise ParseError(f"expected digits such as 9 or 0-8, found {digits!r:.20}")
    known, fewest = range(int(match[1] or 1), int(match[2]) + 1), 1 if kind == "Raw" else max(height, width)
    if not fewest <= len(known) <= LARGEST:
        raise ParseError(f"this grid needs {fewest} to {LARGEST} digits, not {len(known)}")
    return Grid(height, width, known, kind == "Raw")

"""The arguments of ISS's items: cells, lines and numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from nonet.errors import ParseError
from nonet.formats.editors.iss.items import Arguments
from nonet.formats.editors.iss.shape import GRID, LABELS, Shape
from nonet.formats.editors.values import as_number
from nonet.layout import Layout, Position, cell_name
from nonet.rules import geometry
from nonet.rules.base import Cells

SEPARATOR = "-"
_LINE = re.compile(r"([rc])(\d{1,3})", re.IGNORECASE | re.ASCII)


class Scope(NamedTuple):
    """What gives the arguments of an item their meaning."""

    shape: Shape
    cell: Callable[[str], Position]
    """The cell for a name. Within a template, it is moved."""
    ties: bool
    warnings: list[str]

    @property
    def layout(self) -> Layout:
        return self.shape.layout

    def cells(self, names: Arguments) -> list[Position]:
        return [self.cell(name) for name in names if name]

    def distinct_cells(self, names: Arguments) -> list[Position]:
        if len({*(cells := self.cells(names))}) < len(cells):
            twice = next(cell for place, cell in enumerate(cells) if cell in cells[:place])
            raise ParseError(f"{cell_name(twice)} is listed twice, and ISS gives that no meaning here")
        return cells

    def parts(self, names: Arguments) -> list[list[Position]]:
        cuts = [place for place, name in enumerate(names) if name == SEPARATOR]
        return [self.cells(names[start + 1 : stop]) for start, stop in pairwise([-1, *cuts, len(names)])]

    def labelled(self, labels: Cells) -> list[Position]:
        """The cells of the grid whose regions these cells name."""
        cell_of = dict(zip(self.shape.groups.get(LABELS, ()), self.shape.groups[GRID], strict=False))
        if not all(map(cell_of.__contains__, labels)):
            raise ParseError("the cells that it counts must be CC cells")
        return [cell_of[label] for label in labels]

    def line(self, name: str) -> Cells:
        match = _LINE.fullmatch(name)
        number = int(match[2]) - 1 if match else -1
        start, step = ((number, 0), (0, 1)) if name[:1] in "Rr" else ((0, number), (1, 0))
        if start not in self.layout:
            raise ParseError(f"expected a row or column of the board such as R1 or C1, found {name!r:.20}")
        return geometry.ray(start, step, self.layout)


def line_name(cells: Cells) -> str:
    return f"R{cells[0][0] + 1}" if cells[0][0] == cells[-1][0] else f"C{cells[0][1] + 1}"


def little_killer_from(start: Position, grid: Layout) -> Cells:
    """The diagonal that ISS names by this cell. Only a cell on the edge names one."""
    row, column = start
    sides = {
        (1, 1): column == 0,
        (1, -1): row == 0,
        (-1, -1): column == grid.width - 1,
        (-1, 1): row == grid.height - 1,
    }
    return next((geometry.ray(start, step, grid) for step, is_on_side in sides.items() if is_on_side), ())


def lines_in(arguments: Arguments) -> list[Arguments]:
    """An empty argument or a label ends a line."""
    return [[*names] for ends, names in groupby(arguments, lambda name: name[:1] in ("", "_")) if not ends]


def numbers_in(argument: str) -> list[int]:
    return [as_number(number) for number in argument.split("_")]


def joined(numbers: Iterable[int]) -> str:
    return "_".join(map(str, numbers))


def separated(groups: Sequence[Cells]) -> Sequence[object]:
    return [argument for group in groups for argument in (SEPARATOR, *group)][1:]


def first(arguments: Arguments) -> str:
    return arguments[0] if arguments else ""

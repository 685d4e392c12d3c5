"""The cells and entries of f-puzzles JSON, each checked as it is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from nonet.errors import ParseError
from nonet.formats.editors.values import UnknownForm, as_list, as_number, as_object, is_absent
from nonet.layout import Layout, Position
from nonet.rules import geometry
from nonet.rules.base import Cells

_CELL = re.compile(r"R(\d{1,4})C(\d{1,4})", re.ASCII | re.IGNORECASE)
DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


def as_position(name: Any) -> Position:
    if not (match := _CELL.fullmatch(str(name))):
        raise ParseError(f"expected a cell such as R1C1, found {name!r:.40}")
    return int(match[1]) - 1, int(match[2]) - 1


def drawn_cells(listed: Any) -> list[Position]:
    """A drawing may lie outside the grid, or between cells at a place such as `R1.5C2`, which is left out."""
    return (
        [as_position(name) for name in listed if _CELL.fullmatch(str(name))]
        if isinstance(listed, list)
        else []
    )


def name_of(cell: Position) -> str:
    return f"R{cell[0] + 1}C{cell[1] + 1}"


def names(cells: Iterable[Position]) -> list[str]:
    return [*map(name_of, cells)]


class Entry(NamedTuple):
    """One item of the list under a rule's key, and the puzzle around it."""

    item: Any
    puzzle: Mapping[str, Any]
    layout: Layout
    regions: Sequence[Cells] | None
    """None where they are the boxes."""
    warnings: list[str]

    def get(self, field: str) -> Any:
        return as_object(self.item).get(field)

    def value(self, default: int | None = None) -> Any:
        return default if is_absent(self.get("value")) else as_number(self.get("value"))

    def outside_clue(self) -> int | None:
        """The value, where setters also write `?` for a clue that says nothing."""
        return None if set(str(self.get("value"))) <= set("? ") else self.value()

    def cell(self) -> Position:
        return self._on_board(self._required("cell"))

    def cells(self, field: str = "cells") -> list[Position]:
        return [self._on_board(name) for name in as_list(self._required(field), "cells")]

    def paths(self, shortest: int = 2) -> list[list[Position]]:
        listed = as_list(self._required("lines"), "paths")
        paths = ([self._on_board(name) for name in as_list(path, "cells")] for path in listed)
        return [path for path in paths if len(path) >= shortest]

    def line_of_sight(self) -> Cells:
        """The row or column that an outside clue looks along."""
        row, column = as_position(self._required("cell"))
        inward = {-1: 1, self.layout.height: -1}
        down, right = step = inward.get(row, 0), inward.get(column, 0)
        if step.count(0) != 1 or (start := (row + down, column + right)) not in self.layout:
            raise ParseError(f"{name_of((row, column))} is not just outside a row or column")
        return geometry.ray(start, step, self.layout)

    def diagonal(self) -> Cells:
        row, column = clue = as_position(self._required("cell"))
        direction = str(self._required("direction")).upper()
        if direction not in DIRECTIONS:
            raise UnknownForm(f"expected a direction ({', '.join(DIRECTIONS)}), found {direction!r:.40}")
        down, right = step = DIRECTIONS[direction]
        if clue in self.layout or (start := (row + down, column + right)) not in self.layout:
            raise ParseError(f"{direction} from {name_of(clue)} does not enter the board from outside")
        return geometry.ray(start, step, self.layout)

    def under(self, *keys: str) -> list[Entry]:
        """The puzzle's entries with cells under these keys."""
        items = (item for key in keys if isinstance(self.puzzle.get(key), list) for item in self.puzzle[key])
        objects = (item for item in items if isinstance(item, dict))
        return [self._replace(item=item) for item in objects if isinstance(item.get("cells"), list)]

    def _required(self, field: str) -> Any:
        if field not in as_object(self.item):
            raise UnknownForm(f"it has no {field!r}")
        return self.item[field]

    def _on_board(self, name: Any) -> Position:
        cell, size = as_position(name), self.layout.height
        if min(cell) < 0 or max(cell) >= size:
            raise ParseError(f"{name_of(cell).lower()} is off a {size}x{size} board")
        return cell

"""The cells and entries of f-puzzles JSON, each checked as it is read."""

from __future__ import annotations

import re
from typing import Any

from nonet.errors import ParseError
from nonet.formats.editors.values import as_list, as_number, as_object, is_absent
from nonet.layout import Layout, Position
from nonet.rules import geometry

_CELL = re.compile(r"R(\d{1,4})C(\d{1,4})", re.ASCII | re.IGNORECASE)

DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


def as_position(name: Any) -> Position:
    if not (match := _CELL.fullmatch(str(name))):
        raise ParseError(f"expected a cell such as R1C1, found {name!r:.40}")
    return int(match[1]) - 1, int(match[2]) - 1


def name_of(cell: Position) -> str:
    return f"R{cell[0] + 1}C{cell[1] + 1}"


class Entry:
    """One object in the list under a rule's key."""

    def __init__(self, fields: Any, size: int) -> None:
        self.fields = as_object(fields)
        self._size = size
        self._layout = Layout.square(size)

    def value(self) -> int | None:
        value = self.fields.get("value")
        return None if is_absent(value) else as_number(value)

    def outside_clue(self) -> int | None:
        """The value, where setters also write `?` for a clue that says nothing."""
        return None if set(str(self.fields.get("value"))) <= set("? ") else self.value()

    def cell(self) -> Position:
        return self._on_board(self._required("cell"))

    def cells(self, field: str = "cells") -> list[Position]:
        return [self._on_board(name) for name in as_list(self._required(field), "cells")]

    def paths(self) -> list[list[Position]]:
        paths = as_list(self._required("lines"), "paths")
        return [[self._on_board(name) for name in as_list(path, "cells")] for path in paths]

    def line_of_sight(self) -> tuple[Position, ...]:
        """The row or column that an outside clue looks along."""
        row, column = as_position(self._required("cell"))
        inward = {-1: 1, self._size: -1}
        step = inward.get(row, 0), inward.get(column, 0)
        cells = (
            geometry.ray((row + step[0], column + step[1]), step, self._layout) if step.count(0) == 1 else ()
        )
        if not cells:
            raise ParseError(f"{name_of((row, column))} is not just outside a row or column")
        return cells

    def diagonal(self) -> tuple[Position, ...]:
        row, column = as_position(self._required("cell"))
        direction = str(self._required("direction")).upper()
        if direction not in DIRECTIONS:
            raise ParseError(f"expected a direction ({', '.join(DIRECTIONS)}), found {direction!r:.40}")
        down, right = DIRECTIONS[direction]
        cells = geometry.ray((row + down, column + right), (down, right), self._layout)
        if not cells or (0 <= row < self._size and 0 <= column < self._size):
            raise ParseError(
                f"{direction} from {name_of((row, column))} does not enter the board from outside"
            )
        return cells

    def _required(self, field: str) -> Any:
        if field not in self.fields:
            raise ParseError(f"it has no {field!r}")
        return self.fields[field]

    def _on_board(self, name: Any) -> Position:
        cell = as_position(name)
        if min(cell) < 0 or max(cell) >= self._size:
            raise ParseError(f"{name_of(cell).lower()} is off a {self._size}x{self._size} board")
        return cell

"""GNOME Sudoku's saved game: JSON with an object for each cell that is not empty."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.results import Record


def read(value: Mapping[Any, Any]) -> Record:
    """Fixed cells are the givens. Earmarks are the player's notes, and restrict nothing."""
    givens, entries = [0] * 81, [0] * 81
    for number, cell in enumerate(value["cells"], 1):
        match cell:
            case {"position": [int(row), int(column)], "value": int(digit), "fixed": bool(fixed)} if (
                0 <= row < 9 and 0 <= column < 9
            ):
                (givens if fixed else entries)[9 * row + column] = digit
            case _:
                raise ParseError(
                    f"cell {number} of this GNOME game needs a position on the 9x9, a value and 'fixed'"
                )
    return Record(Board(givens)).with_entries(entries)

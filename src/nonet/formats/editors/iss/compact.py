"""ISS's forms without dots: killer strings, plain grids, pencilmarks and jigsaws.

Each is turned into dotted items, so that one reader checks them all.
"""

from __future__ import annotations

import string
from collections import Counter, defaultdict
from math import isqrt

from nonet.errors import ParseError
from nonet.layout import Position, cell_name

COORDINATES = "123456789abcdefg"

_TOTALS = string.digits + string.ascii_uppercase + "abcdefghij"
_POINTERS = {
    "<": (0, -1),
    ">": (0, 1),
    "^": (-1, 0),
    "v": (1, 0),
    "`": (-1, -1),
    "'": (-1, 1),
    ",": (1, -1),
    ".": (1, 1),
}


def dotted(section: str) -> str:
    """The items that a section, without its whitespace, stands for."""
    if section.startswith("3x3:"):
        return _long_killer(section)
    if any(pointer in section for pointer in "<>^`"):
        return _short_killer(section)
    if len(section) == 729:
        return _pencilmarks(section)
    if _is_layout(section):
        return _jigsaw(section)
    half = len(section) // 2
    if len(section) % 2 == 0 and _is_layout(section[half:]):
        return _grid(section[:half]) + _jigsaw(section[half:])
    return _grid(section)


def _long_killer(text: str) -> str:
    fields = text.removesuffix(":").split(":")
    if fields[1:3] not in (["", "k"], ["d", "k"]):
        raise ParseError("a long killer string starts with 3x3::k: or 3x3:d:k:")
    if len(fields) != 3 + 81:
        raise ParseError(f"a long killer string has 81 numbers, and this one has {len(fields) - 3}")
    cages = defaultdict(list)
    for index, field in enumerate(fields[3:]):
        if not (field.isascii() and field.isdigit() and len(field) < 9):
            raise ParseError(f"{cell_name(divmod(index, 9))}: expected a number, found {field!r:.20}")
        if int(field) >= 256:
            cages[int(field)].append(divmod(index, 9))
    diagonals = ".Diagonal~1.Diagonal~-1" if fields[1] else ""
    return diagonals + "".join(_cage(number // 256, cells) for number, cells in cages.items())


def _short_killer(text: str) -> str:
    if len(text) != 81:
        raise ParseError(f"a short killer string has 81 characters, and this one has {len(text)}")
    cages = defaultdict(list)
    for index in range(81):
        cages[_total_cell(text, divmod(index, 9))].append(divmod(index, 9))
    return "".join(
        _cage(_TOTALS.index(text[row * 9 + column]), cells) for (row, column), cells in cages.items()
    )


def _total_cell(text: str, start: Position) -> Position:
    """Where the pointers from a cell lead."""
    row, column = start
    for _ in range(81):
        symbol, place = text[row * 9 + column], cell_name((row, column))
        if symbol in _TOTALS:
            return row, column
        if symbol not in _POINTERS:
            raise ParseError(f"{place}: {symbol!r} is neither a cage's total nor a pointer")
        row, column = row + _POINTERS[symbol][0], column + _POINTERS[symbol][1]
        if not (0 <= row < 9 and 0 <= column < 9):
            raise ParseError(f"{place}: {symbol!r} points off the board")
    raise ParseError(f"{cell_name(start)}: its pointers run in a circle and reach no total")


def _pencilmarks(text: str) -> str:
    if strays := set(text) - set(".0123456789"):
        raise ParseError(f"{min(strays)!r} is not a pencilmark")
    marks = (sorted(set(text[index * 9 : index * 9 + 9]) - {".", "0"}) for index in range(81))
    return "".join(f".~{'_'.join([_name(divmod(index, 9)), *digits])}" for index, digits in enumerate(marks))


def _grid(text: str) -> str:
    size = isqrt(len(text))
    if size * size != len(text) or size > len(COORDINATES):
        raise ParseError(f"{text!r:.30} is neither a list of ISS items nor a grid ({len(text)} characters)")
    digits = string.ascii_uppercase[:size] if size > 9 else string.digits[1 : size + 1]
    if len(blanks := set(text) - set(digits)) > 1:
        raise ParseError(f"a grid has one kind of blank, and this one has {''.join(sorted(blanks))!r:.30}")
    givens = ((divmod(index, size), digits.find(symbol) + 1) for index, symbol in enumerate(text))
    return f".Shape~{size}x{size}" + "".join(f".~{_name(cell)}_{digit}" for cell, digit in givens if digit)


def _is_layout(text: str) -> bool:
    """Whether this is a jigsaw's map. Unlike a solved grid, a map repeats a symbol within some row."""
    size = isqrt(len(text))
    if not text or size * size != len(text) or set(Counter(text).values()) != {size}:
        return False
    return any(len(set(text[start : start + size])) < size for start in range(0, len(text), size))


def _jigsaw(layout: str) -> str:
    size, symbols = isqrt(len(layout)), sorted(set(layout))
    plain = "".join(chr(ord("A") + symbols.index(symbol)) for symbol in layout)
    return f".Shape~{size}x{size}.NoBoxes.Jigsaw~{plain}"


def _cage(total: int, cells: list[Position]) -> str:
    return f".Cage~{total}~{'~'.join(map(_name, cells))}"


def _name(cell: Position) -> str:
    return f"R{COORDINATES[cell[0]]}C{COORDINATES[cell[1]]}"

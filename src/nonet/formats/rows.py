"""One line of text as a row of cells, however it is spaced, delimited or framed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import isqrt
from typing import NamedTuple

from nonet.formats.alphabets import BLANK_CHARACTERS, BLANKS, CHARACTERS, symbols_of
from nonet.formats.cells import Options, is_square, tidy
from nonet.formats.limits import SMALLEST_GRID

_BARS = dict.fromkeys(map(ord, "│┃║╎╏┆┇┊┋¦!"), "|")
_CELL_CHARACTERS = frozenset(f"123456789x[]{BLANK_CHARACTERS}")
_BRACKETED = r"\[[\w:,]*\]"
FLAT_LIST = r"\s*[\[{(]((?:[ \t,]*+[\"']?[\w.*?-]{0,4}+[\"']?(?=[\s,\]})]))*+[ \t,]*)[\]})][\s,;]*(?:#.*)?"
"""A list of short values that opens and closes on one line."""


class Row(NamedTuple):
    cells: list[str]
    separated: bool = False
    """Whether something stood between the cells, so that a cell can be a number."""
    slots: list[str] | None = None
    """The cells by their columns in the text, if spaces may stand for blanks."""
    boxes: int = 1
    """Into how many parts bars divide the row."""

    @property
    def width(self) -> int:
        return len(self.slots or self.cells)

    @property
    def is_void(self) -> bool:
        """Whether this could as well be a ruling or a spreadsheet's spacer as a row of blanks."""
        return len(set(self.cells)) == 1 and self.cells[0] in ("", "-", "_", "*") and not self.boxes > 9


def is_ruling(text: str) -> bool:
    """Whether a line is only drawing. Some rows of blanks pass too: see `Row.is_void`."""
    marks = set(text.translate(_BARS)) - set(" \t|")
    return bool(marks) and not any(map(str.isalnum, marks)) and not marks <= set(".?,;\"'[]/()")


def split_row(text: str, options: Options) -> Row | None:
    """The cells of a line, or None if it is words or drawing."""
    text = text.translate(_BARS)
    if "|" not in text or text.rfind("|") < text.find("#"):
        text = re.split(r"\s(?:#|//|%)", text, maxsplit=1)[0]
    if listed := re.fullmatch(FLAT_LIST, text):
        text = listed[1].rstrip(" ,")
    if is_ruling(text) and len(set(text) - set(' \t|,;"')) > 1:
        return None

    segments = _segments(text)
    if (tokens := _fields(text)) is not None:
        segments, slots = [], None
    else:
        tokens = [tidy_quotes(token) for token in " ".join(segments).replace("/", " ").split()]
        slots = _slots(segments) if "|" in text else _bare_slots(text)

    if _are_groups(tokens, options):
        row = Row(split_compact("".join(tokens)), False, slots, max(len(segments), 1))
    else:
        row = Row([tidy(token) for token in tokens], True, slots, max(len(segments), 1))
    return row if slots or (tokens and not _are_words(row, tokens, options)) else None


def tidy_quotes(token: str) -> str:
    return token.strip(" \t\"'")


def split_compact(text: str) -> list[str]:
    """One cell a character, or a cell in brackets."""
    return re.findall(f"{_BRACKETED}|.", text) if "[" in text else list(text)


def split_fields(text: str, delimiter: str) -> list[str]:
    """The fields of one line of CSV."""
    if '"' not in text:
        return text.split(delimiter)
    field = rf' *+"((?:[^"]++|"")*+)" *+(?={re.escape(delimiter)}|$)|([^{delimiter}]*)'
    found = re.findall(rf"(?:{field})(?:{re.escape(delimiter)})", text + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in found]


def cell_share(text: str, size: int) -> float:
    """How much of the text could be cells of a board of this side."""
    symbols = CHARACTERS[10 : 10 + size] if size > 9 else ""
    strays = set(text) - _CELL_CHARACTERS - set(symbols + symbols.lower())
    return 1 - sum(map(text.count, strays)) / len(text) if text else 0


def look_whole(rows: Iterable[Sequence[str]]) -> bool | None:
    """Whether lines of 16, 25, 36, ... cells are small puzzles rather than rows; None if nothing tells.

    A row has large digits and no repeats, and a puzzle the opposite.
    """
    votes = 0
    for cells in rows:
        if not is_square(len(cells)) or len(cells) < SMALLEST_GRID**2:
            votes -= 1
            continue
        side = isqrt(len(cells))
        small = {*CHARACTERS[: side + 1], *map(str, range(side + 1))}
        givens = [cell.upper() for cell in cells if cell not in BLANKS and cell[0] != "["]
        large = sum(given not in small for given in givens)
        if len(set(givens)) < len(givens) and large * 4 <= len(givens):
            votes += 1
        elif large:
            votes -= 1
    return votes > 0 if votes else None


def _fields(text: str) -> list[str] | None:
    """The fields of a delimited row, the empty ones too."""
    bare = re.sub(_BRACKETED, "", text) if "[" in text else text
    if "|" in bare:
        fields = text.split("|")
        unpadded = " " not in text and len(fields) > 3 and (len(fields) > 9 or max(map(len, fields)) < 2)
        return fields if unpadded else None
    for delimiter in ";\t,":
        if delimiter not in bare or (
            delimiter == "\t" and re.search(r",\s|^\t+[^\t]*$", bare) and "," in bare
        ):
            continue
        fields = [tidy_quotes(field) for field in split_fields(text, delimiter)]
        filled = [field for field in fields if field]
        if delimiter != "\t" or not any(" " in field for field in filled):
            # A whole row in one field was only indented, or saved from a sheet with more columns.
            return filled if len(filled) == 1 and len(filled[0]) >= SMALLEST_GRID else fields
    return None


def _segments(text: str) -> list[str]:
    """The stretches between bars, without the margins of a frame."""
    segments = [segment for segment in text.split("|") if segment]
    stripped = text.strip()
    if stripped.startswith("|") and not text.startswith("|"):
        del segments[0]
    if stripped.endswith("|") and not text.endswith("|") and segments:
        del segments[-1]
    return segments


def _slots(segments: list[str]) -> list[str] | None:
    """The cells of a framed row by position, unless it has a mark for blanks or strays from the columns."""
    contents = [segment.split() for segment in segments]
    if len(segments) < 2 or any(not token.isalnum() or token == "0" for part in contents for token in part):
        return None
    width, count = len(segments[0]), len(segments)
    even = all(len(segment) == width for segment in segments)
    if count >= SMALLEST_GRID and all(len(part) < 2 for part in contents) and (width <= 5 or not even):
        cells = [tidy(segment) for segment in segments]
        return cells if max(map(len, cells)) <= len(str(count)) else None
    if not even:
        return None
    if width == count == 3:
        return [char.strip() for char in "".join(segments)]
    for pitch in (3, 2):  # A space, then one or two places for the cell.
        if width % pitch == 1 and (pitch == 2 or count * (width // 3) > 9):
            pieces = [
                part[start : start + pitch] for part in segments for start in range(0, width - 1, pitch)
            ]
            if all(piece[0] == " " for piece in pieces) and all(part[-1] == " " for part in segments):
                return [tidy(piece) for piece in pieces] or None
    return None


def _bare_slots(text: str) -> list[str] | None:
    """The cells of an unframed 9x9 row that has spaces for blanks."""
    return [char.strip() for char in text] if " " in text and re.fullmatch("[1-9 ]{9}", text) else None


def _are_groups(tokens: list[str], options: Options) -> bool:
    """Whether the tokens are runs of one-character cells, as in `53. .7. ...`, rather than a cell each."""
    if len(tokens) < 2:
        return True
    cells = [tidy(token) for token in tokens]
    if "" in cells or all(len(cell) < 2 or cell in BLANKS for cell in cells):
        # Tidying makes a single digit of `005` and a blank of `..`, but such rows are too short.
        return "" not in cells and len(tokens) < (options.size or SMALLEST_GRID) and len(tokens[0]) > 1
    if len(tokens) == options.size and len("".join(tokens)) != len(tokens) ** 2:
        return False
    if all(re.fullmatch(_BRACKETED, cell) or len(cell) < 2 for cell in cells):
        return False
    if len(tokens) < SMALLEST_GRID:
        is_even = len(set(map(len, tokens))) == 1
        return all(cell_share(token, len("".join(tokens)) if is_even else 9) > 0.5 for token in tokens)
    if len(tokens) > 9 and all(cell in BLANKS or _is_number(cell, len(tokens)) for cell in cells):
        return False
    rising = CHARACTERS[1 : len(tokens) + 1]
    if all(cell.isdigit() and "".join(filter(cell.__contains__, rising)) == cell for cell in tokens):
        return False  # Lists of candidates.
    lengths = sorted(map(len, tokens))
    typical = lengths[len(lengths) // 2]
    if len(tokens) > 9 and typical < 4 and max(lengths) > min(lengths):
        return False
    dotted = any("." in cell for cell in cells if len(cell) > 2)
    return lengths[0] == lengths[-1] or (dotted and typical > 2)


def _is_number(cell: str, largest: int) -> bool:
    return len(cell) < 4 and cell.isascii() and cell.isdigit() and int(cell) <= largest


def _are_words(row: Row, tokens: list[str], options: Options) -> bool:
    known = {symbol.upper() for symbol in symbols_of(options.alphabet)} if options.alphabet else set()
    filled = [cell.upper() for cell in row.cells if cell]
    size = max(len(row.cells), options.size or 0)
    strays = sum(cell not in known and not _is_cell(cell, size) for cell in filled)
    if all(map(str.isalpha, filled)):
        return strays > len(filled) // 12
    return strays > len(filled) * (0.25 if row.separated else 0.5)


def _is_cell(cell: str, size: int) -> bool:
    if len(cell) == 1:
        return cell in _CELL_CHARACTERS or (size > 9 and cell in CHARACTERS[: 10 + size])
    return cell in BLANKS or cell[0] == "[" or not re.search("[^\\W\\d_]{2}|[^ -~]", cell)

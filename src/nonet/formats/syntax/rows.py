"""One line of text as a row of cells, however it is spaced, delimited or framed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from io import StringIO
from math import isqrt
from typing import NamedTuple

from nonet.board import HOLE
from nonet.formats.alphabets import BLANK_CHARACTERS, BLANKS, CHARACTERS, symbols_of
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.options import Options
from nonet.formats.syntax.cells import SHEET_ERROR, is_square, tidy
from nonet.layout import MAX_SIZE

_BARS = dict.fromkeys(map(ord, "│┃║╎╏┆┇┊┋¦"), "|")
_CELL_CHARACTERS = f"123456789x{BLANK_CHARACTERS}"
_BRACKETED = r"\[[\w:,]*\]"
_DATE = r"\s*(?:(?:19|20)\d\d([-/.])\d\d\1\d\d|\d\d([-/.])\d\d\2(?:19|20)\d\d)[\s,;]*"
_ROW_IN_SOURCE = r"""(?:[^"=]*=\s*"+|\s*\+?\s*"?)([0-9._ ]{4,}?)(?:\\n)?(?:"+[\s+;)\\]*)?"""
"""A row as a program's string: one of several that are joined, or the first or last of a long one."""
_AMONG_HOLES = rf"(?=.*[\w.*?-])(?:[#0-9A-Zx._*?\s,;|/-]|{_BRACKETED})++"
_WORD = r"""(?:[^\s,;|:/"'=#()\[\]]++|\[[\w:,]*\]|[\[\]])+"""
_LONGER_THAN_A_ROW = len(CHARACTERS)
_VOID_STARTS = ([""], ["-"], ["_"], ["*"])
_SHORT_VALUE = r"""(?:"[\w.*?-]{0,4}+"|'[\w.*?-]{0,4}+'|[\w.*?-]{0,4}+)"""
FLAT_LIST = rf"\s*[\[{{(]((?:[ \t,]*+{_SHORT_VALUE}(?=[\s,\]}})]))*+[ \t,]*)[\]}})][\s,;]*(?:#.*)?"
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
        return self.cells[:1] in _VOID_STARTS and len(set(self.cells)) == 1


def is_ruling(text: str) -> bool:
    """Whether a line is only drawing. Some rows of blanks pass too: see `Row.is_void`."""
    marks = set(text.translate(_BARS)) - set(" \t|")
    strokes = {mark for mark in marks if mark in "-=_*+~:" or "─" <= mark <= "▟"}
    return bool(strokes) and marks - strokes <= set(".,;\"'/\\")


def is_comment(text: str) -> bool:
    text = text.lstrip(' \t"')
    return text.startswith(("#", "%", "//")) and not re.match(SHEET_ERROR, text)


def has_holes(text: str) -> bool:
    """Whether a line is cells among the holes of a canvas, though a hole is also how a comment starts."""
    return text.count(HOLE) > 1 and re.fullmatch(_AMONG_HOLES, text) is not None


def holds_puzzle(text: str) -> bool:
    """Whether a line has a run of cells that is too long for a row."""
    return len(text) >= _LONGER_THAN_A_ROW and any(map(is_long_run, words_in(text)))


def words_in(text: str) -> list[str]:
    """The words of a line, up to any remark that follows its cells."""
    if "#" in text and (cells := re.search(r"[\w.*?-]{16}[^#]*", text)):
        text = text[: cells.end()]
    return re.findall(_WORD, text)


def is_long_run(word: str) -> bool:
    if len(word) < _LONGER_THAN_A_ROW or ("[" in word and len(split_compact(word)) < _LONGER_THAN_A_ROW):
        return False
    if is_ruling(word):
        return len(word) == 81 and len(set(word)) == 1 and word[0] in BLANK_CHARACTERS
    return len(word) == 81 or cell_share(word, isqrt(len(word)) + 1 if len(word) > 90 else 9) >= 0.75


@lru_cache(maxsize=32)  # Several formats look at the same rows.
def split_row(text: str, options: Options, expected: int = 0) -> Row | None:
    """The cells of a line, or None if it is words or drawing.

    Where a row is `expected`, a line of that width with any digit is a damaged one, and not words.
    """
    if (len(text) == 9 or 10 < len(text) <= MAX_SIZE**2) and not text.strip(".0123456789"):
        return Row(list(text))
    if len(text) == 17 and text[1::2] == " " * 8 and not text[::2].strip(".0123456789"):
        return Row(list(text[::2]), True)
    if len(text) > 16 * MAX_SIZE**2 and "[" not in text:  # Only pencilmarks could take so much room.
        return None
    text = text.translate(_BARS)
    if ("|" not in text or text.rfind("|") < text.find("#")) and not has_holes(text):
        text = re.split(rf"\s(?!{SHEET_ERROR})(?:#|//|%)", text, maxsplit=1)[0]
    if '"' in text and (string := re.fullmatch(_ROW_IN_SOURCE, text)):
        text = string[1]
    if "DATA" in text:  # BASIC.
        text = re.sub(r"^\s*\d*\s*DATA\s+", "", text)
    if text.endswith("|.") and text.count("|") > SMALLEST_GRID:  # LaTeX's sudoku environment.
        text = text[:-1]
    if re.fullmatch(_DATE, text):
        return None
    if listed := re.fullmatch(FLAT_LIST, text):
        text = listed[1].rstrip(" ,")
    if is_ruling(text) and len(set(text) - set(' \t|,;"')) > 1:
        return None

    segments = _segments(text)
    if (tokens := _fields(text)) is not None:
        segments, slots = [], None
    else:
        tokens = [_unquoted(token) for token in re.findall(rf"{SHEET_ERROR}|[^\s/]+", " ".join(segments))]
        slots = _open_slots(text) or _framed_slots(segments)
        if slots and options.size not in (None, len(slots)):
            slots = None

    boxes = 3 if slots and text.count("|") == 2 else max(len(segments), 1)
    if len(tokens) > MAX_SIZE**2:
        return Row(tokens, True)
    cells = list(map(tidy, tokens))
    if _are_groups(tokens, cells, options):
        row = Row(split_compact("".join(tokens)), False, slots, boxes)
    else:
        row = Row(cells, True, slots, boxes)
    if row.width == expected and any(map(str.isdigit, row.cells)):
        return row
    return row if (tokens or slots) and not _are_words(row, options) else None


def _unquoted(token: str) -> str:
    return token.strip(" \t\"'")


def split_compact(text: str) -> list[str]:
    """One cell a character, or a cell in brackets."""
    return re.findall(f"{_BRACKETED}|.", text) if "[" in text else list(text)


def split_fields(text: str, delimiter: str) -> list[str]:
    """The fields of one line of CSV."""
    if '"' not in text:
        return text.split(delimiter)
    import csv

    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # One field may be a 256x256 puzzle.
    return next(csv.reader(StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True))


def cell_share(text: str, size: int) -> float:
    """How much of the text could be cells of a board of this side."""
    symbols = CHARACTERS[10 : 10 + size] if size > 9 else ""
    cells = f"{_CELL_CHARACTERS}[]{symbols}{symbols.lower()}".encode()
    return 1 - len(text.translate(dict.fromkeys(cells))) / (len(text) or 1)


def look_whole(rows: Iterable[Sequence[str]]) -> bool | None:
    """Whether lines of 16, 25, 36, ... cells are small puzzles rather than rows; None if undecided.

    A row has large digits and no repeats, and a puzzle the opposite.
    """
    votes = 0
    for cells in rows:
        if not is_square(len(cells)) or len(cells) < SMALLEST_GRID**2:
            votes -= 1
            continue
        side = isqrt(len(cells))
        small = {*CHARACTERS[: side + (10 if side > 9 else 1)], *map(str, range(side + 1))}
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
        return fields if unpadded and "--" not in text else None
    for delimiter in ";\t,":
        if delimiter not in bare or (delimiter == "\t" and re.search(r",\s|^\t+[^\t,]*,[^\t]*$", bare)):
            continue  # Tabs may only pad or indent a row of commas.
        fields = [_unquoted(field) for field in split_fields(text, delimiter)]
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


def _framed_slots(segments: list[str]) -> list[str] | None:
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


def _open_slots(text: str) -> list[str] | None:
    """The cells of a 9x9 row that has no frame, and spaces for blanks."""
    if " " not in text or len(text) > 40:
        return None
    if boxes := re.fullmatch(r" *([1-9 ]{5}) \| ([1-9 ]{5}) \|(?: ([1-9 ]{0,5}) *)?", text):
        text = " ".join(box.ljust(5) for box in boxes.groups(""))
    elif boxes := re.fullmatch(r" *([1-9 ]{3})\|([1-9 ]{3})\|([1-9 ]{0,3}) *", text):
        text = "".join(box.ljust(3) for box in boxes.groups())
    if re.fullmatch("[1-9 ]{9}|[1-9 ](?: [1-9 ]){8}", text) and (boxes or text.strip()):
        return [char.strip() for char in text[:: len(text) // 8]]
    return None


def _are_groups(tokens: list[str], cells: list[str], options: Options) -> bool:
    """Whether the tokens are runs of one-character cells, as in `53. .7. ...`, rather than a cell each.

    `cells` are the tokens tidied. A cell can be long too: a number, or a list of candidates.
    """
    if len(tokens) < 2:
        return True
    if any(token[:1] == "#" and re.fullmatch(SHEET_ERROR, token) for token in tokens):
        return False
    if "" in cells or all(len(cell) < 2 or cell in BLANKS for cell in cells):
        # Tidying makes a single digit of `005` and a blank of `..`, but such rows are too short.
        return "" not in cells and len(tokens) < (options.size or SMALLEST_GRID) and len(tokens[0]) > 1
    if len(tokens) == options.size and len("".join(tokens)) != len(tokens) ** 2:
        return False
    if all(len(cell) < 2 or re.fullmatch(_BRACKETED, cell) for cell in cells):
        return False
    if any(HOLE * 2 in token for token in tokens):
        return True
    if len(tokens) < SMALLEST_GRID:
        is_even = len(set(map(len, tokens))) == 1
        return all(cell_share(token, len("".join(tokens)) if is_even else 9) > 0.5 for token in tokens)
    if len(tokens) > 9 and all(cell in BLANKS or _is_number(cell, len(tokens)) for cell in set(cells)):
        return False
    rising = CHARACTERS[1 : len(tokens) + 1]
    bare = [token for token in tokens if not re.fullmatch(_BRACKETED, token)]
    if all("".join(filter(token.__contains__, rising)) == token and token.isdigit() for token in bare):
        return False  # Lists of candidates.
    lengths = sorted(map(len, tokens))
    typical = lengths[len(lengths) // 2]
    if len(tokens) > 9 and typical < 4 and max(lengths) > min(lengths):
        return False
    # Groups are equally long, unless one is damaged; joining those too gives the better message.
    dotted = any("." in cell for cell in cells if len(cell) > 2)
    return lengths[0] == lengths[-1] or (dotted and typical > 2 and cell_share("".join(tokens), 9) > 0.75)


def _is_number(cell: str, largest: int) -> bool:
    return len(cell) < 4 and cell.isascii() and cell.isdigit() and int(cell) <= largest


def _are_words(row: Row, options: Options) -> bool:
    """Whether the row is text rather than cells. A few stray symbols are typos, reported later."""
    known = {HOLE, *map(str.upper, symbols_of(options.alphabet) if options.alphabet else ())}
    filled = [cell.upper() for cell in row.cells if cell]
    if all(cell.isdigit() or cell in BLANKS for cell in set(filled) - {"X", HOLE}):
        return False
    count = row.width
    size = options.size or (count if row.separated or count < len(CHARACTERS) else isqrt(count))
    strays = sum(cell not in known and not _is_cell(cell, size) for cell in filled)
    if all(map(str.isalpha, filled)):
        return strays > len(filled) // 12
    return strays > len(filled) * (0.24 if row.separated or count >= len(CHARACTERS) else 0.5)


def _is_cell(cell: str, size: int) -> bool:
    if len(cell) == 1:
        return cell in _CELL_CHARACTERS or (size > 9 and cell in CHARACTERS[: 10 + size])
    return (
        cell in BLANKS
        or re.fullmatch(f"{_BRACKETED}|{SHEET_ERROR}", cell) is not None
        or not re.search("[^\\W\\d_]{2}|[^ -~]", cell)
    )

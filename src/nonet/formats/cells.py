"""From the text of each cell to a Board. Every reader ends here."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.results import Record
from nonet.layout import MAX_SIZE, Box, Layout, cell_name
from nonet.messages import quoted
from nonet.native.packed import DIGITS

SHEET_ERROR = (
    r"#(?:N/A|N/?[VDB]\b|¿?(?:NAME|NOME?|NOMBRE|NAAM)\?|¡?(?:REF|RIF|BEZUG|VERW|VALUE|VALEUR|VALORE?|WERT|WAARDE"
    r"|DIV/0|NUM|NOMBRE|ZAHL|NULL|SPILL|CALC|ERROR|FORMULA)!)"
)
"""What a spreadsheet shows for a formula without a value, in several languages. It starts like a comment."""
NO_STORED_VALUE = "#FORMULA!"
"""Stands in for a formula that a workbook holds without its result."""

_ZERO_PADDED = r"0*([0-9]+?)(?:[.,]0+)?"
_DECIMAL = r"-?[0-9]+(?:\.[0-9]+[Ee]\+0[0-2]|[Ee]\+0[0-2]|(?<=-1)\.0+)"
_EXPONENT = r"(?:[0-9](?:[.,][0-9]+)?[Ee]\+?|[0-9]+[Ee]\+)[1-9][0-9]{1,2}"
_BRACKETED = r"\[(?:(\w+):)?([\w,]*)\]"
_TAGGED_DIGITS = r"[*#@A-Za-z+^-]{0,2}([1-9]+)[*#@A-Za-z+^-]{0,2}"
_PLAIN_LINE = re.compile("[.0-9]{81}").fullmatch
_LOOK_ALIKES = {
    **dict.fromkeys(map(ord, "·•∙⋅。・□"), "."),
    **dict.fromkeys(map(ord, "‐‑‒–—−"), "-"),
    **dict.fromkeys(map(ord, "“”„"), '"'),
    **dict.fromkeys(map(ord, "‘’"), "'"),
    **dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad")),
}


class Options(NamedTuple):
    """How to read the input, as set by the caller or by a note in the input."""

    box: Box | None = None
    format: str | None = None
    alphabet: str | None = None
    answer_column: str | None = None
    """The column or key to take answers from, in lower case."""
    as_answers: bool = False
    """Whether the input holds answers to puzzles that are kept elsewhere."""
    layout: Layout | str | None = None
    """A layout other than an ordinary square, or its spec."""

    @property
    def size(self) -> int | None:
        """The side that the box or the alphabet implies."""
        if self.box:
            return self.box[0] * self.box[1]
        return len(alphabets.symbols_of(self.alphabet)) if self.alphabet else None

    def noting(self, notes: Options) -> Options:
        """These options, with the gaps filled from notes in the input."""
        if not any(notes):
            return self
        return self._replace(
            box=self.box or notes.box,
            alphabet=self.alphabet or notes.alphabet,
            layout=self.layout or notes.layout,
        )


def plain(text: str) -> str:
    """The text with full-width digits, odd spaces and typographic marks turned into ASCII."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFKC", text).translate(_LOOK_ALIKES)


def plain_line(puzzle: object) -> str | None:
    """The commonest input, 81 digits and dots in one string or in nine, as one string. Else None."""
    if (
        type(puzzle) is list
        and len(puzzle) == 9
        and all(type(row) is str and len(row) == 9 for row in puzzle)
    ):
        puzzle = "".join(puzzle)
    return puzzle if type(puzzle) is str and _PLAIN_LINE(puzzle) else None


def plain_record(puzzle: object, options: Options) -> Record | None:
    """The record for a `plain_line`, without importing the other readers. None for other input."""
    line = None if any(options) and options != Options((3, 3)) else plain_line(puzzle)
    return Record(Board(line.encode().translate(DIGITS))) if line else None


def is_square(count: int) -> bool:
    return count > 0 and isqrt(count) ** 2 == count


def is_rounded(text: str) -> bool:
    """Whether this is what a spreadsheet makes of a puzzle that it takes for a number."""
    return len(text) < 30 and re.fullmatch(_EXPONENT, text) is not None


def rounded_error(text: str) -> ParseError:
    return ParseError(
        f"{quoted(text)} is a puzzle that a spreadsheet has rounded to a number, and its digits are lost; "
        "import the original again with that column as text"
    )


def sheet_error(text: str) -> ParseError:
    return ParseError(f"{quoted(text)} is a spreadsheet's mark for a formula that has no value")


def tidy(cell: str) -> str:
    """One spelling for `5`, `05`, `5.0` and `"5"`, and for `None` and `null`."""
    cell = cell.strip(" \t\"'")
    if len(cell) < 2 or cell == "-1" or (cell.isdigit() and cell[0] != "0"):
        return cell
    if len(cell) < 12 and (number := re.fullmatch(_ZERO_PADDED, cell)):
        return number[1]
    if len(cell) < 30 and re.fullmatch(_DECIMAL, cell) and (value := float(cell)).is_integer():
        return str(int(value))
    return cell.upper() if cell.upper() in alphabets.BLANKS else cell


def count_error(found: int, size: int | None) -> ParseError:
    """Too few or too many cells for a board of this side, or for the likeliest side if that is unknown."""
    if found > MAX_SIZE**2:
        return ParseError(f"over {MAX_SIZE**2} cells found; the limit is a side of {MAX_SIZE}")
    if size is None:
        size = 9 if found <= 170 else 16 if found <= 400 else round(found**0.5)
    if found == size * size:
        return ParseError(
            f"a whole {size}x{size} on one line, where a row is expected; --format line reads it"
        )
    return ParseError(f"{found} cell{'s' * (found != 1)} found, {size * size} expected")


def build(
    cells: Sequence[str], options: Options, *, separated: bool = False, bare_candidates: bool | None = None
) -> Record:
    """The puzzle with these cells.

    Above 9x9, `separated` digits are numbers. With `bare_candidates`, `12` on a 9x9 means a 1 or a 2;
    None is for input that never has those.
    """
    size = isqrt(len(cells))
    if not is_square(len(cells)) or size > MAX_SIZE:
        raise count_error(len(cells), options.size)
    if options.box and options.size != size:
        shape = "{}x{}".format(*options.box)
        raise ParseError(f"{count_error(len(cells), options.size)}: boxes of {shape} do not tile this grid")

    kinds = {cell: _marks(cell, size, bool(bare_candidates)) for cell in set(cells) if len(cell) > 1}
    marked = {index: marks for index, cell in enumerate(cells) if (marks := kinds.get(cell))}
    entries = [cell[1:] if cell[:1] in "uU" and cell in kinds else "" for cell in cells] if marked else []
    if marked:
        cells = [marked[index][0] if index in marked else cell for index, cell in enumerate(cells)]
    alphabet = options.alphabet
    if alphabet is None:
        listed = [symbol for _, symbols in marked.values() for symbol in symbols or ()]
        alphabet = alphabets.detect([*cells, *listed], size, separated=separated)
    digits = alphabets.digits_by_symbol(alphabet, size)

    def unknown(index: int, symbol: str) -> ParseError:
        where = cell_name(divmod(index, size))
        if re.fullmatch(SHEET_ERROR, symbol):
            return ParseError(f"{where}: {sheet_error(symbol)}")
        advice = "; --alphabet names other symbols" if symbol.isalpha() and len(symbol) == 1 else ""
        if size <= 9 and len(symbol) > 1 and symbol.isdigit() and bare_candidates is False:
            advice = "; if it lists candidates, pass --format pencilmarks"
        return ParseError(f"{where}: {quoted(symbol)} is neither a blank nor in {alphabet}{advice}")

    try:
        givens = [digits[cell] for cell in cells]
    except KeyError as error:
        raise unknown(cells.index(error.args[0]), error.args[0]) from None
    candidates: list[list[int] | None] = [None] * len(cells)
    for index, (_, symbols) in marked.items():
        for symbol in symbols or ():
            if not digits.get(symbol):
                raise unknown(index, symbol)
        candidates[index] = None if symbols is None else [digits[symbol] for symbol in symbols]
    board = Board(givens, box=options.box, candidates=candidates if marked else None)
    record = Record(board, alphabet=None if alphabet == alphabets.own_alphabet(size) else alphabet)
    return record.with_entries(digits.get(entry, 0) for entry in entries) if any(entries) else record


def _marks(cell: str, size: int, bare: bool) -> tuple[str, Sequence[str] | None] | None:
    """The given and the candidates of a cell that is more than one symbol; None for any other cell."""
    if cell[0] == "[" and (bracketed := re.fullmatch(_BRACKETED, cell)):
        listed = bracketed[2]
        numbers = "," in listed or size >= len(alphabets.CHARACTERS)
        return bracketed[1] or "", [number for number in listed.split(",") if number] if numbers else listed
    if not bare or size > 9 or cell in alphabets.BLANKS or not (tagged := re.fullmatch(_TAGGED_DIGITS, cell)):
        return None
    digits = tagged[1]
    if cell[0] in "uU":  # SudoCue's mark for a player's entry, which is no given.
        return "", None
    if len(digits) == 1:
        return digits, None
    return ("", digits) if len(set(digits)) == len(digits) else None

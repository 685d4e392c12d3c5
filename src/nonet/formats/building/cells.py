"""From the text of each cell to a Board. Every syntax ends here."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import isqrt

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.syntax.cells import SHEET_ERROR, count_error, is_square, plain_line, sheet_error
from nonet.formats.syntax.raw import Cells
from nonet.layout import MAX_SIZE, Layout
from nonet.messages import quoted
from nonet.native.packed import DIGITS

_BRACKETED = r"\[(?:(\w+):)?([\w,]*)\]"
_TAGGED_DIGITS = r"[*#@A-Za-z+^-]{0,2}([1-9]+)[*#@A-Za-z+^-]{0,2}"
_AS_IT_STANDS = Options()


def plain_record(puzzle: object, options: Options) -> Record | None:
    """The record for a `plain_line`, without importing any other reader. None for other input."""
    line = plain_line(puzzle) if options.allows_classics else None
    return Record(Board(line.encode().translate(DIGITS))) if line else None


def build(cells: Cells, options: Options = _AS_IT_STANDS) -> Record:
    """The puzzle with these cells."""
    flags = cells.texts if cells.digits is None else cells.digits
    if len(flags) == 9**3 and not (cells.layout or options.size) and {*flags} in ({"0", "1"}, {0, 1}):
        from nonet.formats.syntax.arrays import one_hot_digits

        cells = Cells((), digits=one_hot_digits(flags))
    try:
        layout = cells.layout or _square(cells, options)
        if cells.digits is not None:
            return Record(Board(cells.digits, layout=layout))
        return _from_texts(cells, layout, options.alphabet)
    except ParseError as error:
        raise ParseError(f"{cells.doubt}{error}") from None


def _square(cells: Cells, options: Options) -> Layout:
    count = len(cells.texts if cells.digits is None else cells.digits)
    if not is_square(count) or count > MAX_SIZE**2:
        raise count_error(count, options.size)
    if options.box and options.size != isqrt(count):
        shape = "{}x{}".format(*options.box)
        raise ParseError(f"{count_error(count, options.size)}: boxes of {shape} do not tile this grid")
    return Layout.square(isqrt(count), options.box or cells.box)


def _from_texts(cells: Cells, layout: Layout, alphabet: str | None) -> Record:
    size, bare = layout.digit_count, cells.bare_candidates
    marks = {
        text: found
        for text in set(cells.texts)
        if len(text) > 1 and (found := _marks(text, size, bool(bare)))
    }
    givens = [marks[text][0] if text in marks else text for text in cells.texts] if marks else cells.texts
    if alphabet is None and not cells.layout:
        listed = [symbol for _, symbols in marks.values() for symbol in symbols or ()]
        shown = [text for text in cells.texts if text not in marks or marks[text][0]] if size <= 9 else givens
        alphabet = alphabets.detect([*shown, *listed], size, separated=cells.separated)
    ranks = alphabets.ranks_by_symbol(alphabet, layout.digits)

    def unknown(index: int, symbol: str) -> ParseError:
        if re.fullmatch(SHEET_ERROR, symbol):
            return ParseError(f"{layout.name_of(index)}: {sheet_error(symbol)}")
        advice = "; --alphabet names other symbols" if symbol.isalpha() and len(symbol) == 1 else ""
        if size <= 9 and len(symbol) > 1 and symbol.isdigit() and bare is False:
            advice = "; if it lists candidates, pass --format pencilmarks"
        known = alphabet or alphabets.alphabet_of(layout)
        return ParseError(
            f"{layout.name_of(index)}: {quoted(symbol)} is neither a blank nor in {known}{advice}"
        )

    try:
        board = Board([ranks[symbol] for symbol in givens], layout=layout)
    except KeyError as error:
        raise unknown(givens.index(error.args[0]), error.args[0]) from None
    record = Record(board, alphabet=None if alphabet == alphabets.alphabet_of(layout) else alphabet)
    if not marks:
        return record
    candidates: list[list[int] | None] = []
    for index, text in enumerate(cells.texts):
        symbols = marks[text][1] if text in marks else None
        if stray := next((symbol for symbol in symbols or () if not ranks.get(symbol)), None):
            raise unknown(index, stray)
        candidates.append(None if symbols is None else [ranks[symbol] for symbol in symbols])
    entries = [ranks.get(text[1:], 0) if text in marks and text[0] in "uU" else 0 for text in cells.texts]
    if any(entries):  # A saved game, whose candidates are the player's too.
        return record.with_entries(entries, candidates)
    return record._replace(board=board.with_candidates(candidates))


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

"""Links that spell out their grid, as those of SudokuWiki and Sudoku Exchange do."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, unquote

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.building.cells import build
from nonet.formats.fields.applying import with_fields
from nonet.formats.fields.values import names_variant
from nonet.formats.results import Record
from nonet.formats.source.lines import Line
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import Cells, Items
from nonet.masks import mask_digits
from nonet.unapplied import UnappliedPart

_GRID = r"(?:^|[=/#?])([0-9._*-]{81}|[A-Z]9B[0-9a-z]{162}|(?<=bd=)[0-9a-v]{162})(?![^&/#])"
_PACKED_KINDS = {"S": "classic", "X": "diagonal", "W": "windoku", "J": "jigsaw", "K": "killer"}
_NOT_READ = {
    r"penpa-edit.*[#?&]p=": "a Penpa link holds a drawing with no rules that nonet can read",
    r"(?:^|sudoku\.coach/.*)SCv\d": "nonet does not read the codes of sudoku.coach",
}
_PLAIN_SITES = ("sudokuwiki.org", "sudokuexchange.com")
"""Their links say all that there is to say about the rules."""
_ISS = "sigh.github.io"


def read(context: Context, line: Line) -> Items | None:
    """Claims a link with a grid in it. A page that is named like a variant applies that variant."""
    link = unquote(line.text.strip())
    for pattern, cause in _NOT_READ.items():
        if re.search(pattern, link):
            raise ParseError(f"{cause}; export the puzzle as 81 digits, or as an f-puzzles link")
    if _ISS in link or not (found := re.search(_GRID, link)):
        return None
    grid = found[1]
    address, _, query = link.replace(grid, "", 1).partition("?")
    variants = [page for page in re.findall(r"/([\w-]+)", address) if names_variant(page)]
    if len(grid) == 81:
        record = build(Cells(grid), context.options)
    elif len(grid) == 162:
        record = _unpacked_with_flags(grid)
    else:
        record = _unpacked(grid[3:])
        variants.append(_PACKED_KINDS.get(grid[0], f"{grid[:3]} packing"))
    record = with_fields(record, dict(parse_qsl(query)) | {"variants": variants}, context.options)
    if "/" in address and not record.board.rules and not any(site in address for site in _PLAIN_SITES):
        record = record.with_unapplied(UnappliedPart("the unknown rules of the site", address))
    return [record._replace(place=context.lines.place(line))]


def _unpacked(text: str) -> Record:
    """SudokuWiki's two base-36 digits a cell: a given, 9 plus a solved digit, or 18 plus a candidate mask."""
    values = _pairs(text, 36, 18 + 2**9)
    record = Record(Board([value * (value <= 9) for value in values]))
    marks = (mask_digits(value - 18) if value > 18 else None for value in values)
    return record.with_entries(((value - 9) * (9 < value <= 18) for value in values), marks)


def _unpacked_with_flags(text: str) -> Record:
    """Its earlier form, in base 32: twice a mask of candidates, plus one for a given."""
    cells = [(value & 1, mask_digits(value >> 1)) for value in _pairs(text, 32, 2**10)]
    if any(is_given and len(digits) != 1 for is_given, digits in cells):
        raise ParseError("the packed grid in this link is damaged")
    record = Record(Board([digits[0] if is_given else 0 for is_given, digits in cells]))
    entries = (digits[0] if len(digits) == 1 else 0 for _, digits in cells)
    return record.with_entries(entries, (digits or None for _, digits in cells))


def _pairs(text: str, base: int, end: int) -> list[int]:
    values = [int(text[start : start + 2], base) for start in range(0, len(text), 2)]
    if max(values) >= end:
        raise ParseError("the packed grid in this link is damaged")
    return values

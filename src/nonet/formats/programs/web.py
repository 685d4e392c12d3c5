"""Links that spell out their grid, as those of SudokuWiki and Sudoku Exchange do."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, unquote

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.cells import Options, build
from nonet.formats.extras.fields import with_fields
from nonet.formats.extras.names import ANY_VARIANT, squeezed
from nonet.formats.results import Record
from nonet.masks import mask_digits

_GRID = r"[=/#?]([0-9._*-]{81}|[A-Z]9B[0-9a-z]{162})(?![^&/#])"
_PLAIN_SITES = ("sudokuwiki.org", "sudokuexchange.com")
"""Their links say all that there is to say about the rules."""
_PACKED_KINDS = {"S": "classic", "X": "diagonal", "W": "windoku", "J": "jigsaw", "K": "killer"}
_ISS = "sigh.github.io"


def claims(link: str) -> bool:
    return _ISS not in link and re.search(_GRID, unquote(link)) is not None


def read(link: str, options: Options) -> Record:
    """The grid, with the variant that the rest of the address names."""
    link = unquote(link)
    grid = re.findall(_GRID, link)[0]
    address, _, query = link.replace(grid, "", 1).partition("?")
    fields = parse_qsl(query)
    if len(grid) == 81:
        record = build(grid, options)
    else:
        record = _unpacked(grid[3:])
        fields.append(("variant type", _PACKED_KINDS.get(grid[0], f"{grid[:3]} packing")))
    parts = map(squeezed, address.split("/"))
    named = [found[0] for part in parts if (found := re.search(f"{ANY_VARIANT}|^x$", part))]
    record = with_fields(record, [*fields, ("variant name", named)], options)
    is_settled = record.board.rules or any(site in address for site in _PLAIN_SITES)
    return (
        record
        if is_settled
        else record.warning("this link holds a grid but no rules, so it is read as a classic")
    )


def _unpacked(text: str) -> Record:
    """SudokuWiki's two base-36 digits a cell: a given, 9 plus a solved digit, or 18 plus a candidate mask."""
    values = [int(text[start : start + 2], 36) for start in range(0, len(text), 2)]
    if max(values) >= 18 + 2**9:
        raise ParseError("the packed grid in this link is damaged")
    candidates = [mask_digits(value - 18) if value > 18 else None for value in values]
    board = Board([value * (value <= 9) for value in values], candidates=candidates)
    return Record(board).with_entries((value - 9) * (9 < value <= 18) for value in values)

"""HoDoKu's library line: `:technique:digits:grid:eliminations:...`."""

from __future__ import annotations

import re

from nonet.errors import ParseError
from nonet.formats.cells import Options, build
from nonet.formats.results import Record
from nonet.messages import quoted

_LINE = r":[\w-]*:[\w-]*:((?:\+?[0-9.]){81})(?::([^:]*).*)?"


def claims(text: str) -> bool:
    return text.startswith(":") and re.fullmatch(_LINE, text) is not None


def read(text: str, options: Options) -> Record:
    """The givens, less the candidates already removed. A `+` marks a digit that the player has placed."""
    grid, removed = re.findall(_LINE, text)[0]
    record = build(re.sub(r"\+.", ".", grid), options)
    candidates: dict[int, set[int]] = {}
    for item in removed.split():
        if not re.fullmatch("[1-9]{3}", item):
            raise ParseError(f"the elimination {quoted(item)} is not a digit, a row and a column")
        digit, row, column = map(int, item)
        candidates.setdefault(9 * (row - 1) + column - 1, set(range(1, 10))).discard(digit)
    if candidates:
        record = record.with_board(record.board.with_candidates(map(candidates.get, range(81))))
    return record.with_entries(build(grid.replace("+", ""), options).board.cells)

"""HoDoKu's library line: `:technique:digits:grid:eliminations:...`."""

from __future__ import annotations

import re

from nonet.errors import ParseError
from nonet.formats.building.cells import build
from nonet.formats.results import Record
from nonet.formats.syntax.raw import Cells
from nonet.messages import quoted


def read(text: str) -> Record:
    """A `+` marks a digit that the player has placed, and the eliminations are the player's too."""
    grid, removed = f"{text}:".split(":")[3:5]
    candidates: dict[int, set[int]] = {}
    for item in removed.split():
        if not re.fullmatch("[1-9]{3}", item):
            raise ParseError(f"the elimination {quoted(item)} is not a digit, a row and a column")
        digit, row, column = map(int, item)
        candidates.setdefault(9 * (row - 1) + column - 1, set(range(1, 10))).discard(digit)
    givens, played = (
        build(Cells(re.sub(marked, blank, grid).replace("0", ".")))
        for marked, blank in ((r"\+.", "."), (r"\+", ""))
    )
    return givens.with_entries(played.board.cells, map(candidates.get, range(81)))

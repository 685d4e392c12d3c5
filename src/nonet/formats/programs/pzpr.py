"""The links and the saved files of puzz.link and pzv.jp."""

from __future__ import annotations

import re
from itertools import islice

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.building.cells import build
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.source.lines import Line, Lines
from nonet.formats.syntax.cells import count_error
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import Cells, Items
from nonet.layout import MAX_SIZE
from nonet.messages import quoted

_LINK = (
    r"[^?]{0,40}(?:puzz\.link|pzv\.jp|pzprxs|pzplus)[^?]*\?(?:url=)?(\w+?)(?:_edit|_play)?/(?:[a-z:]+/)*"
    r"([0-9]{1,3})/([0-9]{1,3})/?([^/&#]*).*"
)
_SAVE = r"pzprv3(?:\.1)?(?:/.*)?"
_CLUE = r"[0-9a-z.]|-[0-9a-f]{2}|\+[0-9a-f]{3}"


def read_link(link: str) -> Record:
    """Digits are hexadecimal, and `g` to `z` are runs of 1 to 20 empty cells."""
    if not (found := re.fullmatch(_LINK, link)):
        raise ParseError("this puzz.link link has no kind and size after its question mark")
    kind, columns, rows, body = found.groups()
    size = _side(kind, columns, rows)
    if not re.fullmatch(f"(?:{_CLUE})*+", body):
        raise ParseError(f"the grid in this link is damaged: {quoted(body)}")
    cells: list[int] = []
    for clue in re.findall(_CLUE, body[: 4 * size * size + 4]):
        cells += [0] * (int(clue, 36) - 15) if clue > "f" else [int(clue.lstrip("-+.") or "0", 16)]
    if any(cells[size * size :]):
        raise count_error(len(cells), size)
    record = Record(Board([*cells, *[0] * size * size][: size * size]))
    return (
        record
        if len(cells) >= size * size
        else record.warning(f"the link ends after {len(cells)} cells, and may be cut short")
    )


def read_save(context: Context, first: Line) -> Items:
    """The kind, the side, the givens, then the player's entries. Slashes may stand for line ends."""
    lines = context.lines
    texts = (
        iter(first.text.split("/")[1:])
        if "/" in first.text
        else (line.text for line in lines if line.text.strip())
    )
    try:
        kind, side = (next(texts, "").strip() for _ in range(2))
        size = _side(kind, side, side)
        givens, entries = ([_cells(text, size) for text in islice(texts, size)] for _ in range(2))
    finally:
        _skip_rest(first, lines)
    if len(givens) < size:
        raise ParseError(f"{len(givens)} rows found, {size} expected")
    puzzle, *played = (
        build(Cells([cell for row in rows for cell in row]), Options(alphabet=f"1-{size}")).board
        for rows in (givens, entries)
        if len(rows) == size
    )
    record = Record(puzzle, lines.place(first))
    return [record.with_entries(played[0].cells) if played else record]


def _skip_rest(first: Line, lines: Lines) -> None:
    """The history of moves may follow, up to the next saved game."""
    if "/" not in first.text and (
        line := next((one for one in lines if re.fullmatch(_SAVE, one.text.strip())), None)
    ):
        lines.put_back([line])


def _side(kind: str, columns: str, rows: str) -> int:
    if kind != "sudoku":
        raise ParseError(f"this puzz.link puzzle is a {quoted(kind)}, not a Sudoku")
    if columns != rows or not re.fullmatch("[0-9]{1,3}", rows) or not 0 < int(rows) <= MAX_SIZE:
        raise ParseError(f"this puzz.link puzzle is no square with a side from 1 to {MAX_SIZE}")
    return int(rows)


def _cells(text: str, size: int) -> list[str]:
    """A player's notes stand in brackets, and `+` and `-` are marks without a digit."""
    cells = re.sub(r"\[[^\]\[]*\]", "", text).replace("+", ".").split()
    if len(cells) != size:
        raise ParseError(f"the row {quoted(text)} has {len(cells)} cells, {size} expected")
    return cells

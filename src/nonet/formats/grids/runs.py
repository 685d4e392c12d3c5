"""The fast path for nine-row grids: one that the ordinary reader has read is the pattern for the rest."""

from __future__ import annotations

import re

from nonet.formats.files.lines import Lines
from nonet.formats.grids.rows import is_ruling
from nonet.formats.listings.one_line import is_comment
from nonet.formats.results import Block, Place, Record

_LEFT_TO_THE_READER = 4
"""What follows a grid can make it wrong or add to it, as far ahead as the ordinary reader looks."""
_LONGEST_UNIT = 2**11


class GridRun:
    """A unit is a grid with the titles, rulings and empty lines between it and the last."""

    def __init__(
        self, lines: Lines, pattern: bytes, blank: bytes, gap: int, height: int, *, stops_at_solved: bool
    ) -> None:
        self._lines, self._pattern = lines, re.compile(pattern)
        self._digits = bytes.maketrans(blank + b"123456789", bytes(range(10)))
        self._drawing = bytes(set(range(256)) - set(blank + b"123456789"))
        self._gap, self._height, self._stops_at_solved = gap, height, stops_at_solved

    def take(self, stride: int) -> Block | None:
        """The units within `stride` bytes, but for the last few."""
        lines = self._lines
        end = lines.buffer.rfind(b"\n", lines.offset, lines.offset + stride) + 1
        found = self._pattern.findall(lines.buffer, lines.offset, end)
        units = [(gap, rows) for gap, rows, _ in found if rows]
        cells = b"".join([rows for _, rows in units]).translate(self._digits, self._drawing)
        count = self._ordinary(cells) - _LEFT_TO_THE_READER
        if count <= 0:
            return None
        place = Place(lines.name, lines.number + self._gap)
        lines.advance(count * self._height, lines.offset + count * sum(map(len, units[0])))
        return Block(cells[: 81 * count], place, lines_each=self._height)

    def _ordinary(self, cells: bytes) -> int:
        """How many grids come before one that may be a map of regions, or the solution of the last."""
        for start in range(0, len(cells), 81):
            if cells.count(0, start, start + 81) <= 9:
                edges = cells[start : start + 9], cells[start : start + 81 : 9]
                if self._stops_at_solved or any(len(set(edge)) < 9 for edge in edges):
                    return start // 81
        return len(cells) // 81


def run_like(lines: Lines, start: int, record: Record, *, stops_at_solved: bool) -> GridRun | None:
    """The run of units like the one from line `start` up to the next line, which was read as this record."""
    unit = lines.behind(start)
    if not unit or len(unit) > _LONGEST_UNIT:
        return None
    texts, gap = unit.splitlines(keepends=True), record.place.line - start
    above, rows = b"".join(texts[:gap]), b"".join(texts[gap:])
    if gap < 0 or not all(
        _says_nothing(text.decode(errors="replace").strip(), record) for text in texts[:gap]
    ):
        return None
    for blank in (b".", b"0", b"_", b"-", b"*", b"x"):
        symbols = blank + b"123456789"
        cell = b"[" + re.escape(blank) + b"1-9]"
        if bytes(map(symbols.index, re.findall(cell, rows))) == bytes(record.board.cells):
            break
    else:
        return None
    if re.search(rb"[#%A-Za-wyz]|//", rows):
        return None  # Labels and remarks.
    # A row of nothing but dashes or stars may be a ruling, which the ordinary reader has to judge.
    guard = b"" if blank in b".0" else rb"(?=[^\n1-9]*[1-9])"
    shapes = [
        (guard if re.search(cell, row) else b"") + cell.join(map(re.escape, re.split(cell, row)))
        for row in texts[gap:]
    ]
    heading = b"[0-9]".join(map(re.escape, re.split(b"[0-9]", above)))
    pattern = b"(%s)(%s)|((?s:.)+)" % (heading, b"".join(shapes))
    return GridRun(lines, pattern, blank, gap, len(texts), stops_at_solved=stops_at_solved)


def _says_nothing(text: str, record: Record) -> bool:
    is_caption = is_comment(text) or text == record.title or (text.isdigit() and len(text) < 4)
    return (
        not text
        or is_ruling(text)
        or (is_caption and not re.search(r"=|:\s*\S|(?i:solution|answer|solved|state)", text))
    )

"""The fast path for nine-row grids: one that the ordinary reader has read is the pattern for the rest."""

from __future__ import annotations

import re
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from nonet.formats.extras.mentions import mentioned_variant
from nonet.formats.files.lines import Lines
from nonet.formats.grids.rows import is_ruling
from nonet.formats.listings.one_line import is_comment
from nonet.formats.results import Block, Place, Record

_LEFT_TO_THE_READER = 4
"""The last grids of a run go to the ordinary reader, which checks the lines that follow them."""
_BLANKS = (b".", b"0", b"_", b"-", b"*", b"x", b"")
_LONGEST_UNIT = 2**11


class _Unit(NamedTuple):
    """A grid with the titles, rulings and empty lines between it and the last."""

    pattern: bytes
    blank: bytes
    """Empty in a sheet whose blanks are empty fields."""
    gap: int
    """The lines above the first row."""
    height: int


class GridRun:
    def __init__(self, lines: Lines, unit: _Unit, *, stops_at_solved: bool) -> None:
        self._lines, self._unit, self._stops_at_solved = lines, unit, stops_at_solved
        self._pattern = re.compile(unit.pattern)

    def take(self, stride: int) -> Block | None:
        """The units within `stride` bytes, but for the last few."""
        lines, unit = self._lines, self._unit
        end = lines.buffer.rfind(b"\n", lines.offset, lines.offset + stride) + 1
        found = self._pattern.findall(lines.buffer, lines.offset, end)
        cells = _digits(b"".join(map(itemgetter(1), found)), unit.blank)
        count = self._ordinary(cells) - _LEFT_TO_THE_READER
        if count <= 0:
            return None
        place = Place(lines.name, lines.number + unit.gap)
        lines.advance(count * unit.height, lines.offset + sum(map(len, chain(*found[:count]))))
        return Block(cells[: 81 * count], place, lines_each=unit.height)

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
        _is_mere_heading(text.decode(errors="replace").strip(), record) for text in texts[:gap]
    ):
        return None
    cells = bytes(record.board.cells)
    blank = next((mark for mark in _BLANKS if _digits(rows, mark) == cells), None)
    if blank is None or re.search(rb"[#%A-Za-wyz]|//", rows):  # Labels and remarks.
        return None
    heading = b"[0-9]".join(map(re.escape, re.split(b"[0-9]", above)))
    pattern = b"(%s)(%s)|((?s:.)+)" % (heading, b"".join(_shape(row, blank) for row in texts[gap:]))
    return GridRun(lines, _Unit(pattern, blank, gap, len(texts)), stops_at_solved=stops_at_solved)


def _shape(line: bytes, blank: bytes) -> bytes:
    """A pattern for this line with any cells."""
    # A row of nothing but dashes or delimiters may be a ruling, which the ordinary reader has to judge.
    guard = b"" if blank in (b".", b"0") else rb"(?=[^\n1-9]*[1-9])"
    if not blank:
        return guard + re.sub(rb"[1-9]?([,;\t]|\r?\n)", rb"[1-9]?+\1", line)
    cell = b"[" + re.escape(blank) + b"1-9]"
    between = re.split(cell, line)
    return guard * (len(between) > 1) + cell.join(map(re.escape, between))


def _digits(rows: bytes, blank: bytes) -> bytes:
    if not blank:
        if rows.translate(None, b"123456789,;\t\r\n"):
            return b""
        fields = b"," + rows.translate(bytes.maketrans(b";\t\n", b",,,"), b"\r")
        rows, blank = fields.replace(b",,", b",0,").replace(b",,", b",0,"), b"0"
    symbols = blank + b"123456789"
    return rows.translate(
        bytes.maketrans(symbols, bytes(range(10))), bytes(range(256)).translate(None, symbols)
    )


def _is_mere_heading(text: str, record: Record) -> bool:
    is_caption = is_comment(text) or text == record.title or (text.isdigit() and len(text) < 4)
    return (
        not text
        or is_ruling(text)
        or (
            is_caption
            and not re.search(r"=|:\s*\S|(?i:solution|answer|solved|state)", text)
            and not mentioned_variant(text)
        )
    )

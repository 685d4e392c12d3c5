"""Where a grid ends, so that one with a row missing never borrows from the next."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from nonet.formats.limits import MAX_RECORD
from nonet.formats.options import Options
from nonet.formats.source.lines import Line, Lines
from nonet.formats.syntax import squares
from nonet.formats.syntax.brackets import literal_start
from nonet.formats.syntax.rows import Row, holds_puzzle, is_comment, is_ruling, look_whole, split_row
from nonet.layout import MAX_SIZE

_GRIDS_AHEAD = 3
"""How far to look for the end of rows that follow each other with nothing between."""


class Entry(NamedTuple):
    line: Line
    row: Row
    gap: list[Line]
    """The empty lines, comments and rulings just above the row."""

    @property
    def rulings(self) -> list[str]:
        return [line.text for line in self.gap if is_ruling(line.text)]


def rows_of(entries: list[Entry]) -> list[Row]:
    return [entry.row for entry in entries]


def equal_bands(gaps: list[bool]) -> int | None:
    """Into how many bands the gaps above the rows divide them; None if the bands are unequal."""
    edges = [0, *(index for index, gap in enumerate(gaps) if gap and index), len(gaps)]
    heights = [bottom - top for top, bottom in pairwise(edges)]
    return len(heights) if len(set(heights)) == 1 else None


def gather(lines: Lines, first: Entry, options: Options, *, waits: bool) -> list[Entry]:
    """The rows up to the first place where a grid can end.

    On a pipe, no line is waited for once the rows make a grid, and none at all unless it `waits`.
    """
    entries, rows, width = [first], [first.row], options.size or first.row.width
    gap: list[Line] = []
    length = 0
    while len(rows) < _GRIDS_AHEAD * (min(width, MAX_SIZE) + 1):
        is_full = len(rows) >= width
        if (is_full or not waits) and not lines.ready():
            is_regular = equal_bands([bool(entry.gap) for entry in entries])
            if not waits or (is_regular and squares.fit(rows, options.size)):
                break
        if (line := lines.take()) is None:
            break
        if (length := length + len(line.text)) > MAX_RECORD:
            raise lines.too_large(first.line)
        if row := _next_row(line.text, rows, options, expected=0 if is_full or gap else width):
            entries.append(Entry(line, row, gap))
            rows.append(row)
            gap = []
            if not options.size and (row.width != width or first.row.is_void):
                width = squares.usual_width(rows)
        else:
            gap.append(line)
            if _ends_grid(gap, rows, width, options):
                break
    lines.put_back(gap)
    if not equal_bands([bool(entry.rulings) for entry in entries]) and len(entries) == width:
        end = _last_empty_line(entries) or width  # Bands from two grids can add up to the right height.
        put_back(lines, entries[end:])
        return entries[:end]
    return entries


def first_grid(lines: Lines, entries: list[Entry], size: int | None) -> list[Entry]:
    """Where the rows make no single grid, those of the first grid. The others are put back."""
    rows = rows_of(entries)
    width = size or squares.usual_width(rows)
    start = next((index for index, row in enumerate(rows) if not row.is_void), 0)
    end = start + width
    if end < len(rows) and rows[end].is_void and not any(entry.gap for entry in entries[start + 1 : end]):
        # Spacer rows mark the ends of a grid, unless its own first or last row may be empty too.
        is_alone = start == 0 and all(row.is_void for row in rows[end:])
        if is_alone or not rows[end - 1].is_void:
            put_back(lines, entries[end + 1 :])
            return entries[start:end]
    if len(rows) <= width:
        return entries

    gaps = [bool(entry.gap) for entry in entries[:width]]
    bands = equal_bands(gaps)
    has_spacers = any(row.is_void and not row.cells[0] for row in rows)
    runs_on = len(rows) > _GRIDS_AHEAD * width and not has_spacers
    if bands and (runs_on or len(rows) % (width // bands) == 0):
        end = width
    else:
        end = _last_empty_line(entries[:width]) or len(rows)
    put_back(lines, entries[end:])
    return entries[:end]


def put_back(lines: Lines, entries: list[Entry]) -> None:
    lines.put_back(line for entry in entries for line in (*entry.gap, entry.line))


def _last_empty_line(entries: list[Entry]) -> int:
    """The index of the last row that has an empty line above it, and no ruling; else 0."""
    return max((index for index, entry in enumerate(entries) if entry.gap and not entry.rulings), default=0)


def _next_row(text: str, rows: list[Row], options: Options, expected: int) -> Row | None:
    """The line as one more row of this grid, perhaps a damaged one."""
    if is_comment(text) or holds_puzzle(text) or literal_start(text) is not None:
        return None
    row = split_row(text, options, expected)
    if not row or squares.is_decoration(row, rows):
        return None
    if row.width != rows[-1].width and (look_whole([row.cells]) or squares.fit(rows, options.size)):
        return None  # A puzzle of its own, or the heading of the next.
    is_next_heading = len(rows) >= row.width and row == rows[0] and squares.are_labels(row.cells)
    return None if is_next_heading else row


def _ends_grid(gap: list[Line], rows: list[Row], width: int, options: Options) -> bool:
    """Whether no row can follow these lines, which are not rows."""
    text = gap[-1].text
    if text.strip(" \t,;") and not is_comment(text) and not is_ruling(text):
        return True
    if len(gap) == 1:
        return sum(not row.is_void for row in rows) >= width or squares.fit(rows, options.size) is not None
    # Two rulings are the bottom of one frame and the top of another.
    return len(gap) > 20 or sum(is_ruling(line.text) for line in gap) > 1

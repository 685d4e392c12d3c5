"""The reader of puzzles that take one line for each row: plain, drawn, pencilmarked, or from a spreadsheet.

Its work is to find where a grid ends, so that one with a row missing never borrows from the next.
"""

from __future__ import annotations

import re
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from nonet.board import Board
from nonet.formats import squares
from nonet.formats.alphabets import BLANKS, CHARACTERS
from nonet.formats.cells import Options, build, count_error, is_square
from nonet.formats.context import Context, Items
from nonet.formats.limits import MAX_RECORD, SMALLEST_GRID
from nonet.formats.lists import holds_puzzle, in_list, is_comment
from nonet.formats.results import Failure, Record
from nonet.formats.rows import Row, is_ruling, look_whole, split_row
from nonet.formats.source import InputError, Line
from nonet.geometry import MAX_SIZE


class _Entry(NamedTuple):
    line: Line
    row: Row
    gap: list[Line]
    """The empty lines, comments and rulings just above the row."""


class GridReader:
    """Claims a line that splits into cells."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._last: Board | None = None
        self._style = ""

    def __call__(self, line: Line) -> Items | None:
        context, options = self._context, self._context.options
        row = split_row(line.text, options)
        if row is None or row.width < min(options.size or SMALLEST_GRID, SMALLEST_GRID):
            return None
        if row.is_void and row.width != 81 and (context.in_list or row.width > MAX_SIZE):
            return None
        return self._read(line, row, options)

    def _read(self, line: Line, row: Row, options: Options) -> Items:
        context = self._context
        whole = self._is_whole(row, options)
        if whole is None:
            side = isqrt(row.width)
            yield context.failure(
                line,
                f"these lines may be {row.width} puzzles of {side}x{side} or one of {row.width}x{row.width}; "
                f"pass --format line for the first, or --format rows",
            )
            self._neighbours(row, options)
        elif whole:
            yield context.item(line, self._build_line, row, options)
            context.in_list = True
        elif item := self._grid(line, row, options):
            yield item

    def _build_line(self, row: Row, options: Options) -> Record:
        if not is_square(len(row.cells)):
            raise count_error(len(row.cells), options.size or self._context.list_size)
        return in_list(build(row.cells, options, separated=row.separated), self._context)

    def _is_whole(self, row: Row, options: Options) -> bool | None:
        """Whether the line is meant as a whole puzzle and not as a row. None if nothing tells."""
        context, width = self._context, row.width
        if options.format in ("line", "rows", "grid"):
            return options.format == "line"
        if row.is_void:
            return width == 81 and not row.separated
        if options.size:
            return width == options.size**2 or (context.in_list and width != options.size)
        if width > MAX_SIZE + 2 or (not row.separated and width >= len(CHARACTERS)):
            return True
        if context.in_list and not row.separated and width not in squares.USUAL_SIDES:
            return True
        if not is_square(width) or width < SMALLEST_GRID**2 or row.slots or context.ruling:
            return False
        if context.in_list and context.list_size == isqrt(width) and look_whole([row.cells]) is not False:
            return True
        lines, rows = self._neighbours(row, options)
        context.lines.put_back(lines)
        verdict = look_whole(other.cells for other in rows)
        if verdict is None and len(rows) == width:
            return None if any(set(other.cells) - BLANKS for other in rows) else False
        return verdict is not False

    def _neighbours(self, row: Row, options: Options) -> tuple[list[Line], list[Row]]:
        """Take the lines that would make a grid with this row, as far as they have been written."""
        source = self._context.lines
        lines: list[Line] = []
        rows = [row]
        patience = 0 if look_whole([row.cells]) else 0.2
        while len(rows) < row.width and len(lines) < 3 * row.width and source.ready(patience):
            if (line := source.take()) is None:
                break
            other = split_row(line.text, options)
            if other and other.width == row.width:
                rows.append(other)
            elif line.text.strip() and not is_ruling(line.text):
                source.put_back([line])
                break
            lines.append(line)
        return lines, rows

    def _grid(self, line: Line, row: Row, options: Options) -> Record | Failure | None:
        context = self._context
        entries = self._gather(_Entry(line, row, []), options)
        if all(entry.row.is_void for entry in entries) and (
            context.found or not context.lines.is_exhausted()
        ):
            return None
        square = squares.fit(_rows(entries), options.size)
        if not square:
            entries = self._first_part(entries, options)
            square = squares.fit(_rows(entries), options.size)
        if not square:
            return self._failure(entries, options)

        rulings = [above.text for entry in entries for above in entry.gap if is_ruling(above.text)]
        bands = _bands([any(is_ruling(above.text) for above in entry.gap) for entry in entries])
        title, style = context.title, context.ruling + "".join(rulings[:1])
        item = context.item(line, squares.build_square, square, _rows(entries), options, bands or 1)
        context.in_list = False
        if isinstance(item, Record) and self._is_later_state(item.board, title):
            return None
        self._last, self._style = item.board if isinstance(item, Record) else None, style
        return item

    def _failure(self, entries: list[_Entry], options: Options) -> Failure | None:
        context = self._context
        if all(entry.row.is_void for entry in entries):
            return None
        if context.in_list:  # In a list each bad line is a puzzle of its own.
            self._put_back(entries[1:])
            cause = count_error(entries[0].row.width, options.size or context.list_size)
            return context.failure(entries[0].line, cause)
        kept = [entry for entry in entries if not squares.is_decoration(entry.row, _rows(entries))]
        places = [f"row {number} (line {entry.line.number})" for number, entry in enumerate(kept, 1)]
        return context.failure(kept[0].line, squares.misfit(_rows(kept), options.size, places))

    def _gather(self, first: _Entry, options: Options) -> list[_Entry]:
        """The rows up to the first place where a grid can end."""
        context, lines = self._context, self._context.lines
        entries, rows, width = [first], [first.row], options.size or first.row.width
        gap: list[Line] = []
        rulings = length = 0
        while len(entries) < 3 * min(width, MAX_SIZE) + 3:
            complete = len(rows) >= width
            if (complete or context.in_list) and not lines.ready():
                regular = _bands([bool(entry.gap) for entry in entries])
                if context.in_list or (regular and squares.fit(rows, options.size)):
                    break
            if (line := lines.take()) is None:
                break
            if (length := length + len(line.text)) > MAX_RECORD:
                raise InputError(
                    f"{lines.place(first.line)}: a grid over the limit of {MAX_RECORD >> 20} MiB"
                )

            spacer = is_comment(line.text) or holds_puzzle(line.text)
            row = None if spacer else split_row(line.text, options)
            if row and not squares.is_decoration(row, rows) and not _starts_another(row, rows, options):
                entries.append(_Entry(line, row, gap))
                rows.append(row)
                gap, rulings = [], 0
                if not options.size and (row.width != width or first.row.is_void):
                    width = squares.usual_width(rows)
                continue

            rulings += is_ruling(line.text)
            is_gap = not line.text.strip(" \t,;") or is_comment(line.text) or is_ruling(line.text)
            gap = [*gap[-3:], line]
            solid = sum(not row.is_void for row in rows)
            if (
                not is_gap
                or rulings > 1
                or solid >= width
                or (len(gap) == 1 and squares.fit(rows, options.size))
            ):
                break
        lines.put_back(gap)
        return entries

    def _first_part(self, entries: list[_Entry], options: Options) -> list[_Entry]:
        """Of rows that are no one grid, those that belong to the first. The others are put back."""
        rows = _rows(entries)
        width = options.size or squares.usual_width(rows)
        start = next((index for index, row in enumerate(rows) if not row.is_void), 0)
        end = start + width
        is_spaced = end < len(rows) and rows[end].is_void and not any(e.gap for e in entries[start + 1 : end])
        # Spacer rows mark the ends of a grid, unless its own first or last row is empty too.
        if is_spaced and (not rows[end - 1].is_void or (not start and all(row.is_void for row in rows[end:]))):
            self._put_back(entries[end + 1 :])
            return entries[start:end]
        if len(rows) <= width:
            return entries

        gaps = [bool(entry.gap) for entry in entries[:width]]
        bands = _bands(gaps)
        endless = len(rows) > 3 * width and not any(row.is_void and not row.cells[0] for row in rows)
        if bands and (endless or len(rows) % (width // bands) == 0):
            end = width
        else:
            end = max((index for index, gap in enumerate(gaps) if gap), default=len(rows))
        self._put_back(entries[end:])
        return entries[:end]

    def _put_back(self, entries: list[_Entry]) -> None:
        self._context.lines.put_back(line for entry in entries for line in (*entry.gap, entry.line))

    def _is_later_state(self, board: Board, title: str | None) -> bool:
        """Whether this is the last puzzle again, further on, in a style that shows it more than once."""
        last = self._last
        if not last or last.size != board.size:
            return False
        simple_sudoku = self._style.lstrip().startswith("*-")
        announced = "-|-" in self._style or re.fullmatch(
            r"(?i)\W*(solution|answer|solved)\W*\d*\W*", title or ""
        )
        solved = 0 in last.cells and 0 not in board.cells
        keeps_givens = all(given in (0, digit) for given, digit in zip(last.cells, board.cells, strict=True))
        return keeps_givens and (simple_sudoku or (solved and bool(announced)))


def _rows(entries: list[_Entry]) -> list[Row]:
    return [entry.row for entry in entries]


def _bands(gaps: list[bool]) -> int | None:
    """Into how many equal bands the gaps above the rows divide them; None if the bands are unequal."""
    edges = [0, *(index for index, gap in enumerate(gaps) if gap and index), len(gaps)]
    heights = [bottom - top for top, bottom in pairwise(edges)]
    return len(heights) if len(set(heights)) == 1 else None


def _starts_another(row: Row, rows: list[Row], options: Options) -> bool:
    """Whether a row of another width is a heading or a puzzle of its own, and not a damaged row."""
    if row.width == rows[-1].width:
        return False
    return bool(look_whole([row.cells]) or squares.fit(rows, options.size))

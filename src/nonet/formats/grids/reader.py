"""The reader of rows of cells: plain, drawn, pencilmarked, or from a spreadsheet."""

from __future__ import annotations

import re
from math import isqrt

from nonet.board import Board
from nonet.formats.alphabets import BLANKS, CHARACTERS
from nonet.formats.cells import Options, build, count_error, is_square
from nonet.formats.context import Context, Items
from nonet.formats.files.lines import Line
from nonet.formats.grids import extents, squares
from nonet.formats.grids.extents import Entry, rows_of
from nonet.formats.grids.rows import Row, is_ruling, look_whole, split_row
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.results import Failure, Record
from nonet.layout import MAX_SIZE

_SOLUTION_TITLE = r"(?i)\W*(solution|answer|solved)\W*\d*\W*"
_PROGRESS_TITLE = r"(?i)\W*(current|player'?s?|my)? ?(progress|state|entries|current( grid| board)?)\W*"
_SIMPLE_SUDOKU_FRAME = "*-"
_QQWING_RULING = "-|-"


class GridReader:
    """Claims a line that splits into cells: the first row of a grid, or all the cells of one."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._last: Board | None = None
        self._last_drawing = ""

    def __call__(self, line: Line) -> Items | None:
        context, options = self._context, self._context.options
        row = split_row(line.text, options)
        if row is None or row.width < min(options.size or SMALLEST_GRID, SMALLEST_GRID):
            return None
        if row.is_void and row.width != 81 and (context.in_list or row.width > MAX_SIZE):
            return None
        if self._is_word(line, row, options):
            return None
        return self._read(line, row, options)

    def forget(self) -> None:
        """Forget the last grid, since the fast path has read others after it."""
        self._last = None

    @property
    def may_repeat_unfinished(self) -> bool:
        """Whether the last grid was drawn by Simple Sudoku, which follows it with the player's state."""
        return self._last_drawing.startswith(_SIMPLE_SUDOKU_FRAME)

    @property
    def may_repeat_solved(self) -> bool:
        """Whether the last grid was drawn by qqwing, which follows it with its solution."""
        return _QQWING_RULING in self._last_drawing

    def _read(self, line: Line, row: Row, options: Options) -> Items:
        context = self._context
        is_whole = self._is_whole(row, options)
        if is_whole is None:
            count, side = row.width, isqrt(row.width)
            choice = f"these lines may be {count} puzzles of {side}x{side} or one of {count}x{count}"
            yield context.failure(line, f"{choice}; pass --format line for the first, or --format rows")
            self._take_neighbours(row, options)
        elif not is_whole:
            if item := self._grid(Entry(line, row, []), options):
                yield item
        elif len(row.cells) < 81 or not squares.are_labels(row.cells):
            yield context.item(line, self._build_line, row, options)
            context.in_list = True

    def _is_word(self, line: Line, row: Row, options: Options) -> bool:
        """Whether a title only happens to fit the alphabet of a large board."""
        if row.separated or options.size or not 9 < row.width < len(CHARACTERS):
            return False
        return bool(re.search("[A-WYZa-wyz]{4}", line.text)) and len(self._neighbours(row, options)) == 1

    def _is_whole(self, row: Row, options: Options) -> bool | None:
        """Whether the line is meant as a whole puzzle and not as a row. None if undecided."""
        context, width = self._context, row.width
        if options.format in ("line", "rows", "grid"):
            return options.format == "line"
        if row.is_void:
            return width == 81 and not row.separated
        if options.size:
            return width == options.size**2 or (context.in_list and width != options.size)
        if width > MAX_SIZE + 2 or (not row.separated and width >= len(CHARACTERS)):
            return True
        if not is_square(width) or width < SMALLEST_GRID**2 or row.slots or context.ruling:
            return False
        if context.in_list and context.list_size == isqrt(width) and look_whole([row.cells]) is not False:
            return True
        rows = self._neighbours(row, options)
        verdict = look_whole(other.cells for other in rows)
        if verdict is None and len(rows) == width:
            return None if any(set(other.cells) - BLANKS for other in rows) else False
        return verdict is not False

    def _neighbours(self, row: Row, options: Options) -> list[Row]:
        lines, rows = self._take_neighbours(row, options)
        self._context.lines.put_back(lines)
        return rows

    def _take_neighbours(self, row: Row, options: Options) -> tuple[list[Line], list[Row]]:
        """The lines that would make a grid with this row, as far as they have been written."""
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

    def _build_line(self, row: Row, options: Options) -> Record:
        if not is_square(len(row.cells)):
            raise count_error(len(row.cells), options.size or self._context.list_size)
        return self._context.listed(build(row.cells, options, separated=row.separated))

    def _grid(self, first: Entry, options: Options) -> Record | Failure | None:
        context, lines = self._context, self._context.lines
        entries = extents.gather(lines, first, options, waits=not context.in_list)
        # Rows of blanks alone are an empty grid only if the input has nothing else.
        if all(entry.row.is_void for entry in entries) and (context.found or not lines.is_exhausted()):
            return None
        if not (square := squares.fit(rows_of(entries), options.size)):
            entries = extents.first_grid(lines, entries, options.size)
            if not (square := squares.fit(rows_of(entries), options.size)):
                return self._failure(entries, options)

        if (
            len(entries) > len(square)
            and all(map(str.isdigit, heading := first.row.cells))
            and len(heading) != len(square)
        ):
            context.surroundings.add_header(first.line.number, [int(number[:9]) for number in heading])
        bands = extents.equal_bands([bool(entry.rulings) for entry in entries]) or 1
        drawing = context.ruling + "".join(ruling for entry in entries for ruling in entry.rulings)
        title = context.title or ""
        item = context.item(first.line, squares.build_square, square, rows_of(entries), options, bands)
        context.in_list = False
        in_state, context.in_state = context.in_state, False
        if isinstance(item, Record) and re.fullmatch(_PROGRESS_TITLE, title):
            in_state = self._continues_last(item.board)
        if isinstance(item, Record) and (in_state or self._is_later_state(item.board, title)):
            if in_state or self._last_drawing.startswith(_SIMPLE_SUDOKU_FRAME):
                self._keep_entries(item.board)
            return None
        self._last, self._last_drawing = item.board if isinstance(item, Record) else None, drawing
        return item

    def _failure(self, entries: list[Entry], options: Options) -> Failure | None:
        context, rows = self._context, rows_of(entries)
        if all(row.is_void for row in rows):
            return None
        if context.in_list:  # Each bad line stands for one puzzle.
            extents.put_back(context.lines, entries[1:])
            return context.failure(
                entries[0].line, count_error(rows[0].width, options.size or context.list_size)
            )
        kept = [entry for entry in entries if not squares.is_decoration(entry.row, rows)]
        places = [f"row {number} (line {entry.line.number})" for number, entry in enumerate(kept, 1)]
        return context.failure(kept[0].line, squares.misfit(rows_of(kept), options.size, places))

    def _keep_entries(self, state: Board) -> None:
        """Keep the digits as the player's entries, unless they are a grid of candidates."""
        held = self._context.surroundings.held
        if held and not held.progress and not state.candidates and state.size == held.board.size:
            self._context.surroundings.held = held.with_entries(state.cells)

    def _is_later_state(self, board: Board, title: str) -> bool:
        """Whether this grid is the progress or the solution of the last one, and no puzzle of its own."""
        if not self._last or not self._continues_last(board):
            return False
        if self._last_drawing.startswith(_SIMPLE_SUDOKU_FRAME):
            return True
        is_announced = _QQWING_RULING in self._last_drawing or bool(re.fullmatch(_SOLUTION_TITLE, title))
        return is_announced and 0 in self._last.cells and 0 not in board.cells

    def _continues_last(self, board: Board) -> bool:
        last = self._last
        if not last or last.size != board.size:
            return False
        return all(given in (0, digit) for given, digit in zip(last.cells, board.cells, strict=True))

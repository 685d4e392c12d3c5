"""The reader of rows of cells: plain, drawn, pencilmarked, or from a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from math import isqrt

from nonet.formats.alphabets import BLANKS, CHARACTERS
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.source.lines import Line
from nonet.formats.syntax import extents, squares
from nonet.formats.syntax.cells import count_error, is_square
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.extents import Entry, rows_of
from nonet.formats.syntax.raw import PUZZLE, Cells, Field, Item, Items, Piece, Raw, Role, Template
from nonet.formats.syntax.rows import Row, is_comment, is_ruling, look_whole, split_row
from nonet.layout import MAX_SIZE

HEADER = "header"
"""The field for a line of numbers above a grid, such as `6 3 2`."""
_SIMPLE_SUDOKU_FRAME = "*-"
_QQWING_RULING = "-|-"
_LONGEST_TEMPLATE = 2**11


def read(context: Context, line: Line) -> Items | None:
    """Claims a line that splits into cells: the first row of a grid, or all the cells of one."""
    options = context.options
    row = split_row(line.text, options)
    if row is None or row.width < min(options.size or SMALLEST_GRID, SMALLEST_GRID):
        return None
    if row.is_void and row.width != 81 and (context.in_list or row.width > MAX_SIZE):
        return None
    if _is_word(context, line, row):
        return None
    is_whole = _is_whole(context, row)
    if is_whole is None:
        _take_neighbours(context, row)
        count, side = row.width, isqrt(row.width)
        choice = f"these lines may be {count} puzzles of {side}x{side} or one of {count}x{count}"
        return [context.failure(line, f"{choice}; pass --format line for the first, or --format rows")]
    if not is_whole:
        return _grid(context, Entry(line, row, []))
    if len(row.cells) >= 81 and squares.are_labels(row.cells):
        return ()
    if not is_square(len(row.cells)):
        raise count_error(len(row.cells), options.size or context.list_size)
    cells, template = (
        Cells(row.cells, separated=row.separated),
        Template([Piece(f"{line.text}\n", key=PUZZLE)]),
    )
    return [Raw(line.number, cells, template=lambda: template, is_listed=True)]


def _is_word(context: Context, line: Line, row: Row) -> bool:
    """Whether a title only happens to fit the alphabet of a large board."""
    if row.separated or context.options.size or not 9 < row.width < len(CHARACTERS):
        return False
    return bool(re.search("[A-WYZa-wyz]{4}", line.text)) and len(_neighbours(context, row)) == 1


def _is_whole(context: Context, row: Row) -> bool | None:
    """Whether the line is meant as a whole puzzle and not as a row. None if undecided."""
    options, width = context.options, row.width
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
    rows = _neighbours(context, row)
    verdict = look_whole(other.cells for other in rows)
    if verdict is None and len(rows) == width:
        return None if any(set(other.cells) - BLANKS for other in rows) else False
    return verdict is not False


def _neighbours(context: Context, row: Row) -> list[Row]:
    lines, rows = _take_neighbours(context, row)
    context.lines.put_back(lines)
    return rows


def _take_neighbours(context: Context, row: Row) -> tuple[list[Line], list[Row]]:
    """The lines that would make a grid with this row, as far as they have been written."""
    source = context.lines
    lines: list[Line] = []
    rows = [row]
    patience = 0 if look_whole([row.cells]) else 0.2
    while len(rows) < row.width and len(lines) < 3 * row.width and source.ready(patience):
        if (line := source.take()) is None:
            break
        other = split_row(line.text, context.options)
        if other and other.width == row.width:
            rows.append(other)
        elif line.text.strip() and not is_ruling(line.text):
            source.put_back([line])
            break
        lines.append(line)
    return lines, rows


def _grid(context: Context, first: Entry) -> Iterator[Item]:
    lines, options = context.lines, context.options
    entries = extents.gather(lines, first, options, waits=not context.in_list)
    # Rows of blanks alone are an empty grid only if the input has nothing else.
    if all(entry.row.is_void for entry in entries) and (context.found or not lines.is_exhausted()):
        return
    if not (square := squares.fit(rows_of(entries), options.size)):
        entries = extents.first_grid(lines, entries, options.size)
        if not (square := squares.fit(rows_of(entries), options.size)):
            yield from _failure(context, entries)
            return

    heading = first.row.cells
    if len(entries) > len(square) != len(heading) and all(map(str.isdigit, heading)):
        yield Field(first.line.number, HEADER, [int(number[:9]) for number in heading])
    bands = extents.equal_bands([bool(entry.rulings) for entry in entries]) or 1
    drawing = context.ruling + "".join(ruling for entry in entries for ruling in entry.rulings)
    sequel: Role | None = "solution" if _QQWING_RULING in drawing else None
    if drawing.startswith(_SIMPLE_SUDOKU_FRAME):
        sequel = "progress"
    cells = squares.cells_of(square, rows_of(entries), options, bands)
    template = partial(_template, context, context.last_end, first.line.number, context.title)
    yield Raw(first.line.number, cells, template=None if sequel == "progress" else template, sequel=sequel)


def _failure(context: Context, entries: list[Entry]) -> Iterator[Item]:
    rows, size = rows_of(entries), context.options.size
    if all(row.is_void for row in rows):
        return
    if context.in_list:  # Each bad line stands for one puzzle.
        extents.put_back(context.lines, entries[1:])
        yield context.failure(entries[0].line, count_error(rows[0].width, size or context.list_size))
        return
    kept = [entry for entry in entries if not squares.is_decoration(entry.row, rows)]
    places = [f"row {number} (line {entry.line.number})" for number, entry in enumerate(kept, 1)]
    yield context.failure(kept[0].line, squares.misfit(rows_of(kept), size, places))


def _template(context: Context, start: int, first_row: int, title: str | None) -> Template | None:
    """The grid that has just ended, with what stands between it and the one that ended above `start`."""
    unit = context.lines.behind(start) if start else None
    if not unit or len(unit) > _LONGEST_TEMPLATE or first_row < start:
        return None
    texts = [line.decode(errors="replace").replace("\r", "") for line in unit.splitlines(keepends=True)]
    above, rows = texts[: first_row - start], "".join(texts[first_row - start :])
    if re.search(r"[#%A-Za-wyz]|//", rows):  # Labels and remarks.
        return None
    for text in filter(None, map(str.strip, above)):
        is_caption = is_comment(text) or text == title or (text.isdigit() and len(text) < 4)
        is_key = re.search(r"=|:\s*\S", text) or context.role_of(text.rstrip("0123456789 :")) not in (
            None,
            "puzzle",
        )
        if not is_ruling(text) and (is_key or not is_caption):
            return None
    heading = "".join(above)
    numbered = "[0-9]".join(map(re.escape, re.split("[0-9]", heading))).replace("\\\n", r"\r?\n")
    return Template([Piece(heading, [numbered]), Piece(rows, key=PUZZLE)], len(above))

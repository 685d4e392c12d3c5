"""The reader of lines that hold a board on any layout but an ordinary square."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import takewhile

from nonet.board import HOLE
from nonet.errors import ParseError
from nonet.formats.context import Context
from nonet.formats.files.lines import Line
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.results import Failure, Record
from nonet.formats.shapes.lookahead import Lookahead, has_cells
from nonet.formats.shapes.outlines import named_outlines, outline_of, starting_with
from nonet.formats.shapes.symbols import is_plain, split_row
from nonet.layout import Layout
from nonet.layout_specs import resolved

Item = Record | Failure

_MOST_LINES_BEFORE_KIND = 20


def read_shape(context: Context, line: Line) -> Item | None:
    """The puzzle that starts on this line, or None, with nothing more taken, if there is no such puzzle."""
    if context.lines.is_cut(line) or context.given.format == "json" or _is_literal(line.text):
        return None
    ahead = Lookahead(context, line)
    if line.text.strip().lower() == "begin":
        item = _janko(context, ahead)
    elif stated := (context.given.as_answers and context.notes.layout) or context.options.layout:
        item = _stated(context, ahead, stated)
    else:
        item = _unstated(context, ahead)
    ahead.keep(None if item else 1)
    if item:
        context.in_list = len(ahead.taken) == 1
    return item


def _is_literal(text: str) -> bool:
    """Whether an object, or a list of rows or lines, starts here. Pencilmarks and flat lists are rows."""
    text = text.lstrip()
    return text[:1] in ("{", "[") and re.match(r"\[[^\[\]{\"']*\]", text) is None


def _janko(context: Context, ahead: Lookahead) -> Item | None:
    from nonet.formats.shapes.janko import KIND, read_janko

    texts: list[str] = []
    has_kind = False
    for text in ahead:
        word = text.strip().lower()
        has_kind = has_kind or re.fullmatch(KIND, text) is not None
        if word == "end" or (not has_kind and (word == "problem" or len(texts) > _MOST_LINES_BEFORE_KIND)):
            break
        if word == "begin" and texts:
            ahead.keep(len(ahead.taken) - 1)
            break
        texts.append(text)
    if not has_kind:
        return None
    return context.item(ahead.first, read_janko, texts, context.options)


def _unstated(context: Context, ahead: Lookahead) -> Item | None:
    """Reads only as far as some named layout fits, so that no other puzzle waits for more input."""
    if "/" in ahead.first.text:
        pieces = [split_row(piece) for piece in ahead.first.text.split("/")]
        return _detected(context, ahead, pieces) if len(pieces) > SMALLEST_GRID else None
    outlines = named_outlines()
    rows: list[list[str]] = []
    names: list[str] = []
    complete: list[tuple[int, int]] = []
    """For each canvas that has ended: its rows, and the lines taken."""
    for text in ahead.rows():
        cells = split_row(text)
        if not is_plain(cells) or set(cells) <= {HOLE}:
            break
        if not rows:
            names = [*starting_with(len(cells))]
            if names and not any(outlines[name].row_fits(0, len(cells)) for name in names):
                return _detected(context, ahead, [cells])  # The whole canvas on one line.
        names = [name for name in names if outlines[name].may_be_row(len(rows), cells)]
        rows.append(cells)
        taller = [outlines[name] for name in names if len(outlines[name].rows) > len(rows)]
        if len(taller) < len(names):
            following = split_row(ahead.next_text()) if taller else []
            if not any(outline.may_be_row(len(rows), following) for outline in taller):
                complete.append((len(rows), len(ahead.taken)))
        if not taller:
            break
    if not complete:
        return _damaged(context, ahead, rows)
    row_count, line_count = complete[-1]
    ahead.keep(line_count)
    return _detected(context, ahead, _with_spaces_as_holes(rows[:row_count], ahead.taken))


def _with_spaces_as_holes(rows: list[list[str]], lines: list[Line]) -> list[list[str]]:
    """Ragged rows, with the holes that their spaces show. Only those tell mirror images apart."""
    texts = [line.text.rstrip() for line in lines if has_cells(line.text)][-len(rows) :]
    for step in (1, 2):
        spaced = [list(text[::step]) for text in texts]
        if (
            any(row[0] == " " for row in spaced)
            and [[cell for cell in row if cell != " "] for row in spaced] == rows
        ):
            width = max(map(len, spaced))
            padded = [row + [" "] * (width - len(row)) for row in spaced]
            if any(named_outlines()[name].canvas(padded) for name in starting_with(width)):
                return padded
    return rows


def _detected(context: Context, ahead: Lookahead, rows: list[list[str]]) -> Item | None:
    from nonet.formats.shapes.detection import detected

    try:
        record = detected(rows, context.options)
    except ParseError as error:
        return context.failure(ahead.first, error)
    return record and context.item(ahead.first, lambda: record)


def _has_holes(cells: list[str]) -> bool:
    return (
        HOLE in cells
        and len(cells) > SMALLEST_GRID
        and any(cell == "." or cell.isdigit() for cell in cells[1:])
        and cells.count(HOLE) > 1
    )


def _damaged(context: Context, ahead: Lookahead, rows: list[list[str]]) -> Item | None:
    """Rows with marked holes are no other kind of puzzle, and those that start with one are no comments."""
    if not any(map(_has_holes, rows)):
        return None
    ahead.keep(1)
    run = [*takewhile(lambda cells: cells and is_plain(cells), map(split_row, ahead))]
    if len(run) < SMALLEST_GRID or sum(map(_has_holes, run)) < 2:
        return None
    ahead.keep(len(run))
    return context.failure(
        ahead.first,
        "these rows and holes are those of no named layout; check their lengths, or pass --layout",
    )


def _stated(context: Context, ahead: Lookahead, stated: Layout | str) -> Item | None:
    from nonet.formats.shapes.rows import on_layout

    try:
        layout = resolved(stated)
    except ParseError as error:  # A note in the file.
        return context.failure(ahead.first, error)
    if not (rows := _stated_rows(ahead, layout, context.options.alphabet)):
        return None
    if context.given.as_answers and context.given.layout:
        # The layout is only that of the first puzzle, and the others may differ.
        with suppress(ParseError):
            record = on_layout(rows, stated, context.options.alphabet)
            return context.item(ahead.first, lambda: record)
        if not context.notes.layout:
            ahead.keep(1)
            return _unstated(context, ahead)
    return context.item(ahead.first, on_layout, rows, stated, context.options.alphabet)


def _stated_rows(ahead: Lookahead, layout: Layout, alphabet: str | None) -> list[list[str]]:
    from nonet.formats.shapes.grid_lists import listed_cell_count
    from nonet.formats.shapes.rows import are_grid_rows, cells_of_row, is_row

    if "/" in ahead.first.text:
        rows = [cells_of_row(text, layout, row) for row, text in enumerate(ahead.first.text.split("/"))]
        return rows if all(is_row(row, layout, alphabet) for row in rows) else []
    outline, listed = outline_of(layout), listed_cell_count(layout)
    rows, kept = [], 1
    for text in ahead.rows():
        if not is_row(cells := cells_of_row(text, layout, len(rows)), layout, alphabet):
            break
        rows.append(cells)
        kept = len(ahead.taken)
        if outline.canvas(rows):
            break
        if listed and are_grid_rows(rows, layout):
            if sum(map(len, rows)) == listed:
                break
        elif len(rows) >= layout.height or len(rows[0]) > 2 * layout.width:
            break
    ahead.keep(kept)
    return rows

"""The reader of lines that hold a board on any layout but an ordinary square."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from nonet.board import HOLE
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.limits import MAX_RECORD, SMALLEST_GRID
from nonet.formats.source.lines import Line
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.grid_lists import listed_cell_count
from nonet.formats.syntax.layouts import are_grid_rows, detected, is_plain, on_layout
from nonet.formats.syntax.outlines import canvas_row, named_outlines, outline_of, starting_with
from nonet.formats.syntax.raw import Cells, Items, Raw
from nonet.formats.syntax.rows import is_ruling
from nonet.layout import Layout
from nonet.layout_specs import resolved

_DIMENSIONS = r"\s*(?:9|[1-4][0-9]) +[1-4][0-9]\s*"
_LITERAL = r"""\s*(?:\{|\[(?![^\[\]{"']*\]))"""
"""An object, or a list of rows or lines. Pencilmarks and flat lists are rows."""
_MOST_LINES_BETWEEN_ROWS = 3


def read(context: Context, line: Line) -> Items | None:
    """Claims the rows of a canvas, if a layout is stated or they fit a named one."""
    stated = (context.given.as_answers and context.notes.layout) or context.options.layout
    if not stated and re.search("(?i)(?!nan|none|null)(?<![a-z])[a-wyz]", line.text):
        return None
    if context.lines.is_cut(line) or re.match(_LITERAL, line.text):
        return None
    ahead = _Lookahead(context, line)
    if cells := _stated(context, ahead, stated) if stated else _unstated(context, ahead):
        return [Raw(line.number, cells)]
    ahead.keep(1)
    return None


class _Lookahead:
    """Lines from a first one on, of which those that are not kept go back."""

    def __init__(self, context: Context, first: Line) -> None:
        self.first = first
        self.taken = [first]
        self._lines = context.lines
        # Waiting for more input would hold up the reply to the last puzzle, or to a bad line in a list.
        self._may_wait = bool(context.options.layout) or (not context.in_list and _has_cells(first.text))

    def __iter__(self) -> Iterator[str]:
        yield self.first.text
        length = 0
        while (self._may_wait or self._lines.ready()) and (line := self._lines.take()):
            self.taken.append(line)
            if (length := length + len(line.text) + 1) > MAX_RECORD:
                raise self._lines.too_large(self.first)
            yield line.text

    def rows(self) -> Iterator[str]:
        """The lines that may have cells. The first may give the size of the canvas instead."""
        passed = 0
        for number, text in enumerate(self):
            if _has_cells(text) and (number or not re.fullmatch(_DIMENSIONS, text)):
                passed = 0
                yield text
            elif (passed := passed + 1) > _MOST_LINES_BETWEEN_ROWS:
                return

    def keep(self, count: int) -> None:
        self._lines.put_back(self.taken[count:])
        del self.taken[count:]

    def next_text(self) -> str:
        """The line that comes next, which is not taken. Empty if it has not been written yet."""
        line = self._lines.take() if self._lines.ready() else None
        self._lines.put_back([line] if line else [])
        return line.text if line else ""


def _has_cells(text: str) -> bool:
    """Dashes alone may be a row of blanks, and so are no ruling here."""
    return bool(text.strip(" ")) and not (re.search("[+=─━═]", text) and is_ruling(text.replace("!", "|")))


def _unstated(context: Context, ahead: _Lookahead) -> Cells | None:
    """Reads only as far as some named layout fits, so that no other puzzle waits for more input."""
    if "/" in ahead.first.text:
        pieces = [canvas_row(piece) for piece in ahead.first.text.split("/")]
        return detected(pieces, context.options) if len(pieces) > SMALLEST_GRID else None
    outlines = named_outlines()
    rows: list[list[str]] = []
    names: list[str] = []
    complete: list[tuple[int, int]] = []
    """For each canvas that has ended: its rows, and the lines taken."""
    for text in ahead.rows():
        cells = canvas_row(text)
        if not is_plain(cells) or set(cells) <= {HOLE}:
            break
        if not rows:
            names = [*starting_with(len(cells))]
            if names and not any(outlines[name].row_fits(0, len(cells)) for name in names):
                return detected([cells], context.options)  # The whole canvas on one line.
        names = [name for name in names if outlines[name].may_be_row(len(rows), cells)]
        rows.append(cells)
        taller = [outlines[name] for name in names if len(outlines[name].rows) > len(rows)]
        if len(taller) < len(names):
            following = canvas_row(ahead.next_text()) if taller else []
            if not any(outline.may_be_row(len(rows), following) for outline in taller):
                complete.append((len(rows), len(ahead.taken)))
        if not taller:
            break
    if not complete:
        _refuse_damaged(ahead, rows)
        return None
    row_count, line_count = complete[-1]
    ahead.keep(line_count)
    return detected(_with_spaces_as_holes(rows[:row_count], ahead.taken), context.options)


def _with_spaces_as_holes(rows: list[list[str]], lines: list[Line]) -> list[list[str]]:
    """Ragged rows, with the holes that their spaces show. Only those tell mirror images apart."""
    texts = [line.text.rstrip() for line in lines if _has_cells(line.text)][-len(rows) :]
    for step in (1, 2):
        spaced = [list(text[::step]) for text in texts]
        is_indented = any(row[0] == " " for row in spaced)
        if is_indented and [[cell for cell in row if cell != " "] for row in spaced] == rows:
            width = max(map(len, spaced))
            padded = [row + [" "] * (width - len(row)) for row in spaced]
            if any(named_outlines()[name].canvas(padded) for name in starting_with(width)):
                return padded
    return rows


def _refuse_damaged(ahead: _Lookahead, rows: list[list[str]]) -> None:
    """Rows with marked holes are no other kind of puzzle, and those that start with one are no comments."""

    def has_holes(cells: list[str]) -> bool:
        has_cell = any(cell == "." or cell.isdigit() for cell in cells[1:])
        return cells.count(HOLE) > 1 and len(cells) > SMALLEST_GRID and has_cell

    if any(map(has_holes, rows)):
        ahead.keep(1)
        run = [*takewhile(lambda cells: cells and is_plain(cells), map(canvas_row, ahead))]
        if len(run) >= SMALLEST_GRID and sum(map(has_holes, run)) > 1:
            ahead.keep(len(run))
            raise ParseError(
                "these rows and holes are those of no named layout; check their lengths, or pass --layout"
            )


def _stated(context: Context, ahead: _Lookahead, stated: Layout | str) -> Cells | None:
    if not (rows := _stated_rows(ahead, resolved(stated), context.options.alphabet)):
        return None
    if context.given.as_answers and context.given.layout and not context.notes.layout:
        # The layout is only that of the first puzzle, and the others may differ.
        with suppress(ParseError):
            return on_layout(rows, stated)
        ahead.keep(1)
        return _unstated(context, ahead)
    return on_layout(rows, stated)


def _stated_rows(ahead: _Lookahead, layout: Layout, alphabet: str | None) -> list[list[str]]:
    if "/" in ahead.first.text:
        rows = [canvas_row(text, layout, row) for row, text in enumerate(ahead.first.text.split("/"))]
        return rows if all(_is_row(row, layout, alphabet) for row in rows) else []
    outline, listed = outline_of(layout), listed_cell_count(layout)
    rows, kept = [], 1
    for text in ahead.rows():
        if not _is_row(cells := canvas_row(text, layout, len(rows)), layout, alphabet):
            break
        rows.append(cells)
        kept = len(ahead.taken)
        if outline.positions([*map(len, rows)]):
            break
        if listed and are_grid_rows(rows, layout):
            if sum(map(len, rows)) == listed:
                break
        elif len(rows) >= layout.height or len(rows[0]) > 2 * layout.width:
            break
    ahead.keep(kept)
    return rows


def _is_row(cells: list[str], layout: Layout, alphabet: str | None) -> bool:
    """Whether these are cells, perhaps with a typo, and not a title or a comment."""
    size = len(alphabets.symbols_of(alphabet)) if alphabet else layout.digit_count
    known = alphabets.ranks_by_symbol(alphabet, layout.digits) if size == layout.digit_count else {}
    strays = sum(cell.strip() not in known and cell != HOLE and cell[:1] != "[" for cell in cells)
    if cells[:1] == [HOLE]:
        return not strays and len(layout.positions) < layout.height * layout.width and len(cells) > size
    return bool(cells) and (5 * strays <= len(cells) or not known)

"""From rows of cells to a puzzle on a stated layout."""

from __future__ import annotations

from nonet.board import HOLE
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.results import Record
from nonet.formats.shapes.grid_lists import listed_cell_count, read_list
from nonet.formats.shapes.outlines import Outline, Rows, outline_of
from nonet.formats.shapes.symbols import build, ranks_by_symbol, split_row
from nonet.layout import Layout
from nonet.layout_specs import described, resolved


def cells_of_row(text: str, layout: Layout, row: int) -> list[str]:
    """The cells of a row of text, split in whichever way fits the layout."""
    outline = outline_of(layout)
    cells = split_row(text, has_numbers=layout.digits[-1] > 9)
    if outline.row_fits(row, len(cells)):
        return cells
    if outline.row_fits(row, len(characters := split_row("".join(text.split()).replace("|", "")))):
        return characters
    return list(text) if len(text) == layout.width else cells  # There a space is a blank.


def is_row(cells: list[str], layout: Layout, alphabet: str | None) -> bool:
    """Whether these are cells, perhaps with a typo, and not a title or a comment."""
    size = len(alphabets.symbols_of(alphabet)) if alphabet else layout.digit_count
    known = ranks_by_symbol(alphabet, layout.digits) if size == layout.digit_count else {}
    strays = sum(cell not in known and cell != HOLE and cell[:1] != "[" for cell in cells)
    if cells[:1] == [HOLE]:
        return not strays and len(layout.positions) < layout.height * layout.width and len(cells) > size
    return bool(cells) and (5 * strays <= len(cells) or not known)


def on_layout(rows: Rows, stated: Layout | str, alphabet: str | None) -> Record:
    """The puzzle in the rows of a canvas, in one row of all its cells, or in a list of its grids."""
    layout = resolved(stated)
    outline = outline_of(layout)
    if canvas := outline.canvas(rows):
        return build(canvas, layout, alphabet)
    cells = [cell for row in rows for cell in row]
    if cells and len(cells) == listed_cell_count(layout) and are_grid_rows(rows, layout):
        return read_list(cells, stated, alphabet)
    raise ParseError(f"{_misfit(rows, outline)} for the layout {described(layout)}")


def are_grid_rows(rows: Rows, layout: Layout) -> bool:
    """Whether each row is one of a single grid, or a whole grid, or all of them."""
    size = layout.digit_count
    return set(map(len, rows)) in ({size}, {size * size}, {listed_cell_count(layout)})


def _misfit(rows: Rows, outline: Outline) -> str:
    if len(rows) == 1 and not outline.row_fits(0, len(rows[0])):
        return f"{len(rows[0])} cells found, {outline.cell_count} expected"
    for number, row in enumerate(rows[: len(outline.rows)]):
        if not outline.row_fits(number, len(row)):
            lengths = sorted({len(outline.rows[number]), outline.width})
            return f"row {number + 1} has {len(row)} cells, {' or '.join(map(str, lengths))} expected"
    return f"{len(rows)} row{'s' * (len(rows) != 1)} found, {len(outline.rows)} expected"

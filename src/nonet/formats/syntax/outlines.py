"""How the cells of some rows of text lie on a canvas: with its holes written out, or left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from nonet.board import HOLE
from nonet.errors import ParseError
from nonet.formats.alphabets import BLANKS
from nonet.formats.options import Options
from nonet.formats.syntax.raw import Cells
from nonet.formats.syntax.rows import split_compact, split_row
from nonet.layout import Layout, Position, cell_name
from nonet.layout_specs import NAMED, outline
from nonet.messages import quoted

Rows = Sequence[Sequence[str]]
Canvas = dict[Position, str]
"""The text at each position that the input has, holes included."""

EMPTY = BLANKS | {HOLE, " "}
"""What a hole may be written as."""


class Outline(NamedTuple):
    """The columns of the cells in each row of a canvas."""

    rows: tuple[tuple[int, ...], ...]
    width: int

    @property
    def cell_count(self) -> int:
        return sum(map(len, self.rows))

    def row_fits(self, row: int, length: int) -> bool:
        return row < len(self.rows) and self._columns(row, length) is not None

    def may_be_row(self, row: int, cells: Sequence[str]) -> bool:
        """Whether so many cells fit this row, with no mark of a hole where it has a cell."""
        if not self.row_fits(row, len(cells)):
            return False
        if HOLE not in cells:
            return True
        return len(cells) > len(self.rows[row]) and all(cells[column] != HOLE for column in self.rows[row])

    def positions(self, lengths: Sequence[int]) -> list[Position] | None:
        """Where each cell of rows of these lengths lies, or None if they do not fit. One row may hold all."""
        if [*lengths] == [len(self.rows) * self.width]:
            lengths = [self.width] * len(self.rows)
        elif [*lengths] == [self.cell_count]:
            lengths = [*map(len, self.rows)]
        if len(lengths) != len(self.rows) or not all(map(self.row_fits, range(len(lengths)), lengths)):
            return None
        return [
            (row, column) for row, length in enumerate(lengths) for column in self._columns(row, length) or ()
        ]

    def canvas(self, rows: Rows) -> Canvas | None:
        positions = self.positions([*map(len, rows)])
        return (
            dict(zip(positions, (cell for row in rows for cell in row), strict=True)) if positions else None
        )

    def _columns(self, row: int, length: int) -> Sequence[int] | None:
        columns = self.rows[row]
        if length == len(columns):
            return columns
        # Editors and spreadsheets drop the holes at the end of a row.
        return range(length) if length == self.width or length - 1 in columns[-1:] else None


@lru_cache(maxsize=16)
def outline_of(layout: Layout) -> Outline:
    rows: list[list[int]] = [[] for _ in range(layout.height)]
    for row, column in layout.positions:
        rows[row].append(column)
    return Outline(tuple(map(tuple, rows)), layout.width)


@lru_cache(maxsize=1)
def named_outlines() -> dict[str, Outline]:
    return {name: Outline(outline(name), max(row[-1] for row in outline(name)) + 1) for name in NAMED}


@lru_cache(maxsize=256)
def starting_with(length: int) -> tuple[str, ...]:
    """The named layouts whose text may start with so many cells on a line."""
    return tuple(
        name
        for name, shape in named_outlines().items()
        if shape.row_fits(0, length) or length in (shape.cell_count, len(shape.rows) * shape.width)
    )


def canvas_row(text: str, layout: Layout | None = None, row: int = 0) -> list[str]:
    """The cells in a line of text. With a layout, it is split in whichever way fits that row."""
    text = text.replace("!", "|")
    if layout is None:
        return found.cells if (found := split_row(text, Options())) else []
    outline, characters = outline_of(layout), split_compact("".join(text.replace("|", " ").split()))
    if outline.row_fits(row, len(characters)) and not re.search(r"[,;\t]", re.sub(r"\[.*?\]", "", text)):
        return characters
    found = split_row(text, Options(box=(1, layout.width)), expected=layout.width)
    if found and (outline.row_fits(row, len(found.cells)) or len(text) != layout.width):
        return found.cells
    return list(text) if len(text) == layout.width else characters  # In the first, a space is a blank.


def placed(canvas: Canvas, layout: Layout) -> Cells:
    """The cells of a canvas, without its holes."""
    if clues := [place for place, text in canvas.items() if text not in EMPTY and place not in layout]:
        raise ParseError(f"{cell_name(clues[0])} is a hole, but holds {quoted(canvas[clues[0]])}")
    texts = [canvas[position].strip() for position in layout.positions]
    if HOLE in texts:
        raise ParseError(
            f"{layout.name_of(texts.index(HOLE))} is marked as a hole, but is a cell of this layout"
        )
    return Cells(texts, layout)

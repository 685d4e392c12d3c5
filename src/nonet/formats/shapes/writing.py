"""Boards on any layout as text, with `#` for a hole and a note that states the layout."""

from __future__ import annotations

from collections.abc import Sequence
from io import StringIO
from typing import Any

from nonet.board import HOLE, Board
from nonet.errors import NonetError
from nonet.formats import alphabets
from nonet.layout import Layout
from nonet.layout_specs import layout_note, spec_of


def write_shape(board: Board, to: str, texts: Sequence[str], alphabet: str, between: str) -> str:
    """The board, whose cells are these texts, as a line, rows, a grid, pencilmarks or CSV."""
    layout = board.layout.base
    if spec_of(layout) is None and 0 in board.cells:
        raise NonetError(f"{to} cannot hold the houses of this layout; write json")
    rows = on_canvas(texts, layout, HOLE)
    notes = [layout_note(layout), "" if alphabet == alphabets.alphabet_of(layout) else f"alphabet={alphabet}"]
    note = " ".join(filter(None, notes))
    if to == "line":
        return f"{'/'.join(map(between.join, rows))} {note}".rstrip()
    if to == "rows":
        lines = [*map(between.join, rows)]
    elif to == "csv":
        import csv

        csv.writer(table := StringIO()).writerows(rows)
        lines = table.getvalue().splitlines()
    else:
        lines = _framed(rows, layout)
    return "\n".join([f"# {note}", *lines] if note else lines)


def on_canvas(cells: Sequence[object], layout: Layout, hole: object) -> list[list[Any]]:
    rows: list[list[Any]] = [[hole] * layout.width for _ in range(layout.height)]
    for (row, column), cell in zip(layout.positions, cells, strict=True):
        rows[row][column] = cell
    return rows


def _framed(rows: list[list[str]], layout: Layout) -> list[str]:
    height, width = layout.box
    lefts = (layout.positions[house.indices[0]] for house in layout.houses if house.kind == "box")
    if 1 in layout.box or any(top % height or left % width for top, left in lefts):
        height, width = layout.height, layout.width
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for number, row in enumerate(rows):
        cells = [*map(str.rjust, row, widths)]
        line = f"| {' | '.join(' '.join(cells[left : left + width]) for left in range(0, len(row), width))} |"
        ruling = "".join("+" if char == "|" else "-" for char in line)
        lines += [line] if number % height else [ruling, line]
    return [*lines, ruling]

"""A board's unapplied parts, in plain grey, so that a picture does not pass for the whole puzzle."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from nonet import unapplied
from nonet.board import Board
from nonet.drawing.marks import SHADE, LegendEntry, shaded
from nonet.drawing.shapes import PAPER, Circle, Label, Layer, Path, Shape, centre, shifted, text_width
from nonet.drawing.text import shown
from nonet.layout import Position
from nonet.rules.geometry import outlines
from nonet.unapplied import UnappliedPart

_GREY = "#8c8c8c"
_MOST_NAMED = 12


def unapplied_marks(board: Board, in_own_colours: bool = False) -> Iterator[Shape | LegendEntry]:
    for part in board.unapplied_parts:
        if cells := visible_cells(part, board):
            yield from _shapes(part, cells, part.colours[0] if in_own_colours and part.colours else None)
    if board.unapplied_parts:
        yield LegendEntry(unapplied_caption(board), _GREY)


def unapplied_caption(board: Board) -> str:
    parts = board.unapplied_parts
    names = [
        *dict.fromkeys(
            part.kind if part.cells or part.kind == unapplied.PROSE else str(part) for part in parts
        )
    ]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} more"]
    return f"not applied, and shown only in part: {', '.join(names)}"


def visible_cells(part: UnappliedPart, board: Board) -> list[Position]:
    """Those on the grid or just outside it, where clues stand."""
    height, width = board.layout.height, board.layout.width
    return [(row, column) for row, column in part.cells if -1 <= row <= height and -1 <= column <= width]


def _shapes(part: UnappliedPart, cells: list[Position], colour: str | None) -> Iterator[Shape]:
    points = [*map(centre, cells)]
    middle = fmean(x for x, _ in points), fmean(y for _, y in points)
    text = shown(part.text)
    if part.kind == unapplied.LINE:
        yield Path(
            Layer.LINES, points * 2 if len(points) == 1 else points, colour or _GREY, 0.1 if colour else 0.06
        )
    elif part.kind == unapplied.SHADING:
        yield from shaded(cells, _translucent(colour) if colour else SHADE)
    elif part.kind == unapplied.DOT:
        yield Circle(Layer.MARKS, middle, 0.14, _GREY, 0.03, colour or PAPER)
    elif part.kind == unapplied.SHAPE:
        yield Circle(Layer.LINES, middle, 0.36, _GREY, 0.03)
    elif part.kind not in (unapplied.TEXT, unapplied.CAGE_LABEL):
        for border in outlines(cells, 0.07):
            yield Path(Layer.MARKS, border, _GREY, 0.025, closed=True, dashes=(0.09, 0.075))
    if text and part.kind in (unapplied.CAGE, unapplied.CAGE_LABEL):
        size = min(0.22, 0.85 / text_width(text, 1))
        yield Label(shifted(centre(min(cells)), (-0.36, -0.26)), text, size, _GREY, centred=False)
    elif text and part.kind in (unapplied.TEXT, unapplied.SHAPE, unapplied.DOT):
        room = 0.22 if part.kind == unapplied.DOT else 0.7
        yield Label(middle, text, min(0.4, room, room / text_width(text, 1)), _GREY)


def _translucent(colour: str) -> str:
    """So that digits can be read on it. A colour may have one figure for each of red, green and blue."""
    return colour[:4] + "6" if len(colour) < len("#000000") else colour[:7] + "66"

"""The three shapes that pictures are made of. A cell is 1 wide, and `(x, y)` runs right and down."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from nonet.layout import Position

Point = tuple[float, float]

INK = "#1c1e24"
PAPER = "#ffffff"
FAINT = "#5c6370"
BASELINE = 0.35
"""How far the baseline lies below the middle of a digit, for a font of size 1."""


class Layer(IntEnum):
    SHADING = 0
    HIGHLIGHT = 1
    LINES = 2
    ENDS = 3
    GRID = 4
    MARKS = 5
    TEXT = 6


class Path(NamedTuple):
    layer: Layer
    points: Sequence[Point]
    stroke: str | None = None
    width: float = 0
    fill: str | None = None
    closed: bool = False
    dashes: Sequence[float] = ()
    """The length of a dash and of a gap, or nothing for a solid line."""


class Circle(NamedTuple):
    layer: Layer
    centre: Point
    radius: float
    stroke: str | None = None
    width: float = 0
    fill: str | None = None


class Label(NamedTuple):
    """Text, centred on `at` or starting there."""

    at: Point
    text: str
    size: float
    fill: str = INK
    bold: bool = False
    centred: bool = True
    layer: Layer = Layer.TEXT


Shape = Path | Circle | Label


class Scene(NamedTuple):
    """Shapes in drawing order, and the rectangle that they take up."""

    shapes: Sequence[Shape]
    left: float
    top: float
    width: float
    height: float


def centre(cell: Position) -> Point:
    return cell[1] + 0.5, cell[0] + 0.5


def shifted(point: Point, direction: Point, distance: float = 1) -> Point:
    return point[0] + direction[0] * distance, point[1] + direction[1] * distance


def rectangle(middle: Point, width: float, height: float) -> list[Point]:
    return [shifted(middle, (x * width, y * height), 0.5) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def chevron(tip: Point, direction: Point, length: float) -> list[Point]:
    """The two barbs of an arrowhead. `direction` has length 1."""
    behind, across = shifted(tip, direction, -length), (-direction[1], direction[0])
    return [shifted(behind, across, length), tip, shifted(behind, across, -length)]


def text_width(text: str, size: float) -> float:
    """A guess that errs on the wide side, since an SVG cannot know its viewer's font."""
    return size * sum(
        1 if char in "MWmw@%" or char > "\u2000" else 0.72 if char.isupper() else 0.57 for char in text
    )


def outlines(cells: Collection[Position], inset: float = 0) -> Iterator[list[Point]]:
    """The corners of each closed border of a set of cells, moved inwards by `inset`."""
    inside = set(cells)
    # Each side of a cell that faces outwards, as its first corner and its clockwise heading.
    sides = {
        ((column + x, row + y), (right, down))
        for row, column in inside
        for x, y, right, down in ((0, 0, 1, 0), (1, 0, 0, 1), (1, 1, -1, 0), (0, 1, 0, -1))
        if (row - right, column + down) not in inside
    }
    unvisited = set(sides)
    for side in sorted(sides):
        corners = []
        while side in unvisited:
            unvisited.remove(side)
            (x, y), (right, down) = side
            end = x + right, y + down
            turn = next(way for way in ((-down, right), (right, down), (down, -right)) if (end, way) in sides)
            if turn != (right, down):
                corners.append(shifted(end, (-down - turn[1], right + turn[0]), inset))
            side = end, turn
        if corners:
            yield corners

"""The three shapes that pictures are made of. A cell is 1 wide, and `(x, y)` runs right and down."""

from __future__ import annotations

from collections.abc import Sequence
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


def paled(colour: str) -> str:
    """Half way to white, so that digits can be read over it."""
    return "#" + bytes((level + 255) // 2 for level in bytes.fromhex(colour[1:])).hex()


def text_width(text: str, size: float) -> float:
    """A guess that errs on the wide side, since an SVG cannot know its viewer's font."""
    return size * sum(
        1 if char in "MWmw@%" or char > "\u2000" else 0.72 if char.isupper() else 0.57 for char in text
    )

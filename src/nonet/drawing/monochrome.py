"""Pictures for print in one ink. Where only colour told markings apart, a letter does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count, pairwise
from math import floor
from string import ascii_uppercase
from typing import NamedTuple

from nonet.drawing.marks import SHADE, LegendEntry
from nonet.drawing.shapes import FAINT, INK, PAPER, Circle, Label, Layer, Path, Point, Shape, paled

_FIXED = {INK: "#000000", FAINT: "#404040", SHADE: "#dddddd"}
_TELLING_DIFFERENCE = 0.07
_PALEST = 0xDD
"""A press loses any tint that is much paler."""


class Swatches(NamedTuple):
    """How a legend shows each colour: as a line of a width, or as a letter."""

    widths: Mapping[str, float] = {}
    letters: Mapping[str, str] = {}


def lettered(shapes: Sequence[Shape], keys: Iterable[LegendEntry]) -> tuple[list[Shape], Swatches]:
    """The letters to add to the markings. One colour alone needs none, nor do lines of distinct widths."""
    initials = {key.colour: key.text[:1].upper() for key in keys if key.colour and not _is_grey(key.colour)}
    lines = (shape for shape in shapes if isinstance(shape, Path) and shape.layer is Layer.LINES)
    widths = {line.stroke: line.width for line in lines if line.stroke and line.stroke in initials}
    tints = (shape.fill for shape in shapes if shape.layer is Layer.SHADING and shape.fill != SHADE)
    letters: dict[str, str] = {}
    for colour in dict.fromkeys(filter(None, [*initials, *tints])):
        choices = chain(initials.get(colour, ""), ascii_uppercase, (f"A{number}" for number in count()))
        letters[colour] = next(choice for choice in choices if choice not in letters.values())
    steps = (wider - width for width, wider in pairwise(sorted(widths.values())))
    if len(letters) < 2 or (len(widths) == len(letters) and min(steps) >= _TELLING_DIFFERENCE):
        return [], Swatches(widths)
    letter_of = {paled(colour): letter for colour, letter in letters.items()} | letters
    in_cell: dict[Point, dict[str, None]] = {}
    for shape in shapes:
        if not isinstance(shape, Label) and (letter := letter_of.get(shape.stroke or shape.fill or "")):
            for x, y in _points_to_letter(shape):
                in_cell.setdefault((floor(x), floor(y)), {})[letter] = None
    tags = [
        ((x + 0.83 - 0.24 * n, y + 0.83), tag) for (x, y), own in in_cell.items() for n, tag in enumerate(own)
    ]
    return [shape for at, letter in tags for shape in _tag(at, letter, 0.12)], Swatches(letters=letters)


def swatch_of(colour: str, at: Point, scale: float, swatches: Swatches) -> Iterator[Shape]:
    if colour in swatches.letters:
        yield from _tag(at, swatches.letters[colour], 0.14 * scale)
    elif colour in swatches.widths:
        yield Path(
            Layer.LINES,
            [(at[0] - 0.02, at[1]), (at[0] + 0.5 * scale, at[1])],
            colour,
            swatches.widths[colour],
        )
    else:
        yield Circle(Layer.MARKS, at, 0.13 * scale, fill=colour)


def _tag(at: Point, letter: str, radius: float) -> Iterator[Shape]:
    yield Circle(Layer.TEXT, at, radius, INK, 0.1 * radius, PAPER)
    yield Label(at, letter, 1.45 * radius, bold=True)


def _points_to_letter(shape: Path | Circle) -> Sequence[Point]:
    if isinstance(shape, Circle):
        return [shape.centre]
    return shape.points[:1] if shape.closed or shape.fill else [shape.points[0], shape.points[-1]]


def in_greys(shape: Shape) -> Shape:
    if isinstance(shape, Label):
        return shape._replace(fill=grey(shape.fill))
    stroke = shape.stroke and grey(shape.stroke)
    if stroke and shape.layer is Layer.LINES and shape.stroke != PAPER:
        stroke = _level(
            min(max(0x50 + round(520 * shape.width), 0x90), 0xD0)
        )  # The thinner a line, the darker.
    return shape._replace(stroke=stroke, fill=shape.fill and grey(shape.fill))


@cache
def grey(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    level = round(0.3 * red + 0.59 * green + 0.11 * blue)
    return colour if colour == PAPER else _FIXED.get(colour) or _level(min(level, _PALEST))


def _is_grey(colour: str) -> bool:
    return len({*bytes.fromhex(colour[1:])}) == 1


def _level(level: int) -> str:
    return "#" + f"{level:02x}" * 3

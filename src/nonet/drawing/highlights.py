"""What marks a step on a grid: its houses, its pattern and links, and what it places or removes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import dist
from typing import NamedTuple

from nonet.drawing.lettering import Lettering
from nonet.drawing.marks import LegendEntry, shaded
from nonet.drawing.shapes import Circle, Layer, Path, Point, Shape, shifted
from nonet.layout import Position
from nonet.rules.geometry import outlines

Candidate = tuple[Position, int]

_HOUSE, _CELL, _PLACED_CELL = "#fff8d9", "#ffeba1", "#c9f0cf"
_PATTERN, _PLACED, _REMOVED = "#9fd0ff", "#14803a", "#ffb3b3"
_STRIKE, _LINK = "#c81e2b", "#7a35c9"
_AREA = "#e07b00"
_AREA_INSET = 0.07
_SEGMENTS = 12


class Highlights(NamedTuple):
    around: Collection[Position] = ()
    """The cells of the houses to look at."""
    cells: Collection[Position] = ()
    pattern: Collection[Candidate] = ()
    placements: Collection[Candidate] = ()
    eliminations: Collection[Candidate] = ()
    links: Sequence[tuple[Candidate, Candidate, bool]] = ()
    """From, to, and whether the link is strong."""
    has_candidates: bool = True
    """If not, a placement is written large."""
    areas: Sequence[Collection[Position]] = ()
    """The cages, lines or regions that the step speaks of."""


def highlighted(highlights: Highlights, lettering: Lettering) -> Iterator[Shape | LegendEntry]:
    """Links differ by their dashes, and removals by a stroke, so that nothing rests on colour alone."""
    placed = [cell for cell, _ in highlights.placements]
    tints = dict.fromkeys(highlights.around, _HOUSE) | dict.fromkeys(highlights.cells, _CELL)
    for cell, tint in sorted((tints | dict.fromkeys(placed, _PLACED_CELL)).items()):
        yield from shaded([cell], tint, Layer.HIGHLIGHT)
    for area in highlights.areas:
        for corners in outlines(area, _AREA_INSET):
            yield Path(Layer.ENDS, [*corners, corners[0]], _AREA, 0.045)
    if not highlights.has_candidates:
        yield from (lettering.digit(*placement, _PLACED, bold=True) for placement in highlights.placements)
        return
    radius = 0.53 * lettering.pitch
    for start, end, is_strong in highlights.links:
        arc = _arc(lettering.spot(*start), lettering.spot(*end), start[0] == end[0])
        yield Path(
            Layer.MARKS, arc, _LINK, 0.035 if is_strong else 0.028, dashes=() if is_strong else (0.07, 0.08)
        )
    pattern = [
        each for each in highlights.pattern if each not in {*highlights.placements, *highlights.eliminations}
    ]
    yield from (Circle(Layer.MARKS, lettering.spot(*each), radius, fill=_PATTERN) for each in pattern)
    for placement in highlights.placements:
        yield Circle(Layer.MARKS, lettering.spot(*placement), radius, _PLACED, 0.035, _PLACED_CELL)
    for elimination in highlights.eliminations:
        spot = lettering.spot(*elimination)
        yield Circle(Layer.MARKS, spot, radius, fill=_REMOVED)
        yield Path(Layer.MARKS, [shifted(spot, (way, -way), 0.7 * radius) for way in (-1, 1)], _STRIKE, 0.02)
    kinds = {is_strong for _, _, is_strong in highlights.links}
    keys = {
        LegendEntry("pattern", _PATTERN): pattern,
        LegendEntry("placed", _PLACED): placed,
        LegendEntry("removed", _REMOVED): highlights.eliminations,
        LegendEntry("solid: at least one end is true"): True in kinds,
        LegendEntry("dashed: at most one end is true"): False in kinds,
    }
    yield from (key for key, applies in keys.items() if applies)


def _arc(start: Point, end: Point, in_one_cell: bool) -> list[Point]:
    """A link bows to one side, to keep clear of the other candidates of its line."""
    length = dist(start, end)
    heading = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    bow = 0.45 * length if in_one_cell else min(0.12 * length + 0.05, 0.3)
    shares = (number / _SEGMENTS for number in range(_SEGMENTS + 1))
    return [
        shifted(
            shifted(start, heading, share * length), (heading[1], -heading[0]), 4 * bow * share * (1 - share)
        )
        for share in shares
    ]

"""The markings that look the same whatever else is on the board: lines, arrows, dots and the like."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import dist, isqrt
from typing import NamedTuple

from nonet import rules
from nonet.drawing.shapes import (
    FAINT,
    INK,
    PAPER,
    Circle,
    Label,
    Layer,
    Path,
    Point,
    Shape,
    centre,
    chevron,
    rectangle,
    shifted,
)
from nonet.layout import Layout
from nonet.rules import geometry
from nonet.rules.base import Cells, CellsRule, kind_name
from nonet.rules.geometry import outlines

GREY, SHADE = "#cdd0d6", "#e4e6ea"
_ARROW_GREY = "#8a909b"
LINES: dict[type, tuple[str, float, str]] = {
    rules.Thermo: (GREY, 0.3, ""),
    rules.SlowThermo: ("#c3d3e3", 0.28, "light blue"),
    rules.Renban: ("#e6b4ee", 0.24, "pink"),
    rules.Entropic: ("#ffd0ad", 0.22, "peach"),
    rules.Modular: ("#8edbd5", 0.21, "teal"),
    rules.Nabner: ("#f0dc7a", 0.2, "yellow"),
    rules.Zipper: ("#c3b8f5", 0.19, "violet"),
    rules.RegionSumLine: ("#94cdf7", 0.18, "blue"),
    rules.Whisper: ("#8fe08f", 0.16, "green"),
    rules.SequenceLine: ("#f5b5b5", 0.17, "red"),
    rules.Palindrome: ("#b8bcc4", 0.14, "grey"),
    rules.Lockout: ("#7f9fe8", 0.08, "blue"),
    rules.Between: (_ARROW_GREY, 0.07, ""),
    rules.DoubleArrow: ("#c99a66", 0.06, "brown"),
}
"""A colour, a width, and the colour in words. Each kind has its own width, so that lines show through."""
_CHAOS_COLOUR, _CIRCLE_COLOUR = "#7a5cc4", "#3d8f8a"
_DUTCH_WHISPER = "#ffb65c", 0.12, "orange"


class LegendEntry(NamedTuple):
    """A line of the legend, for a rule that a marking alone would not name."""

    text: str
    colour: str | None = None
    colour_name: str = ""
    meaning: str = ""
    """For a rule that has no marking."""


def shaded(cells: Cells, colour: str, layer: Layer = Layer.SHADING) -> Iterator[Shape]:
    return (Path(layer, rectangle(centre(cell), 1, 1), fill=colour) for cell in cells)


def _heading(start: Point, end: Point) -> Point:
    length = dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def line(rule: CellsRule, size: int) -> Iterator[Shape | LegendEntry]:
    colour, width, colour_name = LINES[type(rule)]
    name, points = kind_name(rule), [centre(cell) for cell in rule.cells]
    if isinstance(rule, rules.Whisper | rules.Lockout) and rule.gap is not None:
        name = f"{name} {rule.gap}"
        if isinstance(rule, rules.Whisper) and rule.gap != (size + 1) // 2:
            colour, width, colour_name = _DUTCH_WHISPER
    elif isinstance(rule, rules.Modular):
        name = f"{name} {rule.modulus}"
    yield Path(Layer.LINES, points * 2 if len(points) == 1 else points, colour, width)
    if not isinstance(rule, rules.Thermo):
        yield LegendEntry(name, colour, colour_name)
    if isinstance(rule, rules.Thermo | rules.SlowThermo):
        yield Circle(Layer.LINES, points[0], 0.38, fill=colour)
    elif isinstance(rule, rules.Zipper) and len(points) % 2:
        yield Circle(Layer.LINES, points[len(points) // 2], 0.22, fill=colour)
    for end in (points[0], points[-1]):
        if isinstance(rule, rules.Between | rules.DoubleArrow):
            yield Circle(Layer.ENDS, end, 0.39, colour, 0.045, PAPER)
        elif isinstance(rule, rules.Lockout):
            yield Path(Layer.ENDS, _diamond(end), colour, 0.045, PAPER, closed=True)


def arrow(bulb: Cells, shaft: Cells) -> Iterator[Shape]:
    pill, points = [centre(cell) for cell in bulb], [centre(cell) for cell in shaft]
    points.insert(0, min(pill, key=lambda point: dist(point, points[0])))
    heading = _heading(*points[-2:])
    points[-1] = shifted(points[-1], heading, 0.15)
    yield Path(Layer.LINES, points, _ARROW_GREY, 0.05)
    yield Path(Layer.LINES, chevron(points[-1], heading, 0.16), _ARROW_GREY, 0.05)
    if len(pill) == 1:
        yield Circle(Layer.ENDS, pill[0], 0.39, _ARROW_GREY, 0.05, PAPER)
    else:
        yield Path(Layer.ENDS, pill, _ARROW_GREY, 0.83)
        yield Path(Layer.ENDS, pill, PAPER, 0.73)


def edge_mark(rule: rules.Difference | rules.Ratio | rules.XV | rules.GreaterThan) -> Iterator[Shape]:
    first, second = map(centre, rule.cells)
    heading = _heading(first, second)
    middle = shifted(first, heading, dist(first, second) / 2)
    if not geometry.are_neighbours(*rule.cells):
        yield Path(Layer.LINES, [first, second], _ARROW_GREY, 0.025)
    if isinstance(rule, rules.Difference):
        yield Circle(Layer.MARKS, middle, 0.12 if rule.difference == 1 else 0.16, INK, 0.025, PAPER)
        if rule.difference != 1:
            yield Label(middle, str(rule.difference), 0.23)
    elif isinstance(rule, rules.Ratio):
        yield Circle(Layer.MARKS, middle, 0.12 if rule.ratio == 2 else 0.16, INK, 0.025, INK)
        if rule.ratio != 2:
            yield Label(middle, str(rule.ratio), 0.23, PAPER)
    else:
        yield Circle(Layer.MARKS, middle, 0.17, fill=PAPER)
        if isinstance(rule, rules.XV):
            yield Label(middle, "X" if rule.total == 10 else "V", 0.3, bold=True)
        else:
            yield Path(Layer.MARKS, chevron(shifted(middle, heading, 0.06), heading, 0.12), INK, 0.035)


def quadruple(cells: Cells, digits: Sequence[int]) -> Iterator[Shape]:
    corner = shifted(centre(min(cells)), (0.5, 0.5))
    yield Circle(Layer.MARKS, corner, 0.28, INK, 0.025, PAPER)
    across = isqrt(len(digits)) + 1 if len(digits) > 4 else 2
    rows = [" ".join(map(str, digits[start : start + across])) for start in range(0, len(digits), across)]
    for number, row in enumerate(rows):
        yield Label(shifted(corner, (0, number - (len(rows) - 1) / 2), 0.2), row, min(0.21, 0.8 / len(row)))


def extremes(cells: Cells, layout: Layout, outwards: int) -> Iterator[Shape]:
    yield from shaded(cells, SHADE)
    for cell in cells:
        for other in geometry.neighbours(cell, layout):
            if other not in cells:
                x, y = _heading(centre(cell), centre(other))
                tip = shifted(centre(cell), (x, y), 0.385 + 0.04 * outwards)
                yield Path(Layer.MARKS, chevron(tip, (x * outwards, y * outwards), 0.08), FAINT, 0.025)


def clue_of(rule: CellsRule) -> str:
    """The number or the like that messages give after the rule's name."""
    return str(rule).removeprefix(kind_name(rule)).rpartition("(")[0].strip()


def outside_clue(rule: CellsRule, middle: Point, heading: Point) -> Iterator[Shape | LegendEntry]:
    """The kinds differ in the frame around the number. One that looks along a diagonal has an arrow."""
    text = clue_of(rule)
    if all(heading):
        start = 0.22 if isinstance(rule, rules.LittleKiller) else 0.3
        shaft = [shifted(middle, heading, distance) for distance in (start, 0.42)]
        yield Path(Layer.MARKS, shaft, INK, 0.025)
        yield Path(Layer.MARKS, chevron(shaft[1], (heading[0] * 0.7, heading[1] * 0.7), 0.09), INK, 0.025)
    if isinstance(rule, rules.XSum):
        yield Circle(Layer.MARKS, middle, 0.35, FAINT, 0.02)
        yield LegendEntry("circled outside: X-sum")
    elif isinstance(rule, rules.Skyscraper):
        yield Path(Layer.MARKS, rectangle(middle, 0.62, 0.62), FAINT, 0.02, closed=True)
        yield LegendEntry("boxed outside: skyscraper")
    elif isinstance(rule, rules.HiddenSkyscraper):
        yield Path(Layer.MARKS, rectangle(middle, 0.62, 0.62), FAINT, 0.02, closed=True, dashes=(0.06, 0.07))
        yield LegendEntry("dashed box: hidden skyscraper")
    elif isinstance(rule, rules.NumberedRoom):
        yield Path(Layer.MARKS, _diamond(middle), FAINT, 0.02, closed=True)
        yield LegendEntry("diamond outside: numbered room")
    elif isinstance(rule, rules.FullRank):
        text = f"#{text}{'=' * rule.ties}"
        yield LegendEntry("#=: full rank, ties allowed" if rule.ties else "#: full rank")
    elif not isinstance(rule, rules.LittleKiller):
        yield LegendEntry(f"outside: {kind_name(rule)}")
    yield Label(middle, text, min(0.42, 0.95 / max(1, len(text))))


def counting_circles(cells: Cells) -> Iterator[Shape | LegendEntry]:
    yield from (Circle(Layer.LINES, centre(cell), 0.42, _CIRCLE_COLOUR, 0.04) for cell in cells)
    yield LegendEntry("counting circles", _CIRCLE_COLOUR)


def _diamond(middle: Point) -> list[Point]:
    return [shifted(middle, way, 0.45) for way in ((0, -1), (1, 0), (0, 1), (-1, 0))]


def chaos_count(rule: rules.ChaosCount) -> Iterator[Shape | LegendEntry]:
    middle = centre(rule.cell)
    yield Circle(Layer.LINES, middle, 0.4, _CHAOS_COLOUR, 0.04)
    for border in outlines(rule.cells or (), 0.08):
        yield Path(Layer.MARKS, border, _CHAOS_COLOUR, 0.025, closed=True, dashes=(0.01, 0.06))
    yield from _offset(middle, rule.offset)
    counted = "in the outline" if rule.cells else "in its 3x3"
    yield LegendEntry(f"circle: counts its region's cells {counted}")


def chaos_arrow(rule: rules.ChaosArrow, layout: Layout) -> Iterator[Shape | LegendEntry]:
    middle = centre(rule.cell)
    for arm in rule.arms or [(rule.cell, other) for other in geometry.neighbours(rule.cell, layout)]:
        if len(arm) > 1:
            start, heading = centre(arm[0]), _heading(*map(centre, arm[:2]))
            yield Path(Layer.MARKS, chevron(shifted(start, heading, 0.44), heading, 0.1), _CHAOS_COLOUR, 0.05)
    if rule.arms and rule.arms[0][0] != rule.cell:
        yield Path(Layer.LINES, [middle, centre(rule.arms[0][0])], _CHAOS_COLOUR, 0.025, dashes=(0.01, 0.06))
    yield from _offset(middle, rule.offset)
    yield LegendEntry("arrowheads: counts its region's cells that way")


def _offset(middle: Point, offset: int) -> Iterator[Shape]:
    if offset:
        yield Label(shifted(middle, (0.33, -0.36)), f"{offset:+}", 0.2, _CHAOS_COLOUR, bold=True)

"""Figures as one SVG document."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import escape
from math import isqrt

from nonet.deadline import paced
from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.shapes import BASELINE, PAPER, Circle, Label, Point, Scene, Shape
from nonet.drawing.text import is_right_to_left, shown
from nonet.rules.description import rule_lines

_CELL = 100
"""User units a cell. Fonts under one unit high are drawn badly by some viewers."""
_MOST_COLUMNS = 4
_MOST_KEPT = 16


def svg_document(figures: Sequence[Figure]) -> str:
    return "".join(svg_parts(figures))


def svg_parts(figures: Sequence[Figure], check: Callable[[], None] = lambda: None) -> Iterator[str]:
    """The document piece by piece. Figures stand in rows, each centred in an equal share of the picture.

    The size comes first in the file. So that memory stays flat, all but the first few figures are laid out
    twice: to measure them, and to draw them. `check` is called often, and may raise to stop the work.
    """
    scenes = [laid_out(figure, check) for figure in figures[:_MOST_KEPT]]
    scenes += (laid_out(figure, check)._replace(shapes=()) for figure in figures[_MOST_KEPT:])
    origins, width, height = _arranged(scenes)
    pixels = max(16, min(44, 800 / max(scene.width for scene in scenes)))
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * pixels:.0f}" '
        f'height="{height * pixels:.0f}" viewBox="0 0 {_units(width)} {_units(height)}" '
        'font-family="Helvetica, Arial, \'Liberation Sans\', sans-serif" text-anchor="middle" '
        'stroke-linecap="round" stroke-linejoin="round">\n'
        f'<rect width="100%" height="100%" fill="{PAPER}"/>\n'
    )
    for figure, scene, (x, y) in zip(figures, scenes, origins, strict=True):
        lines = [f'<g transform="translate({_units(x)} {_units(y)})">']
        if figure.title:
            lines.append(f"<title>{escape(shown(figure.title))}</title>")
        if figure.board.rules:  # For screen readers.
            lines.append(f"<desc>{escape(shown(' '.join(rule_lines(figure.board))))}</desc>")
        lines += map(_element, paced(scene.shapes or laid_out(figure, check).shapes, check))
        yield "\n".join([*lines, "</g>\n"])
    yield "</svg>\n"


def _arranged(scenes: Sequence[Scene]) -> tuple[list[Point], float, float]:
    """The origin of each scene, and the width and height of them all."""
    columns = min(isqrt(len(scenes) - 1) + 1, _MOST_COLUMNS)
    slot = max(scene.width for scene in scenes)
    origins, height = [], 0.0
    for start in range(0, len(scenes), columns):
        row = scenes[start : start + columns]
        above = max(-scene.top for scene in row)  # Grids line up, whether or not they have titles.
        for column, scene in enumerate(row):
            origins.append((column * slot + (slot - scene.width) / 2 - scene.left, height + above))
        height += above + max(scene.top + scene.height for scene in row)
    return origins, columns * slot, height


def _element(shape: Shape) -> str:
    if isinstance(shape, Label):
        x, y = _units(shape.at[0]), _units(shape.at[1] + BASELINE * shape.size)
        style = ' font-weight="bold"' * shape.bold + ' text-anchor="start"' * (not shape.centred)
        if shape.centred and is_right_to_left(next(filter(str.isalpha, shape.text), " ")):
            style += ' direction="rtl"'
        font = f'font-size="{_units(shape.size)}" fill="{shape.fill}"{style}'
        return f'<text x="{x}" y="{y}" {font}>{escape(shape.text)}</text>'
    paint = f'fill="{shape.fill or "none"}"'
    if shape.stroke:
        paint += f' stroke="{shape.stroke}" stroke-width="{_units(shape.width)}"'
    if isinstance(shape, Circle):
        x, y = map(_units, shape.centre)
        return f'<circle cx="{x}" cy="{y}" r="{_units(shape.radius)}" {paint}/>'
    if shape.dashes:
        paint += f' stroke-dasharray="{" ".join(map(_units, shape.dashes))}"'
    points = " ".join(f"{_units(x)},{_units(y)}" for x, y in shape.points)
    return f'<{"polygon" if shape.closed or shape.fill else "polyline"} points="{points}" {paint}/>'


@lru_cache(maxsize=4096)
def _units(cells: float) -> str:
    return f"{cells * _CELL:.1f}".removesuffix(".0")

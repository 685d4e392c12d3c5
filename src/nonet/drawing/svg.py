"""Figures as one SVG document."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from math import isqrt

from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.shapes import BASELINE, PAPER, Circle, Label, Shape
from nonet.formats.results import printable

_CELL = 100
"""User units a cell. Fonts under one unit high are drawn badly by some viewers."""
_MOST_COLUMNS = 4


def svg_document(figures: Sequence[Figure]) -> str:
    """Several figures stand in rows, each centred in an equal share of the picture."""
    scenes = [laid_out(figure) for figure in figures]
    columns = min(isqrt(len(scenes) - 1) + 1, _MOST_COLUMNS)
    slot = max(scene.width for scene in scenes)
    body, height = [], 0.0
    for start in range(0, len(scenes), columns):
        row = scenes[start : start + columns]
        above = max(-scene.top for scene in row)  # Grids line up, whether or not they have titles.
        for column, scene in enumerate(row):
            x = column * slot + (slot - scene.width) / 2 - scene.left
            body.append(f'<g transform="translate({_units(x)} {_units(height + above)})">')
            if title := figures[start + column].title:
                body.append(f"<title>{escape(printable(title))}</title>")
            body += [*map(_element, scene.shapes), "</g>"]
        height += above + max(scene.top + scene.height for scene in row)
    width = columns * slot
    pixels = max(16, min(44, 800 / slot))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * pixels:.0f}" '
            f'height="{height * pixels:.0f}" viewBox="0 0 {_units(width)} {_units(height)}" '
            'font-family="Helvetica, Arial, \'Liberation Sans\', sans-serif" text-anchor="middle" '
            'stroke-linecap="round" stroke-linejoin="round">',
            f'<rect width="100%" height="100%" fill="{PAPER}"/>',
            *body,
            "</svg>\n",
        ]
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Label):
        x, y = _units(shape.at[0]), _units(shape.at[1] + BASELINE * shape.size)
        style = ' font-weight="bold"' * shape.bold + ' text-anchor="start"' * (not shape.centred)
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


def _units(cells: float) -> str:
    return f"{cells * _CELL:.1f}".removesuffix(".0")

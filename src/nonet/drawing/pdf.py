"""Figures as printable pages. This needs reportlab, from the `pdf` extra."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from math import ceil
from typing import Any

from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.shapes import BASELINE, Circle, Label, Path, Scene
from nonet.errors import NonetError, NonetWarning

PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
"""In points."""

_MARGIN = 36
_GUTTER = 8
_LARGEST_CELL = 56
_WIDER_FONT = "DejaVuSans"


def pdf_document(figures: Sequence[Figure], per_page: int, paper: str) -> bytes:
    try:
        from reportlab.pdfgen.canvas import Canvas
    except ImportError:
        raise NonetError("PDF needs reportlab: pip install 'nonet[pdf]'") from None

    page_width, page_height = PAPERS[paper]
    room = page_width - 2 * _MARGIN, page_height - 2 * _MARGIN
    per_page = min(per_page, len(figures))
    columns = max(range(1, per_page + 1), key=lambda n: min(room[0] / n, room[1] / ceil(per_page / n)))
    width, height = room[0] / columns, room[1] / ceil(per_page / columns)
    file = BytesIO()
    canvas = Canvas(file, PAPERS[paper], invariant=True)
    canvas.setTitle("Sudoku")
    for start in range(0, len(figures), per_page):
        for place, figure in enumerate(figures[start : start + per_page]):
            row, column = divmod(place, columns)
            middle = _MARGIN + (column + 0.5) * width, page_height - _MARGIN - (row + 0.5) * height
            _draw(canvas, laid_out(figure), middle, (width - _GUTTER, height - _GUTTER))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw(canvas: Any, scene: Scene, middle: tuple[float, float], room: tuple[float, float]) -> None:
    scale = min(room[0] / scene.width, room[1] / scene.height, _LARGEST_CELL)
    canvas.saveState()
    canvas.translate(*middle)
    canvas.scale(scale, scale)
    canvas.translate(-scene.left - scene.width / 2, scene.top + scene.height / 2)
    canvas.setLineCap(1)
    canvas.setLineJoin(1)
    for shape in scene.shapes:
        if shape.fill:
            canvas.setFillColor(shape.fill)
        if isinstance(shape, Label):
            font, text = _typeset(shape)
            canvas.setFont(font, shape.size)
            write = canvas.drawCentredString if shape.centred else canvas.drawString
            write(shape.at[0], -shape.at[1] - BASELINE * shape.size, text)
        else:
            _paint(canvas, shape)
    canvas.restoreState()


def _paint(canvas: Any, shape: Path | Circle) -> None:
    path = canvas.beginPath()
    if isinstance(shape, Circle):
        path.circle(shape.centre[0], -shape.centre[1], shape.radius)
    else:
        for place, (x, y) in enumerate(shape.points):
            (path.lineTo if place else path.moveTo)(x, -y)
        if shape.closed:
            path.close()
    if shape.stroke:
        canvas.setStrokeColor(shape.stroke)
        canvas.setLineWidth(shape.width)
        canvas.setDash(list(shape.dashes) if isinstance(shape, Path) else [])
    canvas.drawPath(path, stroke=bool(shape.stroke), fill=bool(shape.fill))


def _typeset(label: Label) -> tuple[str, str]:
    """A font and the text for it. PDF's own fonts have only Western European letters."""
    western = label.text.encode("cp1252", errors="replace").decode("cp1252")
    font, text = "Helvetica-Bold" if label.bold else "Helvetica", western
    if western != label.text and (known := _wider_characters()):
        font, text = _WIDER_FONT, "".join(char if ord(char) in known else "?" for char in label.text)
    if text != label.text:
        warnings.warn(f"no PDF font here has every character of {label.text!r}", NonetWarning, stacklevel=1)
    return font, text


@cache
def _wider_characters() -> frozenset[int]:
    """Register the wider font and list its characters; none if it is not installed."""
    from reportlab.pdfbase import pdfmetrics, ttfonts

    try:
        font = ttfonts.TTFont(_WIDER_FONT, f"{_WIDER_FONT}.ttf")
    except ttfonts.TTFError:
        return frozenset()
    pdfmetrics.registerFont(font)
    return frozenset(code for code in font.face.charToGlyph if code <= 0xFFFF)

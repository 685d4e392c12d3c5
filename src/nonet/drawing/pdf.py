"""Figures as printable pages, with their fonts embedded. This needs reportlab, from the `pdf` extra."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from math import ceil
from typing import NamedTuple

from nonet.deadline import paced
from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.shapes import BASELINE, INK, Circle, Label, Layer, Path, Scene, text_width
from nonet.drawing.text import is_right_to_left
from nonet.errors import NonetError
from nonet.messages import quoted

PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0), "a5": (419.53, 595.28), "6x9": (432.0, 648.0)}
"""In points."""

_MARGIN = 36
_GUTTER = 8
_LARGEST_CELL = 56
_FONTS = {False: ("Vera", "DejaVuSans"), True: ("VeraBd", "DejaVuSans-Bold")}
"""Regular and bold. Vera comes with reportlab. DejaVu, if installed, has the same design and more scripts."""


class Area(NamedTuple):
    """A part of a page, in points from its top left corner."""

    left: float
    top: float
    width: float
    height: float

    def slots(self, count: int) -> list[Area]:
        """Equal shares in rows and columns, as large as squares can be."""
        columns = max(range(1, count + 1), key=lambda n: min(self.width / n, self.height / ceil(count / n)))
        width, height = self.width / columns, self.height / ceil(count / columns)
        places = (divmod(place, columns) for place in range(count))
        return [Area(self.left + x * width, self.top + y * height, width, height) for y, x in places]

    def cell_size(self, scene: Scene) -> float:
        """How large a cell comes out if the scene is drawn here."""
        return min(
            (self.width - _GUTTER) / scene.width, (self.height - _GUTTER) / scene.height, _LARGEST_CELL
        )


def pdf_document(
    figures: Sequence[Figure], per_page: int, paper: str, check: Callable[[], None] = lambda: None
) -> bytes:
    pages = Pages(paper, "Sudoku")
    room = Area(_MARGIN, _MARGIN, pages.width - 2 * _MARGIN, pages.height - 2 * _MARGIN)
    slots = room.slots(min(per_page, len(figures)))
    for start in range(0, len(figures), per_page):
        for figure, slot in zip(figures[start : start + per_page], slots, strict=False):
            pages.draw(laid_out(figure, check), slot, check)
        pages.turn()
    return pages.finished()


class Pages:
    """A PDF in the making. The same calls give the same bytes."""

    def __init__(self, paper: str, title: str) -> None:
        try:
            from reportlab.pdfgen.canvas import Canvas
        except ImportError:
            raise NonetError('PDF needs reportlab: in the clone of nonet, pip install ".[pdf]"') from None

        self.width, self.height = PAPERS[paper]
        self._file = BytesIO()
        # Otherwise every page would name Helvetica, which is not embedded, and printers refuse that.
        font = _font_for("", bold=False)
        self._canvas = Canvas(self._file, PAPERS[paper], invariant=True, initialFontName=font)
        self._canvas.setTitle(title)
        self._canvas.setCreator("nonet")
        self._canvas.setAuthor("")  # In place of reportlab's `anonymous` and `unspecified`.
        self._canvas.setSubject("")

    def draw(self, scene: Scene, area: Area, check: Callable[[], None] = lambda: None) -> None:
        """The scene, as large as fits, in the middle of the area."""
        canvas, scale = self._canvas, area.cell_size(scene)
        canvas.saveState()
        canvas.translate(area.left + area.width / 2, self.height - area.top - area.height / 2)
        canvas.scale(scale, scale)
        canvas.translate(-scene.left - scene.width / 2, scene.top + scene.height / 2)
        canvas.setLineCap(1)
        canvas.setLineJoin(1)
        for shape in paced(scene.shapes, check):
            if isinstance(shape, Label):
                self._label(shape)
            else:
                self._paint(shape)
        canvas.restoreState()

    def write(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        *,
        anchor: float = 0,
        bold: bool = False,
        fill: str = INK,
    ) -> None:
        """A line of text, its middle at the height `y`. With `anchor` 0 it starts at `x`, and with 1 ends."""
        self._text(text, x, self.height - y, size, anchor, bold, fill)

    def rule(self, left: float, right: float, y: float, colour: str) -> None:
        """A hairline across the page."""
        self._paint(Path(Layer.GRID, [(left, y - self.height), (right, y - self.height)], colour, 0.5))

    def bookmark(self, title: str) -> None:
        """List this page in a viewer's outline."""
        key = str(self._canvas.getPageNumber())
        self._canvas.bookmarkPage(key)
        self._canvas.addOutlineEntry(title, key)

    def turn(self) -> None:
        self._canvas.showPage()

    def finished(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def _label(self, label: Label) -> None:
        x, y = label.at
        self._text(label.text, x, -y, label.size, 0.5 * label.centred, label.bold, label.fill)

    def _text(self, text: str, x: float, y: float, size: float, anchor: float, bold: bool, fill: str) -> None:
        font = _font_for(text, bold)
        natural = self._canvas.stringWidth(text, font, size)
        # These fonts are wide, so text is condensed to the room that was laid out for it.
        width = min(natural, text_width(text, size) * (1.08 if bold else 1))
        line = self._canvas.beginText(x - anchor * width, y - BASELINE * size)
        line.setFont(font, size)
        line.setFillColor(fill)
        line.setHorizScale(100 * width / natural if natural else 100)
        line.textOut(text)
        self._canvas.drawText(line)

    def _paint(self, shape: Path | Circle) -> None:
        canvas = self._canvas
        path = canvas.beginPath()
        if isinstance(shape, Circle):
            path.circle(shape.centre[0], -shape.centre[1], shape.radius)
        else:
            for place, (x, y) in enumerate(shape.points):
                (path.lineTo if place else path.moveTo)(x, -y)
            if shape.closed:
                path.close()
        if shape.fill:
            canvas.setFillColor(shape.fill)
        if shape.stroke:
            canvas.setStrokeColor(shape.stroke)
            canvas.setLineWidth(shape.width)
            canvas.setDash(list(shape.dashes) if isinstance(shape, Path) else [])
        canvas.drawPath(path, stroke=bool(shape.stroke), fill=bool(shape.fill))


def _font_for(text: str, bold: bool) -> str:
    """The first font that has every character. Glyphs are only ever set side by side, from left to right."""
    for char in "" if text.isascii() else text:
        if is_right_to_left(char) or unicodedata.category(char).startswith("M"):
            cause = "runs from right to left" if is_right_to_left(char) else "joins the letter before it"
            raise _unsettable(text, f"{quoted(char)} {cause}")
    for font in _FONTS[bold]:
        if _characters(font).issuperset(text):
            return font
    missing = next(char for char in text if char not in (_characters(font) or _characters(_FONTS[bold][0])))
    hint = "" if _characters(font) else " (DejaVu Sans, if installed, adds Greek, Cyrillic and more)"
    raise _unsettable(text, f"no font here has {quoted(missing)}{hint}")


def _unsettable(text: str, cause: str) -> NonetError:
    return NonetError(
        f"a PDF cannot show {quoted(text)}: {cause}; use other text, or SVG, which shows any script"
    )


@cache
def _characters(font: str) -> frozenset[str]:
    """Register a font and list its characters; none if it is not installed."""
    from reportlab.pdfbase import pdfmetrics, ttfonts

    try:
        loaded = ttfonts.TTFont(font, f"{font}.ttf")
    except ttfonts.TTFError:
        return frozenset()
    pdfmetrics.registerFont(loaded)
    return frozenset(chr(code) for code in loaded.face.charToGlyph if code <= 0xFFFF)

"""Figures as printable pages, with their fonts embedded. This needs the `pdf` extra."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from io import BytesIO

from nonet.deadline import paced
from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.fonts import FontFile, Fonts, Run, plain_font
from nonet.drawing.paper import Area, paper_size
from nonet.drawing.shapes import BASELINE, Circle, Label, Path, Point, Scene, text_width

LARGEST_CELL = 56
"""In points."""
EXAMPLE_MARK = "[nonet:example]"
"""Unseen text on a page whose grids only illustrate the rules, so that reading the PDF can pass over them."""
_MARGIN = 40
_GUTTER = 8


def pdf_document(
    figures: Sequence[Figure],
    per_page: int,
    paper: str,
    check: Callable[[], None] = lambda: None,
    font: FontFile | None = None,
) -> bytes:
    pages = Pages(paper, Fonts(font), "Sudoku")
    room = Area(_MARGIN, _MARGIN, pages.width - 2 * _MARGIN, pages.height - 2 * _MARGIN)
    slots = room.slots(min(per_page, len(figures)), _GUTTER)
    for start in range(0, len(figures), per_page):
        for figure, slot in zip(figures[start : start + per_page], slots, strict=False):
            scene = laid_out(figure, check)
            cell = min(slot.width / scene.width, slot.height / scene.height, LARGEST_CELL)
            x = slot.left + slot.width / 2 - cell * (scene.left + scene.width / 2)
            y = slot.top + slot.height / 2 - cell * (scene.top + scene.height / 2)
            pages.draw(scene, (x, y), cell, check)
        pages.turn()
    return pages.finished()


class Pages:
    """A PDF in the making. Places are in points from the top left. The same calls give the same bytes."""

    def __init__(self, paper: str, fonts: Fonts, title: str, author: str = "") -> None:
        from reportlab.pdfgen.canvas import Canvas

        self.width, self.height = size = paper_size(paper)
        self._fonts, self._file = fonts, BytesIO()
        # Otherwise every page would name Helvetica, which is not embedded, and printers refuse that.
        self._canvas = Canvas(self._file, size, invariant=True, initialFontName=plain_font())
        self._canvas.setTitle(title)
        self._canvas.setCreator("nonet")
        self._canvas.setAuthor(author)  # In place of reportlab's `anonymous` and `unspecified`.
        self._canvas.setSubject("")

    def draw(
        self, scene: Scene, origin: Point, cell: float, check: Callable[[], None] = lambda: None
    ) -> None:
        """The scene, with its point (0, 0) at `origin` and cells of this size."""
        canvas = self._canvas
        canvas.saveState()
        canvas.translate(origin[0], self.height - origin[1])
        canvas.scale(cell, cell)
        canvas.setLineCap(1)
        canvas.setLineJoin(1)
        for shape in paced(scene.shapes, check):
            if isinstance(shape, Label):
                self._label(shape)
            else:
                self._paint(shape)
        canvas.restoreState()

    def write(self, label: Label) -> None:
        """A line of text that starts at its point, at its natural width."""
        self._text(
            label, (label.at[0], self.height - label.at[1]), self._fonts.runs(label.text, label.bold), 1
        )

    def mark_as_example(self) -> None:
        line = self._canvas.beginText(_MARGIN, _MARGIN)
        line.setFont(plain_font(), 1)
        line.setTextRenderMode(3)
        line.textOut(EXAMPLE_MARK)
        line.setTextRenderMode(0)
        self._canvas.drawText(line)

    def bookmark(self, title: str, level: int) -> None:
        """List this page in a viewer's outline."""
        key = f"{self._canvas.getPageNumber()}/{level}"
        self._canvas.bookmarkPage(key)
        self._canvas.addOutlineEntry(title, key, level)

    def turn(self) -> None:
        self._canvas.showPage()

    def finished(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def _label(self, label: Label) -> None:
        text, (x, y) = label.text, label.at
        is_digit = text.isascii() and len(text) < 4  # Grids look alike in any font.
        runs = [Run(text, plain_font(label.bold))] if is_digit else self._fonts.runs(text, label.bold)
        natural = sum(self._canvas.stringWidth(run.text, run.font, label.size) for run in runs)
        # Vera is wide, so text is condensed to the room that was laid out for it.
        width = min(natural, text_width(text, label.size) * (1.08 if label.bold else 1))
        self._text(label, (x - label.centred * width / 2, -y), runs, width / natural if natural else 1)

    def _text(self, label: Label, start: Point, runs: Sequence[Run], narrowing: float) -> None:
        self._ink(
            label.fill, label.fill if any(run.is_thickened for run in runs) else None, 0.035 * label.size
        )
        line = self._canvas.beginText(start[0], start[1] - BASELINE * label.size)
        line.setHorizScale(100 * narrowing)
        for run in runs:
            line.setFont(run.font, label.size)
            line.setTextRenderMode(2 * run.is_thickened)
            line.textOut(run.text)
        line.setTextRenderMode(0)
        self._canvas.drawText(line)

    def _paint(self, shape: Path | Circle) -> None:
        path = self._canvas.beginPath()
        if isinstance(shape, Circle):
            path.circle(shape.centre[0], -shape.centre[1], shape.radius)
        else:
            for place, (x, y) in enumerate(shape.points):
                (path.lineTo if place else path.moveTo)(x, -y)
            if shape.closed:
                path.close()
        self._ink(shape.fill, shape.stroke, shape.width, shape.dashes if isinstance(shape, Path) else ())
        self._canvas.drawPath(path, stroke=bool(shape.stroke), fill=bool(shape.fill))

    def _ink(self, fill: str | None, stroke: str | None, width: float, dashes: Sequence[float] = ()) -> None:
        """A grey is stated as one, or a press would mix it from all its inks."""
        canvas = self._canvas
        inks = (
            (fill, canvas.setFillGray, canvas.setFillColor),
            (stroke, canvas.setStrokeGray, canvas.setStrokeColor),
        )
        for colour, set_grey, set_colour in inks:
            if colour and colour[1:] == colour[1:3] * 3:
                set_grey(int(colour[1:3], 16) / 255)
            elif colour:
                set_colour(colour)
        if stroke:
            canvas.setLineWidth(width)
            canvas.setDash([*dashes])

"""Pages as lists of text and pictures, so that all can be numbered before any is drawn.

Places are in points from the top left corner of a page's text area.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from nonet.drawing.book.plan import Design, Labels
from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.fonts import Fonts
from nonet.drawing.paper import Area, paper_size
from nonet.drawing.shapes import Label, Layer, Path, Point, Scene
from nonet.drawing.text import shown, wrapped
from nonet.errors import NonetError
from nonet.messages import quoted

BLACK, GREY = "#000000", "#555555"
LEADING = 1.45
_MARGINS = 54, 36, 66, 50
"""Inner, outer, head and foot. The binding takes some of the inner one. Under A5 they shrink."""
_SMALLEST_SHARE = 0.55


class Picture(NamedTuple):
    scene: Scene
    origin: Point
    cell: float


@dataclass
class Page:
    head: str | None = None
    """Without one, the page has no number either."""
    items: list[Label | Picture] = field(default_factory=list)
    entries: list[tuple[int, str, str]] = field(default_factory=list)
    """For the contents: the level, heading and range of puzzles of whatever starts here."""
    has_example: bool = False


class Typesetter:
    """Sets one run of pages, from top to bottom."""

    def __init__(self, design: Design, fonts: Fonts, labels: Labels, check: Callable[[], None]) -> None:
        self.design, self.fonts, self.labels, self.check = design, fonts, labels, check
        width, height = paper_size(design.paper)
        share = min(1, width / 419, height / 595)
        self.inner, self.outer, head, foot = (margin * max(share, 0.7) for margin in _MARGINS)
        self.area = Area(self.inner, head, width - self.inner - self.outer, height - head - foot)
        self.size = 16 if design.large_print else min(11.5, max(8, 5.5 + self.area.width / 85))
        """That of ordinary text."""
        self.pages: list[Page] = []
        self.y = 0.0

    def turn(self, head: str | None = None, *, to_right_hand: bool = False) -> Page:
        if to_right_hand and len(self.pages) % 2:
            self.pages.append(Page())
        self.pages.append(Page(head))
        self.y = 0
        return self.pages[-1]

    def need(self, height: float) -> None:
        """Go on to the next page unless this much is left of this one."""
        if self.y and self.y + height > self.area.height:
            self.turn(self.pages[-1].head)

    def write(
        self,
        text: str,
        at: Point,
        size: float,
        *,
        anchor: float = 0,
        bold: bool = False,
        fill: str = BLACK,
        room: float | None = None,
    ) -> float:
        """A line that starts at `at`, or with `anchor` 1 ends there, and shrinks to fit. Gives its width."""
        text, room = shown(text), self.area.width if room is None else room
        width = self.fonts.width(text, size, bold)
        if (share := min(1, room / (width or 1))) < _SMALLEST_SHARE:
            raise NonetError(f"{quoted(text)} is too long for its place; shorten it, or use larger pages")
        start = at[0] - anchor * width * share, at[1]
        self.pages[-1].items.append(Label(start, text, size * share, fill, bold, centred=False))
        return width * share

    def lines(self, text: str, size: float, room: float, bold: bool = False) -> list[str]:
        measure = partial(self.fonts.width, bold=bold)
        paragraphs = (wrapped(shown(paragraph), size, room, measure) for paragraph in text.splitlines())
        return [line for paragraph in paragraphs for line in [*paragraph] or [""]]

    def paragraph(
        self,
        text: str,
        scale: float = 1,
        *,
        anchor: float = 0,
        indent: float = 0,
        bold: bool = False,
        after: float = 0.6,
    ) -> None:
        """`scale` and `after` are multiples of the size of ordinary text."""
        size, room = scale * self.size, self.area.width - indent
        step = size * (LEADING if scale < 1.5 else 1.25)
        for line in self.lines(text, size, room, bold):
            self.need(step)
            self.write(line, (indent + anchor * room, self.y + step / 2), size, anchor=anchor, bold=bold)
            self.y += step
        self.y += after * self.size

    def rule(self, y: float, width: float = 0.5, inset: float = 0) -> None:
        """A line across the page."""
        line = Path(Layer.GRID, [(inset, y), (self.area.width - inset, y)], BLACK, width)
        self.place(Scene([line], 0, 0, 0, 0), (0, 0), 1)

    def leader(self, start: Point, end: float) -> None:
        """Dots that lead the eye along a line."""
        dots = Path(Layer.GRID, [(end, start[1]), start], GREY, 0.9, dashes=(0.01, 4))
        self.place(Scene([dots] * (start[0] < end), 0, 0, 0, 0), (0, 0), 1)

    def scene(self, figure: Figure) -> Scene:
        return laid_out(figure._replace(in_print=self.labels), self.check)

    def place(self, scene: Scene, origin: Point, cell: float) -> None:
        self.pages[-1].items.append(Picture(scene, origin, cell))

"""A puzzle book: a title page with the contents, sections of numbered puzzles, and the answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.marks import GREY
from nonet.drawing.pdf import Area, Pages
from nonet.drawing.shapes import FAINT, Scene
from nonet.drawing.text import fitted, shown, wrapped
from nonet.rules import Cage

_INNER_MARGIN, _OUTER_MARGIN = 54, 36
"""In points. The binding takes some of the inner one."""
_HEAD, _FOOT = 66, 50
_MOST_HEAD_LINES = 3
_PAGE_LOADS = (12, 9, 6, 4, 2, 1)
_CELL_TO_WRITE_IN, _CELL_TO_READ = 22.5, 10.5
_CELL_WITH_A_CAGE = 25
"""In a smaller cell, the total of a cage is under 6 points."""


class Section(NamedTuple):
    heading: str
    figures: Sequence[Figure]
    """Each with its solution."""


class _Part(NamedTuple):
    """A section or the answers, laid out."""

    heading: str
    scenes: Sequence[Scene]
    first_number: int
    per_page: int

    @property
    def page_count(self) -> int:
        return ceil(len(self.scenes) / self.per_page)


def book_document(
    sections: Iterable[Section], title: str, paper: str, per_page: int | None, check: Callable[[], None]
) -> bytes:
    """Without `per_page`, a page takes as many puzzles as leave cells large enough to write in.

    `sections` is read only once it is known that a PDF can be made.
    """
    pages = Pages(paper, shown(title))
    area = _text_area(pages, 1)
    head = fitted(title, 9, 0.6 * area.width, _MOST_HEAD_LINES)
    below_title = _write_title(pages, area, title)
    parts = list(_parts(sections, area, per_page, check))
    _write_contents(pages, area, parts, below_title)
    page = 2
    for part in parts:
        pages.bookmark(part.heading)
        for start in range(0, len(part.scenes), part.per_page):
            area = _text_area(pages, page)
            _head_and_foot(pages, area, head, part.heading, page)
            for scene, slot in zip(part.scenes[start:], area.slots(part.per_page), strict=False):
                pages.draw(scene, slot, check)
            pages.turn()
            page += 1
    return pages.finished()


def _parts(
    sections: Iterable[Section], area: Area, per_page: int | None, check: Callable[[], None]
) -> Iterator[_Part]:
    answers: list[Scene] = []
    for heading, figures in sections:
        first = len(answers) + 1
        puzzles = []
        for number, figure in enumerate(figures, first):
            caption = f"{number}. {figure.title}" if figure.title else str(number)
            puzzles.append(laid_out(figure._replace(title=caption, solution=None), check))
            answers.append(laid_out(figure._replace(title=str(number), in_miniature=True), check))
        has_cages = any(isinstance(rule, Cage) for figure in figures for rule in figure.board.rules)
        cell = _CELL_WITH_A_CAGE if has_cages else _CELL_TO_WRITE_IN
        yield _Part(heading, puzzles, first, per_page or _page_load(puzzles, area, cell))
    yield _Part("Answers", answers, 1, _page_load(answers, area, _CELL_TO_READ))


def _page_load(scenes: Sequence[Scene], area: Area, smallest_cell: float) -> int:
    for load in _PAGE_LOADS:
        if min(map(area.slots(load)[0].cell_size, scenes)) >= smallest_cell:
            return load
    return 1


def _text_area(pages: Pages, page: int) -> Area:
    """Odd pages are on the right, and so are bound on their left."""
    left = _INNER_MARGIN if page % 2 else _OUTER_MARGIN
    return Area(left, _HEAD, pages.width - _INNER_MARGIN - _OUTER_MARGIN, pages.height - _HEAD - _FOOT)


def _head_and_foot(pages: Pages, area: Area, head: tuple[list[str], float], heading: str, page: int) -> None:
    """`head` is the lines of the book's title, and their size."""
    edges, outer = (area.left, area.left + area.width), page % 2
    pages.write(heading, edges[outer], area.top - 22, 14, anchor=outer, bold=True)
    lines, size = head
    for number, line in enumerate(reversed(lines)):
        y = area.top - 20 - 1.25 * size * number
        pages.write(line, edges[1 - outer], y, size, anchor=1 - outer, fill=FAINT)
    pages.rule(*edges, area.top - 9, FAINT)
    pages.write(str(page), edges[outer], area.top + area.height + 14, 9, anchor=outer)


def _write_title(pages: Pages, area: Area, title: str) -> float:
    """Returns the height at which the page goes on."""
    size, room = area.width / 14, 0.92 * area.width
    lines = [*wrapped(shown(title), size, room)]
    if len(lines) > 3:
        lines = [*wrapped(shown(title), size := 0.6 * size, room)]
    y = 0.25 * pages.height
    for line in lines:
        pages.write(line, area.left + area.width / 2, y, size, anchor=0.5, bold=True)
        y += 14 / 11 * size
    return y


def _write_contents(pages: Pages, area: Area, parts: Sequence[_Part], y: float) -> None:
    middle, count = area.left + area.width / 2, len(parts[-1].scenes)
    pages.write(f"{count:,} puzzle{'s' * (count > 1)}", middle, y + 6, 13, anchor=0.5, fill=FAINT)
    left, right, y, page = middle - 120, middle + 120, 0.55 * pages.height, 2
    for part in parts:
        last = part.first_number + len(part.scenes) - 1
        pages.write(part.heading, left, y, 11, bold=True)
        if part is not parts[-1]:
            numbers = f"puzzles {part.first_number}–{last}" if last > part.first_number else f"puzzle {last}"
            pages.write(numbers, left + 85, y, 10, fill=FAINT)
        pages.write(str(page), right, y, 11, anchor=1)
        pages.rule(left, right, y + 11, GREY)
        y, page = y + 24, page + part.page_count
    pages.turn()

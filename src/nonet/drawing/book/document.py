"""A book's pages in their order, numbered and drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from nonet.drawing.book import front_matter
from nonet.drawing.book.grids import Numbered, set_answers, set_puzzles, span
from nonet.drawing.book.kinds import sentences, shared_sentences
from nonet.drawing.book.plan import Chapter, Design, Labels
from nonet.drawing.book.rules_page import set_heading, set_rules
from nonet.drawing.book.typesetting import GREY, Page, Picture, Typesetter
from nonet.drawing.fonts import Fonts
from nonet.drawing.pdf import Pages
from nonet.drawing.shapes import Label
from nonet.drawing.text import fitted, shown

_MOST_HEAD_LINES = 3
_HEAD_SIZE = 8.5


def book_document(
    chapters: Iterable[Chapter], design: Design, labels: Labels, check: Callable[[], None]
) -> bytes:
    """`chapters` is read only once it is known that the user's own words can be set."""
    fonts = Fonts(design.font)
    front, body = (Typesetter(design, fonts, labels, check) for _ in range(2))
    running_title = fitted(
        " ".join(design.title.split()), _HEAD_SIZE, 0.45 * body.area.width, _MOST_HEAD_LINES
    )
    for text in filter(None, (design.title, design.subtitle, design.author, design.copyright)):
        front.lines(text, 1, front.area.width)
    count = _set_body(body, chapters)
    front_matter.set_title_page(front, count)
    front_matter.set_copyright_page(front)
    before = len(front.pages)
    front_matter.set_contents(front, body.pages, 1)  # Only to learn its length.
    length = len(front.pages) + len(front.pages) % 2
    del front.pages[before:]
    front_matter.set_contents(front, body.pages, length + 1)
    pages = [*_even(front.pages), *_even(body.pages)]
    for number, page in enumerate(pages, 1):
        if page.head is not None:
            body.pages = [page]
            _set_head_and_foot(body, page.head, running_title, number)
    return _drawn(pages, body)


def _even(pages: list[Page]) -> list[Page]:
    return pages + [Page()] * (len(pages) % 2)


def _set_body(setter: Typesetter, chapters: Iterable[Chapter]) -> int:
    """A chapter's first section starts with its rules. Gives the number of puzzles."""
    puzzles: list[Numbered] = []
    for chapter in chapters:
        figures = [figure for section in chapter.sections for figure in section.figures]
        heading, told = setter.labels(chapter.heading), shared_sentences(figures)
        is_graded = any(section.grade for section in chapter.sections)
        numbers = "" if is_graded else span(len(puzzles) + 1, len(puzzles) + len(figures))
        opening = setter.turn("", to_right_hand=True)
        opening.entries.append((0, heading, numbers))
        set_rules(setter, chapter, told, any({*sentences(figure)} - {*told} for figure in figures))
        for place, (grade, own, per_page) in enumerate(chapter.sections):
            if place:
                setter.pages[:] = _even(setter.pages)
            start, first = len(setter.pages), len(puzzles) + 1
            puzzles += map(Numbered._make, enumerate(own, first))
            name = setter.labels(grade) if grade else None
            head = " · ".join(filter(None, [heading, name]))
            set_puzzles(setter, puzzles[first - 1 :], head, grade, told, per_page or setter.design.per_page)
            if is_graded:
                entry = 1, name or setter.labels("More puzzles"), span(first, len(puzzles))
                (setter.pages[start] if place else opening).entries.append(entry)
    setter.turn("", to_right_hand=True).entries.append((0, setter.labels("Answers"), ""))
    set_heading(setter, setter.labels("Answers"))
    set_answers(setter, puzzles)
    return len(puzzles)


def _set_head_and_foot(setter: Typesetter, head: str, title: tuple[list[str], float], number: int) -> None:
    """The head and the page number stand at the outer edge. `title` is its lines and their size."""
    width, outer = setter.area.width, number % 2
    size = 14 if setter.design.large_print else _HEAD_SIZE
    setter.write(str(number), (outer * width, setter.area.height + 12 + size / 2), size, anchor=outer)
    if head:
        lines, title_size = title
        taken = 0.0
        for place, line in enumerate(lines, 1 - len(lines)):
            at = (1 - outer) * width, 1.25 * title_size * place - 22
            taken = max(taken, setter.write(line, at, title_size, anchor=1 - outer, fill=GREY))
        setter.write(
            head, (outer * width, -18 - size / 2), size, anchor=outer, bold=True, room=width - taken - 8
        )
        setter.rule(-13)


def _drawn(pages: Sequence[Page], setter: Typesetter) -> bytes:
    design = setter.design
    pdf = Pages(design.paper, setter.fonts, shown(design.title), shown(design.author or ""))
    setter.fonts.prepare(_texts(pages))
    for number, page in enumerate(pages, 1):
        # Odd pages are on the right, and so are bound on their left.
        left, top = setter.inner if number % 2 else setter.outer, setter.area.top
        for level, heading, _ in page.entries:
            pdf.bookmark(shown(heading), level)
        for item in page.items:
            if isinstance(item, Picture):
                pdf.draw(item.scene, (left + item.origin[0], top + item.origin[1]), item.cell, setter.check)
            else:
                pdf.write(item._replace(at=(left + item.at[0], top + item.at[1])))
        if page.has_example:
            pdf.mark_as_example()
        pdf.turn()
    return pdf.finished()


def _texts(pages: Sequence[Page]) -> Iterator[str]:
    for item in chain.from_iterable(page.items for page in pages):
        shapes = item.scene.shapes if isinstance(item, Picture) else [item]
        yield from (shape.text for shape in shapes if isinstance(shape, Label))

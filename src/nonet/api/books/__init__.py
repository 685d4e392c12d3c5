"""Puzzles as a printable book."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nonet.api.books.chapters import Compiler
from nonet.api.books.files import read_book
from nonet.api.books.sections import BookSection
from nonet.api.pictures import check_page
from nonet.deadline import Deadline, Timeout
from nonet.drawing.book.document import book_document
from nonet.drawing.book.plan import Design, Labels
from nonet.drawing.fonts import FontFile
from nonet.generation.seeds import Seed
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

__all__ = ["BookSection", "book", "book_of", "read_book"]


def book(
    puzzles: Any,
    *,
    title: str = "Sudoku",
    subtitle: str | None = None,
    author: str | None = None,
    copyright: str | None = None,
    paper: str = "a4",
    per_page: int | None = None,
    large_print: bool = False,
    font: FontFile | None = None,
    labels: Mapping[str, str] | None = None,
    graded: bool = True,
    seed: Seed = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> bytes:
    """A PDF in one ink: front matter, a chapter for each kind with a section for each grade, and answers.

    Args:
        puzzles: Your own, each with exactly one solution; or a list of BookSection, which can order new ones.
        title: For the title page and the head of each page.
        subtitle: For the title page.
        author: For the title page and the copyright page.
        copyright: The text of the copyright page, in place of the usual notice.
        paper: A name such as `a4` or `letter`, or a width and a height such as `6x9in` or `182x257mm`.
        per_page: By default a page takes as many puzzles of a kind as leave room to write.
        large_print: Larger text, puzzles and answers.
        font: A TrueType or OpenType file, for text in any script that is set from left to right.
        labels: Your own words for the book's English phrases.
        graded: If false, your puzzles keep their order, in one section.
        seed: For new puzzles.
        backend: Solves and grades the puzzles.
        timeout: For the whole book.
    """
    deadline = Deadline(timeout)
    if isinstance(puzzles, BookSection):
        puzzles = [puzzles]
    is_planned = isinstance(puzzles, list | tuple) and any(isinstance(item, BookSection) for item in puzzles)
    sections = puzzles if is_planned else [BookSection(puzzles=puzzles, graded=graded)]
    design = Design(title, subtitle, author, copyright, paper, per_page, large_print, font)
    return book_of(sections, design, Labels(labels), seed, choose_backend(backend), deadline)


def book_of(
    sections: Sequence[BookSection],
    design: Design,
    labels: Labels,
    seed: Seed,
    backend: Backend,
    deadline: Deadline,
    advance: Callable[[], None] = lambda: None,
) -> bytes:
    """`book`. It calls `advance` for each puzzle, and leaves the phrases that it used in `labels`."""
    for per_page in (design.per_page, *(getattr(section, "per_page", None) for section in sections)):
        check_page(design.paper, 1 if per_page is None else per_page)
    chapters = Compiler(seed, backend, deadline, advance).chapters(sections)
    document = book_document(chapters, design, labels, deadline.check)
    labels.warn_of_near_misses()
    return document

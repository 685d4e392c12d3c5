"""Puzzles as a printable book."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from nonet.analysis.progress import Game
from nonet.analysis.steps import rating_with_rules
from nonet.api.pictures import boards_in, check_page
from nonet.board import Board
from nonet.deadline import Deadline, Timeout
from nonet.drawing import Figure
from nonet.drawing.book import Section, book_document
from nonet.errors import MultipleSolutions, NonetWarning, ParseError, Unsolvable
from nonet.generation.to_order import class_of
from nonet.literals import Paper
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import GRADES

_UNGRADED = "puzzles"


def book(
    puzzles: Any,
    *,
    title: str = "Sudoku",
    paper: Paper = "a4",
    per_page: int | None = None,
    graded: bool = True,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> bytes:
    """A PDF with a `title` page, the puzzles numbered in a section for each grade, and then their answers.

    `paper` is `a4`, `letter`, `a5` or `6x9`. By default a page takes as many puzzles as leave room to write.
    Without `graded` they keep their order, in one section. Each must have exactly one solution.
    """
    deadline = Deadline(timeout)
    check_page(paper, 1 if per_page is None else per_page)
    figures = map(
        Figure, map(Board.parse, puzzles) if isinstance(puzzles, Iterator) else boards_in(puzzles, deadline)
    )
    return book_of(figures, title, paper, per_page, graded, choose_backend(backend), deadline)


def book_of(
    figures: Iterable[Figure],
    title: str,
    paper: str,
    per_page: int | None,
    graded: bool,
    backend: Backend,
    deadline: Deadline,
) -> bytes:
    """`book`, for puzzles with their titles and symbols."""
    return book_document(
        _sections(figures, graded, backend, deadline), title, paper, per_page, deadline.check
    )


def _sections(
    figures: Iterable[Figure], graded: bool, backend: Backend, deadline: Deadline
) -> Iterator[Section]:
    sections: dict[str, list[Figure]] = {heading: [] for heading in (*GRADES, _UNGRADED)}
    classes: dict[Board, int] = {}
    for number, figure in enumerate(figures, 1):
        try:
            solution = checked.solution(backend, figure.board, deadline, unique=True)
        except (Unsolvable, MultipleSolutions) as error:
            error.args = (f"puzzle {number}: {error}",)
            raise
        if (first := classes.setdefault(class_of(figure.board, deadline), number)) != number:
            warnings.warn(
                f"puzzle {number} is essentially the same as puzzle {first}", NonetWarning, stacklevel=1
            )
        heading = _grade(Game(figure.board, None, backend, deadline)) if graded else _UNGRADED
        sections[heading].append(figure._replace(solution=solution))
    if not classes:
        raise ParseError("no puzzle for the book")
    yield from (Section(heading.capitalize(), listed) for heading, listed in sections.items() if listed)


def _grade(game: Game) -> str:
    """The top grade has no upper end, so its puzzles need not be rated to theirs."""
    *_, below_the_top, top = GRADES
    rating = rating_with_rules(game, GRADES[below_the_top][1])
    return rating.grade if rating else top

"""Drawing puzzles."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, overload

from nonet.analysis.candidates import true_candidates
from nonet.analysis.conflicts import find_conflict
from nonet.analysis.grid_steps import GridStep
from nonet.analysis.progress import basic_candidates
from nonet.analysis.step_pictures import step_figure, walkthrough_figures
from nonet.board import Board
from nonet.deadline import Deadline, Timeout, paced
from nonet.drawing import Figure
from nonet.drawing.figure import symbols_of
from nonet.drawing.fonts import FontFile
from nonet.drawing.paper import paper_size
from nonet.drawing.pdf import pdf_document
from nonet.drawing.svg import svg_parts
from nonet.drawing.walkthrough import walkthrough_document
from nonet.errors import ParseError
from nonet.rules.description import description
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

View = Literal["puzzle", "solution", "candidates", "conflict", "pencilmarks"]
VIEWS = ("puzzle", "solution", "candidates", "conflict", "pencilmarks")
FORMATS = ("svg", "pdf")
PER_PAGE = 6


@overload
def render(
    puzzles: Any,
    *,
    to: Literal["svg", "html"] = ...,
    show: View = ...,
    title: str | Sequence[str | None] | None = ...,
    describe: bool = ...,
    backend: str | Backend | None = ...,
    timeout: Timeout = ...,
) -> str: ...


@overload
def render(
    puzzles: Any,
    *,
    to: Literal["pdf"],
    show: View = ...,
    title: str | Sequence[str | None] | None = ...,
    describe: bool = ...,
    per_page: int = ...,
    paper: str = ...,
    font: FontFile | None = ...,
    backend: str | Backend | None = ...,
    timeout: Timeout = ...,
) -> bytes: ...


def render(
    puzzles: Any,
    *,
    to: Literal["svg", "html", "pdf"] = "svg",
    show: View = "puzzle",
    title: str | Sequence[str | None] | None = None,
    describe: bool = False,
    per_page: int = PER_PAGE,
    paper: str = "a4",
    font: FontFile | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> str | bytes:
    """One puzzle, or a list of them, as the text of an SVG or the bytes of a PDF.

    `show` adds the solution, the true candidates, the conflict of a puzzle without a solution, or ordinary
    pencil marks. A Step or several are drawn in the same way, and `to="html"` makes a walk-through of them.
    `title` is one for every puzzle, or a list with one for each. `describe` puts the rules below each.
    `paper` and `font` are as for `book`.
    """
    deadline = Deadline(timeout)
    _check_choice("to", to, (*FORMATS, "html"))
    _check_choice("show", show, VIEWS)
    check_page(paper, per_page)
    puzzles = list(paced(puzzles, deadline.check)) if isinstance(puzzles, Iterator) else puzzles
    steps = [puzzles] if isinstance(puzzles, GridStep) else puzzles
    if isinstance(steps, list | tuple) and steps and all(isinstance(step, GridStep) for step in steps):
        if show != "puzzle" or not isinstance(title, str | None):
            raise ParseError("steps are drawn without show, and with one title at most")
        return steps_document(
            steps, to, title, per_page=per_page, paper=paper, check=deadline.check, font=font
        )
    if to == "html":
        raise ParseError("html is for a walk-through of one step or more, as nonet.steps(puzzle) gives them")
    boards = boards_in(puzzles, deadline)
    titles = [title] * len(boards) if title is None or isinstance(title, str) else list(title)
    if len(titles) != len(boards):
        raise ParseError(f"{len(titles)} titles for {len(boards)} puzzles")
    figures = [showing(Figure(*pair), show, backend, deadline) for pair in zip(boards, titles, strict=True)]
    return document(
        [*map(described, figures)] if describe else figures, to, per_page, paper, deadline.check, font
    )


def check_page(paper: str, per_page: int) -> None:
    paper_size(paper)
    if operator.index(per_page) < 1:
        raise ParseError(f"per_page must be 1 or more, not {per_page}")


def _check_choice(name: str, value: str, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise ParseError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def showing(figure: Figure, show: View, backend: str | Backend | None, deadline: Deadline) -> Figure:
    """The figure, with whatever has to be searched for."""
    board = figure.board
    if show == "solution":
        return figure._replace(solution=checked.solution(choose_backend(backend), board, deadline))
    if show == "candidates":
        candidates = true_candidates(choose_backend(backend), board, deadline)
        if not candidates[0]:
            raise checked.unsolvable(board)
        return figure._replace(candidates=candidates)
    if show == "pencilmarks":
        return figure._replace(candidates=basic_candidates(board))
    if show == "conflict" and (conflict := find_conflict(choose_backend(backend), board, deadline)):
        marked = conflict.cells + conflict.pencilmarks
        return figure._replace(marked=marked, marked_rules=conflict.rules, ringed=conflict.suspects)
    return figure


def described(figure: Figure) -> Figure:
    """The figure over its rules."""
    return figure._replace(caption=description(figure.board, symbols=symbols_of(figure)), is_described=True)


def document(
    figures: Sequence[Figure],
    to: str,
    per_page: int = PER_PAGE,
    paper: str = "a4",
    check: Callable[[], None] = lambda: None,
    font: FontFile | None = None,
) -> str | bytes:
    if not figures:
        raise ParseError("no puzzle to draw")
    if to == "html":
        return walkthrough_document(figures, "Sudoku")
    return (
        pdf_document(figures, per_page, paper, check, font)
        if to == "pdf"
        else "".join(svg_parts(figures, check))
    )


def steps_document(
    steps: Sequence[GridStep],
    to: str,
    title: str | None,
    *,
    ending: str | None = None,
    alphabet: str | None = None,
    per_page: int = PER_PAGE,
    paper: str = "a4",
    check: Callable[[], None] = lambda: None,
    font: FontFile | None = None,
) -> str | bytes:
    """A walk-through, or a picture of each step. `ending` says why the steps stop short."""
    if to == "html":
        return walkthrough_document(
            walkthrough_figures(steps, ending, alphabet), title or "Sudoku, step by step", check
        )
    numbers = range(1, len(steps) + 1) if len(steps) > 1 else [None]
    figures = [step_figure(step, number, alphabet) for step, number in zip(steps, numbers, strict=True)]
    if title:
        figures = [figure._replace(title=f"{title}: {figure.title}") for figure in figures]
    return document(figures, to, per_page, paper, check, font)


def boards_in(puzzles: Any, deadline: Deadline) -> list[Board]:
    """A list is one puzzle if it reads as one, as a list of rows does."""
    if isinstance(puzzles, str | bytes | dict) or not isinstance(puzzles, Iterable):
        return [Board.parse(puzzles)]
    if all(isinstance(item, Board) for item in puzzles):
        return list(puzzles)
    try:
        return [Board.parse(puzzles)]
    except ParseError as as_one:
        boards = []
        for number, item in enumerate(puzzles, 1):
            deadline.check()
            try:
                boards.append(Board.parse(item))
            except ParseError as error:
                raise (ParseError(f"puzzle {number}: {error}") if boards else as_one) from None
        return boards

"""Solving and validating one puzzle."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, overload

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline, Timeout, within
from nonet.errors import ParseError, TimeLimit
from nonet.formats.reading import parse_with_form
from nonet.formats.syntax.cells import plain_line
from nonet.limits import check_threads
from nonet.native.packed import CLASSIC
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend
from nonet.solvers.threads import searching_on
from nonet.validator import Clash

Puzzle = TypeVar("Puzzle")

MANY_SOLUTIONS = 1000
_PATIENCE = 5
_NO_LIMIT = 2**62


@overload
def solve(
    puzzle: Mapping[str, Any],
    *,
    unique: bool = ...,
    threads: int | None = ...,
    backend: str | Backend | None = ...,
    timeout: Timeout = ...,
) -> str: ...


@overload
def solve(
    puzzle: Puzzle,
    *,
    unique: bool = ...,
    threads: int | None = ...,
    backend: str | Backend | None = ...,
    timeout: Timeout = ...,
) -> Puzzle: ...


def solve(
    puzzle: Any,
    *,
    unique: bool = False,
    threads: int | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Any:
    """A solution, in the form that the puzzle came in; for a dict, a line. The puzzle is not changed.

    Raises Unsolvable if there is none, and with `unique`, MultipleSolutions if there are several.

    Args:
        threads: For a search that proves slow; by default one a core. If the puzzle has several solutions,
            only with 1 is it sure to give the same one each time.
    """
    if threads is not None:
        check_threads(threads)
    deadline = None if timeout is None else Deadline(timeout)
    solver = choose_backend(backend)
    if isinstance(puzzle, Board):
        return checked.solution(solver, puzzle, deadline or Deadline(), unique=unique, threads=threads)
    answer = _solved_as_text(puzzle, solver, unique, deadline)
    if answer is None:
        board, in_same_form = within(deadline, parse_with_form, puzzle)
        answer = in_same_form(
            checked.solution(solver, board, deadline or Deadline(), unique=unique, threads=threads)
        )
    return answer


def _solved_as_text(puzzle: Any, backend: Backend, unique: bool, deadline: Deadline | None) -> Any:
    """The answer to a plain 9x9 if the backend can do without a Board, which costs more than the search."""
    line = plain_line(puzzle)
    answer = line and (path := backend.fast_path(CLASSIC)) and path.solve_line(line, unique, deadline)
    if answer and type(puzzle) is list:
        return [answer[start : start + 9] for start in range(0, 81, 9)]
    return answer


def solve_in_place(
    grid: list[list[Any]], *, backend: str | Backend | None = None, timeout: Timeout = None
) -> None:
    """Fill the blanks of `grid`, a list of lists. On any error it is left untouched."""
    if not isinstance(grid, list) or not all(isinstance(row, list) for row in grid):
        raise ParseError("solve_in_place needs a list of lists; solve takes any other form")
    if len({id(row) for row in grid}) < len(grid):
        raise ParseError("the same list stands for several rows, as after [row] * 9; copy each row")
    for row, solved in zip(grid, solve(grid, backend=backend, timeout=timeout), strict=True):
        row[:] = solved


def is_valid(puzzle: Any) -> bool:
    """Whether the filled cells are free of clashes. A valid puzzle may still have no solution."""
    return next(validator.clashes(checked.settle(Board.parse(puzzle), Deadline())), None) is None


def find_clashes(puzzle: Any) -> list[Clash]:
    """Every clash among the filled cells."""
    return list(validator.clashes(checked.settle(Board.parse(puzzle), Deadline())))


def is_solution(answer: Any, puzzle: Any) -> bool:
    """Whether the answer is complete, keeps the puzzle's givens and obeys all of its rules."""
    from nonet.formats.building.answers import mismatch

    board = Board.parse(puzzle)
    layout = None if board.layout.is_square else board.layout.grid  # By itself, a 0 would pass for a blank.
    grid = answer if isinstance(answer, Board) else Board.parse(answer, layout=layout)
    return not mismatch(grid, board) and checked.fault(grid.cells, board) is None


def count_solutions(
    puzzle: Any,
    *,
    limit: int | None = None,
    threads: int | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> int:
    """The exact number of solutions, or `limit` if there are at least that many.

    With neither `limit` nor `timeout`, a count that passes 1,000 gets five more seconds. It then raises
    TimeLimit, whose `found` is a lower bound.

    Args:
        threads: For a search that proves slow; by default one a core.
    """
    if limit is not None and operator.index(limit) < 0:
        raise ValueError(f"limit must be zero or more, not {limit}")
    deadline = Deadline(timeout)
    solver, board = choose_backend(backend), within(deadline, Board.parse, puzzle)

    def count(most: int, until: Deadline) -> int:
        with searching_on(threads):
            return checked.count(solver, board, most, until)

    if limit is not None or timeout is not None:
        return count(_NO_LIMIT if limit is None else int(limit), deadline)
    if (few := count(MANY_SOLUTIONS, deadline)) < MANY_SOLUTIONS:
        return few
    try:
        return count(_NO_LIMIT, Deadline(_PATIENCE))
    except TimeLimit as error:
        advice = f"too many solutions to count in {_PATIENCE} s (pass limit=, or a longer timeout=)"
        raise TimeLimit(advice).after_finding(max(error.found, few)) from None


def iter_solutions(
    puzzle: Any, *, backend: str | Backend | None = None, timeout: Timeout = None
) -> Iterator[Board]:
    """Each solution in turn, found only when asked for. `timeout` runs from this call."""
    deadline = Deadline(timeout)
    return checked.solutions(choose_backend(backend), within(deadline, Board.parse, puzzle), None, deadline)

"""How hard puzzles are for a person."""

from __future__ import annotations

from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Any

from nonet.board import Board
from nonet.deadline import Deadline, Timeout, within
from nonet.errors import MultipleSolutions, Unsolvable
from nonet.limits import check_threads
from nonet.native.missing import warn_if_slow
from nonet.native.packed import CLASSIC
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import Rating, grid_values, rate_board

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["Rating", "rate", "rate_many"]


def rate(puzzle: Any, *, backend: str | Backend | None = None, timeout: Timeout = None) -> Rating:
    """How hard the puzzle is. Raises Unsolvable or MultipleSolutions unless it has exactly one solution."""
    deadline = Deadline(timeout)
    rating = rating_of(within(deadline, Board.parse, puzzle), choose_backend(backend), deadline)
    assert rating is not None
    return rating


def rate_many(
    puzzles: Any,
    *,
    ceiling: float = inf,
    threads: int | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> NDArray[np.float64]:
    """The rating of each puzzle, in the forms that `solve_many` takes. NaN where one is not unique.

    The work on a puzzle stops once it is known to be above the `ceiling`, and its value is then infinite.
    Classic 9x9 uses `threads` threads, by default one a core. `timeout` covers reading and rating all.
    """
    import numpy as np

    from nonet.api.batch import solve_many
    from nonet.api.stacks import stack_puzzles

    if not ceiling >= 0:
        raise ValueError(f"ceiling must be a rating of 0 or more, not {ceiling!r}")
    check_threads(threads)
    deadline, solver = Deadline(timeout), choose_backend(backend)
    stack = stack_puzzles(puzzles, deadline)
    warn_if_slow(len(stack.cells))
    values = np.full(len(stack.cells), np.nan)
    is_plain = np.full(len(values), stack.layout == CLASSIC)
    is_plain[list(stack.special)] = False
    if len(plain := np.flatnonzero(is_plain)):
        counts = solve_many(stack.cells[plain], threads=threads, backend=solver, timeout=deadline).counts
        unique = plain[counts == 1]
        values[unique] = grid_values(stack.cells[unique].tobytes(), deadline, ceiling, threads)
    for number in np.flatnonzero(~is_plain).tolist():
        with suppress(Unsolvable, MultipleSolutions):
            rating = rating_of(stack.board(number), solver, deadline, ceiling)
            values[number] = rating.value if rating else inf
    return values


def rating_of(board: Board, backend: Backend, deadline: Deadline, ceiling: float = inf) -> Rating | None:
    """The rating, or None if it is above the ceiling."""
    solution = checked.solution(backend, board, deadline, unique=True)
    if not board.rules:
        return rate_board(board, solution.cells, deadline, ceiling)

    from nonet.analysis.progress import Game  # A classic puzzle needs neither.
    from nonet.analysis.steps import rating_with_rules

    game = Game(board, None, backend, deadline)
    game.solutions = [solution]
    return rating_with_rules(game, ceiling)

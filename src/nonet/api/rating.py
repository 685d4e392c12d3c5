"""How hard puzzles are for a person."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import Rating, rate_board

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["Rating", "rate", "rate_many"]


def rate(puzzle: Any, *, backend: str | Backend | None = None, timeout: float | None = None) -> Rating:
    """How hard the puzzle is. Raises Unsolvable or MultipleSolutions unless it has exactly one solution."""
    deadline, board = Deadline(timeout), Board.parse(puzzle)
    solution = checked.solution(choose_backend(backend), board, deadline, unique=True)
    rating = rate_board(board, solution.cells, deadline)
    assert rating is not None
    return rating


def rate_many(
    puzzles: Any,
    *,
    threads: int | None = None,
    backend: str | Backend | None = None,
    timeout: float | None = None,
) -> NDArray[np.float64]:
    """The rating of each puzzle, in the forms that `solve_many` takes. NaN where one is not unique."""
    import numpy as np

    from nonet.api.batch import solve_many
    from nonet.api.stacks import stack_puzzles

    deadline = Deadline(timeout)
    stack = stack_puzzles(puzzles, deadline)
    boards = [stack.board(number) for number in range(len(stack.cells))]
    solved = solve_many(boards, threads=threads, backend=backend, timeout=timeout)
    values = np.full(len(boards), np.nan)
    for number in np.flatnonzero(solved.counts == 1):
        if rating := rate_board(boards[number], solved.solutions[number].tolist(), deadline):
            values[number] = rating.value
    return values

"""Many small questions about one board: is there a solution in which this cell avoids those digits?"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.solvers import checked
from nonet.solvers.protocol import Backend

Digits = Sequence[int]
"""A digit for each cell, 0 where it is empty."""


class Prober:
    """Puts each question to a backend as a board of its own."""

    def __init__(self, backend: Backend, board: Board, deadline: Deadline) -> None:
        self.backend = backend
        self.board = board
        self.deadline = deadline

    def avoiding(self, givens: Digits, index: int, digits: Collection[int]) -> Digits | None:
        """A solution with these givens in which the empty cell at `index` holds none of `digits`."""
        board = self.board
        marks = list(board.candidates or [None] * len(givens))
        allowed = marks[index]
        marks[index] = frozenset(range(1, board.size + 1) if allowed is None else allowed).difference(digits)
        narrowed = board.with_cells(givens).with_candidates(marks)
        found = list(checked.solutions(self.backend, narrowed, 1, self.deadline))
        return found[0].cells if found else None

    def prefer(self, masks: Sequence[int]) -> None:
        """Hint that solutions with these digits in each cell are welcome."""

    def close(self) -> None:
        """Free whatever was kept between questions."""

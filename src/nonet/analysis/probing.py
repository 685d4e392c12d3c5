"""Many small questions about one board: is there still a solution with this left out, or that forbidden?"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from nonet.board import Board
from nonet.solvers import checked
from nonet.solvers.protocol import Backend, Deadline

Cells = Sequence[int]


class Prober:
    """Puts each question to a backend as a board of its own."""

    def __init__(self, backend: Backend, board: Board, deadline: Deadline) -> None:
        self.backend = backend
        self.board = board
        self.deadline = deadline

    def avoiding(self, givens: Cells, index: int, digits: Collection[int]) -> Cells | None:
        """A solution with these givens in which the empty cell at `index` holds none of `digits`."""
        board = self.board
        marks = list(board.candidates or [None] * len(givens))
        allowed = marks[index]
        marks[index] = frozenset(range(1, board.size + 1) if allowed is None else allowed).difference(digits)
        narrowed = Board(givens, box=board.box, candidates=marks, rules=board.rules)
        found = list(checked.solutions(self.backend, narrowed, 1, self.deadline))
        return found[0].cells if found else None

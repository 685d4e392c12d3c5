"""A prober for any backend."""

from __future__ import annotations

from collections.abc import Collection

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.solvers import checked
from nonet.solvers.protocol import Backend, Digits, Prober


def open_prober(backend: Backend, board: Board, deadline: Deadline, *, keep_givens: bool) -> Prober:
    """The backend's best way to answer many related questions about one board. The caller closes it.

    `keep_givens` promises that every question will include the board's own givens.
    """
    incremental = backend.incremental_prober(board, deadline, keep_givens=keep_givens)
    return incremental or SearchingProber(backend, board, deadline)


def count_with(prober: Prober, givens: Digits, limit: int) -> int:
    """`min(solutions, limit)` for the prober's board with these givens."""
    prober.deadline.check()
    if (count := prober.count(givens, limit)) is not None:
        return count
    return checked.count(prober.backend, prober.board.with_cells(givens), limit, prober.deadline)


class SearchingProber(Prober):
    """Puts each question to the backend as a board of its own."""

    def avoiding(self, givens: Digits, index: int, digits: Collection[int]) -> Digits | None:
        """A solution with these givens in which the empty cell at `index` holds none of `digits`."""
        board = self.board
        marks = list(board.candidates or [None] * len(givens))
        allowed = marks[index]
        marks[index] = frozenset(range(1, board.size + 1) if allowed is None else allowed).difference(digits)
        narrowed = board.with_cells(givens).with_candidates(marks)
        found = list(checked.solutions(self.backend, narrowed, 1, self.deadline))
        return found[0].cells if found else None

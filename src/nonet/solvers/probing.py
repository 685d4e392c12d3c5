"""A prober for any backend."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.native.packed import is_classic
from nonet.solvers import batch, checked
from nonet.solvers.protocol import Backend, Digits, Prober


def open_prober(backend: Backend, board: Board, deadline: Deadline, *, keep_givens: bool) -> Prober:
    """The backend's best way to answer many related questions about one board. The caller closes it.

    `keep_givens` promises that every question will include the board's own givens.
    """
    incremental = backend.incremental_prober(board, deadline, keep_givens=keep_givens)
    return incremental or SearchingProber(backend, board, deadline)


def count_each(prober: Prober, grids: Sequence[Digits], limit: int) -> Sequence[int]:
    """`min(solutions, limit)` for the prober's board with each of these sets of givens."""
    backend, board, deadline = prober.backend, prober.board, prober.deadline
    if grids and is_classic(board) and batch.batch_path(backend, board.layout):
        return batch.solve_grids(backend, b"".join(map(bytes, grids)), limit, 1, deadline)[1]
    counts = []
    for givens in grids:
        deadline.check()
        count = prober.count(givens, limit)
        counts.append(
            checked.count(backend, board.with_cells(givens), limit, deadline) if count is None else count
        )
    return counts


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

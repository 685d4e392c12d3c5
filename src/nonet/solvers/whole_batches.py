"""A backend's `search_many` as a BatchSolver, so that `solve_many` and the commands hand it whole batches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.layout import Layout
from nonet.solvers import checked
from nonet.solvers.protocol import Backend, Stats


class WholeBatches:
    def __init__(self, backend: Backend, layout: Layout) -> None:
        self._backend = backend
        self._layout = layout

    def solve_into(
        self, puzzles: Any, answers: Any, counts: Any, limit: int, threads: int | None, deadline: Deadline
    ) -> None:
        import numpy as np

        backend, layout = self._backend, self._layout
        shape = len(counts), len(layout.positions)
        given, found = (np.asarray(memoryview(grids)).reshape(shape) for grids in (puzzles, answers))
        every_board = enumerate(Board(cells, layout=layout) for cells in given.tolist())
        boards = {number: board for number, board in every_board if checked.worth_searching(backend, board)}
        found[:] = np.asarray(counts)[:] = 0
        if not boards:
            return
        deadline.check()
        searches = iter(backend.search_many(list(boards.values()), limit, deadline, Stats()))
        for number, board in boards.items():
            if (grids := next(searches, None)) is None:
                raise BackendError(f"backend {backend.name!r} left part of a batch unanswered")
            for solution in checked.verified(backend, board, grids, limit, deadline):
                if not counts[number]:
                    found[number] = solution.cells
                counts[number] += 1

    def solve_line(self, line: str, unique: bool, deadline: Deadline | None) -> None:
        return None

    def remove_clues(self, cells: Sequence[int], orbits: Sequence[Sequence[int]], floor: int) -> None:
        return None

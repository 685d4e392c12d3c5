"""Many grids of one layout at once, as bytes: one for each cell, by rows, 0 for empty."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nonet.board import Board
from nonet.deadline import Deadline, paced
from nonet.errors import BackendError
from nonet.layout import Layout
from nonet.native.packed import CLASSIC, split_grids
from nonet.solvers import checked
from nonet.solvers.protocol import Backend, BatchPath, Stats, has_own_search_many


def batch_path(backend: Backend, layout: Layout) -> BatchPath | None:
    """The backend's way through many boards of this layout, if that is quicker than one search each."""
    if isinstance(path := backend.fast_path(layout), BatchPath):
        return path
    return _SearchManyPath(backend, layout) if has_own_search_many(backend) else None


def solve_grids(
    backend: Backend, cells: bytes, limit: int, threads: int | None, deadline: Deadline
) -> tuple[bytes, Sequence[int]]:
    """For classic 9x9s: each first solution (checked; zeros if there is none), and a count up to `limit`."""
    if limit and (path := batch_path(backend, CLASSIC)):
        answers, counts = bytearray(len(cells)), memoryview(bytearray(len(cells) // 81 * 8)).cast("q")
        path.solve_into(cells, answers, counts, limit, threads, deadline)
        return bytes(answers), counts.tolist()
    results = [first_and_count(backend, Board(grid), limit, deadline) for grid in split_grids(cells)]
    return b"".join(bytes(first or 81) for first, _ in results), [count for _, count in results]


def first_and_count(
    backend: Backend, board: Board, limit: int, deadline: Deadline
) -> tuple[tuple[int, ...] | None, int]:
    """The cells of a board's first solution, if it has any, and its count up to `limit`."""
    search = checked.solutions(backend, board, limit, deadline)
    first = next(search, None)
    return (None, 0) if first is None else (first.cells, 1 + sum(1 for _ in search))


class _SearchManyPath(BatchPath):
    """Hands whole batches to a backend's own `search_many`, and checks what it gives."""

    def __init__(self, backend: Backend, layout: Layout) -> None:
        self._backend = backend
        self._layout = layout

    def solve_one(self, givens: bytes | bytearray, unique: bool, deadline: Deadline | None) -> None:
        return None

    def solve_into(
        self, puzzles: Any, answers: Any, counts: Any, limit: int, threads: int | None, deadline: Deadline
    ) -> None:
        import numpy as np

        backend, layout = self._backend, self._layout
        shape = len(counts), len(layout.positions)
        given, found = (np.asarray(memoryview(grids)).reshape(shape) for grids in (puzzles, answers))
        every_board = enumerate(Board(row.tolist(), layout=layout) for row in paced(given, deadline.check))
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

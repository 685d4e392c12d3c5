"""Many classic 9x9 grids at once, as bytes: 81 a grid, by rows, 0 for empty. No NumPy is needed."""

from __future__ import annotations

from collections.abc import Sequence

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.native.packed import CLASSIC, split_grids
from nonet.solvers import checked
from nonet.solvers.protocol import Backend


def solve_grids(
    backend: Backend, cells: bytes, limit: int, threads: int | None, deadline: Deadline
) -> tuple[bytes, Sequence[int]]:
    """Each grid's first solution (checked; zeros if it has none), and its count up to `limit`."""
    if limit and (solver := backend.batch_solver(CLASSIC)):
        answers, counts = bytearray(len(cells)), memoryview(bytearray(len(cells) // 81 * 8)).cast("q")
        solver.solve_into(cells, answers, counts, limit, threads, deadline)
        return bytes(answers), counts.tolist()
    results = [first_and_count(backend, Board(grid), limit, deadline) for grid in split_grids(cells)]
    return b"".join(bytes(first or 81) for first, _ in results), [count for _, count in results]


def first_and_count(
    backend: Backend, board: Board, limit: int, deadline: Deadline
) -> tuple[tuple[int, ...] | None, int]:
    """The same for one board of any kind: the cells of its first solution, if any, and its count."""
    search = checked.solutions(backend, board, limit, deadline)
    first = next(search, None)
    return (None, 0) if first is None else (first.cells, 1 + sum(1 for _ in search))

"""Many classic 9x9 grids at once, as bytes: 81 a grid, by rows, 0 for empty. No NumPy is needed."""

from __future__ import annotations

from collections.abc import Sequence

from nonet import validator
from nonet.board import Board
from nonet.solvers import checked
from nonet.solvers.native import WHY_MISSING, NativeBackend, kernel_of
from nonet.solvers.protocol import Backend, Deadline


def solve_grids(
    backend: Backend, cells: bytes, limit: int, threads: int | None, deadline: Deadline
) -> tuple[bytes, Sequence[int]]:
    """Each grid's first solution (checked; zeros if it has none), and its count up to `limit`."""
    if limit and (kernel := kernel_of(backend)):
        answers, counts = bytearray(len(cells)), memoryview(bytearray(len(cells) // 81 * 8)).cast("q")
        kernel.solve_into(cells, answers, counts, limit, threads, deadline)
        return bytes(answers), counts.tolist()
    results = [first_and_count(backend, Board(grid), limit, deadline) for grid in _grids(cells)]
    return b"".join(bytes(first or 81) for first, _ in results), [count for _, count in results]


def first_and_count(
    backend: Backend, board: Board, limit: int, deadline: Deadline
) -> tuple[tuple[int, ...] | None, int]:
    """The same for one board of any kind: the cells of its first solution, if any, and its count."""
    search = checked.solutions(backend, board, limit, deadline)
    first = next(search, None)
    return (None, 0) if first is None else (first.cells, 1 + sum(1 for _ in search))


def check_grids(answers: bytes, puzzles: bytes) -> bytes:
    """One byte a pair: 1 if the answer solves the puzzle, else 0."""
    if WHY_MISSING:
        pairs = zip(_grids(answers), _grids(puzzles), strict=True)
        return bytes(validator.fault(answer, Board(puzzle)) is None for answer, puzzle in pairs)
    verdicts = bytearray(len(puzzles) // 81)
    NativeBackend().check_into(answers, puzzles, verdicts)
    return bytes(verdicts)


def is_batched(backend: Backend) -> bool:
    """Whether `solve_grids` is much faster on this backend than one Board at a time."""
    return kernel_of(backend) is not None


def _grids(cells: bytes) -> list[bytes]:
    return [cells[start : start + 81] for start in range(0, len(cells), 81)]

"""Many classic 9x9 grids at once, as bytes: 81 a grid, by rows, 0 for empty. No NumPy is needed."""

from __future__ import annotations

from collections.abc import Sequence

from nonet import validator
from nonet.board import Board
from nonet.solvers import checked
from nonet.solvers.protocol import Backend, Deadline


def solve_grids(
    backend: Backend, cells: bytes, limit: int, threads: int | None, deadline: Deadline
) -> tuple[bytes, Sequence[int]]:
    """Each grid's first solution (checked; zeros if it has none), and its count up to `limit`."""
    solutions, counts = [], []
    for start in range(0, len(cells), 81):
        found = list(checked.solutions(backend, Board(cells[start : start + 81]), limit, deadline))
        solutions.append(bytes(found[0].cells) if found else bytes(81))
        counts.append(len(found))
    return b"".join(solutions), counts


def check_grids(answers: bytes, puzzles: bytes) -> bytes:
    """One byte a pair: 1 if the answer solves the puzzle, else 0."""
    return bytes(
        validator.fault(answers[start : start + 81], Board(puzzles[start : start + 81])) is None
        for start in range(0, len(puzzles), 81)
    )


def is_batched(backend: Backend) -> bool:
    """Whether `solve_grids` is much faster on this backend than one Board at a time."""
    return False

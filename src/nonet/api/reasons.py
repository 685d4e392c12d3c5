"""What lies behind an answer: conflicts, true candidates, and the givens that a puzzle could do without."""

from __future__ import annotations

from typing import Any

from nonet.analysis import candidates
from nonet.analysis.conflicts import Conflict, find_conflict
from nonet.board import Board
from nonet.generation import clue_removal
from nonet.generation.seeds import Chance, Seed
from nonet.generation.symmetry import orbits
from nonet.geometry import Position
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.probing import probing
from nonet.solvers.protocol import Backend, Deadline

__all__ = ["Conflict", "explain", "minimize", "redundant_clues", "true_candidates"]


def explain(
    puzzle: Any, *, backend: str | Backend | None = None, timeout: float | None = None
) -> Conflict | None:
    """A minimal set of givens and extra rules that cannot hold together, or None if there is a solution."""
    deadline = Deadline(timeout)
    return find_conflict(choose_backend(backend), Board.parse(puzzle), deadline)


def true_candidates(
    puzzle: Any, *, backend: str | Backend | None = None, timeout: float | None = None
) -> list[frozenset[int]]:
    """For each cell, by rows, the digits that it holds in some solution: all empty if there is none."""
    deadline = Deadline(timeout)
    return candidates.true_candidates(choose_backend(backend), Board.parse(puzzle), deadline)


def redundant_clues(
    puzzle: Any, *, backend: str | Backend | None = None, timeout: float | None = None
) -> list[Position]:
    """The givens that can each be removed alone, the puzzle staying unique.

    Raises Unsolvable or MultipleSolutions unless it is unique to begin with.
    """
    deadline, chosen, board = Deadline(timeout), choose_backend(backend), Board.parse(puzzle)
    checked.solution(chosen, board, deadline, unique=True)
    with probing(chosen, board, deadline, keep_givens=False) as prober:
        return [divmod(index, board.size) for index in clue_removal.redundant(prober)]


def minimize(
    puzzle: Any,
    *,
    seed: Seed = None,
    symmetry: str | None = None,
    backend: str | Backend | None = None,
    timeout: float | None = None,
) -> Board:
    """The puzzle with givens removed until each one left is needed. It must have exactly one solution.

    They are tried in reading order, or in a random one if there is a `seed`.
    With a `symmetry`, those that it maps onto each other go or stay together.
    """
    deadline, chosen, board = Deadline(timeout), choose_backend(backend), Board.parse(puzzle)
    givens = (tuple(index for index in group if board.cells[index]) for group in orbits(symmetry, board.size))
    order = [group for group in givens if group]
    if seed is not None:
        order = Chance(seed).shuffled(order)
    checked.solution(chosen, board, deadline, unique=True)
    with probing(chosen, board, deadline, keep_givens=False) as prober:
        return board.with_cells(clue_removal.thin(prober, [clue_removal.Job(board.cells, order)])[0])

"""What lies behind an answer: conflicts, true candidates, and what a puzzle could do without."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, Any

from nonet.analysis import candidates, redundancy
from nonet.analysis.conflicts import Conflict, find_conflict, with_corrections
from nonet.board import Board
from nonet.deadline import Deadline, Timeout, within
from nonet.generation import clue_removal
from nonet.layout import Position
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.probing import open_prober
from nonet.solvers.protocol import Backend
from nonet.solvers.threads import searching_on

if TYPE_CHECKING:
    from nonet.rules import Rule

__all__ = ["Conflict", "explain", "redundant_clues", "redundant_rules", "true_candidates"]


def explain(
    puzzle: Any,
    *,
    corrections: bool = False,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Conflict | None:
    """A minimal set of givens and extra rules that cannot hold together, or None if there is a solution.

    `corrections` also looks for the digit that each suspected typo should have been.
    """
    deadline, chosen = Deadline(timeout), choose_backend(backend)
    board = within(deadline, Board.parse, puzzle)
    conflict = find_conflict(chosen, board, deadline)
    return (
        with_corrections(conflict, chosen, board.applied, deadline) if conflict and corrections else conflict
    )


def true_candidates(
    puzzle: Any, *, threads: int | None = None, backend: str | Backend | None = None, timeout: Timeout = None
) -> list[frozenset[int]]:
    """For each cell, by rows, the digits that it holds in some solution: all empty if there is none.

    Args:
        threads: For a search that proves slow; by default one a core.
    """
    deadline = Deadline(timeout)
    with searching_on(threads):
        return candidates.true_candidates(
            choose_backend(backend), within(deadline, Board.parse, puzzle), deadline
        )


def redundant_clues(
    puzzle: Any, *, backend: str | Backend | None = None, timeout: Timeout = None
) -> list[Position]:
    """The givens that can each be removed alone, the puzzle staying unique.

    Raises Unsolvable or MultipleSolutions unless it is unique to begin with.
    """
    deadline, chosen = Deadline(timeout), choose_backend(backend)
    board = within(deadline, Board.parse, puzzle)
    checked.solution(chosen, board, deadline, unique=True)
    with closing(open_prober(chosen, board.applied, deadline, keep_givens=False)) as prober:
        return [board.layout.positions[index] for index in clue_removal.redundant(prober)]


def redundant_rules(
    puzzle: Any, *, backend: str | Backend | None = None, timeout: Timeout = None
) -> list[Rule]:
    """The extra rules that can each be removed alone, the puzzle staying unique.

    Raises Unsolvable or MultipleSolutions unless it is unique to begin with.
    """
    deadline, chosen = Deadline(timeout), choose_backend(backend)
    board = within(deadline, Board.parse, puzzle)
    checked.solution(chosen, board, deadline, unique=True)
    return redundancy.redundant_rules(chosen, board.applied, deadline)

"""The setter's tools: how far a draft is from unique, what to add to it, and what to take away."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from nonet.analysis.estimates import Estimate, estimate
from nonet.api.rating import rating_of
from nonet.board import Board
from nonet.deadline import Deadline, Timeout, within
from nonet.errors import ParseError, Unreachable
from nonet.generation import thinning
from nonet.generation.clue_removal import RemovalOrder, remove_clues
from nonet.generation.seeds import Seed, SeededRandom
from nonet.generation.symmetry import symmetry_orbits
from nonet.literals import ClueName, Grade, Symmetry
from nonet.messages import quoted
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.probing import open_prober
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import GRADES

__all__ = ["Estimate", "estimate_solutions", "minimize", "suggest_clues"]


def estimate_solutions(
    puzzle: Any,
    *,
    seed: Seed = None,
    samples: int | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Estimate:
    """About how many solutions there are, with a 95% interval. Fewer than 20,000 are counted exactly.

    `samples` is the number of random ways to a solution that are followed: 512 on a 9x9, fewer on larger
    boards. Four times as many halve the interval.
    """
    if samples is not None and operator.index(samples) < 1:
        raise ValueError(f"samples must be 1 or more, not {samples}")
    deadline = Deadline(timeout)
    return estimate(choose_backend(backend), within(deadline, Board.parse, puzzle), samples, seed, deadline)


def suggest_clues(
    puzzle: Any,
    *,
    kinds: ClueName | Iterable[ClueName] | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Iterator[Board]:
    """The draft with one more given or rule, lazily: the unique ones first, then those with fewest solutions.

    `kinds` are among `given`, `kropki`, `xv`, `cage`, `thermo`, `arrow`, `whisper`, `renban`, `sandwich` and
    `little-killer`; by default givens, dots, cages and the kinds that the draft has. Above 5,000 solutions
    the order is estimated. A unique puzzle has no suggestions, and one with no solution raises Unsolvable.
    `timeout` runs from this call.
    """
    from nonet.generation.suggestions import kinds_called, suggestions

    deadline = Deadline(timeout)
    draft = within(deadline, Board.parse, puzzle)
    found = suggestions(
        choose_backend(backend), draft, None if kinds is None else kinds_called(kinds), deadline
    )
    return (suggestion.clue.added_to(draft) for suggestion in found)


def minimize(
    puzzle: Any,
    *,
    rules: bool = False,
    grade: Grade | None = None,
    seed: Seed = None,
    symmetry: Symmetry | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Board:
    """The puzzle with givens removed until each one left is needed. It must have exactly one solution.

    With `rules`, its cages, lines and other rules are then removed likewise.
    With a `grade`, whatever would make it harder than that stays; Unreachable says that it is harder already.
    They are tried in reading order, or in a random one if there is a `seed`.
    With a `symmetry`, those that it maps onto each other go or stay together.
    """
    deadline, chosen = Deadline(timeout), choose_backend(backend)
    board = within(deadline, Board.parse, puzzle)
    ceiling = None if grade is None else _highest_rating(grade)
    rng = None if seed is None else SeededRandom(seed)
    givens = (
        tuple(index for index in orbit if board.cells[index])
        for orbit in symmetry_orbits(symmetry, board.layout.base)
    )
    orbits = (rng.shuffled if rng else list)(filter(None, givens))
    checked.solution(chosen, board, deadline, unique=True)

    def is_good(thinner: Board) -> bool:
        if checked.count(chosen, thinner.applied, 2, deadline) > 1:
            return False
        return ceiling is None or rating_of(thinner.applied, chosen, deadline, ceiling) is not None

    if ceiling is None:
        with closing(open_prober(chosen, board.applied, deadline, keep_givens=False)) as prober:
            board = board.with_cells(remove_clues(prober, [RemovalOrder(board.cells, orbits)])[0])
    elif is_good(board):
        board = thinning.without_givens(board, orbits, is_good)
    else:
        raise Unreachable(f"the puzzle is harder than {grade} already")
    if rules:
        groups = thinning.rule_orbits(board, symmetry)
        board = thinning.without_rules(board, rng.shuffled(groups) if rng else groups, is_good)
    return board


def _highest_rating(grade: str) -> float:
    if (name := str(grade).strip().lower()) not in GRADES:
        raise ParseError(f"no grade is called {quoted(name)}; choose from {', '.join(GRADES)}")
    return GRADES[name][1]

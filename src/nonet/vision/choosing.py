"""The likeliest reading that has exactly one solution, by a best-first search that the solver prunes."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from math import exp, inf, log
from typing import NamedTuple

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.solvers import checked, get_backend

Odds = dict[int, float]
"""The chance of each value of a clue: a cell's digit, or a cage's total. 0 is no clue."""
UNREADABLE = -1
"""The value of a character that is none of the grid's digits."""

# A cost is the logarithm of how many times less likely than the likeliest a value or a reading is.
_PLAUSIBLE = log(200)
"""A clue with no other value within this cost is certain, and never changed."""
_TO_MAKE_UNIQUE = log(30)
"""Almost any extra clue may make an ambiguous puzzle unique, so that is poor evidence for it."""
_TO_MAKE_SOLVABLE = log(5000)
_RIVAL = log(4)
"""Two readings so close, each with one solution, cannot be told apart."""
_FEW, _SLIGHT = 2, log(30)
"""So few and slight doubts, none of which mends a puzzle without a solution, show that it is printed so."""
_MOST_SEARCHES = 600


class Choice(NamedTuple):
    values: list[int]
    """Of each clue."""
    doubtful: list[int]
    """The clues that leave the reading in doubt, if it is."""
    solution: Board | None = None
    """If it has just one, which the readings that are nearly as likely share."""
    is_ambiguous: bool = False


def likeliest(clues: Sequence[Odds]) -> Choice:
    """Each clue judged by itself."""
    options = [*map(_options, clues)]
    values = [each[0][1] for each in options]
    close = [clue for clue, each in enumerate(options) if _margin(each) < _RIVAL]
    return Choice([max(value, 0) for value in values], close)


def choose(clues: Sequence[Odds], build: Callable[[Sequence[int]], Board], deadline: Deadline) -> Choice:
    """`build` makes the puzzle that has these values."""
    options, first = [*map(_options, clues)], likeliest(clues).values
    margins = [*map(_margin, options)]
    open_clues = sorted(
        (clue for clue, margin in enumerate(margins) if margin < inf), key=lambda clue: -margins[clue]
    )
    solutions = _solutions(build(first), 2, deadline)
    budget = _TO_MAKE_UNIQUE if len(solutions) > 1 else _TO_MAKE_SOLVABLE

    def proper_readings() -> Iterator[tuple[float, list[int], Board | None]]:
        """By cost. Open clues are decided in turn, and until then left out, which only adds solutions.

        A reading without a solution means that the search gave up there.
        """
        heap: list[tuple[float, tuple[int, ...]]] = [(0, ())]
        searches = 0
        while heap and heap[0][0] <= budget:
            cost, decided = heapq.heappop(heap)
            values = first.copy()
            for rank, clue in enumerate(open_clues):
                values[clue] = decided[rank] if rank < len(decided) else 0
            if (searches := searches + 1) > _MOST_SEARCHES:
                yield cost, values, None
                return
            if len(decided) == len(open_clues):
                if (
                    len(found := solutions if values == first else _solutions(build(values), 2, deadline))
                    == 1
                ):
                    yield cost, values, found[0]
            elif (
                (solutions and not cost)
                or (decided and not decided[-1])
                or _solutions(build(values), 1, deadline)
            ):
                for extra, value in options[open_clues[len(decided)]]:
                    if value != UNREADABLE:
                        heapq.heappush(heap, (cost + extra, (*decided, value)))

    readings = proper_readings()
    cost, values, solution = next(readings, (0, first, None))
    if solution is None and len(solutions) > 1:
        # A value that would leave no solution is no cause for doubt.
        changes = ((clue, value) for clue in open_clues for _, value in options[clue] if value != first[clue])
        possible = {
            clue
            for clue, value in changes
            if value <= 0 or _solutions(build([*first[:clue], value, *first[clue + 1 :]]), 1, deadline)
        }
        return Choice(first, [*possible], is_ambiguous=True)
    if solution is None:
        is_sharp = len(open_clues) <= _FEW and all(margins[clue] > _SLIGHT for clue in open_clues)
        return Choice(first, [] if is_sharp and not solutions else open_clues)
    budget = cost + _RIVAL
    rivals = [*readings]
    doubtful = [clue for clue in open_clues if any(values[clue] != rival[1][clue] for rival in rivals)]
    return Choice(values, doubtful, solution if all(rival[2] == solution for rival in rivals) else None)


def _options(odds: Odds) -> list[tuple[float, int]]:
    """The plausible values, each after its cost, the likeliest first."""
    most = max(odds.values())
    least = most * exp(-_PLAUSIBLE)
    return sorted((log(most / chance), value) for value, chance in odds.items() if chance > least)


def _margin(options: list[tuple[float, int]]) -> float:
    """The cost of being wrong about a clue: infinite if it is certain."""
    return 0 if options[0][1] == UNREADABLE else options[1][0] if len(options) > 1 else inf


def _solutions(board: Board, limit: int, deadline: Deadline) -> list[Board]:
    return [*checked.solutions(get_backend("auto"), board, limit, deadline)]

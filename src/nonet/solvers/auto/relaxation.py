"""Ruling candidates out by linear programming.

Give each "exactly one" constraint a price, and each candidate the sum of the prices of its constraints.
A solution meets every constraint once, so its candidates cost exactly the total of all prices. A candidate
that would overrun that total, even with the cheapest one in every other cell, is in no solution.

That holds for any prices. The LP solver only proposes good ones, and the argument is then made in whole
numbers, so a rounding error can miss a candidate but never lose a solution.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]

from nonet.board import Board
from nonet.encodings.candidates import Candidates, open_candidates
from nonet.solvers.protocol import Deadline

_MOST_PIVOTS = 5000
_HIGHEST_PRICE = 1000
"""A wider range loses the solver its precision."""
_PRICE_UNITS = 2**24


def narrowed(board: Board, deadline: Deadline) -> Board:
    """A board with the same solutions, whose pencilmarks leave out what is `unaffordable`."""
    candidates = open_candidates(board, deadline.check)
    if candidates is None or not len(candidates.indices):
        return board
    kept = ~unaffordable(candidates)
    allowed = [[digit] if digit else [] for digit in candidates.decided.tolist()]
    for index, digit in zip(candidates.indices[kept], candidates.digits[kept], strict=True):
        allowed[index].append(digit + 1)
    return Board(board.cells, box=board.box, candidates=allowed)


def unaffordable(candidates: Candidates) -> NDArray[np.bool_]:
    """For each candidate, whether prices show it to be in no solution. Nothing can interrupt this."""
    kinds = [candidates.indices, *candidates.unit_keys()]
    keys = [kind * len(candidates.decided) + key for kind, key in enumerate(kinds)]
    constraints = np.unique(keys, return_inverse=True)[1].reshape(len(keys), -1)
    prices = _prices(constraints)
    costs = prices[constraints].sum(axis=0)
    cells = constraints[0]
    cheapest = np.minimum.reduceat(costs, np.flatnonzero(np.diff(cells, prepend=-1)))
    overruns: NDArray[np.bool_] = costs - cheapest[cells] + cheapest.sum() > prices.sum()
    return overruns


def _prices(constraints: NDArray[np.intp]) -> NDArray[np.int64]:
    """Prices that total nothing, and make no candidate cost less than that and as many as possible more."""
    solver = pywraplp.Solver.CreateSolver("GLOP")
    solver.SetSolverSpecificParametersAsString(f"max_number_of_iterations: {_MOST_PIVOTS}")
    prices = [solver.NumVar(-_HIGHEST_PRICE, _HIGHEST_PRICE, "") for _ in range(constraints.max() + 1)]
    total = solver.Constraint(0, 0)
    for price in prices:
        total.SetCoefficient(price, 1)
    objective = solver.Objective()
    objective.SetMaximization()
    for numbers in constraints.T.tolist():
        is_dear = solver.NumVar(0, 1, "")
        objective.SetCoefficient(is_dear, 1)
        cost = solver.Constraint(0, solver.infinity())
        cost.SetCoefficient(is_dear, -1)
        for number in numbers:
            cost.SetCoefficient(prices[number], 1)
    if solver.Solve() not in (solver.OPTIMAL, solver.FEASIBLE):
        return np.zeros(len(prices), np.int64)
    return np.array([round(price.solution_value() * _PRICE_UNITS) for price in prices], np.int64)

"""Ruling candidates out with the dual values of the linear relaxation.

Each "exactly one" constraint gets a dual value, and each candidate costs the sum of those of its constraints.
A solution meets every constraint once, so its candidates cost exactly the total of all dual values. A
candidate that would exceed that total, even with the cheapest one in every other cell, is in no solution.

That holds for any dual values. The LP solver only proposes good ones, and the argument is then made in whole
numbers, so a rounding error can miss a candidate but never lose a solution.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.model import Model
from nonet.model.arrays import CandidateArrays, open_candidates

_MOST_PIVOTS = 5000
_LARGEST_DUAL = 1000
"""A wider range loses the solver its precision."""
_DUAL_UNITS = 2**24


def narrowed(board: Board, deadline: Deadline) -> Board:
    """A board with the same solutions, whose pencilmarks leave out what dual values exclude."""
    candidates = open_candidates(Model(board, deadline.check))
    if candidates is None or not len(candidates.indices):
        return board
    kept = ~excluded_by_duals(candidates)
    allowed = [[digit] if digit else [] for digit in candidates.decided.tolist()]
    for index, digit in zip(candidates.indices[kept], candidates.digits[kept], strict=True):
        allowed[index].append(digit + 1)
    return board.with_candidates(allowed)


def excluded_by_duals(candidates: CandidateArrays) -> NDArray[np.bool_]:
    """For each candidate, whether dual values show it to be in no solution. Nothing can interrupt this."""
    kinds = [candidates.indices, *(family.keys for family in candidates.house_keys())]
    keys = [kind * len(candidates.decided) + key for kind, key in enumerate(kinds)]
    constraints = np.unique(keys, return_inverse=True)[1].reshape(len(keys), -1)
    duals = _duals(constraints)
    costs = duals[constraints].sum(axis=0)
    cells = constraints[0]
    cheapest = np.minimum.reduceat(costs, np.flatnonzero(np.diff(cells, prepend=-1)))
    overruns: NDArray[np.bool_] = costs - cheapest[cells] + cheapest.sum() > duals.sum()
    return overruns


def _duals(constraints: NDArray[np.intp]) -> NDArray[np.int64]:
    """Dual values with a total of 0 that give no candidate a negative cost, and most a positive one."""
    try:
        from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]
    except ModuleNotFoundError:  # Zeros rule nothing out, which leaves the work to the search.
        return np.zeros(constraints.max() + 1, np.int64)
    solver = pywraplp.Solver.CreateSolver("GLOP")
    solver.SetSolverSpecificParametersAsString(f"max_number_of_iterations: {_MOST_PIVOTS}")
    duals = [solver.NumVar(-_LARGEST_DUAL, _LARGEST_DUAL, "") for _ in range(constraints.max() + 1)]
    total = solver.Constraint(0, 0)
    for dual in duals:
        total.SetCoefficient(dual, 1)
    objective = solver.Objective()
    objective.SetMaximization()
    for numbers in constraints.T.tolist():
        is_positive = solver.NumVar(0, 1, "")
        objective.SetCoefficient(is_positive, 1)
        cost = solver.Constraint(0, solver.infinity())
        cost.SetCoefficient(is_positive, -1)
        for number in numbers:
            cost.SetCoefficient(duals[number], 1)
    if solver.Solve() not in (solver.OPTIMAL, solver.FEASIBLE):
        return np.zeros(len(duals), np.int64)
    return np.array([round(dual.solution_value() * _DUAL_UNITS) for dual in duals], np.int64)

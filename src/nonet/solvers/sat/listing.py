"""Two ways to list the grids of a formula, each grid once whatever its other variables do."""

from __future__ import annotations

from collections.abc import Generator

from nonet.deadline import Deadline
from nonet.encodings import Formula
from nonet.solvers.protocol import Stats
from nonet.solvers.sat.solver import NewSolver

_GUESS_FALSE = {"phase": 0, "forcephase": 1}


def by_blocking(
    formula: Formula, new_solver: NewSolver, deadline: Deadline, stats: Stats
) -> Generator[list[int]]:
    """One solver, and one more clause for each grid found."""
    options = _GUESS_FALSE if formula.prefers_false and formula.size <= 9 else None
    with new_solver(formula.clauses, options=options) as solver:
        while solver.solve(deadline, stats=stats):
            yield formula.decode(solver.model)
            solver.add(-variable for variable in formula.chosen(solver.model))


def by_splitting(
    formula: Formula, new_solver: NewSolver, deadline: Deadline, stats: Stats
) -> Generator[list[int]]:
    """For a solver that must start afresh each time, and would preprocess ever more blocking clauses.

    The search is split on a variable in which two grids differ. Each part then has one grid to block.
    """
    parts: list[tuple[list[int], list[int] | None]] = [([], None)]
    while parts:
        assumptions, known = parts.pop()
        with new_solver(formula.clauses) as solver:
            if known is not None:
                solver.add(-variable for variable in known)
            if not solver.solve(deadline, assumptions, stats=stats):
                continue
        yield formula.decode(solver.model)
        found = formula.chosen(solver.model)
        if known is None:
            parts.append((assumptions, found))
        else:
            variable = min(set(known) - set(found))
            parts += [([*assumptions, variable], known), ([*assumptions, -variable], found)]

"""HiGHS and SCIP, for a child process: HiGHS cannot be interrupted, and both print and catch signals.

It imports nothing of nonet, so that the child starts quickly.
"""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from math import inf
from time import perf_counter

_PARAMETERS = {"highs": "output_flag=false\nthreads=1", "scip": ""}

Answer = tuple[list[int] | None, float, int]
"""The variables that are 1, or None if the program is infeasible; the seconds of search; and its nodes."""


class BundledMipSolver:
    def __init__(self) -> None:
        # Only now, since the parent imports this file too.
        self._solvers = import_module("ortools.linear_solver.pywraplp").Solver

    def solve(self, name: str, count: int, rows: Sequence[tuple[dict[int, int], str, int]]) -> Answer:
        """Meet the rows with `count` binary variables, in a solver that has seen nothing else."""
        solver = self._solvers.CreateSolver(name.upper())
        if solver is None:
            raise SystemExit(f"this build of OR-Tools has no {name}")
        solver.SetSolverSpecificParametersAsString(_PARAMETERS[name])
        variables = [solver.BoolVar("") for _ in range(count)]
        for weights, sense, bound in rows:
            row = solver.Constraint(-inf if sense == "<=" else bound, inf if sense == ">=" else bound)
            for variable, weight in weights.items():
                row.SetCoefficient(variables[variable], weight)
        started = perf_counter()
        status = solver.Solve()
        seconds = perf_counter() - started
        if status == solver.INFEASIBLE:
            return None, seconds, solver.nodes()
        if status != solver.OPTIMAL:
            raise SystemExit(f"{name} gave up, with status {status}")
        chosen = [number for number, variable in enumerate(variables) if variable.solution_value() > 0.5]
        return chosen, seconds, solver.nodes()

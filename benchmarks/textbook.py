"""The programs that a tutorial would write with PySAT and CP-SAT: the baselines that nonet is timed against.

Each takes a Board and returns the cells of one solution, or None if there is none.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations

from nonet import Board


def solve_with_pysat(board: Board) -> list[int] | None:
    """Build the extended CNF, with pairwise at-most-one, as lists, and give it to a new Glucose 3."""
    from pysat.solvers import Glucose3

    digits = range(1, board.size + 1)
    clauses: list[list[int]] = []
    add = clauses.append

    def variable(index: int, digit: int) -> int:
        return index * board.size + digit

    def exactly_one(literals: list[int]) -> None:
        add(literals)
        for first, second in combinations(literals, 2):
            add([-first, -second])

    for index, given in enumerate(board.cells):
        exactly_one([variable(index, digit) for digit in digits])
        if given:
            add([variable(index, given)])
    for unit in _units(*board.box):
        for digit in digits:
            exactly_one([variable(index, digit) for index in unit])
    with Glucose3(bootstrap_with=clauses) as solver:
        if not solver.solve():
            return None
        return [(literal - 1) % board.size + 1 for literal in solver.get_model() if literal > 0]


def solve_with_cpsat(board: Board, timeout: float | None = None) -> list[int] | None:
    """An integer for each cell under AllDifferent, with default parameters. May raise TimeoutError."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    cells = [model.new_int_var(1, board.size, f"cell{index}") for index in range(len(board.cells))]
    for cell, given in zip(cells, board.cells, strict=True):
        if given:
            model.add(cell == given)
    for unit in _units(*board.box):
        model.add_all_different([cells[index] for index in unit])

    solver = cp_model.CpSolver()
    if timeout is not None:
        solver.parameters.max_time_in_seconds = timeout
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return None
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise TimeoutError(f"CP-SAT stopped with status {status.name}")
    return [solver.value(cell) for cell in cells]


@cache
def _units(height: int, width: int) -> list[list[int]]:
    """Rows, columns and boxes. A baseline shares no code with what it is compared to."""
    size = height * width
    units: dict[tuple[int, ...], list[int]] = {}
    for index in range(size * size):
        row, column = divmod(index, size)
        for name in (0, row), (1, column), (2, row // height, column // width):
            units.setdefault(name, []).append(index)
    return [units[name] for name in sorted(units)]

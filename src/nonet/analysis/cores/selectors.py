"""One SAT solver in which each house, rule and cell can be switched on by an assumption."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TypeVar

import numpy as np

from nonet.analysis.cores.premises import Premise
from nonet.deadline import Deadline
from nonet.encodings.formula import Formula
from nonet.encodings.rules import write_rules
from nonet.masks import mask_digits
from nonet.model import CandidateGrid
from nonet.model.arrays import CandidateArrays
from nonet.solvers.sat import Solver

Candidate = tuple[int, int]
"""A cell's index and a digit."""

Key = TypeVar("Key", Premise, int)

_SOLVER = "minisat22"
"""These are thousands of tiny questions, and it has the least to set up for each."""


class SelectorSolver:
    """A premise or a cell is enforced only while its selector variable is assumed.

    No cell ever holds two digits, or one that the grid has lost. An enforced cell must also hold some digit.
    """

    def __init__(self, premises: Sequence[Premise], grid: CandidateGrid, deadline: Deadline) -> None:
        self._grid, self._deadline = grid, deadline
        listed = [
            (cell, digit)
            for cell, mask in enumerate(grid.masks)
            if not grid.digits[cell]
            for digit in mask_digits(mask)
        ]
        self._variables = {candidate: variable for variable, candidate in enumerate(listed, 1)}
        self._possible = listed
        indices, digits = np.array(listed, np.int32).T
        arrays = CandidateArrays(grid.model.layout, np.array(grid.digits, np.int32), indices, digits - 1)
        formula = Formula(arrays, check=deadline.check)
        self._selectors: dict[Premise | int, int] = {}
        for cell in dict.fromkeys(cell for cell, _ in listed):
            literals = [self._variables[cell, digit] for digit in mask_digits(grid.masks[cell])]
            formula.at_most_one(literals)
            self._selectors[cell] = formula.new_variable()
            formula.add([-self._selectors[cell], *literals])
        for premise in premises:
            self._selectors[premise] = formula.new_variable()
            with formula.guarded(self._selectors[premise]):
                write_rules(formula, premise.model)
        self._solver = Solver(_SOLVER, formula.clauses)

    def catch_up(self) -> None:
        """Learn which candidates the grid has lost."""
        masks, kept = self._grid.masks, []
        for cell, digit in self._possible:
            if masks[cell] >> (digit - 1) & 1:
                kept.append((cell, digit))
            else:
                self._solver.add([-self._variables[cell, digit]])
        self._possible = kept
        for cell, digit in enumerate(self._grid.digits):
            if digit and self._selectors.pop(cell, 0):
                self._solver.add([self._variables[cell, digit]])

    def assumptions(self, premises: Collection[Premise], cells: Collection[int] | None = None) -> list[int]:
        """The literals that enforce these premises and cells, and no others. By default, all their cells."""
        chosen = {
            *premises,
            *(frozenset[int]().union(*(p.cells for p in premises)) if cells is None else cells),
        }
        return [selector if key in chosen else -selector for key, selector in self._selectors.items()]

    def refutes(self, assumptions: list[int], candidate: Candidate, conflicts: int) -> bool | None:
        """Whether the candidate is impossible under these assumptions; None if that takes more conflicts."""
        status = self._solver.solve(
            self._deadline, [*assumptions, self._variables[candidate]], conflicts=conflicts
        )
        return None if status is None else not status

    def in_core(self, among: Collection[Key]) -> list[Key]:
        """After a refutation: the premises, or the cells, that are in its core."""
        core = set(self._solver.core)
        return [key for key in among if self._selectors[key] in core]

    def true_in_model(self, among: Collection[Candidate]) -> set[Candidate]:
        """After `refutes` gave False: the candidates that hold in the model that it found."""
        model, variables = self._solver.model, self._variables
        return {candidate for candidate in among if model[variables[candidate] - 1] > 0}

    def close(self) -> None:
        self._solver.close()

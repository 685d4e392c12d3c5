"""Connected, Partition and Runs, for CP-SAT."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from nonet.model.constraints import Connected, Partition, Runs


class ConnectionWriter:
    """`is_in(cell, mask)` gives the Boolean for "the cell holds one of these digits"."""

    def __init__(
        self,
        target: CpModel,
        cells: Sequence[LinearExpr],
        digit_count: int,
        is_in: Callable[[int, int], IntVar],
    ) -> None:
        self._target = target
        self._cells = cells
        self._digit_count = digit_count
        self._is_in = is_in
        self._equalities: dict[frozenset[int], IntVar] = {}

    def add(self, constraint: Connected | Partition | Runs, conditions: Sequence[IntVar]) -> None:
        if isinstance(constraint, Connected):
            self._connected(constraint, conditions)
        elif isinstance(constraint, Partition):
            self._partition(constraint, conditions)
        else:
            self._runs(constraint, conditions)

    def _connected(self, connected: Connected, conditions: Sequence[IntVar]) -> None:
        inside = [self._is_in(cell, connected.mask) for cell in connected.cells]
        roots = self._first_of(inside)
        self._target.add_bool_or(inside).only_enforce_if(conditions)
        ways = self._ways_to_a_root(connected.neighbours, lambda _, other: inside[other], len(inside) - 1)
        for literal, root, parents in zip(inside, roots, ways, strict=True):
            self._target.add_bool_or([~literal, root, *parents]).only_enforce_if(conditions)

    def _partition(self, partition: Partition, conditions: Sequence[IntVar]) -> None:
        members, labels, size, neighbours, are_labels_alike = partition
        target, roots = self._target, []
        for label in range(len(members) // size):
            inside = [self._is_in(cell, 1 << label) for cell in labels]
            target.add(LinearExpr.sum(inside) == size).only_enforce_if(conditions)
            roots.append(self._first_of(inside))
            for digit in range(self._digit_count):
                pairs = zip(members, inside, strict=True)
                holders = [self._both(literal, self._is_in(cell, 1 << digit)) for cell, literal in pairs]
                least = int(size == self._digit_count)
                target.add_linear_constraint(LinearExpr.sum(holders), least, 1).only_enforce_if(conditions)
        starts = [LinearExpr.weighted_sum(firsts, range(len(members))) for firsts in roots]
        for earlier, later in pairwise(starts if are_labels_alike else ()):
            target.add(earlier < later)
        ways = self._ways_to_a_root(
            neighbours, lambda one, other: self._equal(labels[one], labels[other]), size - 1
        )
        for place, parents in enumerate(ways):
            target.add_bool_or([*parents, *(firsts[place] for firsts in roots)]).only_enforce_if(conditions)

    def _runs(self, runs: Runs, conditions: Sequence[IntVar]) -> None:
        steps: list[IntVar] = []
        for arm in runs.arms:
            for place, pair in enumerate(pairwise([runs.origin, *arm])):
                steps.append(self._both(steps[-1], self._equal(*pair)) if place else self._equal(*pair))
        offset = max(-self._digit_count - 1, min(runs.offset, len(steps)))  # CP-SAT has only 64 bits.
        counted = LinearExpr.sum(steps) == self._cells[runs.counter] + offset
        self._target.add(counted).only_enforce_if(conditions)

    def _ways_to_a_root(
        self, neighbours: Sequence[Sequence[int]], is_open: Callable[[int, int], IntVar], deepest: int
    ) -> list[list[IntVar]]:
        """For each cell, a Boolean for each neighbour: the way there is open, and it is less deep."""
        target = self._target
        depths = [target.new_int_var(0, deepest, "") for _ in neighbours]
        ways = [[target.new_bool_var("") for _ in beside] for beside in neighbours]
        for place, beside in enumerate(neighbours):
            for way, other in zip(ways[place], beside, strict=True):
                target.add_implication(way, is_open(place, other))
                target.add(depths[other] < depths[place]).only_enforce_if(way)
        return ways

    def _first_of(self, literals: Sequence[IntVar]) -> list[IntVar]:
        """For each, a Boolean for "it holds, and no earlier one does"."""
        firsts, seen = [literals[0]], literals[0]
        for literal in literals[1:]:
            firsts.append(self._target.new_bool_var(""))
            before, seen = seen, self._target.new_bool_var("")
            self._target.add_max_equality(seen, [before, literal])
            self._target.add(firsts[-1] == seen - before)
        return firsts

    def _both(self, first: IntVar, second: IntVar) -> IntVar:
        both = self._target.new_bool_var("")
        self._target.add_bool_and(first, second).only_enforce_if(both)
        self._target.add_bool_or(~first, ~second, both)
        return both

    def _equal(self, first: int, second: int) -> IntVar:
        if (key := frozenset([first, second])) not in self._equalities:
            equal = self._equalities[key] = self._target.new_bool_var("")
            self._target.add(self._cells[first] == self._cells[second]).only_enforce_if(equal)
            self._target.add(self._cells[first] != self._cells[second]).only_enforce_if(~equal)
        return self._equalities[key]

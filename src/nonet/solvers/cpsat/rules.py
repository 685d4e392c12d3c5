"""The constraints of a Model, for CP-SAT.

Apart from those of AnyOf, Connected and Partition, every variable made here is a function of the cells,
so that a listing of solutions meets each grid once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LinearExpr

from nonet.masks import mask_digits
from nonet.model import Model
from nonet.model.constraints import (
    Allowed,
    AnyOf,
    AtLeast,
    Automaton,
    Connected,
    Constraint,
    DigitSet,
    If,
    Layer,
    Linear,
    Partition,
    Runs,
    Table,
)
from nonet.model.diagrams import exits_by_node, pruned
from nonet.solvers.cpsat.connected import ConnectionWriter
from nonet.solvers.cpsat.one_hot import Booleans


def add_constraints(
    target: CpModel,
    model: Model,
    masks: Sequence[int],
    booleans: Booleans,
    *,
    has_integers: bool,
    by_sets: bool,
) -> None:
    """Constrain the cells, whose domains are `masks`. `by_sets` is for sums of distinct digits."""
    writer = _Writer(target, model, masks, booleans, has_integers, by_sets)
    for constraint in model.tightened:
        model.check()
        writer.add(constraint)


class _Writer:
    """Each constraint is written to hold where all of some conditions do."""

    def __init__(
        self,
        target: CpModel,
        model: Model,
        masks: Sequence[int],
        booleans: Booleans,
        has_integers: bool,
        by_sets: bool,
    ) -> None:
        variable = target.get_int_var_from_proto_index
        self._check = model.check
        self._target = target
        self._masks = masks
        self._has_integers, self._by_sets = has_integers, by_sets
        self._booleans = [{digit: variable(index) for digit, index in cell.items()} for cell in booleans]
        self._cells: Sequence[LinearExpr] = (
            [variable(index) for index in range(len(masks))]
            if has_integers
            else [LinearExpr.weighted_sum([*cell.values()], [*cell]) for cell in self._booleans]
        )
        self._digits = range(1, model.digit_count + 1)
        self._memberships: dict[tuple[int, int], IntVar] = {}
        self._connections = ConnectionWriter(target, self._cells, model.digit_count, self._is_in)

    def add(self, constraint: Constraint, conditions: Sequence[IntVar] = ()) -> None:
        target = self._target
        match constraint:
            case Allowed(cell, mask):
                target.add_bool_or(self._is_in(cell, mask)).only_enforce_if(conditions)
            case DigitSet(cells, _, int(total)) if conditions or not self._by_sets:
                self._linear(Linear(cells, total, [1] * len(cells)), conditions)
            case DigitSet(cells, sets):
                self._digit_set(cells, sets, conditions)
            case AtLeast(cells, demands):
                for digit, times in demands:
                    places = LinearExpr.sum([self._holds(cell, digit) for cell in cells])
                    target.add(places >= times).only_enforce_if(conditions)
            case Linear():
                self._linear(constraint, conditions)
            case Table((first, second), partners) if conditions or not self._has_integers:
                for digit, mask in enumerate(partners, 1):
                    self.add(Allowed(second, mask), [*conditions, self._holds(first, digit)])
            case Table(cells, partners):
                rows = [
                    (first, second) for first in self._digits for second in mask_digits(partners[first - 1])
                ]
                target.add_allowed_assignments([self._cells[cell] for cell in cells], rows)
            case Automaton():
                self._automaton(constraint, conditions)
            case If(required, then):
                self.add(then, [*conditions, *(self._is_in(*condition) for condition in required)])
            case AnyOf(_, options):
                selectors = [target.new_bool_var("") for _ in options]
                target.add_bool_or(selectors).only_enforce_if(conditions)
                for selector, option in zip(selectors, options, strict=True):
                    for part in option:
                        self._check()
                        self.add(part, [selector])
            case Connected() | Partition() | Runs():
                self._connections.add(constraint, conditions)

    def _exactly_one(self, literals: Sequence[Any], conditions: Sequence[IntVar]) -> None:
        if conditions:
            self._target.add(LinearExpr.sum(literals) == 1).only_enforce_if(conditions)
        else:
            self._target.add_exactly_one(literals)

    def _linear(self, linear: Linear, conditions: Sequence[IntVar]) -> None:
        cells, total, weights = linear
        out_of_reach = sum(map(abs, weights)) * len(self._digits) + 1
        total = max(-out_of_reach, min(total, out_of_reach))  # CP-SAT has only 64 bits.
        terms = LinearExpr.weighted_sum([self._cells[cell] for cell in cells], weights)
        self._target.add(terms == total).only_enforce_if(conditions)

    def _digit_set(self, cells: Sequence[int], sets: Sequence[int], conditions: Sequence[IntVar]) -> None:
        """One selector for each set; a digit is in the cells exactly if it is in the selected set."""
        selectors = {mask: self._target.new_bool_var("") for mask in sets}
        self._exactly_one([*selectors.values()], conditions)
        for digit in self._digits:
            without = [selector for mask, selector in selectors.items() if not mask >> digit - 1 & 1]
            self._exactly_one([*without, *(self._holds(cell, digit) for cell in cells)], conditions)

    def _automaton(self, automaton: Automaton, conditions: Sequence[IntVar]) -> None:
        layers = pruned(automaton.layers, [self._masks[cell] for cell in automaton.cells])
        if layers is None:
            self._target.add_bool_or([]).only_enforce_if(conditions)
            return
        # CP-SAT's own automaton constraint is dozens of times slower on skyscrapers than these Booleans.
        nodes = {0: self._target.new_bool_var("") if conditions else self._target.new_constant(1)}
        self._target.add_bool_or(nodes[0]).only_enforce_if(conditions)
        for cell, layer in zip(automaton.cells, layers, strict=True):
            nodes = self._layer(cell, layer, nodes, conditions)

    def _layer(
        self, cell: int, layer: Layer, nodes: dict[int, IntVar], conditions: Sequence[IntVar]
    ) -> dict[int, IntVar]:
        """A Boolean for each edge over one cell, from one for each node before it to one for each after."""
        target = self._target
        holds = {digit: self._holds(cell, digit) for digit in self._digits}
        readers: dict[int, list[IntVar]] = {digit: [] for digit in holds}
        arrivals: defaultdict[int, list[IntVar]] = defaultdict(list)
        for node, exits in exits_by_node(layer).items():
            self._check()
            taken = [target.new_bool_var("") for _ in exits]
            target.add_exactly_one([~nodes[node], *taken])
            for edge, (after, mask) in zip(taken, exits, strict=True):
                target.add_bool_or([~edge, *map(holds.__getitem__, mask_digits(mask))])
                arrivals[after].append(edge)
                for digit in mask_digits(mask):
                    readers[digit].append(edge)
        for digit, edges in readers.items():
            target.add_bool_or([~holds[digit], *edges]).only_enforce_if(conditions)
        following = {node: target.new_bool_var("") for node in arrivals}
        for node, edges in arrivals.items():
            target.add_exactly_one([~following[node], *edges])
        return following

    def _holds(self, cell: int, digit: int) -> IntVar:
        return self._is_in(cell, 1 << (digit - 1))

    def _is_in(self, cell: int, mask: int) -> IntVar:
        """A Boolean that is true exactly if the cell holds one of the digits."""
        if (cell, mask) not in self._memberships:
            new = self._from_booleans if self._booleans else self._from_integer
            self._memberships[cell, mask] = new(cell, mask)
        return self._memberships[cell, mask]

    def _from_integer(self, cell: int, mask: int) -> IntVar:
        flag, variable = self._target.new_bool_var(""), self._cells[cell]
        domain = Domain.from_values(mask_digits(mask))
        self._target.add_linear_expression_in_domain(variable, domain).only_enforce_if(flag)
        self._target.add_linear_expression_in_domain(variable, domain.complement()).only_enforce_if(~flag)
        return flag

    def _from_booleans(self, cell: int, mask: int) -> IntVar:
        inside = [self._booleans[cell][digit] for digit in mask_digits(mask & self._masks[cell])]
        if len(inside) == 1:
            return inside[0]
        flag = self._target.new_bool_var("")
        self._target.add_exactly_one([~flag, *inside])
        return flag

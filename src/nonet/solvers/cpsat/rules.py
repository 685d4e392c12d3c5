"""The primitives of variant rules, as CP-SAT constraints.

Every Boolean made here is a function of the cells, so a listing of solutions meets each grid once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LinearExpr

from nonet.board import Board
from nonet.geometry import Position, mask_digits
from nonet.model.diagrams import Layer, unrolled
from nonet.model.digit_sets import mask_of, masks_of, sets_with_total
from nonet.rules.primitives import (
    AllDifferent,
    Allowed,
    AtLeast,
    Automaton,
    DigitSet,
    If,
    Linear,
    Primitive,
    Table,
)


def add_rules(model: CpModel, board: Board, masks: Sequence[int], check: Callable[[], None]) -> None:
    """Constrain the cell variables, whose domains are `masks`. `check` is called often, and may raise."""
    primitives = [primitive for rule in board.rules for primitive in rule.primitives(board)]
    writer = _Writer(model, masks, board.size, primitives, check)
    for primitive in primitives:
        check()
        writer.add(primitive)


class _Writer:
    def __init__(
        self,
        model: CpModel,
        masks: Sequence[int],
        size: int,
        primitives: Sequence[Primitive],
        check: Callable[[], None],
    ) -> None:
        self._check = check
        self._model = model
        self._masks = masks
        self._cells = [model.get_int_var_from_proto_index(index) for index in range(len(masks))]
        self._size = size
        self._cages = {frozenset(part.cells) for part in primitives if isinstance(part, AllDifferent)}
        self._memberships: dict[tuple[Position, int], IntVar] = {}

    def add(self, primitive: Primitive, conditions: Sequence[IntVar] = ()) -> None:
        model = self._model
        match primitive:
            case Allowed(cell, digits):
                model.add_bool_or(self._is_in(cell, digits)).only_enforce_if(conditions)
            case AllDifferent(cells):
                model.add_all_different(self._variables(cells))
            case DigitSet(cells, sets):
                model.add_all_different(self._variables(cells))
                self._digit_set(cells, masks_of(sets, len(cells), self._size))
            case AtLeast(cells, digit, times):
                model.add(LinearExpr.sum([self._is_in(cell, [digit]) for cell in cells]) >= times)
            case Linear():
                self._linear(primitive, conditions)
            case Table(cells, rows):
                self._table(cells, sorted(rows))
            case Automaton():
                self._automaton(primitive)
            case If(required, then):
                self.add(then, [self._is_in(*condition) for condition in required])

    def _linear(self, linear: Linear, conditions: Sequence[IntVar]) -> None:
        cells, total, weights = linear
        if (
            not conditions
            and weights is None
            and frozenset(cells) in self._cages
            and len({*cells}) == len(cells)
        ):
            sets = sets_with_total((1 << self._size) - 1, len(cells), total)
            if sets is not None:
                self._digit_set(cells, sets)
                return
        weights = weights or [1] * len(cells)
        out_of_reach = sum(map(abs, weights)) * self._size + 1
        total = max(-out_of_reach, min(total, out_of_reach))  # CP-SAT has only 64 bits.
        self._model.add(LinearExpr.weighted_sum(self._variables(cells), weights) == total).only_enforce_if(
            conditions
        )

    def _digit_set(self, cells: Sequence[Position], sets: Sequence[int]) -> None:
        """One selector for each set; a digit is in the cells exactly if it is in the selected set."""
        selectors = [self._model.new_bool_var("") for _ in sets]
        self._model.add_exactly_one(selectors)
        for digit in range(1, self._size + 1):
            without = [
                selector for selector, mask in zip(selectors, sets, strict=True) if not mask >> digit - 1 & 1
            ]
            self._model.add_exactly_one([*without, *(self._is_in(cell, [digit]) for cell in cells)])

    def _table(self, cells: Sequence[Position], rows: Sequence[tuple[int, ...]]) -> None:
        if cells and rows:
            self._model.add_allowed_assignments(self._variables(cells), rows)
        elif not rows:
            self._model.add_bool_or([])

    def _automaton(self, automaton: Automaton) -> None:
        masks = [self._masks[row * self._size + column] for row, column in automaton.cells]
        layers = unrolled(automaton, masks, self._check)
        if layers is None:
            self._model.add_bool_or([])
            return
        # CP-SAT's own automaton constraint is dozens of times slower on skyscrapers than these Booleans.
        states = {automaton.start: self._model.new_constant(1)}
        for cell, layer in zip(automaton.cells, layers, strict=True):
            states = self._moves(cell, layer, states)

    def _moves(self, cell: Position, layer: Layer, states: dict[Any, IntVar]) -> dict[Any, IntVar]:
        """A Boolean for each move over one cell, from one for each state before it to one for each after."""
        model = self._model
        holds = {digit: self._is_in(cell, [digit]) for digit in range(1, self._size + 1)}
        readers: dict[int, list[IntVar]] = {digit: [] for digit in holds}
        arrivals: defaultdict[Any, list[IntVar]] = defaultdict(list)
        for state, moves in layer.items():
            self._check()
            taken = [model.new_bool_var("") for _ in moves]
            model.add_exactly_one([~states[state], *taken])
            for move, (after, mask) in zip(taken, moves.items(), strict=True):
                model.add_bool_or([~move, *map(holds.__getitem__, mask_digits(mask))])
                arrivals[after].append(move)
                for digit in mask_digits(mask):
                    readers[digit].append(move)
        for digit, moves_on_it in readers.items():
            model.add_bool_or([~holds[digit], *moves_on_it])
        following = {state: model.new_bool_var("") for state in arrivals}
        for state, moves_into_it in arrivals.items():
            model.add_exactly_one([~following[state], *moves_into_it])
        return following

    def _is_in(self, cell: Position, digits: Iterable[int]) -> IntVar:
        """A Boolean that is true exactly if the cell holds one of the digits."""
        mask = mask_of(digits, self._size)
        if (cell, mask) not in self._memberships:
            flag = self._memberships[cell, mask] = self._model.new_bool_var("")
            [variable], domain = self._variables([cell]), Domain.from_values(mask_digits(mask))
            self._model.add_linear_expression_in_domain(variable, domain).only_enforce_if(flag)
            self._model.add_linear_expression_in_domain(variable, domain.complement()).only_enforce_if(~flag)
        return self._memberships[cell, mask]

    def _variables(self, cells: Iterable[Position]) -> list[IntVar]:
        return [self._cells[row * self._size + column] for row, column in cells]

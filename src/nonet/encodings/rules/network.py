"""All the primitives of a board, compiled together so that each can use what the others say."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from nonet.board import Board
from nonet.encodings.formula import Formula
from nonet.encodings.rules.cages import Cage
from nonet.encodings.rules.constraint import Conditional, Constraint, Presence, Restriction
from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.groups import Groups
from nonet.encodings.rules.implied import Total, joint_sums
from nonet.encodings.rules.sums import Equations
from nonet.encodings.rules.tables import Pair, Run, as_automaton
from nonet.geometry import Position
from nonet.model.digit_sets import mask_of, masks_of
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


class Network:
    """Narrowing changes the constraints, and writing defines variables, so it serves one formula.

    `check` is called often, and may raise to stop the work.
    """

    def __init__(self, board: Board, primitives: Sequence[Primitive], check: Callable[[], None]) -> None:
        self.check = check
        self._size = board.size
        self._every_digit = (1 << board.size) - 1
        self.groups = Groups(board.box)
        self.constraints: list[Constraint] = []
        self._equations = Equations(self.groups)
        self._open_sums: list[Total] = []
        """The plain sums in which digits may repeat."""
        for primitive in primitives:
            if isinstance(primitive, AllDifferent | DigitSet):
                self._add_group(self._indices(primitive.cells))
        for primitive in primitives:
            check()
            if not isinstance(primitive, AllDifferent | AtLeast):
                self.constraints.append(self._compiled(primitive))
        self.constraints += self._presences(part for part in primitives if isinstance(part, AtLeast))

    def write(self, formula: Formula) -> None:
        gates = Gates(formula)
        self.groups.write(gates)
        for constraint in self.constraints:
            self.check()
            constraint.write(gates)
        for cells, total in joint_sums(self._open_sums, self.groups.box):
            self._equations.constraint(sorted(cells), total, None, self._every_digit).write(gates)

    def _add_group(self, cells: Sequence[int]) -> None:
        if len(set(cells)) == len(cells) <= self._size:
            self.groups.add(cells)
        else:
            self.constraints.append(Restriction(cells[0], 0))

    def _compiled(self, primitive: Primitive) -> Constraint:
        match primitive:
            case Table(cells=[_, _]):
                cells = self._indices(primitive.cells)
                return Pair(cells, primitive, self._size, differ=self.groups.differ(*cells))
            case Linear(places, total, weights):
                cells = self._indices(places)
                constraint = self._equations.constraint(cells, total, weights, self._every_digit)
                if weights is None and not isinstance(constraint, Cage) and len(set(cells)) == len(cells) > 0:
                    self._open_sums.append(Total(frozenset(cells), total))
                return constraint
            case Allowed():
                return self._restriction(primitive)
            case If():
                return self._conditional(primitive)
            case DigitSet(places, sets):
                return Cage(self._indices(places), masks_of(sets, len(places), self._size))
            case Table(places):
                return Run(self._indices(places), as_automaton(primitive), self.check)
            case Automaton(places):
                return Run(self._indices(places), primitive, self.check)
        raise TypeError(f"{type(primitive).__name__} is not a primitive")

    def _presences(self, demands: Iterable[AtLeast]) -> list[Presence]:
        """One constraint for all that is asked of the same cells, since the digits compete for them."""
        merged: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for cells, digit, times in demands:
            # No cell holds a digit below 1, nor the first one above the size.
            merged[tuple(self._indices(cells))] |= Counter({digit if digit > 0 else self._size + 1: times})
        return [Presence(cells, times) for cells, times in merged.items()]

    def _conditional(self, primitive: If) -> Conditional:
        conditions, then = list(map(self._restriction, primitive.conditions)), primitive.then
        if isinstance(then, Allowed):
            return Conditional(conditions, self._restriction(then))
        cells = self._indices(then.cells)
        digits = self._every_digit & ~self._digits_taken(conditions, cells)
        return Conditional(conditions, self._equations.constraint(cells, then.total, then.weights, digits))

    def _digits_taken(self, conditions: Sequence[Restriction], cells: Sequence[int]) -> int:
        """The digits that the conditions keep out of the cells, as a sandwich's crusts do."""
        taken = 0
        for condition in conditions:
            taken |= condition.mask
        holders = [condition.cells[0] for condition in conditions]
        return (
            taken if taken.bit_count() == len(holders) and self.groups.all_differ([*holders, *cells]) else 0
        )

    def _restriction(self, allowed: Allowed) -> Restriction:
        row, column = allowed.cell
        return Restriction(row * self._size + column, mask_of(allowed.digits, self._size))

    def _indices(self, cells: Iterable[Position]) -> list[int]:
        return [row * self._size + column for row, column in cells]

"""From the primitives of rules to the groups and constraints of a Model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations

from nonet.board import Board
from nonet.layout import Layout, Position
from nonet.masks import mask_of
from nonet.model import diagrams
from nonet.model.constraints import (
    IMPOSSIBLE,
    Area,
    Choice,
    Conditional,
    Constraint,
    Diagram,
    DigitSets,
    Equation,
    Layer,
    Pair,
    Presence,
    Regions,
    Restriction,
    RunLengths,
)
from nonet.model.digit_sets import masks_of
from nonet.model.grid import reduced_masks
from nonet.model.model import Model
from nonet.rules import Rule
from nonet.rules.primitives import (
    AllDifferent,
    Allowed,
    AnyOf,
    AtLeast,
    Automaton,
    Connected,
    DigitSet,
    If,
    Linear,
    Partition,
    Runs,
    Table,
)

_LARGEST_SHARED = 25
_PRIMITIVES_A_CHECK = 64


class Compiler:
    """Appends to a list of groups and one of constraints."""

    def __init__(
        self,
        board: Board,
        check: Callable[[], None],
        groups: list[Sequence[int]],
        constraints: list[Constraint],
    ) -> None:
        self._board = board
        self._check = check
        self._groups = groups
        self._constraints = constraints
        self._size = board.size
        self._indices = board.layout.base.indices
        self._add = constraints.append
        self._demands: defaultdict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
        self._large_automata: list[tuple[Sequence[int], Automaton]] = []

    def add(self, rules: Iterable[Rule], compact: bool) -> None:
        self.add_primitives(chain.from_iterable(self._stated(rules, compact)))
        self.finish()

    def _stated(self, rules: Iterable[Rule], compact: bool) -> Iterator[Iterable[object]]:
        """The primitives of each rule. For a global one, a compiled form is added instead."""
        board, may_share = self._board, self._size <= _LARGEST_SHARED
        for rule in rules:
            self._check()
            if may_share and rule.is_global_rule():
                shared = _model_of_global_rule(rule, board.layout.base)
                self._groups += shared.groups
                self._constraints += shared.constraints
            else:
                yield rule.compact_primitives(board) if compact else rule.primitives(board)

    def finish(self) -> None:
        """Add what had to wait for all the primitives."""
        if self._large_automata:
            self._add_large_automata()
        # One constraint for all that is asked of the same cells, since the digits compete for them.
        for cells, times in self._demands.items():
            self._add(Presence(cells, sorted(times.items())))

    def add_primitives(self, primitives: Iterable[object]) -> None:
        indices, add = self._indices, self._add
        # A cage names its cells twice, and a line its relation often. Each is looked up once.
        grouped = rows = None
        for number, primitive in enumerate(primitives, 1):
            if not number % _PRIMITIVES_A_CHECK:
                self._check()
            if isinstance(primitive, Table):
                if len(primitive.cells) != 2:
                    self._add_automaton(diagrams.as_automaton(primitive))
                    continue
                if primitive.rows is not rows:
                    partners = _partners(rows := frozenset(primitive.rows), self._size)
                add(Pair(indices(primitive.cells), partners))
            elif isinstance(primitive, AllDifferent):
                grouped = primitive.cells if self._add_group(group := indices(primitive.cells)) else None
            elif isinstance(primitive, Linear):
                cells, total, weights = primitive
                if cells is grouped and not weights:
                    add(Equation(group, (1,) * len(group), total))
                else:
                    add(equation(indices(cells), weights, total))
            elif isinstance(primitive, DigitSet):
                if self._add_group(members := indices(primitive.cells)):
                    add(DigitSets(members, masks_of(primitive.sets, len(members), self._size)))
            elif isinstance(primitive, Automaton):
                self._add_automaton(primitive)
            elif isinstance(primitive, Allowed):
                add(self._restriction(primitive))
            elif isinstance(primitive, AtLeast):
                self._add_demand(*primitive)
            else:
                self._add_rarer(primitive)

    def _add_demand(self, places: Sequence[Position], digit: int, times: int) -> None:
        if 1 <= digit <= self._size:
            demands = self._demands[tuple(self._indices(places))]
            if times > demands.get(digit, 0):
                demands[digit] = times
        elif times > 0:
            self._add(IMPOSSIBLE)

    def _add_rarer(self, primitive: object) -> None:
        match primitive:
            case If(conditions, then):
                self._add(Conditional([*map(self._restriction, conditions)], self._consequence(then)))
            case AnyOf(options):
                compiled = [option for option in map(self._option, options) if IMPOSSIBLE not in option]
                cells = sorted({cell for option in compiled for part in option for cell in part.cells})
                if all(compiled):
                    self._add(Choice(cells, compiled) if compiled else IMPOSSIBLE)
            case Connected(places, digits):
                area = Area(self._indices(places), _neighbours(places), mask_of(digits, self._size))
                self._add(area if places else IMPOSSIBLE)
            case Partition(places, labels, size):
                regions = Regions(self._indices(places), _neighbours(places), self._indices(labels), size)
                fits = not len(places) % size and max(size, len(places) // size) <= self._size
                self._add(regions if fits else IMPOSSIBLE)
            case Runs(counter, origin, arms, offset):
                ends = self._indices([counter, origin])
                self._add(RunLengths(ends[0], ends[1], [self._indices(arm) for arm in arms if arm], offset))
            case _:
                raise TypeError(f"{type(primitive).__name__} is not a primitive")

    def _option(self, primitives: Iterable[object]) -> list[Constraint]:
        """An option's groups are no houses, so they become pairs that differ."""
        inner = Compiler(self._board, self._check, [], [])
        inner.add_primitives(primitives)
        inner.finish()
        if not inner._groups:
            return inner._constraints
        peers, every_digit = self._board.layout.base.peers, (1 << self._size) - 1
        unequal = tuple(every_digit ^ 1 << place for place in range(self._size))
        pairs = (pair for group in inner._groups for pair in combinations(group, 2))
        return [
            *inner._constraints,
            *(Pair(pair, unequal) for pair in pairs if pair[1] not in peers[pair[0]]),
        ]

    def _add_group(self, cells: Sequence[int]) -> bool:
        """False if the cells cannot all differ."""
        if len(set(cells)) == len(cells) <= self._size:
            self._groups.append(cells)
            return True
        self._add(IMPOSSIBLE)
        return False

    def _restriction(self, allowed: Allowed) -> Restriction:
        return Restriction(self._indices([allowed.cell])[0], mask_of(allowed.digits, self._size))

    def _consequence(self, primitive: Allowed | Linear) -> Restriction | Equation:
        if isinstance(primitive, Allowed):
            return self._restriction(primitive)
        return equation(self._indices(primitive.cells), primitive.weights, primitive.total)

    def _add_automaton(self, automaton: Automaton) -> None:
        cells = self._indices(automaton.cells)
        if not cells:
            if not automaton.accepts(automaton.start):
                self._add(IMPOSSIBLE)
            return
        if (layers := diagrams.unrolled_if_small(automaton, self._size)) is None:
            self._large_automata.append((cells, automaton))
        else:
            self._add(Diagram(cells, layers) if layers else IMPOSSIBLE)

    def _add_large_automata(self) -> None:
        """They are unrolled on just what the givens and the restrictions leave open."""
        classic = Model(self._board, self._check, rules=())
        for constraint in self._constraints:
            if isinstance(constraint, Restriction):
                classic.masks[constraint.cell] &= constraint.mask
        masks = reduced_masks(classic) or [0] * len(classic.masks)
        unrollers: dict[object, diagrams.Unroller] = {}
        made: dict[object, Sequence[Layer]] = {}
        for cells, automaton in self._large_automata:
            kind = automaton.start, id(automaton.step), id(automaton.accepts)
            if (key := (kind, open_digits := tuple(masks[cell] for cell in cells))) not in made:
                unroller = unrollers.setdefault(kind, diagrams.Unroller(automaton))
                made[key] = unroller.unrolled(open_digits, lambda _: self._check())
            self._add(Diagram(cells, made[key]) if made[key] else IMPOSSIBLE)


@lru_cache(maxsize=32)
def _model_of_global_rule(rule: Rule, layout: Layout) -> Model:
    blank = Board(bytes(len(layout.positions)), layout=layout)
    model = Model(blank)
    compiler = Compiler(blank, model.check, model.groups, model.constraints)
    compiler.add_primitives(rule.primitives(blank))
    compiler.finish()
    return model


def _neighbours(cells: Sequence[Position]) -> list[list[int]]:
    """For each cell, the places in the list of those that share an edge with it."""
    place_of = {(row, column): place for place, (row, column) in enumerate(cells)}
    around = (((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)) for row, col in cells)
    return [[place_of[cell] for cell in beside if cell in place_of] for beside in around]


def equation(cells: Sequence[int], weights: Sequence[int] | None, total: int) -> Equation:
    """The equation with the terms of each cell gathered."""
    weights = weights or [1] * len(cells)
    if len(set(cells)) == len(cells) and all(weights):
        return Equation(cells, weights, total)
    merged: defaultdict[int, int] = defaultdict(int)
    for cell, weight in zip(cells, weights, strict=True):
        merged[cell] += weight
    return Equation([cell for cell in merged if merged[cell]], [*filter(None, merged.values())], total)


@lru_cache(maxsize=128)
def _partners(rows: frozenset[tuple[int, ...]], size: int) -> tuple[int, ...]:
    partners = [0] * size
    for first, second in rows:
        if 1 <= first <= size:
            partners[first - 1] |= mask_of([second], size)
    return tuple(partners)

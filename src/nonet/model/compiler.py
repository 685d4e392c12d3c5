"""From the primitives of rules to the groups and constraints of a Model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, combinations
from typing import NamedTuple

from nonet.board import Board
from nonet.layout import Layout, Position
from nonet.masks import mask_of
from nonet.model import diagrams
from nonet.model.constraints import (
    IMPOSSIBLE,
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
from nonet.model.diagrams import Unrolling
from nonet.model.digit_sets import masks_of
from nonet.model.grid import CandidateGrid, Contradiction
from nonet.model.houses import HouseModel
from nonet.rules import Rule
from nonet.rules import primitives as stated

_LARGEST_SHARED = 25
_PRIMITIVES_A_CHECK = 64


class Compiled(NamedTuple):
    groups: list[Sequence[int]]
    constraints: list[Constraint]


def compile_rules(
    rules: Iterable[Rule],
    board: Board,
    check: Callable[[], None],
    compact: bool,
    unroller: type[Unrolling] | None,
) -> Compiled:
    compiler = _Compiler(board, check, unroller or diagrams.Unroller)
    return compiler.compile(chain.from_iterable(compiler.primitives_of(rules, compact)))


class _Compiler:
    """Collects the groups and constraints of one call of `compile`."""

    def __init__(self, board: Board, check: Callable[[], None], unroller: type[Unrolling]) -> None:
        self._board = board
        self._check = check
        self._unroller = unroller
        self._groups: list[Sequence[int]] = []
        self._constraints: list[Constraint] = []
        self._size = board.size
        self._indices = board.layout.base.indices
        self._demands: defaultdict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
        self._large_automata: list[tuple[Sequence[int], stated.Automaton]] = []

    def primitives_of(self, rules: Iterable[Rule], compact: bool) -> Iterator[Iterable[object]]:
        """The primitives of each rule. A global rule is compiled once for a layout, and added at once."""
        board, may_share = self._board, self._size <= _LARGEST_SHARED
        for rule in rules:
            self._check()
            if may_share and rule.is_global_rule():
                shared = _compiled_global_rule(rule, board.layout.base, self._unroller)
                self._groups += shared.groups
                self._constraints += shared.constraints
            else:
                yield rule.compact_primitives(board) if compact else rule.primitives(board)

    def compile(self, primitives: Iterable[object]) -> Compiled:
        self._collect(primitives)
        return Compiled(self._groups, self._constraints)

    def _collect(self, primitives: Iterable[object]) -> None:
        self._add_primitives(primitives)
        if self._large_automata:
            self._add_large_automata()
            self._large_automata = []
        if self._demands:
            # One constraint for all that is asked of the same cells, since the digits compete for them.
            for cells, times in self._demands.items():
                self._add(AtLeast(cells, sorted(times.items())))
            self._demands.clear()

    def _add(self, constraint: Constraint) -> None:
        self._constraints.append(constraint)

    def _add_primitives(self, primitives: Iterable[object]) -> None:
        indices, add = self._indices, self._constraints.append
        # A cage's AllDifferent and Linear share their cells, and a line's Tables share their rows.
        # Remembering the last of each saves converting them again.
        grouped = rows = None
        for number, primitive in enumerate(primitives, 1):
            if not number % _PRIMITIVES_A_CHECK:
                self._check()
            if isinstance(primitive, stated.Allowed):
                add(self._allowed(primitive))
            elif isinstance(primitive, stated.Table):
                if len(primitive.cells) != 2:
                    self._add_automaton(diagrams.as_automaton(primitive))
                    continue
                if primitive.rows is not rows:
                    partners = _partners(rows := frozenset(primitive.rows), self._size)
                add(Table(indices(primitive.cells), partners))
            elif isinstance(primitive, stated.AllDifferent):
                grouped = primitive.cells if self._add_group(group := indices(primitive.cells)) else None
            elif isinstance(primitive, stated.Linear):
                cells, total, weights = primitive
                if cells is grouped and not weights:
                    add(Linear(group, total, (1,) * len(group)))
                else:
                    add(_merged_terms(indices(cells), total, weights))
            elif isinstance(primitive, stated.DigitSet):
                if self._add_group(members := indices(primitive.cells)):
                    add(DigitSet(members, masks_of(primitive.sets, len(members), self._size)))
            elif isinstance(primitive, stated.Automaton):
                self._add_automaton(primitive)
            elif isinstance(primitive, stated.AtLeast):
                self._add_demand(*primitive)
            else:
                self._add_other(primitive)

    def _add_demand(self, places: Sequence[Position], digit: int, times: int) -> None:
        if 1 <= digit <= self._size:
            demands = self._demands[tuple(self._indices(places))]
            if times > demands.get(digit, 0):
                demands[digit] = times
        elif times > 0:
            self._add(IMPOSSIBLE)

    def _add_other(self, primitive: object) -> None:
        match primitive:
            case stated.If(conditions, then):
                self._add(If([*map(self._allowed, conditions)], self._consequence(then)))
            case stated.AnyOf(options):
                self._add_choice(options)
            case stated.Connected(places, digits):
                connected = Connected(self._indices(places), mask_of(digits, self._size), _neighbours(places))
                self._add(connected if places else IMPOSSIBLE)
            case stated.Partition(places, labels, size):
                partition = Partition(self._indices(places), self._indices(labels), size, _neighbours(places))
                fits = not len(places) % size and max(size, len(places) // size) <= self._size
                self._add(partition if fits else IMPOSSIBLE)
            case stated.Runs(counter, origin, arms, offset):
                ends = self._indices([counter, origin])
                self._add(Runs(ends[0], ends[1], [self._indices(arm) for arm in arms if arm], offset))
            case _:
                raise TypeError(f"{type(primitive).__name__} is not a primitive")

    def _add_choice(self, options: Iterable[Iterable[object]]) -> None:
        compiled = [option for option in map(self._inner.option, options) if IMPOSSIBLE not in option]
        if len(compiled) == 1:
            self._constraints += compiled[0]
        elif all(compiled):
            cells = sorted({*chain.from_iterable([part.cells for option in compiled for part in option])})
            self._add(AnyOf(cells, compiled) if compiled else IMPOSSIBLE)

    @cached_property
    def _inner(self) -> _Compiler:
        return _Compiler(self._board, self._check, self._unroller)

    def option(self, primitives: Iterable[object]) -> list[Constraint]:
        """One option of an AnyOf. Its groups hold only if it is chosen, so they become Tables, not houses."""
        self._collect(primitives)
        groups, constraints = self._groups, self._constraints
        self._groups, self._constraints = [], []
        if not groups:
            return constraints
        peers, every_digit = self._board.layout.base.peers, (1 << self._size) - 1
        unequal = tuple(every_digit ^ 1 << place for place in range(self._size))
        pairs = (pair for group in groups for pair in combinations(group, 2))
        return [*constraints, *(Table(pair, unequal) for pair in pairs if pair[1] not in peers[pair[0]])]

    def _add_group(self, cells: Sequence[int]) -> bool:
        """False if the cells cannot all differ."""
        if len(set(cells)) == len(cells) <= self._size:
            self._groups.append(cells)
            return True
        self._add(IMPOSSIBLE)
        return False

    def _allowed(self, allowed: stated.Allowed) -> Allowed:
        return Allowed(self._indices([allowed.cell])[0], mask_of(allowed.digits, self._size))

    def _consequence(self, primitive: stated.Allowed | stated.Linear) -> Allowed | Linear:
        if isinstance(primitive, stated.Allowed):
            return self._allowed(primitive)
        return _merged_terms(self._indices(primitive.cells), primitive.total, primitive.weights)

    def _add_automaton(self, automaton: stated.Automaton) -> None:
        self._check()
        cells = self._indices(automaton.cells)
        if not cells:
            if not automaton.accepts(automaton.start):
                self._add(IMPOSSIBLE)
            return
        if (layers := diagrams.unrolled_if_small(automaton, self._size, self._unroller)) is None:
            self._large_automata.append((cells, automaton))
        else:
            self._add(Automaton(cells, layers) if layers else IMPOSSIBLE)

    def _add_large_automata(self) -> None:
        """An automaton too large to unroll on every digit is unrolled on the digits that are open."""
        masks = self._open_digits()
        unrollers: dict[object, Unrolling] = {}
        made: dict[object, Sequence[Layer]] = {}
        for cells, automaton in self._large_automata:
            kind = automaton.start, id(automaton.step), id(automaton.accepts)
            if (key := (kind, open_digits := tuple(masks[cell] for cell in cells))) not in made:
                unroller = unrollers.setdefault(kind, self._unroller(automaton))
                made[key] = unroller.unrolled(open_digits, lambda _: self._check())
            self._add(Automaton(cells, made[key]) if made[key] else IMPOSSIBLE)

    def _open_digits(self) -> list[int]:
        """Each cell's mask after the Allowed constraints and singles."""
        houses = HouseModel(self._board, self._check)
        for constraint in self._constraints:
            if isinstance(constraint, Allowed):
                houses.masks[constraint.cell] &= constraint.mask
        try:
            grid = CandidateGrid(houses)
            grid.place_singles()
        except Contradiction:
            return [0] * len(houses.masks)
        return grid.masks


@lru_cache(maxsize=32)
def _compiled_global_rule(rule: Rule, layout: Layout, unroller: type[Unrolling]) -> Compiled:
    blank = Board(bytes(len(layout.positions)), layout=layout)
    return _Compiler(blank, lambda: None, unroller).compile(rule.primitives(blank))


def _neighbours(cells: Sequence[Position]) -> list[list[int]]:
    """For each cell, the places in the list of those that share an edge with it."""
    place_of = {(row, column): place for place, (row, column) in enumerate(cells)}
    around = (((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)) for row, col in cells)
    return [[place_of[cell] for cell in beside if cell in place_of] for beside in around]


def _merged_terms(cells: Sequence[int], total: int, weights: Sequence[int] | None) -> Linear:
    """The same sum with one term for each cell, and none of weight 0."""
    weights = weights or [1] * len(cells)
    if len(set(cells)) == len(cells) and all(weights):
        return Linear(cells, total, weights)
    merged: defaultdict[int, int] = defaultdict(int)
    for cell, weight in zip(cells, weights, strict=True):
        merged[cell] += weight
    return Linear([cell for cell in merged if merged[cell]], total, [*filter(None, merged.values())])


@lru_cache(maxsize=128)
def _partners(rows: frozenset[tuple[int, ...]], size: int) -> tuple[int, ...]:
    partners = [0] * size
    for first, second in rows:
        if 1 <= first <= size:
            partners[first - 1] |= mask_of([second], size)
    return tuple(partners)

"""Encoding 1 of a certificate's claim as CNF.

FROZEN. Certificates hold proofs about exactly these variables and clauses, so a change belongs in a new
module under a new number. It shares nothing with `nonet.encodings`, which is free to be tuned.

A refutation proves the claim as long as every real solution satisfies the clauses.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import accumulate, combinations
from math import comb
from typing import Any

from nonet.board import Board
from nonet.deadline import paced
from nonet.errors import BackendError
from nonet.layout import Position
from nonet.limits import check_candidates, check_clauses
from nonet.rules import primitives as terms

_LONGEST_PAIRWISE = 16
_MOST_COMBINATIONS = 15_000

_MOST_SETS_OF_STATES = 1_000_000


class Cnf:
    """Clauses that say: the puzzle has a solution, and it is not `solution` if there is one."""

    def __init__(self, puzzle: Board, solution: Board | None, check: Callable[[], None]) -> None:
        self.variables = 0
        self.clauses: list[list[int]] = []
        self._check = check
        self._size = puzzle.size
        self._digits = range(1, puzzle.size + 1)
        self._unless: list[int] = []
        self._cells = [{digit: self._new() for digit in digits} for digits in _open_digits(puzzle, check)]
        for cell in self._cells:
            self._add(cell.values())
            self._at_most_one([*cell.values()])
        for house in _houses(*puzzle.box):
            self._all_different([self._cells[index] for index in house])
        for rule in puzzle.rules:
            self._rule([*paced(rule.primitives(puzzle), check)])
        if solution is not None:
            self._add(-cell[digit] for cell, digit in zip(self._cells, solution.cells, strict=True))

    def _new(self) -> int:
        self.variables += 1
        return self.variables

    def _add(self, literals: Iterable[int]) -> None:
        self.clauses.append([*dict.fromkeys([*literals, *self._unless])])
        if len(self.clauses) % 1024 == 0:
            self._check()
            check_clauses(len(self.clauses))

    def _at(self, positions: Iterable[Position]) -> list[dict[int, int]]:
        """For each cell, the variable of each digit that is open to it."""
        return [self._cells[row * self._size + column] for row, column in positions]

    def _at_most_one(self, literals: Sequence[int]) -> None:
        if len(literals) <= _LONGEST_PAIRWISE:
            for first, second in combinations(literals, 2):
                self._add([-first, -second])
            return
        some_so_far = literals[0]
        for literal in literals[1:]:
            earlier, some_so_far = some_so_far, self._new()
            self._add([-earlier, -literal])
            self._add([-earlier, some_so_far])
            self._add([-literal, some_so_far])

    def _all_different(self, cells: Sequence[dict[int, int]]) -> None:
        for digit in self._digits:
            places = _places(cells, digit)
            self._at_most_one(places)
            if len(cells) >= self._size:
                self._add(places)

    def _rule(self, primitives: Sequence[terms.Primitive]) -> None:
        distinct = [sorted(term.cells) for term in primitives if isinstance(term, terms.AllDifferent)]
        for term in primitives:
            if (
                isinstance(term, terms.Linear)
                and term.weights is None
                and sorted(term.cells) in distinct
                and comb(self._size, len(term.cells)) <= _MOST_COMBINATIONS
            ):
                sets = combinations(self._digits, len(term.cells))
                self._digit_sets(self._at(term.cells), [held for held in sets if sum(held) == term.total])
            else:
                self._primitive(term)

    def _primitive(self, term: terms.Primitive) -> None:
        match term:
            case terms.Allowed(position, digits):
                for digit, variable in self._at([position])[0].items():
                    if digit not in digits:
                        self._add([-variable])
            case terms.AllDifferent(positions):
                self._all_different(self._at(positions))
            case terms.DigitSet(positions, sets):
                self._all_different(self._at(positions))
                self._digit_sets(self._at(positions), sets)
            case terms.AtLeast(positions, digit, times):
                self._at_least(self._at(positions), digit, times)
            case terms.Linear(positions, total, weights):
                self._linear(self._at(positions), total, weights or [1] * len(positions))
            case terms.Table(positions, rows):
                self._table(self._at(positions), rows)
            case terms.Automaton(positions, start, step, accepts):
                self._automaton(self._at(positions), start, step, accepts)
            case terms.If(conditions, then):
                self._unless = [-self._implied_by(condition) for condition in conditions]
                self._primitive(then)
                self._unless = []
            case _:
                raise BackendError(f"certificates cannot state the primitive {type(term).__name__}")

    def _implied_by(self, condition: terms.Allowed) -> int:
        holds = self._new()
        for digit, variable in self._at([condition.cell])[0].items():
            if digit in condition.digits:
                self._add([-variable, holds])
        return holds

    def _digit_sets(self, cells: Sequence[dict[int, int]], sets: Iterable[Collection[int]]) -> None:
        """A variable for each set that the cells may hold, and one for each digit that is among them."""
        listed = sorted({tuple(sorted(set(digits))) for digits in sets})
        fitting = (held for held in listed if len(held) == len(cells) and set(held) <= set(self._digits))
        choices = {held: self._new() for held in fitting}
        self._add(choices.values())
        for digit in self._digits:
            present, places = self._new(), _places(cells, digit)
            self._add([-present, *places])
            for place in places:
                self._add([-place, present])
            self._add([-present, *(chosen for held, chosen in choices.items() if digit in held)])
            for held, chosen in choices.items():
                self._add([-chosen, present if digit in held else -present])

    def _at_least(self, cells: Sequence[dict[int, int]], wanted: int, times: int) -> None:
        if times == 1:
            self._add(_places(cells, wanted))
        else:
            self._diagram(cells, 0, lambda _, seen, digit: seen + (digit == wanted), lambda n: n >= times)

    def _linear(self, cells: Sequence[dict[int, int]], total: int, weights: Sequence[int]) -> None:
        ends = [sorted((weight, weight * self._size)) for weight in reversed(weights)]
        least = [*accumulate((low for low, _ in ends), initial=0)][::-1]
        most = [*accumulate((high for _, high in ends), initial=0)][::-1]

        def step(place: int, missing: int, digit: int) -> int | None:
            missing -= weights[place] * digit
            return missing if least[place + 1] <= missing <= most[place + 1] else None

        self._diagram(cells, total, step, lambda missing: missing == 0)

    def _table(self, cells: Sequence[dict[int, int]], rows: Collection[tuple[int, ...]]) -> None:
        allowed = {tuple(row) for row in rows}
        if len(cells) == 2:
            for own, other, order in ((cells[0], cells[1], 1), (cells[1], cells[0], -1)):
                for digit, variable in own.items():
                    self._add([-variable, *(other[d] for d in other if (digit, d)[::order] in allowed)])
            return
        prefixes = {row[:length] for row in allowed for length in range(len(row) + 1)}

        def step(_: int, read: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
            return (*read, digit) if (*read, digit) in prefixes else None

        self._diagram(cells, (), step, allowed.__contains__)

    def _automaton(
        self,
        cells: Sequence[dict[int, int]],
        start: Hashable,
        step: Callable[[Any, int], Any],
        accepts: Callable[[Any], bool],
    ) -> None:
        """A step may branch, so the diagram follows sets of states."""
        known: dict[frozenset[Hashable], frozenset[Hashable]] = {}

        def step_all(_: int, states: frozenset[Hashable], digit: int) -> Hashable:
            self._check()
            after: set[Hashable] = set()
            for outcome in (step(state, digit) for state in states):
                after.update(outcome if isinstance(outcome, terms.Branches) else [outcome])
            if len(known) > _MOST_SETS_OF_STATES:
                raise BackendError(
                    f"certificates state an automaton in at most {_MOST_SETS_OF_STATES:,} states"
                )
            reached = frozenset(after - {None})
            return known.setdefault(reached, reached) if reached else None

        self._diagram(cells, frozenset([start]), step_all, lambda states: any(map(accepts, states)))

    def _diagram(
        self,
        cells: Sequence[dict[int, int]],
        start: Hashable,
        step: Callable[[int, Any, int], Any],
        accepts: Callable[[Any], bool],
    ) -> None:
        """A decision diagram, with a variable for each node that is true if the digits pass through it.

        Equal nodes are merged, so the clauses depend on what is accepted and not on how states are named.
        """
        layers: list[dict[Hashable, dict[int, Hashable]]] = []
        states = [start]
        for place, cell in enumerate(cells):
            self._check()
            layers.append({state: {digit: step(place, state, digit) for digit in cell} for state in states})
            reached = (after for moves in layers[-1].values() for after in moves.values())
            states = [state for state in dict.fromkeys(reached) if state is not None]
        end = self._new()
        nodes = {state: end for state in states if accepts(state)}
        for cell, layer in zip(reversed(cells), reversed(layers), strict=True):
            exits = {
                state: tuple((digit, nodes[after]) for digit, after in moves.items() if after in nodes)
                for state, moves in layer.items()
            }
            merged = {edges: self._new() for edges in sorted(set(exits.values())) if edges}
            nodes = {state: merged[edges] for state, edges in exits.items() if edges}
            self._layer(cell, {node: dict(edges) for edges, node in merged.items()})
        self._add([nodes[start]] if start in nodes else [])

    def _layer(self, cell: dict[int, int], nodes: dict[int, dict[int, int]]) -> None:
        """`nodes` gives the child of each node for each digit that it lets the cell hold."""
        arrivals: dict[int, list[tuple[int, int]]] = {}
        for node, children in nodes.items():
            self._add([-node, *(cell[digit] for digit in children)])
            self._add([-node, *children.values()])
            for digit, variable in cell.items():
                self._add([-node, -variable, *([children[digit]] if digit in children else [])])
            for digit, child in children.items():
                arrivals.setdefault(child, []).append((node, cell[digit]))
        for child, edges in arrivals.items():
            self._add([-child, *(node for node, _ in edges)])
            self._add([-child, *(variable for _, variable in edges)])
        for digit, variable in cell.items():
            self._add([-variable, *(node for node, children in nodes.items() if digit in children)])


def _places(cells: Iterable[dict[int, int]], digit: int) -> list[int]:
    return [cell[digit] for cell in cells if digit in cell]


def _houses(height: int, width: int) -> list[list[int]]:
    """Rows, columns, then boxes unless they are mere lines. Their order is part of the encoding."""
    size = height * width
    rows = [[*range(row * size, (row + 1) * size)] for row in range(size)]
    columns = [[*range(column, size * size, size)] for column in range(size)]
    boxes = [
        [index for row in rows[top : top + height] for index in row[left : left + width]]
        for top in range(0, size, height)
        for left in range(0, size, width)
    ]
    return rows + columns if 1 in (height, width) else rows + columns + boxes


def _open_digits(puzzle: Board, check: Callable[[], None]) -> Iterable[list[int]]:
    """For each cell: its given, or else the digits not given in its houses; within its pencilmarks."""
    seen_from: list[list[set[int]]] = [[] for _ in puzzle.cells]
    for house in _houses(*puzzle.box):
        held = {puzzle.cells[index] for index in house}
        for index in house:
            seen_from[index].append(held)
    every_digit = set(range(1, puzzle.size + 1))
    count = 0
    for index, given in enumerate(puzzle.cells):
        check()
        digits = {given} if given else every_digit.difference(*seen_from[index])
        check_candidates(count := count + len(digits))
        marks = puzzle.candidates[index] if puzzle.candidates else None
        yield sorted(digits if marks is None else digits & marks)

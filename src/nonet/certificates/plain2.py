"""Encoding 2 of a certificate's claim as CNF: encoding 1, on any layout and with every primitive.

FROZEN, like the encoding that it extends.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, pairwise

from nonet.board import Board
from nonet.certificates import plain1
from nonet.deadline import paced
from nonet.layout import Position
from nonet.limits import check_candidates
from nonet.rules import primitives as terms


class Cnf(plain1.Cnf):
    """Clauses that say: the puzzle has a solution, and its grid is not that of `solution` if there is one."""

    def __init__(self, puzzle: Board, solution: Board | None, check: Callable[[], None]) -> None:
        whole = puzzle.with_cells(puzzle.cells).expanded
        houses = sorted(sorted(house) for house in whole.layout.base.house_indices)
        self.variables = 0
        self.clauses = []
        self._check = check
        self._size = whole.size
        self._digits = range(1, whole.size + 1)
        self._unless = []
        self._index_of = whole.layout.index_of
        self._equalities: dict[frozenset[Position], int] = {}
        self._cells = [
            {digit: self._new() for digit in digits} for digits in _open_digits(whole, houses, check)
        ]
        for cell in self._cells:
            self._add(cell.values())
            self._at_most_one([*cell.values()])
        for house in houses:
            self._all_different([self._cells[index] for index in house])
        stated = [[*paced(rule.primitives(whole), check)] for rule in whole.rules]
        for primitives in stated:
            self._rule(primitives)
        self._order_labels([*chain(*stated)], {*whole.layout.positions[len(puzzle.cells) :]})
        if solution is not None:
            grid = solution.cells[: len(whole.layout.grid.positions)]
            self._add(-cell[digit] for cell, digit in zip(self._cells, grid, strict=False))

    def _at(self, positions: Iterable[Position]) -> list[dict[int, int]]:
        return [self._cells[self._index_of[row, column]] for row, column in positions]

    @contextmanager
    def _binding_unless(self, literals: list[int]) -> Iterator[None]:
        outer, self._unless = self._unless, literals
        yield
        self._unless = outer

    def _primitive(self, term: terms.Primitive) -> None:
        match term:
            case terms.If(conditions, then):
                with self._binding_unless([*self._unless, *(-self._implied_by(part) for part in conditions)]):
                    self._primitive(then)
            case terms.AnyOf(options):
                selectors = [self._new() for _ in options]
                self._add(selectors)
                for selector, option in zip(selectors, options, strict=True):
                    with self._binding_unless([-selector]):
                        self._rule(option)
            case terms.Connected(positions, digits):
                self._connected(positions, [self._holds(position, digits) for position in positions])
            case terms.Partition():
                self._partition(term)
            case terms.Runs():
                self._runs(term)
            case _:
                super()._primitive(term)

    def _any(self, literals: Iterable[int]) -> int:
        """A variable that is true exactly if one of these is. Definitions bind everywhere."""
        listed, whole = list(literals), self._new()
        with self._binding_unless([]):
            self._add([-whole, *listed])
            for literal in listed:
                self._add([-literal, whole])
        return whole

    def _both(self, first: int, second: int) -> int:
        return -self._any([-first, -second])

    def _holds(self, position: Position, digits: Iterable[int]) -> int:
        [cell] = self._at([position])
        return self._any(cell[digit] for digit in sorted(cell.keys() & digits))

    def _equal(self, first: Position, second: Position) -> int:
        if (key := frozenset([first, second])) not in self._equalities:
            equal = self._equalities[key] = self._new()
            one, other = self._at([first, second])
            with self._binding_unless([]):
                for own, twin in ((one, other), (other, one)):
                    for digit, variable in own.items():
                        self._add([-equal, -variable, *([twin[digit]] if digit in twin else [])])
                for digit in sorted(one.keys() & other.keys()):
                    self._add([equal, -one[digit], -other[digit]])
        return self._equalities[key]

    def _any_before(self, literals: Sequence[int]) -> list[int]:
        seen = [self._any([])]
        for literal in literals[:-1]:
            seen.append(self._any([seen[-1], literal]))
        return seen

    def _firsts(self, literals: Sequence[int]) -> list[int]:
        """For each, a variable for "it is true, and no earlier one is"."""
        return [
            self._both(now, -seen) for now, seen in zip(literals, self._any_before(literals), strict=False)
        ]

    def _within_reach(
        self, roots: dict[Position, int], is_open: Callable[[Position, Position], int], steps: int
    ) -> dict[Position, int]:
        """For each cell, a variable for "a root is at most so many open steps away"."""
        reached = roots
        for _ in range(steps):
            nearer, reached = reached, {}
            for (row, column), literal in nearer.items():
                around = (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)
                ways = [
                    self._both(nearer[cell], is_open((row, column), cell))
                    for cell in around
                    if cell in nearer
                ]
                reached[row, column] = self._any([literal, *ways])
        return reached

    def _connected(self, positions: Sequence[Position], inside: Sequence[int]) -> None:
        self._add(inside)
        inside_at = dict(zip(positions, inside, strict=True))
        roots = dict(zip(positions, self._firsts(inside), strict=True))
        for cell, reached in self._within_reach(
            roots, lambda _, other: inside_at[other], len(inside) - 1
        ).items():
            self._add([-inside_at[cell], reached])

    def _partition(self, partition: terms.Partition) -> None:
        positions, labels, size = partition
        names = range(1, len(positions) // size + 1)
        if len(positions) % size:
            self._add([])
        for label in labels:
            self._primitive(terms.Allowed(label, names))
        firsts = []
        for name in names:
            inside = [self._holds(label, [name]) for label in labels]
            self._total([{0: -literal, 1: literal} for literal in inside], size)
            for digit in self._digits:
                cells = zip(inside, self._at(positions), strict=True)
                holders = [self._both(literal, cell[digit]) for literal, cell in cells if digit in cell]
                self._at_most_one(holders)
                if size >= self._size:
                    self._add(holders)
            firsts.append(self._firsts(inside))
        label_of = dict(zip(positions, labels, strict=True))
        roots = {cell: self._any(first[place] for first in firsts) for place, cell in enumerate(positions)}
        reached = self._within_reach(roots, lambda a, b: self._equal(label_of[a], label_of[b]), size - 1)
        for literal in reached.values():
            self._add([literal])

    def _runs(self, runs: terms.Runs) -> None:
        steps: list[int] = []
        for arm in runs.arms:
            for place, pair in enumerate(pairwise([runs.origin, *arm])):
                steps.append(self._both(steps[-1], self._equal(*pair)) if place else self._equal(*pair))
        counter = {-digit: variable for digit, variable in self._at([runs.counter])[0].items()}
        self._total([counter, *({0: -step, 1: step} for step in steps)], runs.offset)

    def _total(self, numbers: Sequence[dict[int, int]], total: int) -> None:
        """Each number has a literal for each value. Only the first may be negative."""

        def step(_: int, so_far: int, value: int) -> int | None:
            return so_far + value if so_far + value <= total else None

        self._diagram(numbers, 0, step, lambda reached: reached == total)

    def _order_labels(self, stated: Sequence[terms.Primitive], hidden: set[Position]) -> None:
        """If labels are only ever compared, any solution has a twin whose regions are numbered in order."""
        partitions = [term for term in stated if isinstance(term, terms.Partition)]
        if len(partitions) != 1 or not hidden >= (labels := {*partitions[0].labels}):
            return
        for term in stated:
            cells = terms.cells_of(term)
            only_compares = (isinstance(term, terms.AllDifferent) and labels.issuperset(cells)) or (
                isinstance(term, terms.Runs) and term.counter not in labels and labels.issuperset(cells[1:])
            )
            if not (only_compares or term is partitions[0] or labels.isdisjoint(cells)):
                return
        _, in_order, size = partitions[0]
        members = [
            [self._holds(cell, [name]) for cell in in_order] for name in range(1, len(labels) // size + 1)
        ]
        for earlier, later in pairwise(members):
            for has_begun, literal in zip(self._any_before(earlier), later, strict=True):
                self._add([-literal, has_begun])


def _open_digits(
    puzzle: Board, houses: Sequence[Sequence[int]], check: Callable[[], None]
) -> Iterator[list[int]]:
    """For each cell: its given, or else the digits not given in its houses; within its pencilmarks."""
    taken: list[set[int]] = [set() for _ in puzzle.cells]
    for house in houses:
        check()
        held = {puzzle.cells[index] for index in house}
        for index in house:
            taken[index] |= held
    count = 0
    for given, seen, marks in zip(puzzle.cells, taken, puzzle.candidates or [None] * len(taken), strict=True):
        digits = {given} if given else {*range(1, puzzle.size + 1)} - seen
        check_candidates(count := count + len(digits))
        yield sorted(digits if marks is None else digits & marks)

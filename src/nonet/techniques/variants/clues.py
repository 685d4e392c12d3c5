"""A clue is what a player reasons about in one go: a cage, a line, a chain of dots, or a rule as a whole."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import islice
from math import prod
from operator import and_
from typing import TYPE_CHECKING

from nonet.masks import mask_digits
from nonet.model.constraints import AtLeast, Constraint, DigitSet
from nonet.model.filters import narrowed, needed_digits
from nonet.techniques.grid import Unit, bit, cell_set, members
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, Marks, Part, merged, seeing, settled, union, way
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.names import Words, words_for

if TYPE_CHECKING:
    from nonet.rules import Rule

MOST_CASES = 48
"""A clue with more is left until its cells have fewer marks."""
MOST_LISTED = 8
"""The most cases that a sentence lists."""
ONE_RULE = "one rule"


class Clue(ABC):
    units: Sequence[Unit] = ()
    """The houses that it follows from, besides its rules."""
    default_technique = "combinations"

    def __init__(self, grid: VariantGrid, rules: Sequence[Rule], cells: Iterable[int]) -> None:
        self.grid, self.rules, self.cells = grid, rules, tuple(dict.fromkeys(cells))
        self.area = cell_set(self.cells)
        self.span = grid.candidates(self.area)
        self._surveyed: tuple[int, Survey | None] = 0, None

    @abstractmethod
    def cases(self, marks: Marks) -> list[Case] | None:
        """Every way to fill the open cells from these marks, or None if there are too many."""

    @property
    def survey(self) -> Survey | None:
        """Its cases as the grid stands. None if it is full, or has too many."""
        if (state := self.grid.live & self.span) != self._surveyed[0]:
            self.grid.check()
            cases = self.cases(self.marks) if state else None
            self._surveyed = state, Survey(self.grid, cases) if cases else None
        return self._surveyed[1]

    @property
    def marks(self) -> Marks:
        return self.grid.marks_of(self.cells)

    @cached_property
    def words(self) -> Words:
        return words_for(self.rules[0], self.grid.board)

    @property
    def name(self) -> str:
        """`the 17 cage at r1c1`."""
        return self.words.noun

    @property
    def where(self) -> str:
        return self.name

    @property
    def areas(self) -> list[int]:
        """The cells of each rule that it comes from."""
        return [self.area]

    def name_for(self, technique: str) -> str:
        """The name of a step that applies this technique to it."""
        return technique

    @property
    def technique(self) -> str:
        """The name of a step that looks no further than this clue."""
        return self.words.technique or self.default_technique

    def statement(self) -> str:
        """What it asks of its open cells, as a clause."""
        return f"{self.name} {self.words.law}" if self.words.law else f"{self.name} must hold"

    def label(self, case: Case) -> str:
        """A case in brief: `1+2+4`."""
        return self.in_full(case)

    def in_full(self, case: Case) -> str:
        """A case with the cells of its digits: `1+2 in r1c1 and r1c2 with 4 in r2c3`."""
        grid = self.grid
        if len(case.parts) == 1:
            return self._joined(case.parts[0].digits)
        first, *others = (
            f"{self._joined(digits)} in {grid.named(cell_set(cells))}" for cells, digits in case.parts
        )
        return f"{first} with {listed(others)}"

    def summary(self, cases: Sequence[Case]) -> str | None:
        """`1+4 or 2+3`. It is empty if the statement needs no list, and None if the list is too long."""
        labels = dict.fromkeys(map(self.label, cases))
        return listed(labels, "or") if len(labels) <= MOST_LISTED else None

    def is_brief(self, cases: Sequence[Case]) -> bool:
        """Whether there is a summary."""
        return len(cases) <= MOST_LISTED or self.summary(cases) is not None

    def _joined(self, digits: int) -> str:
        return "+".join(str(self.grid.shown(digit)) for digit in mask_digits(digits))


class Survey:
    """A clue's cases, with what each does to the grid. All of it stays true as other cells lose marks."""

    def __init__(self, grid: VariantGrid, cases: Sequence[Case]) -> None:
        self._grid, self.cases = grid, cases
        self.inside = grid.outside(merged(cases))
        """The candidates of the clue's own cells that no case has."""
        self._agreed: dict[int, int] = {}

    @cached_property
    def places(self) -> list[list[tuple[int, int]]]:
        return [case.places() for case in self.cases]

    @cached_property
    def removals(self) -> list[int]:
        """For each case, the candidates that it rules out, in the clue and in cells that see it."""
        grid = self._grid
        return [
            grid.outside(case.marks)
            | union(grid.candidates(seeing(cells, grid.peers), digit) for digit, cells in places)
            for case, places in zip(self.cases, self.places, strict=True)
        ]

    @cached_property
    def needs(self) -> list[list[int]]:
        """For each case, sets of candidates of which it needs at least one each."""
        grid = self._grid
        return [
            [
                *(grid.candidates(cells, digit) for digit, cells in places),
                *(
                    grid.candidates(1 << cell) & grid.live & ~removed
                    for cell in case.marks
                    if grid.unsolved >> cell & 1
                ),
            ]
            for case, places, removed in zip(self.cases, self.places, self.removals, strict=True)
        ]

    @cached_property
    def always(self) -> int:
        """The candidates that every case rules out."""
        return reduce(and_, self.removals)

    def agreed_without(self, gone: int) -> int:
        """`always`, of the cases that can do without these candidates. It is -1 if none can."""
        if gone not in self._agreed:
            cases = zip(self.needs, self.removals, strict=True)
            left = (removed for needs, removed in cases if all(need & ~gone for need in needs))
            self._agreed[gone] = reduce(and_, left, -1)
        return self._agreed[gone]


class DigitSets(Clue):
    """Cells that hold one of some sets of digits, as on a renban."""

    def __init__(self, grid: VariantGrid, rule: Rule, constraint: DigitSet) -> None:
        super().__init__(grid, [rule], constraint.cells)
        self._sets = constraint.sets

    def cases(self, marks: Marks) -> list[Case] | None:
        placed, cells = self._placed, tuple(marks)
        fitting = (digits ^ placed for digits in self._sets if digits & placed == placed)
        return [*filter(None, (settled([Part(cells, rest)], marks, self.grid.peers) for rest in fitting))]

    def statement(self) -> str:
        law = self.words.law or "holds one of a few sets of digits"
        return f"{self.name} {law}" + (f", with {self.grid.spelled(self._placed)}" if self._placed else "")

    def in_full(self, case: Case) -> str:
        digits = [*map(self.grid.shown, mask_digits(case.parts[0].digits | self._placed))]
        is_run = len(digits) > 2 and digits[-1] - digits[0] < len(digits)
        return f"{digits[0]} to {digits[-1]}" if is_run else "+".join(map(str, digits))

    @property
    def _placed(self) -> int:
        return union(self.grid.masks[cell] for cell in self.cells if self.grid.digits[cell])


class Whole(Clue):
    """Any constraints. Their filters narrow the marks, and where few ways are left those are the cases."""

    def __init__(self, grid: VariantGrid, rule: Rule, constraints: Sequence[Constraint]) -> None:
        super().__init__(grid, [rule], (cell for constraint in constraints for cell in constraint.cells))
        self._constraints = constraints
        self._is_hidden = max(self.cells) >= len(grid.board.cells)
        """Whether it has extra cells, of which a step cannot speak."""

    def cases(self, marks: Marks) -> list[Case] | None:
        if (left := self._filtered(marks)) is None:
            return []
        if not self._is_hidden and prod(map(int.bit_count, left.values())) <= 4 * MOST_CASES:
            ways = [*islice(self._ways(left), MOST_CASES + 1)]
            if len(ways) <= MOST_CASES:
                return ways
        return [Case([] if self._is_hidden else [*self._demanded(left)], left)]

    @property
    def technique(self) -> str:
        if self._is_demand:
            return "must hold"
        return self.words.technique or (ONE_RULE if self._is_wordless else self.default_technique)

    def statement(self) -> str:
        if not self._is_demand:
            return super().statement() if self.words.law else f"{self.name} applies"
        [demand] = self._constraints
        assert isinstance(demand, AtLeast)
        wanted = (self.grid.shown(digit) for digit, times in demand.demands for _ in range(times))
        return f"{self.name} must hold {listed(wanted)}"

    def label(self, case: Case) -> str:
        return "-".join(str(self.grid.shown(mask.bit_length())) for mask in case.marks.values())

    def summary(self, cases: Sequence[Case]) -> str | None:
        if self.words.law or self._is_demand or self._is_wordless:
            return ""
        ways = super().summary(cases) if len(cases[0].parts) == len(cases[0].marks) else None
        return ways and f"{ways} for {listed(map(self.grid.layout.name_of, cases[0].marks))}"

    @property
    def _is_demand(self) -> bool:
        return [*map(type, self._constraints)] == [AtLeast] and not self._is_hidden

    @property
    def _is_wordless(self) -> bool:
        """Whether there is neither a law to quote nor a short list of ways."""
        cases = self.survey.cases if self.survey else ()
        is_listed = 0 < len(cases) <= MOST_LISTED and len(cases[0].parts) == len(cases[0].marks)
        return self._is_hidden or not (self.words.law or is_listed)

    def _demanded(self, marks: Marks) -> Iterator[Part]:
        """The digits that the open cells must still supply."""
        for constraint in self._constraints:
            placed = union(self.grid.masks[cell] for cell in constraint.cells if cell not in marks)
            if digits := needed_digits(constraint) & ~placed:
                yield Part(tuple(cell for cell in constraint.cells if cell in marks), digits)

    def _filtered(self, marks: Marks) -> Marks | None:
        grid, before = self.grid, None
        left = {cell: marks.get(cell, grid.masks[cell]) for cell in self.cells}
        while left != before:
            grid.check()
            before = dict(left)
            for constraint in self._constraints:
                if (outcome := narrowed(constraint, [left[cell] for cell in constraint.cells])) is None:
                    return None
                for cell, mask in zip(constraint.cells, outcome[1], strict=True):
                    left[cell] &= mask
            if not all(left.values()):
                return None
        return {cell: left[cell] for cell in marks}

    def _ways(self, marks: Marks, done: int = 0) -> Iterator[Case]:
        if done == len(marks):
            yield way(marks)
            return
        cell = [*marks][done]
        for chosen in map(bit, mask_digits(marks[cell])):
            peers = members(self.grid.peers[cell] & self.area)
            trial = (
                marks | {other: marks[other] & ~chosen for other in peers if other in marks} | {cell: chosen}
            )
            if left := trial if trial == marks else all(trial.values()) and self._filtered(trial):
                yield from self._ways(left, done + 1)

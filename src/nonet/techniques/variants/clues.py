"""A clue is what a player reasons about in one go: a cage, a line, a chain of dots, or a rule as a whole."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from operator import and_
from typing import TYPE_CHECKING

from nonet.masks import mask_digits
from nonet.techniques.grid import Unit, cell_set
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, Marks, merged, seeing, union
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.names import Words, words_for

if TYPE_CHECKING:
    from nonet.rules import Rule

MOST_CASES = 48
"""A clue with more is left until its cells have fewer marks."""
MOST_LISTED = 8
"""The most cases that a sentence lists."""


class Clue(ABC):
    units: Sequence[Unit] = ()
    """The houses that it follows from, besides its rules."""
    default_technique = "combinations"
    is_cell_by_cell = False
    """Whether it says the same of each cell, whatever the others hold."""

    def __init__(self, grid: VariantGrid, rules: Sequence[Rule], cells: Iterable[int]) -> None:
        self.grid, self.rules, self.cells = grid, rules, tuple(dict.fromkeys(cells))
        self.area = cell_set(self.cells)
        self.has_extra_cells = self.area >> len(grid.board.cells) > 0
        """Whether it has cells beyond the grid, of which a step cannot speak."""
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
        is_local = len(self.cells) <= 2 * self.grid.board.size and not self.has_extra_cells
        corner = self.grid.named(self.area & -self.area) if is_local else ""
        return words_for(self.rules[0], self.grid.board, corner)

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

    @property
    def placed(self) -> list[int]:
        """Those of its cells whose digits bear on the others."""
        return [cell for cell in self.cells if self.grid.digits[cell] and not self.is_cell_by_cell]

    def law(self) -> str:
        """What it asks, as a clause."""
        return f"{self.name} {self.words.law or 'applies'}"

    def statement(self) -> str:
        """What it asks of its open cells, given the digits that it has."""
        grid = self.grid
        digits = [f"{grid.shown(grid.digits[cell])} in {grid.named(1 << cell)}" for cell in self.placed]
        return f"{self.law()}, and has {listed(digits)}" if digits else self.law()

    def label(self, case: Case) -> str:
        """A case in brief: `1+2+4`."""
        return self.in_full(case)

    def in_full(self, case: Case) -> str:
        """A case with the cells of its digits: `1+2 in r1c1 and r1c2 with 4 in r2c3`."""
        return self._joined(case.parts[0].digits) if len(case.parts) == 1 else self._part_by_part(case)

    def summary(self, cases: Sequence[Case]) -> str | None:
        """`1+4 or 2+3`. It is empty if the statement needs no list, and None if the list is too long."""
        labels = dict.fromkeys(map(self.label, cases))
        return listed(labels, "or") if len(labels) <= MOST_LISTED else None

    def is_brief(self, cases: Sequence[Case]) -> bool:
        """Whether there is a summary."""
        return len(cases) <= MOST_LISTED or self.summary(cases) is not None

    def _part_by_part(self, case: Case) -> str:
        named = self.grid.named
        first, *others = (
            f"{self._joined(digits)} in {named(cell_set(cells))}" for cells, digits in case.parts
        )
        return f"{first} with {listed(others)}" if others else first

    def _in_order(self, cases: Sequence[Case]) -> str | None:
        """A summary of cases that give each cell a digit: `1-2 or 2-4 for r1c1 and r1c2`."""
        ways = Clue.summary(self, cases)
        return ways and f"{ways} for {listed(map(self.grid.layout.name_of, cases[0].marks))}"

    def _dashed(self, case: Case) -> str:
        return "-".join(str(self.grid.shown(mask.bit_length())) for mask in case.marks.values())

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

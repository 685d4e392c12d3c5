"""Clues other than sums and links: sets of digits, digits that must appear, index cells, and whole rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod
from typing import TYPE_CHECKING

from nonet.masks import mask_digits
from nonet.model.constraints import Allowed, AtLeast, Constraint, DigitSet, If
from nonet.model.filters import narrowed
from nonet.techniques.grid import Unit, bit, cell_set
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, Marks, Part, merged, settled, union, way, with_digit
from nonet.techniques.variants.clues import MOST_CASES, MOST_LISTED, Clue
from nonet.techniques.variants.grid import VariantGrid

if TYPE_CHECKING:
    from nonet.rules import Rule

ONE_RULE, MUST_HOLD = "one rule", "must hold"

_MOST_TRIED = 256
_MOST_PLACES_LISTED = 3


class DigitSets(Clue):
    """Cells that hold one of some sets of digits, as on a renban."""

    def __init__(self, grid: VariantGrid, rule: Rule, constraint: DigitSet) -> None:
        super().__init__(grid, [rule], constraint.cells)
        self._sets = constraint.sets

    def cases(self, marks: Marks) -> list[Case] | None:
        placed, cells = self._held, tuple(marks)
        fitting = (digits ^ placed for digits in self._sets if digits & placed == placed)
        return [*filter(None, (settled([Part(cells, rest)], marks, self.grid.peers) for rest in fitting))]

    def law(self) -> str:
        return f"{self.name} {self.words.law or 'holds one of a few sets of digits'}"

    def in_full(self, case: Case) -> str:
        digits = [*map(self.grid.shown, mask_digits(case.parts[0].digits | self._held))]
        is_run = len(digits) > 2 and digits[-1] - digits[0] < len(digits)
        return f"{digits[0]} to {digits[-1]}" if is_run else "+".join(map(str, digits))

    @property
    def _held(self) -> int:
        return union(self.grid.masks[cell] for cell in self.placed)


class Demand(Clue):
    """Cells among which some digits must be, as at a quadruple. A case says where those are."""

    default_technique = MUST_HOLD

    def __init__(self, grid: VariantGrid, rule: Rule, constraint: AtLeast) -> None:
        super().__init__(grid, [rule], constraint.cells)
        self._constraint = constraint
        self._wanted = [digit for digit, times in constraint.demands for _ in range(times)]

    def cases(self, marks: Marks) -> list[Case] | None:
        placed = [self.grid.digits[cell] for cell in self.cells]
        demands = self._constraint.demands
        missing = [digit for digit, times in demands for _ in range(times - placed.count(digit))]
        if len(marks) ** len(missing) <= _MOST_TRIED:
            return [*self._placings(missing, marks, [])]
        masks = [marks.get(cell) or self.grid.masks[cell] for cell in self.cells]
        if (outcome := narrowed(self._constraint, masks)) is None:
            return []
        left = {cell: mask for cell, mask in zip(self.cells, outcome[1], strict=True) if cell in marks}
        return [Case([Part(tuple(marks), union(map(bit, missing)))], left)]

    def law(self) -> str:
        has_repeat = len({*self._wanted}) < len(self._wanted)
        apart = ", with equal digits out of each other's sight" * has_repeat
        return f"{self.name} must hold {listed(map(self.grid.shown, self._wanted))}{apart}"

    def in_full(self, case: Case) -> str:
        return self._part_by_part(case)

    def summary(self, cases: Sequence[Case]) -> str | None:
        return ""

    def _placings(self, missing: Sequence[int], marks: Marks, parts: list[Part]) -> Iterator[Case]:
        if not missing:
            yield Case(parts, marks)
            return
        digit = bit(missing[0])
        # Equal digits take their cells in rising order, so that no case comes twice.
        after = parts[-1].cells[0] if parts and parts[-1].digits == digit else -1
        for cell in marks:
            if (
                cell > after
                and marks[cell] & digit
                and (left := with_digit(marks, cell, digit, self.grid.peers))
            ):
                yield from self._placings(missing[1:], left, [*parts, Part((cell,), digit)])


class Pointer(Clue):
    """A cell whose digit says where in its house some digit is. A case has the cell, and then that place."""

    default_technique = "indexing"

    def __init__(self, grid: VariantGrid, rule: Rule, options: Sequence[If], house: Unit) -> None:
        """Each option asks one digit of the index cell, and then puts the same digit in one cell."""
        super().__init__(grid, [rule], house.house.indices)
        self.units, self._index = [house], options[0].conditions[0].cell
        self._options = [(when, then) for (when,), then in options if isinstance(then, Allowed)]

    def cases(self, marks: Marks) -> list[Case] | None:
        masks = self.grid.masks
        ways = [
            dict(option)
            for option in self._options
            if all(marks.get(cell, masks[cell]) & mask for cell, mask in option)
            and (option[0].cell == option[1].cell) == (option[0].mask == option[1].mask)
        ]
        # Once the place is known, filling it clears the house, so that is no part of the step.
        others = ~self._options[0][1].mask if len(ways) > 1 else -1
        found = (
            Case(way(digits).parts, {cell: digits.get(cell, mask & others) for cell, mask in marks.items()})
            for digits in ways
        )
        return [case for case in found if all(case.marks.values())]

    @property
    def name(self) -> str:
        return f"the index cell {self.grid.named(1 << self._index)}"

    @property
    def areas(self) -> list[int]:
        return [1 << self._index]

    def statement(self) -> str:
        digit = self.grid.spelled(self._options[0][1].mask)
        return f"{self.name} gives the place of the {digit} in {self.units[0]}"

    def in_full(self, case: Case) -> str:
        return self.grid.named(cell_set(case.parts[-1].cells))

    def summary(self, cases: Sequence[Case]) -> str | None:
        return listed(map(self.label, cases), "or") if len(cases) <= _MOST_PLACES_LISTED else ""


class Whole(Clue):
    """Any constraints. Their filters narrow the marks, and where few ways are left those are the cases."""

    def __init__(self, grid: VariantGrid, rule: Rule, constraints: Sequence[Constraint]) -> None:
        super().__init__(grid, [rule], (cell for constraint in constraints for cell in constraint.cells))
        self._constraints = constraints
        self.is_cell_by_cell = all(len(constraint.cells) == 1 for constraint in constraints)

    def cases(self, marks: Marks) -> list[Case] | None:
        if (left := self._filtered(marks)) is None:
            return []
        is_small = len(left) <= 3 or prod(map(int.bit_count, left.values())) <= _MOST_TRIED
        ways = [*islice(self._ways(left), MOST_CASES + 1)] if is_small and not self.has_extra_cells else None
        if ways is not None and len(ways) <= MOST_CASES:
            return ways
        return [Case([], left)]

    @property
    def technique(self) -> str:
        """With neither a law to quote nor a short list of ways, a step can only name the rule."""
        if self.words.law and not self.has_extra_cells:
            return super().technique
        cases = self.survey.cases if self.survey else ()
        return super().technique if cases and self._listed(cases) else ONE_RULE

    def name_for(self, technique: str) -> str:
        return ONE_RULE if self.technique == ONE_RULE else technique

    def label(self, case: Case) -> str:
        return self._dashed(case)

    def summary(self, cases: Sequence[Case]) -> str | None:
        if self.words.law or self.technique == ONE_RULE:
            return ""
        return self._listed(cases)

    def _listed(self, cases: Sequence[Case]) -> str | None:
        """The ways; or their sets of digits, if the order rules no mark out."""
        if not cases[0].parts:
            return None
        if len(cases) <= MOST_LISTED:
            return self._in_order(cases)
        left = merged(cases)
        sets = sorted({tuple(sorted(case.marks.values())) for case in cases})
        digits = union(left.values())
        if len(sets) > MOST_LISTED or any(self.grid.masks[cell] & digits & ~left[cell] for cell in left):
            return None
        return f"{listed(('/'.join(map(self.grid.spelled, each)) for each in sets), 'or')} in some order"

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
                if not all(left[cell] for cell in constraint.cells):
                    return None
        return {cell: left[cell] for cell in marks}

    def _ways(self, marks: Marks, done: int = 0) -> Iterator[Case]:
        if done == len(marks):
            yield way(marks)
            return
        cell = [*marks][done]
        for digit in mask_digits(marks[cell]):
            left = with_digit(marks, cell, bit(digit), self.grid.peers)
            if left and left != marks:
                left = self._filtered(left)
            if left:
                yield from self._ways(left, done + 1)

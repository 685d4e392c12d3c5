"""Literals for facts about cells. Each is defined once, however many constraints ask for it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeVar

from nonet.encodings.formula import Formula
from nonet.masks import mask_digits, mask_of
from nonet.model.constraints import Automaton, DigitSet, Linear
from nonet.model.filters import narrowed

Filtered = TypeVar("Filtered", Automaton, DigitSet, Linear)


class Gates:
    """Defines those literals in a formula. Cells are indices, and sets of digits are masks."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.add = formula.add
        self.true = formula.true
        self.literals = cache(
            lambda cell: {digit: formula.literal(cell, digit) for digit in formula.digits(cell)}
        )
        """The literal of each digit that a cell may hold."""
        self.mask = cache(lambda cell: mask_of(formula.digits(cell), formula.size))
        """The digits that a cell may hold."""
        self._disjunctions: dict[frozenset[int], int] = {}
        self._equalities: dict[frozenset[int], int] = {}

    def what_is_left(self, constraint: Filtered) -> Filtered | None:
        """The constraint on the digits that have a literal, or None if it cannot hold."""
        masks = [self.mask(cell) for cell in constraint.cells]
        outcome = narrowed(constraint, masks) if all(masks) else None
        return None if outcome is None else outcome[0]

    def places(self, cells: Iterable[int], digit: int) -> list[int]:
        """The literals that put the digit in one of the cells."""
        return [literals[digit] for literals in map(self.literals, cells) if digit in literals]

    def choices(self, cell: int, mask: int) -> list[int]:
        """The literals that put one of these digits in the cell."""
        return [literal for digit, literal in self.literals(cell).items() if mask >> (digit - 1) & 1]

    def is_in(self, cell: int, mask: int) -> int:
        """A literal for "the cell holds one of these digits"."""
        return self.any_of(self.choices(cell, mask)) if self.mask(cell) & ~mask else self.true

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that holds exactly if one of these does."""
        if self.true in literals:
            return self.true
        if len(literals) < 2:
            return literals[0] if literals else -self.true
        key = frozenset(literals)
        if key not in self._disjunctions:
            whole = self._disjunctions[key] = self.formula.new_variable()
            self.add((-whole, *literals))
            for literal in literals:
                self.add((-literal, whole))
        return self._disjunctions[key]

    def all_of(self, literals: Sequence[int]) -> int:
        """A literal that holds exactly if all of these do."""
        return -self.any_of([-literal for literal in literals if literal != self.true])

    def are_equal(self, first: int, second: int) -> int:
        """A literal for "the two cells hold the same digit"."""
        if first == second or not self.mask(first) & self.mask(second):
            return self.true if first == second else -self.true
        if (key := frozenset([first, second])) not in self._equalities:
            equal = self._equalities[key] = self.formula.new_variable()
            for digit in mask_digits(self.mask(first) | self.mask(second)):
                one, other = self.formula.literal(first, digit), self.formula.literal(second, digit)
                for clause in ((-one, -other, equal), (-equal, -one, other), (-equal, one, -other)):
                    self.add(clause)
        return self._equalities[key]

    def selector(self) -> int:
        """A new literal for one case among several.

        It is a negated variable. A solver that guesses false then picks a case, which says more than
        ruling one out.
        """
        self.formula.prefers_false = True
        return -self.formula.new_variable()

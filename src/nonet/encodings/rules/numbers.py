"""Whole numbers in the order encoding, and adders whose clauses propagate bounds."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise

from nonet.encodings.rules.gates import Gates


class Number:
    """Takes one of `values`, which rise. `steps` has a literal for "at least this" for all but the first."""

    def __init__(self, values: Sequence[int], steps: Sequence[int], true: int) -> None:
        self.values = values
        self.ladder = [true, *steps, -true]

    def at_least(self, value: int) -> int:
        """The literal for "it is this much or more"."""
        return self.ladder[bisect_left(self.values, value)]

    def times(self, factor: int) -> Number:
        true, *steps, _ = self.ladder
        if factor > 0:
            return Number([value * factor for value in self.values], steps, true)
        return Number([value * factor for value in self.values[::-1]], [-step for step in steps[::-1]], true)


def new_number(gates: Gates, values: Sequence[int]) -> Number:
    """A number that takes one of these values. With none, the formula has no model."""
    if not values:
        gates.add(())
    steps = [gates.formula.new_variable() for _ in values[1:]]
    for lower, higher in pairwise(steps):
        gates.add((lower, -higher))
    return Number(values or [0], steps, gates.true)


def number_of(gates: Gates, cases: Mapping[int, Sequence[int]]) -> Number:
    """The number that takes a value exactly if one of that value's literals holds."""
    values = sorted(cases)
    number = new_number(gates, values)
    for value, (reached, passed) in zip(values, pairwise(number.ladder), strict=False):
        for literal in cases[value]:
            gates.add((-literal, reached))
            gates.add((-literal, -passed))
        gates.add((*cases[value], -reached, passed))
    return number


def add_up(gates: Gates, terms: Sequence[Number], lowest: int, highest: int) -> Number:
    """The total of the terms, by a balanced tree of adders. It has to lie within the bounds."""
    if len(terms) == 1:
        gates.add((terms[0].at_least(lowest),))
        gates.add((-terms[0].at_least(highest + 1),))
        return terms[0]
    half = len(terms) // 2
    least, most = span(terms[half:])
    left = add_up(gates, terms[:half], lowest - most, highest - least)
    right = add_up(gates, terms[half:], lowest - left.values[-1], highest - left.values[0])
    sums = {first + second for first in left.values for second in right.values}
    total = new_number(gates, sorted(value for value in sums if lowest <= value <= highest))
    _carry_lower_bounds(gates, left, right, total)
    _carry_lower_bounds(gates, left.times(-1), right.times(-1), total.times(-1))
    return total


def span(terms: Sequence[Number]) -> tuple[int, int]:
    """The least and the most that the terms can add up to."""
    return sum(term.values[0] for term in terms), sum(term.values[-1] for term in terms)


def _carry_lower_bounds(gates: Gates, left: Number, right: Number, total: Number) -> None:
    for first, first_reached in zip(left.values, left.ladder, strict=False):
        stated = gates.true
        for second, second_reached in zip(right.values, right.ladder, strict=False):
            # A higher `second` that gives no higher bound needs no clause of its own.
            if (bound := total.at_least(first + second)) != stated:
                gates.add((-first_reached, -second_reached, bound))
                stated = bound

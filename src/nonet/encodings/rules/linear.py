"""Linear: weighted sums.

By default, cells that cannot repeat a digit are encoded as a set of digits, which bounds their total more
tightly than adding them would. The totals of those sets then go through adders.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from math import comb
from operator import or_

from nonet.encodings.registry import SumEncoding
from nonet.encodings.rules.digit_set import select_set
from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.numbers import Number, add_up, new_number, number_of, span
from nonet.masks import mask_digits
from nonet.model import Model
from nonet.model.constraints import Linear

Weights = dict[int, int]
"""The weight of each cell, never 0."""

_MOST_SETS_A_TERM = 130
_BASE = 10


class LinearWriter:
    """Writes one model's equations, which share the numbers that they add up.

    `state_sum` takes the place of the default encoding, and gets a term for each cell.
    """

    def __init__(self, gates: Gates, model: Model, state_sum: SumEncoding | None = None) -> None:
        self.state_sum = state_sum
        self._gates = gates
        self._model = model
        self._totals: dict[frozenset[int], Number] = {}

    def write(self, linear: Linear, unless: Sequence[int]) -> None:
        gates = self._gates
        if gates.what_is_left(linear) is None:
            gates.add(unless)
        elif any(len(gates.literals(cell)) > 1 for cell in linear.cells):
            weights = dict(zip(linear.cells, linear.weights, strict=True))
            parts = [[cell] for cell in weights] if self.state_sum else self._partition(weights)
            parts.sort(key=lambda part: abs(weights[part[0]]))
            self._equate([(self._total(part), weights[part[0]]) for part in parts], linear.total, unless)

    def _partition(self, weights: Weights) -> list[list[int]]:
        """Parts of equal weight and distinct digits, as large as the best of a few greedy tries finds."""
        houses, size = self._model.full_houses, self._model.digit_count
        tries = [houses]
        if len(weights) > size:
            tries += [houses[start : start + size] for start in range(0, len(houses), size)]
        partitions = (self._parts_from(weights, seeds) for seeds in tries)
        return max(partitions, key=lambda parts: sum(len(part) ** 2 for part in parts))

    def _parts_from(self, weights: Weights, houses: Sequence[Sequence[int]]) -> list[list[int]]:
        seeds: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        for number, house in enumerate(houses):
            for cell in sorted(weights.keys() & house):
                seeds[number, weights[cell]].add(cell)
        left, parts = set(weights), []
        while left:
            seed = max((left & cells for cells in seeds.values()), key=len, default=None) or {min(left)}
            part: list[int] = []
            for cell in [*sorted(seed), *sorted(left - seed)]:
                if not part or self._can_join(weights, part, cell):
                    part.append(cell)
            parts.append(part)
            left -= set(part)
        return parts

    def _can_join(self, weights: Weights, part: list[int], cell: int) -> bool:
        if weights[cell] != weights[part[0]] or not all(self._model.differ(cell, other) for other in part):
            return False
        digits = reduce(or_, map(self._gates.mask, [*part, cell]))
        return comb(digits.bit_count(), len(part) + 1) <= _MOST_SETS_A_TERM

    def _total(self, cells: list[int]) -> Number:
        """The total of cells with distinct digits."""
        gates, key = self._gates, frozenset(cells)
        if key not in self._totals:
            cases: defaultdict[int, list[int]] = defaultdict(list)
            if len(cells) == 1:
                cases.update({digit: [literal] for digit, literal in gates.literals(cells[0]).items()})
            else:
                bits = [1 << (digit - 1) for digit in mask_digits(reduce(or_, map(gates.mask, cells)))]
                for digits, selector in select_set(
                    gates, cells, map(sum, combinations(bits, len(cells)))
                ).items():
                    cases[sum(mask_digits(digits))].append(selector)
            self._totals[key] = number_of(gates, cases)
        return self._totals[key]

    def _equate(self, terms: list[tuple[Number, int]], total: int, unless: Sequence[int]) -> None:
        gates = self._gates
        scaled = [number.times(weight) for number, weight in terms if weight]
        if any(abs(weight) > _BASE for _, weight in terms):
            # Column by column with a carry, as on paper, or partial sums could take millions of values.
            tens = [(number, abs(weight) // _BASE * (1 if weight > 0 else -1)) for number, weight in terms]
            ones = [
                (number, weight - _BASE * high)
                for (number, weight), (_, high) in zip(terms, tens, strict=True)
            ]
            least, most = span([number.times(weight) for number, weight in ones if weight])
            carry = new_number(gates, range(least // _BASE - 1, most // _BASE + 1))
            self._equate([*ones, (carry, -_BASE)], total % _BASE, unless)
            self._equate([*tens, (carry, 1)], total // _BASE, unless)
        elif self.state_sum:
            with gates.formula.guarded(*(-literal for literal in unless)):
                self.state_sum(gates.formula, scaled, total)
        elif unless:
            number = add_up(gates, scaled, *span(scaled))
            gates.add((*unless, number.at_least(total)))
            gates.add((*unless, -number.at_least(total + 1)))
        else:
            add_up(gates, scaled, total, total)

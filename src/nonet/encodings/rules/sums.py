"""Linear equations.

Cells that cannot repeat a digit are summed as a set, whose total knows that; those totals go through adders.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from math import comb
from operator import or_

from nonet.encodings.rules.cages import Cage, select_set
from nonet.encodings.rules.constraint import Consequence, Masks
from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.groups import Groups
from nonet.encodings.rules.numbers import Number, add_up, new_number, number_of, span
from nonet.geometry import mask_digits
from nonet.model.digit_sets import sets_with_total

Weights = dict[int, int]
"""The weight of each cell, never 0."""

_MOST_SETS_A_TERM = 130
_WIDEST_NARROWED = 20_000
_BASE = 10


class Equations:
    """Makes the constraints for one board's equations, which share the numbers that they add up."""

    def __init__(self, groups: Groups) -> None:
        self.groups = groups
        self._totals: dict[frozenset[int], Number] = {}

    def constraint(
        self, cells: Sequence[int], total: int, weights: Sequence[int] | None, digits: int
    ) -> Consequence:
        """The equation on cells that are known to hold only these digits."""
        if weights is None and cells and len(cells) <= self.groups.size and self.groups.all_differ(cells):
            sets = sets_with_total(digits, len(cells), total)
            if sets is not None:
                return Cage(cells, sets)
        merged: Weights = defaultdict(int)
        for cell, weight in zip(cells, weights or [1] * len(cells), strict=True):
            merged[cell] += weight
        return _Equation(self, *self._shortened(merged, total))

    def terms(self, gates: Gates, weights: Weights) -> list[tuple[Number, int]]:
        """Numbers with weights that stand for the cells with theirs."""
        parts = sorted(self._partition(gates, weights), key=lambda part: abs(weights[part[0]]))
        return [(self._total(gates, part), weights[part[0]]) for part in parts]

    def _shortened(self, weights: Weights, total: int) -> tuple[Weights, int]:
        """The equation less each house that it mostly covers, since a house's total is known."""
        size = self.groups.size
        while True:
            weights = {cell: weight for cell, weight in weights.items() if weight}
            saved, factor, best = 0, 0, self.groups.houses[0]
            for house in self.groups.houses if 2 * len(weights) > size else ():
                if 2 * len(inside := weights.keys() & house) > size:
                    [(common, count)] = Counter(weights[cell] for cell in sorted(inside)).most_common(1)
                    if (gain := count - (size - len(inside))) > saved:
                        saved, factor, best = gain, common, house
            if not saved:
                return weights, total
            weights |= {cell: weights.get(cell, 0) - factor for cell in best}
            total -= factor * size * (size + 1) // 2

    def _partition(self, gates: Gates, weights: Weights) -> list[list[int]]:
        """Parts of equal weight and distinct digits, as large as the best of a few greedy tries finds."""
        houses, size = self.groups.houses, self.groups.size
        tries = [houses]
        if len(weights) > size:
            tries += [houses[start : start + size] for start in range(0, len(houses), size)]
        partitions = (self._parts_from(gates, weights, seeds) for seeds in tries)
        return max(partitions, key=lambda parts: sum(len(part) ** 2 for part in parts))

    def _parts_from(self, gates: Gates, weights: Weights, houses: Sequence[Sequence[int]]) -> list[list[int]]:
        seeds: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        for number, house in enumerate(houses):
            for cell in sorted(weights.keys() & house):
                seeds[number, weights[cell]].add(cell)
        left, parts = set(weights), []
        while left:
            seed = max((left & cells for cells in seeds.values()), key=len, default=None) or {min(left)}
            part: list[int] = []
            for cell in [*sorted(seed), *sorted(left - seed)]:
                if not part or self._can_join(gates, weights, part, cell):
                    part.append(cell)
            parts.append(part)
            left -= set(part)
        return parts

    def _can_join(self, gates: Gates, weights: Weights, part: list[int], cell: int) -> bool:
        if weights[cell] != weights[part[0]] or not all(self.groups.differ(cell, other) for other in part):
            return False
        digits = reduce(or_, map(gates.mask, part), gates.mask(cell))
        return comb(digits.bit_count(), len(part) + 1) <= _MOST_SETS_A_TERM

    def _total(self, gates: Gates, cells: list[int]) -> Number:
        """The total of cells with distinct digits."""
        key = frozenset(cells)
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


class _Equation(Consequence):
    def __init__(self, equations: Equations, weights: Weights, total: int) -> None:
        self.cells = list(weights)
        self._equations = equations
        self._weights = weights
        self._total = total

    def narrowed(self, masks: Masks) -> Masks | None:
        weights = self._weights.values()
        terms = [
            [weight * digit for digit in mask_digits(mask)]
            for weight, mask in zip(weights, masks, strict=True)
        ]
        floors = list(map(min, terms))
        target, width = self._total - sum(floors), sum(map(max, terms)) - sum(floors)
        if not 0 <= target <= width:
            return None
        if width > _WIDEST_NARROWED:
            return masks
        # Sets of partial sums, as bits: those reached so far, and those that the rest can finish.
        reached = [1]
        for values, floor in zip(terms[:-1], floors, strict=False):
            before, after = reached[-1], 0
            for value in values:
                after |= before << (value - floor)
            reached.append(after)
        wanted, narrowed = 1 << target, []
        for weight, values, floor, before in reversed([*zip(weights, terms, floors, reached, strict=False)]):
            mask = earlier = 0
            for value in values:
                if starts := before & wanted >> (value - floor):
                    earlier |= starts
                    mask |= 1 << (value // weight - 1)
            wanted = earlier
            narrowed.append(mask)
        return narrowed[::-1] if wanted else None

    def write(self, gates: Gates, unless: Sequence[int] = ()) -> None:
        masks = [gates.mask(cell) for cell in self.cells]
        if not all(masks) or self.narrowed(masks) is None:
            gates.add(unless)
        elif any(mask & (mask - 1) for mask in masks):
            _equate(gates, self._equations.terms(gates, self._weights), self._total, unless)


def _equate(gates: Gates, terms: list[tuple[Number, int]], total: int, unless: Sequence[int]) -> None:
    scaled = [number.times(weight) for number, weight in terms if weight]
    if any(abs(weight) > _BASE for _, weight in terms):
        # Column by column with a carry, as on paper. Otherwise partial sums could take millions of values.
        tens = [(number, abs(weight) // _BASE * (1 if weight > 0 else -1)) for number, weight in terms]
        ones = [
            (number, weight - _BASE * high) for (number, weight), (_, high) in zip(terms, tens, strict=True)
        ]
        least, most = span([number.times(weight) for number, weight in ones if weight])
        carry = new_number(gates, range(least // _BASE - 1, most // _BASE + 1))
        _equate(gates, [*ones, (carry, -_BASE)], total % _BASE, unless)
        _equate(gates, [*tens, (carry, 1)], total // _BASE, unless)
    elif unless:
        number = add_up(gates, scaled, *span(scaled))
        gates.add((*unless, number.at_least(total)))
        gates.add((*unless, -number.at_least(total + 1)))
    else:
        add_up(gates, scaled, total, total)

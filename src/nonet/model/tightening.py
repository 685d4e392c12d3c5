"""What follows from a constraint and the houses together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from nonet.model.constraints import Allowed, AnyOf, Constraint, DigitSet, If, Linear, Table
from nonet.model.digit_sets import sets_with_total
from nonet.model.houses import HouseModel


def tightened(constraint: Constraint, model: HouseModel) -> Constraint:
    model.check()
    match constraint:
        case Table(cells, partners) if model.differ(*cells):
            return Table(cells, _without_equal_digits(partners))
        case Linear():
            return _tightened_sum(constraint, model.every_digit, model)
        case If(conditions, Linear() as linear):
            digits = model.every_digit & ~_digits_taken(conditions, linear.cells, model)
            return If(conditions, _tightened_sum(linear, digits, model))
        case AnyOf(_, options):
            tight = [[tightened(part, model) for part in option] for option in options]
            return AnyOf(sorted({cell for option in tight for part in option for cell in part.cells}), tight)
    return constraint


@lru_cache(maxsize=128)
def _without_equal_digits(partners: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(mask & ~(1 << place) for place, mask in enumerate(partners))


def _tightened_sum(linear: Linear, digits: int, model: HouseModel) -> Linear | DigitSet:
    """A sum of distinct digits as its sets, if those are few. The cells hold only `digits`."""
    cells, total, weights = linear
    if {*weights} == {1} and model.all_differ(cells):
        sets = sets_with_total(digits, len(cells), total)
        if sets is not None:
            return DigitSet(cells, sets, total)
    return _without_houses(dict(zip(cells, weights, strict=True)), total, model)


def _without_houses(weights: dict[int, int], total: int, model: HouseModel) -> Linear:
    """An equivalent sum with fewer cells: subtract each full house that it mostly covers, and its total."""
    size = model.digit_count
    while True:
        model.check()
        weights = {cell: weight for cell, weight in weights.items() if weight}
        saved, factor = 0, 0
        for house in model.full_houses if 2 * len(weights) > size else ():
            if 2 * len(inside := weights.keys() & house) > size:
                [(common, count)] = Counter(weights[cell] for cell in sorted(inside)).most_common(1)
                if (gain := count - (size - len(inside))) > saved:
                    saved, factor, best = gain, common, house
        if not saved:
            return Linear([*weights], total, [*weights.values()])
        weights |= {cell: weights.get(cell, 0) - factor for cell in best}
        total -= factor * size * (size + 1) // 2


def _digits_taken(conditions: Sequence[Allowed], cells: Sequence[int], model: HouseModel) -> int:
    """The digits that the conditions keep out of the cells, as a sandwich's crusts do."""
    taken = 0
    for condition in conditions:
        taken |= condition.mask
    holders = [condition.cell for condition in conditions]
    return taken if taken.bit_count() == len(holders) and model.all_differ([*holders, *cells]) else 0

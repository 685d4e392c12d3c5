"""What follows from a constraint and the houses together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from nonet.model.constraints import Choice, Conditional, Constraint, DigitSets, Equation, Pair, Restriction
from nonet.model.digit_sets import sets_with_total
from nonet.model.joint_sums import Total, joint_sums
from nonet.model.model import Model


def tightened(constraint: Constraint, model: Model) -> Constraint:
    model.check()
    match constraint:
        case Pair(cells, partners) if model.differ(*cells):
            return Pair(cells, _without_equal_digits(partners))
        case Equation():
            return _tightened_sum(constraint, model.every_digit, model)
        case Conditional(conditions, Equation() as equation):
            digits = model.every_digit & ~_digits_taken(conditions, equation.cells, model)
            return Conditional(conditions, _tightened_sum(equation, digits, model))
        case Choice(_, options):
            tight = [[tightened(part, model) for part in option] for option in options]
            return Choice(sorted({cell for option in tight for part in option for cell in part.cells}), tight)
    return constraint


def implied_sums(model: Model) -> list[Constraint]:
    """Joint sums of those plain sums in which digits may repeat."""
    open_sums = [
        Total(frozenset(stated.cells), stated.total)
        for stated, tight in zip(model.constraints, model.tightened, strict=True)
        if isinstance(stated, Equation) and isinstance(tight, Equation) and {*stated.weights} == {1}
    ]
    joined = joint_sums(open_sums, model.layout)
    return [tightened(Equation(sorted(cells), [1] * len(cells), total), model) for cells, total in joined]


@lru_cache(maxsize=128)
def _without_equal_digits(partners: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(mask & ~(1 << place) for place, mask in enumerate(partners))


def _tightened_sum(equation: Equation, digits: int, model: Model) -> Equation | DigitSets:
    """A sum of distinct digits as its sets, if those are few. The cells hold only `digits`."""
    cells, weights, total = equation
    if {*weights} == {1} and model.all_differ(cells):
        sets = sets_with_total(digits, len(cells), total)
        if sets is not None:
            return DigitSets(cells, sets, total)
    return _without_houses(dict(zip(cells, weights, strict=True)), total, model)


def _without_houses(weights: dict[int, int], total: int, model: Model) -> Equation:
    """The equation less each full house that it mostly covers, since that house's total is known."""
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
            return Equation([*weights], [*weights.values()], total)
        weights |= {cell: weights.get(cell, 0) - factor for cell in best}
        total -= factor * size * (size + 1) // 2


def _digits_taken(conditions: Sequence[Restriction], cells: Sequence[int], model: Model) -> int:
    """The digits that the conditions keep out of the cells, as a sandwich's crusts do."""
    taken = 0
    for condition in conditions:
        taken |= condition.mask
    holders = [condition.cell for condition in conditions]
    return taken if taken.bit_count() == len(holders) and model.all_differ([*holders, *cells]) else 0

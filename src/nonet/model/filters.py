"""For each kind of constraint: which digits of its cells cannot work.

A filter may overlook things while a cell is open, but not once all are decided.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import takewhile
from operator import and_, or_
from typing import Any

from nonet.masks import mask_digits, mask_of
from nonet.model.constraints import (
    Allowed,
    AnyOf,
    AtLeast,
    Automaton,
    Connected,
    Constraint,
    DigitSet,
    If,
    Linear,
    Partition,
    Runs,
    Table,
)
from nonet.model.diagrams import pruned

Masks = Sequence[int]
"""For each cell of a constraint, the digits that it may hold."""
Narrowed = tuple[Any, Masks] | None
"""What is left of the constraint and of the masks; None if it cannot hold."""

_WIDEST_SUM_FILTERED = 20_000


def narrowed(constraint: Constraint, masks: Masks) -> Narrowed:
    return _FILTERS[type(constraint)](constraint, masks)


def needed_digits(constraint: Constraint) -> int:
    """The digits that must be somewhere in the constraint's cells."""
    if isinstance(constraint, DigitSet):
        return reduce(and_, constraint.sets)
    return sum(1 << (digit - 1) for digit, _ in constraint.demands) if isinstance(constraint, AtLeast) else 0


@lru_cache(maxsize=128)
def inverted(partners: tuple[int, ...]) -> tuple[int, ...]:
    """A Table's partners as seen from its second cell."""
    places = range(len(partners))
    return tuple(sum((partners[first] >> second & 1) << first for first in places) for second in places)


def _allowed(allowed: Allowed, masks: Masks) -> Narrowed:
    left = masks[0] & allowed.mask
    return (allowed, [left]) if left else None


def _table(table: Table, masks: Masks) -> Narrowed:
    left = _supported(table.partners, *masks)
    return (table, left) if left[0] else None


@lru_cache(maxsize=8192)
def _supported(partners: tuple[int, ...], first: int, second: int) -> Masks:
    kept = reached = 0
    for digit in mask_digits(first):
        if allowed := partners[digit - 1] & second:
            kept |= 1 << (digit - 1)
            reached |= allowed
    return kept, reached


def _digit_set(constraint: DigitSet, masks: Masks) -> Narrowed:
    left, fitting = [0] * len(masks), []
    for digits in constraint.sets:
        if (arrangement := _within_set(digits, masks)) is not None:
            left = list(map(or_, left, arrangement))
            fitting.append(digits)
    return (DigitSet(constraint.cells, fitting, constraint.total), left) if fitting else None


def _within_set(digits: int, masks: Masks) -> list[int] | None:
    """What each cell may hold of this set, after one round of singles within it."""
    once = twice = placed = 0
    for mask in masks:
        mask &= digits
        if not mask & (mask - 1):
            if not mask or mask & placed:
                return None
            placed |= mask
        twice |= once & mask
        once |= mask
    if once != digits:
        return None
    hidden, unplaced = once & ~twice, digits & ~placed
    return [mask & hidden or mask & unplaced or mask & digits for mask in masks]


def _at_least(at_least: AtLeast, masks: Masks) -> Narrowed:
    needed = needed_digits(at_least)
    spare = sum(1 for mask in masks if mask & needed) - sum(times for _, times in at_least.demands)
    if spare < 0:
        return None
    if not spare:
        masks = [mask & needed or mask for mask in masks]
    for digit, times in at_least.demands:
        bit = 1 << (digit - 1)
        places = sum(1 for mask in masks if mask & bit)
        if places < times:
            return None
        if places == times:
            masks = [mask & bit or mask for mask in masks]
    return at_least, masks


def _linear(linear: Linear, masks: Masks) -> Narrowed:
    _, total, weights = linear
    terms = [
        [weight * digit for digit in mask_digits(mask)] for weight, mask in zip(weights, masks, strict=True)
    ]
    floors = list(map(min, terms))
    target, width = total - sum(floors), sum(map(max, terms)) - sum(floors)
    if not 0 <= target <= width:
        return None
    if width > _WIDEST_SUM_FILTERED:
        return linear, masks
    # Sets of partial sums, as bits: those reached so far, and those that the rest can finish.
    reached = [1]
    for values, floor in zip(terms[:-1], floors, strict=False):
        before, after = reached[-1], 0
        for value in values:
            after |= before << (value - floor)
        reached.append(after)
    wanted, left = 1 << target, []
    for weight, values, floor, before in reversed([*zip(weights, terms, floors, reached, strict=False)]):
        mask = earlier = 0
        for value in values:
            if starts := before & wanted >> (value - floor):
                earlier |= starts
                mask |= 1 << (value // weight - 1)
        wanted = earlier
        left.append(mask)
    return (linear, left[::-1]) if wanted else None


def _automaton(automaton: Automaton, masks: Masks) -> Narrowed:
    if (layers := pruned(automaton.layers, masks)) is None:
        return None
    left = [reduce(or_, [digits for _, _, digits in layer]) for layer in layers]
    return Automaton(automaton.cells, layers), left


def _if(implication: If, masks: Masks) -> Narrowed:
    conditions, then = implication
    doubtful = []
    for place, condition in enumerate(conditions):
        if not masks[place] & condition.mask:
            return implication, masks
        if masks[place] & ~condition.mask:
            doubtful.append(place)
    if len(doubtful) > 1:
        return implication, masks
    consequence = narrowed(then, masks[len(conditions) :])
    if not doubtful:
        return consequence and (implication, [*masks[: len(conditions)], *consequence[1]])
    left = list(masks)
    if consequence is None:
        left[doubtful[0]] &= ~conditions[doubtful[0]].mask
    return implication, left


def _any_of(any_of: AnyOf, masks: Masks) -> Narrowed:
    """A digit stays if some option leaves it."""
    left, options = [0] * len(masks), []
    for option in any_of.options:
        trial = dict(zip(any_of.cells, masks, strict=True))
        for part in option:
            if (outcome := narrowed(part, [trial[cell] for cell in part.cells])) is None:
                break
            trial.update(zip(part.cells, outcome[1], strict=True))
        else:
            left = list(map(or_, left, trial.values()))
            options.append(option)
    return (AnyOf(any_of.cells, options), left) if options else None


def _connected(connected: Connected, masks: Masks) -> Narrowed:
    possible = {place for place, mask in enumerate(masks) if mask & connected.mask}
    certain = [place for place in possible if not masks[place] & ~connected.mask]
    reached = _reached(certain[0], possible, connected.neighbours) if certain else possible
    if not reached or not reached.issuperset(certain):
        return None
    return connected, [
        mask if place in reached else mask & ~connected.mask for place, mask in enumerate(masks)
    ]


def _partition(partition: Partition, masks: Masks) -> Narrowed:
    count = len(partition.members)
    digits, labels = masks[:count], [mask & (1 << count // partition.size) - 1 for mask in masks[count:]]
    for bit in (1 << label for label in range(count // partition.size)):
        possible = {place for place, mask in enumerate(labels) if mask & bit}
        certain = [place for place in possible if labels[place] == bit]
        reached = _reached(certain[0], possible, partition.neighbours) if certain else possible
        held = [digits[place] for place in certain if digits[place].bit_count() == 1]
        if len(reached) < partition.size or not reached.issuperset(certain) or len({*held}) < len(held):
            return None
    return (partition, [*digits, *labels]) if all(labels) else None


def _reached(start: int, within: set[int], neighbours: Sequence[Sequence[int]]) -> set[int]:
    reached, border = {start}, [start]
    for place in border:
        border += (new := within.intersection(neighbours[place]) - reached)
        reached |= new
    return reached


def _runs(runs: Runs, masks: Masks) -> Narrowed:
    counter, origin, *_ = masks
    mask_at = dict(zip(runs.cells, masks, strict=True))
    least = most = 0
    for arm in runs.arms:
        matches = [*takewhile(origin.__and__, map(mask_at.__getitem__, arm))]
        most += len(matches)
        least += len([*takewhile(origin.__eq__, matches)]) if origin.bit_count() == 1 else 0
    left = counter & mask_of(range(least - runs.offset, most - runs.offset + 1), counter.bit_length())
    return (runs, [left, *masks[1:]]) if left else None


_FILTERS: dict[type, Callable[[Any, Masks], Narrowed]] = {
    Allowed: _allowed,
    Table: _table,
    DigitSet: _digit_set,
    AtLeast: _at_least,
    Linear: _linear,
    Automaton: _automaton,
    If: _if,
    AnyOf: _any_of,
    Connected: _connected,
    Partition: _partition,
    Runs: _runs,
}

"""The tables of digit pairs that rules are made of. They hold ranks, and each is built once for a size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import combinations, product

from nonet.rules.base import Cells, Edge, Primitives
from nonet.rules.primitives import DigitSet, Table

Relation = frozenset[tuple[int, int]]

MOST_SETS = 600
"""A rule that allows no more sets of digits than this is best stated by listing them."""


def related(pairs: Iterable[Edge], relation: Relation) -> Primitives:
    return (Table(pair, relation) for pair in pairs)


@lru_cache(maxsize=32)
def rising(size: int, least: int, most: int) -> Relation:
    """The second digit exceeds the first by `least` to `most`."""
    return _where(size, lambda first, second: least <= second - first <= most)


@lru_cache(maxsize=32)
def apart(size: int, least: int, most: int) -> Relation:
    """Either digit exceeds the other by `least` to `most`."""
    return rising(size, least, most) | rising(size, -most, -least)


@lru_cache(maxsize=32)
def in_ratio(digits: range, ratio: int) -> Relation:
    smaller_first = [(digit, digit * ratio) for digit in digits if digit * ratio in digits]
    return ranked((*smaller_first, *(pair[::-1] for pair in smaller_first)), digits)


@lru_cache(maxsize=32)
def totalling(digits: range, *totals: int) -> Relation:
    return ranked(tuple((digit, total - digit) for total in totals for digit in digits), digits)


@lru_cache(maxsize=64)
def ranked(pairs: tuple[tuple[int, int], ...], digits: range) -> Relation:
    """Those pairs of face values that a board with these digits can hold."""
    shift = digits.start - 1
    return frozenset((a - shift, b - shift) for a, b in pairs if a in digits and b in digits)


@lru_cache(maxsize=32)
def in_different_classes(classes: tuple[int, ...]) -> Relation:
    """`classes` has the class of each digit, from 1 up."""
    return _where(len(classes), lambda first, second: classes[first - 1] != classes[second - 1])


@lru_cache(maxsize=32)
def anything_but(size: int, relation: Relation) -> Relation:
    return _where(size, lambda first, second: (first, second) not in relation)


def within(cells: Cells, window: int) -> list[Edge]:
    """The pairs of cells that lie within some `window` successive ones."""
    return [(cell, later) for place, cell in enumerate(cells) for later in cells[place + 1 : place + window]]


def cycling(cells: Cells, classes: tuple[int, ...], period: int) -> Primitives:
    """The line passes through all `period` classes of digits again and again, in one order."""
    different = in_different_classes(classes)
    yield from related(within(cells, period), different)
    # That follows, but solvers are slow to see it.
    same = anything_but(len(classes), different)
    yield from related(zip(cells, cells[period:], strict=False), same)


def all_related(cells: Cells, relation: Relation) -> Primitives:
    """Every two of the cells are in the relation. Sets of digits say that more strongly, if they are few."""
    sets = _cliques(relation, len(cells)) if len(cells) > 2 else None
    return related(combinations(cells, 2), relation) if sets is None else iter([DigitSet(cells, sets)])


@lru_cache(maxsize=64)
def _cliques(relation: Relation, count: int) -> list[tuple[int, ...]] | None:
    """The sets of `count` digits that are all related. None if order or repeats matter, or for too many."""
    if any(first == second or (second, first) not in relation for first, second in relation):
        return None
    higher: defaultdict[int, set[int]] = defaultdict(set)
    for first, second in relation:
        higher[min(first, second)].add(max(first, second))
    growing: list[tuple[tuple[int, ...], set[int]]] = [((), set(higher))]
    for _ in range(count - 1):
        growing = [
            ((*some, new), rest & higher[new] if some else higher[new])
            for some, rest in growing
            for new in rest
        ]
        if sum(len(rest) for _, rest in growing) > MOST_SETS:
            return None
    return [(*some, last) for some, rest in growing for last in rest]


def _where(size: int, holds: Callable[[int, int], bool]) -> Relation:
    digits = range(1, size + 1)
    return frozenset(pair for pair in product(digits, digits) if holds(*pair))

"""The tables of digit pairs that rules are made of. Each is built once for a size."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product

from nonet.rules.base import Edge, Primitives
from nonet.rules.primitives import Table

Relation = frozenset[tuple[int, int]]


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
def in_ratio(size: int, ratio: int) -> Relation:
    multiples = [(digit, digit * ratio) for digit in range(1, size // ratio + 1)]
    return frozenset([*multiples, *((larger, smaller) for smaller, larger in multiples)])


@lru_cache(maxsize=32)
def totalling(size: int, *totals: int) -> Relation:
    return _where(size, lambda first, second: first + second in totals)


@lru_cache(maxsize=32)
def in_different_classes(classes: tuple[int, ...]) -> Relation:
    """`classes` has the class of each digit, from 1 up."""
    return _where(len(classes), lambda first, second: classes[first - 1] != classes[second - 1])


@lru_cache(maxsize=32)
def anything_but(size: int, relation: Relation) -> Relation:
    return _where(size, lambda first, second: (first, second) not in relation)


def _where(size: int, holds: Callable[[int, int], bool]) -> Relation:
    digits = range(1, size + 1)
    return frozenset(pair for pair in product(digits, digits) if holds(*pair))

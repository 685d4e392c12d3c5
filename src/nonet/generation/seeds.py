"""Seeded choices that come out the same on every version of Python."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")
Seed = int | str | None


class SeededRandom:
    """Python keeps only `Random.random` stable between versions, so every choice is made from that.

    One seed gives many independent streams, told apart by `stream`. No seed means a fresh one.
    """

    def __init__(self, seed: Seed, stream: int | str = 0) -> None:
        if seed is not None:
            seed = f"{seed if isinstance(seed, str) else operator.index(seed)}/{stream}"
        self.fraction = Random(seed).random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.fraction() * len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        fraction = self.fraction
        return sorted(items, key=lambda _: fraction())

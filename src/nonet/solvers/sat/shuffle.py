"""The same formula under other names and in another order, which sends a solver down another path."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from nonet.deadline import paced


class Shuffle:
    """A seeded order of some clauses, and renaming of their variables. Any later variable keeps its name."""

    def __init__(self, clauses: Iterable[Sequence[int]], seed: int, check: Callable[[], None]) -> None:
        listed, chance = list(paced(clauses, check)), np.random.default_rng(seed)
        self.clauses = [listed[place] for place in paced(chance.permutation(len(listed)).tolist(), check)]
        """In the new order, and with the old names."""
        count = max(map(abs, chain.from_iterable(paced(listed, check))), default=0)
        self._new: dict[int, int] = {}
        self._old: dict[int, int] = {}
        for old, new in paced(enumerate((chance.permutation(count) + 1).tolist(), 1), check):
            self._new[old], self._new[-old], self._old[new], self._old[-new] = new, -new, old, -old

    def renamed(self, literals: Sequence[int]) -> list[int]:
        return list(map(self._new.get, literals, literals))

    def restored(self, literals: Sequence[int]) -> list[int]:
        """Under their old names, and in the order of those."""
        return sorted(map(self._old.get, literals, literals), key=abs)

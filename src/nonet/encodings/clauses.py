"""Clauses in bulk: one pattern, repeated over many groups of literals and spelt out only when read."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from nonet.model.arrays import Integers

_LITERALS_AT_ONCE = 1 << 16
_KEYS_AT_ONCE = 1 << 21


class RepeatedPattern:
    """A pattern, repeated for each row of a table. In the pattern, `k` is the row's kth literal, from 1."""

    def __init__(self, pattern: Integers, table: Integers, suffix: Sequence[int] = ()) -> None:
        self._pattern = pattern
        self._table = table
        self._suffix = tuple(suffix)

    def __len__(self) -> int:
        return len(self._pattern) * len(self._table)

    def __iter__(self) -> Iterator[Sequence[int]]:
        clauses = chain.from_iterable(self._batches())
        return (clause + self._suffix for clause in clauses) if self._suffix else clauses

    def _batches(self) -> Iterator[Iterator[tuple[int, ...]]]:
        columns, signs = np.abs(self._pattern) - 1, np.sign(self._pattern)
        rows_at_once = max(1, _LITERALS_AT_ONCE // self._pattern.size)
        for start in range(0, len(self._table), rows_at_once):
            literals = self._table[start : start + rows_at_once, columns] * signs
            yield zip(*[iter(literals.ravel().tolist())] * self._pattern.shape[1], strict=True)


class Clauses:
    """A fixed run of clauses that can be measured, and read any number of times."""

    def __init__(self, parts: Iterable[RepeatedPattern | Clauses | Collection[Sequence[int]]]) -> None:
        self._parts = tuple(parts)

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def __iter__(self) -> Iterator[Sequence[int]]:
        return chain.from_iterable(self._parts)


def grouped(keys: Integers) -> Iterator[Integers]:
    """Gather the positions of equal keys into tables, each with one row a group.

    A great many keys are taken a range at a time, so that no step keeps a deadline waiting.
    """
    ranges = len(keys) // _KEYS_AT_ONCE + 1
    step = int(keys.max(initial=0)) // ranges + 1
    for lowest in range(0, ranges * step, step):
        positions = np.flatnonzero((keys >= lowest) & (keys < lowest + step)).astype(np.int32)
        in_range = keys[positions] - lowest
        order = positions[np.argsort(in_range, kind="stable")]
        sizes = np.bincount(in_range)
        starts = np.cumsum(sizes) - sizes
        for size in np.flatnonzero(np.bincount(sizes)):
            if size:
                yield order[starts[sizes == size, None] + np.arange(size)]

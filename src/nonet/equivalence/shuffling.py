"""A random symmetry for each grid of an array. A key gives the same ones with or without the C++."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet.deadline import Deadline
from nonet.layout import Box
from nonet.limits import thread_count
from nonet.native import symmetries
from nonet.runtime.threads import for_each
from nonet.transform import can_transpose

Grids = NDArray[np.unsignedinteger[Any]]

_CELLS_A_TASK = 1 << 20


def shuffled_grids(grids: Grids, box: Box, key: int, threads: int | None = None, first: int = 0) -> Grids:
    """Each row of an `(n, cells)` array, moved by a symmetry drawn from `key` and its number from `first`."""
    moved, length = np.empty_like(grids), _CELLS_A_TASK // grids.shape[1]

    def move(start: int, _: Deadline) -> None:
        some, number = slice(start, start + length), first + start
        if symmetries.IS_BUILT and grids.dtype == np.uint8:
            symmetries.extension.shuffle_into(grids[some], moved[some], box, can_transpose(box), key, number)
        else:
            moved[some] = _with_numpy(grids[some], box, key, number)

    for_each(move, range(0, len(grids), length), thread_count(threads), Deadline())
    return moved


def _with_numpy(grids: Grids, box: Box, key: int, first: int) -> Grids:
    count, size = len(grids), box[0] * box[1]
    draws = _Draws(key, np.arange(first, first + count, dtype=np.uint64))
    rows, columns = draws.line_order(size, box[0])[:, :, None], draws.line_order(size, box[1])[:, None, :]
    digits = np.pad(draws.order(size) + 1, ((0, 0), (1, 0))).astype(grids.dtype)
    transposes = (draws.below(2) & can_transpose(box))[:, None, None]
    sources = rows * np.where(transposes, 1, size) + columns * np.where(transposes, size, 1)
    return np.take_along_axis(digits, np.take_along_axis(grids, sources.reshape(grids.shape), 1), 1)


class _Draws:
    """A SplitMix64 stream for each grid (Steele, Lea and Flood). NumPy's own may change between versions."""

    _STEP = np.uint64(0x9E3779B97F4A7C15)

    def __init__(self, key: int, streams: NDArray[np.uint64]) -> None:
        self._states = mixed(np.uint64(key) + streams * self._STEP)

    def below(self, bound: int) -> NDArray[np.intp]:
        self._states += self._STEP
        return ((mixed(self._states) >> 32) * np.uint64(bound) >> 32).astype(np.intp)

    def order(self, count: int) -> NDArray[np.intp]:
        """A Fisher-Yates shuffle of the numbers below `count`."""
        streams = np.arange(len(self._states))
        items = np.tile(np.arange(count), (len(streams), 1))
        for last in range(1, count):
            other = self.below(last + 1)
            items[:, last] = items[streams, other]
            items[streams, other] = last
        return items

    def line_order(self, size: int, span: int) -> NDArray[np.intp]:
        """An order of lines that keeps each run of `span` together."""
        return np.hstack([span * runs[:, None] + self.order(span) for runs in self.order(size // span).T])


def mixed(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finalizer, in which every bit of a word moves every other."""
    words = (words ^ words >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> 27) * np.uint64(0x94D049BB133111EB)
    words ^= words >> 31
    return words

"""How far a ratio of two backends' times can be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, comb, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_RISK = 0.05
"""The chance that any interval of a table misses its ratio."""
_FEWEST_DRAWS, _MOST_DRAWS, _DRAWS_IN_A_TAIL = 4000, 40_000, 10
_MOST_BLOCKS = 200
"""Longer sets are drawn in blocks of neighbouring cases, which also share the machine's slow spells."""


class Ratio(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None
    """None if the cases are too few."""

    @property
    def is_clear(self) -> bool:
        """Whether the interval rules out a tie."""
        return self.interval is not None and not self.interval[0] <= 1 <= self.interval[1]


class Sample(NamedTuple):
    """One backend's seconds on each case of a set."""

    seconds: Floats
    least: Floats
    most: Floats
    """The bounds on `seconds`, where other processes have left them in doubt."""
    drift: float
    """The standard error of a slowdown that hits every case alike, which more cases cannot average out."""


def pairs_among(backends: int) -> int:
    """Any backend may turn out to lead, so every pair is a chance to be wrong."""
    return max(1, comb(backends, 2))


def fewest_cases(comparisons: int) -> int:
    """The cases that a verdict needs. With fewer, a backend could win them all by luck too often."""
    return 1 + ceil(log2(comparisons / _RISK))


def ratios(others: Sequence[Sample], base: Sample, comparisons: int) -> list[Ratio]:
    """Each one's total over the base's, with Bonferroni's correction.

    An interval spans the ratios of random halves of the cases, which inverts a paired permutation test.
    Unlike a bootstrap, that keeps to its risk on few cases and on skewed times.
    """
    values = [float(other.seconds.sum() / base.seconds.sum()) for other in others]
    if len(base.seconds) < fewest_cases(comparisons):
        return list(map(Ratio, values))
    blocks, tail = min(len(base.seconds), _MOST_BLOCKS), _RISK / 2 / comparisons
    starts = np.arange(blocks) * len(base.seconds) // blocks
    halves = _halves(blocks, min(_MOST_DRAWS, max(_FEWEST_DRAWS, ceil(_DRAWS_IN_A_TAIL / tail))))
    chance = np.random.default_rng(0)

    def totals(sample: Sample) -> Floats:
        by_block = np.add.reduceat([sample.least, sample.most], starts, axis=1)
        return np.asarray(by_block @ halves * chance.lognormal(0, sample.drift, halves.shape[1]))

    # The empty half has no ratio, and counts as lying beyond both ends.
    tail = max(0.0, tail - 0.5**blocks)
    base_least, base_most = totals(base)
    intervals = [
        (float(np.quantile(least / base_most, tail)), float(np.quantile(most / base_least, 1 - tail)))
        for least, most in map(totals, others)
    ]
    return list(map(Ratio, values, intervals))


@lru_cache(maxsize=1)
def _halves(blocks: int, draws: int) -> Floats:
    """A column for each draw, with a 1 for each block in it. None is empty."""
    chosen = np.random.default_rng(1).integers(2, size=(blocks, draws), dtype=bool)
    return np.asarray(chosen[:, chosen.any(axis=0)], float)

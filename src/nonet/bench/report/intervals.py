"""How far a ratio of two backends' times can be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, comb, log2, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_RISK = 0.05
"""The chance that any interval of a table misses its ratio."""
_RESAMPLES = 20_000
_MOST_BLOCKS = 200
"""Longer sets are resampled in blocks of neighbouring cases, which also share the machine's slow spells."""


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
    """The standard error of a factor on all of them, which more cases cannot average out."""


def pairs_among(backends: int) -> int:
    """Any backend may turn out to lead, so every pair is a chance to be wrong."""
    return max(1, comb(backends, 2))


def fewest_cases(comparisons: int) -> int:
    """With fewer, one of two equal backends wins every case too often, and resampling cannot see that."""
    return 1 + ceil(log2(comparisons / _RISK))


def ratios(others: Sequence[Sample], base: Sample, comparisons: int) -> list[Ratio]:
    """Each one's total over the base's, by a paired bootstrap with Bonferroni's correction."""
    values = [float(other.seconds.sum() / base.seconds.sum()) for other in others]
    if len(base.seconds) < fewest_cases(comparisons):
        return list(map(Ratio, values))
    blocks = min(len(base.seconds), _MOST_BLOCKS)
    starts = np.arange(blocks) * len(base.seconds) // blocks
    tail, chance = _tail(_RISK / 2 / comparisons, blocks), np.random.default_rng(0)

    def totals(sample: Sample) -> Floats:
        by_block = np.add.reduceat([sample.least, sample.most], starts, axis=1)
        return np.asarray(by_block @ _draws(blocks) * chance.lognormal(0, sample.drift, _RESAMPLES))

    base_least, base_most = totals(base)
    intervals = [
        (float(np.quantile(least / base_most, tail)), float(np.quantile(most / base_least, 1 - tail)))
        for least, most in map(totals, others)
    ]
    return list(map(Ratio, values, intervals))


@lru_cache(maxsize=1)
def _draws(blocks: int) -> Floats:
    """How often each block is in each resample."""
    return np.random.default_rng(1).multinomial(blocks, [1 / blocks] * blocks, _RESAMPLES).T.astype(float)


def _tail(risk: float, count: int) -> float:
    """Hesterberg's expanded percentile: a bootstrap of few cases is as narrow as z is against Student's t."""
    z, freedom = NormalDist().inv_cdf(1 - risk), count - 1
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return NormalDist().cdf(-t * sqrt(count / freedom))

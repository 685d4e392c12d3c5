"""From results to figures: who is best on a set, by how much, and whether that could be chance."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nonet.bench.results import SOLVED, UNSUPPORTED, Result

Floats = NDArray[np.float64]

VIRTUAL_BEST = "virtual best"
_RESAMPLES = 2000
FEWEST_FOR_INTERVAL = 5


class Ratio(NamedTuple):
    value: float
    interval: tuple[float, float] | None
    """95%, by a bootstrap over cases and repeats. None if they are too few."""

    @property
    def is_clear(self) -> bool:
        """Whether the interval rules out a tie."""
        return self.interval is not None and not self.interval[0] <= 1 <= self.interval[1]


@dataclass
class Standing:
    """How one backend did on a set. Times are seconds a puzzle."""

    backend: str
    results: list[Result]
    scores: Floats
    """For each case, the median of its repeats. One that was not solved counts as twice the timeout."""
    times: Floats
    """The same, but infinite where that is over the timeout."""
    par2: float
    statuses: Counter[str]
    paces: Floats
    """For each repeat, how long its typical case took, relative to the mean of the repeats."""
    ratio: Ratio = Ratio(1.0, None)  # noqa: RUF009

    def percentile(self, percent: float) -> float:
        """By nearest rank, so that it is a time that was observed."""
        return float(np.percentile(self.times, percent, method="inverted_cdf"))

    @property
    def median(self) -> float:
        return float(np.median(self.times))


@dataclass
class Ranking:
    set: str
    cases: list[Result]
    """One result for each case that was compared, for what it says about the case."""
    standings: list[Standing]
    """Best first."""
    virtual_best: Standing
    """What choosing the best backend for each case would give."""
    timeout: float

    @property
    def weights(self) -> Floats:
        return np.array([case.puzzles for case in self.cases], float)


def rank(results: Sequence[Result], timeout: float) -> Ranking | None:
    """The backends on one set, compared on the cases that all of them have met. None if there are none."""
    attempts: dict[str, dict[int, list[Result]]] = defaultdict(lambda: defaultdict(list))
    able = {result.backend for result in results if result.status != UNSUPPORTED}
    for result in results:
        if result.backend in able:
            attempts[result.backend][result.case].append(result)
    numbers = sorted(set.intersection(*map(set, attempts.values()))) if attempts else []
    if not numbers:
        return None
    cases = [next(iter(attempts.values()))[number][0] for number in numbers]
    weights = np.array([case.puzzles for case in cases], float)

    def standing(backend: str, by_case: list[list[Result]]) -> Standing:
        seconds = np.array([median(_penalised(one, timeout) for one in repeats) for repeats in by_case])
        own = [result for repeats in by_case for result in repeats]
        statuses: Counter[str] = Counter()
        for result in own:
            statuses[result.status] += result.puzzles
        times = np.where(seconds > timeout, inf, seconds / weights)
        par2 = float(seconds.sum() / weights.sum())
        return Standing(
            backend, own, seconds / weights, times, par2, statuses, _paces(by_case, seconds, timeout)
        )

    standings = [standing(backend, [own[number] for number in numbers]) for backend, own in attempts.items()]
    standings.sort(key=lambda one: (one.par2, one.backend))
    winners = np.argmin([one.scores for one in standings], axis=0)
    picks = [
        attempts[standings[winner].backend][number] for winner, number in zip(winners, numbers, strict=True)
    ]
    ranking = Ranking(results[0].set, cases, standings, standing(VIRTUAL_BEST, picks), timeout)
    for other, ratio in zip(standings[1:], ratios(standings[1:], standings[0], weights), strict=True):
        other.ratio = ratio
    if len(standings) > 1:
        # It is made of the others' timings, so the machine's drift is not its own.
        [ranking.virtual_best.ratio] = ratios([ranking.virtual_best], standings[0], weights, drift=False)
    return ranking


def ratios(others: Sequence[Standing], base: Standing, weights: Floats, *, drift: bool = True) -> list[Ratio]:
    """Each one's PAR-2 over the base's.

    Both sides of a ratio get the same resampled cases. With `drift`, each also gets its own resampled
    repeats, since a whole process can run a few percent slow, and more puzzles never average that out.
    """
    count = len(weights)
    if count < FEWEST_FOR_INTERVAL or not others:
        return [Ratio(one.par2 / base.par2, None) for one in others]
    chance = np.random.default_rng(0)
    totals = np.array([one.scores for one in (base, *others)]) * weights
    draws = (np.bincount(chance.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES))
    sums = np.array([totals @ times_drawn for times_drawn in draws])
    if drift:
        for column, one in enumerate((base, *others)):
            sums[:, column] *= chance.choice(one.paces, (_RESAMPLES, len(one.paces))).mean(axis=1)
    lows, highs = np.percentile(sums[:, 1:] / sums[:, :1], [2.5, 97.5], axis=0).tolist()
    return [
        Ratio(one.par2 / base.par2, ends)
        for one, ends in zip(others, zip(lows, highs, strict=True), strict=True)
    ]


def _paces(by_case: list[list[Result]], typical: Floats, timeout: float) -> Floats:
    slowness = defaultdict(list)
    for repeats, seconds in zip(by_case, typical.tolist(), strict=True):
        for result in repeats:
            slowness[result.repeat].append(_penalised(result, timeout) / seconds)
    paces = np.array([median(values) for values in slowness.values()])
    return np.asarray(paces / paces.mean())


def _penalised(result: Result, timeout: float) -> float:
    # Never zero, which a coarse clock can give, since these are divided by and drawn on log scales.
    return max(result.seconds, 1e-9) if result.status == SOLVED else 2 * timeout

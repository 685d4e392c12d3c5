"""From results to figures: who is best on a set, by how much, and whether that could be chance."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from statistics import median

import numpy as np

from nonet.bench.report.intervals import Floats, Ratio, Sample, pairs_among, ratios
from nonet.bench.results import SOLVED, TIMED_OUT, UNSUPPORTED, Result

VIRTUAL_BEST = "virtual best"
DRIFT_IN_TURNS, DRIFT_APART = 0.03, 0.07
"""Drift is the factor by which a whole process happens to run fast or slow. These are its least deviations.

The first is for backends that took turns puzzle by puzzle, and the second for those timed at other moments.
"""
_WHOLE_SHARE = 0.95
"""A search that had this much of its timeout had all of it."""


@dataclass
class Standing:
    """How one backend did on a set. Times are seconds a puzzle."""

    backend: str
    results: list[Result]
    scores: Floats
    """For each case, the median of its repeats. One that was not solved counts as twice the timeout."""
    times: Floats
    """`scores`, but infinite for a case that was not solved in time."""
    least: Floats
    """`times`, but a case that timed out has the time that it was known to need."""
    par2: float
    statuses: Counter[str]
    sample: Sample
    ratio: Ratio = Ratio(1.0)  # noqa: RUF009

    def percentile(self, percent: float, times: Floats | None = None) -> float:
        """By nearest rank, so that it is a time that was observed."""
        return float(np.percentile(self.times if times is None else times, percent, method="inverted_cdf"))

    @property
    def median(self) -> float:
        return float(np.median(self.times))


@dataclass
class Ranking:
    set: str
    cases: list[Result]
    """One result for each case that was compared, kept for the case's name, size and fill."""
    standings: list[Standing]
    """Best first."""
    virtual_best: Standing
    """What choosing the best backend for each case would give."""
    timeout: float
    comparisons: int
    """The number of comparisons that the intervals are corrected for."""

    @property
    def weights(self) -> Floats:
        return np.array([case.puzzles for case in self.cases], float)


def rank(
    results: Sequence[Result], timeout: float, entrants: int, drift: float, *, name: str = "", groups: int = 1
) -> Ranking | None:
    """The backends on a set or group, compared on the cases that all have met. None if there are none.

    `entrants` counts those that a filter has removed too, since hiding rivals makes no lead surer.
    The intervals of so many `groups` hold together.
    """
    attempts: dict[str, dict[tuple[str, int], list[Result]]] = defaultdict(lambda: defaultdict(list))
    able = {result.backend for result in results if result.status != UNSUPPORTED}
    for result in results:
        if result.backend in able:
            attempts[result.backend][result.case_key].append(result)
    numbers = sorted(set.intersection(*map(set, attempts.values()))) if attempts else []
    if not numbers:
        return None
    cases = [next(iter(attempts.values()))[number][0] for number in numbers]
    weights = np.array([case.puzzles for case in cases], float)

    def standing(backend: str, by_case: list[list[Result]]) -> Standing:
        bounds = [[_penalised(one, timeout) for one in repeats] for repeats in by_case]
        seconds, least, most = np.array([[*map(median, zip(*repeats, strict=True))] for repeats in bounds]).T
        own = [result for repeats in by_case for result in repeats]
        statuses: Counter[str] = Counter()
        for result in own:
            statuses[result.status] += result.puzzles
        times = np.where(seconds > timeout, inf, seconds / weights)
        par2 = float(seconds.sum() / weights.sum())
        sample = Sample(seconds, least, most, _drift(by_case, seconds, drift))
        needed = np.array([median(time_needed(one, timeout) for one in repeats) for repeats in by_case])
        return Standing(backend, own, seconds / weights, times, needed / weights, par2, statuses, sample)

    standings = [standing(backend, [own[number] for number in numbers]) for backend, own in attempts.items()]
    standings.sort(key=lambda one: (one.par2, one.backend))
    winners = np.argmin([one.scores for one in standings], axis=0)
    picks = [
        attempts[standings[winner].backend][number] for winner, number in zip(winners, numbers, strict=True)
    ]
    virtual, comparisons = standing(VIRTUAL_BEST, picks), pairs_among(entrants) * groups
    best, *others = standings
    if others:
        samples = [other.sample for other in others]
        for other, ratio in zip(others, ratios(samples, best.sample, comparisons), strict=True):
            other.ratio = ratio
        # The virtual best reuses the others' timings, so their errors cancel in its ratio.
        [virtual.ratio] = ratios([_without_error(virtual.sample)], _without_error(best.sample), comparisons)
    return Ranking(name, cases, standings, virtual, timeout, comparisons)


def _without_error(sample: Sample) -> Sample:
    return Sample(sample.seconds, sample.seconds, sample.seconds, 0.0)


def _drift(by_case: list[list[Result]], typical: Floats, least: float) -> float:
    """The standard error of a backend's drift, from how its repeats differ. Each had a process of its own."""
    slowness = defaultdict(list)
    for repeats, seconds in zip(by_case, typical.tolist(), strict=True):
        for result in repeats:
            slowness[result.repeat].append(_seconds(result) / seconds if result.status == SOLVED else 1)
    paces = np.log([median(values) for values in slowness.values()])
    return max(least, float(paces.std(ddof=1)) if len(paces) > 1 else 0) / sqrt(len(paces))


def _penalised(result: Result, timeout: float) -> tuple[float, float, float]:
    """What a result counts as; and the least and the most that it might have on a quiet machine."""
    seconds, penalty = _seconds(result), 2 * timeout
    if result.status == SOLVED:
        return seconds, seconds, seconds + result.doubt_seconds
    was_cut_short = result.status == TIMED_OUT and result.disturbed and seconds < timeout
    return penalty, seconds if was_cut_short else penalty, penalty


def time_needed(result: Result, timeout: float) -> float:
    """Its time if it was solved, and otherwise the timeout, or as much of that as the processor gave it."""
    if result.status == SOLVED:
        return result.seconds
    had = min(filter(None, (result.seconds, result.cpu_seconds, timeout)))
    return had if had < _WHOLE_SHARE * timeout else timeout


def _seconds(result: Result) -> float:
    # Never zero, which a coarse clock can give, since these are divided by and drawn on log scales.
    return max(result.seconds, 1e-9)

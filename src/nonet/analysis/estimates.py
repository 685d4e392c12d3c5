"""About how many solutions a puzzle has, when there are too many to count.

The method is Rubinstein's stochastic enumeration: Knuth's estimate of a search tree, with many walkers. They
fill one cell at a time. Each tries every digit, the solver drops the grids that have no solution, and a
random part of the others goes on, standing for the rest. A run's result is unbiased, and the spread of
independent runs gives the interval.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import ceil, exp, floor, log1p, sqrt
from statistics import variance
from typing import NamedTuple

from nonet.board import Board
from nonet.deadline import Deadline, paced
from nonet.errors import ParseError
from nonet.generation.seeds import Seed, SeededRandom
from nonet.model import Model
from nonet.solvers import checked
from nonet.solvers.probing import count_each, open_prober
from nonet.solvers.protocol import Backend, Digits, Prober

RUNS = 16
_STUDENT_T = 2.131
"""The 97.5th percentile of Student's t for that many runs."""
_COUNTED_EXACTLY = 20_000
_MOST_CELLS_SAMPLED = 10**7
"""Samples times cells, which bounds the memory of the walkers."""
_FEW = 4
"""A walker stops where it has fewer solutions than this, which are counted."""
_WALKERS_ON_A_9X9, _FEWEST_WALKERS = 32, 4


class Estimate(NamedTuple):
    """A number of solutions, with a 95% interval from `low` to `high`. All three are equal for a count."""

    value: int
    low: int
    high: int

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def __str__(self) -> str:
        if self.is_exact:
            return str(self.value)
        value, low, high = (f"{Decimal(number):.2e}".replace("+", "") for number in self)
        return f"about {value} (95%: {low} to {high})"


def estimate(backend: Backend, board: Board, samples: int | None, seed: Seed, deadline: Deadline) -> Estimate:
    """`samples` is the number of walkers in all runs together."""
    if samples and samples > (most := _MOST_CELLS_SAMPLED // len(board.cells)):
        raise ParseError(f"{samples:,} samples are over the limit of {most:,} for a board of this size")
    counted = checked.count(backend, board, _COUNTED_EXACTLY, deadline)
    if counted < _COUNTED_EXACTLY:
        return Estimate(counted, counted, counted)
    usual = _WALKERS_ON_A_9X9 * 81**2 // max(81, len(board.cells)) ** 2
    walkers = max(_FEWEST_WALKERS, usual) if samples is None else -(-samples // RUNS)
    model = Model(board, deadline.check, compact=True)
    order = _filling_order(model, len(board.cells))
    with closing(open_prober(backend, board, deadline, keep_givens=True)) as prober:
        return _with_interval(
            [_one_run(prober, order, walkers, SeededRandom(seed, run)) for run in range(RUNS)]
        )


def _filling_order(model: Model, cell_count: int) -> dict[int, list[int]]:
    """The empty cells with their peers. The one most tied to those filled comes next, so errors show soon."""
    ties = [dict.fromkeys(peers, 1.0) for peers in model.peers]
    for constraint in model.constraints:
        for index, other in product(cells := constraint.cells, repeat=2):
            ties[index][other] = ties[index].get(other, 0) + model.digit_count / len(cells)
    pull = {
        index: sum(weight for other, weight in ties[index].items() if model.givens[other] or other == index)
        for index in range(cell_count)
        if not model.givens[index]
    }
    order = {}
    while pull:
        del pull[index := max(pull, key=pull.__getitem__)]
        order[index] = [peer for peer in model.peers[index] if peer < cell_count]
        for other in ties[index].keys() & pull.keys():
            pull[other] += ties[index][other]
    return order


def _one_run(prober: Prober, order: dict[int, list[int]], walkers: int, rng: SeededRandom) -> Fraction:
    digits = set(range(1, prober.board.size + 1))
    grids: list[Digits] = [prober.board.cells]
    weight, total = Fraction(1), Fraction(0)
    for index, peers in order.items():
        children: list[Digits] = [
            [*grid[:index], digit, *grid[index + 1 :]]
            for grid in paced(grids, prober.deadline.check)
            for digit in sorted(digits.difference(map(grid.__getitem__, peers)))
        ]
        if len(children) > len(grids):  # Otherwise each grid had one digit left, and keeps its solutions.
            counts = count_each(prober, children, _FEW)
            total += weight * sum(count for count in counts if count < _FEW)
            children = [child for child, count in zip(children, counts, strict=True) if count == _FEW]
        grids = children
        if len(children) > walkers:
            # Evenly spaced from a random start, so that each parent keeps its share.
            weight *= Fraction(len(children), walkers)
            start = int(rng.fraction() * len(children))
            grids = [children[(start + step * len(children)) // walkers] for step in range(walkers)]
    return total


def _with_interval(runs: Sequence[Fraction]) -> Estimate:
    """Cox's interval for a mean of log-normal values, as a run is a product of many random factors."""
    mean = sum(runs, Fraction(0)) / len(runs)
    log_variance = log1p(variance(float(run / mean) for run in runs))
    margin = Fraction(exp(_STUDENT_T * sqrt(log_variance / RUNS + log_variance**2 / (2 * (RUNS - 1)))))
    value = max(round(mean), _COUNTED_EXACTLY)
    return Estimate(value, max(floor(value / margin), _COUNTED_EXACTLY), ceil(value * margin) + 1)

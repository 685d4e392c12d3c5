"""Belief propagation as a local search. It finds solutions, and can never show that there are none.

Every constraint of a Sudoku says "exactly one of these candidates". Each sends its members a message, the
odds that the others leave room for them, and the messages are recomputed from each other again and again.

Two things make that solve boards on which clause learning stalls:

- A line and a box that share several cells would count the same evidence twice. So a line talks about
  *segments*, its parts within one box, and only the box weighs the single cells.
- The messages never settle. They swing to a nearly complete grid and then keep rearranging its faults.
  A *slack* in each constraint calms that, so it is raised in cycles, like the cooling of an annealer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from nonet.model.arrays import CandidateArrays

Numbers = NDArray[np.intp]
Odds = NDArray[np.float64]

_ROUNDS_A_STEP = 8
_LEAST_SLACK, _MOST_SLACK = 0.003, 0.1
_SHORTEST_CYCLE, _LONGEST_CYCLE = 32, 256
"""In steps. Each cycle is twice as long as the one before."""
_DECIDED_BELIEF = 0.85
"""Reinforcement stops once the squares of a cell's beliefs add up to this, on average."""
_REINFORCEMENT, _FADING = 0.6, 0.5
_LARGEST_MESSAGE = 1e70
"""Keeps a product of three messages and a bias within a float's range."""


class BeliefSearch:
    """The constraints on a board's open candidates. `check` is called often, and may raise to stop the work.

    There is one message for each candidate, from its cell, and then one for each segment, from its line.
    """

    def __init__(self, candidates: CandidateArrays, check: Callable[[], None]) -> None:
        self._check = check
        height, width = candidates.layout.box
        size = height * width
        rows, columns = np.divmod(candidates.indices, size)
        digits = candidates.digits
        self._cells = self._numbered(candidates.indices)
        self._boxes = self._numbered((rows // height * height + columns // width) * size + digits)
        self._lines: list[Numbers] = []
        self._segments: list[Numbers] = []
        senders = [self._cells]
        for line, box_along, boxes in ((rows, columns // width, height), (columns, rows // height, width)):
            keys = line * size + digits
            lines, segments = self._numbered(keys), self._numbered(keys * boxes + box_along)
            line_of_segment = np.empty(segments.max() + 1, np.intp)
            line_of_segment[segments] = lines
            self._lines.append(lines)
            self._segments.append(segments + sum(map(len, senders)))
            senders.append(line_of_segment + senders[-1].max() + 1)
        self._senders = np.concatenate(senders)
        self._open_cells = int(self._cells[-1]) + 1

    def steps(self) -> Iterator[Numbers | None]:
        """Endlessly, after each few rounds: None, or a solution as indices into the candidate arrays."""
        random = np.random.default_rng(0)
        while True:
            self._check()
            yield from self._steps_to_a_solution(random.uniform(0.85, 1.15, len(self._senders)))

    def _steps_to_a_solution(self, messages: Odds) -> Iterator[Numbers | None]:
        bias = np.ones(len(self._cells))
        for slack in _slacks():
            with np.errstate(under="ignore"):
                for _ in range(_ROUNDS_A_STEP):
                    beliefs = self._beliefs(messages, bias)
                    messages = self._next_messages(messages, beliefs, slack)
                bias = self._reinforced(bias, beliefs)
            chosen = np.flatnonzero(beliefs > 0.5)
            if self._is_solution(chosen):
                yield chosen
                return
            yield None

    def _beliefs(self, messages: Odds, bias: Odds) -> Odds:
        """How likely each candidate is to be the place of its digit within its box."""
        self._check()
        beliefs = messages[: len(bias)] * bias
        for segments in self._segments:
            beliefs *= messages.take(segments)
        self._check()
        beliefs /= np.bincount(self._boxes, beliefs).take(self._boxes)
        return beliefs

    def _next_messages(self, messages: Odds, beliefs: Odds, slack: float) -> Odds:
        self._check()
        across, down = (np.bincount(segments, beliefs, len(messages)) for segments in self._segments)
        odds: Odds = np.add(across, down)
        odds[: len(beliefs)] = beliefs
        self._check()
        # What each member claims, once the constraint's own last message is taken back out.
        odds /= (1 + slack - odds) * messages
        self._check()
        rivals = (np.bincount(self._senders, odds) * (1 + slack) + 1e-200).take(self._senders)
        rivals -= odds
        self._check()
        # 1 / rivals, damped by a quarter of the old message. With less damping, they all swing in step.
        damped = np.sqrt(np.sqrt(messages * rivals))
        self._check()
        damped /= rivals
        return np.clip(damped, 1 / _LARGEST_MESSAGE, _LARGEST_MESSAGE, out=damped)

    def _reinforced(self, bias: Odds, beliefs: Odds) -> Odds:
        """The next bias. It amplifies beliefs that stay undecided, as on a sparse board, or else fades."""
        if np.square(beliefs).sum() > _DECIDED_BELIEF * self._open_cells:
            return bias**_FADING
        self._check()
        bias = bias * (beliefs + 1e-9) ** _REINFORCEMENT
        self._check()
        bias /= np.bincount(self._boxes, bias * beliefs).take(self._boxes)
        return np.clip(bias, 1e-20, 1e20, out=bias)

    def _is_solution(self, chosen: Numbers) -> bool:
        return len(chosen) == self._open_cells and all(
            np.bincount(constraints[chosen]).max() == 1
            for constraints in (self._cells, self._boxes, *self._lines)
        )

    def _numbered(self, keys: NDArray[np.integer]) -> Numbers:
        """The keys renumbered from 0 without gaps, in the same order."""
        self._check()
        numbers: Numbers = (np.cumsum(np.bincount(keys) > 0) - 1).take(keys)
        self._check()
        return numbers


def _slacks() -> Iterator[float]:
    for cycle in count():
        length = min(_SHORTEST_CYCLE << min(cycle, 16), _LONGEST_CYCLE)
        yield from np.geomspace(_LEAST_SLACK, _MOST_SLACK, length).tolist()

"""Belief propagation and a SAT solver, taking turns on one board.

The first is much quicker to find a solution of a large board; only the second can tell that there are no
more. Turns are measured in work and not in seconds, so the answers do not depend on the machine's load.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from time import perf_counter

import numpy as np

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings.classic import extended, triad
from nonet.encodings.formula import Formula
from nonet.model import Model
from nonet.model.arrays import CandidateArrays, open_candidates
from nonet.solvers.auto.belief import BeliefSearch, Numbers
from nonet.solvers.protocol import Stats
from nonet.solvers.sat import Solver

_SOLVER = "cadical153"
_FEW_CANDIDATES = 1000
"""With at most this many, SAT seldom needs help and has the first turn, and an LP takes only a moment."""
_MANY_CANDIDATES = 10_000
"""With more, even writing the formula is slow, so SAT never has the first turn."""
_MOST_CANDIDATES_FOR_SAT = 3000
"""With at most this many, as on the hardest 25x25s, SAT gets most of the work after a few turns."""
_CONFLICTS_A_TURN = 1000
_FULL_BELIEF_TURNS = 4
_LONG_SEARCH_OPTIONS = {
    # CaDiCaL's mode for satisfiable formulas, which steers back to the longest assignment without a conflict.
    "stabilizeonly": 1,
    "target": 2,
    "rephase": 0,
    "reluctant": 32,
    # None of these pays on a Sudoku.
    "inprocessing": 0,
    "chrono": 0,
    "lucky": 0,
    "walk": 0,
}
_CONFLICTS_BEFORE_THE_LP = 3000
_CANDIDATES_A_STEP = 30
_MOST_STEPS_A_TURN = 512
_STEPS_FOR_AN_EASY_BOARD = 48
"""Belief's first turn on a huge board. It is short, since SAT may see at once that there is no solution."""


def solutions(
    board: Board, known: Iterable[Sequence[int]], deadline: Deadline, stats: Stats
) -> Generator[list[int]]:
    """The solutions of a board without rules, other than those already known."""
    started = perf_counter()
    candidates = open_candidates(Model(board, deadline.check))
    stats.encode_seconds += perf_counter() - started
    if candidates is None:
        return
    if not len(candidates.indices):
        if not list(known):
            yield candidates.decided.tolist()
        return
    with closing(_Portfolio(candidates, deadline, stats)) as portfolio:
        for grid in known:
            deadline.check()
            portfolio.exclude(np.flatnonzero(np.array(grid)[candidates.indices] == candidates.digits + 1))
        while (chosen := portfolio.next_solution()) is not None:
            yield candidates.filled(chosen)


class _Portfolio:
    """A solution is a sorted array of indices into `candidates`. Candidate `k` is SAT variable `k + 1`."""

    def __init__(self, candidates: CandidateArrays, deadline: Deadline, stats: Stats) -> None:
        self._candidates, self._deadline, self._stats = candidates, deadline, stats
        self._size = len(candidates.indices)
        self._excluded: set[bytes] = set()
        self._not_yet_blocked: list[Numbers] = []
        self._belief_steps: Iterator[Numbers | None] | None = None
        self._solver: Solver | None = None
        self._conflicts = self._belief_turns = 0
        self._favours_sat = _FEW_CANDIDATES < self._size <= _MOST_CANDIDATES_FOR_SAT
        self._is_exhausted = False

    def next_solution(self) -> Numbers | None:
        """A new solution, or None once there are no more."""
        # Solutions come in clusters, and SAT is good at finding the neighbours of one.
        is_sat_turn = self._size <= (_MANY_CANDIDATES if self._excluded else _FEW_CANDIDATES)
        while not self._is_exhausted:
            chosen = self._sat_turn() if is_sat_turn else self._belief_turn()
            if chosen is not None:
                self.exclude(chosen)
                return chosen
            is_sat_turn = not is_sat_turn
        return None

    def exclude(self, chosen: Numbers) -> None:
        self._excluded.add(chosen.tobytes())
        self._not_yet_blocked.append(chosen)

    def close(self) -> None:
        if self._solver is not None:
            self._solver.close()

    def _belief_turn(self) -> Numbers | None:
        """The more candidates, the less hope there is for SAT, and the longer this turn."""
        started = perf_counter()
        try:
            steps = min(1 + self._size // _CANDIDATES_A_STEP, _MOST_STEPS_A_TURN)
            self._belief_turns += 1
            if self._favours_sat and self._belief_turns > _FULL_BELIEF_TURNS:
                steps = 1 + steps * _FULL_BELIEF_TURNS**2 // self._belief_turns**2
            if self._belief_steps is None:
                self._belief_steps = BeliefSearch(self._candidates, self._deadline.check).steps()
                if self._size > _MANY_CANDIDATES:
                    steps = _STEPS_FOR_AN_EASY_BOARD
            for chosen in islice(self._belief_steps, steps):
                if chosen is not None and chosen.tobytes() not in self._excluded:
                    return chosen
            return None
        finally:
            self._stats.search_seconds += perf_counter() - started

    def _sat_turn(self) -> Numbers | None:
        solver = self._solver = self._solver or self._new_solver()
        if self._not_yet_blocked:
            phases = -np.arange(1, self._size + 1)
            phases[self._not_yet_blocked[-1]] *= -1
            solver.set_phases(phases.tolist())
        while self._not_yet_blocked:
            self._deadline.check()
            solver.add((-1 - self._not_yet_blocked.pop()).tolist())
        if self._conflicts == _CONFLICTS_BEFORE_THE_LP and self._size <= _FEW_CANDIDATES:
            from nonet.solvers.auto.relaxation import excluded_by_duals

            solver.extend((-1 - np.argwhere(excluded_by_duals(self._candidates))).tolist())
        self._conflicts += _CONFLICTS_A_TURN
        status = solver.solve(self._deadline, conflicts=_CONFLICTS_A_TURN, stats=self._stats)
        self._is_exhausted = status is False
        if not status:
            return None
        return np.array([literal - 1 for literal in solver.model if 0 < literal <= self._size], np.intp)

    def _new_solver(self) -> Solver:
        started = perf_counter()
        formula = Formula(self._candidates, check=self._deadline.check)
        (triad if self._favours_sat else extended)(formula)
        self._stats.encode_seconds += perf_counter() - started
        self._stats.variables += formula.variable_count
        self._stats.clauses += len(formula.clauses)
        return Solver(_SOLVER, formula.clauses, options=_LONG_SEARCH_OPTIONS if self._favours_sat else None)

"""A worker's timings of one backend, with warm-ups before them and retakes of those that were spoiled."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from math import inf
from time import perf_counter

from nonet.bench.results import COUNTERS, PHASES, SOLVED, TIMED_OUT, Result
from nonet.bench.run.host import peak_bytes
from nonet.bench.run.jobs import Case, Job
from nonet.bench.run.judging import judge
from nonet.bench.run.meter import Meter, Reading
from nonet.bench.run.timing import Attempt, Stopwatch
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import TimeLimit
from nonet.generation.grids import random_grid
from nonet.generation.seeds import SeededRandom
from nonet.solvers import registry

STARTING, WARMING_UP, BETWEEN = -3, -2, -1
"""What a worker is doing, for its supervisor. While it times a case, the stage is the case's number."""
WARM_UP_SECONDS = 5.0
_WARM_UP_ROUNDS = 3
_BURST_SECONDS = 0.02
"""Quick cases run back to back for this long, since reporting after each would leave the caches cold."""
_QUICK_SECONDS = 0.001
"""Below this, refilling the caches after another process has run is a large part of a timing."""
_LONGEST_SPOILED_BY_A_TICK = 0.0003


class Contender:
    """One backend on the cases of one job, a burst at a time. `announce` is told of each new stage.

    A quick backend has a spare instance, which warms the caches before each burst and does the retakes.
    So neither changes what the timed instance has learned, and a retake does not know its puzzle.
    """

    def __init__(self, job: Job, announce: Callable[[int], None]) -> None:
        started = perf_counter()
        self._job, self._announce, self._meter = job, announce, Meter()
        self._cases = {case.number: case for case in job.cases}
        kinds = {_board_kind(board): board for case in job.cases for board in case.boards}
        self._practice = {kind: _practice_board(board) for kind, board in kinds.items() if job.warm_up}
        self._stopwatch = self._new_stopwatch()
        practice_seconds = self._warm_up(self._stopwatch)
        self._startup_seconds = perf_counter() - started
        self._spare = self._new_stopwatch() if practice_seconds < _QUICK_SECONDS else None
        if self._spare:
            self._warm_up(self._spare)

    def time_some(self, numbers: Sequence[int]) -> list[Result]:
        """A result for the first of these cases, and for as many of the next as fit in a burst."""
        attempts: list[tuple[Case, Attempt, bool]] = []
        self._warm_caches(self._cases[numbers[0]])
        started = perf_counter()
        for case in map(self._cases.__getitem__, numbers):
            attempt = self._time(case)
            retake = self._retake(case, attempt)
            attempts.append((case, retake or attempt, bool(retake)))
            if isinstance(attempt.answers, MemoryError) or perf_counter() - started > _BURST_SECONDS:
                break
        self._announce(BETWEEN)
        peak = peak_bytes()
        return [self._result(*one, peak) for one in attempts]

    def _new_stopwatch(self) -> Stopwatch:
        self._is_cold = False
        return Stopwatch(self._job.backend, self._job.settings, self._meter)

    def _time(self, case: Case) -> Attempt:
        if self._is_cold:
            self._warm_up(self._stopwatch)
        modules = len(sys.modules)
        attempt = self._attempt(self._stopwatch, case)
        if len(sys.modules) > modules and self._status(case, attempt) in (SOLVED, TIMED_OUT):
            # That timed an import that the warm-up missed. Go again, with a solver new to the case.
            self._announce(case.number)
            registry.get_backend.cache_clear()
            self._stopwatch = self._new_stopwatch()
            self._warm_up(self._stopwatch)
            attempt = self._attempt(self._stopwatch, case)
        # A timeout may have killed a process that the backend keeps.
        self._is_cold = isinstance(attempt.answers, TimeLimit)
        return attempt

    def _retake(self, case: Case, first: Attempt) -> Attempt | None:
        """A quick timing that was disturbed, taken again. A slow one just has the lost time taken off."""
        reading = first.reading
        if not self._spare or not _is_spoiled(reading) or reading.wall - reading.lost > _QUICK_SECONDS:
            return None
        if isinstance(first.answers, Exception):
            return None
        self._warm_caches(case)
        second = self._attempt(self._spare, case)
        if _is_spoiled(second.reading) or isinstance(second.answers, Exception):
            return None
        for name in COUNTERS:  # Only the times were spoiled.
            setattr(second.stats, name, getattr(first.stats, name))
        return first._replace(reading=second.reading, stats=second.stats)

    def _attempt(self, stopwatch: Stopwatch, case: Case) -> Attempt:
        self._announce(case.number)
        return stopwatch.attempt(case.boards, self._job.settings.timeout)

    def _status(self, case: Case, attempt: Attempt) -> str:
        self._announce(BETWEEN)
        return judge(self._job, case.boards, attempt.answers)[0]

    def _warm_up(self, stopwatch: Stopwatch) -> float:
        """Pay for imports and tables on puzzles that teach nothing of the set. Returns the time of one."""
        self._announce(WARMING_UP)
        deadline = Deadline(min(WARM_UP_SECONDS, self._job.settings.timeout + 1))
        times = [self._practise(stopwatch, board, deadline) for board in self._practice.values()]
        return max(times, default=inf)

    def _warm_caches(self, case: Case) -> None:
        if self._spare:
            self._announce(WARMING_UP)
            self._practise(
                self._spare, self._practice[_board_kind(case.boards[0])], Deadline(WARM_UP_SECONDS)
            )

    def _practise(self, stopwatch: Stopwatch, board: Board, deadline: Deadline) -> float:
        readings = [stopwatch.attempt((board,), deadline.remaining()).reading for _ in range(_WARM_UP_ROUNDS)]
        return min(reading.wall - reading.lost for reading in readings)

    def _result(self, case: Case, attempt: Attempt, retaken: bool, peak: int) -> Result:
        reading, stats, answers, traceback = attempt
        settings = self._job.settings
        seconds = reading.wall - reading.lost
        share = seconds / reading.wall if reading.lost else 1  # Backends clock their phases by the wall.
        launch = min(seconds, share * max(0.0, float(stats.launch_seconds)))
        if settings.mode == "throughput":
            seconds -= launch
        else:
            stats.setup_seconds += stats.launch_seconds
        status, message, counts = judge(self._job, case.boards, answers)
        if status == SOLVED and seconds > settings.timeout:
            status, counts = TIMED_OUT, []
        result = self._job.result(case, status, seconds, message)
        result.counts, result.startup_seconds, result.peak_bytes = counts, self._startup_seconds, peak
        result.wall_seconds, result.cpu_seconds, result.launch_seconds = reading.wall, reading.cpu, launch
        result.disturbed, result.doubt_seconds = reading.is_disturbed, reading.doubt
        result.retaken, result.traceback = retaken, traceback
        for name in COUNTERS:
            setattr(result, name, max(0, int(getattr(stats, name))))
        for name in PHASES:
            setattr(result, name, share * max(0.0, float(getattr(stats, name))))
        unexplained = max(0.0, seconds - result.setup_seconds - result.encode_seconds)
        result.search_seconds = result.search_seconds or unexplained
        return result


def _is_spoiled(reading: Reading) -> bool:
    return reading.is_disturbed or (reading.has_tick and reading.wall < _LONGEST_SPOILED_BY_A_TICK)


def _board_kind(board: Board) -> object:
    return board.box, board.candidates is None, not board.rules


def _practice_board(like: Board) -> Board:
    """A trivial puzzle of the same kind, so that it takes the same route through a backend."""
    grid = random_grid(like.box, SeededRandom("practice"))
    # Without 1 and 2, which can be swapped, propagation alone cannot finish and the solver is really started.
    cells = [digit if digit > 2 else 0 for digit in grid]
    candidates = [None if digit else [1, 2][: like.size] for digit in cells] if like.candidates else None
    rules = []
    if like.rules and like.size > 1:
        from nonet.rules import Cage

        rules.append(Cage([(0, 0), (0, 1)], grid[0] + grid[1]))
    return Board(cells, box=like.box, candidates=candidates, rules=rules)

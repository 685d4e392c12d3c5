"""The timed region, and the care that surrounds it. This runs inside a worker process."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from inspect import signature
from itertools import islice
from time import perf_counter
from typing import NamedTuple

from nonet.bench.results import COUNTERS, PHASES, SOLVED, TIMED_OUT, Result
from nonet.bench.run.host import peak_bytes
from nonet.bench.run.jobs import Case, Job
from nonet.bench.run.judging import Answer, Packed, Unsupported, judge
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.generation.grids import random_grid
from nonet.generation.seeds import SeededRandom
from nonet.native.packed import CLASSIC, is_classic
from nonet.solvers import batch, registry
from nonet.solvers.protocol import Backend, Stats

STARTING, WARMING_UP, BETWEEN = -3, -2, -1
"""The stages of a worker other than timing a case, for which the stage is the case's number."""
WARM_UP_SECONDS = 5.0
_WARM_UP_ROUNDS = 3
_BURST_SECONDS = 0.02
"""Quick cases run back to back for this long, since reporting after each would leave the caches cold."""


class Attempt(NamedTuple):
    seconds: float
    stats: Stats
    answers: list[Answer] | Packed | Exception


class Stopwatch:
    """Times one backend on the cases of one job. `announce` is told of each new stage."""

    def __init__(self, job: Job, announce: Callable[[int], None]) -> None:
        started = perf_counter()
        self._job, self._settings, self._announce = job, job.settings, announce
        self._limit = job.settings.solutions_wanted
        self._new_backend = _constructor(job.backend, fresh=job.settings.fresh)
        self._backend = self._new_backend()
        self._warm_up()
        self._startup_seconds = perf_counter() - started

    def bursts(self) -> Iterator[list[Result]]:
        """A result for each case, a few at a time."""
        attempts: list[tuple[Case, Attempt]] = []
        started = perf_counter()
        for case in self._job.cases:
            attempt = self._time(case)
            attempts.append((case, attempt))
            is_last = case is self._job.cases[-1] or isinstance(attempt.answers, MemoryError)
            if is_last or perf_counter() - started > _BURST_SECONDS:
                self._announce(BETWEEN)
                peak = peak_bytes()
                yield [self._result(case, attempt, peak) for case, attempt in attempts]
                attempts, started = [], perf_counter()

    def _time(self, case: Case) -> Attempt:
        modules = len(sys.modules)
        self._announce(case.number)
        attempt = self._attempt(case.boards, self._settings.timeout)
        if len(sys.modules) == modules:
            return attempt
        self._announce(BETWEEN)
        if judge(self._job, case.boards, attempt.answers)[0] not in (SOLVED, TIMED_OUT):
            return attempt
        self._announce(case.number)
        # That timed an import that the warm-up missed. Go again, with a solver that has not seen the case.
        registry.get_backend.cache_clear()
        self._backend = self._new_backend()
        self._warm_up()
        self._announce(case.number)
        return self._attempt(case.boards, self._settings.timeout)

    def _warm_up(self) -> None:
        """Pay for imports and one-off tables on a puzzle that teaches the solver nothing about the set."""
        if not self._job.warm_up:
            return
        self._announce(WARMING_UP)
        boards = (board for case in self._job.cases for board in case.boards)
        kinds = {(board.box, board.candidates is None, not board.rules): board for board in boards}
        deadline = Deadline(min(WARM_UP_SECONDS, self._settings.timeout + 1))
        for board in map(_practice_board, kinds.values()):
            for _ in range(_WARM_UP_ROUNDS):
                self._attempt((board,), deadline.remaining())

    def _attempt(self, boards: Sequence[Board], timeout: float) -> Attempt:
        stats = Stats()
        for board in boards:
            if reason := self._backend.capabilities.refusal(board):
                return Attempt(0.0, stats, Unsupported(reason))
        if self._settings.fresh:
            registry.get_backend.cache_clear()  # A router such as `auto` keeps its solvers there.
        grids = self._packed(boards)
        answers: list[Answer] | Packed | Exception
        deadline = Deadline(timeout)
        gc.disable()  # As timeit does: a collection would charge this search for the garbage of others.
        started = perf_counter()
        try:
            if grids:
                answers = batch.solve_grids(self._backend, grids, self._limit, 1, deadline)
            else:
                answers = [self._search(board, deadline, stats) for board in boards]
        except Exception as error:
            answers = error.with_traceback(None)  # The frames would keep the search's memory alive.
        seconds = perf_counter() - started
        gc.enable()
        return Attempt(seconds, stats, answers)

    def _search(self, board: Board, deadline: Deadline, stats: Stats) -> Answer:
        backend = self._backend
        if self._settings.fresh:
            started = perf_counter()
            backend = self._new_backend()
            stats.setup_seconds += perf_counter() - started
        if self._settings.task == "count":
            count = backend.count(board, self._limit, deadline, stats)
            if count is not None:
                return count
        return list(map(tuple, islice(backend.search(board, self._limit, deadline, stats), self._limit)))

    def _packed(self, boards: Sequence[Board]) -> bytes:
        """The boards as the batch interface takes them, or nothing if that is not the way to time them."""
        if self._settings.mode != "throughput" or not self._backend.batch_solver(CLASSIC):
            return b""
        if not all(map(is_classic, boards)):
            return b""
        return b"".join(bytes(board.cells) for board in boards)

    def _result(self, case: Case, attempt: Attempt, peak: int) -> Result:
        seconds, stats, answers = attempt
        status, message, counts = judge(self._job, case.boards, answers)
        if status == SOLVED and seconds > self._settings.timeout:
            status, counts = TIMED_OUT, []
        result = self._job.result(case, status, seconds, message)
        result.counts, result.startup_seconds, result.peak_bytes = counts, self._startup_seconds, peak
        for name in COUNTERS:
            setattr(result, name, max(0, int(getattr(stats, name))))
        for name in PHASES:
            setattr(result, name, max(0.0, float(getattr(stats, name))))
        unexplained = max(0.0, seconds - result.setup_seconds - result.encode_seconds)
        result.search_seconds = result.search_seconds or unexplained
        return result


def _constructor(spec: str, *, fresh: bool) -> Callable[[], Backend]:
    name, options = registry.parse_spec(spec)
    factory = registry.factory_for(name)
    if fresh and "reuse" in signature(factory).parameters:
        options.setdefault("reuse", "false")
    return partial(factory, **options)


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

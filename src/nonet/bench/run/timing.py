"""The timed region: one backend on one case, once. This runs inside a worker process."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from inspect import signature
from itertools import islice
from time import perf_counter
from traceback import format_exception
from typing import NamedTuple

from nonet.bench.labels import unlabelled
from nonet.bench.run.judging import Answer, Packed, Unsupported
from nonet.bench.run.meter import Meter, Reading
from nonet.bench.settings import Settings
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError, NonetError
from nonet.native.packed import CLASSIC, is_classic
from nonet.solvers import batch, registry
from nonet.solvers.protocol import Backend, Stats, has_own_search_many

_MOST_FRAMES = 20

Search = Callable[[Deadline, Stats], list[Answer] | Packed]


class Attempt(NamedTuple):
    reading: Reading
    stats: Stats
    answers: list[Answer] | Packed | Exception
    traceback: str = ""


class Stopwatch:
    """A new backend, and the way to time it that the settings ask for."""

    def __init__(self, spec: str, settings: Settings, meter: Meter) -> None:
        self._settings, self._limit, self._meter = settings, settings.solutions_wanted, meter
        self._new_backend = _constructor(unlabelled(spec), fresh=settings.fresh)
        self._backend = self._new_backend()

    def attempt(self, boards: Sequence[Board], timeout: float) -> Attempt:
        stats, traceback = Stats(), ""
        if reason := self._refusal(boards):
            return Attempt(Reading(0.0, 0.0), stats, Unsupported(reason))
        if self._settings.fresh:
            registry.get_backend.cache_clear()  # A router such as `auto` keeps its solvers there.
        search, deadline = self._search_for(boards), Deadline(timeout)
        answers: list[Answer] | Packed | Exception
        gc.disable()  # As timeit does: a collection would charge this search for the garbage of others.
        self._meter.start()
        try:
            answers = search(deadline, stats)
        except Exception as error:
            answers = error
        reading = self._meter.stop()
        gc.enable()
        if isinstance(answers, Exception):
            if not isinstance(answers, NonetError | MemoryError):
                traceback = "".join(format_exception(answers, limit=-_MOST_FRAMES))
            answers = answers.with_traceback(None)  # The frames would keep the search's memory alive.
        return Attempt(reading, stats, answers, traceback)

    def _refusal(self, boards: Sequence[Board]) -> str | None:
        capabilities = self._backend.capabilities
        if self._limit > 1 and not capabilities.counts:
            return "it gives one answer a puzzle, so it can take only --task first"
        return next(filter(None, map(capabilities.refusal, boards)), None)

    def _search_for(self, boards: Sequence[Board]) -> Search:
        if self._settings.mode == "throughput":
            if has_own_search_many(self._backend):
                return partial(self._whole_batch, boards)
            if batch.batch_path(self._backend, CLASSIC) and all(map(is_classic, boards)):
                grids = b"".join(bytes(board.cells) for board in boards)
                return lambda deadline, _: batch.solve_grids(self._backend, grids, self._limit, 1, deadline)
        return lambda deadline, stats: [self._one_board(board, deadline, stats) for board in boards]

    def _whole_batch(self, boards: Sequence[Board], deadline: Deadline, stats: Stats) -> list[Answer]:
        answers = list(map(self._listed, self._backend.search_many(boards, self._limit, deadline, stats)))
        if len(answers) != len(boards):
            raise BackendError(f"search_many gave {len(answers):,} answers for {len(boards):,} boards")
        return answers

    def _one_board(self, board: Board, deadline: Deadline, stats: Stats) -> Answer:
        backend = self._backend
        if self._settings.fresh:
            started = perf_counter()
            backend = self._new_backend()
            stats.setup_seconds += perf_counter() - started
        if self._settings.task == "count":
            count = backend.count(board, self._limit, deadline, stats)
            if count is not None:
                return count
        return self._listed(backend.search(board, self._limit, deadline, stats))

    def _listed(self, grids: Iterable[Sequence[int]]) -> Answer:
        return list(map(tuple, islice(grids, self._limit)))


def _constructor(spec: str, *, fresh: bool) -> Callable[[], Backend]:
    name, options = registry.parse_spec(spec)
    factory = registry.factory_for(name)
    if fresh and "reuse" in signature(factory).parameters:
        options.setdefault("reuse", "false")
    return partial(factory, **options)

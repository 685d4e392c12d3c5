"""Splits a run into heats, and hands them to local cores or to a cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from math import ceil
from queue import SimpleQueue
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any

from nonet.bench.results import Host, Key, Result, Run
from nonet.bench.run.cluster import Cluster
from nonet.bench.run.host import this_host
from nonet.bench.run.jobs import Job
from nonet.bench.run.puzzles import PuzzleSet
from nonet.bench.run.turns import Heat, measure
from nonet.bench.settings import MOST_BACKENDS_IN_TURNS
from nonet.solvers.plugins import located

_MOST_PUZZLES_A_JOB = 10_000
_SLICE_SECONDS = 5.0
"""A cluster task reports only when it ends, so it takes this long a backend and leaves the rest."""

Delivery = tuple[Host, list[Result]]


def run_locally(run: Run, sets: Sequence[PuzzleSet], workers: int) -> Generator[Delivery]:
    """The results that `run` lacks, as they arrive."""
    host, heats = this_host(workers), _heats(run, sets, workers)
    arrivals: SimpleQueue[list[Result] | BaseException | None] = SimpleQueue()
    stop, taking = Event(), Lock()

    def next_heat() -> Heat | None:
        with taking:
            return None if stop.is_set() else next(heats, None)

    def supervise() -> None:
        try:
            for heat in iter(next_heat, None):
                for results in measure(heat, stop, is_alone=workers == 1):
                    arrivals.put(results)
        except BaseException as error:
            arrivals.put(error)
        arrivals.put(None)

    threads = [Thread(target=supervise, daemon=True) for _ in range(workers)]
    try:
        for thread in threads:
            thread.start()
        for _ in threads:
            while (arrival := arrivals.get()) is not None:
                if isinstance(arrival, BaseException):
                    raise arrival
                yield host, arrival
    finally:
        stop.set()
        for thread in filter(Thread.is_alive, threads):
            thread.join()


def run_on_cluster(run: Run, sets: Sequence[PuzzleSet], address: str) -> Generator[Delivery]:
    """The same, timed by the workers of a Dask scheduler."""
    with closing(Cluster(address)) as cluster:
        workers = cluster.threads()
        heats = _heats(run, sets, workers)
        unfinished: deque[Heat] = deque()
        running: dict[Any, Heat] = {}
        while True:
            while len(running) < 2 * workers and (
                heat := unfinished.popleft() if unfinished else next(heats, None)
            ):
                running[cluster.submit(_measure_slice, heat, workers, _SLICE_SECONDS * len(heat))] = heat
            if not running:
                return
            future = cluster.first_done(running)
            heat = running.pop(future)
            host, results = cluster.result(future)
            yield host, results
            if left := _still_due(heat, {result.key for result in results}):
                unfinished.append(left)


def _measure_slice(heat: Heat, workers: int, seconds: float) -> Delivery:
    results: list[Result] = []
    started = monotonic()
    with closing(measure(heat, Event(), is_alone=workers == 1)) as arrivals:
        for arrival in arrivals:
            results += arrival
            if monotonic() - started >= seconds:
                break
    return this_host(workers), results


def _heats(run: Run, sets: Iterable[PuzzleSet], workers: int) -> Iterator[Heat]:
    settings = replace(run.settings, plugins=located(run.settings.plugins))
    done = {result.key for result in run.results}
    for repeat in range(settings.repeat):
        for puzzles in sets:
            cases = puzzles.cases(settings, repeat)
            most = max(1, _MOST_PUZZLES_A_JOB // len(cases[0].boards))
            step = min(most, ceil(len(cases) / workers))
            for start in range(0, len(cases), step):
                some = tuple(cases[start : start + step])
                jobs = [
                    Job(settings, puzzles.name, spec, repeat, some, puzzles.solvable) for spec in run.backends
                ]
                for first in range(0, len(jobs), MOST_BACKENDS_IN_TURNS):
                    if heat := _still_due(jobs[first : first + MOST_BACKENDS_IN_TURNS], done):
                        yield heat


def _still_due(heat: Heat, done: set[Key]) -> Heat:
    def rest(job: Job) -> Job:
        numbers = (case.number for case in job.cases)
        return job.only({one for one in numbers if (job.set, one, job.backend, job.repeat) not in done})

    return [job for job in map(rest, heat) if job.cases]

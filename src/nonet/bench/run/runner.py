"""Splits a run into heats (see `turns.py`), and hands them to local cores or to a cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from math import ceil
from queue import SimpleQueue
from threading import Lock
from time import monotonic

from nonet.bench.results import Host, Key, Result, Run
from nonet.bench.run.host import this_host
from nonet.bench.run.jobs import Job
from nonet.bench.run.puzzles import PuzzleSet
from nonet.bench.run.turns import Heat, measure
from nonet.bench.settings import MOST_BACKENDS_IN_TURNS
from nonet.deadline import Deadline
from nonet.runtime.cluster import Cluster
from nonet.runtime.threads import for_each
from nonet.runtime.workers import TASKS_A_WORKER, map_on
from nonet.solvers.plugins import located

_MOST_PUZZLES_A_JOB = 10_000
_SLICE_SECONDS = 5.0
"""A cluster task reports only when it ends, so it stops after this time for each backend."""

Deliver = Callable[[Host, list[Result]], None]
"""Takes new results, and the machine that timed them."""


def run_locally(run: Run, sets: Sequence[PuzzleSet], workers: int, deliver: Deliver) -> None:
    """Time what `run` lacks. A thread supervises each heat, so that a result is delivered at once."""
    host, delivering = this_host(workers), Lock()

    def supervise(heat: Heat, stop: Deadline) -> None:
        with closing(measure(heat, stop, is_alone=workers == 1)) as arrivals:
            for results in arrivals:
                with delivering:
                    deliver(host, results)

    for_each(supervise, _heats(run, sets, workers), workers, Deadline())


def run_on_cluster(run: Run, sets: Sequence[PuzzleSet], address: str, deliver: Deliver) -> None:
    """The same, timed by the workers of a Dask scheduler."""
    with closing(Cluster(address)) as cluster:
        workers = cluster.count()
        heats = _heats(run, sets, workers)
        sent: deque[Heat] = deque()
        outbox: SimpleQueue[Heat | None] = SimpleQueue()

        def send(heat: Heat) -> None:
            sent.append(heat)
            outbox.put(heat)

        for heat in islice(heats, TASKS_A_WORKER * workers):
            send(heat)
        work = partial(_measure_slice, workers, _SLICE_SECONDS)
        with closing(map_on(cluster, work, iter(outbox.get, None), Deadline())) as arrivals:
            try:
                while sent:
                    host, results = next(arrivals)
                    deliver(host, results)
                    rest = _still_due(sent.popleft(), {result.key for result in results})
                    if following := rest or next(heats, []):
                        send(following)
            finally:
                outbox.put(None)


def _measure_slice(workers: int, seconds_a_backend: float, heat: Heat) -> tuple[Host, list[Result]]:
    results: list[Result] = []
    started = monotonic()
    with closing(measure(heat, Deadline(), is_alone=workers == 1)) as arrivals:
        for arrival in arrivals:
            results += arrival
            if monotonic() - started >= seconds_a_backend * len(heat):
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

"""Splits a run into jobs, and hands them to local cores or to a cluster."""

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

from nonet.bench.results import Host, Result, Run
from nonet.bench.run.cluster import Cluster
from nonet.bench.run.host import this_host
from nonet.bench.run.jobs import Job
from nonet.bench.run.plugins import located
from nonet.bench.run.puzzles import PuzzleSet
from nonet.bench.run.supervisor import measure

_MOST_PUZZLES_A_JOB = 10_000
_SLICE_SECONDS = 5.0
"""A cluster task reports only when it ends, so it ends this soon and leaves the rest to another."""

Delivery = tuple[Host, list[Result]]


def run_locally(run: Run, sets: Sequence[PuzzleSet], workers: int) -> Generator[Delivery]:
    """The results that `run` lacks, as they arrive."""
    host, jobs = this_host(workers), _jobs(run, sets, workers)
    arrivals: SimpleQueue[list[Result] | BaseException | None] = SimpleQueue()
    stop, taking = Event(), Lock()

    def next_job() -> Job | None:
        with taking:
            return None if stop.is_set() else next(jobs, None)

    def supervise() -> None:
        try:
            for job in iter(next_job, None):
                for results in measure(job, stop):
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
        jobs = _jobs(run, sets, workers)
        unfinished: deque[Job] = deque()
        running: dict[Any, Job] = {}
        while True:
            while len(running) < 2 * workers and (
                job := unfinished.popleft() if unfinished else next(jobs, None)
            ):
                running[cluster.submit(_measure_slice, job, workers, _SLICE_SECONDS)] = job
            if not running:
                return
            future = cluster.first_done(running)
            job = running.pop(future)
            host, results = cluster.result(future)
            yield host, results
            if left := {case.number for case in job.cases} - {result.case for result in results}:
                unfinished.append(job.only(left))


def _measure_slice(job: Job, workers: int, seconds: float) -> Delivery:
    results: list[Result] = []
    started = monotonic()
    with closing(measure(job, Event())) as arrivals:
        for arrival in arrivals:
            results += arrival
            if monotonic() - started >= seconds:
                break
    return this_host(workers), results


def _jobs(run: Run, sets: Iterable[PuzzleSet], workers: int) -> Iterator[Job]:
    """Backends take turns within each repeat, so that a slow spell of the machine is spread over them."""
    settings = replace(run.settings, plugins=located(run.settings.plugins))
    done = {result.key for result in run.results}
    for repeat in range(settings.repeat):
        for puzzles in sets:
            cases = puzzles.cases(settings, repeat)
            most = max(1, _MOST_PUZZLES_A_JOB // len(cases[0].boards))
            step = min(most, ceil(len(cases) / workers))
            for start in range(0, len(cases), step):
                for backend in run.backends:
                    wanted = tuple(
                        case
                        for case in cases[start : start + step]
                        if (puzzles.name, case.number, backend, repeat) not in done
                    )
                    if wanted:
                        yield Job(settings, puzzles.name, backend, repeat, wanted, puzzles.solvable)

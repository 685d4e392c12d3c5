"""Runs a job in a worker process, so that a hang, an abort or a memory blow-up costs one result."""

from __future__ import annotations

import mmap
import os
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from math import inf
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from nonet.bench.results import FAILED, TIMED_OUT, Result
from nonet.bench.run.contender import BETWEEN, STARTING, WARM_UP_SECONDS, WARMING_UP
from nonet.bench.run.jobs import Job
from nonet.bench.run.judging import OUT_OF_MEMORY
from nonet.bench.run.worker import MARKER, Worker
from nonet.deadline import Deadline
from nonet.errors import BackendError, DiedIdle
from nonet.runtime.remote import Remote

_PATIENCE = {STARTING: 60.0, WARMING_UP: WARM_UP_SECONDS, BETWEEN: inf}
"""The seconds for each stage other than a case. Between cases the worker is checking answers."""
_GRACE_SECONDS = 1.0
"""How long after its timeout a search may take to stop by itself."""


class Supervisor:
    """Keeps a worker for one job, and replaces it if it is lost. Cancelling `stop` ends all waiting."""

    def __init__(self, job: Job, stop: Deadline) -> None:
        self._job, self._stop = job, stop
        self._pending = {case.number: case for case in job.cases}
        self._worker: _WatchedWorker | None = None

    def launch(self) -> _WatchedWorker:
        """The worker, whose process is started if there is none."""
        self._worker = self._worker or _WatchedWorker(self._job.only(self._pending), self._stop)
        return self._worker

    def wait_until_idle(self) -> None:
        """Wait for the worker to start. If it fails to, its first turn will try again and report that."""
        try:
            self.launch().hand_over_job()
        except _Lost:
            self.close()

    def turn(self, numbers: Sequence[int], core: int | None) -> Generator[list[Result]]:
        """One result for each of these cases that is still due, a few at a time."""
        while due := [number for number in numbers if number in self._pending]:
            try:
                results = self.launch().time_some(due, core)
                if results[-1].message == OUT_OF_MEMORY:
                    self.close()
            except DiedIdle:
                self.close()
                continue
            except _Lost as lost:
                self.close()
                results = self._results_of_loss(lost, due)
            for result in results:
                del self._pending[result.case]
            if results:
                yield results

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def _results_of_loss(self, lost: _Lost, due: Sequence[int]) -> list[Result]:
        job, pending = self._job, self._pending
        if lost.stage == STARTING:
            return [job.result(case, FAILED, message=f"at start-up, {lost}") for case in pending.values()]
        if lost.stage == WARMING_UP and job.warm_up:
            self._job = replace(job, warm_up=False)
            return []
        number = next(number for number in (lost.stage, *due) if number in pending)
        return [job.result(pending[number], lost.status, lost.seconds, str(lost))]


class _Lost(Exception):
    """The worker died, or was given up on, `seconds` into this stage."""

    def __init__(self, message: str, status: str, stage: int, seconds: float) -> None:
        super().__init__(message)
        self.status, self.stage, self.seconds = status, stage, seconds


class _WatchedWorker:
    """A worker process, and whatever programs it starts. A request raises _Lost if it dies or hangs."""

    def __init__(self, job: Job, stop: Deadline) -> None:
        self._job, self._stop, self._has_job = job, stop, False
        with ExitStack() as cleanup:
            scratch = cleanup.enter_context(TemporaryDirectory(prefix="nonet-"))
            self._marker_path = os.path.abspath(os.path.join(scratch, "stage"))
            with open(self._marker_path, "w+b", buffering=0) as file:
                file.write(MARKER.pack(STARTING, 0))
                self._marker = cleanup.enter_context(mmap.mmap(file.fileno(), MARKER.size))
            remote = Remote("the worker", Worker, environment=_environment(scratch), scratch=[scratch])
            self._remote = cleanup.enter_context(closing(remote))
            self._cleanup = cleanup.pop_all()

    def hand_over_job(self) -> None:
        if not self._has_job:
            self._request(self._remote.create, self._job, self._marker_path)
        self._has_job = True

    def time_some(self, numbers: Sequence[int], core: int | None) -> list[Result]:
        self.hand_over_job()
        results: list[Result] = self._request(self._remote.call, "time_some", numbers, core)
        return results

    def close(self) -> None:
        self._cleanup.close()

    def _request(self, send: Callable[..., Any], *arguments: Any) -> Any:
        marker, since = MARKER.unpack_from(self._marker), monotonic()

        def stage_and_seconds() -> tuple[int, float]:
            nonlocal marker, since
            if marker != (current := MARKER.unpack_from(self._marker)):
                marker, since = current, monotonic()
            return marker[0], monotonic() - since

        def watch() -> None:
            self._stop.check()
            stage, seconds = stage_and_seconds()
            if seconds > _PATIENCE.get(stage, self._job.settings.timeout) + _GRACE_SECONDS:
                raise _Lost("the worker ignored its deadline and was killed", TIMED_OUT, stage, seconds)

        try:
            return send(watch, *arguments)
        except DiedIdle:
            raise
        except BackendError as death:
            raise _Lost(str(death), FAILED, *stage_and_seconds()) from None


def _environment(scratch: str) -> dict[str, str]:
    return {
        # NumPy's idle threads would spin beside the first searches, and count against the memory limit.
        "OPENBLAS_NUM_THREADS": "1",
        **os.environ,
        "TMPDIR": scratch,  # A worker that is killed cannot remove its own files.
    }

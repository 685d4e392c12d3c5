"""Runs a job in a worker process, so that a hang, an abort or a memory blow-up costs one result."""

from __future__ import annotations

import mmap
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from math import inf
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic

from nonet.bench.results import FAILED, TIMED_OUT, Result
from nonet.bench.run.contender import BETWEEN, STARTING, WARM_UP_SECONDS, WARMING_UP
from nonet.bench.run.jobs import Job
from nonet.bench.run.judging import OUT_OF_MEMORY
from nonet.bench.run.worker import MARKER
from nonet.solvers.child import Child, describe_exit

_STARTUP_SECONDS = 60.0
_GRACE_SECONDS = 1.0
"""How long after its timeout a search may take to stop by itself."""
_POLL_SECONDS, _IDLE_POLL_SECONDS = 0.1, 0.005


class Supervisor:
    """Keeps a worker for one job, from its first turn on. A lost worker is replaced."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._pending = {case.number: case for case in job.cases}
        self._worker: _Worker | None = None

    def start(self) -> _Worker:
        """The worker, which is started if there is none. It leaves the job alone until its first turn."""
        self._worker = self._worker or _Worker(self._job.only(self._pending))
        return self._worker

    def turn(self, numbers: Sequence[int], core: int | None, stop: Event) -> Generator[list[Result]]:
        """One result for each of these cases that is still due, a few at a time, until `stop` is set."""
        while (due := [number for number in numbers if number in self._pending]) and not stop.is_set():
            try:
                for results in self.start().turn(due, core, stop):
                    yield self._settled(results)
                    if results[-1].message == OUT_OF_MEMORY:
                        self.close()
                        break
            except _Lost as lost:
                self.close()
                if results := self._casualties(lost, due):
                    yield self._settled(results)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def _settled(self, results: list[Result]) -> list[Result]:
        for result in results:
            del self._pending[result.case]
        return results

    def _casualties(self, lost: _Lost, due: Sequence[int]) -> list[Result]:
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


class _Worker:
    """A worker process, and whatever programs it starts."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._replies: SimpleQueue[list[Result] | None] = SimpleQueue()
        self._requests: SimpleQueue[tuple[Sequence[int], int | None] | None] = SimpleQueue()
        with ExitStack() as cleanup:
            cleanup.callback(self._requests.put, None)
            self._log = cleanup.enter_context(tempfile.TemporaryFile(buffering=0))
            self._log.write(MARKER.pack(STARTING, 0))
            self._marker = cleanup.enter_context(mmap.mmap(self._log.fileno(), MARKER.size))
            scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="nonet-"))
            self._child = Child(
                [sys.executable, "-P", "-m", "nonet.bench.run.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=_environment(scratch),
                scratch=[scratch],
            )
            cleanup.callback(self._child.kill)
            self._process = self._child.process
            self._cleanup = cleanup.pop_all()
        Thread(target=self._converse, daemon=True).start()

    def wait_until_idle(self, stop: Event) -> None:
        """Until Python has started up there, or has failed to, which the first turn will show."""
        give_up = monotonic() + _STARTUP_SECONDS
        while not MARKER.unpack_from(self._marker)[1] and self._process.poll() is None:
            if stop.wait(_IDLE_POLL_SECONDS) or monotonic() > give_up:
                return

    def turn(self, numbers: Sequence[int], core: int | None, stop: Event) -> Generator[list[Result]]:
        """The worker's results for these cases. Raises _Lost if it dies or hangs."""
        self._requests.put((numbers, core))
        # Between cases the worker is validating answers, which is not the backend's time.
        patience = {STARTING: _STARTUP_SECONDS, WARMING_UP: WARM_UP_SECONDS, BETWEEN: inf}
        marker, since = (STARTING, 0), monotonic()
        while not stop.is_set():
            reply: list[Result] | None = []
            with suppress(Empty):
                reply = self._replies.get(timeout=_POLL_SECONDS)
            if marker != (current := MARKER.unpack_from(self._marker)):
                marker, since = current, monotonic()
            stage, waited = marker[0], monotonic() - since
            if reply:
                yield reply
                if reply[-1].case == numbers[-1]:
                    return
            elif reply is None:
                raise _Lost(self._cause_of_death(), FAILED, stage, waited)
            elif self._process.poll():
                self._child.kill()  # It crashed, but a process that it forked may be holding the pipe open.
            elif waited > patience.get(stage, self._job.settings.timeout) + _GRACE_SECONDS:
                raise _Lost("the worker ignored its deadline and was killed", TIMED_OUT, stage, waited)

    def close(self) -> None:
        self._cleanup.close()

    def _converse(self) -> None:
        """Pipes block, so they get a thread of their own."""
        assert self._process.stdin is not None and self._process.stdout is not None
        try:
            with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                for number, request in enumerate(iter(self._requests.get, None)):
                    if not number:
                        pickle.dump(self._job, self._process.stdin)
                    pickle.dump(request, self._process.stdin)
                    self._process.stdin.flush()
                    numbers, last = request[0], None
                    while last != numbers[-1]:
                        self._replies.put(results := pickle.load(self._process.stdout))
                        last = results[-1].case
        finally:
            self._replies.put(None)

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        self._child.kill()
        self._log.seek(max(MARKER.size, self._log.seek(0, os.SEEK_END) - 300))
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2].strip()
        return f"the worker {describe_exit(self._process.wait())}" + (f": {last_words}" if last_words else "")


def _environment(scratch: str) -> dict[str, str]:
    return {
        # NumPy's idle threads would spin beside the first searches, and count against the memory limit.
        "OPENBLAS_NUM_THREADS": "1",
        **os.environ,
        "TMPDIR": scratch,  # A worker that is killed cannot remove its own files.
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
    }

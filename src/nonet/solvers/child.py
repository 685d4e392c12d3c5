"""Child processes that obey a deadline and Ctrl-C, and never outlive us."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.limits import NO_MEMORY

Result = TypeVar("Result")

PYTHON = (sys.executable, "-I", "-S")
"""A bare interpreter. Unlike multiprocessing, it never imports the user's script."""

_POLL_SECONDS = 0.02
_LAST_WAIT_SECONDS = 1
"""A call on a dead child returns at once, unless a process that left its group still holds a pipe."""
_LAST_BYTES = 2000

# The guard leads the child's process group and waits for its own input to end. That happens however
# we die, `kill -9` included. The child cannot keep this watch itself, since solvers hold the GIL.
_GUARD = """\
import os, sys
try:
    os.read(0, 1)
    import shutil
    for path in sys.argv[1:]:
        shutil.rmtree(path) if os.path.isdir(path) else os.unlink(path)
finally:
    os.killpg(0, 9)
"""


class OutOfMemory(BackendError, MemoryError):
    """A solver's process ran out of memory."""


class Child:
    """A running program. `kill`, or dropping the last reference, ends it and all that it started.

    `scratch` names files and folders to remove if we die while it runs. `closing` is closed after it.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        scratch: Sequence[str] = (),
        closing: Sequence[IO[bytes]] = (),
        **streams: Any,
    ) -> None:
        self._keeper = _Keeper(command, scratch, closing, streams)
        self._finalizer = weakref.finalize(self, self._keeper.dismiss)
        try:
            self._keeper.start()
            started = self._keeper.started.get()
            if isinstance(started, BaseException):
                raise started
            self.process = started
        except BaseException:
            self.kill()
            raise

    def kill(self) -> None:
        """End the program, and wait until nothing is left of it."""
        self._keeper.dismiss()
        self._finalizer.detach()

    def wait_for(self, blocking_call: Callable[[], Result], deadline: Deadline) -> Result:
        """Make a call that waits on the child. Any error, time running out or Ctrl-C kills the child."""
        results: list[Result] = []
        errors: list[BaseException] = []

        def call() -> None:
            try:
                results.append(blocking_call())
            except BaseException as error:
                errors.append(error)

        thread = threading.Thread(target=call, name="nonet-child", daemon=True)
        try:
            thread.start()
            while not (results or errors):
                deadline.check()
                thread.join(_POLL_SECONDS)
            if threading.current_thread().daemon and self._was_ended_by_exit():
                raise SystemExit  # Ends the thread with no traceback about a solver that died.
            if errors:
                raise errors.pop()
        except BaseException:
            self.kill()
            raise
        finally:
            if thread.is_alive():
                thread.join(_LAST_WAIT_SECONDS)
        return results[0]

    def _was_ended_by_exit(self) -> bool:
        return not (self._finalizer.alive or threading.main_thread().is_alive())


def describe_exit(status: int) -> str:
    """How a process ended, for a message."""
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def failure(name: str, status: int, errors: IO[bytes], problem: str = "") -> BackendError:
    """The error for a program that ended without an answer. `errors` holds its standard error."""
    errors.seek(max(0, errors.seek(0, os.SEEK_END) - _LAST_BYTES))
    said = errors.read().decode(errors="replace").strip()
    if status and re.search(NO_MEMORY, said):
        return OutOfMemory(f"{name} ran out of memory")
    message = f"{name} {describe_exit(status)} {problem}".rstrip()
    if status == -9:
        message += "; the system does that when memory runs out"
    return BackendError(f"{message}; it last said {said.splitlines()[-1][-200:]!r}" if said else message)


class _Keeper(threading.Thread):
    """Starts the program, and later kills and reaps it.

    Python raises Ctrl-C only in the main thread, so here neither step can be left half done.
    """

    def __init__(
        self,
        command: Sequence[str],
        scratch: Sequence[str],
        closing: Sequence[IO[bytes]],
        streams: dict[str, Any],
    ) -> None:
        super().__init__(name="nonet-keeper", daemon=True)
        self.started: SimpleQueue[subprocess.Popen[bytes] | BaseException] = SimpleQueue()
        self._dismissals: SimpleQueue[None] = SimpleQueue()
        self._command, self._scratch, self._closing, self._streams = command, scratch, closing, streams

    def dismiss(self) -> None:
        self._dismissals.put(None)
        # The thread is not alive in a fork of ours, never wakes once Python shuts down, and may be this one
        # if the garbage collector called.
        if self.is_alive() and not sys.is_finalizing() and self is not threading.current_thread():
            self.join()

    def run(self) -> None:
        processes: list[subprocess.Popen[bytes]] = []
        try:
            if self._dismissals.empty():
                self._launch(processes)
                self.started.put(processes[-1])
                self._dismissals.get()
        except BaseException as error:
            self.started.put(error)
        finally:
            _kill(processes)
            for file in self._closing:
                file.close()

    def _launch(self, processes: list[subprocess.Popen[bytes]]) -> None:
        if os.name == "posix":
            guard, quiet = [*PYTHON, "-c", _GUARD, *self._scratch], subprocess.DEVNULL
            processes.append(
                subprocess.Popen(guard, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0)
            )
            self._streams["process_group"] = processes[0].pid
        processes.append(subprocess.Popen(self._command, **self._streams))


def _kill(processes: list[subprocess.Popen[bytes]]) -> None:
    if processes and os.name == "posix":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(processes[0].pid, signal.SIGKILL)
    for process in processes:
        process.kill()
        process.wait()
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                stream.close()

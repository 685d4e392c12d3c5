"""Child processes that can be stopped at any moment, and never outlive us."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

from nonet.errors import BackendError
from nonet.limits import NO_MEMORY

Result = TypeVar("Result")

BARE_PYTHON = (sys.executable, "-I", "-S")
"""An interpreter that skips `site` and the environment's settings, and so starts quickly."""

_POLL_SECONDS = 0.02
_LAST_WAIT_SECONDS = 1
"""A call on a dead child returns at once, unless a process that left its group still holds a pipe."""
_LAST_BYTES = 2000
_GRACE_SECONDS = 0.3

# The guard leads the child's process group and waits for its own input to end. That happens however
# we die, `kill -9` included. The child cannot keep this watch itself, since solvers hold the GIL.
_GUARD = """\
import os, sys
try:
    os.read(0, 1)
    import shutil, signal, time
    if grace := float(sys.argv[1]):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)
        time.sleep(grace)
    for path in sys.argv[2:]:
        shutil.rmtree(path) if os.path.isdir(path) else os.unlink(path)
finally:
    os.killpg(0, 9)
"""


class OutOfMemory(BackendError, MemoryError):
    """A child process ran out of memory."""


class Child:
    """A running program. `close`, or dropping the last reference, ends it and all that it started.

    `name` is for messages. `scratch` names files and folders to remove if we die while it runs.
    A program that `is_asked_first` gets SIGTERM and a moment, in which to end what left its process group.
    `options` go to Popen. Standard error is kept for `failure`.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        scratch: Sequence[str] = (),
        is_asked_first: bool = False,
        **options: Any,
    ) -> None:
        self._name = name
        self._keeper = _Keeper(command, scratch, _GRACE_SECONDS * is_asked_first, options)
        self._finalizer = weakref.finalize(self, self._keeper.dismiss)
        try:
            self._keeper.start()
            started = self._keeper.started.get()
            if isinstance(started, OSError):
                raise BackendError(f"{name} could not be run: {started.strerror}") from started
            if isinstance(started, BaseException):
                raise started
            self.process, self._errors = started
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """End the program, and wait until nothing is left of it."""
        self._keeper.dismiss()
        self._finalizer.detach()

    def kill_descendants(self) -> None:
        """After the program has ended: kill what it started. `failure` still works afterwards."""
        if self._finalizer.alive:
            self._keeper.kill_group()

    def wait_for(self, blocking_call: Callable[[], Result], check: Callable[[], None]) -> Result:
        """Make a call that waits on the child, and `check` often meanwhile. Any error or Ctrl-C kills it."""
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
                check()
                thread.join(_POLL_SECONDS)
            if errors:
                raise errors.pop()
        except BaseException:
            self._leave_if_exiting()
            self.close()
            raise
        finally:
            if thread.is_alive():
                thread.join(_LAST_WAIT_SECONDS)
        self._leave_if_exiting()
        return results[0]

    def failure(self, problem: str = "") -> BackendError:
        """The error for a program that ends without an answer, with the last line of its standard error."""
        status = self.process.wait()
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _LAST_BYTES))
        said = self._errors.read().decode(errors="replace").strip()
        if status and re.search(NO_MEMORY, said):
            return OutOfMemory(f"{self._name} ran out of memory")
        ending = f"exited with status {status}"
        if status < 0:
            ending = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        message = f"{self._name} {ending} {problem}".rstrip()
        if status == -9:
            message += "; the system does that when memory runs out"
        return BackendError(f"{message}; it last said {said.splitlines()[-1][-200:]!r}" if said else message)

    def _leave_if_exiting(self) -> None:
        """If Python's exit has killed the child, end this daemon thread with no traceback about that."""
        is_exiting = not (self._finalizer.alive or threading.main_thread().is_alive())
        if is_exiting and threading.current_thread().daemon:
            raise SystemExit


class _Keeper(threading.Thread):
    """Starts the program, and later kills and reaps it.

    Python raises Ctrl-C only in the main thread, so here neither step can be left half done.
    """

    def __init__(
        self, command: Sequence[str], scratch: Sequence[str], grace: float, options: dict[str, Any]
    ) -> None:
        super().__init__(name="nonet-keeper", daemon=True)
        self.started: SimpleQueue[tuple[subprocess.Popen[bytes], IO[bytes]] | BaseException] = SimpleQueue()
        self._guard: subprocess.Popen[bytes] | None = None
        self._dismissals: SimpleQueue[None] = SimpleQueue()
        self._command, self._scratch, self._grace, self._options = command, scratch, grace, options

    def dismiss(self) -> None:
        self._dismissals.put(None)
        # The thread is not alive in a fork of ours, never wakes once Python shuts down, and may be this one
        # if the garbage collector called.
        if self.is_alive() and not sys.is_finalizing() and self is not threading.current_thread():
            self.join()

    def kill_group(self) -> None:
        if self._guard:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)

    def run(self) -> None:
        try:
            with ExitStack() as cleanup:
                errors = cleanup.enter_context(TemporaryFile())
                if os.name == "posix":
                    self._guard = _start_guard(self._scratch, self._grace)
                    cleanup.callback(_reap, self._guard)
                    self._options["process_group"] = self._guard.pid
                process = subprocess.Popen(self._command, stderr=errors, **self._options)
                cleanup.callback(_reap, process)
                cleanup.callback(self.kill_group)
                self.started.put((process, errors))
                self._dismissals.get()
                if self._grace:
                    process.terminate()
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(self._grace)
        except BaseException as error:
            self.started.put(error)


def _start_guard(scratch: Sequence[str], grace: float) -> subprocess.Popen[bytes]:
    command, quiet = [*BARE_PYTHON, "-c", _GUARD, str(grace), *scratch], subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0)


def _reap(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for stream in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            stream.close()

"""Child processes that obey a deadline and Ctrl-C, and never outlive us."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from nonet.deadline import Deadline

Result = TypeVar("Result")

PYTHON = (sys.executable, "-I", "-S")
"""A bare interpreter. Unlike multiprocessing, it never imports the user's script."""

_POLL_SECONDS = 0.02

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


class Child:
    """A running program. `kill`, or dropping the last reference, ends it and all that it started.

    `scratch` names files and folders to remove if we die while it runs.
    """

    def __init__(self, command: Sequence[str], *, scratch: Sequence[str] = (), **streams: Any) -> None:
        started: list[subprocess.Popen[bytes]] = []
        self.kill = weakref.finalize(self, _kill, started, os.getpid())
        try:
            if os.name == "posix":
                quiet = subprocess.DEVNULL
                guard = [*PYTHON, "-c", _GUARD, *scratch]
                started.append(
                    subprocess.Popen(
                        guard, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
                    )
                )
                streams["process_group"] = started[0].pid
            self.process = subprocess.Popen(command, **streams)
            started.append(self.process)
        except BaseException:
            self.kill()
            raise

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
            if errors:
                raise errors.pop()
        except BaseException:
            self.kill()
            raise
        return results[0]


def describe_exit(status: int) -> str:
    """How a process ended, for a message."""
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def _kill(processes: list[subprocess.Popen[bytes]], owner: int) -> None:
    if os.getpid() != owner:
        return  # A fork of ours is tidying up, and these are not its children.
    if processes and os.name == "posix":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(processes[0].pid, signal.SIGKILL)
    for process in processes:
        process.kill()
        process.wait()
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                stream.close()

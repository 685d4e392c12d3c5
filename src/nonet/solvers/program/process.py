"""One run of a program on some input, with its start-up told apart from its work."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from subprocess import PIPE, Popen
from threading import Thread
from time import perf_counter, sleep
from typing import NamedTuple

from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.runtime.child import Child

_POLL_SECONDS = 0.0002
_SPARE_BYTES = 1 << 16
_OUTPUT_PER_INPUT = 16
"""An answer may repeat its puzzle and add figures. A program that prints more than this is not answering."""


class Output(NamedTuple):
    text: bytes
    seconds: float
    """From when the program asked for its input until it closed its output."""


def run_program(name: str, command: Sequence[str], puzzles: bytes, deadline: Deadline) -> Output:
    """Raises BackendError, under this name, unless the program ends with status 0."""
    most_bytes = _SPARE_BYTES + _OUTPUT_PER_INPUT * len(puzzles)
    child = Child(name, command, stdin=PIPE, stdout=PIPE)
    process, feeder = child.process, _Feeder(child.process, puzzles)

    def collect() -> Output:
        assert process.stdout
        text = process.stdout.read(most_bytes)
        ended = perf_counter()
        if len(text) == most_bytes:
            raise BackendError(f"{name} printed far more than one answer a line")
        if process.wait():
            raise child.failure()
        return Output(text, ended - min(ended, feeder.fed_at))

    try:
        feeder.start()
        return child.wait_for(collect, deadline.check)
    finally:
        child.close()
        if feeder.is_alive():
            feeder.join()


class _Feeder(Thread):
    """Sends one byte, and the rest once the program has taken that, which shows that it has started up."""

    def __init__(self, process: Popen[bytes], puzzles: bytes) -> None:
        super().__init__(name="nonet-feeder", daemon=True)
        self._process, self._puzzles = process, puzzles
        self.fed_at = perf_counter()

    def run(self) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError), self._process.stdin as pipe:  # The program may end at any moment.
            pipe.write(self._puzzles[:1])
            pipe.flush()
            while _has_unread_bytes(pipe.fileno()) and self._process.poll() is None:
                sleep(_POLL_SECONDS)
            self.fed_at = perf_counter()
            pipe.write(self._puzzles[1:])


def _has_unread_bytes(pipe: int) -> bool:
    """Only Linux tells the writer of a pipe. Elsewhere, a program's own start-up counts as work."""
    if sys.platform != "linux":
        return False
    from fcntl import ioctl
    from termios import FIONREAD

    return any(ioctl(pipe, FIONREAD, bytes(4)))

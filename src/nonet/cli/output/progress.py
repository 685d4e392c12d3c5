"""A line of progress on standard error, when that is a terminal and the work turns out to be long."""

from __future__ import annotations

import os
import sys
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TextIO

_DELAY = 0.5
"""Seconds before anything shows, so that quick work neither flickers nor waits for rich to load."""
_INTERVAL = 0.1
_ERASE = "\r\x1b[K"

_screen = RLock()
_showing = False


def is_terminal(stream: TextIO | None) -> bool:
    """Whether a person is at this standard stream, which Python sets to None if it is closed."""
    return stream is not None and stream.isatty()


@contextmanager
def cleared() -> Iterator[None]:
    """Keep the progress line off the screen while something else is written there."""
    global _showing
    with _screen:
        if _showing:
            _showing = False
            with suppress(OSError):
                sys.stderr.write(_ERASE)
                sys.stderr.flush()
        yield


class Progress:
    """`with Progress("solving", total=n) as progress:`, then `progress.advance()` after each puzzle.

    Work of unknown length may set `fraction` as it learns it, or leave just a spinner and a clock.
    """

    def __init__(self, label: str, *, total: int | None = None, enabled: bool = True) -> None:
        self.done = 0
        self.fraction: float | None = None
        self._label = label
        self._total = total
        self.enabled = enabled and is_terminal(sys.stderr) and os.environ.get("TERM") != "dumb"

    def __enter__(self) -> Progress:
        if self.enabled:
            from threading import Event, Thread

            self._finished = Event()
            self._thread = Thread(target=self._keep_drawing, daemon=True)
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.enabled:
            self._finished.set()
            with cleared():
                pass
            self._thread.join()

    def advance(self, puzzles: int = 1) -> None:
        """Count finished puzzles."""
        self.done += puzzles
        if self._total:
            self.fraction = self.done / self._total

    def _keep_drawing(self) -> None:
        global _showing
        started = monotonic()
        if self._finished.wait(_DELAY):
            return

        from nonet.cli.output.terminal import progress_line

        while True:
            line = progress_line(self._label, self.done, self.fraction, monotonic() - started)
            with _screen, suppress(OSError):
                if self._finished.is_set():
                    return
                _showing = True
                sys.stderr.write(_ERASE + line)
                sys.stderr.flush()
            if self._finished.wait(_INTERVAL):
                return

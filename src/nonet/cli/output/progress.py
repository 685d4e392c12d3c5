"""Progress on standard error, when that is a terminal and the work turns out to be long."""

from __future__ import annotations

import os
import sys
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    import rich.progress

_DELAY = 0.5
"""Seconds before anything shows, so that quick work neither flickers nor waits for rich to load."""
_INTERVAL = 0.1

_screen = RLock()
_showing: list[rich.progress.Progress] = []


def is_terminal(stream: TextIO | None) -> bool:
    """Whether a person is at this standard stream, which Python sets to None if it is closed."""
    return stream is not None and stream.isatty()


@contextmanager
def cleared() -> Iterator[None]:
    """Keep the progress bar off the screen while something else is written there."""
    with _screen:
        while _showing:
            with suppress(OSError):
                _showing.pop().stop()
        yield


class Progress:
    """`with Progress("solving", total=n) as progress:`, then `progress.advance()` after each puzzle.

    Work of unknown length may set `fraction` as it learns it.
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
        if self._finished.wait(_DELAY):
            return

        from nonet.cli.output.terminal import progress_bar

        bar = progress_bar()
        task = bar.add_task(self._label, total=None, count="")
        while True:
            count = f"{self.done:,} done" if self.done else ""
            bar.update(task, total=self.fraction and 1, completed=self.fraction, count=count)
            with _screen, suppress(OSError):
                if self._finished.is_set():
                    return
                _showing[:] = [bar]
                bar.start()
                bar.refresh()
            self._finished.wait(_INTERVAL)

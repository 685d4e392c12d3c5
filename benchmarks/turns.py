"""Timing programs in turns, so that a change in the machine's load falls on all of them."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple


class Timing(NamedTuple):
    seconds: list[float]
    """One entry a turn."""
    result: Any

    def median(self) -> float:
        return median(self.seconds)

    def speed_over(self, other: Timing) -> float:
        """The median, over the turns, of how many times faster this was."""
        return median(theirs / ours for ours, theirs in zip(self.seconds, other.seconds, strict=True))

    def seconds_over(self, other: Timing) -> float:
        """The median, over the turns, of how much longer this took."""
        return median(ours - theirs for ours, theirs in zip(self.seconds, other.seconds, strict=True))


def in_turns(turns: int, *programs: Callable[[], Any]) -> list[Timing]:
    """Each program's times. Its result comes from a first run, which warms it up and is not timed."""
    timings = [Timing([], program()) for program in programs]
    for _ in range(turns):
        for program, timing in zip(programs, timings, strict=True):
            start = perf_counter()
            program()
            timing.seconds.append(perf_counter() - start)
    return timings

"""Wall time and CPU time together, and how much of the first went to other processes.

Only Linux says enough to tell. Elsewhere a timing is its wall time.
"""

from __future__ import annotations

import sys
from time import perf_counter, process_time, thread_time
from typing import NamedTuple

from nonet.bench.run import procfs
from nonet.limits import thread_count

_TOLERANCE = 0.05
"""The share of a timing that may go unexplained."""
_SHORTEST_WITH_HELPERS = 0.001
"""A shorter timing is taken to have had no help from other threads or processes."""


class Reading(NamedTuple):
    wall: float
    cpu: float
    """Of all threads, and of child processes."""
    lost: float = 0.0
    """The part of `wall` that went to other processes."""
    doubt: float = 0.0
    """The part of `lost` that is inferred, and not on the kernel's record."""
    has_tick: bool = False
    """Whether the kernel's timer went off. That passes for CPU time, and can double a very short timing."""

    @property
    def is_disturbed(self) -> bool:
        return self.lost > 0


class PlainMeter:
    def start(self) -> None:
        self._cpu = process_time()
        self._wall = perf_counter()

    def stop(self) -> Reading:
        return Reading(perf_counter() - self._wall, process_time() - self._cpu)


if sys.platform != "linux":
    Meter = PlainMeter
else:
    from resource import RUSAGE_CHILDREN, RUSAGE_THREAD, getrusage
    from time import clock_gettime

    _CLOCK_MONOTONIC_COARSE = 6
    """It advances only at a tick of the timer. The `time` module has no name for it."""

    class Meter(PlainMeter):
        """Also tells how long other processes held the core. Use it from the thread that made it."""

        def __init__(self) -> None:
            self._children = _children_seconds()

        def start(self) -> None:
            self._queued = _seconds_queued()
            self._sleeps = getrusage(RUSAGE_THREAD).ru_nvcsw
            self._own_cpu = thread_time()
            self._tick = clock_gettime(_CLOCK_MONOTONIC_COARSE)
            super().start()

        def stop(self) -> Reading:
            wall, cpu, *_ = super().stop()
            own_cpu, margin = thread_time() - self._own_cpu, _TOLERANCE * wall
            if wall - cpu <= margin and wall < _SHORTEST_WITH_HELPERS:
                return Reading(wall, cpu, has_tick=clock_gettime(_CLOCK_MONOTONIC_COARSE) > self._tick)
            has_slept = getrusage(RUSAGE_THREAD).ru_nvcsw > self._sleeps
            queued = _seconds_queued() - self._queued
            (ran_before, queued_before), self._children = self._children, _children_seconds()
            cpu += max(0.0, self._children[0] - ran_before)
            idle = wall - cpu
            if idle <= margin:
                return Reading(wall, cpu)
            if cpu - own_cpu > margin:
                # Other threads or processes did the work. Those that have ended left no record of queuing.
                queued += max(0.0, self._children[1] - queued_before)
                lost = idle if _cores_are_taken() else min(idle, queued)
                return (
                    Reading(wall, cpu, lost, max(0.0, lost - queued)) if lost > margin else Reading(wall, cpu)
                )
            lost = min(idle, queued) if has_slept else idle  # A solver's own sleep counts against it.
            return Reading(wall, cpu, lost=lost if lost > margin else 0.0)

    def _children_seconds() -> tuple[float, float]:
        """How long the processes below this one have run, and how long the living have queued for a core."""
        finished = getrusage(RUSAGE_CHILDREN)
        ran, queued = finished.ru_utime + finished.ru_stime, 0.0
        for process in procfs.descendants():
            for times in filter(
                None, (procfs.words(one / "schedstat") for one in procfs.threads_of(process))
            ):
                ran, queued = ran + int(times[0]) / 1e9, queued + int(times[1]) / 1e9
        return ran, queued


def _seconds_queued() -> float:
    """How long this thread has waited for a core, in all."""
    return sum(map(int, procfs.words("/proc/thread-self/schedstat")[1:2])) / 1e9


def _cores_are_taken() -> bool:
    runnable = (int(word.partition("/")[0]) for word in procfs.words("/proc/loadavg")[3:4])
    return sum(runnable) > thread_count(None)

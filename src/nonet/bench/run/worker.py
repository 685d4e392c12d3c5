"""What runs in a worker process. `supervisor.py` is the other end."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Sequence
from functools import cached_property
from itertools import count

from nonet.bench.results import Result
from nonet.bench.run.contender import Contender
from nonet.bench.run.host import limit_memory, move_to
from nonet.bench.run.jobs import Job
from nonet.solvers.plugins import load_plugins

MARKER = struct.Struct("qq")
"""A file that both processes map: the worker's stage, and how many stages it has had.

It names the case that hung or crashed, and costs a quick case no system call.
"""


class Worker:
    """Times one job. It warms up only in its first turn, so that this disturbs no other backend's timing."""

    def __init__(self, job: Job, marker_path: str) -> None:
        self._job, self._stages = job, count(1)
        with open(marker_path, "r+b") as file:
            self._marker = mmap.mmap(file.fileno(), MARKER.size)

    def time_some(self, numbers: Sequence[int], core: int | None) -> list[Result]:
        contender = self._contender
        move_to(core)
        return contender.time_some(numbers)

    @cached_property
    def _contender(self) -> Contender:
        limit_memory(self._job.settings.memory)
        load_plugins(self._job.settings.plugins)
        return Contender(self._job, self._announce)

    def _announce(self, stage: int) -> None:
        MARKER.pack_into(self._marker, 0, stage, next(self._stages))

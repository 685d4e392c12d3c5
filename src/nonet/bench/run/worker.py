"""The worker process: reads a pickled Job and then each turn's case numbers and core, and writes results.

`supervisor.py` is the other end.
"""

from __future__ import annotations

import mmap
import os
import pickle
import struct
from itertools import count

from nonet.bench.run.contender import STARTING, Contender
from nonet.bench.run.host import limit_memory, move_to
from nonet.bench.run.jobs import Job
from nonet.solvers.plugins import load_plugins

MARKER = struct.Struct("qq")
"""The start of the file behind the worker's standard error: its stage, and how many stages it has had.

Both processes map it. It names the case that hung or crashed, and costs a quick case no system call.
"""


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # A solver that reads its input must not take a request.
    os.dup2(2, 1)  # What a solver prints must not end up among the replies.
    marker, stages = mmap.mmap(2, MARKER.size), count(1)

    def announce(stage: int) -> None:
        MARKER.pack_into(marker, 0, stage, next(stages))

    announce(STARTING)
    job: Job = pickle.load(requests)
    limit_memory(job.settings.memory)
    load_plugins(job.settings.plugins)
    contender = Contender(job, announce)
    while True:
        numbers, core = pickle.load(requests)
        move_to(core)
        for results in contender.turn(numbers):
            pickle.dump(results, replies)
            replies.flush()


if __name__ == "__main__":
    main()

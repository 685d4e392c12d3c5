"""The worker process: reads one pickled Job, and writes pickled results as it gets them.

`supervisor.py` is the other end.
"""

from __future__ import annotations

import mmap
import os
import pickle
import struct
import sys
from itertools import count

from nonet.bench.run.host import limit_memory
from nonet.bench.run.jobs import Job
from nonet.bench.run.plugins import load_plugins
from nonet.bench.run.timing import Stopwatch

MARKER = struct.Struct("qq")
"""The start of the file behind the worker's standard error: its stage, and how many stages it has had.

Both processes map it. It names the case that hung or crashed, and costs a quick case no system call.
"""


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a solver prints must not end up among the replies.
    marker, stages = mmap.mmap(2, MARKER.size), count(1)
    job: Job = pickle.load(sys.stdin.buffer)
    limit_memory(job.settings.memory)
    load_plugins(job.settings.plugins)
    for results in Stopwatch(job, lambda stage: MARKER.pack_into(marker, 0, stage, next(stages))).bursts():
        pickle.dump(results, replies)
        replies.flush()


if __name__ == "__main__":
    main()

"""A plugin whose backend is `backtrack`, and makes the worker's clocks say that P took what its options say.

All are in milliseconds. `queued` is the wait for a core. `sleeps=1` means that the solver itself waited.
Only the first search of P in a process takes that long. Any other takes 0.5 ms.
"""

import sys
from collections import Counter
from types import SimpleNamespace

from nonet.bench.run import meter
from nonet.solvers import register_backend
from nonet.solvers.backtrack import BacktrackBackend

START_OF_P = (5, 3, 0, 0, 7, 0, 0, 0, 0)
clocks = Counter()


class Scripted(BacktrackBackend):
    name = "scripted"
    has_met_p = False

    def __init__(self, *, wall="0.5", cpu="0.5", queued="0", sleeps="0"):
        self.script = {"wall": float(wall), "cpu": float(cpu), "queued": float(queued), "sleeps": int(sleeps)}

    def search(self, board, limit, deadline, stats):
        is_scripted = board.cells[:9] == START_OF_P and not Scripted.has_met_p
        Scripted.has_met_p |= is_scripted
        clocks.update(self.script if is_scripted else {"wall": 0.5, "cpu": 0.5})
        return super().search(board, limit, deadline, stats)


if "pytest" not in sys.modules:  # That is, in a worker.
    meter.perf_counter = lambda: clocks["wall"] / 1000
    meter.process_time = meter.thread_time = lambda: clocks["cpu"] / 1000
    meter.clock_gettime = lambda _: 0
    meter.getrusage = lambda _: SimpleNamespace(ru_nvcsw=clocks["sleeps"])
    meter._seconds_queued = lambda: clocks["queued"] / 1000
    meter._children_seconds = lambda: (0.0, 0.0)


register_backend("scripted", Scripted)

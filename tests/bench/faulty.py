"""A plugin whose backend misbehaves in a chosen way on P, and is `backtrack` on everything else."""

import ctypes
import importlib
import os
import subprocess
import sys
import time
from pathlib import Path

from nonet.solvers import Backend, register_backend
from nonet.solvers.backtrack import BacktrackBackend

START_OF_P = (5, 3, 0, 0, 7, 0, 0, 0, 0)


class Faulty(Backend):
    name = "faulty"

    def __init__(self, *, fault="none", always="no", folder="", reuse="true"):
        self.fault, self.always, self.folder, self.reuse = fault, always == "yes", Path(folder), reuse
        self.searches = 0

    def search(self, board, limit, deadline, stats):
        self.searches += 1
        self.stats = stats
        stats.clauses, stats.variables = self.searches, int(self.reuse == "true")
        honest = BacktrackBackend().search(board, limit, deadline, stats)
        if self.fault != "none" and (self.always or board.cells[:9] == START_OF_P):
            return getattr(self, self.fault)(honest, deadline)
        return honest

    def hang(self, honest, deadline):
        """Start a program, and then block for ever while holding the GIL."""
        program = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
        (self.folder / "draft").write_text(f"{os.getpid()} {program.pid}")
        (self.folder / "draft").rename(self.folder / "pids")
        ctypes.PyDLL(None).sleep(300)

    def gate(self, honest, deadline):
        """Wait for a file called `open`, leaving one named after the process that started this worker."""
        (self.folder / f"waiting-{os.getppid()}").touch()
        while not (self.folder / "open").exists():
            deadline.check()
            time.sleep(0.01)
        return honest

    def dawdle(self, honest, deadline):
        time.sleep(deadline.remaining() + 0.01)
        return honest

    def share_a_core(self, honest, deadline):
        """Work on the lowest core until others have had it for as long as this process has."""
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        wall, cpu = time.perf_counter(), time.thread_time()
        while (worked := time.thread_time() - cpu) < 0.01 or time.perf_counter() - wall < 1.5 * worked:
            deadline.check()
        os.sched_setaffinity(0, cores)
        return honest

    def import_late(self, honest, deadline):
        self.stats.conflicts += 1000 * ("wave" not in sys.modules)
        importlib.import_module("wave")
        return honest

    def give_up(self, honest, deadline):
        raise deadline.error()

    def abort(self, honest, deadline):
        print("assertion failed in my solver", file=sys.stderr, flush=True)
        os.abort()

    def hog(self, honest, deadline):
        return bytearray(2 << 30)

    def throw(self, honest, deadline):
        raise RuntimeError("<b>oops</b>\x1b[2J")

    def chatter(self, honest, deadline):
        os.write(1, b"c noise\n" * 20_000)
        return honest

    def relabel(self, honest, deadline):
        return ([10 - digit for digit in cells] for cells in honest)

    def gibberish(self, honest, deadline):
        return ["x" * 81]

    def deny(self, honest, deadline):
        return []

    def stutter(self, honest, deadline):
        return [next(honest)] * 2


register_backend("faulty", Faulty)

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

    def nap(self, honest, deadline):
        time.sleep(0.1)
        return honest

    def work_on_one_core(self, honest, deadline):
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        until = time.thread_time() + 0.05
        while time.thread_time() < until:
            pass
        os.sched_setaffinity(0, cores)
        return honest

    def hiccup(self, honest, deadline):
        """Slow only the first time in a process, as if by bad luck."""
        until = time.thread_time() + 0.005 * (not os.environ.get("HICCUPPED"))
        os.environ["HICCUPPED"] = "yes"
        while time.thread_time() < until:
            pass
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

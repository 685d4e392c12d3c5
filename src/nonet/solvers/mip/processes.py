"""The child processes that solve 0-1 programs. One is kept, since starting it costs more than most boards."""

from __future__ import annotations

import os
from contextlib import suppress
from time import perf_counter

from nonet.deadline import Deadline
from nonet.errors import DiedIdle
from nonet.model.zero_one import ZeroOneProgram
from nonet.runtime.remote import Remote
from nonet.solvers.mip.bundled import Answer, BundledMipSolver
from nonet.solvers.protocol import Stats

_MOST_VARIABLES_KEPT = 20_000
"""After a larger program, an idle child would hold on to much memory."""

_idle: dict[int, Remote] = {}
"""The kept child, under the id of the process that started it, so that a fork starts its own."""


def solve(solver: str, program: ZeroOneProgram, deadline: Deadline, stats: Stats) -> list[int] | None:
    """The variables that are 1 in some solution, or None if there is none."""
    started = perf_counter()
    request = "solve", solver, program.variable_count, list(map(tuple, program.rows))
    answer: Answer | None = None
    if remote := _idle.pop(os.getpid(), None):
        with suppress(DiedIdle):
            answer = remote.call(deadline.check, *request)
    if remote is None or answer is None:
        remote = Remote("mip", BundledMipSolver, bare=True)
        remote.create(deadline.check)
        answer = remote.call(deadline.check, *request)
    if program.variable_count > _MOST_VARIABLES_KEPT or _idle.setdefault(os.getpid(), remote) is not remote:
        remote.close()
    chosen, seconds, nodes = answer
    stats.search_seconds += seconds
    stats.setup_seconds += perf_counter() - started - seconds
    stats.decisions += max(0, nodes)
    return chosen

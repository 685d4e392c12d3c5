"""Boards of one layout that have nothing but givens: one in a single call, or many on threads."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import WrongAnswer
from nonet.layout import Layout
from nonet.limits import NO_LIMIT, thread_count
from nonet.native.propagation import EngineSearch, checker, quick_solver, takes
from nonet.runtime.threads import for_each
from nonet.solvers.batch import first_and_count
from nonet.solvers.protocol import Backend, BatchPath

_CAUGHT = "backend 'propagate' gave a wrong answer, which the check caught"
_CELLS_A_TASK = 1 << 15
_TASKS_A_THREAD = 8


@lru_cache(maxsize=8)
def engine_path(layout: Layout, finisher: Backend) -> BatchPath | None:
    """None for a layout beyond the engine."""
    return _EnginePath(layout, finisher) if takes(layout) else None


class _EnginePath(BatchPath):
    def __init__(self, layout: Layout, finisher: Backend) -> None:
        self._layout = layout
        self._finisher = finisher
        self._solve_quickly = quick_solver(layout)
        self._check = checker(layout)

    def solve_one(self, givens: bytes | bytearray, unique: bool, deadline: Deadline | None) -> bytes | None:
        if deadline:
            deadline.check()
        answer = self._solve_quickly(givens, 2 if unique else 1) if self._solve_quickly else None
        if answer and self._check(answer, givens) != b"\1":
            raise WrongAnswer(_CAUGHT)
        return answer

    def solve_into(
        self, puzzles: Any, answers: Any, counts: Any, limit: int, threads: int | None, deadline: Deadline
    ) -> None:
        import numpy as np

        layout, cells, threads = self._layout, len(self._layout.positions), thread_count(threads)
        if not len(counts):
            return
        given, found = (np.frombuffer(grids, np.uint8).reshape(-1, cells) for grids in (puzzles, answers))
        totals = np.frombuffer(counts, np.int64)
        tasks = 1 if threads == 1 else threads * _TASKS_A_THREAD
        length = max(1, min(_CELLS_A_TASK // cells, len(totals) // tasks))

        def solve(first: int, deadline: Deadline) -> None:
            engine, start, stop = EngineSearch(layout), first, min(first + length, len(totals))
            while start < stop:
                deadline.check()
                rest = slice(start, stop)
                start += engine.solve_run(given[rest], found[rest], totals[rest], min(limit, NO_LIMIT))
            solved = first + np.flatnonzero(totals[first:stop] > 0)
            if not all(self._check(found[solved], given[solved])):
                raise WrongAnswer(_CAUGHT)
            for number in first + np.flatnonzero(totals[first:stop] < 0):
                board = Board(given[number].tobytes(), layout=layout)
                solution, totals[number] = first_and_count(self._finisher, board, limit, deadline)
                found[number] = solution or 0

        for_each(solve, range(0, len(totals), length), threads, deadline)

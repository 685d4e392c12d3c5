"""Many boards of one layout that have nothing but givens, solved by the engine on threads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import WrongAnswer
from nonet.layout import Layout
from nonet.limits import thread_count
from nonet.native.checking import checker_for
from nonet.native.propagation import Engine
from nonet.solvers.batch import first_and_count
from nonet.solvers.protocol import Backend
from nonet.solvers.threads import for_each

_CELLS_A_TASK = 1 << 15
_TASKS_A_THREAD = 8


class EngineBatches:
    """A BatchSolver. `finisher` gets each puzzle that outlasts a slice."""

    def __init__(self, layout: Layout, finisher: Backend) -> None:
        self._layout = layout
        self._finisher = finisher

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
        length, check = max(1, min(_CELLS_A_TASK // cells, len(totals) // tasks)), checker_for(layout)

        def solve(first: int, deadline: Deadline) -> None:
            engine, start, stop = Engine(layout), first, min(first + length, len(totals))
            while start < stop:
                deadline.check()
                rest = slice(start, stop)
                start += engine.solve_run(given[rest], found[rest], totals[rest], min(limit, 2**63 - 1))
            solved = first + np.flatnonzero(totals[first:stop] > 0)
            if not check or not all(check(found[solved], given[solved])):
                raise WrongAnswer("backend 'propagate' gave a wrong answer, which the check caught")
            for number in first + np.flatnonzero(totals[first:stop] < 0):
                board = Board(given[number].tobytes(), layout=layout)
                solution, totals[number] = first_and_count(self._finisher, board, limit, deadline)
                found[number] = solution or 0

        for_each(solve, range(0, len(totals), length), threads, deadline)

    def solve_line(self, line: str, unique: bool, deadline: Deadline | None) -> None:
        return None

    def remove_clues(self, cells: Sequence[int], orbits: Sequence[Sequence[int]], floor: int) -> None:
        return None

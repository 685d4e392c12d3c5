"""The `sat` backend: a CNF, and one of PySAT's solvers."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from time import perf_counter

import pysat

from nonet.board import Board
from nonet.geometry import Box
from nonet.solvers.cnf import CnfBackend
from nonet.solvers.protocol import Deadline, Stats, choice
from nonet.solvers.sat.engine import SOLVERS
from nonet.solvers.sat.session import Session
from nonet.solvers.sat.solver import Solver, solver_names

_LARGEST_REUSED_SIZE = 12
_MOST_IDLE_SESSIONS = 8


class SatBackend(CnfBackend):
    name = "sat"
    summary = "PySAT on a CNF"

    def __init__(
        self,
        *,
        solver: str = "cadical153",
        encoding: str = "extended",
        amo: str = "auto",
        reduce: str = "true",
        reuse: str = "true",
    ) -> None:
        super().__init__(encoding, amo, reduce)
        self.solver = choice(self.name, "solver", solver, solver_names())
        traits = SOLVERS[solver]
        self.reuse = self._switch("reuse", reuse) and traits.incremental and traits.budget
        self._idle: dict[Box, deque[Session]] = {}

    def version(self) -> str:
        return f"PySAT {pysat.__version__}, {self.solver}"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        found: list[Sequence[int]] = []
        if self.reuse and board.size <= _LARGEST_REUSED_SIZE and not board.rules:
            session = self._borrow(board.box, stats)
            grids = session.search(board, deadline, stats)
            try:
                for cells in grids:
                    found.append(cells)
                    yield cells
                    if len(found) == limit:
                        return
                if session.is_exhausted:
                    return
            finally:
                grids.close()
                self._give_back(board.box, session)
        yield from self._search_afresh(board, limit, found, deadline, stats)

    def _search_afresh(
        self, board: Board, limit: int | None, known: list[Sequence[int]], deadline: Deadline, stats: Stats
    ) -> Generator[Sequence[int]]:
        """The solutions other than those known, from a solver of the board's own."""
        formula = self._encode(board, deadline, stats)
        for cells in known:
            formula.add(-formula.literal(index, digit) for index, digit in enumerate(cells))
        found = len(known)
        with Solver(self.solver, formula.clauses) as solver:
            while found != limit and solver.solve(deadline, stats=stats):
                yield formula.decode(solver.model)
                found += 1
                solver.add(-variable for variable in formula.chosen(solver.model))

    def _borrow(self, box: Box, stats: Stats) -> Session:
        """A session that no other search is using. A deque's `pop` and `append` are atomic."""
        try:
            session = self._idle[box].pop()
        except LookupError:
            start = perf_counter()
            session = Session(box, self.solver, self.encoding, self.amo)
            stats.setup_seconds += perf_counter() - start
        return session

    def _give_back(self, box: Box, session: Session) -> None:
        if session.is_worn:
            session.close()
        else:
            self._idle.setdefault(box, deque(maxlen=_MOST_IDLE_SESSIONS)).append(session)

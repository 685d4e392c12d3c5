"""The `sat` backend: a CNF, and one of PySAT's solvers."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import compress
from operator import add
from time import perf_counter

import pysat

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings.encoder import given_literals, pencilmark_literals
from nonet.errors import WrongAnswer
from nonet.layout import Box
from nonet.native.packed import CLASSIC, DIGITS, check_grids, format_lines
from nonet.solvers.cnf import CnfBackend
from nonet.solvers.protocol import SatSettings, Stats, choice
from nonet.solvers.sat.engine import SOLVERS
from nonet.solvers.sat.listing import by_blocking, by_splitting
from nonet.solvers.sat.session import EmptyGrid, Session
from nonet.solvers.sat.solver import solver_names

_LARGEST_REUSED_SIZE = 9
_MOST_IDLE_SESSIONS = 8
_BEFORE_EACH_CELL = tuple(range(0, 9**3, 9))
"""Adding a digit to one of these gives its variable."""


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
        self._empty_grids: dict[Box, EmptyGrid] = {}
        self._idle: dict[Box, deque[Session]] = defaultdict(partial(deque, maxlen=_MOST_IDLE_SESSIONS))

    def version(self) -> str:
        return f"PySAT {pysat.__version__}, {self.solver}"

    def settings_for_cores(self, board: Board) -> SatSettings:
        return SatSettings(self.solver, self.encoding)

    def solver_for_proofs(self) -> str:
        return self.solver

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        grids = self._solutions(board, deadline, stats)
        try:
            for found, cells in enumerate(grids, 1):
                yield cells
                if found == limit:
                    return
        finally:
            grids.close()

    def solve_line(self, line: str, unique: bool, deadline: Deadline | None) -> str | None:
        if unique or not self.reuse or type(self) is not SatBackend:  # A subclass may search in its own way.
            return super().solve_line(line, unique, deadline)
        cells, stats = line.encode().translate(DIGITS), Stats()
        givens = [*map(add, compress(_BEFORE_EACH_CELL, cells), filter(None, cells))]
        session = self._borrow(CLASSIC.box, stats)
        search = session.search(givens, [], deadline or Deadline(), stats)
        try:
            grid = next(search, None)
        finally:
            search.close()
            self._give_back(CLASSIC.box, session)
        if grid is None:
            return None
        if check_grids(grid, cells) != b"\1":
            raise WrongAnswer(f"backend {self.name!r} gave a wrong answer, which its check caught")
        return format_lines(grid)[:81].decode()

    def _solutions(self, board: Board, deadline: Deadline, stats: Stats) -> Generator[Sequence[int]]:
        known: list[bytes] = []
        if self.reuse and board.size <= _LARGEST_REUSED_SIZE and not board.rules and board.layout.is_square:
            session = self._borrow(board.box, stats)
            try:
                if (
                    yield from session.search(
                        given_literals(board) + pencilmark_literals(board), known, deadline, stats
                    )
                ):
                    return
            finally:
                self._give_back(board.box, session)
        formula = self._encode(board, deadline, stats)
        for cells in known:
            formula.add(-formula.literal(index, digit) for index, digit in enumerate(cells))
        if not formula.cell_variables and len(formula.clauses) == 1:  # Only `true` is left.
            yield formula.decode(())
            return
        listing = by_blocking if SOLVERS[self.solver].incremental else by_splitting
        yield from listing(formula, self.solver, deadline, stats)

    def _borrow(self, box: Box, stats: Stats) -> Session:
        """A session that no other search is using. A deque's `pop` and `append` are atomic."""
        try:
            session = self._idle[box].pop()
        except IndexError:
            start = perf_counter()
            if box not in self._empty_grids:
                self._empty_grids[box] = EmptyGrid(box, self.encoding, self.amo)
            session = Session(self._empty_grids[box], self.solver)
            stats.setup_seconds += perf_counter() - start
        return session

    def _give_back(self, box: Box, session: Session) -> None:
        if session.is_worn:
            session.close()
        else:
            self._idle[box].append(session)

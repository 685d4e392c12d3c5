"""The `sat` backend: a CNF, and one of PySAT's solvers."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import compress
from operator import add

import pysat

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings.encoder import given_literals, pencilmark_literals
from nonet.encodings.registry import DEFAULT_SUMS
from nonet.errors import BackendError, WrongAnswer
from nonet.layout import Layout
from nonet.native.packed import CLASSIC, check_grids
from nonet.solvers.cnf import CnfBackend
from nonet.solvers.protocol import FastPath, SatSettings, Stats, choice, switch, up_to
from nonet.solvers.sat.bundled import SOLVERS
from nonet.solvers.sat.listing import by_blocking, by_splitting
from nonet.solvers.sat.session import SessionPool
from nonet.solvers.sat.solver import Solver, solver_names

_LARGEST_REUSED_SIZE = 9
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
        sums: str = DEFAULT_SUMS,
        reduce: str = "true",
        reuse: str = "true",
        seed: str | None = None,
    ) -> None:
        super().__init__(encoding, amo, sums, reduce)
        if seed is not None and not (seed.isascii() and seed.isdigit()):
            raise BackendError(f"sat: seed must be a whole number of zero or more, not {seed!r}")
        self.solver = choice(self.name, "solver", solver, solver_names())
        traits = SOLVERS[solver]
        self.reuse = switch(self.name, "reuse", reuse) and traits.incremental and traits.budget
        self._new_solver = partial(Solver, solver, seed=None if seed is None else int(seed))
        self._sessions = SessionPool(self._new_solver, encoding, amo)
        self._path = _SessionPath(self._sessions)

    @classmethod
    def choices(cls) -> dict[str, Sequence[str]]:
        return {"solver": solver_names(), **super().choices()}

    def version(self) -> str:
        return f"PySAT {pysat.__version__}, {self.solver}"

    def settings_for_cores(self, board: Board) -> SatSettings:
        return SatSettings(self.solver, self.encoding)

    def solver_for_proofs(self) -> str:
        return self.solver

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        return up_to(limit, self._solutions(board, deadline, stats))

    def fast_path(self, layout: Layout) -> FastPath | None:
        is_plain = type(self) is SatBackend  # A subclass may search in its own way.
        return self._path if is_plain and self.reuse and layout == CLASSIC else None

    def _solutions(self, board: Board, deadline: Deadline, stats: Stats) -> Generator[Sequence[int]]:
        known: list[bytes] = []
        if self.reuse and board.size <= _LARGEST_REUSED_SIZE and not board.rules and board.layout.is_square:
            session = self._sessions.borrow(board.box, stats)
            try:
                facts = given_literals(board) + pencilmark_literals(board)
                if (yield from session.search(facts, known, deadline, stats)):
                    return
            finally:
                self._sessions.give_back(board.box, session)
        formula = self._encode(board, deadline, stats)
        for cells in known:
            formula.add(-formula.literal(index, digit) for index, digit in enumerate(cells))
        if not formula.cell_variables and len(formula.clauses) == 1:  # Only `true` is left.
            yield formula.decode(())
            return
        listing = by_blocking if SOLVERS[self.solver].incremental else by_splitting
        yield from listing(formula, self._new_solver, deadline, stats)


class _SessionPath(FastPath):
    """A first solution of a classic 9x9 from a reused solver."""

    def __init__(self, sessions: SessionPool) -> None:
        self._sessions = sessions

    def solve_one(self, givens: bytes | bytearray, unique: bool, deadline: Deadline | None) -> bytes | None:
        if unique:
            return None
        literals, stats = [*map(add, compress(_BEFORE_EACH_CELL, givens), filter(None, givens))], Stats()
        session = self._sessions.borrow(CLASSIC.box, stats)
        search = session.search(literals, [], deadline or Deadline(), stats)
        try:
            grid = next(search, None)
        finally:
            search.close()
            self._sessions.give_back(CLASSIC.box, session)
        if grid and check_grids(grid, givens) != b"\1":
            raise WrongAnswer("backend 'sat' gave a wrong answer, which its check caught")
        return grid

"""The `sat` backend: a CNF, and one of PySAT's solvers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from time import perf_counter

import pysat

from nonet.board import Board
from nonet.encodings import encode
from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.registry import get_encoding
from nonet.solvers.protocol import Backend, Deadline, Stats, choice
from nonet.solvers.sat.solver import Solver, solver_names


class SatBackend(Backend):
    name = "sat"
    summary = "PySAT on a CNF"

    def __init__(
        self,
        *,
        solver: str = "cadical195",
        encoding: str = "extended",
        amo: str = "auto",
        reuse: str = "true",
    ) -> None:
        get_encoding(encoding)
        self._solver = choice(self.name, "solver", solver, solver_names())
        self._encoding = encoding
        self._amo = choice(self.name, "amo", amo, SCHEMES)
        self._reuse = choice(self.name, "reuse", reuse, ("true", "false")) == "true"

    def version(self) -> str:
        return f"PySAT {pysat.__version__}, {self._solver}"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        start = perf_counter()
        formula = encode(board, encoding=self._encoding, amo=self._amo, check=deadline.check)
        stats.encode_seconds += perf_counter() - start
        found = 0
        with Solver(self._solver, formula.clauses) as solver:
            while found != limit and solver.solve(deadline, stats=stats):
                yield formula.decode(solver.model)
                found += 1
                solver.add(-variable for variable in formula.chosen(solver.model))

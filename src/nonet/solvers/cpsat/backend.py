"""The `cpsat` backend."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from time import perf_counter

import ortools

from nonet.board import Board
from nonet.solvers.cpsat.model import build_model, cell_terms
from nonet.solvers.cpsat.parameters import for_search, parse_parameters
from nonet.solvers.cpsat.run import assignments
from nonet.solvers.protocol import ALL_PRIMITIVES, Backend, Capabilities, Deadline, Stats, choice


class CpSatBackend(Backend):
    """Options: `workers`, `seed`, `reuse`, and CP-SAT's own parameters by name.

    Every search has a new solver. `reuse` only keeps the parts of a model that all boards of a size share.
    """

    name = "cpsat"
    summary = "OR-Tools CP-SAT with AllDifferent"
    capabilities = Capabilities(primitives=ALL_PRIMITIVES)

    def __init__(self, reuse: str = "true", **parameters: str) -> None:
        reused = choice(self.name, "reuse", reuse, ("true", "false")) == "true"
        self._terms = lru_cache(maxsize=2 if reused else 0)(cell_terms)
        self._parameters = parse_parameters(parameters)

    def version(self) -> str:
        return f"OR-Tools {ortools.__version__}"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[tuple[int, ...]]:
        started = perf_counter()
        model = build_model(board, self._terms(board.size), deadline)
        stats.encode_seconds += perf_counter() - started
        if model is None:
            return
        stats.variables += len(model.variables)
        stats.clauses += len(model.constraints)
        parameters = for_search(self._parameters, deadline.remaining(), listing=limit != 1)
        # Solutions that differ only in a rule's own variables are one grid.
        seen: set[tuple[int, ...]] = set()
        with closing(assignments(model, parameters, deadline, stats)) as search:
            while limit != 0:
                started = perf_counter()
                try:
                    values = next(search, None)
                finally:
                    stats.search_seconds += perf_counter() - started
                if values is None:
                    return
                cells = tuple(values[: len(board.cells)])
                if cells in seen:
                    deadline.check()
                    continue
                if board.rules:
                    seen.add(cells)
                yield cells
                limit = limit and limit - 1

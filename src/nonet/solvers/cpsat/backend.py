"""The `cpsat` backend."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.model import Model
from nonet.solvers.cpsat.parameters import for_listing, parse_parameters
from nonet.solvers.cpsat.run import assignments
from nonet.solvers.cpsat.writer import cell_terms, write_model
from nonet.solvers.protocol import ALL_PRIMITIVES, Backend, Capabilities, Stats, choice

_MOST_CELLS_QUICK = 16 * 16


class CpSatBackend(Backend):
    """Options: `workers`, `seed`, `reduce`, `reuse`, and the CP-SAT parameters listed in `parameters`.

    Every search has a new solver. `reuse` only keeps the parts of a model that all boards of a size share.
    """

    name = "cpsat"
    summary = "OR-Tools CP-SAT with AllDifferent"
    capabilities = Capabilities(primitives=ALL_PRIMITIVES, layouts=True)

    def __init__(self, *, reduce: str = "true", reuse: str = "true", **parameters: str) -> None:
        self._reduce = choice(self.name, "reduce", reduce, ("true", "false")) == "true"
        reused = choice(self.name, "reuse", reuse, ("true", "false")) == "true"
        self._terms = lru_cache(maxsize=2 if reused else 0)(cell_terms)
        self._parameters = parse_parameters(parameters)

    def version(self) -> str:
        from importlib.metadata import version

        return f"OR-Tools {version('ortools')}"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[tuple[int, ...]]:
        started = perf_counter()
        model = write_model(Model(board, deadline.check), self._terms(len(board.cells)), reduce=self._reduce)
        stats.encode_seconds += perf_counter() - started
        if model is None:
            return
        stats.variables += len(model.proto.variables)
        stats.clauses += len(model.proto.constraints)
        parameters = self._parameters if limit == 1 else for_listing(self._parameters)
        # Solutions that differ only in a rule's own variables are one grid.
        seen: set[tuple[int, ...]] = set()
        is_small = len(board.cells) <= _MOST_CELLS_QUICK and not board.rules
        with closing(assignments(model, parameters, deadline, stats, is_small=is_small)) as search:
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
                    continue
                if board.rules:
                    seen.add(cells)
                yield cells
                limit = limit and limit - 1

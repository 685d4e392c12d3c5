"""The `cpsat` backend."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.model import Model
from nonet.solvers.cpsat.parameters import for_listing, parse_parameters
from nonet.solvers.cpsat.run import assignments
from nonet.solvers.cpsat.writer import (
    MODELS,
    SUMS,
    Style,
    WrittenModel,
    cell_terms,
    forbid,
    has_free_variables,
    write_model,
)
from nonet.solvers.protocol import ALL_PRIMITIVES, Backend, Capabilities, Stats, choice, switch

_MOST_CELLS_QUICK = 16 * 16


class CpSatBackend(Backend):
    """Its other options are `workers`, `seed` and the CP-SAT parameters listed in `parameters`.

    Every search has a new solver. `reuse` only keeps the parts of a model that all boards of a size share.
    """

    name = "cpsat"
    summary = "OR-Tools CP-SAT with AllDifferent"
    capabilities = Capabilities(primitives=ALL_PRIMITIVES, layouts=True, extra_cells=True)

    def __init__(
        self,
        *,
        model: str = MODELS[0],
        sums: str = SUMS[0],
        reduce: str = "true",
        reuse: str = "true",
        **parameters: str,
    ) -> None:
        self._style = Style(
            choice(self.name, "model", model, MODELS),
            choice(self.name, "sums", sums, SUMS),
            switch(self.name, "reduce", reduce),
        )
        reused = switch(self.name, "reuse", reuse)
        self._terms = lru_cache(maxsize=2 if reused else 0)(cell_terms)
        self._parameters = parse_parameters(parameters)

    @classmethod
    def choices(cls) -> dict[str, Sequence[str]]:
        return {"model": MODELS, "sums": SUMS}

    def version(self) -> str:
        from importlib.metadata import version

        return f"OR-Tools {version('ortools')}"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[tuple[int, ...]]:
        started = perf_counter()
        model = Model(board, deadline.check)
        written = write_model(model, self._terms(len(model.givens)), self._style)
        stats.encode_seconds += perf_counter() - started
        if written is None:
            return
        stats.variables += len(written.proto.variables)
        stats.clauses += len(written.proto.constraints)
        is_small = len(board.cells) <= _MOST_CELLS_QUICK and not board.rules
        if has_free_variables(model):
            search = self._one_by_one(written, len(model.layout.grid.positions), deadline, stats)
        else:
            parameters = self._parameters if limit == 1 else for_listing(self._parameters)
            search = assignments(written, parameters, deadline, stats, is_small=is_small)
        # Solutions that differ only in a rule's own variables are one grid.
        seen: set[tuple[int, ...]] = set()
        with closing(search):
            while limit != 0:
                started = perf_counter()
                try:
                    values = next(search, None)
                finally:
                    stats.search_seconds += perf_counter() - started
                if values is None:
                    return
                cells = written.cells(values)
                if cells in seen:
                    continue
                if board.rules:
                    seen.add(cells)
                yield cells
                limit = limit and limit - 1

    def _one_by_one(
        self, written: WrittenModel, grid_cells: int, deadline: Deadline, stats: Stats
    ) -> Generator[list[int]]:
        """List the grids by a new search for each, with those found so far forbidden."""
        while found := [*assignments(written, self._parameters, deadline, stats, is_small=False)]:
            yield found[0]
            forbid(written, written.cells(found[0])[:grid_cells])

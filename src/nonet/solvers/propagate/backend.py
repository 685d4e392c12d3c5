"""The engine as a backend."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.layout import Layout
from nonet.model import Model
from nonet.native.propagation import MOST_CELLS, MOST_DIGITS, EngineSearch, check_available
from nonet.solvers.propagate.fast_path import engine_path
from nonet.solvers.propagate.probing import EngineProber
from nonet.solvers.propagate.slices import slices
from nonet.solvers.protocol import ALL_PRIMITIVES, Backend, Capabilities, FastPath, Prober, Stats, counted


class PropagateBackend(Backend):
    name = "propagate"
    summary = "Constraint propagation in C++"
    capabilities = Capabilities(
        primitives=ALL_PRIMITIVES,
        layouts=True,
        extra_cells=True,
        most_digits=MOST_DIGITS,
        most_cells=MOST_CELLS,
        clashes=True,
        threads=True,
    )

    def __init__(self) -> None:
        check_available()

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, patience: int | None = None
    ) -> Iterator[bytes]:
        """With `patience`, raises Stalled after about that many slices without a solution."""
        cells = len(board.expanded.cells)
        for _, grids in slices(_started(board, deadline, stats), limit, deadline, stats, patience, keep=True):
            for start in range(0, len(grids), cells):
                yield grids[start : start + cells]

    def count(
        self, board: Board, limit: int, deadline: Deadline, stats: Stats, patience: int | None = None
    ) -> int:
        engine = _started(board, deadline, stats)
        return counted(found for found, _ in slices(engine, limit, deadline, stats, patience, keep=False))

    def fast_path(self, layout: Layout, finisher: Backend | None = None) -> FastPath | None:
        """`finisher` gets the puzzles of a batch that take long."""
        return engine_path(layout, finisher or self)

    def incremental_prober(self, board: Board, deadline: Deadline, *, keep_givens: bool) -> Prober | None:
        return None if self.capabilities.refusal(board) else EngineProber(self, board, deadline, keep_givens)


def _started(board: Board, deadline: Deadline, stats: Stats) -> EngineSearch:
    started = perf_counter()
    model = Model(board, deadline.check, compact=True)
    compiled = perf_counter()
    engine = EngineSearch(model.layout, model)
    engine.start(model.givens, model.pencilmarks)
    stats.encode_seconds += compiled - started
    stats.setup_seconds += perf_counter() - compiled
    stats.variables += len(model.givens)
    stats.clauses += len(model.layout.houses) + len(model.groups) + len(model.constraints)
    return engine

"""The engine as a backend."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.layout import Layout
from nonet.native.propagation import (
    LEARNING,
    MOST_CELLS,
    MOST_DIGITS,
    EngineSearch,
    Slice,
    check_available,
    engine_model,
)
from nonet.solvers.propagate.fast_path import engine_path
from nonet.solvers.propagate.probing import EngineProber
from nonet.solvers.propagate.slices import slices
from nonet.solvers.protocol import (
    ALL_PRIMITIVES,
    Backend,
    Capabilities,
    FastPath,
    Prober,
    Stalled,
    Stats,
    choice,
    counted,
)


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

    def __init__(self, learning: str = "auto") -> None:
        check_available()
        self._learning = choice(self.name, "learning", learning, LEARNING)

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, *, at_once: bool = False
    ) -> Iterator[bytes]:
        """With `at_once`, this call raises Stalled if the first slice finds no solution and no refutation."""
        cells = len(board.expanded.cells)
        found = self._slices(board, limit, deadline, stats, at_once, keep=True)
        return (
            one.grids[start : start + cells] for one in found for start in range(0, len(one.grids), cells)
        )

    def count(
        self, board: Board, limit: int, deadline: Deadline, stats: Stats, *, at_once: bool = False
    ) -> int:
        return counted(
            one.solutions for one in self._slices(board, limit, deadline, stats, at_once, keep=False)
        )

    def fast_path(self, layout: Layout, finisher: Backend | None = None) -> FastPath | None:
        """`finisher` gets the puzzles of a batch that take long."""
        return engine_path(layout, finisher or self) if self._learning == "auto" else None

    def incremental_prober(self, board: Board, deadline: Deadline, *, keep_givens: bool) -> Prober | None:
        return (
            None if self.capabilities.refusal(board) else self.prober_for(self, board, deadline, keep_givens)
        )

    def prober_for(self, backend: Backend, board: Board, deadline: Deadline, keep_givens: bool) -> Prober:
        return EngineProber(backend, board, deadline, keep_givens, self._learning)

    def _slices(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, at_once: bool, *, keep: bool
    ) -> Iterator[Slice]:
        started = perf_counter()
        model = engine_model(board, deadline.check)
        compiled = perf_counter()
        engine = EngineSearch(model.layout, model, self._learning)
        engine.start(model.givens, model.pencilmarks, for_good=True)
        stats.encode_seconds += compiled - started
        stats.setup_seconds += perf_counter() - compiled
        stats.variables += len(model.givens)
        stats.clauses += len(model.layout.houses) + len(model.groups) + len(model.constraints)
        found = slices(engine, limit, deadline, stats, keep=keep)
        if not at_once:
            return found
        if not ((first := next(found)).solutions or first.is_exhausted):
            raise Stalled
        return chain([first], found)

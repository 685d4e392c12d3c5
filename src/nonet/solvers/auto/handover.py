"""Starting with the propagation engine, and handing over to clause learning when it stalls."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterable, Sequence

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.solvers.propagate import ModelRefused, PropagateBackend
from nonet.solvers.propagate.probing import EngineProber
from nonet.solvers.propagate.slices import MOST_FOUND_TO_STALL
from nonet.solvers.protocol import Backend, Digits, Prober, Stalled, Stats

__all__ = ["HandoverProber", "ModelRefused", "patience_for", "solutions"]

_SLICES_WITH_RULES = 40
"""About as long as SAT takes on a variant that is hard for the engine. See docs/engine.md."""
_SLICES_WITH_UNKNOWN_REGIONS = 2500
"""Connectedness makes a weak formula, and the engine is usually several times quicker than SAT."""
_SLICES_WITHOUT_RULES = 20
_LARGEST_FOR_THE_ENGINE = 16
"""Above this side, the engine solves a classic board in its first slice or not at all."""


def patience_for(board: Board) -> int:
    """How many slices of search the engine gets without finding a solution, before SAT takes over."""
    if board.expanded is not board and _has_unknown_regions(board.expanded):
        return _SLICES_WITH_UNKNOWN_REGIONS
    if board.rules or not board.layout.is_square:
        return _SLICES_WITH_RULES
    return _SLICES_WITHOUT_RULES if board.size <= _LARGEST_FOR_THE_ENGINE else 1


def _has_unknown_regions(board: Board) -> bool:
    from nonet.rules.primitives import Partition

    with_labels = (rule for rule in board.rules if any(rule.extra_cells(board.layout.grid)))
    return any(
        isinstance(primitive, Partition) for rule in with_labels for primitive in rule.primitives(board)
    )


def solutions(
    engine: PropagateBackend,
    successor: Callable[[], Iterable[Sequence[int]]],
    board: Board,
    limit: int | None,
    deadline: Deadline,
    stats: Stats,
) -> Generator[Sequence[int]]:
    """The engine's solutions, and if it stalls, those of the successor that are new."""
    found: set[bytes] = set()
    grid_cells = slice(len(board.layout.grid.positions))
    try:
        for grid in engine.search(board, limit, deadline, stats, patience_for(board)):
            if len(found) < MOST_FOUND_TO_STALL:
                found.add(grid[grid_cells])
            yield grid
        return
    except (Stalled, ModelRefused):
        pass
    yield from (cells for cells in successor() if bytes(cells[grid_cells]) not in found)


class HandoverProber(Prober):
    """The engine tries each question. `successor` opens the prober for those on which it stalls."""

    def __init__(
        self,
        backend: Backend,
        board: Board,
        deadline: Deadline,
        keep_givens: bool,
        successor: Callable[[], Prober],
    ) -> None:
        super().__init__(backend, board, deadline)
        self._engine = EngineProber(backend, board, deadline, keep_givens, patience_for(board))
        self._open_successor = successor
        self._successor: Prober | None = None
        self._preferred: Sequence[int] = ()

    def avoiding(self, givens: Digits, index: int, digits: Collection[int]) -> Digits | None:
        self._engine.deadline = self.deadline
        try:
            return self._engine.avoiding(givens, index, digits)
        except Stalled:
            self._engine.patience = max(1, patience_for(self.board) // 16)  # Handing over is cheap now.
        self._successor = self._successor or self._open_successor()
        self._successor.deadline = self.deadline
        if self._preferred:
            self._successor.prefer(self._preferred)
        return self._successor.avoiding(givens, index, digits)

    def count(self, givens: Digits, limit: int) -> int | None:
        self._engine.deadline = self.deadline
        try:
            return self._engine.count(givens, limit)
        except Stalled:
            return None

    def prefer(self, masks: Sequence[int]) -> None:
        self._preferred = masks
        self._engine.prefer(masks)

    def close(self) -> None:
        if self._successor:
            self._successor.close()

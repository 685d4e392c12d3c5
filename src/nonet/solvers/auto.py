"""The default backend: it passes each board to the fastest backend that can take it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nonet.board import Board
from nonet.errors import BackendError
from nonet.solvers.protocol import Backend, Deadline, Stats
from nonet.solvers.registry import get_backend


class AutoBackend(Backend):
    name = "auto"
    summary = "The fastest backend that takes the board"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        for name in ("native", "sat", "cpsat", "backtrack"):
            try:
                backend = get_backend(name)
            except BackendError:
                continue
            if not backend.capabilities.refusal(board):
                return backend.search(board, limit, deadline, stats)
        raise BackendError("no backend takes this board")

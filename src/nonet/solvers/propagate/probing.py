"""Many small questions about one board, put to one engine."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import WrongAnswer
from nonet.masks import mask_of
from nonet.native.propagation import EngineSearch, engine_model
from nonet.solvers.propagate.slices import slices
from nonet.solvers.protocol import Backend, Digits, Prober, Stats


class EngineProber(Prober):
    """The clauses that one question teaches serve all the later ones."""

    def __init__(
        self, backend: Backend, board: Board, deadline: Deadline, keep_givens: bool, learning: str
    ) -> None:
        super().__init__(backend, board, deadline)
        blank = board.with_cells(bytes(len(board.cells)))
        model = engine_model(board if keep_givens else blank, deadline.check)
        self._engine = EngineSearch(model.layout, model, learning)
        self._engine.start(model.givens, model.pencilmarks, for_good=True)
        self._keeps_givens = keep_givens

    def avoiding(self, givens: Digits, index: int, digits: Collection[int]) -> Digits | None:
        self.deadline.check()
        avoided = mask_of(digits, self.board.size)
        self._engine.start(givens, [(index, ~avoided)], for_good=False)
        for found, grid, *_ in slices(self._engine, 1, self.deadline, Stats(), keep=True):
            if found and (problem := validator.fault(grid, self.board.with_cells(givens))):
                raise WrongAnswer(f"backend 'propagate' gave a wrong answer: {problem}")
            if found:
                return grid[: len(givens)]
        if self._keeps_givens and givens == self.board.cells:
            self._engine.start(givens, [(index, avoided)], for_good=True)
        return None

    def count(self, givens: Digits, limit: int) -> int:
        self._engine.start(givens, (), for_good=False)
        return sum(one.solutions for one in slices(self._engine, limit, self.deadline, Stats(), keep=False))

    def prefer(self, masks: Sequence[int]) -> None:
        self._engine.prefer(masks)

"""The `auto` backend: which method gets which board. Everything heavy is imported only when it is chosen."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError, ModelRefused
from nonet.layout import Layout
from nonet.solvers.auto.pattern import count_patterned, patterned_solutions
from nonet.solvers.native import NativeBackend
from nonet.solvers.protocol import (
    ALL_PRIMITIVES,
    Backend,
    Capabilities,
    FastPath,
    Prober,
    SatSettings,
    Stalled,
    Stats,
    up_to,
)
from nonet.solvers.registry import get_backend

if TYPE_CHECKING:
    from nonet.solvers.propagate import PropagateBackend

_LARGEST_TO_BACKTRACK = 6
"""Up to this side, plain Python has finished before NumPy could be imported."""
_LARGEST_FOR_SAT_ALONE = 12
_LARGEST_FOR_THE_ENGINE_ALONE = 16
_LARGEST_FULL_FORMULA = 25
"""Above this side, a small formula for each question beats one that has every digit in every cell."""
_GUESSES_BEFORE_THE_LP = 400_000
_GUESSES_AFTER_THE_LP = 10_000_000
_MANY_SOLUTIONS = 64
"""A search that finds this many is not stalling, however long it goes on."""


class AutoBackend(Backend):
    name = "auto"
    summary = "The fastest method that takes the board"
    capabilities = Capabilities(
        primitives=ALL_PRIMITIVES, layouts=True, extra_cells=True, clashes=True, threads=True
    )

    def __init__(self) -> None:
        self._native: NativeBackend | None = None
        with suppress(BackendError):
            self._native = NativeBackend()

    @cached_property
    def _engine(self) -> PropagateBackend | None:
        from nonet.solvers.propagate import PropagateBackend

        try:
            return PropagateBackend()
        except BackendError:
            return None

    def version(self) -> str:
        return f"{'native' if self._native else 'propagate' if self._engine else 'sat'} for classic 9x9"

    def fast_path(self, layout: Layout) -> FastPath | None:
        if self._native and (kernel := self._native.fast_path(layout)):
            return kernel
        return self._engine.fast_path(layout, finisher=self) if self._engine else None

    def incremental_prober(self, board: Board, deadline: Deadline, *, keep_givens: bool) -> Prober | None:
        if self._native_for(board) or (board.size > _LARGEST_FULL_FORMULA and not keep_givens):
            return None
        if engine := self._engine_for(board):
            with suppress(ModelRefused):
                return engine.prober_for(self, board, deadline, keep_givens)
        from nonet.solvers.sat.probing import AssumingProber

        return AssumingProber(self, board, deadline, self.settings_for_cores(board), keep_givens)

    def settings_for_cores(self, board: Board) -> SatSettings:
        return SatSettings("cadical195" if board.rules else "minisat22", "triad")

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        if native := self._native_for(board):
            if board.candidates is None:  # The kernel meets clashing givens at once.
                return native.search(board, limit, deadline, stats)
            if any(validator.clashes(board)):
                return iter(())
            return up_to(limit, _native_until_it_stalls(native, board, limit, deadline, stats))
        if (engine := self._engine_for(board)) and not _has_large_pattern(board):
            with suppress(Stalled, ModelRefused):
                return engine.search(board, limit, deadline, stats, at_once=_suits_belief(board))
        return up_to(limit, _by_other_methods(board, limit, deadline, stats))

    def count(self, board: Board, limit: int, deadline: Deadline, stats: Stats) -> int | None:
        if native := self._native_for(board):
            return _native_count(native, board, limit, deadline, stats)
        if board.size > _LARGEST_FOR_SAT_ALONE and count_patterned(board) >= limit:
            return limit
        if limit > _MANY_SOLUTIONS and (engine := self._engine_for(board)):
            with suppress(Stalled, ModelRefused):
                return engine.count(board, limit, deadline, stats, at_once=_suits_belief(board))
        return None

    def _native_for(self, board: Board) -> NativeBackend | None:
        return self._native if board.box == (3, 3) and not board.rules and board.layout.is_square else None

    def _engine_for(self, board: Board) -> PropagateBackend | None:
        return self._engine if self._engine and not self._engine.capabilities.refusal(board) else None


def _suits_belief(board: Board) -> bool:
    """On a large classic board, belief propagation finds a solution sooner, unless the engine is quick."""
    return board.size > _LARGEST_FOR_THE_ENGINE_ALONE and board.layout.is_square and not board.rules


def _has_large_pattern(board: Board) -> bool:
    return board.size > _LARGEST_FULL_FORMULA and count_patterned(board) > 0


def _by_other_methods(
    board: Board, limit: int | None, deadline: Deadline, stats: Stats
) -> Generator[Sequence[int]]:
    """By backtracking, SAT or the portfolio: for a large classic board, or without the C++."""
    if any(validator.clashes(board)):
        return
    if not board.layout.is_square:
        spec = "sat"
    elif board.rules:
        # Loading is much of a typical variant's time, and triads halve the clauses of a 9x9.
        spec = "sat:encoding=triad" if board.size == 9 else "sat"
    elif board.size <= _LARGEST_TO_BACKTRACK:
        spec = "backtrack"
    elif board.candidates is None and board.size <= _LARGEST_FOR_SAT_ALONE:
        spec = "sat"
    else:
        yield from _patterns_then_portfolio(board, deadline, stats)
        return
    yield from get_backend(spec).search(board, limit, deadline, stats)


def _native_count(
    native: NativeBackend, board: Board, limit: int, deadline: Deadline, stats: Stats
) -> int | None:
    if board.candidates is not None:
        if any(validator.clashes(board)):
            return 0
        try:
            few = min(limit, _MANY_SOLUTIONS)
            counted = native.count_within(board, few, deadline, stats, _GUESSES_BEFORE_THE_LP)
        except Stalled:
            return None
        if counted < _MANY_SOLUTIONS:
            return counted
    return native.count(board, limit, deadline, stats)


def _native_until_it_stalls(
    native: NativeBackend, board: Board, limit: int | None, deadline: Deadline, stats: Stats
) -> Generator[Sequence[int]]:
    """For a 9x9 with pencilmarks, which can hide a counting argument that guessing never sees."""
    found: set[bytes] = set()
    for guesses in (_GUESSES_BEFORE_THE_LP, _GUESSES_AFTER_THE_LP):
        if guesses == _GUESSES_AFTER_THE_LP:
            from nonet.solvers.auto.relaxation import narrowed

            board = narrowed(board, deadline)
        try:
            for grid in native.search_within(board, limit, deadline, stats, guesses):
                if grid not in found:
                    found.add(grid)
                    yield grid
                if len(found) == _MANY_SOLUTIONS:
                    yield from filterfalse(found.__contains__, native.search(board, limit, deadline, stats))
                    return
        except Stalled:
            continue
        return
    from nonet.solvers.auto import portfolio

    yield from portfolio.solutions(board, map(list, sorted(found)), deadline, stats)


def _patterns_then_portfolio(board: Board, deadline: Deadline, stats: Stats) -> Generator[Sequence[int]]:
    yield from patterned_solutions(board)
    from nonet.solvers.auto import portfolio

    yield from portfolio.solutions(board, patterned_solutions(board), deadline, stats)

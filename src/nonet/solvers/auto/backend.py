"""The `auto` backend: which method gets which board. Everything heavy is imported only when it is chosen."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator, Sequence
from itertools import filterfalse, islice

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.layout import Layout
from nonet.solvers.native import NativeBackend
from nonet.solvers.probing import Prober
from nonet.solvers.protocol import (
    ALL_PRIMITIVES,
    Backend,
    BatchSolver,
    Capabilities,
    SatSettings,
    Stalled,
    Stats,
)
from nonet.solvers.registry import get_backend

_LARGEST_TO_BACKTRACK = 6
"""Up to this side, plain Python has finished before NumPy could be imported."""
_LARGEST_FOR_SAT_ALONE = 12
_LARGEST_FULL_FORMULA = 25
"""Above this side, a small formula for each question beats one that has every digit in every cell."""
_GUESSES_BEFORE_THE_LP = 400_000
_GUESSES_AFTER_THE_LP = 10_000_000
_MANY_SOLUTIONS = 64
"""A search that finds this many is not stalling, however long it goes on."""


class AutoBackend(Backend):
    name = "auto"
    summary = "The fastest method that takes the board"
    capabilities = Capabilities(primitives=ALL_PRIMITIVES, layouts=True)

    def __init__(self) -> None:
        self._native: NativeBackend | None
        try:
            self._native = NativeBackend()
        except BackendError:
            self._native = None

    def version(self) -> str:
        return f"{'native' if self._native else 'sat'} for classic 9x9"

    def batch_solver(self, layout: Layout) -> BatchSolver | None:
        return self._native.batch_solver(layout) if self._native else None

    def open_prober(self, board: Board, deadline: Deadline, *, keep_givens: bool) -> Prober:
        is_too_large = board.size > _LARGEST_FULL_FORMULA and not keep_givens
        if is_too_large or (not board.rules and self.batch_solver(board.layout)):
            return Prober(self, board, deadline)
        from nonet.solvers.sat.probing import AssumingProber

        return AssumingProber(self, board, deadline, self.settings_for_cores(board), keep_givens)

    def settings_for_cores(self, board: Board) -> SatSettings:
        return SatSettings("cadical195" if board.rules else "minisat22", "triad")

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        if backend := self._backend_for(board):
            return backend.search(board, limit, deadline, stats)
        if self._native and board.box == (3, 3):
            return _first(limit, _native_until_it_stalls(self._native, board, limit, deadline, stats))
        return _first(limit, _large_or_stubborn(board, deadline, stats))

    def count(self, board: Board, limit: int, deadline: Deadline, stats: Stats) -> int | None:
        if backend := self._backend_for(board):
            return backend.count(board, limit, deadline, stats)
        if not self._native or board.box != (3, 3):
            from nonet.solvers.auto.pattern import count_patterned

            return limit if count_patterned(board) >= limit else None
        try:
            few = min(limit, _MANY_SOLUTIONS)
            counted = self._native.count_within(board, few, deadline, stats, _GUESSES_BEFORE_THE_LP)
        except Stalled:
            return None
        return counted if counted < _MANY_SOLUTIONS else self._native.count(board, limit, deadline, stats)

    def _backend_for(self, board: Board) -> Backend | None:
        """The backend that does best on this board by itself, if one does."""
        if not board.layout.is_square:
            return get_backend("sat")
        if board.rules:
            # Loading is much of a typical variant's time, and triads halve the clauses of a 9x9.
            return get_backend("sat:encoding=triad" if board.size == 9 else "sat")
        if board.size <= _LARGEST_TO_BACKTRACK:
            return get_backend("backtrack")
        if board.candidates is not None or board.size > _LARGEST_FOR_SAT_ALONE:
            return None
        return self._native if self._native and board.box == (3, 3) else get_backend("sat")


def _first(limit: int | None, grids: Generator[Sequence[int]]) -> Iterator[Sequence[int]]:
    try:
        yield from islice(grids, limit and min(limit, sys.maxsize))
    finally:
        grids.close()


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


def _large_or_stubborn(board: Board, deadline: Deadline, stats: Stats) -> Generator[Sequence[int]]:
    from nonet.solvers.auto.pattern import patterned_solutions

    yield from patterned_solutions(board)
    from nonet.solvers.auto import portfolio

    yield from portfolio.solutions(board, patterned_solutions(board), deadline, stats)

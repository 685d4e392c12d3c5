"""The C++ kernel as a backend: classic 9x9, with or without pencilmarks."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.layout import Layout
from nonet.masks import mask_of
from nonet.native.kernel import NO_LIMIT, Kernel, instruction_sets
from nonet.native.packed import CLASSIC, split_grids
from nonet.solvers.protocol import Backend, BatchSolver, Capabilities, Stalled, Stats, choice, counted

_ROUNDS_PER_CALL = 8192
"""A few milliseconds of search, after which Python can look at the clock and at Ctrl-C."""
_MOST_GRIDS_PER_CALL = 1024


class NativeBackend(Backend):
    name = "native"
    summary = "The SIMD kernel in C++, for classic 9x9 and pencilmarks"
    capabilities = Capabilities(box=(3, 3))

    def __init__(self, isa: str = "best") -> None:
        runnable = instruction_sets()
        if choice("native", "isa for this processor", isa, ("best", *runnable)) == "best":
            isa = runnable[0]
        self.isa = isa
        self._kernel = Kernel(isa)

    def version(self) -> str:
        return f"{self.isa} kernel"

    def search(self, board: Board, limit: int | None, deadline: Deadline, stats: Stats) -> Iterator[bytes]:
        return self.search_within(board, limit, deadline, stats, NO_LIMIT)

    def search_within(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, guesses: int
    ) -> Iterator[bytes]:
        """`search`, but raises Stalled soon after that many guesses."""
        for _, grids in self._progress(board, limit, deadline, stats, guesses, keep=True):
            yield from split_grids(grids)

    def count(self, board: Board, limit: int, deadline: Deadline, stats: Stats) -> int:
        return self.count_within(board, limit, deadline, stats, NO_LIMIT)

    def count_within(self, board: Board, limit: int, deadline: Deadline, stats: Stats, guesses: int) -> int:
        """`count`, but raises Stalled soon after that many guesses."""
        return counted(
            found for found, _ in self._progress(board, limit, deadline, stats, guesses, keep=False)
        )

    def batch_solver(self, layout: Layout) -> BatchSolver | None:
        return self._kernel if layout is CLASSIC or layout == CLASSIC else None

    def _progress(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, guesses: int, *, keep: bool
    ) -> Iterator[tuple[int, bytes]]:
        """Run the search in short slices: how many solutions each found, and their grids if `keep`."""
        masks = [511 if allowed is None else mask_of(allowed, 9) for allowed in board.candidates or ()]
        search = self._kernel.new_search(board.cells, masks)
        wanted = NO_LIMIT if limit is None else min(limit, NO_LIMIT)
        # An open-ended listing starts with one solution and doubles, so that it is both lazy and quick.
        portion = NO_LIMIT if not keep else 1 if limit is None else _MOST_GRIDS_PER_CALL
        made = 0
        while True:
            stats.decisions -= made
            started = perf_counter()
            found, grids, made, done = self._kernel.advance(
                search, min(wanted, portion), _ROUNDS_PER_CALL, keep
            )
            stats.search_seconds += perf_counter() - started
            stats.decisions += made
            yield found, grids
            wanted -= found
            if done or not wanted:
                return
            deadline.check()
            if made > guesses:
                raise Stalled
            if portion < _MOST_GRIDS_PER_CALL:
                portion += found

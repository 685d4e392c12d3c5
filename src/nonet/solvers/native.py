"""The C++ kernel as a backend: classic 9x9, with or without pencilmarks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Any

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import WrongAnswer
from nonet.layout import Layout
from nonet.limits import NO_LIMIT, thread_count
from nonet.masks import mask_of
from nonet.native import kernel
from nonet.native.packed import CLASSIC, split_grids
from nonet.solvers.protocol import Backend, BatchPath, Capabilities, Digits, Stalled, Stats, choice, counted

_CAUGHT = "backend 'native' gave a wrong answer, which its check caught"
_ROUNDS_PER_CALL = 8192
"""A few milliseconds of search, after which Python can look at the clock and at Ctrl-C."""
_MOST_GRIDS_PER_CALL = 1024


class NativeBackend(Backend):
    name = "native"
    summary = "The SIMD kernel in C++, for classic 9x9 and pencilmarks"
    capabilities = Capabilities(box=(3, 3))

    def __init__(self, isa: str = "best") -> None:
        runnable = kernel.instruction_sets()
        if choice("native", "isa for this processor", isa, ("best", *runnable)) == "best":
            isa = runnable[0]
        self.isa = isa
        self._isa_number = runnable.index(isa)
        self._path = _KernelPath(self._isa_number)

    def version(self) -> str:
        return f"{self.isa} kernel"

    def search(self, board: Board, limit: int | None, deadline: Deadline, stats: Stats) -> Iterator[bytes]:
        return self.search_within(board, limit, deadline, stats, NO_LIMIT)

    def search_within(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, guesses: int
    ) -> Iterator[bytes]:
        """`search`, but raises Stalled soon after that many guesses."""
        for _, grids in self._slices(board, limit, deadline, stats, guesses, keep=True):
            yield from split_grids(grids)

    def count(self, board: Board, limit: int, deadline: Deadline, stats: Stats) -> int:
        return self.count_within(board, limit, deadline, stats, NO_LIMIT)

    def count_within(self, board: Board, limit: int, deadline: Deadline, stats: Stats, guesses: int) -> int:
        """`count`, but raises Stalled soon after that many guesses."""
        return counted(found for found, _ in self._slices(board, limit, deadline, stats, guesses, keep=False))

    def fast_path(self, layout: Layout) -> BatchPath | None:
        return self._path if layout is CLASSIC or layout == CLASSIC else None

    def _slices(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, guesses: int, *, keep: bool
    ) -> Iterator[tuple[int, bytes]]:
        """Run the search in short slices: how many solutions each found, and their grids if `keep`."""
        masks = [511 if allowed is None else mask_of(allowed, 9) for allowed in board.candidates or ()]
        pencilmarks = b"".join(mask.to_bytes(2, "little") for mask in masks)
        search = kernel.extension.new_search(self._isa_number, bytes(board.cells), pencilmarks)
        wanted = NO_LIMIT if limit is None else min(limit, NO_LIMIT)
        # An open-ended listing starts with one solution and doubles, so that it is both lazy and quick.
        portion = NO_LIMIT if not keep else 1 if limit is None else _MOST_GRIDS_PER_CALL
        guessed = 0
        while True:
            stats.decisions -= guessed
            started = perf_counter()
            found, grids, guessed, done = kernel.extension.advance(
                search, min(wanted, portion), _ROUNDS_PER_CALL, keep
            )
            stats.search_seconds += perf_counter() - started
            stats.decisions += guessed
            yield found, grids
            wanted -= found
            if done or not wanted:
                return
            deadline.check()
            if guessed > guesses:
                raise Stalled
            if portion < _MOST_GRIDS_PER_CALL:
                portion += found


class _KernelPath(BatchPath):
    """The kernel checks these answers itself, and raises ArithmeticError for a wrong one."""

    def __init__(self, isa_number: int) -> None:
        self._isa_number = isa_number

    def solve_one(self, givens: bytes | bytearray | str, unique: bool, deadline: Deadline | None) -> Any:
        poll = deadline.check if deadline else None
        if poll:
            poll()
        try:
            return kernel.extension.solve_one(self._isa_number, givens, 2 if unique else 1, poll)
        except ArithmeticError as error:
            raise WrongAnswer(_CAUGHT) from error

    solve_line = solve_one  # type: ignore[assignment]  # The kernel takes a line too, and answers with one.

    def solve_into(
        self, puzzles: Any, answers: Any, counts: Any, limit: int, threads: int | None, deadline: Deadline
    ) -> None:
        deadline.check()
        limit, threads = min(limit, NO_LIMIT), thread_count(threads)
        try:
            kernel.extension.solve(self._isa_number, puzzles, answers, counts, limit, threads, deadline.check)
        except ArithmeticError as error:
            raise WrongAnswer(_CAUGHT) from error

    def remove_clues(self, cells: Digits, orbits: Sequence[Sequence[int]], floor: int) -> bytes:
        order = b"\xff".join(map(bytes, orbits)) + b"\xff"
        return kernel.extension.remove_clues(self._isa_number, bytes(cells), order, floor)

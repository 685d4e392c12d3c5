"""The C++ kernel as a backend: classic 9x9, with or without pencilmarks."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Any

from nonet.board import Board
from nonet.errors import BackendError
from nonet.geometry import digit_mask
from nonet.solvers.protocol import Backend, Capabilities, Deadline, Stats, choice

WHY_MISSING = None
"""Why the kernel cannot run here, or None if it can."""
try:
    import nonet.native._classic9 as _kernel
except ModuleNotFoundError:
    WHY_MISSING = "the C++ kernel was not built, as the install found no working GCC or Clang"
except ImportError as error:
    WHY_MISSING = f"the C++ kernel does not load: {error}"

_ROUNDS_PER_CALL = 8192
"""A few milliseconds of search, after which Python can look at the clock and at Ctrl-C."""
_MOST_GRIDS_PER_CALL = 1024
_NO_LIMIT = 2**63 - 1


class Stalled(Exception):
    """A search used up its guesses. The solutions that it gave so far stand."""


class NativeBackend(Backend):
    name = "native"
    summary = "The SIMD kernel in C++, for classic 9x9 and pencilmarks"
    capabilities = Capabilities(box=(3, 3))

    def __init__(self, isa: str = "best") -> None:
        if WHY_MISSING:
            raise BackendError(f"backend 'native' is not available: {WHY_MISSING}")
        runnable = _kernel.isas()
        if choice("native", "isa for this processor", isa, ("best", *runnable)) == "best":
            isa = runnable[0]
        self.isa = isa
        self._isa = runnable.index(isa)

    def version(self) -> str:
        return f"{self.isa} kernel"

    def search(self, board: Board, limit: int | None, deadline: Deadline, stats: Stats) -> Iterator[bytes]:
        return self.search_within(board, limit, deadline, stats, _NO_LIMIT)

    def search_within(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, guesses: int
    ) -> Iterator[bytes]:
        """`search`, but raises Stalled soon after that many guesses."""
        for _, grids in self._progress(board, limit, deadline, stats, guesses, keep=True):
            yield from (grids[start : start + 81] for start in range(0, len(grids), 81))

    def count(self, board: Board, limit: int, deadline: Deadline, stats: Stats) -> int:
        return self.count_within(board, limit, deadline, stats, _NO_LIMIT)

    def count_within(self, board: Board, limit: int, deadline: Deadline, stats: Stats, guesses: int) -> int:
        """`count`, but raises Stalled soon after that many guesses."""
        return sum(found for found, _ in self._progress(board, limit, deadline, stats, guesses, keep=False))

    def solve_line(self, line: str, unique: bool, deadline: Deadline | None) -> str | None:
        """The checked answer to a plain line of 81 cells. None leaves every other case to `search`."""
        if not line.isascii():
            return None
        poll = deadline.check if deadline else None
        if poll:
            poll()
        try:
            return _kernel.solve_line(self._isa, line, 2 if unique else 1, poll)
        except ArithmeticError as error:
            raise _wrong_answer() from error

    def solve_into(
        self, puzzles: Any, answers: Any, counts: Any, limit: int, threads: int | None, deadline: Deadline
    ) -> None:
        """Solve a buffer of grids into buffers of checked answers and 64-bit counts."""
        deadline.check()
        limit, threads = min(limit, _NO_LIMIT), min(threads or _cores(), 1024)
        try:
            _kernel.solve(self._isa, puzzles, answers, counts, limit, threads, deadline.check)
        except ArithmeticError as error:
            raise _wrong_answer() from error

    def check_into(self, answers: Any, puzzles: Any, verdicts: Any) -> None:
        """Judge a buffer of answers against a buffer of puzzles, into one byte a pair."""
        _kernel.check(self._isa, answers, puzzles, verdicts)

    def thin(self, cells: Sequence[int], groups: Sequence[Sequence[int]], floor: int) -> bytes:
        """A puzzle with one solution, less each group of givens that can go in its turn, down to `floor`."""
        order = b"\xff".join(map(bytes, groups)) + b"\xff"
        return _kernel.thin(self._isa, bytes(cells), order, floor)

    def _progress(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats, guesses: int, *, keep: bool
    ) -> Iterator[tuple[int, bytes]]:
        """Run the search in short slices: how many solutions each found, and their grids if `keep`."""
        marks = [range(1, 10) if allowed is None else allowed for allowed in board.candidates or ()]
        pencilmarks = b"".join(digit_mask(allowed).to_bytes(2, "little") for allowed in marks)
        search = _kernel.new_search(self._isa, bytes(board.cells), pencilmarks)
        wanted = _NO_LIMIT if limit is None else min(limit, _NO_LIMIT)
        # An open-ended listing starts with one solution and doubles, so that it is both lazy and quick.
        portion = _NO_LIMIT if not keep else 1 if limit is None else _MOST_GRIDS_PER_CALL
        made = 0
        while True:
            stats.decisions -= made
            started = perf_counter()
            found, grids, made, done = _kernel.advance(search, min(wanted, portion), _ROUNDS_PER_CALL, keep)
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


def kernel_of(backend: Backend) -> NativeBackend | None:
    """The native backend that would get this backend's classic 9x9s, if one would."""
    chosen = backend.for_classic_9x9()
    return chosen if type(chosen) is NativeBackend else None


def passes_check(answer: Sequence[int], puzzle: Board) -> bool:
    """Whether the kernel's quick checker accepts an answer. False leaves the verdict to the validator."""
    plain = puzzle.box == (3, 3) and puzzle.candidates is None and not puzzle.rules
    if WHY_MISSING or not plain or type(answer) is not bytes or len(answer) != 81:
        return False
    verdict = bytearray(1)
    _kernel.check(0, answer, bytes(puzzle.cells), verdict)
    return verdict[0] == 1


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _wrong_answer() -> BackendError:
    return BackendError("backend 'native' gave a wrong answer, which its check caught")

"""The SIMD kernel for classic 9x9. A grid is 81 bytes by rows, 0 for empty. docs/kernel.md describes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nonet.deadline import Deadline
from nonet.errors import BackendError, WrongAnswer
from nonet.limits import thread_count

WHY_MISSING = None
"""Why the kernel cannot run here, or None if it can."""
try:
    import nonet.native._classic9 as extension
except ModuleNotFoundError:
    WHY_MISSING = "the C++ kernel was not built, as the install found no working GCC or Clang"
except ImportError as error:
    WHY_MISSING = f"the C++ kernel does not load: {error}"

__all__ = ["NO_LIMIT", "WHY_MISSING", "Kernel", "extension", "instruction_sets"]

NO_LIMIT = 2**63 - 1
_CAUGHT = "backend 'native' gave a wrong answer, which its check caught"


def instruction_sets() -> tuple[str, ...]:
    """Those that this processor can run, best first. Raises BackendError if there is no kernel."""
    if WHY_MISSING:
        raise BackendError(f"backend 'native' is not available: {WHY_MISSING}")
    return extension.isas()


class Kernel:
    """The kernel on one instruction set. It checks the answers of `solve_line` and `solve_into` itself."""

    def __init__(self, isa: str) -> None:
        self._isa = instruction_sets().index(isa)

    def solve_line(self, line: str, unique: bool, deadline: Deadline | None) -> str | None:
        poll = deadline.check if deadline else None
        if poll:
            poll()
        try:
            return extension.solve_line(self._isa, line, 2 if unique else 1, poll)
        except ArithmeticError as error:
            raise WrongAnswer(_CAUGHT) from error

    def solve_into(
        self, puzzles: Any, answers: Any, counts: Any, limit: int, threads: int | None, deadline: Deadline
    ) -> None:
        deadline.check()
        limit, threads = min(limit, NO_LIMIT), thread_count(threads)
        try:
            extension.solve(self._isa, puzzles, answers, counts, limit, threads, deadline.check)
        except ArithmeticError as error:
            raise WrongAnswer(_CAUGHT) from error

    def remove_clues(self, cells: Sequence[int], orbits: Sequence[Sequence[int]], floor: int) -> bytes:
        return extension.remove_clues(
            self._isa, bytes(cells), b"\xff".join(map(bytes, orbits)) + b"\xff", floor
        )

    def new_search(self, cells: Sequence[int], masks: Sequence[int]) -> object:
        """A search to `advance`. `masks` is empty, or has the pencilmarks of each cell."""
        pencilmarks = b"".join(mask.to_bytes(2, "little") for mask in masks)
        return extension.new_search(self._isa, bytes(cells), pencilmarks)

    def advance(self, search: object, wanted: int, rounds: int, keep: bool) -> tuple[int, bytes, int, bool]:
        """Solutions found, their unchecked grids if `keep`, the guesses so far, and whether that is all."""
        return extension.advance(search, wanted, rounds, keep)

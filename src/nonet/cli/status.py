"""Exit statuses. A batch ends with the highest of its puzzles'."""

from __future__ import annotations

from nonet.errors import (
    BackendError,
    InvalidCertificate,
    MultipleSolutions,
    NonetError,
    TimeLimit,
    Unreachable,
    Unsolvable,
)

DONE = 0
REFUTED = 1
"""A clash, no solution, several where there had to be one, or another claim that does not hold."""
BAD_INPUT = 2
"""Unreadable input, wrong usage, or a file that cannot be written."""
GAVE_UP = 3
"""Out of time or memory, or a backend failed."""
INTERRUPTED = 130


class UsageError(NonetError):
    """Arguments that cannot work, though each is well formed."""


def of(error: BaseException) -> int:
    """The status that an error stands for."""
    if isinstance(error, Unsolvable | MultipleSolutions | InvalidCertificate | Unreachable):
        return REFUTED
    if isinstance(error, TimeLimit | BackendError | MemoryError):
        return GAVE_UP
    return BAD_INPUT

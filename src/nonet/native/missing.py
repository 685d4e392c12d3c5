"""Telling a user, once, that a bulk job is about to run without the C++ parts."""

from __future__ import annotations

import warnings
from functools import cache

from nonet.errors import NonetWarning
from nonet.native import kernel

_FEWEST_IN_BULK = 100


def warn_if_slow(puzzles: int) -> None:
    """Call this before work on so many puzzles."""
    if kernel.WHY_MISSING and puzzles >= _FEWEST_IN_BULK:
        _warn_once()


@cache
def _warn_once() -> None:
    warnings.warn(
        f"bulk jobs are far slower here: {kernel.WHY_MISSING}. "
        "With GCC or Clang installed, run this again in the clone of nonet: pip install .",
        NonetWarning,
        stacklevel=4,
    )

"""The C++ for canonical forms and shuffling. `nonet.equivalence` has a Python way to each result."""

from __future__ import annotations

try:
    import nonet.native._minlex as extension

    IS_BUILT = True
except ImportError:
    IS_BUILT = False

__all__ = ["IS_BUILT", "WORK_A_SLICE", "extension"]

WORK_A_SLICE = 2_000_000
"""Some milliseconds, after which Python can look at the clock and at Ctrl-C."""

"""Why a backend's library could not be imported."""

from __future__ import annotations

import sys

from nonet.limits import is_out_of_memory

_NEWEST_PYTHON_FOR_ORTOOLS = 3, 14
"""As in the marker on `ortools` in pyproject.toml."""


def why_not_imported(error: ImportError) -> str:
    if is_out_of_memory(error):
        return "out of memory while loading its library"
    if not isinstance(error, ModuleNotFoundError) or (error.name or "").partition(".")[0] != "ortools":
        return str(error)
    if sys.version_info[:2] <= _NEWEST_PYTHON_FOR_ORTOOLS:
        return "it needs OR-Tools, which is not installed: in the clone of nonet, pip install ."
    return "it needs OR-Tools 9.15, which has no build for Python {}.{}; use Python {}.{} or earlier".format(
        *sys.version_info[:2], *_NEWEST_PYTHON_FOR_ORTOOLS
    )

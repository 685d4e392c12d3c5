"""The SIMD kernel for classic 9x9. A grid is 81 bytes by rows, 0 for empty. docs/kernel.md describes it."""

from __future__ import annotations

from nonet.errors import BackendError

WHY_MISSING = None
"""Why the kernel cannot run here, or None if it can."""
try:
    import nonet.native._classic9 as extension
except ModuleNotFoundError:
    WHY_MISSING = "the C++ kernel was not built, as the install found no working GCC or Clang"
except ImportError as error:
    WHY_MISSING = f"the C++ kernel does not load: {error}"

__all__ = ["WHY_MISSING", "extension", "instruction_sets"]


def instruction_sets() -> tuple[str, ...]:
    """The builds that this processor can run, best first. Raises BackendError if there is no kernel."""
    if WHY_MISSING:
        raise BackendError(f"backend 'native' is not available: {WHY_MISSING}")
    return extension.isas()

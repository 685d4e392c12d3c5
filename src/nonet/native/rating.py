"""The C++ rater for classic 9x9. docs/rating.md describes it."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache

from nonet.deadline import Deadline
from nonet.errors import BackendError

WHY_MISSING = None
"""Why the rater cannot run here, or None if it can."""
try:
    import nonet.native._rater as extension
except ModuleNotFoundError:
    WHY_MISSING = "the C++ rater was not built, as the install found no working GCC or Clang"
except ImportError as error:
    WHY_MISSING = f"the C++ rater does not load: {error}"

ABOVE_CEILING = 254
_STUCK = 255
_HIGHEST_CEILING = 25.0


class RatingBuffers:
    """Room for the ratings of some grids. Threads may fill different parts of it at once."""

    def __init__(self, count: int) -> None:
        self.tenths = bytearray(count)
        """Each rating, or ABOVE_CEILING."""
        self._hardest = bytearray(count)
        self._used = memoryview(bytearray(8 * count)).cast("Q")

    def fill(
        self, part: slice, grids: bytes, ceiling: float, deadline: Deadline, masks: Sequence[int] = ()
    ) -> None:
        """Rate this part of the grids, which have one solution each. `masks` are pencilmarks."""
        deadline.check()
        extension.rate(
            memoryview(grids)[81 * part.start : 81 * part.stop],
            array("H", masks),
            int(min(max(ceiling, 0), _HIGHEST_CEILING) * 10 + 1e-6),
            memoryview(self.tenths)[part],
            memoryview(self._hardest)[part],
            self._used[part],
            deadline.check,
        )
        if _STUCK in self.tenths[part]:
            raise BackendError("the puzzle is beyond every technique on Sudoku Explainer's scale")

    def hardest(self, number: int) -> str | None:
        """The technique of the grid's hardest step: of the first, if several are as hard."""
        return _names()[self._hardest[number]] if self.tenths[number] else None

    def techniques(self, number: int) -> frozenset[str]:
        return _names_in(self._used[number])


@cache
def _names() -> tuple[str, ...]:
    return extension.names()


@lru_cache(maxsize=4096)
def _names_in(bits: int) -> frozenset[str]:
    return frozenset([name for place, name in enumerate(_names()) if bits >> place & 1])

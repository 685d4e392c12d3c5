"""Quick checks in C++ that answers keep their givens and repeat no digit in a house, on any layout."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from nonet.board import Board
from nonet.layout import Layout
from nonet.native import kernel
from nonet.native.packed import CLASSIC, check_grids

Checker = Callable[[Any, Any], bytearray]
"""For two buffers of grids, one byte a pair: 1 if the answer solves the puzzle, else 0."""


@lru_cache(maxsize=8)
def checker_for(layout: Layout) -> Checker | None:
    """None without the C++, or for a layout beyond it."""
    if layout == CLASSIC and not kernel.WHY_MISSING:
        return check_grids
    from nonet.native import propagation

    return None if propagation.WHY_MISSING or not propagation.takes(layout) else propagation.checker(layout)


def passes_check(answer: Sequence[int], puzzle: Board) -> bool:
    """Whether the answer is right, pencilmarks and rules aside. False leaves the verdict to the validator."""
    givens = puzzle.cells
    if type(answer) is not bytes or len(answer) != len(givens):
        return False
    check = checker_for(puzzle.layout.base)
    return check is not None and check(answer, bytearray(givens)) == b"\1"

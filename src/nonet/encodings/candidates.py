"""Which digits are still open in which cells. Each open candidate becomes one variable."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nonet.board import Board
from nonet.encodings.clauses import Integers
from nonet.geometry import Box


class Candidates(NamedTuple):
    """Candidate `k` is digit `digits[k] + 1` in cell `indices[k]`, sorted by cell and then by digit."""

    box: Box
    decided: Integers
    """For each cell, its digit, or 0 if it is open."""
    indices: Integers
    digits: Integers

    def unit_keys(self) -> list[Integers]:
        """For rows, columns and boxes: a number for each candidate, equal where unit and digit are."""
        size = self.box[0] * self.box[1]
        return [unit[self.indices] * size + self.digits for unit in unit_numbers(self.box)]


def unit_numbers(box: Box) -> list[Integers]:
    """The row of each cell, its column, and its box unless boxes are mere lines."""
    height, width = box
    size = height * width
    rows, columns = np.divmod(np.arange(size * size, dtype=np.int32), size)
    return [rows, columns] if 1 in box else [rows, columns, rows // height * height + columns // width]


def every_candidate(box: Box) -> Candidates:
    """Every digit in every cell."""
    size = box[0] * box[1]
    indices, digits = np.divmod(np.arange(size**3, dtype=np.int32), size)
    return Candidates(box, np.zeros(size * size, np.int32), indices, digits)


def open_candidates(board: Board, check: Callable[[], None] = lambda: None) -> Candidates | None:
    """What the givens, the pencilmarks and naked and hidden singles leave open; None if that is hopeless.

    `check` is called between steps, and may raise to stop the work.
    """
    candidates = _unseen_by_givens(board)
    while candidates is not None:
        check()
        keys = [candidates.indices, *candidates.unit_keys()]
        check()
        counts = [np.bincount(key, minlength=len(board.cells)) for key in keys]
        # Each kind of unit lacks as many digits as there are open cells. Fewer with a place is a dead end.
        open_cells = np.count_nonzero(candidates.decided == 0)
        if any(np.count_nonzero(count) != open_cells for count in counts):
            return None
        if not any((count == 1).any() for count in counts):
            break
        check()
        singles = np.logical_or.reduce([(count == 1)[key] for key, count in zip(keys, counts, strict=True)])
        candidates = _placed(candidates, keys, np.flatnonzero(singles))
    return candidates


def _unseen_by_givens(board: Board) -> Candidates | None:
    size = board.size
    decided = np.array(board.cells, np.int32)
    givens, empty = np.flatnonzero(decided), np.flatnonzero(decided == 0).astype(np.int32)
    possible = np.ones((len(empty), size), bool)
    for unit in unit_numbers(board.box):
        missing = np.ones((size, size), bool)
        missing[unit[givens], decided[givens] - 1] = False
        if np.count_nonzero(missing) != len(empty):
            return None
        possible &= missing[unit[empty]]
    if board.candidates is not None:
        if any(board.candidates[index] is not None for index in givens):
            return None  # A Board keeps a given's pencilmarks only if they exclude it.
        for row, index in enumerate(empty):
            if (allowed := board.candidates[index]) is not None:
                marked = np.zeros(size, bool)
                marked[[digit - 1 for digit in allowed]] = True
                possible[row] &= marked
    digits = np.broadcast_to(np.arange(size, dtype=np.int32), possible.shape)[possible]
    return Candidates(board.box, decided, np.repeat(empty, np.count_nonzero(possible, axis=1)), digits)


def _placed(candidates: Candidates, keys: list[Integers], chosen: Integers) -> Candidates | None:
    """The candidates after the chosen ones are placed, or None if two of those exclude each other."""
    decided = candidates.decided.copy()
    decided[candidates.indices[chosen]] = candidates.digits[chosen] + 1
    kept = np.ones(len(candidates.indices), bool)
    for key in keys:
        uses = np.bincount(key[chosen], minlength=len(decided))
        if uses.max() > 1:
            return None
        kept &= (uses == 0)[key]
    return Candidates(candidates.box, decided, candidates.indices[kept], candidates.digits[kept])

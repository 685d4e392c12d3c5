"""The digits that each cell takes in some solution, found without listing the solutions."""

from __future__ import annotations

from contextlib import closing
from functools import cache

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.masks import mask_digits, mask_of
from nonet.model import CandidateGrid, Model
from nonet.solvers import checked
from nonet.solvers.probing import open_prober
from nonet.solvers.protocol import Backend, Digits


def true_candidates(backend: Backend, board: Board, deadline: Deadline) -> list[frozenset[int]]:
    """Ask for a new digit in one cell at a time. Each solution found shows a true candidate of every cell."""
    seen = _DigitsSeen(board)
    first_two = list(checked.solutions(backend, board, 2, deadline))
    for solution in first_two:
        seen.add(solution.cells)
    if len(first_two) == 2:
        possible = CandidateGrid(Model(board, deadline.check, rules=())).masks[: len(board.cells)]
        if possible != seen.masks:
            _probe(backend, board, deadline, seen, possible)
    as_set = cache(lambda mask: frozenset(mask_digits(mask)))
    return [as_set(mask) for mask in seen.masks]


class _DigitsSeen:
    """For each cell, the digits that it is known to take."""

    def __init__(self, board: Board) -> None:
        self.masks = [0] * len(board.cells)
        # Digits that nothing in the puzzle mentions can trade places in any solution.
        is_plain = not board.rules and board.candidates is None
        self._interchangeable = (
            mask_of({*range(1, board.size + 1)}.difference(board.cells), board.size) * is_plain
        )

    def add(self, solution: Digits) -> None:
        for index, digit in enumerate(solution):
            bit = 1 << (digit - 1)
            self.masks[index] |= self._interchangeable if bit & self._interchangeable else bit


def _probe(
    backend: Backend, board: Board, deadline: Deadline, seen: _DigitsSeen, possible: list[int]
) -> None:
    # A digit is hardest to place in a rule's cells, and those solutions settle other cells in passing.
    ruled = {cell for rule in board.rules for cell in getattr(rule, "cells", ())}
    positions = board.layout.positions
    with closing(open_prober(backend, board, deadline, keep_givens=True)) as prober:
        for index in sorted(range(len(possible)), key=lambda index: positions[index] not in ruled):
            while possible[index] & ~seen.masks[index]:
                prober.prefer([mask & ~known for mask, known in zip(possible, seen.masks, strict=True)])
                solution = prober.avoiding(board.cells, index, mask_digits(seen.masks[index]))
                if solution is None:
                    possible[index] = 0
                else:
                    seen.add(solution)

"""The digits that each cell takes in some solution, found without listing the solutions."""

from __future__ import annotations

from functools import cache

from nonet.board import Board
from nonet.generation.givens import Givens
from nonet.generation.seeds import Chance
from nonet.geometry import digit_mask, mask_digits
from nonet.solvers import checked
from nonet.solvers.probing import Cells, probing
from nonet.solvers.protocol import Backend, Deadline


def true_candidates(backend: Backend, board: Board, deadline: Deadline) -> list[frozenset[int]]:
    """Ask for a new digit in one cell at a time. Each solution that turns up speaks for every cell."""
    seen = _Seen(board)
    first_two = list(checked.solutions(backend, board, 2, deadline))
    for solution in first_two:
        seen.add(solution.cells)
    if len(first_two) == 2:
        givens = Givens(board.cells, board.box)
        hoped = {index: givens.open_mask(index) for index, digit in enumerate(board.cells) if not digit}
        if any(mask & ~seen.masks[index] for index, mask in hoped.items()):
            _probe(backend, board, deadline, seen, hoped)
    as_set = cache(lambda mask: frozenset(mask_digits(mask)))
    return [as_set(mask) for mask in seen.masks]


class _Seen:
    """For each cell, the digits that it is known to take."""

    def __init__(self, board: Board) -> None:
        self.masks = [0] * len(board.cells)
        # Digits that nothing in the puzzle mentions can trade places in any solution.
        is_plain = not board.rules and board.candidates is None
        self._alike = digit_mask(frozenset(range(1, board.size + 1)).difference(board.cells)) * is_plain

    def add(self, solution: Cells) -> None:
        for index, digit in enumerate(solution):
            bit = 1 << (digit - 1)
            self.masks[index] |= self._alike if bit & self._alike else bit


def _probe(backend: Backend, board: Board, deadline: Deadline, seen: _Seen, hoped: dict[int, int]) -> None:
    chance = Chance(0)
    with probing(backend, board, deadline, keep_givens=True) as prober:
        for index in hoped:
            while hoped[index] & ~seen.masks[index]:
                solution = prober.avoiding(board.cells, index, mask_digits(seen.masks[index]))
                if solution is None:
                    hoped[index] = 0
                    break
                seen.add(solution)
                unseen = ((cell, mask & ~seen.masks[cell]) for cell, mask in hoped.items())
                prober.prefer((cell, chance.pick(mask_digits(mask))) for cell, mask in unseen if mask)

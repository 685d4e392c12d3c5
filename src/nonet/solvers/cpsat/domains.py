"""The digits that each cell may still hold, as bitmasks. On a 9x9 this is quicker than arrays would be."""

from __future__ import annotations

from nonet.board import Board
from nonet.geometry import digit_mask, units, units_of_cells
from nonet.solvers.protocol import Deadline


class Domains:
    """`masks` has one mask a cell, and `open_units` the cells of each unit that are not yet placed.

    A placed digit is in no mask of an open peer. A mask of 0 means that there is no solution.
    """

    def __init__(self, board: Board) -> None:
        self._units_of = units_of_cells(board.box)
        self.masks = masks = [1 << digit >> 1 for digit in board.cells]
        cells = board.cells
        self.open_units = [[index for index in unit if not cells[index]] for unit in units(board.box)]
        used = [sum(map(masks.__getitem__, unit)) for unit in units(board.box)]
        every_digit = (1 << board.size) - 1
        for index, allowed in enumerate(board.candidates or [None] * len(cells)):
            if not cells[index]:
                mask = every_digit if allowed is None else digit_mask(allowed)
                for number in self._units_of[index]:
                    mask &= ~used[number]
                masks[index] = mask

    def place_singles(self, deadline: Deadline) -> None:
        """Place each cell's only digit, and each digit in its only cell, until there are none."""
        masks = self.masks
        changed = True
        while changed:
            changed = False
            for unit in self.open_units:
                deadline.check()
                once = twice = 0
                for index in unit:
                    twice |= once & masks[index]
                    once |= masks[index]
                hidden = once & ~twice
                for index in unit.copy():
                    mask = masks[index] & hidden or masks[index]
                    if mask.bit_count() == 1:
                        self._place(index, mask)
                        changed = True

    def _place(self, index: int, digit: int) -> None:
        masks, others = self.masks, ~digit
        masks[index] = digit
        for number in self._units_of[index]:
            unit = self.open_units[number]
            unit.remove(index)
            for peer in unit:
                masks[peer] &= others

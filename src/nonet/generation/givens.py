"""What a puzzle's givens show at a glance, which saves most questions to a solver."""

from __future__ import annotations

from collections.abc import Sequence

from nonet.geometry import Box, units, units_of_cells


class Givens:
    """The givens of a clash-free puzzle, with the set of digits that each unit holds."""

    def __init__(self, cells: Sequence[int], box: Box) -> None:
        self.cells = [0] * len(cells)
        self.count = 0
        self._units = units(box)
        self._units_of = units_of_cells(box)
        self._every_digit = (1 << box[0] * box[1]) - 1
        self._held = [0] * len(self._units)
        for index, digit in enumerate(cells):
            if digit:
                self.put(index, digit)

    def put(self, index: int, digit: int) -> None:
        self.cells[index] = digit
        self.count += 1
        for unit in self._units_of[index]:
            self._held[unit] |= 1 << (digit - 1)

    def take(self, index: int) -> int:
        digit, self.cells[index] = self.cells[index], 0
        self.count -= 1
        for unit in self._units_of[index]:
            self._held[unit] ^= 1 << (digit - 1)
        return digit

    def open_mask(self, index: int) -> int:
        """The digits that no given rules out of this empty cell."""
        return self._every_digit & ~self._seen_from(index)

    def force(self, index: int, digit: int) -> bool:
        """Whether the digit is the last one left for this empty cell, or has no other place in a unit."""
        bit = 1 << (digit - 1)
        return self._seen_from(index) | bit == self._every_digit or any(
            all(
                self.cells[other] or other == index or self._seen_from(other) & bit
                for other in self._units[unit]
            )
            for unit in self._units_of[index]
        )

    def _seen_from(self, index: int) -> int:
        seen = 0
        for unit in self._units_of[index]:
            seen |= self._held[unit]
        return seen

"""The singles that follow from a puzzle's givens directly. They save most questions to a solver.

Seeded puzzles that are not minimal depend on exactly what `is_single` finds, so changing it changes them.
"""

from __future__ import annotations

from collections.abc import Sequence

from nonet.layout import Layout


class Givens:
    """The givens of a clash-free puzzle, with the set of digits that each house holds."""

    def __init__(self, cells: Sequence[int], layout: Layout) -> None:
        self.cells = [0] * len(cells)
        self.count = 0
        self._houses = layout.house_indices
        self._houses_of = layout.houses_of
        self._every_digit = (1 << layout.digit_count) - 1
        self._held = [0] * len(self._houses)
        for index, digit in enumerate(cells):
            if digit:
                self.put(index, digit)

    def put(self, index: int, digit: int) -> None:
        self.cells[index] = digit
        self.count += 1
        for house in self._houses_of[index]:
            self._held[house] |= 1 << (digit - 1)

    def take(self, index: int) -> int:
        digit, self.cells[index] = self.cells[index], 0
        self.count -= 1
        for house in self._houses_of[index]:
            self._held[house] ^= 1 << (digit - 1)
        return digit

    def open_mask(self, index: int) -> int:
        """The digits that no given rules out of this empty cell."""
        return self._every_digit & ~self._seen_from(index)

    def is_single(self, index: int, digit: int) -> bool:
        """Whether the digit is a naked or a hidden single in this empty cell."""
        bit = 1 << (digit - 1)
        return self._seen_from(index) | bit == self._every_digit or any(
            len(self._houses[house]) == self._every_digit.bit_length()
            and all(
                self.cells[other] or other == index or self._seen_from(other) & bit
                for other in self._houses[house]
            )
            for house in self._houses_of[index]
        )

    def _seen_from(self, index: int) -> int:
        seen = 0
        for house in self._houses_of[index]:
            seen |= self._held[house]
        return seen

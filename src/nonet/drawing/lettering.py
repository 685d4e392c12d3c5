"""Where the digits and candidates of a board's cells stand, and how large they are."""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt

from nonet.drawing.shapes import Label, Point, centre, shifted
from nonet.layout import Position
from nonet.messages import printable


class Lettering:
    """`under_labels` leaves the top of each cell free for the totals of cages."""

    def __init__(self, symbols: Sequence[str], under_labels: bool, is_large: bool = False) -> None:
        self._symbols = ["", *map(printable, symbols)]
        self._longest = len(self._symbols[-1])
        self._under_labels = under_labels
        self._size = min(0.62, 1.1 / self._longest) * (0.92 if under_labels else 1.15 if is_large else 1)
        self._across = isqrt(len(symbols) - 1) + 1
        self._last_row = (len(symbols) - 1) // self._across
        self.pitch = (0.62 if under_labels else 0.84) / self._across
        """From one candidate to the next."""

    def digit(self, cell: Position, digit: int, colour: str, *, bold: bool = False) -> Label:
        return Label(self._middle(cell), self._symbols[digit], self._size, colour, bold)

    def candidate(self, cell: Position, digit: int, colour: str) -> Label:
        size = self.pitch * min(0.95, 1.5 / self._longest)
        return Label(self.spot(cell, digit), self._symbols[digit], size, colour)

    def spot(self, cell: Position, digit: int) -> Point:
        """The middle of a candidate."""
        row, column = divmod(digit - 1, self._across)
        offset = column - (self._across - 1) / 2, row - self._last_row / 2 + 0.2 * self._under_labels
        return shifted(self._middle(cell), offset, self.pitch)

    def _middle(self, cell: Position) -> Point:
        return shifted(centre(cell), (0, 0.05 * self._under_labels))

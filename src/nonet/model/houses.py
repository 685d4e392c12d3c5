"""The part of a Model that has no constraints: each cell's digits, and where digits may not repeat."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations

from nonet.board import Board
from nonet.masks import mask_of


class HouseModel:
    """A board's givens, pencilmarks and houses, over cell indices. It knows nothing of the board's rules.

    `check` is called often, and may raise to stop the work.
    """

    def __init__(self, board: Board, check: Callable[[], None]) -> None:
        self.check = check
        self.layout = board.layout.base
        self.digit_count = size = board.size
        self.every_digit = (1 << size) - 1
        self.givens = board.cells
        marks = enumerate(board.candidates or ())
        self.pencilmarks = [(cell, mask_of(allowed, size)) for cell, allowed in marks if allowed is not None]
        """Each restricted cell, with its mask."""
        self.groups: list[Sequence[int]] = []
        """The cells in which rules forbid repeats, beyond the houses of `layout`."""

    @cached_property
    def masks(self) -> list[int]:
        """The digits that each cell may hold, by its own given and pencilmarks."""
        masks = [1 << digit >> 1 or self.every_digit for digit in self.givens]
        for cell, mask in self.pencilmarks:
            masks[cell] &= mask
        return masks

    @property
    def houses(self) -> list[Sequence[int]]:
        """The layout's houses, then the groups."""
        return [*self.layout.house_indices, *self.groups]

    @cached_property
    def houses_of(self) -> Sequence[tuple[int, ...]]:
        """For each cell, its numbers in `houses`."""
        numbers = list(self.layout.houses_of)
        for number, group in enumerate(self.groups, len(self.layout.houses)):
            for cell in group:
                numbers[cell] += (number,)
        return numbers

    @cached_property
    def full_houses(self) -> list[Sequence[int]]:
        return [house for house in self.houses if len(house) == self.digit_count]

    @cached_property
    def peers(self) -> Sequence[frozenset[int]]:
        """For each cell, those that must differ from it."""
        peers = list(self.layout.peers)
        for group in self.groups:
            for cell in group:
                peers[cell] = peers[cell].union(group) - {cell}
        return peers

    def differ(self, first: int, second: int) -> bool:
        """Whether two cells share a house. On a large board this is far cheaper than `peers`."""
        return first != second and not {*self.houses_of[first]}.isdisjoint(self.houses_of[second])

    def all_differ(self, cells: Sequence[int]) -> bool:
        return len(cells) <= self.digit_count and all(self.differ(*pair) for pair in combinations(cells, 2))

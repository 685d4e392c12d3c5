"""The grid as the variant techniques read it, and what they find in it.

A set of candidates is one integer: the set of cells for digit 1, then that for digit 2, and so on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from nonet.board import Board
from nonet.masks import mask_digits
from nonet.techniques.grid import Finding, Mark, SolvingGrid, bit, cell_set, members
from nonet.techniques.variants.cases import Marks


class Lead(NamedTuple):
    """An instance of a technique, not yet in words. Rating a puzzle never needs those."""

    name: str
    gone: int
    """The candidates that it removes."""
    placements: Sequence[Mark]
    tell: Callable[[Lead], Finding]
    effort: int = 0
    """How much there is to take in, such as the number of combinations."""
    grounds: int = -1
    """The candidates whose removal, or placement, it may rest on."""
    surcharge: int = 0


class VariantGrid(SolvingGrid):
    def __init__(
        self, board: Board, check: Callable[[], None] = lambda: None, *, is_unique: bool = False
    ) -> None:
        super().__init__(board, check, is_unique=is_unique)
        self.board, self.stride = board, len(self.masks)
        self.every_digit = self.model.every_digit
        self.shift = self.layout.lowest_digit - 1
        """A digit's face value less its rank."""
        self._each_digit = sum(1 << self.stride * place for place in range(board.size))
        self._live: int | None = None

    @property
    def live(self) -> int:
        """The candidates of the unsolved cells."""
        if self._live is None:
            self._live = sum(self.candidates(self.places[digit], digit) for digit in self.all_digits)
        return self._live

    def keep(self, cell: int, mask: int) -> None:
        self._live = None
        super().keep(cell, mask)

    def place(self, cell: int) -> list[int]:
        self._live = None
        return super().place(cell)

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """Whatever is done to the grid in this block is undone at its end."""
        saved = vars(self).copy()
        self.masks, self.digits, self.places, self.missing = (
            [*each] for each in (self.masks, self.digits, self.places, self.missing)
        )
        self.open_cells = [[*cells] for cells in self.open_cells]
        try:
            yield
        finally:
            vars(self).update(saved)

    def placed_in(self, cells: int) -> int:
        """The digits that are placed in these cells, as candidates."""
        return self.bits_of((cell, self.digits[cell]) for cell in members(cells & ~self.unsolved))

    def candidates(self, cells: int, digit: int | None = None) -> int:
        """This digit in these cells, or every digit."""
        return cells * self._each_digit if digit is None else cells << self.stride * (digit - 1)

    def cells_with(self, candidates: int, digit: int | None = None) -> int:
        """The unsolved cells that have this digit among the candidates, or any digit."""
        if digit is not None:
            return candidates >> self.stride * (digit - 1) & self.unsolved
        cells = 0
        while candidates:
            cells |= candidates
            candidates >>= self.stride
        return cells & self.unsolved

    def listing(self, candidates: int) -> list[Mark]:
        return sorted((place % self.stride, place // self.stride + 1) for place in members(candidates))

    def bits_of(self, marks: Iterable[Mark]) -> int:
        return sum(1 << self.stride * (digit - 1) + cell for cell, digit in {*marks})

    def marks_of(self, cells: Iterable[int]) -> Marks:
        return {cell: self.masks[cell] for cell in cells if not self.digits[cell]}

    def outside(self, marks: Marks) -> int:
        """The live candidates of these cells that are not among the marks."""
        gone = 0
        for cell, mask in marks.items():
            for digit in mask_digits(self.masks[cell] & ~mask):
                gone |= 1 << self.stride * (digit - 1) + cell
        return gone & self.live

    def singles_after(self, gone: int) -> int:
        """The cells that lose some of these candidates, and are left with one."""
        left, once, twice = self.live & ~gone, 0, 0
        while left:
            twice |= once & left
            once |= left
            left >>= self.stride
        return once & ~twice & self.cells_with(gone)

    def eliminations(self, lead: Lead) -> list[Mark]:
        return [] if lead.placements else self.listing(lead.gone)

    def take(self, lead: Lead) -> None:
        for cell, digit in self.eliminations(lead):
            self.keep(cell, ~bit(digit))
        for cell, digit in lead.placements:
            self.enter(cell, digit)

    def lead(
        self, name: str, gone: int, cells: int, tell: Callable[[Lead], Finding], effort: int, marks: int = -1
    ) -> Lead:
        """A lead that removes these candidates. If that fills any of the `cells`, it does only that.

        `marks` are the cells whose marks it rests on, if not all.
        """
        filled = self.candidates(self.singles_after(gone) & cells)
        grounds = -1 if marks < 0 else self.candidates(marks) | filled
        if filled:
            return Lead(name, gone & filled, self.listing(filled & self.live & ~gone), tell, effort, grounds)
        return Lead(name, gone, (), tell, effort, grounds)

    def confining(
        self, name: str, held: Marks, tell: Callable[[Lead], Finding], effort: int, marks: int
    ) -> Lead:
        """A lead that holds cells to these digits. It fills those held to one, or else at most one cell."""
        gone = self.outside(held)
        filled = self.singles_after(gone)
        outright = filled & cell_set(cell for cell, mask in held.items() if mask.bit_count() == 1)
        return self.lead(name, gone, outright or filled & -filled, tell, effort, marks)

"""The candidates of each cell, and the deductions that need no search."""

from __future__ import annotations

from nonet.model.houses import HouseModel


class Contradiction(Exception):
    """The candidates admit no solution."""


class CandidateGrid:
    """A mask for each cell. A placed digit is in no mask of an open peer.

    Building one, or any deduction, may raise Contradiction.
    """

    def __init__(self, model: HouseModel) -> None:
        self.model = model
        self.masks = masks = model.masks.copy()
        self.digits = digits = list(model.givens)
        """The digit placed in each cell, or 0."""
        self.open_cells = [[cell for cell in house if not digits[cell]] for house in model.houses]
        """For each of the model's houses, its cells that are not placed."""
        self.missing: list[int] = []
        """For each house, the digits that are not placed in it."""
        for house, open_cells in zip(model.houses, self.open_cells, strict=True):
            model.check()
            held = sum([masks[cell] for cell in house if digits[cell]])
            if held.bit_count() + len(open_cells) != len(house):  # A repeat makes a carry.
                raise Contradiction
            self.missing.append(missing := model.every_digit ^ held)
            for cell in open_cells:
                masks[cell] &= missing
        if not all(masks):
            raise Contradiction

    def place(self, cell: int) -> list[int]:
        """Place the cell's one candidate, and return the peers that this leaves with one."""
        masks, bit, singles = self.masks, self.masks[cell], []
        self.digits[cell] = bit.bit_length()
        for number in self.model.houses_of[cell]:
            self.missing[number] ^= bit
            self.open_cells[number].remove(cell)
            for peer in self.open_cells[number]:
                if masks[peer] & bit:
                    left = masks[peer] = masks[peer] ^ bit
                    if not left:
                        raise Contradiction
                    if not left & (left - 1):
                        singles.append(peer)
        return singles

    def keep(self, cell: int, mask: int) -> None:
        """Strike out the cell's other candidates."""
        self.masks[cell] &= mask
        if not self.masks[cell]:
            raise Contradiction

    def place_singles(self) -> None:
        """Place naked and hidden singles until there are none."""
        digits, check = self.digits, self.model.check
        singles = [cell for cell, mask in enumerate(self.masks) if not (digits[cell] or mask & (mask - 1))]
        while singles or (singles := self._hidden_singles()):
            check()
            cell = singles.pop()
            if not digits[cell]:
                singles += self.place(cell)

    def _hidden_singles(self) -> list[int]:
        """Narrow each cell that is a digit's last place in a full house to that digit, and return those."""
        masks, singles = self.masks, []
        for cells, missing in zip(self.open_cells, self.missing, strict=True):
            if len(cells) != missing.bit_count():
                continue
            once = twice = 0
            for cell in cells:
                twice |= once & masks[cell]
                once |= masks[cell]
            if once != missing:
                raise Contradiction
            for cell in cells if (hidden := once & ~twice) else ():
                if bit := masks[cell] & hidden:
                    if bit & (bit - 1):
                        raise Contradiction
                    masks[cell] = bit
                    singles.append(cell)
        return singles

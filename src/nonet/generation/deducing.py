"""How far a person gets with the techniques up to some rating, on a draft that need not be unique."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.solvers.protocol import Digits
from nonet.techniques.grid import cell_set, members
from nonet.techniques.rating import GRADES
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.table import CLASSIC_TIERS, VARIANT_TIERS

EASY = GRADES["easy"][1]
_MOST_TOIL = 5
"""So many rounds of harder techniques without a digit count as stuck: dull to solve, and slow to try."""


class Deduction(VariantGrid):
    """A solve towards a known solution, which can be given digits and be taken back.

    Unlike a rating, it takes all that a technique sees at once. That is quicker, and ends in the same place.
    """

    def __init__(self, board: Board, solution: Digits, deadline: Deadline) -> None:
        super().__init__(board, deadline.check)
        self._solution = solution
        self._techniques = [
            each for tier in (CLASSIC_TIERS if self.has_only_houses else VARIANT_TIERS) for each in tier
        ]
        self._toil = 0
        self.hardest = 0.0
        """The rating of the hardest technique so far."""

    def give(self, cells: Iterable[int]) -> None:
        for cell in cells:
            self.enter(cell, self._solution[cell])

    def stuck(self, ceiling: float, cells: Iterable[int] | None = None) -> list[int]:
        """Go on until these cells, by default all, are filled. Gives those that cannot be."""
        self._toil = 0
        wanted = cell_set(range(len(self._solution)) if cells is None else cells)
        while self.unsolved & wanted and self._advance(ceiling if self._toil < _MOST_TOIL else EASY):
            pass
        return members(self.unsolved & wanted)

    def bookmark(self) -> Callable[[], None]:
        """A function that comes back here, once. The techniques' memos hold, as the solution is the same."""
        lists = self.masks[:], self.digits[:], self.missing[:], self.places[:]
        open_cells, unsolved, hardest = [cells[:] for cells in self.open_cells], self.unsolved, self.hardest

        def come_back() -> None:
            self.masks, self.digits, self.missing, self.places = lists
            self.open_cells, self.unsolved, self.hardest, self._live = open_cells, unsolved, hardest, None

        return come_back

    def _advance(self, ceiling: float) -> bool:
        for technique in self._techniques:
            if (spare := round(10 * (ceiling - technique.rating))) >= 0:
                self.check()
                if leads := [lead for lead in technique.find(self) if lead.surcharge <= spare]:
                    self.hardest = max(self.hardest, technique.rating)
                    unsolved = self.unsolved
                    for lead in leads:
                        self.take(lead)
                    self._toil = (self._toil + (technique.rating > EASY)) * (unsolved == self.unsolved)
                    return True
        return False

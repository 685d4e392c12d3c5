"""How far a person gets with the techniques up to some rating, on a draft that need not be unique."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.generation.recipes import Recipe
from nonet.generation.seeds import SeededRandom
from nonet.generation.symmetry import Orbit
from nonet.rules import Arrow
from nonet.solvers.protocol import Digits, Prober
from nonet.techniques.grid import cell_set, members
from nonet.techniques.rating import GRADES
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.table import CLASSIC_TIERS, VARIANT_TIERS

EASY, MEDIUM, HARD = (GRADES[grade][1] for grade in ("easy", "medium", "hard"))
_HARD_ROUNDS, _EXPERT_ROUNDS = 4, 12
"""Rounds of techniques above medium are slow, and a solve that has had so many seldom ends."""


class Deduction(VariantGrid):
    """A solve towards a known solution, which can be given digits and be taken back.

    Unlike a rating, it takes all that a technique sees at once. That is quicker, and ends in the same place.
    """

    def __init__(self, board: Board, solution: Digits, deadline: Deadline) -> None:
        super().__init__(board, deadline.check)
        self.solution = solution
        self._techniques = [
            each for tier in (CLASSIC_TIERS if self.has_only_houses else VARIANT_TIERS) for each in tier
        ]
        self.hardest = 0.0
        """The rating of the hardest technique so far."""

    def give(self, cells: Iterable[int]) -> None:
        for cell in cells:
            self.enter(cell, self.solution[cell])

    def stuck(self, ceiling: float, cells: Iterable[int] | None = None) -> list[int]:
        """Go on until these cells, by default all, are filled. Gives those that cannot be."""
        rounds_left = _HARD_ROUNDS if ceiling <= HARD else _EXPERT_ROUNDS
        wanted = cell_set(range(len(self.solution)) if cells is None else cells)
        while self.unsolved & wanted and (rating := self._advance(ceiling if rounds_left else MEDIUM)):
            self.hardest = max(self.hardest, rating)
            rounds_left -= rating > MEDIUM
        return members(self.unsolved & wanted)

    def bookmark(self) -> Callable[[], None]:
        """A function that comes back here. The techniques' memos hold, as the solution is the same."""
        lists = self.masks[:], self.digits[:], self.missing[:], self.places[:]
        open_cells, unsolved, hardest = [cells[:] for cells in self.open_cells], self.unsolved, self.hardest

        def come_back() -> None:
            self.masks, self.digits, self.missing, self.places = map(list, lists)
            self.open_cells = [*map(list, open_cells)]
            self.unsolved, self.hardest, self._live = unsolved, hardest, None

        return come_back

    def _advance(self, ceiling: float) -> float | None:
        """Take all that the easiest fruitful technique sees, and give its rating."""
        for technique in self._techniques:
            if (spare := round(10 * (ceiling - technique.rating))) >= 0:
                self.check()
                if leads := [lead for lead in technique.find(self) if lead.surcharge <= spare]:
                    for lead in leads:
                        self.take(lead)
                    return technique.rating
        return None


def with_few_givens(
    solve: Deduction, prober: Prober, recipe: Recipe, floor: float, ceiling: float, rng: SeededRandom
) -> tuple[Board, float] | None:
    """The solve's board with givens that get it through, and a rating that it is then known to reach.

    None if that takes another number of givens than the recipe has.
    """
    solution, easy = solve.solution, min(ceiling, EASY)

    def only(cells: Collection[int]) -> Digits:
        return [digit * (index in cells) for index, digit in enumerate(solution)]

    def can_go(orbit: Orbit, come_back: Callable[[], None], ceiling: float) -> bool:
        others = givens.difference(orbit)
        if len(others) < recipe.floor:
            return False
        # A solver finds a second solution far sooner than the harder techniques give up.
        if ceiling > easy and any(prober.avoiding(only(others), index, [solution[index]]) for index in orbit):
            return False
        come_back()
        solve.give(others)
        return not solve.stuck(ceiling, orbit)

    added = _add_givens(solve, recipe.orbits, easy, rng)
    givens, hardest = {index for orbit, _ in added for index in orbit}, solve.hardest
    # The last goes first, so that each can be tried from where the solve stood when it was added.
    for orbit, come_back in reversed(added):
        if can_go(orbit, come_back, easy):
            givens.difference_update(orbit)
    for orbit, _ in reversed(added) if ceiling > easy else ():
        if hardest >= floor > MEDIUM:  # Such steps are slow to try.
            break
        if orbit[0] in givens and can_go(orbit, added[0][1], ceiling):
            givens.difference_update(orbit)
            hardest = max(hardest, solve.hardest)
    for orbit in rng.shuffled(recipe.orbits):
        if len(givens.union(orbit)) <= recipe.floor:
            givens.update(orbit)
    return (solve.board.with_cells(only(givens)), hardest) if recipe.clues in (None, len(givens)) else None


def _add_givens(
    solve: Deduction, orbits: Sequence[Orbit], ceiling: float, rng: SeededRandom
) -> list[tuple[Orbit, Callable[[], None]]]:
    """Finish the solve, with a given wherever it gets stuck. Gives each, with the way back to before it."""
    orbit_of = {index: orbit for orbit in orbits for index in orbit}
    layout, rules = solve.layout, solve.board.rules
    # A given says most on a clue, but would hide the head of an arrow.
    worth = {cell: 3 for rule in rules for cell in getattr(rule, "cells", ())}
    worth |= {rule.cells[-1]: -layout.digit_count for rule in rules if isinstance(rule, Arrow)}

    def appeal(index: int) -> float:
        return solve.masks[index].bit_count() + worth.get(layout.positions[index], 0) + 2 * rng.fraction()

    added = []
    while stuck := solve.stuck(ceiling):
        added.append((orbit := orbit_of[max(stuck, key=appeal)], solve.bookmark()))
        solve.give(orbit)
    return added

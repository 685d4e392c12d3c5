"""Which of the things that can be seen a player would do next."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from math import inf
from typing import NamedTuple

from nonet.techniques.step import Step
from nonet.techniques.variants.grid import Lead, VariantGrid

_HARDEST_AT_A_GLANCE = 2.5


class Technique(NamedTuple):
    rating: float
    find: Callable[[VariantGrid], Iterator[Lead]]
    names: Sequence[str]
    """Those that its leads can have."""
    is_ranked: bool = False
    """Whether it yields its best lead first, so that the others need not be looked for."""


Tier = Sequence[Technique]


class Choice(NamedTuple):
    lead: Lead
    rating: float

    @property
    def technique(self) -> str:
        return self.lead.name

    def step(self, grid: VariantGrid) -> Step:
        """The choice in words. The grid must not have changed since."""
        return self.lead.tell(self.lead).step(grid, self.technique, self.rating)


def easiest(
    grid: VariantGrid,
    tiers: Sequence[Tier],
    known: Collection[str] | None,
    *,
    above: float = 0,
    up_to: float = inf,
) -> Choice | None:
    """From the first tier that has anything: the first placement, or else the most promising elimination.

    Only tiers that begin within the two ratings are tried, and only the `known` techniques.
    """
    for tier in tiers:
        choices = []
        for technique in tier if above < tier[0].rating <= up_to else ():
            for choice in islice(_choices(grid, technique, known), 1 if technique.is_ranked else None):
                if choice.lead.placements:
                    return choice
                choices.append(choice)
        if choices:
            return max(choices, key=partial(_promise, grid))
    return None


def placing(
    cell: int, grid: VariantGrid, tiers: Sequence[Tier], known: Collection[str] | None
) -> Choice | None:
    """A simple step that fills this very cell."""
    simple = (each for tier in tiers for each in tier if each.rating <= _HARDEST_AT_A_GLANCE)
    choices = (choice for technique in simple for choice in _choices(grid, technique, known))
    return next((choice for choice in choices if cell in dict(choice.lead.placements)), None)


def _choices(grid: VariantGrid, technique: Technique, known: Collection[str] | None) -> Iterator[Choice]:
    grid.check()
    if known is None or any(name in known for name in technique.names):
        for lead in technique.find(grid):
            if known is None or lead.name in known:
                yield Choice(lead, round(technique.rating + lead.surcharge / 10, 1))


def _promise(grid: VariantGrid, choice: Choice) -> tuple[bool, float]:
    """Whether a digit follows, and then how much is removed for the trouble."""
    gone = choice.lead.gone
    return _leaves_a_single(grid, gone), gone.bit_count() / (choice.lead.effort + 1) / choice.rating**2


def _leaves_a_single(grid: VariantGrid, gone: int) -> bool:
    if grid.singles_after(gone):
        return True
    for digit in grid.all_digits:
        if lost := grid.cells_with(gone, digit):
            places = grid.places[digit] & ~lost
            if any(unit.cells & lost and (unit.cells & places).bit_count() == 1 for unit in grid.full_units):
                return True
    return False

"""Which of the things that can be seen a player would do next."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from math import inf
from typing import NamedTuple

from nonet.techniques.step import Step
from nonet.techniques.variants.grid import Lead, VariantGrid

SIMPLE = 2.5
"""The hardest rating of what a player sees without studying the grid."""


class Technique(NamedTuple):
    rating: float
    find: Callable[[VariantGrid], Iterator[Lead]]
    names: Sequence[str]
    """Those that its leads can have."""
    is_ranked: bool = False
    """Whether it yields its best lead first, so that the others need not be looked for."""


Tier = Sequence[Technique]
Known = Mapping[str, float]
"""The techniques that a player knows, each with the rating up to which they do."""


class Choice(NamedTuple):
    lead: Lead
    rating: float

    @property
    def technique(self) -> str:
        return self.lead.name

    def is_among(self, known: Known) -> bool:
        return self.rating <= known.get(self.technique, 0)

    def step(self, grid: VariantGrid) -> Step:
        """The choice in words. The grid must not have changed since."""
        return self.lead.tell(self.lead).step(grid, self.technique, self.rating)


def easiest(
    grid: VariantGrid,
    tiers: Sequence[Tier],
    known: Known | None,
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


def needed_for_the_last(grid: VariantGrid, run: Iterable[Choice]) -> list[Choice]:
    """Take each choice that the run comes up with, and then undo them all.

    If the last one fills a cell, the result is only those that it rests on. Otherwise it is all of them.
    """
    changes = []
    with grid.looking_ahead():
        for choice in run:
            before = grid.live
            grid.take(choice.lead)
            changes.append((choice, before ^ grid.live))
    kept: list[Choice] = []
    needed = 0 if changes and changes[-1][0].lead.placements else -1
    for choice, changed in reversed(changes):
        if changed & needed or not kept:
            kept.append(choice)
            needed |= choice.lead.grounds
    return kept[::-1]


def placing(cell: int, grid: VariantGrid, tiers: Sequence[Tier], known: Known | None) -> Choice | None:
    """A simple step that fills this very cell."""
    simple = (each for tier in tiers for each in tier if each.rating <= SIMPLE)
    choices = (choice for technique in simple for choice in _choices(grid, technique, known))
    return next((choice for choice in choices if cell in dict(choice.lead.placements)), None)


def _choices(grid: VariantGrid, technique: Technique, known: Known | None) -> Iterator[Choice]:
    grid.check()
    if known is None or any(technique.rating <= known.get(name, 0) for name in technique.names):
        for lead in technique.find(grid):
            choice = Choice(lead, round(technique.rating + lead.surcharge / 10, 1))
            if known is None or choice.is_among(known):
                yield choice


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

"""Cells with distinct digits that together hold one of some sets.

Each set gets a selector, and each digit a literal for "it is somewhere in these cells". A solver then learns
about sets and digits, whatever their order in the cells, and that is what makes hard killers tractable.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from nonet.encodings.rules.constraint import Consequence, Masks
from nonet.encodings.rules.gates import Gates
from nonet.geometry import mask_digits


class Cage(Consequence):
    """That the digits are distinct has to be stated elsewhere."""

    def __init__(self, cells: Sequence[int], sets: Sequence[int]) -> None:
        self.cells = cells
        self._sets = sets

    def narrowed(self, masks: Masks) -> Masks | None:
        narrowed = [0] * len(masks)
        fitting = []
        self.needed = -1
        for digits in self._sets:
            if (arrangement := _arranged(digits, masks)) is not None:
                narrowed = list(map(or_, narrowed, arrangement))
                fitting.append(digits)
                self.needed &= digits
        self._sets = fitting
        return narrowed if fitting else None

    def write(self, gates: Gates, unless: Sequence[int] = ()) -> None:
        for digits, selector in select_set(gates, self.cells, self._sets, unless).items():
            for cell in self.cells if selector != gates.true else ():
                if gates.mask(cell) & ~digits:
                    gates.add((-selector, *gates.choices(cell, digits)))


def select_set(
    gates: Gates, cells: Sequence[int], sets: Iterable[int], unless: Sequence[int] = ()
) -> dict[int, int]:
    """Have the cells hold one of the sets, and return the selector of each that they can hold."""
    masks = [gates.mask(cell) for cell in cells]
    possible = reduce(or_, masks, 0)
    fitting = [digits for digits in sets if not digits & ~possible and all(map(digits.__and__, masks))]
    selectors = {digits: gates.selector() if unless or len(fitting) > 1 else gates.true for digits in fitting}
    gates.add((*unless, *selectors.values()))
    for digit in mask_digits(possible) if selectors else ():
        present = gates.any_of(gates.places(cells, digit))
        having, lacking = [], []
        for digits, selector in selectors.items():
            if digits >> (digit - 1) & 1:
                having.append(selector)
                gates.add((-selector, present))
            else:
                lacking.append(selector)
                gates.add((-selector, -present))
        if lacking:
            gates.add((*unless, -present, *having))
        if having:
            gates.add((*unless, present, *lacking))
    return selectors


def _arranged(digits: int, masks: Masks) -> list[int] | None:
    """What each cell may hold of this set, after one round of singles within it."""
    once = twice = placed = 0
    for mask in masks:
        mask &= digits
        if not mask & (mask - 1):
            if not mask or mask & placed:
                return None
            placed |= mask
        twice |= once & mask
        once |= mask
    if once != digits:
        return None
    hidden, unplaced = once & ~twice, digits & ~placed
    return [mask & hidden or mask & unplaced or mask & digits for mask in masks]

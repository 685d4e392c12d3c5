"""DigitSet: cells with distinct digits that together hold one of some sets.

Each set gets a selector, and each digit a literal for "it is somewhere in these cells". A solver then learns
about sets and digits, whatever their order in the cells, and that is what makes hard killers tractable.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from nonet.encodings.rules.gates import Gates
from nonet.masks import mask_digits
from nonet.model.constraints import DigitSet


def write_digit_set(gates: Gates, constraint: DigitSet, unless: Sequence[int]) -> None:
    if (left := gates.what_is_left(constraint)) is None:
        gates.add(unless)
        return
    for digits, selector in select_set(gates, left.cells, left.sets, unless).items():
        for cell in left.cells if selector != gates.true else ():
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

"""The ways in which a clue's open cells can still be filled, such as the combinations of a cage."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from nonet.masks import mask_digits
from nonet.techniques.grid import bit, cell_set, members

Marks = dict[int, int]
"""A mask for each of some open cells."""

_MOST_CELLS_MATCHED = 9
"""Matching cells to digits takes time that doubles with each."""


class Part(NamedTuple):
    """Each of these digits is in one of these cells."""

    cells: tuple[int, ...]
    digits: int


class Case(NamedTuple):
    parts: Sequence[Part]
    marks: Marks
    """What each open cell of the clue may then hold."""

    def places(self) -> list[tuple[int, int]]:
        """Each digit that the case needs in an open cell, with the set of cells in which it can be."""
        return [
            (digit, places)
            for cells, digits in self.parts
            for digit in mask_digits(digits)
            if (places := cell_set(cell for cell in cells if self.marks.get(cell, 0) & bit(digit)))
        ]


def settled(parts: Sequence[Part], marks: Marks, peers: Sequence[int]) -> Case | None:
    """The case in which each part holds exactly its digits, or None if the marks do not allow that."""
    case, everywhere = Case(parts, dict(marks)), cell_set(marks)
    left, has_changed = case.marks, True
    while has_changed:
        for cells, digits in parts:
            if (own := arranged(digits, tuple([left[cell] & digits for cell in cells]))) is None:
                return None
            left.update(zip(cells, own, strict=True))
        has_changed = False
        for digit, places in case.places() if len(parts) > 1 else ():
            for cell in members(seeing(places, peers) & everywhere):
                if left[cell] & bit(digit):
                    left[cell], has_changed = left[cell] ^ bit(digit), True
    return case if all(left.values()) else None


def with_digit(marks: Marks, cell: int, digit: int, peers: Sequence[int]) -> Marks | None:
    """The marks once the cell holds this one-digit mask, or None if that empties another."""
    left = {other: mask & ~digit if peers[cell] >> other & 1 else mask for other, mask in marks.items()}
    return left | {cell: digit} if all(left.values()) else None


def way(digits: Marks) -> Case:
    """The case in which each cell has its one digit."""
    return Case([Part((cell,), mask) for cell, mask in digits.items()], digits)


def merged(cases: Sequence[Case]) -> Marks:
    """What each cell holds in some case."""
    return {cell: union(case.marks[cell] for case in cases) for cell in cases[0].marks}


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def seeing(cells: int, peers: Sequence[int]) -> int:
    """The cells that see all of these."""
    common = -1
    for cell in members(cells):
        common &= peers[cell]
    return common if cells else 0


def cliques(cells: Iterable[int], peers: Sequence[int]) -> list[tuple[int, ...]]:
    """The cells in few groups, each of cells that see one another."""
    groups, waiting = [], list(cells)
    while waiting:
        largest: list[int] = []
        for start in range(len(waiting)):
            group, common = [], -1
            for cell in waiting[start:] if len(waiting) - start > len(largest) else ():
                if common >> cell & 1:
                    group.append(cell)
                    common &= peers[cell]
            largest = max(largest, group, key=len)
        groups.append(tuple(largest))
        waiting = [cell for cell in waiting if cell not in largest]
    return groups


@lru_cache(maxsize=1 << 15)
def arranged(digits: int, masks: tuple[int, ...]) -> tuple[int, ...] | None:
    """What each cell holds in some arrangement of the digits, one to a cell. None if there is none."""
    if union(masks) != digits or not all(masks):
        return None
    if not 0 < len(masks) <= _MOST_CELLS_MATCHED or min(masks) == digits:
        return masks
    options = [[*map(bit, mask_digits(mask))] for mask in masks]
    used = [{0}]
    for bits in options[:-1]:
        used.append({some | one for some in used[-1] for one in bits if not some & one})
    wanted, left = {digits}, []
    for bits, before in zip(reversed(options), reversed(used), strict=True):
        moves = [(some ^ one, one) for some in wanted for one in bits if some & one and some ^ one in before]
        wanted = {some for some, _ in moves}
        left.append(union(one for _, one in moves))
    return tuple(reversed(left)) if wanted else None

"""The open candidates of a board as NumPy arrays, for methods that treat them all at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nonet.layout import Layout
from nonet.limits import check_candidates
from nonet.model.model import Model

Integers = NDArray[np.signedinteger[Any]]


class HouseKeys(NamedTuple):
    """The candidates that lie in some houses which share no cell."""

    members: Integers | slice
    keys: Integers
    """For each member, a number that is equal where house and digit are."""
    are_full: bool


class CandidateArrays(NamedTuple):
    """Candidate `k` is digit `digits[k] + 1` in cell `indices[k]`, sorted by cell and then by digit."""

    layout: Layout
    decided: Integers
    """For each cell, its digit, or 0 if it is open."""
    indices: Integers
    digits: Integers

    def house_keys(self) -> Iterator[HouseKeys]:
        """Every house once. On a square board these are the rows, the columns and the boxes."""
        for house_of, are_full in _disjoint_houses(self.layout):
            houses = house_of[self.indices]
            members = slice(None) if house_of.min() >= 0 else np.flatnonzero(houses >= 0)
            yield HouseKeys(members, (houses * self.layout.digit_count + self.digits)[members], are_full)

    def filled(self, chosen: Integers) -> list[int]:
        """The cells of the grid in which these candidates are placed."""
        cells = self.decided.copy()
        cells[self.indices[chosen]] = self.digits[chosen] + 1
        grid: list[int] = cells.tolist()
        return grid


def every_candidate(layout: Layout) -> CandidateArrays:
    """Every digit in every cell."""
    cells, size = len(layout.positions), layout.digit_count
    indices, digits = np.divmod(np.arange(cells * size, dtype=np.int32), size)
    return CandidateArrays(layout, np.zeros(cells, np.int32), indices, digits)


def open_candidates(model: Model) -> CandidateArrays | None:
    """What propagation leaves open, or None if it shows that there is no solution."""
    masks = model.reduced_masks()
    return None if masks is None else _from_masks(model.layout, masks)


def _from_masks(layout: Layout, masks: Sequence[int]) -> CandidateArrays:
    decided = np.array([0 if mask & (mask - 1) else mask.bit_length() for mask in masks], np.int32)
    open_cells = np.flatnonzero(decided == 0).astype(np.int32)
    open_masks = [masks[cell] for cell in open_cells.tolist()]
    check_candidates(sum(map(int.bit_count, open_masks)))
    width = (layout.digit_count + 7) // 8
    packed = np.frombuffer(b"".join([mask.to_bytes(width, "little") for mask in open_masks]), np.uint8)
    rows, digits = np.divmod(np.flatnonzero(np.unpackbits(packed, bitorder="little")), 8 * width)
    return CandidateArrays(layout, decided, open_cells[rows], digits.astype(np.int32))


@lru_cache(maxsize=16)
def _disjoint_houses(layout: Layout) -> list[tuple[Integers, bool]]:
    """Families of houses that share no cell: each cell's house or -1, and whether the houses are full."""
    families: list[tuple[Integers, bool]] = []
    for house in layout.houses:
        cells, is_full = list(house.indices), len(house.indices) == layout.digit_count
        free = (
            house_of for house_of, are_full in families if are_full == is_full and house_of[cells].max() < 0
        )
        if (house_of := next(free, None)) is None:
            families.append((house_of := np.full(len(layout.positions), -1, np.int32), is_full))
        house_of[cells] = house_of.max() + 1
    return families

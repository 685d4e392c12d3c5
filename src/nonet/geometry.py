"""Rows, columns and boxes.

A *position* is `(row, column)` from 0. An *index* is `row * size + column`.
A *unit* is a row, a column or a box: a group of cells that holds every digit once.
"""

from __future__ import annotations

from functools import lru_cache
from math import isqrt

Position = tuple[int, int]
Box = tuple[int, int]
"""The shape of a box: `(rows, columns)`."""

MAX_SIZE = 256


@lru_cache(maxsize=16)
def default_box(size: int) -> Box:
    """The squarest box for this side, wider than tall. For a prime side that is a whole row."""
    height = max(rows for rows in range(1, isqrt(size) + 1) if size % rows == 0)
    return height, size // height


def can_transpose(box: Box) -> bool:
    """Whether swapping rows with columns leaves the units as they are."""
    return box[0] == box[1] or 1 in box


def cell_name(position: Position) -> str:
    """How messages name a cell: `(0, 2)` is `r1c3`."""
    return f"r{position[0] + 1}c{position[1] + 1}"


@lru_cache(maxsize=16)
def units(box: Box) -> tuple[tuple[int, ...], ...]:
    """The indices in each unit: all rows, all columns, then all boxes unless those are mere lines."""
    height, width = box
    size = height * width
    rows = [tuple(range(row * size, (row + 1) * size)) for row in range(size)]
    columns = list(zip(*rows, strict=True))
    if 1 in box:
        return (*rows, *columns)
    boxes = [
        tuple(index for row in rows[top : top + height] for index in row[left : left + width])
        for top in range(0, size, height)
        for left in range(0, size, width)
    ]
    return (*rows, *columns, *boxes)


@lru_cache(maxsize=16)
def units_of_cells(box: Box) -> tuple[tuple[int, ...], ...]:
    """For each cell, which of `units(box)` it lies in."""
    membership: list[list[int]] = [[] for _ in range((box[0] * box[1]) ** 2)]
    for number, unit in enumerate(units(box)):
        for index in unit:
            membership[index].append(number)
    return tuple(map(tuple, membership))


def unit_name(number: int, size: int) -> str:
    """How messages name one of `units`: `column 3`."""
    kind, ordinal = divmod(number, size)
    return f"{('row', 'column', 'box')[kind]} {ordinal + 1}"


@lru_cache(maxsize=16)
def digits_up_to(size: int) -> frozenset[int]:
    """What a cell may hold, with 0 for empty."""
    return frozenset(range(size + 1))


def digit_mask(digits: frozenset[int] | range) -> int:
    """A set of digits as bits: digit 1 is the lowest."""
    return sum(1 << (digit - 1) for digit in digits)


def mask_digits(mask: int) -> list[int]:
    """The digits in a mask, rising."""
    digits = []
    while mask:
        lowest = mask & -mask
        digits.append(lowest.bit_length())
        mask ^= lowest
    return digits

"""Sets of digits as bit masks, with digit 1 in the lowest bit."""

from __future__ import annotations

from collections.abc import Iterable


def mask_of(digits: Iterable[int], digit_count: int) -> int:
    """The mask of those digits that exist on a board with this many."""
    mask = 0
    for digit in digits:
        if 1 <= digit <= digit_count:
            mask |= 1 << (int(digit) - 1)
    return mask


def mask_digits(mask: int) -> list[int]:
    """The digits in a mask, rising."""
    digits = []
    while mask:
        lowest = mask & -mask
        digits.append(lowest.bit_length())
        mask ^= lowest
    return digits

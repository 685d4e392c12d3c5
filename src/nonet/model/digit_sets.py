"""Sets of distinct digits, as masks whose lowest bit is digit 1."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from nonet.masks import mask_digits, mask_of

MOST_SETS = 600
"""Beyond this many sets of digits for one sum, stating it by partial sums is cheaper."""


def masks_of(sets: Iterable[Collection[int]], count: int, size: int) -> Sequence[int]:
    """The masks of those sets that `count` cells of a board of this size can hold."""
    return _masks_of(tuple(map(frozenset, sets)), count, size)


@lru_cache(maxsize=64)
def _masks_of(sets: tuple[frozenset[int], ...], count: int, size: int) -> Sequence[int]:
    whole = {mask_of(digits, size) for digits in sets if len(digits) == count}
    return tuple(sorted(mask for mask in whole if mask.bit_count() == count))


@lru_cache(maxsize=8192)
def sets_with_total(available: int, count: int, total: int) -> tuple[int, ...] | None:
    """Every choice of `count` of the available digits with this total, or None if there are too many."""
    digits = mask_digits(available)
    # Bit t of totals[k][n] says that n of the first k digits can add up to t, so no branch is a dead end.
    totals = [[1] + [0] * count]
    for digit in digits:
        last = totals[-1]
        totals.append([1, *(last[n + 1] | last[n] << digit for n in range(count))])

    def choices(first: int, count: int, total: int) -> Iterator[int]:
        if total < 0 or not totals[first][count] >> total & 1:
            return
        if not count:
            yield 0
            return
        for place in range(first):
            for rest in choices(place, count - 1, total - digits[place]):
                yield rest | 1 << (digits[place] - 1)

    found = tuple(islice(choices(len(digits), count, total), MOST_SETS + 1))
    return found if len(found) <= MOST_SETS else None

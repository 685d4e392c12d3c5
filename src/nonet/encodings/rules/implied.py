"""Sums that follow from several others, and that a solver would take very long to find.

Little killers side by side may each have room for their total, and yet together need more high digits than
the boxes that they cross can give. Their joint sum, split by boxes, shows that at once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

from nonet.geometry import Box, units_of_cells

_MOST_SUMS = 40
"""Joining takes time that grows with the cube of their number."""
_TIGHTENING = 0.7
"""A joint sum is worth its clauses if it has less than this share of the slack of its members."""


class Total(NamedTuple):
    cells: frozenset[int]
    total: int


def joint_sums(sums: Sequence[Total], box: Box) -> list[Total]:
    """Join sums without common cells, those that crowd each other most first."""
    if len(sums) > _MOST_SUMS:
        return []
    slack_apart = {part: _slack(part, box) for part in sums}
    slacks = dict(slack_apart)

    @cache
    def joined(first: Total, second: Total) -> tuple[int, Total]:
        whole = Total(first.cells | second.cells, first.total + second.total)
        return slacks[first] + slacks[second] - _slack(whole, box), whole

    while pairs := [pair for pair in combinations(slacks, 2) if pair[0].cells.isdisjoint(pair[1].cells)]:
        first, second = max(pairs, key=lambda pair: joined(*pair)[0])
        gain, whole = joined(first, second)
        if gain <= 0:
            break
        slack_apart[whole] = slack_apart[first] + slack_apart[second]
        slacks[whole] = slacks.pop(first) + slacks.pop(second) - gain
    return [whole for whole, slack in slacks.items() if slack < _TIGHTENING * slack_apart[whole]]


def _slack(part: Total, box: Box) -> int:
    """How far the total is from the least or the most that distinct digits in rows, columns or boxes give."""
    size, count = box[0] * box[1], len(part.cells)
    units_by_kind = zip(*(units_of_cells(box)[cell] for cell in part.cells), strict=True)
    crowding = max(sum(comb(shared, 2) for shared in Counter(units).values()) for units in units_by_kind)
    return min(part.total - count, count * size - part.total) - crowding

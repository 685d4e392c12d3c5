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

from nonet.layout import Layout
from nonet.model.constraints import Constraint, Linear
from nonet.model.model import Model
from nonet.model.tightening import tightened

_MOST_SUMS = 40
"""Joining takes time that grows with the cube of their number."""
_TIGHTENING = 0.7
"""A joint sum is worth its clauses if it has less than this share of the slack of its members."""


class Total(NamedTuple):
    cells: frozenset[int]
    total: int


def implied_sums(model: Model) -> list[Constraint]:
    """Joint sums of those plain sums in which digits may repeat."""
    open_sums = [
        Total(frozenset(stated.cells), stated.total)
        for stated, tight in zip(model.constraints, model.tightened, strict=True)
        if isinstance(stated, Linear) and isinstance(tight, Linear) and {*stated.weights} == {1}
    ]
    joined = _joint_sums(open_sums, model.layout)
    return [tightened(Linear(sorted(cells), total, [1] * len(cells)), model) for cells, total in joined]


def _joint_sums(sums: Sequence[Total], layout: Layout) -> list[Total]:
    """Join sums that share no cell, greedily: first the pair whose joint sum loses the most slack."""
    if len(sums) > _MOST_SUMS:
        return []
    slack_apart = {part: _slack(part, layout) for part in sums}
    slacks = dict(slack_apart)

    @cache
    def joined(first: Total, second: Total) -> tuple[int, Total]:
        whole = Total(first.cells | second.cells, first.total + second.total)
        return slacks[first] + slacks[second] - _slack(whole, layout), whole

    while pairs := [pair for pair in combinations(slacks, 2) if pair[0].cells.isdisjoint(pair[1].cells)]:
        first, second = max(pairs, key=lambda pair: joined(*pair)[0])
        gain, whole = joined(first, second)
        if gain <= 0:
            break
        slack_apart[whole] = slack_apart[first] + slack_apart[second]
        slacks[whole] = slacks.pop(first) + slacks.pop(second) - gain
    return [whole for whole, slack in slacks.items() if slack < _TIGHTENING * slack_apart[whole]]


def _slack(part: Total, layout: Layout) -> int:
    """How far the total is from the nearer of its bounds, given that cells in one house must differ."""
    size, count = layout.digit_count, len(part.cells)
    shared = Counter(number for cell in part.cells for number in layout.houses_of[cell])
    pairs_by_kind: Counter[str] = Counter()
    for number, cells in shared.items():
        pairs_by_kind[layout.houses[number].kind] += comb(cells, 2)
    crowding = max(pairs_by_kind.values(), default=0)
    return min(part.total - count, count * size - part.total) - crowding

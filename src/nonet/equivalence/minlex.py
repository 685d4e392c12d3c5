"""The row-minlex form for any shape of box, with NumPy. It shares no method with the C++ for 9x9.

An *arrangement* is an order of the bands, the stacks and the lines within each, perhaps after transposing.
The search adds a row at a time to every arrangement that has given the lowest rows so far.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nonet.deadline import Deadline
from nonet.layout import Box
from nonet.transform import can_transpose

_ARRANGEMENTS_AT_ONCE = 1 << 18


def minimize(cells: bytes, box: Box, deadline: Deadline) -> tuple[bytes, int]:
    """The form of one grid, and the number of arrangements that give it."""
    size = box[0] * box[1]
    grid = np.frombuffer(cells, np.uint8).reshape(size, size)
    best = _Best()
    for turned in (grid, grid.T) if can_transpose(box) else (grid,):
        _Search(turned, box, best, deadline).run()
    return b"".join(best.rows), best.arrangements


class _Best:
    """The lowest rows so far, and how many whole arrangements have given them."""

    def __init__(self) -> None:
        self.rows: list[bytes] = []
        self.arrangements = 0

    def admits(self, depth: int, row: bytes) -> bool:
        if depth == len(self.rows) or row < self.rows[depth]:
            self.rows[depth:], self.arrangements = [row], 0
        return row == self.rows[depth]


class _Arrangements(NamedTuple):
    """Arrangements that have some of their rows, with one entry each in every array."""

    columns: NDArray[np.uint8]
    labels: NDArray[np.uint8]
    """What the form calls each digit, or 0 before it appears."""
    used: NDArray[np.int32]
    """A bit for each row taken."""
    last: NDArray[np.intp]

    def where(self, chosen: NDArray[Any]) -> _Arrangements:
        return _Arrangements._make(array[chosen] for array in self)


class _Search:
    def __init__(self, grid: NDArray[np.uint8], box: Box, best: _Best, deadline: Deadline) -> None:
        self._grid, self._best, self._deadline = grid, best, deadline
        self._size, self._height = len(grid), box[0]
        self._rows_before, row_weight = _precedence(grid.tolist(), box[0])
        columns_before, column_weight = _precedence(grid.T.tolist(), box[1])
        self._weight = row_weight * column_weight
        orders, earlier = _line_orders(self._size, box[1])
        self._orders = orders[~(columns_before[orders] & ~earlier).any(axis=1)]

    def run(self) -> None:
        count = len(self._orders)
        labels = np.zeros((count, self._size + 1), np.uint8)
        self._extend(
            _Arrangements(self._orders, labels, np.zeros(count, np.int32), np.zeros(count, np.intp)), 0
        )

    def _extend(self, arrangements: _Arrangements, depth: int) -> None:
        if depth == self._size:
            self._best.arrangements += len(arrangements.used) * self._weight
            return
        rows, used = np.arange(self._size), arrangements.used[:, None]
        may_follow = (used >> rows & 1 == 0) & (self._rows_before & ~used == 0)
        if depth % self._height:
            may_follow &= rows // self._height == arrangements.last[:, None] // self._height
        parents, next_rows = np.nonzero(may_follow)
        for start in range(0, len(parents), _ARRANGEMENTS_AT_ONCE):
            self._deadline.check()
            some = slice(start, start + _ARRANGEMENTS_AT_ONCE)
            row, lowest = self._lowest_row(arrangements.where(parents[some])._replace(last=next_rows[some]))
            if self._best.admits(depth, row):
                self._extend(lowest._replace(used=lowest.used | 1 << lowest.last), depth + 1)

    def _lowest_row(self, arrangements: _Arrangements) -> tuple[bytes, _Arrangements]:
        """The lowest that any of the arrangements makes of its last row, and those that do."""
        columns, labels, _, last = arrangements
        row, alive, fresh = bytearray(), np.arange(len(last)), int(labels[0].max()) + 1
        for position in range(self._size):
            digits = self._grid[last[alive], columns[alive, position]]
            written = labels[alive, digits]
            written[(written == 0) & (digits != 0)] = fresh
            row.append(written.min())
            is_lowest = written == row[-1]
            alive = alive[is_lowest]
            if row[-1] == fresh:
                labels[alive, digits[is_lowest]] = fresh
                fresh += 1
        return bytes(row), arrangements.where(alive)


def _precedence(lines: Sequence[list[int]], span: int) -> tuple[NDArray[np.int32], int]:
    """Equal lines of a band, and equal bands, are tried in one order only.

    Gives a mask for each line of those that must come before it, and how many orders that one stands for.
    """
    before, weight = np.zeros(len(lines), np.int32), 1
    bands = {start: sorted(lines[start : start + span]) for start in range(0, len(lines), span)}
    for start, band in bands.items():
        equal_bands = [other for other in range(0, start, span) if bands[other] == band]
        weight *= len(equal_bands) + 1
        for line in range(start, start + span):
            equal_lines = [other for other in range(start, line) if lines[other] == lines[line]]
            weight *= len(equal_lines) + 1
            before[line] = sum(1 << other for other in equal_bands + equal_lines)
    return before, weight


@lru_cache(maxsize=4)
def _line_orders(size: int, span: int) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Every order that keeps runs of `span` lines together; and for each place, a mask of those before."""
    runs = [[*permutations(range(start, start + span))] for start in range(0, size, span)]
    lines = (chain(*order) for arranged in permutations(runs) for order in product(*arranged))
    orders = np.fromiter(chain.from_iterable(lines), np.uint8).reshape(-1, size)
    bits = 1 << orders.astype(np.int32)
    return orders, bits.cumsum(axis=1, dtype=np.int32) - bits

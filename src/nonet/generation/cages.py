"""A killer's cages. They cover the grid, so one changes only together with its neighbours."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from copy import copy

from nonet.board import Board
from nonet.generation.clues import rarity_of_total
from nonet.generation.seeds import SeededRandom
from nonet.rules import Cage, Rule, geometry

_CageCells = frozenset[int]
"""The indices of a cage's cells."""
_Joint = tuple[int, int]
"""Two neighbours that may be put in one cage."""

_SIZES = (2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 3, 4, 5, 4, 5)
"""The size that a cage grows to, drawn from a stretch of these. Large cages leave more solutions."""
_SIZES_IN_PLAY = 10
_LARGEST = 5
_MOST_TRIES = 100


class Cages:
    """A partition of the grid into connected cages without repeats. `images` are the moves of their symmetry.

    The more `gentleness`, from 0 to 1, the smaller the cages, and the fewer their combinations.
    """

    def __init__(
        self,
        blank: Board,
        grid: Sequence[int],
        images: Sequence[Sequence[int]],
        gentleness: float,
        rng: SeededRandom,
    ) -> None:
        layout = blank.layout.base
        self._blank, self._grid, self._images, self._rng = blank, grid, images, rng
        self._sizes = _SIZES[round((1 - gentleness) * (len(_SIZES) - _SIZES_IN_PLAY)) :][:_SIZES_IN_PLAY]
        self._care = max(0.0, 2 * gentleness - 1)
        self._neighbours = [layout.indices(geometry.neighbours(cell, layout)) for cell in layout.positions]
        self._cage_of = [frozenset([index]) for index in range(len(grid))]
        self._rectangles = [*_rectangles(blank, grid)] if blank.layout.is_square and not blank.rules else []

    def rules(self) -> list[Rule]:
        positions = self._blank.layout.positions
        return [
            Cage([positions[index] for index in group], sum(self._grid[index] for index in group))
            for group in sorted(map(sorted, set(self._cage_of)))
        ]

    def lay(self, cells: Collection[int]) -> bool:
        """New cages over these cells. False if some fault would not go away."""
        for _ in range(_MOST_TRIES):
            self._regrow(cells)
            # A cage of one cell would be a given in all but name.
            lone = [index for index, cage in enumerate(self._cage_of) if len(cage) == 1]
            cells = [other for index in lone for other in (index, *self._neighbours[index])]
            if not (cells := cells or self._swappable_cells()):
                return True
        return False

    def loosened(self) -> Cages:
        """A copy in which a cage has joined a neighbour, if any can."""
        looser = copy(self)
        looser._cage_of = self._cage_of[:]
        cells = self._rng.shuffled(range(len(self._grid)))
        any(looser._join(joint) for index in cells for joint in self._joints_to_try(index, most=_LARGEST))
        return looser

    def _swappable_cells(self) -> list[int]:
        """The corners of rectangles whose digits can trade places within their cages. It saves a search."""
        cage = self._cage_of
        return [
            corner
            for a, b, c, d in self._rectangles
            if (b in cage[a] and d in cage[c]) or (c in cage[a] and d in cage[b])
            for corner in (a, b, c, d)
        ]

    def _regrow(self, cells: Iterable[int]) -> None:
        """Take apart the cages of these cells, and join their cells anew."""
        cages = {self._cage_of[image[index]] for index in cells for image in self._images}
        freed = self._rng.shuffled(sorted(index for cage in cages for index in cage))
        for index in freed:
            self._cage_of[index] = frozenset([index])
        # Cells with few free neighbours go first, as they are the ones that would be left alone.
        waiting = freed
        while waiting := [index for index in waiting if len(self._cage_of[index]) == 1]:
            waiting.remove(start := min(waiting, key=self._free_neighbours))
            size = self._rng.pick(self._sizes)
            while len(self._cage_of[start]) < size and any(
                map(self._join, self._joints_to_try(start, most=1))
            ):
                pass
            if len(self._cage_of[start]) == 1:
                any(map(self._join, self._joints_to_try(start, most=_LARGEST - 1)))

    def _free_neighbours(self, index: int) -> int:
        return sum(len(self._cage_of[other]) == 1 for other in self._neighbours[index])

    def _joints_to_try(self, index: int, most: int) -> list[_Joint]:
        """The joints from this cell's cage to neighbouring cages of up to `most` cells, smallest first."""
        cage = self._cage_of[index]
        joints = [
            (inside, other)
            for inside in sorted(cage)
            for other in self._neighbours[inside]
            if other not in cage and len(self._cage_of[other]) <= most
        ]
        joints = self._rng.shuffled(joints)
        if self._rng.fraction() < self._care:
            joints.sort(key=lambda joint: -self._rarity(cage | self._cage_of[joint[1]]))
        return sorted(joints, key=lambda joint: len(self._cage_of[joint[1]]))

    def _rarity(self, cage: _CageCells) -> float:
        return rarity_of_total([self._grid[index] for index in cage], self._blank.layout)

    def _join(self, joint: _Joint) -> bool:
        """Join two cages, and their images, unless a cage would repeat a digit or be too large."""
        joined: dict[int, _CageCells] = {}
        for image in self._images:
            first, second = (joined.get(image[index]) or self._cage_of[image[index]] for index in joint)
            cage = first | second
            if not len({self._grid[index] for index in cage}) == len(cage) <= _LARGEST:
                return False
            joined |= dict.fromkeys(cage, cage)
        for index, cage in joined.items():
            self._cage_of[index] = cage
        return True


def _rectangles(blank: Board, grid: Sequence[int]) -> Iterable[tuple[int, int, int, int]]:
    """Each four cells, in reading order, in which two digits can trade places without a repeat."""
    size, houses_of = blank.size, blank.layout.houses_of
    columns = [{grid[top + column]: column for column in range(size)} for top in range(0, len(grid), size)]
    for a, digit in enumerate(grid):
        row, left = divmod(a, size)
        for lower in range(row + 1, size):
            right = columns[lower][digit]
            b, c, d = row * size + right, lower * size + left, lower * size + right
            if (
                right > left
                and grid[b] == grid[c]
                and {*houses_of[a], *houses_of[d]} == {*houses_of[b], *houses_of[c]}
            ):
                yield a, b, c, d

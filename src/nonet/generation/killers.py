"""Killers with no givens: random cages over a solution, regrown wherever that solution is not the only one.

Only whole sets of solutions steer the choices, so the result does not depend on the backend.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.generation.seeds import SeededRandom
from nonet.rules import Cage, geometry
from nonet.solvers import checked
from nonet.solvers.protocol import Backend

_CageCells = frozenset[int]
"""The indices of a cage's cells."""
_Joint = tuple[int, int]
"""Two neighbours that may be put in one cage."""

_SIZES = (2, 2, 2, 2, 3, 3, 3, 4, 4, 5)
"""The size that a cage grows to, drawn at random. Larger cages leave more solutions, and slower searches."""
_LARGEST = 5
_SOLUTIONS_COMPARED = 12
_ROUNDS = 120


def killer(
    blank: Board,
    grid: Sequence[int],
    images: Sequence[Sequence[int]],
    rng: SeededRandom,
    backend: Backend,
    deadline: Deadline,
) -> Board | None:
    """Cages that leave only this solution, if any turn up. `images` are the moves of their symmetry."""
    cages = _Cages(blank, grid, images, rng)
    doubtful: Collection[int] = range(len(grid))
    for _ in range(_ROUNDS):
        deadline.check()
        cages.regrow(doubtful)
        # A cage of one cell would be a given in all but name.
        if doubtful := cages.around(cages.lone_cells()) or cages.swappable_cells():
            continue
        puzzle = cages.puzzle()
        found = [*checked.solutions(backend, puzzle, _SOLUTIONS_COMPARED, deadline)]
        if len(found) == 1:
            return puzzle
        doubtful = [
            index
            for index, digit in enumerate(grid)
            if len(found) == _SOLUTIONS_COMPARED or any(other.cells[index] != digit for other in found)
        ]
    return None


class _Cages:
    """A partition of the grid into connected cages without repeats."""

    def __init__(
        self, blank: Board, grid: Sequence[int], images: Sequence[Sequence[int]], rng: SeededRandom
    ) -> None:
        layout = blank.layout.base
        self._blank, self._grid, self._images, self._rng = blank, grid, images, rng
        self._neighbours = [layout.indices(geometry.neighbours(cell, layout)) for cell in layout.positions]
        self._cage_of = [frozenset([index]) for index in range(len(grid))]
        self._rectangles = [] if blank.rules else [*_rectangles(blank, grid)]

    def puzzle(self) -> Board:
        positions = self._blank.layout.positions
        groups = sorted(map(sorted, set(self._cage_of)))
        return self._blank.with_rules(
            *(
                Cage([positions[index] for index in group], sum(self._grid[index] for index in group))
                for group in groups
            )
        )

    def lone_cells(self) -> list[int]:
        return [index for index, cage in enumerate(self._cage_of) if len(cage) == 1]

    def around(self, cells: Iterable[int]) -> list[int]:
        return [other for index in cells for other in (index, *self._neighbours[index])]

    def swappable_cells(self) -> list[int]:
        """The corners of rectangles whose digits can trade places within their cages. It saves a search."""
        cage = self._cage_of
        return [
            corner
            for a, b, c, d in self._rectangles
            if (b in cage[a] and d in cage[c]) or (c in cage[a] and d in cage[b])
            for corner in (a, b, c, d)
        ]

    def regrow(self, cells: Iterable[int]) -> None:
        """Take apart the cages of these cells, and join their cells anew."""
        cages = {self._cage_of[image[index]] for index in cells for image in self._images}
        freed = self._rng.shuffled(sorted(index for cage in cages for index in cage))
        for index in freed:
            self._cage_of[index] = frozenset([index])
        # Cells with few free neighbours go first, as they are the ones that would be left alone.
        waiting = freed
        while waiting := [index for index in waiting if len(self._cage_of[index]) == 1]:
            waiting.remove(start := min(waiting, key=self._free_neighbours))
            size = self._rng.pick(_SIZES)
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
        return sorted(self._rng.shuffled(joints), key=lambda joint: len(self._cage_of[joint[1]]))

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

"""Fresh jigsaw regions. They start from a solution, since random ones may have none.

Two regions trade cells that hold the same digit, which keeps each a full set. Many trades undo the boxes.
"""

from __future__ import annotations

from collections.abc import Sequence

from nonet.deadline import Deadline
from nonet.generation.seeds import SeededRandom
from nonet.layout import Layout
from nonet.rules import Jigsaw, geometry

_FEWEST_SWEEPS, _MOST_SWEEPS = 20, 60


def jigsaw(layout: Layout, grid: Sequence[int], rng: SeededRandom, deadline: Deadline) -> Jigsaw | None:
    """Connected regions that this solution of the layout fits. None if some stay mere boxes or lines."""
    neighbours = [layout.indices(geometry.neighbours(cell, layout)) for cell in layout.positions]
    start = [house for house in layout.houses if house.kind == ("box" if layout.boxes else "row")]
    regions = [{grid[index]: index for index in house.indices} for house in start]
    owner = {index: number for number, region in enumerate(regions) for index in region.values()}
    joints = [(index, other) for index in owner for other in neighbours[index]]

    def trade(first: int, second: int) -> None:
        owner[first], owner[second] = owner[second], owner[first]
        regions[owner[first]][grid[first]], regions[owner[second]][grid[second]] = first, second

    def is_connected(number: int) -> bool:
        reached = [regions[number][1]]
        for index in reached:
            reached += [
                other for other in neighbours[index] if owner[other] == number and other not in reached
            ]
        return len(reached) == layout.digit_count

    def is_cut_straight() -> bool:
        """Whether a wall still runs right across the grid, as it did between the boxes."""
        places = layout.positions
        crossed = {
            (axis, places[index][axis])
            for index, other in joints
            for axis in (0, 1)
            if owner[index] == owner[other] and places[index][axis] < places[other][axis]
        }
        return len(crossed) < 2 * (layout.digit_count - 1)

    plain = set(layout.house_indices)
    # A prime side starts from rows, and a long row seldom has a cell to spare.
    most_plain = 0 if layout.boxes else layout.digit_count // 3 - 1
    for sweep in range(_MOST_SWEEPS):
        deadline.check()
        for first, beside in rng.shuffled(joints):
            second = regions[owner[beside]][grid[first]]
            if first == second or owner[first] not in map(owner.get, neighbours[second]):
                continue
            trade(first, second)
            if not (is_connected(owner[first]) and is_connected(owner[second])):
                trade(first, second)
        pieces = sorted(tuple(sorted(region.values())) for region in regions)
        if (
            sweep >= _FEWEST_SWEEPS
            and len(plain.intersection(pieces)) <= most_plain
            and not (layout.digit_count > 4 and layout.boxes and is_cut_straight())
        ):
            return Jigsaw([[layout.positions[index] for index in piece] for piece in pieces])
    return None

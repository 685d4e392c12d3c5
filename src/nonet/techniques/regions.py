"""Several houses taken together, and the law of leftovers, which compares two such areas of a jigsaw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from nonet.masks import mask_digits
from nonet.techniques.grid import Finding, SolvingGrid, Unit, bit, cell_set, members
from nonet.techniques.step import listed

_MOST_LINES, _MOST_BOXES = 5, 4
_MOST_REGIONS_OF_A_SIZE = 80
_MOST_LEFTOVERS = 5
_PLURALS = {"row": "rows", "column": "columns", "box": "boxes", "region": "regions"}


class Region(NamedTuple):
    """Full houses of one kind that touch and do not overlap."""

    units: tuple[Unit, ...]
    cells: int

    def __str__(self) -> str:
        """`rows 1 to 3`, or `boxes 1 and 4`."""
        kinds, _, numbers = zip(*(str(unit).partition(" ") for unit in self.units), strict=True)
        if (
            len(kinds) == 1
            or len({*kinds}) > 1
            or kinds[0] not in _PLURALS
            or not all(map(str.isdecimal, numbers))
        ):
            return listed(self.units)
        rising = sorted(map(int, numbers))
        is_run = len(rising) > 2 and rising[-1] - rising[0] < len(rising)
        return f"{_PLURALS[kinds[0]]} {f'{rising[0]} to {rising[-1]}' if is_run else listed(rising)}"


def regions_of(grid: SolvingGrid) -> list[Region]:
    """From single houses up."""
    index_of, positions = grid.layout.index_of, grid.layout.positions

    def border(unit: Unit) -> int:
        cells = (positions[cell] for cell in unit.house.indices)
        beside = (cell for y, x in cells for cell in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)))
        return cell_set(index_of[cell] for cell in beside if cell in index_of)

    neighbours = {
        unit: [
            other for other in grid.full_units if other.cells & edge and other.house.kind == unit.house.kind
        ]
        for unit in grid.full_units
        for edge in [border(unit)]
    }
    found = latest = [Region((unit,), unit.cells) for unit in grid.full_units]
    for count in range(2, _MOST_LINES + 1):
        grid.check()
        grown = {
            cells | other.cells: (*units, other)
            for units, cells in latest
            if units[0].is_line or count <= _MOST_BOXES
            for unit in units
            for other in neighbours[unit]
            if not other.cells & cells
        }
        is_crowded = count > 2 and len(grown) > _MOST_REGIONS_OF_A_SIZE
        latest = [
            Region(units, cells) for cells, units in grown.items() if units[0].is_line or not is_crowded
        ]
        found = found + latest
    return found


def law_of_leftovers(grid: SolvingGrid) -> Iterator[Finding]:
    """Lines and as many regions hold the same digits, and so do the cells that are in only one of the two."""
    for lines, pieces in grid.remembered(_paired, None, lambda: _paired(grid)):
        sides = lines.cells & ~pieces.cells, pieces.cells & ~lines.cells
        same = (
            f"{lines} and {pieces} overlap but for {grid.named(sides[0])} on one side and "
            f"{grid.named(sides[1])} on the other, which must hold the same digits"
        )
        for source, target in sides, sides[::-1]:
            offered = reduce(or_, (grid.masks[cell] for cell in members(source)))
            if cleared := grid.marks(target, ~offered):
                lost = reduce(or_, (bit(digit) for _, digit in cleared))
                is_shorter = offered.bit_count() <= lost.bit_count()
                digits = (
                    f"only {grid.spelled(offered, 'or')}" if is_shorter else f"no {grid.spelled(lost, 'or')}"
                )
                yield _finding(
                    grid, f"{same}; there is {digits} in {grid.named(source, 'or')}", lines, pieces, cleared
                )
            for digit in mask_digits(_placed(grid, source) & ~_placed(grid, target)):
                places = grid.places[digit] & target
                others = grid.marks(places, ~bit(digit)) if places.bit_count() == 1 else []
                if cleared := others or grid.marks(grid.seeing(places), bit(digit)):
                    reason = f"{same}; that puts a {grid.shown(digit)} in {grid.named(places, 'or')}"
                    yield _finding(grid, reason, lines, pieces, cleared)


def _paired(grid: SolvingGrid) -> list[tuple[Region, Region]]:
    """Each run of lines with the regions that lie mostly in it, if those are as many and nearly match."""
    pieces = [unit for unit in grid.full_units if unit.house.kind == "region"]
    pairs = []
    for lines in regions_of(grid) if pieces else ():
        mostly = tuple(
            unit for unit in pieces if 2 * (unit.cells & lines.cells).bit_count() > unit.cells.bit_count()
        )
        cells = reduce(or_, (unit.cells for unit in mostly), 0)
        is_match = len(mostly) == len(lines.units) and cells.bit_count() == lines.cells.bit_count()
        if lines.units[0].is_line and is_match and 0 < (cells & ~lines.cells).bit_count() <= _MOST_LEFTOVERS:
            pairs.append((lines, Region(mostly, cells)))
    return sorted(pairs, key=lambda pair: (pair[0].cells ^ pair[1].cells).bit_count())


def _placed(grid: SolvingGrid, cells: int) -> int:
    return reduce(or_, (grid.masks[cell] for cell in members(cells & ~grid.unsolved)), 0)


def _finding(
    grid: SolvingGrid, reason: str, lines: Region, pieces: Region, cleared: Sequence[tuple[int, int]]
) -> Finding:
    """If a leftover cell is left with one candidate, that is placed instead."""
    cells, left = lines.cells ^ pieces.cells, grid.without(cleared)
    placements = left.marks(left.with_count(1) & cells & cell_set(cell for cell, _ in cleared))
    return Finding(
        reason,
        (),
        () if placements else cleared,
        placements,
        lines.units,
        where=str(lines),
        cells=members(cells),
        areas=[unit.house.indices for unit in pieces.units],
    )

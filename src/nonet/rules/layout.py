"""Which cells lie where: neighbours, moves, boxes and diagonals, as positions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from nonet.geometry import Box, Position, units
from nonet.rules.base import Cells, Edge

SIDEWAYS = ((0, 1), (1, 0))
CORNERWAYS = ((1, -1), (1, 1))
KNIGHTWAYS = ((1, -2), (1, 2), (2, -1), (2, 1))


@lru_cache(maxsize=16)
def pairs_apart(size: int, moves: tuple[Position, ...]) -> tuple[Edge, ...]:
    """Every pair of cells that one of these forward moves joins."""
    return tuple(
        ((row, column), (row + down, column + right))
        for row in range(size)
        for column in range(size)
        for down, right in moves
        if row + down < size and 0 <= column + right < size
    )


def neighbours(cell: Position, size: int) -> list[Position]:
    """The cells that share an edge with this one."""
    row, column = cell
    around = [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]
    return [other for other in around if min(other) >= 0 and max(other) < size]


def are_neighbours(first: Position, second: Position) -> bool:
    return abs(first[0] - second[0]) + abs(first[1] - second[1]) == 1


def ray(start: Position, step: Position, size: int) -> tuple[Position, ...]:
    """The cells from `start`, step by step, to the edge of the board."""
    cells = []
    while min(start) >= 0 and max(start) < size:
        cells.append(start)
        start = (start[0] + step[0], start[1] + step[1])
    return tuple(cells)


def crosses_board(cells: Cells, steps: Sequence[Position], size: int) -> bool:
    """Whether the cells run from edge to edge by one of these steps."""
    return any(
        ray(cells[0], step, size) == cells and len(ray(cells[0], (-step[0], -step[1]), size)) == 1
        for step in steps
    )


@lru_cache(maxsize=16)
def boxes(box: Box) -> tuple[tuple[Position, ...], ...]:
    """The cells of each box in reading order; none if the boxes are mere lines."""
    size = box[0] * box[1]
    return tuple(tuple(divmod(index, size) for index in unit) for unit in units(box)[2 * size :])

"""Which cells lie where: neighbours, moves and rays, as positions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING

from nonet.layout import Layout, Position
from nonet.rules.base import Cells, Edge

if TYPE_CHECKING:
    from nonet.board import Board

_Getter = Callable[[Sequence[int]], Sequence[int]]

SIDEWAYS = ((0, 1), (1, 0))
CORNERWAYS = ((1, -1), (1, 1))
KNIGHTWAYS = ((1, -2), (1, 2), (2, -1), (2, 1))


@lru_cache(maxsize=16)
def pairs_apart(layout: Layout, moves: tuple[Position, ...]) -> tuple[Edge, ...]:
    """Every pair of the grid's cells that one of these forward moves joins."""
    layout = layout.grid
    return tuple(
        ((row, column), (row + down, column + right))
        for row, column in layout.positions
        for down, right in moves
        if (row + down, column + right) in layout
    )


def broken_pairs_apart(
    board: Board, moves: tuple[Position, ...], is_fine: Callable[[int, int], bool]
) -> list[Edge]:
    """Those `pairs_apart` that are filled with digits that, at face value, are not fine."""
    digits = board.cells
    faces = digits if board.layout.lowest_digit else [digit - 1 for digit in digits]
    pairs, firsts, seconds = _indexed_pairs(board.layout.base, moves)
    if pairs and all(map(is_fine, firsts(faces), seconds(faces))):
        return []
    return [
        pair
        for first, second, pair in pairs
        if digits[first] and digits[second] and not is_fine(faces[first], faces[second])
    ]


@lru_cache(maxsize=16)
def _indexed_pairs(
    layout: Layout, moves: tuple[Position, ...]
) -> tuple[list[tuple[int, int, Edge]], _Getter, _Getter]:
    """Each pair with its indices, and two getters: for the digits of all first cells, and all second."""
    pairs = [
        (layout.index_of[pair[0]], layout.index_of[pair[1]], pair) for pair in pairs_apart(layout, moves)
    ]
    # The first pair comes twice, since one index alone would give a digit and not a tuple.
    firsts, seconds = ([pair[end] for pair in [*pairs[:1], *pairs]] or [0] for end in (0, 1))
    return pairs, itemgetter(*firsts), itemgetter(*seconds)


def neighbours(cell: Position, layout: Layout) -> list[Position]:
    """The cells that share an edge with this one."""
    row, column = cell
    around = [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]
    return [other for other in around if other in layout]


def steps_apart(first: Position, second: Position) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def are_neighbours(first: Position, second: Position) -> bool:
    return steps_apart(first, second) == 1


def edges(marks: Iterable[Cells]) -> list[Edge]:
    """Those marks that lie between two neighbours, each once and in reading order."""
    pairs = {(min(cells), max(cells)) for cells in marks if len(cells) == 2}
    return sorted(pair for pair in pairs if are_neighbours(*pair))


def ray(start: Position, step: Position, layout: Layout) -> tuple[Position, ...]:
    """The cells from `start`, step by step, to the edge of the board."""
    cells = []
    while start in layout:
        cells.append(start)
        start = (start[0] + step[0], start[1] + step[1])
    return tuple(cells)


def crosses_board(cells: Cells, steps: Sequence[Position], layout: Layout) -> bool:
    """Whether the cells run from edge to edge by one of these steps."""
    row, column = cells[0]
    return any(
        (row - down, column - right) not in layout and ray(cells[0], (down, right), layout) == cells
        for down, right in steps
    )


def outlines(cells: Collection[Position], inset: float = 0) -> Iterator[list[tuple[float, float]]]:
    """The corners `(x, y)` of each closed border of a set of cells, moved inwards by `inset`."""
    inside = set(cells)
    # Each side of a cell that faces outwards, as its first corner and its clockwise heading.
    sides = {
        ((column + x, row + y), (right, down))
        for row, column in inside
        for x, y, right, down in ((0, 0, 1, 0), (1, 0, 0, 1), (1, 1, -1, 0), (0, 1, 0, -1))
        if (row - right, column + down) not in inside
    }
    unvisited = set(sides)
    for side in sorted(sides):
        corners = []
        while side in unvisited:
            unvisited.remove(side)
            (x, y), (right, down) = side
            end = x + right, y + down
            turn = next(way for way in ((-down, right), (right, down), (down, -right)) if (end, way) in sides)
            if turn != (right, down):
                corners.append((end[0] - (down + turn[1]) * inset, end[1] + (right + turn[0]) * inset))
            side = end, turn
        if corners:
            yield corners

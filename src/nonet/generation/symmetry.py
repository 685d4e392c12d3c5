"""Symmetries: those that a pattern of givens may have, and those that turn a puzzle into an equal one."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from nonet.board import Board
from nonet.errors import ParseError
from nonet.generation.seeds import Chance, Seed
from nonet.geometry import Position, can_transpose

Group = tuple[int, ...]
"""The indices of cells that are given, or left empty, together."""

_IMAGES: dict[str, Callable[[int, int, int], list[Position]]] = {
    "none": lambda row, column, last: [],
    "rotate180": lambda row, column, last: [(last - row, last - column)],
    "rotate90": lambda row, column, last: [
        (column, last - row),
        (last - row, last - column),
        (last - column, row),
    ],
    "mirror": lambda row, column, last: [(row, last - column)],
    "flip": lambda row, column, last: [(last - row, column)],
    "diagonal": lambda row, column, last: [(column, row)],
    "antidiagonal": lambda row, column, last: [(last - column, last - row)],
}
SYMMETRIES = tuple(_IMAGES)


@lru_cache(maxsize=16)
def orbits(symmetry: str | None, size: int) -> tuple[Group, ...]:
    """The groups of cells that this symmetry maps onto each other."""
    images = _IMAGES.get("none" if symmetry is None else symmetry)
    if images is None:
        raise ParseError(f"unknown symmetry {symmetry!r}; choose from {', '.join(SYMMETRIES)}")
    groups = (
        {index, *(row * size + column for row, column in images(*divmod(index, size), size - 1))}
        for index in range(size * size)
    )
    return tuple(sorted({tuple(sorted(group)) for group in groups}))


def shuffled(board: Board, seed: Seed = None) -> Board:
    """The same puzzle in a random disguise: digits, lines, bands and stacks permuted, and maybe transposed.

    The disguise depends only on the seed, the boxes and the rules, so a solution can be put in the same one.
    A variant is only turned or reflected, and has its digits renamed if its rules merely forbid repeats.
    """
    chance = Chance(seed, "copy")
    if board.rules:
        from nonet.analysis.turning import disguise

        sources, digits, rules = disguise(board, chance)
    else:
        (sources, digits), rules = _classic_disguise(board, chance), []
    renamed = [0, *digits]
    candidates = board.candidates and [
        marks and [renamed[digit] for digit in marks] for marks in map(board.candidates.__getitem__, sources)
    ]
    cells = [renamed[board.cells[index]] for index in sources]
    return Board(cells, box=board.box, candidates=candidates, rules=rules)


def _classic_disguise(board: Board, chance: Chance) -> tuple[list[int], list[int]]:
    """For each cell, the index that it is copied from; and the new name of each digit."""
    size, (height, width) = board.size, board.box
    rows, columns = _line_order(size, height, chance), _line_order(size, width, chance)
    digits = chance.shuffled(range(1, size + 1))
    if chance.fraction() < 0.5 and can_transpose(board.box):
        return [row * size + column for column in columns for row in rows], digits
    return [row * size + column for row in rows for column in columns], digits


def _line_order(size: int, span: int, chance: Chance) -> list[int]:
    """A random order of rows or columns that keeps each run of `span` together."""
    starts = chance.shuffled(range(0, size, span))
    return [line for start in starts for line in chance.shuffled(range(start, start + span))]

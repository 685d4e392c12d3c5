"""Solutions without search, for boards that are empty or nearly so."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations

from nonet.board import Board

_MOST_GRIDS = 1024


def patterned_solutions(board: Board) -> Iterator[tuple[int, ...]]:
    """Some of the grids whose rows are all rotations of the top row, if the givens allow any."""
    if board.candidates is not None:
        return
    size = board.size
    height, width = board.box
    shifts = [row % height * width + row // height for row in range(size)]
    top: dict[int, int] = {}
    for index, digit in enumerate(board.cells):
        if digit and top.setdefault((shifts[index // size] + index) % size, digit) != digit:
            return
    free_columns = [column for column in range(size) if column not in top]
    free_digits = sorted(set(range(1, size + 1)).difference(top.values()))
    if len(free_digits) != len(free_columns):
        return  # One digit is wanted twice in the top row.
    for digits in islice(permutations(free_digits), _MOST_GRIDS):
        top.update(zip(free_columns, digits, strict=True))
        row = [top[column] for column in range(size)]
        yield tuple(digit for shift in shifts for digit in row[shift:] + row[:shift])

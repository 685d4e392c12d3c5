"""Solutions without search, for boards that are empty or nearly so.

In a *patterned* grid every row is a rotation of the top row, and any top row will do.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations
from math import factorial

from nonet.board import Board

_MOST_LISTED = 1024


def count_patterned(board: Board) -> int:
    """How many patterned solutions there are: a lower bound on all solutions."""
    top = _top_row(board)
    return 0 if top is None else factorial(board.size - len(top))


def patterned_solutions(board: Board) -> Iterator[tuple[int, ...]]:
    """The first few patterned solutions."""
    top = _top_row(board)
    if top is None:
        return
    free_columns = [column for column in range(board.size) if column not in top]
    free_digits = sorted(set(range(1, board.size + 1)).difference(top.values()))
    for digits in islice(permutations(free_digits), _MOST_LISTED):
        top.update(zip(free_columns, digits, strict=True))
        row = [top[column] for column in range(board.size)]
        yield tuple(digit for shift in _shifts(board) for digit in row[shift:] + row[:shift])


def _shifts(board: Board) -> list[int]:
    height, width = board.box
    return [row % height * width + row // height for row in range(board.size)]


def _top_row(board: Board) -> dict[int, int] | None:
    """The digit that the givens want in each column of the top row, or None if they disagree."""
    if board.candidates is not None or board.rules or not board.layout.is_square:
        return None
    size, shifts = board.size, _shifts(board)
    top: dict[int, int] = {}
    for index, digit in enumerate(board.cells):
        if digit and top.setdefault((shifts[index // size] + index) % size, digit) != digit:
            return None
    return top if len(set(top.values())) == len(top) else None

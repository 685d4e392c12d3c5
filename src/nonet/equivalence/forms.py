"""Canonical forms. Users store them, so the form of a grid must never change."""

from __future__ import annotations

from math import factorial
from typing import Any, NamedTuple

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError
from nonet.layout import Box
from nonet.limits import thread_count
from nonet.native import symmetries
from nonet.runtime.threads import for_each
from nonet.unapplied import summary

_MOST_COLUMN_ORDERS = factorial(9)
"""Enough for every shape up to 9x9, and for a 10x10 or 12x12 that has boxes, unless they are 2x6."""
_GRIDS_A_TASK = 4096


class Forms(NamedTuple):
    cells: bytearray
    """The forms, one after another."""
    automorphisms: memoryview


def why_no_form(board: Board) -> str | None:
    """The reason that this board has no canonical form, or None if it has one."""
    if extra := beyond_givens(board):
        return f"a puzzle with {extra} has no canonical form"
    return _why_too_large(board.box)


def beyond_givens(board: Board) -> str | None:
    """What the board has that the symmetries of a plain square grid would not keep."""
    if board.unapplied:
        return f"parts that nonet cannot apply ({summary(board.unapplied_parts)}; see --applied-only)"
    if board.rules:
        return "variant rules"
    if board.candidates is not None:
        return "pencilmarks"
    return None if board.layout.is_square else "a layout other than an ordinary square with digits from 1"


def canonical_board(board: Board, deadline: Deadline | None = None) -> tuple[Board, int]:
    """The board's form, and its number of automorphisms."""
    if reason := why_no_form(board):
        raise ParseError(reason)
    cells, automorphisms = canonical_grids(bytes(board.cells), board.box, 1, deadline)
    return Board(bytes(cells), box=board.box), automorphisms[0]


def canonical_grids(
    grids: Any, box: Box = (3, 3), threads: int | None = None, deadline: Deadline | None = None
) -> Forms:
    """The forms of a flat buffer of grids, which has a byte for each cell."""
    if reason := _why_too_large(box):
        raise ParseError(reason)
    given, cells = memoryview(grids), (box[0] * box[1]) ** 2
    count = len(given) // cells
    forms = Forms(bytearray(len(given)), memoryview(bytearray(8 * count)).cast("q"))
    found, counts = memoryview(forms.cells), forms.automorphisms

    def minimize_in_cpp(start: int, deadline: Deadline) -> None:
        stop = min(start + _GRIDS_A_TASK, count)
        while start < stop:
            deadline.check()
            rest = slice(start * cells, stop * cells)
            start += symmetries.extension.minimize(
                given[rest], found[rest], counts[start:stop], symmetries.WORK_A_SLICE, False
            )

    deadline = deadline or Deadline()
    if box == (3, 3) and symmetries.IS_BUILT:
        for_each(minimize_in_cpp, range(0, count, _GRIDS_A_TASK), thread_count(threads), deadline)
        return forms

    from nonet.equivalence.minlex import minimize

    for number in range(count):
        grid = slice(number * cells, (number + 1) * cells)
        found[grid], counts[number] = minimize(bytes(given[grid]), box, deadline)
    return forms


def _why_too_large(box: Box) -> str | None:
    stacks, width = box  # A grid has as many stacks as a box has rows.
    if factorial(stacks) * factorial(width) ** stacks <= _MOST_COLUMN_ORDERS:
        return None
    size = stacks * width
    return (
        f"a {size}x{size} with boxes of {stacks}x{width} has too many symmetries to search for a canonical "
        "form; the limit is 12x12 with boxes of 3x4"
    )

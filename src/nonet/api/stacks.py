"""From the many forms that a batch arrives in to one array, a grid in each row."""

from __future__ import annotations

from collections.abc import Iterable
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nonet.board import Board
from nonet.errors import ParseError
from nonet.layout import MAX_SIZE, Layout
from nonet.native.packed import CLASSIC, scan_lines

Grids = NDArray[np.unsignedinteger[Any]]


class Stack(NamedTuple):
    """Grids of one size. `special` has those that are more than their cells on `layout`, by number."""

    layout: Layout
    cells: Grids
    special: dict[int, Board]

    def board(self, number: int) -> Board:
        return self.special.get(number) or Board(self.cells[number].tolist(), layout=self.layout)


def stack_puzzles(puzzles: Any) -> Stack:
    """Puzzles from an array or any iterable. One that cannot be read is a ParseError that names it."""
    numbers = _numeric_rows(puzzles, "puzzle")
    if numbers is None:
        return _stack_items(_items(puzzles), "puzzle")
    cells, odd = _narrowed(numbers)
    for number in odd:  # Such as -1 or NaN for a blank, or a fault that `parse` will name.
        cells[number] = _parsed(numbers[number].reshape(isqrt(cells.shape[1]), -1), number, "puzzle").cells
    return Stack(Layout.square(isqrt(cells.shape[1])), cells, {})


def stack_answers(answers: Any) -> Grids:
    """Answers from an array or any iterable. A number that is no digit is read as an empty cell."""
    numbers = _numeric_rows(answers, "answer")
    return _stack_items(_items(answers), "answer").cells if numbers is None else _narrowed(numbers)[0]


def _numeric_rows(grids: Any, noun: str) -> NDArray[Any] | None:
    """A numeric array as `(n, cells)`, or None for another kind of iterable."""
    if isinstance(grids, str | bytes | Board) or not isinstance(grids, Iterable):
        raise ParseError(f"expected several {noun}s, found one {type(grids).__name__}; put it in a list")
    if not hasattr(grids, "__array__"):
        return None
    array = np.ma.filled(grids, 0) if np.ma.isMaskedArray(grids) else np.asarray(grids)
    if array.dtype.kind in "OSU" and array.ndim:
        return None
    if array.dtype.kind not in "iuf":
        raise ParseError(f"{noun}s must be whole numbers, not an array of {array.dtype}")
    cells = int(np.prod(array.shape[1:]))
    size = isqrt(cells)
    if (
        array.shape[1:] not in ((size * size,), (size, size))
        or not 0 < size <= MAX_SIZE
        or array.shape == (9, 9)
    ):
        raise ParseError(f"expected {noun}s in an array of shape (n, 81) or (n, 9, 9), found {array.shape}")
    return array.reshape(len(array), cells)


def _items(grids: Any) -> list[Any]:
    """Through NumPy if possible, since iterating over a data frame gives its column names."""
    return list(np.asarray(grids).tolist() if hasattr(grids, "__array__") else grids)


def _narrowed(numbers: NDArray[Any]) -> tuple[Grids, list[int]]:
    """The cells in the smallest type, and the rows in which a number that is no digit was made a blank."""
    size = isqrt(numbers.shape[1])
    if numbers.dtype.kind != "f":
        # Seen as unsigned, a negative number is a large one, so that one pass finds both.
        unsigned = numbers.view(numbers.dtype.str.replace("i", "u"))
        if int(unsigned.max(initial=0)) <= min(size, np.iinfo(numbers.dtype).max):
            return np.ascontiguousarray(unsigned, _cell_type(size)), []
    is_digit = np.isin(numbers, np.arange(size + 1))
    cells = np.ascontiguousarray(np.where(is_digit, numbers, 0), _cell_type(size))
    return cells, np.flatnonzero(~is_digit.all(axis=1)).tolist()


def _stack_items(items: list[Any], noun: str) -> Stack:
    if (plain := _plain_lines(items)) is not None:
        return Stack(CLASSIC, plain, {})
    boards = [_parsed(item, number, noun) for number, item in enumerate(items)]
    layout = boards[0].layout.base if boards else CLASSIC
    for number, board in enumerate(boards):
        if (len(board.cells), board.size) != (len(layout.positions), layout.digit_count):
            shapes = (f"{one.height}x{one.width}" for one in (board.layout, layout))
            raise ParseError("{} {} is {}, but the first is {}".format(noun, number + 1, *shapes))
    cells = np.array([board.cells for board in boards], _cell_type(layout.digit_count))
    special = {
        number: board
        for number, board in enumerate(boards)
        if board.candidates or board.rules or board.layout != layout
    }
    return Stack(layout, cells.reshape(len(boards), len(layout.positions)), special)


def _plain_lines(items: list[Any]) -> Grids | None:
    """The cells of a list of plain 81-character lines. None for any other list."""
    if not all(type(item) is str and len(item) == 81 for item in items):
        return None
    cells, _ = scan_lines("\n".join([*items, ""]).encode("ascii", "replace"), 0)
    return np.frombuffer(cells, np.uint8).reshape(-1, 81) if len(cells) == 81 * len(items) else None


def _parsed(item: Any, number: int, noun: str) -> Board:
    try:
        return Board.parse(item)
    except ParseError as error:
        raise ParseError(f"{noun} {number + 1}: {error}") from None


def _cell_type(size: int) -> type[np.unsignedinteger[Any]]:
    return np.uint8 if size < 256 else np.uint16

"""Arrays of numbers as grids, a whole batch at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.formats.source.columns import Rows
from nonet.native.packed import DIGITS

_ONE_HOT_SIDES = (4, 6, 9, 16, 25)


def from_one_hot(batch: NDArray[Any]) -> NDArray[Any]:
    """The grids as `(n, side, side)` digits if they are one-hot, and else the batch as it is.

    An extra first class is the blank. The digit's axis comes last, unless these are proper puzzles
    only with it first.
    """
    shape = tuple(length for length in batch.shape[1:] if length != 1)
    for side, classes in ((side, side + extra) for side in _ONE_HOT_SIDES for extra in (0, 1)):
        digit_last = (side * side * classes,), (side * side, classes), (side, side, classes)
        digit_first = (side * side * classes,), (classes, side * side), (classes, side, side)
        if shape not in (*digit_last, *digit_first) or not (
            batch.any() and ((batch == 0) | (batch == 1)).all()
        ):
            continue
        ways = [batch.reshape(-1, side * side, classes)] if shape in digit_last else []
        ways += [batch.reshape(-1, classes, side * side).swapaxes(1, 2)] if shape in digit_first else []
        ways = [way[..., -side:] != 0 for way in ways if (way.sum(axis=2) <= 1).all()]
        # A flat 4x4 is as long as an 8x8, whose 1s never repeat in a row.
        if ways and (shape != (64,) or ways[0].sum(axis=(1, 2)).max() > 8 or batch.dtype.kind in "bf"):
            digits = (way @ np.arange(1, side + 1, dtype=np.uint8) for way in ways)
            return np.reshape(min(digits, key=_doubt) if len(ways) > 1 else next(digits), (-1, side, side))
    return batch


def _doubt(grids: NDArray[Any]) -> tuple[int, bool]:
    """How many of the first grids have a clash, and whether the very first lacks a single solution."""
    from nonet.solvers import checked, get_backend

    boards = [*map(Board, grids[:8].tolist())]
    clashing = sum(any(validator.clashes(board)) for board in boards)
    return clashing, boards[0].size > 9 or checked.count(get_backend("auto"), boards[0], 2, Deadline()) != 1


def one_hot_digits(flags: Sequence[int] | Sequence[str]) -> list[int]:
    """`from_one_hot` for the flags of one grid."""
    return list(from_one_hot(np.array([[*map(int, flags)]])).ravel().tolist())


def classic_cells(rows: Rows) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """81 cells for each row, and whether the row is those and has one kind of blank."""
    if isinstance(rows, list):
        texts = (row.decode("latin-1") if type(row) is bytes else row for row in rows)
        joined = "".join(text if type(text) is str and len(text) == 81 else "?" * 81 for text in texts)
        data = joined.encode("ascii", "replace")
        numbers = np.frombuffer(data.translate(DIGITS), np.uint8)
        is_zero = np.frombuffer(data, np.uint8) == ord("0")
    elif rows.size == 81 * len(rows) and rows.dtype.kind != "b":
        numbers = rows if rows.dtype.kind == "u" else np.where((rows == -1) | np.isnan(rows), 0, rows)
        is_zero = rows == 0
    else:
        return np.zeros((len(rows), 81), np.uint8), np.zeros(len(rows), np.bool_)
    numbers, is_zero = numbers.reshape(-1, 81), is_zero.reshape(-1, 81)
    with np.errstate(invalid="ignore"):
        cells = numbers.astype(np.uint8)
    is_plain = np.all((cells == numbers) & (cells <= 9), axis=1)
    if 0 < np.count_nonzero(is_zero) < cells.size - np.count_nonzero(cells):
        is_plain &= ~is_zero.any(axis=1) | np.all(is_zero == (cells == 0), axis=1)
    return cells, is_plain

"""From the many forms that a batch arrives in to one array, a grid in each row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import isqrt
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError
from nonet.formats import Block, Record
from nonet.formats.bulk import plain_lines
from nonet.formats.fields.keys import role_of
from nonet.formats.options import Options
from nonet.formats.reading import boards_of
from nonet.formats.results import Entry
from nonet.formats.syntax.arrays import from_one_hot
from nonet.formats.syntax.cells import plain_line
from nonet.formats.syntax.outlines import named_outlines
from nonet.layout import MAX_SIZE, Layout
from nonet.layout_specs import described
from nonet.native.packed import CLASSIC, format_lines

if TYPE_CHECKING:
    from nonet.formats.array_reading import ArrayReader

Grids = NDArray[np.unsignedinteger[Any]]

_GRIDS_AT_ONCE = 2048
"""How many grids are converted between two looks at the clock."""


class Stack(NamedTuple):
    """Grids of one size. `special` has those that are more than their cells on `layout`, by number."""

    layout: Layout
    cells: Grids
    special: dict[int, Board]

    def board(self, number: int) -> Board:
        return self.special.get(number) or Board(self.cells[number].tolist(), layout=self.layout)


def stack_puzzles(puzzles: Any, deadline: Deadline | None = None) -> Stack:
    """Puzzles from an array or any iterable. One that cannot be read is a ParseError that names it."""
    deadline = deadline or Deadline()
    if _has_column_for(puzzles, "puzzle") or _has_a_puzzle_a_field(puzzles):
        return _stack_items(_frame_rows(puzzles), deadline)
    numbers = None if _may_overlap(puzzles) else _numeric_rows(puzzles, "puzzle")
    if numbers is None:
        return _stack_items(_items(puzzles), deadline)
    size = isqrt(numbers.shape[1])
    if (digits := _as_digits(numbers)) is not None:
        return Stack(Layout.square(size), digits, {})
    cells = np.empty(numbers.shape, _cell_type(size))
    for start in range(0, len(cells), _GRIDS_AT_ONCE):
        deadline.check()
        cells[start : start + _GRIDS_AT_ONCE], odd = _narrowed(numbers[start : start + _GRIDS_AT_ONCE])
        for number in odd + start:  # Such as -1 or NaN for a blank, or a fault that `parse` will name.
            deadline.check()
            cells[number] = _parsed(numbers[number].reshape(size, size), number).cells
    return Stack(Layout.square(size), cells, {})


def stack_answers(answers: Any, puzzles: Stack) -> Grids:
    """Answers from an array or any iterable. What is no digit, or no grid for this layout, is left empty."""
    from nonet.api.scoring import answered

    if _has_column_for(answers, "solution", "prediction"):
        answers = answers[_reader(answers, Options(as_answers=True)).grids[0]]
    layout, shape = puzzles.layout, getattr(answers, "shape", ())
    if not layout.is_square and shape[1:] == (len(layout.positions),):  # As `solve_many` gives them.
        is_digit = np.isin(answers, np.arange(layout.digit_count + 1))
        return np.where(is_digit, answers, 0).astype(_cell_type(layout.digit_count))
    numbers = _numeric_rows(answers, "answer") if layout.is_square or len(shape) < 2 else None
    if numbers is not None:
        digits = _as_digits(numbers)
        return _narrowed(numbers)[0] if digits is None else digits
    items = list(_items(answers))
    cells = np.zeros((len(items), len(layout.positions)), _cell_type(layout.digit_count))
    for start in range(0, len(items), _GRIDS_AT_ONCE):
        some = items[start : start + _GRIDS_AT_ONCE]
        if layout == CLASSIC and (plain := _plain_grids(some)) is not None:
            cells[start : start + len(some)] = plain
            continue
        for number, item in enumerate(some[: max(len(puzzles.cells) - start, 0)], start):
            grid = answered(Record(puzzles.board(number)), item).answer
            if grid and len(grid.cells) == len(layout.positions):
                cells[number] = grid.cells
    return cells


def _has_column_for(frame: Any, *roles: str) -> bool:
    """Whether it is a data frame that is to be read by the names of its columns, as a file is."""
    return any(role_of(str(name)) in roles for name in getattr(frame, "columns", ()))


def _has_a_puzzle_a_field(frame: Any) -> bool:
    """Whether it is a data frame whose columns cannot be the cells or the rows of a grid."""
    count = len(getattr(frame, "columns", ()))
    first_row = np.asarray(frame[:1]).flat if 1 < count < 81 else ()
    return count == 1 or any(isinstance(field, str) and len(field) >= 81 for field in first_row)


def _reader(frame: Any, options: Options) -> ArrayReader:
    from nonet.formats.array_reading import ArrayReader
    from nonet.formats.source.frames import FrameColumns

    return ArrayReader(FrameColumns(frame), "the data frame", options)


def _frame_rows(frame: Any) -> Iterator[Any]:
    reader = _reader(frame, Options())
    column = frame[frame.columns[[*map(str, frame.columns)].index(reader.grids[0])]]
    if all(isinstance(item, Board) for item in column):
        yield from column
        return
    for entry in reader.entries():
        if isinstance(entry, Block) and not entry.unapplied:
            yield from format_lines(entry.cells).decode().split()
        else:
            yield from boards_of(iter([cast(Entry, entry)]))


def _may_overlap(grids: Any) -> bool:
    """Whether an array of numbers has the shape and the low digits of overlapping grids."""
    shape = tuple(getattr(grids, "shape", ()))[1:]
    if (
        shape in ((81,), (9, 9))
        or not hasattr(grids, "__array__")
        or np.asarray(grids).dtype.kind not in "iuf"
    ):
        return False
    canvases = [(len(one.rows), one.width, one.cell_count) for one in named_outlines().values()]
    fits = any(shape in ((height, width), (height * width,), (cells,)) for height, width, cells in canvases)
    return fits and len(grids) > 0 and 1 < np.nanmax(np.asarray(grids)) <= 9


def _numeric_rows(grids: Any, noun: str) -> NDArray[Any] | None:
    """A numeric array as `(n, cells)`, or None for another kind of iterable."""
    if isinstance(grids, str | bytes | Board) or not isinstance(grids, Iterable):
        raise ParseError(f"expected several {noun}s, found one {type(grids).__name__}; put it in a list")
    if not hasattr(grids, "__array__"):
        return None
    array = np.ma.filled(grids, 0) if np.ma.isMaskedArray(grids) else np.asarray(grids)
    if array.dtype.kind in "OSU" and array.ndim:
        return None
    array = from_one_hot(array) if array.ndim > 1 and array.dtype.kind in "biuf" else array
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


def _items(grids: Iterable[Any]) -> Iterable[Any]:
    """Through NumPy if possible, since iterating over a data frame gives its column names."""
    if not hasattr(grids, "__array__"):
        return grids
    array = np.asarray(grids)
    starts = range(0, len(array), _GRIDS_AT_ONCE)
    return chain.from_iterable(array[start : start + _GRIDS_AT_ONCE].tolist() for start in starts)


def _as_digits(numbers: NDArray[Any]) -> Grids | None:
    """The cells in the smallest type, if they are all integers from 0 to the side."""
    size = isqrt(numbers.shape[1])
    if numbers.dtype.kind == "f":
        return None
    # Seen as unsigned, a negative number is a large one, so that one pass finds both.
    unsigned = numbers.view(numbers.dtype.str.replace("i", "u"))
    fits = int(unsigned.max(initial=0)) <= min(size, np.iinfo(numbers.dtype).max)
    return np.ascontiguousarray(unsigned, _cell_type(size)) if fits else None


def _narrowed(numbers: NDArray[Any]) -> tuple[Grids, NDArray[np.intp]]:
    """The cells in the smallest type, and the rows in which a number that is no digit was made a blank."""
    size = isqrt(numbers.shape[1])
    is_digit = np.isin(numbers, np.arange(size + 1))
    cells = np.ascontiguousarray(np.where(is_digit, numbers, 0), _cell_type(size))
    return cells, np.flatnonzero(~is_digit.all(axis=1))


def _stack_items(items: Iterable[Any], deadline: Deadline) -> Stack:
    layout: Layout | None = None
    parts: list[Grids] = []
    special = {}
    for some in _in_parts(items, deadline):
        if layout in (None, CLASSIC) and (plain := _plain_grids(some)) is not None:
            layout = CLASSIC
            parts.append(plain)
            continue
        grids = []
        for number, item in enumerate(some, len(parts) * _GRIDS_AT_ONCE):
            deadline.check()
            board = _parsed(item, number)
            layout = layout or board.layout.base
            if (board.layout.positions, board.layout.digits) != (layout.positions, layout.digits):
                shapes = (
                    f"{one.height}x{one.width}" if one.is_square else described(one)
                    for one in (board.layout, layout)
                )
                raise ParseError("puzzle {} is {}, but the first is {}".format(number + 1, *shapes))
            if board.candidates or board.rules or board.unapplied_parts or board.layout != layout:
                special[number] = board
            grids.append(np.array(board.cells, _cell_type(board.size)))
        parts.append(np.array(grids))
    return Stack(layout or CLASSIC, np.concatenate(parts or [np.zeros((0, 81), np.uint8)]), special)


def _in_parts(items: Iterable[Any], deadline: Deadline) -> Iterator[Sequence[Any]]:
    """The items, so many at once. An iterator may be slow or endless, so each of its items is timed."""
    if isinstance(items, list | tuple):
        for start in range(0, len(items), _GRIDS_AT_ONCE):
            deadline.check()
            yield items[start : start + _GRIDS_AT_ONCE]
        return
    some = []
    for item in items:
        deadline.check()
        some.append(item)
        if len(some) == _GRIDS_AT_ONCE:
            yield some
            some = []
    if some:
        yield some


def _plain_grids(items: Sequence[Any]) -> Grids | None:
    """The cells of plain 81-character lines, or of lists of nine plain rows. None for any other items."""
    if not all(type(item) is str and len(item) == 81 for item in items):
        items = [*map(plain_line, items)]
        if None in items:
            return None
    cells, _ = plain_lines("\n".join([*items, ""]).encode("ascii", "replace"), 0)
    return np.frombuffer(cells, np.uint8).reshape(-1, 81) if len(cells) == 81 * len(items) else None


def _parsed(item: Any, number: int) -> Board:
    try:
        return Board.parse(item)
    except ParseError as error:
        raise ParseError(f"puzzle {number + 1}: {error}") from None


def _cell_type(size: int) -> type[np.unsignedinteger[Any]]:
    return np.uint8 if size < 256 else np.uint16

"""The shape of the boxes: as a file states it, and whether the givens fit it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.results import Record
from nonet.layout import Box, Layout, default_box


def box_among(numbers: Sequence[int], size: int) -> Box | None:
    """The box in a header such as `6 3 2` or `3 2`: two neighbours whose product is the side."""
    return next((pair for pair in pairwise(numbers) if min(pair) > 1 and pair[0] * pair[1] == size), None)


def with_box(record: Record, box: Box) -> Record:
    """The record with a stated box. Rows come first, unless the givens show that the file puts them last."""
    board = record.board
    if box[0] * box[1] != board.size:
        raise ParseError("boxes of {}x{} do not tile a {size}x{size} grid".format(*box, size=board.size))
    if box[0] != box[1] and not _fits(board, box) and _fits(board, box[::-1]):
        box = box[::-1]
        record = record.warning(
            "read the boxes as {} rows of {}, as the givens clash the other way round".format(*box)
        )
    return record.with_board(board.rebuilt(Layout.square(board.size, box), board.rules))


def with_box_advice(record: Record) -> Record:
    """Boxes are never guessed from the givens, since that would hide a clash, but a better fit is named."""
    board = record.board
    size = board.size
    if (
        size in (4, 9)
        or size > 36
        or board.rules
        or not board.layout.is_square
        or board.box != default_box(size)
    ):
        return record
    shapes = [(rows, size // rows) for rows in range(2, size) if size % rows == 0]
    if len(shapes) < 2 or _fits(board, board.box):
        return record
    if not (better := next((box for box in shapes if _fits(board, box)), None)):
        return record
    advice = "the givens clash in boxes of {}x{} but fit {}x{}; for those, pass --box {}x{}"
    return record.warning(advice.format(*board.box, *better, *better))


def _fits(board: Board, box: Box) -> bool:
    houses = Layout.square(board.size, box).houses
    filled = ([digit for index in house.indices if (digit := board.cells[index])] for house in houses)
    return all(len(set(digits)) == len(digits) for digits in filled)

"""The shape of the boxes: as a file states it, and whether the givens fit it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.cells import Options
from nonet.formats.results import Record
from nonet.layout import Box, Layout, default_box

_OVERLAPPING = {12: "Butterfly", 15: "Twodoku or Flower", 21: "Samurai", 27: "Clueless", 33: "Sumo"}
_SAMURAI_CORNERS = ((0, 0), (0, 12), (6, 6), (12, 0), (12, 12))
_SIDE_NAMES = (
    ("m", "n"),
    ("r", "c"),
    ("br", "bc"),
    ("h", "w"),
    ("bh", "bw"),
    ("rows", "cols"),
    ("height", "width"),
)
_ABOUT_BOXES = r"(?i)box|block|subgrid|width|\brows\b|\br *=|^p sudoku|^[\W\d]*$"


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
    return record.with_board(Board(board.cells, box=box, candidates=board.candidates, rules=board.rules))


def pairs_in_text(text: str) -> Iterator[Box]:
    """The pairs of numbers in a title or a comment that may be the sides of a box."""
    between = r"\D{1,20}" if re.search(_ABOUT_BOXES, text) else " ?[x×] ?"
    for first, second in re.findall(rf"(?<![\w.])([0-9]{{1,2}})(?={between}([0-9]{{1,2}})\b)", text):
        yield int(first), int(second)


def pairs_in_fields(fields: Iterable[tuple[str, Any]]) -> Iterator[Box]:
    """The same for fields whose names do not say that they are about boxes."""
    texts = {name.lower(): str(value) for name, value in fields}
    for first, second in _SIDE_NAMES:
        if first in texts and second in texts:
            yield from pairs_in_text(f"{texts[first]}x{texts[second]}")
    for name, text in texts.items():
        if len(text) < 30 and re.fullmatch("blocks?|boxes|size|shape|type|dim(?:ension)?s?", name):
            yield from pairs_in_text(f"box {text}")


def with_box_hint(record: Record, pairs: Iterable[Box]) -> Record:
    """The record with a warning, if these pairs of numbers suggest other boxes than its own."""
    board = record.board
    if board.rules or not board.layout.is_square or board.box != default_box(board.size):
        return record
    hints = [pair for pair in pairs if box_among(pair, board.size)]
    if not hints or board.box in hints:
        return record
    advice = "the input names {}x{}, but the boxes were read as {} rows of {}; --box sets them"
    return record.warning(advice.format(*hints[0], *board.box))


def with_box_advice(record: Record, options: Options) -> Record:
    """Boxes are never guessed from the givens, since that would hide a clash, but a better fit is named."""
    board = record.board
    size = board.size
    if (
        options.box
        or options.as_answers
        or size in (4, 9)
        or size > 36
        or board.rules
        or not board.layout.is_square
        or board.box != default_box(size)
    ):
        return record
    _refuse_overlapping(record)
    shapes = [(rows, size // rows) for rows in range(2, size) if size % rows == 0]
    if len(shapes) < 2 or _fits(board, board.box):
        return record
    if not (better := next((box for box in shapes if _fits(board, box)), None)):
        return record
    advice = "the givens clash in boxes of {}x{} but fit {}x{}; for those, pass --box {}x{}"
    return record.warning(advice.format(*board.box, *better, *better))


def _refuse_overlapping(record: Record) -> None:
    """Raise if this is overlapping 9x9s: only digits 1 to 9, repeated in a row or in a Samurai's shape."""
    board = record.board
    size, zero = board.size, int((record.alphabet or "").startswith("0-"))
    if size not in _OVERLAPPING:
        return
    givens = [(*divmod(index, size), digit - zero) for index, digit in enumerate(board.cells) if digit > zero]
    if {digit for _, _, digit in givens} != set(range(1, 10)):
        return
    repeats = len({(row, digit) for row, _, digit in givens}) < len(givens)
    in_samurai = size == 21 and all(
        any(0 <= row - top < 9 and 0 <= column - left < 9 for top, left in _SAMURAI_CORNERS)
        for row, column, _ in givens
    )
    if repeats or in_samurai:
        raise ParseError(
            f"this {size}x{size} has only the digits 1 to 9, as overlapping grids such as a "
            f"{_OVERLAPPING[size]} do, and is not read as one large grid; "
            "pass --layout, or if it is one, pass --box {}x{}".format(*board.box)
        )


def _fits(board: Board, box: Box) -> bool:
    houses = Layout.square(board.size, box).houses
    filled = ([digit for index in house.indices if (digit := board.cells[index])] for house in houses)
    return all(len(set(digits)) == len(digits) for digits in filled)

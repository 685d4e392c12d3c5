"""What the page sends, checked; and a puzzle in the form in which the page keeps it.

A cell is its index and a digit its rank, as in `Board.cells`. A puzzle is a `document` in nonet's JSON with
an empty grid, beside its `givens` and texts, which the page can so change without asking.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any, get_args, get_origin

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError
from nonet.formats import Record
from nonet.formats.programs import nonet_json
from nonet.layout import Position

Event = dict[str, Any]

MAX_SIDE = 49
_TEXTS = ("title", "author", "rules_text")


class Question:
    def __init__(self, fields: dict[str, Any], deadline: Deadline) -> None:
        self._fields, self.deadline = fields, deadline

    @staticmethod
    def parse(body: bytes, deadline: Deadline) -> Question:
        try:
            fields = json.loads(body)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise ParseError("a question must be a JSON object")
        return Question(fields, deadline)

    def has(self, name: str) -> bool:
        return self._fields.get(name) is not None

    def get(self, name: str, shape: Any, default: Any = None) -> Any:
        """A field of a type such as `list[int]`. Without a default it must be there."""
        value = self._fields[name] if self.has(name) else default
        if not _is_a(value, shape):
            raise ParseError(f"the question's {name!r} is missing, or of the wrong type")
        return value

    def choice(self, name: str, among: Any) -> Any:
        """The item of a sequence that a field gives the number of."""
        return _item(among, self.get(name, int), name)

    def positions(self, indices: Iterable[int]) -> list[Position]:
        return [_item(self.record.board.layout.positions, index, "cell") for index in indices]

    @cached_property
    def record(self) -> Record:
        record = nonet_json.read(self.get("document", dict))
        check_size(record.board)
        board = record.board.with_cells(self.get("givens", list[int], [*record.board.cells]))
        title, author, rules_text = (self.get(name, str, "") or None for name in _TEXTS)
        board = board.with_unapplied(solution=record.answer.cells if record.answer else None)
        return record._replace(board=board, title=title, author=author, rules_text=rules_text)

    @property
    def board(self) -> Board:
        """The puzzle to answer for."""
        return self.record.board.applied if self.get("applied_only", bool, False) else self.record.board

    @cached_property
    def progress(self) -> Board:
        """The givens, with the player's entries and centre marks."""
        board = self.board.applied.with_candidates(None)
        entries = board.with_cells(self.get("entries", list[int])).cells
        marks = self.get("marks", list[list[int]], [[]] * len(entries))
        cells = (given or entry for given, entry in zip(board.cells, entries, strict=True))
        return board.with_candidates(noted or None for noted in marks).with_cells(cells)


def document_of(record: Record) -> dict[str, Any]:
    bare = record._replace(board=without_givens(record.board), title=None, author=None, rules_text=None)
    return nonet_json.document(bare)


def without_givens(board: Board) -> Board:
    return board.with_cells(bytes(len(board.cells)))


def puzzle_of(record: Record) -> Event:
    check_size(record.board)
    texts = {name: getattr(record, name) or "" for name in _TEXTS}
    return {"document": document_of(record), "givens": record.board.cells, **texts}


def indices_of(cells: Iterable[Position], board: Board) -> list[int]:
    """Those of the cells that are on the grid. Rules and drawings may name others."""
    index_of = board.layout.grid.index_of
    return [index_of[cell] for cell in cells if cell in index_of]


def check_size(board: Board) -> None:
    layout = board.layout
    if max(layout.height, layout.width, board.size) > MAX_SIDE:
        raise ParseError(f"the page shows up to {MAX_SIDE} rows, columns and digits; the command takes more")


def _item(items: Any, number: int, name: str) -> Any:
    if not 0 <= number < len(items):
        raise ParseError(f"there is no {name} number {number}")
    return items[number]


def _is_a(value: Any, shape: Any) -> bool:
    if (container := get_origin(shape)) is None:
        return type(value) is shape
    if type(value) is not container:
        return False
    return all(_is_a(item, get_args(shape)[-1]) for item in (value.values() if container is dict else value))

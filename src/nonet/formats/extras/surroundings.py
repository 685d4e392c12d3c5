"""What a text says above and below its grids, and to which grid each thing belongs."""

from __future__ import annotations

from math import isqrt
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.cells import Options, build
from nonet.formats.extras import boxes, maps
from nonet.formats.extras.fields import Fields, changing, killer_in, with_fields
from nonet.formats.extras.mentions import mentioned_variant, with_mention
from nonet.formats.extras.names import AREA_ROLES, role_of
from nonet.formats.results import Failure, Place, Record
from nonet.messages import quoted

REGION_MAP = "region map"
"""The name of a map that has none in its file."""


class Surroundings:
    """Holds the last puzzle while lines below may add to it, and collects fields for the next one."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.finished: list[Record | Failure] = []
        """Puzzles to which nothing more will be added, for the stream to take."""
        self.held: Record | None = None
        self.last_line = 0
        """The last line of the held puzzle, or of what was added to it."""
        self._held_solution: Record | None = None
        """A solved grid under the held puzzle, to which a map under both applies as well."""
        self._of_held: Fields = {}
        self._waiting: Fields = {}
        """Fields for the next puzzle."""
        self._waiting_place = Place()
        self._earlier: Fields = {}
        """Fields that stood above earlier puzzles. At the head of a list, they hold for all."""
        self._inherited: Fields = {}
        self._changes_classics = False
        self._header: list[int] = []
        self._held_header: list[int] = []
        self._header_line = 0
        self._mention = self._box_remark = ""
        self._held_remarks: list[str] = []

    @property
    def leaves_classics_alone(self) -> bool:
        """Whether a plain 9x9 that comes next is the whole of its puzzle."""
        return not self._changes_classics and not self._mention

    def add_remark(self, text: str) -> None:
        """Note a title or a comment, which may mention a variant or the boxes of the next puzzle."""
        if mentioned_variant(text):
            self._mention = text
        elif any(boxes.pairs_in_text(text)):
            self._box_remark = text

    def add_header(self, line: int, numbers: list[int]) -> None:
        """Note a line of numbers above a grid. Such lines in a row are one header."""
        self._header = [*self._header[-3:], *numbers] if line == self._header_line + 1 else numbers
        self._header_line = line

    def add(self, place: Place, last_line: int, name: str, value: Any) -> None:
        """Give a field to the held puzzle if it is a map or stands right below, and else to the next.

        Once a field of this name has stood above a puzzle, it always goes to the next.
        """
        follows = place.line == self.last_line + 1 or role_of(name) in AREA_ROLES
        if self.held and follows and not self._waiting and name not in self._earlier | self._of_held:
            self._of_held[name], self.last_line = value, last_line
            return
        if name in self._waiting:
            self.release()
            self._without_grid()
        if not self._waiting:
            self._waiting_place = place
        self._waiting[name] = value
        self._review()

    def hold(self, item: Record | Failure, last_line: int) -> None:
        if isinstance(item, Record) and (labels := self._as_map(item.board)):
            self._of_held[REGION_MAP], self.last_line = labels, last_line
            return
        if isinstance(item, Record) and self._solves_held(item.board):
            self._held_solution, self.last_line = item, last_line
            return
        self.release()
        fields = self._take_waiting() if self._waiting or self._earlier else ({}, {})
        self._held_remarks, self._mention, self._box_remark = [self._mention, self._box_remark], "", ""
        if isinstance(item, Failure):
            self.finished.append(item)
        else:
            self.held, self.last_line, self._held_header = item, last_line, self._header
            self._of_held, self._inherited = fields

    def release(self) -> None:
        """Finish the held puzzle, if there is one, with all that belongs to it."""
        records, fields, inherited = (self.held, self._held_solution), self._of_held, self._inherited
        self.held, self._held_solution, self._of_held, self._inherited = None, None, {}, {}
        for record in filter(None, records):
            try:
                self.finished.append(self._completed(record, fields, inherited))
            except ParseError as error:
                self.finished.append(Failure.at(record.place, error))

    def close(self) -> None:
        """Finish all that is left at the end of the input."""
        if self.held and not self._waiting.keys() & self._of_held.keys():
            self._of_held, self._waiting = self._of_held | self._waiting, {}
        self._held_remarks.append(self._mention)
        self.release()
        self._without_grid()

    def _solves_held(self, board: Board) -> bool:
        """Whether this is the held puzzle filled in, with no field or remark between the two."""
        if not self.held or self._held_solution or self._of_held or self._waiting or self._mention:
            return False
        givens = self.held.board.cells
        return (
            0 in givens
            and 0 not in board.cells
            and len(givens) == len(board.cells)
            and all(given in (0, digit) for given, digit in zip(givens, board.cells, strict=True))
        )

    def _as_map(self, board: Board) -> list[str] | None:
        """The labels, if what was read as a grid is the held puzzle's map of regions."""
        if not self.held or self.held.board.size != board.size or board.cells.count(0) > board.size:
            return None
        labels = list(map(str, board.cells))
        return (
            labels
            if REGION_MAP not in self._of_held and not self._options.as_answers and maps.is_map(labels)
            else None
        )

    def _take_waiting(self) -> tuple[Fields, Fields]:
        own, self._waiting = self._waiting, {}
        inherited = {name: value for name, value in self._earlier.items() if name not in own}
        self._earlier = inherited | own
        return own, inherited

    def _review(self) -> None:
        self._changes_classics = changing(self._earlier | self._waiting) is not None

    def _completed(self, record: Record, fields: Fields, inherited: Fields) -> Record:
        size, may_set_box = record.board.size, not self._options.box and not record.board.rules
        if may_set_box and size not in (4, 9) and (box := boxes.box_among(self._held_header, size)):
            record, may_set_box = boxes.with_box(record, box), False
        if fields or inherited:
            record = self._with_fields(record, fields, inherited)
        if self._options.as_answers or not (remarks := [*filter(None, [record.title, *self._held_remarks])]):
            return record
        if may_set_box and size != 9:
            record = boxes.with_box_hint(
                record, (pair for text in remarks for pair in boxes.pairs_in_text(text))
            )
        return with_mention(record, "\n".join(remarks))

    def _with_fields(self, record: Record, fields: Fields, inherited: Fields) -> Record:
        whole = with_fields(record, (inherited | fields).items(), self._options)
        if (
            inherited
            and whole.board.rules
            and whole.board != with_fields(record, fields.items(), self._options).board
        ):
            return whole.warning(
                f"{quoted(', '.join(inherited))} above an earlier puzzle is taken to hold for this one"
            )
        return whole

    def _without_grid(self) -> None:
        """Finish fields that no grid has followed. They may be a killer, which needs none."""
        if not self._waiting:
            return
        fields, self._waiting = self._waiting, {}
        try:
            if record := self._alone(fields):
                self.finished.append(record._replace(place=self._waiting_place))
        except ParseError as error:
            self.finished.append(Failure.at(self._waiting_place, error))
        self._review()

    def _alone(self, fields: Fields) -> Record | None:
        labels = fields[REGION_MAP] if [*fields] == [REGION_MAP] else []
        if labels and set(labels) == set(map(str, range(1, isqrt(len(labels)) + 1))):
            return build(labels, self._options, separated=True)  # Alone, it is a grid full of clashes.
        record = killer_in(fields, self._options)
        if not record and (name := changing(fields)):
            raise ParseError(f"{quoted(name)} has no grid beside it")
        return record

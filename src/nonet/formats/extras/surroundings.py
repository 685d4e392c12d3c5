"""What a text says above and below its grids, and to which grid each thing belongs."""

from __future__ import annotations

import re
from math import isqrt
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.cells import Options, build
from nonet.formats.extras import boxes, maps
from nonet.formats.extras.fields import Fields, changing, killer_in, with_fields
from nonet.formats.extras.names import AREA_ROLES, role_of
from nonet.formats.results import Failure, Place, Record, quoted

REGION_MAP = "region map"
"""The name of a map that has none in its file."""


class Surroundings:
    """Keeps a puzzle back while the lines under it may add to it, and keeps fields for the puzzle to come."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.finished: list[Record | Failure] = []
        """Puzzles to which nothing more will be added, for the stream to take."""
        self.held: Record | None = None
        self.last_line = 0
        """The last line of the held puzzle, or of what was added to it."""
        self.leaves_classics_alone = True
        """Whether a plain 9x9 that comes next is the whole of its puzzle."""
        self._of_held: Fields = {}
        self._waiting: Fields = {}
        self._waiting_place = Place()
        self._earlier: Fields = {}
        """What stood above earlier puzzles. At the head of a list, it speaks for all."""
        self._inherited: Fields = {}
        self._header: list[int] = []
        self._held_header: list[int] = []
        self._header_line = 0

    def add_header(self, line: int, numbers: list[int]) -> None:
        """Note a line of numbers above a grid. Such lines in a row are one header."""
        self._header = [*self._header[-3:], *numbers] if line == self._header_line + 1 else numbers
        self._header_line = line

    def add(self, place: Place, last_line: int, name: str, value: Any) -> None:
        """Note a field. It follows the held puzzle if it touches it or is a map, unless such fields lead."""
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
        self.release()
        fields = self._take_waiting() if self._waiting or self._earlier else ({}, {})
        if isinstance(item, Failure):
            self.finished.append(item)
        else:
            self.held, self.last_line, self._held_header = item, last_line, self._header
            self._of_held, self._inherited = fields

    def release(self) -> None:
        """Finish the held puzzle, if there is one, with all that belongs to it."""
        record, fields, inherited = self.held, self._of_held, self._inherited
        self.held, self._of_held, self._inherited = None, {}, {}
        if record:
            try:
                self.finished.append(self._completed(record, fields, inherited))
            except ParseError as error:
                self.finished.append(Failure.at(record.place, error))

    def close(self) -> None:
        """Finish all that is left at the end of the input."""
        if self.held and not self._waiting.keys() & self._of_held.keys():
            self._of_held, self._waiting = self._of_held | self._waiting, {}
        self.release()
        self._without_grid()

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
        self.leaves_classics_alone = not changing(self._earlier | self._waiting)

    def _completed(self, record: Record, fields: Fields, inherited: Fields) -> Record:
        board = record.board
        if not self._options.box and not board.rules and board.size not in (4, 9):
            titled = [
                int(side)
                for pair in re.findall(r"\b(\d\d?) ?x ?(\d\d?)\b", record.title or "")
                for side in (*pair, 0)
            ]
            if box := boxes.box_among(self._held_header, board.size):
                record = boxes.with_box(record, box)
            elif (box := boxes.box_among(titled, board.size)) and box != board.box:
                advice = "the title names {}x{}, but the boxes were read as {} rows of {}; --box sets them"
                record = record.warning(advice.format(*box, *board.box))
        if not fields and not inherited:
            return record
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
        """Fields that no grid has come for. A killer needs none."""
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

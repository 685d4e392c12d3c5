"""What a text says above and below its grids, and to which grid each thing belongs."""

from __future__ import annotations

from math import isqrt
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.building.cells import build
from nonet.formats.building.objects import cages_alone
from nonet.formats.fields import boxes
from nonet.formats.fields.applying import changing, with_fields
from nonet.formats.fields.keys import role_of
from nonet.formats.options import Options
from nonet.formats.results import Failure, Place, Record, Reply
from nonet.formats.syntax.beside import AREA_ROLES, REGION_MAP
from nonet.formats.syntax.grids import HEADER
from nonet.formats.syntax.maps import is_map
from nonet.formats.syntax.raw import Cells, Field, Role
from nonet.messages import quoted

Fields = dict[str, Any]


class Surroundings:
    """Holds the last puzzle while lines below may add to it, and collects fields for the next one."""

    def __init__(self, file: str, options: Options) -> None:
        self._file, self._options = file, options
        self.finished: list[Record | Failure | Reply] = []
        """Puzzles to which nothing more will be added, for the stream to take."""
        self.held: Record | None = None
        self._last_line = 0
        """The last line of the held puzzle, or of what was added to it."""
        self._held_solution: Record | None = None
        """A solved grid under the held puzzle, to which a map under both applies as well."""
        self._of_held: Fields = {}
        self._waiting: Fields = {}
        """Fields for the next puzzle."""
        self._waiting_line = 0
        self._earlier: Fields = {}
        """Fields that stood above earlier puzzles. At the head of a list, they hold for all."""
        self._inherited: Fields = {}
        self.changes_classics = False
        """Whether a plain 9x9 that comes next is less than the whole of its puzzle."""
        self._header = self._held_header = Field(0, HEADER, [])
        self._last: Board | None = None
        self._sequel: Role | None = None

    def add(self, field: Field, last_line: int) -> None:
        """Give a field to the held puzzle if it is a map or stands right below, and else to the next.

        Once a field of this name has stood above a puzzle, it always goes to the next.
        """
        line, name, value = field
        if name == HEADER:  # Such lines in a row are one header.
            above = self._header.value[-3:] if line == self._header.line + 1 else []
            self._header = Field(line, name, [*above, *value])
            return
        follows = line <= self._last_line + 1 or role_of(name) in (*AREA_ROLES, "progress")
        if self.held and follows and not self._waiting and name not in self._earlier | self._of_held:
            self._of_held[name], self._last_line = value, last_line
            return
        for fields in (self._waiting, self._of_held):
            if name == "cages" and isinstance(value[0], dict) and isinstance(fields.get(name), list):
                fields[name] += value  # One object of a list of cages.
                return
        if name in self._waiting:
            self.release()
            self._without_grid()
        self._waiting_line = self._waiting_line if self._waiting else line
        self._waiting[name] = value
        self._review()

    def hold(self, item: Record | Failure | Reply, last_line: int, sequel: Role | None = None) -> None:
        """Take the next puzzle, unless it is a further grid of the last one."""
        if isinstance(item, Record) and self._adds_to_last(item):
            self._last_line = last_line
            return
        self.release()
        own, self._waiting = self._waiting, {}
        inherited = {name: value for name, value in self._earlier.items() if name not in own}
        self._earlier = inherited | own
        self._last, self._sequel = item.board if isinstance(item, Record) else None, sequel
        if isinstance(item, Record):
            self.held, self._last_line, self._held_header = item, last_line, self._header
            self._of_held, self._inherited = own, inherited
        else:
            self.finished.append(item)

    def release(self) -> None:
        """Finish the held puzzle, if there is one, with all that belongs to it."""
        records, fields, inherited = (self.held, self._held_solution), self._of_held, self._inherited
        self.held, self._held_solution, self._of_held, self._inherited = None, None, {}, {}
        for record in filter(None, records):
            try:
                self.finished.append(self._completed(record, fields, inherited))
            except ParseError as error:
                self.finished.append(Failure.at(record.place, error))

    def forget(self) -> None:
        """Release the last puzzle, since the fast path has read others after it."""
        self.release()
        self._last = None

    def close(self) -> None:
        """Finish all that is left at the end of the input."""
        if self.held and not self._waiting.keys() & self._of_held.keys():
            self._of_held, self._waiting = self._of_held | self._waiting, {}
        self.release()
        self._without_grid()

    def _adds_to_last(self, record: Record) -> bool:
        """Takes a map of regions, the player's progress, or the solution."""
        board, last, held = record.board, self._last, self.held
        if not last or len(last.cells) != len(board.cells):
            return False
        may_be_map = (
            held
            and board.layout.is_square
            and REGION_MAP not in self._of_held
            and board.cells.count(0) <= board.size
        )
        if may_be_map and not self._options.as_answers and is_map(labels := [*map(str, board.cells)]):
            self._of_held[REGION_MAP] = labels
            return True
        if any(given not in (0, digit) for given, digit in zip(last.cells, board.cells, strict=True)):
            return False
        roles = self._sequel, role_of((record.title or "").rstrip("0123456789 #:"))
        if "progress" in roles and record.place.line < self._last_line + 20 * board.size:
            if held:  # Among candidates, a lone digit may be the last that is left, and no entry.
                entries = (held.progress or held.board).cells if board.candidates else board.cells
                self.held = held.with_entries(entries, board.candidates)
            return True
        if 0 in board.cells or 0 not in last.cells or record.answer:
            return False
        if "solution" in roles:
            return True
        if held and not (self._held_solution or self._of_held or self._waiting):
            self._held_solution = record
            return True
        return False

    def _review(self) -> None:
        self.changes_classics = changing(self._earlier | self._waiting) is not None

    def _completed(self, record: Record, fields: Fields, inherited: Fields) -> Record:
        board, options = record.board, self._options
        may_set_box = (
            not options.box and not board.rules and board.size not in (4, 9) and board.layout.is_square
        )
        if may_set_box and (box := boxes.box_among(self._held_header.value, board.size)):
            record = boxes.with_box(record, box)
        if not fields and not inherited:
            return record
        whole = with_fields(record, inherited | fields, options)
        if inherited and whole.board.rules and whole.board != with_fields(record, fields, options).board:
            names = quoted(", ".join(inherited))
            return whole.warning(f"{names} above an earlier puzzle is taken to hold for this one")
        return whole

    def _without_grid(self) -> None:
        """Finish fields that no grid has followed. They may be a killer, which needs none."""
        fields, self._waiting, place = self._waiting, {}, Place(self._file, self._waiting_line)
        try:
            if fields and (record := self._alone(fields)):
                self.finished.append(record._replace(place=place))
        except ParseError as error:
            self.finished.append(Failure.at(place, error))
        self._review()

    def _alone(self, fields: Fields) -> Record | None:
        labels = fields[REGION_MAP] if [*fields] == [REGION_MAP] else []
        if labels and set(labels) == set(map(str, range(1, isqrt(len(labels)) + 1))):
            return build(Cells(labels, separated=True), self._options)  # Alone, it is a grid full of clashes.
        if record := cages_alone(fields, self._options):
            return with_fields(record, fields, self._options)
        if name := changing(fields):
            raise ParseError(f"{quoted(name)} has no grid beside it")
        return None

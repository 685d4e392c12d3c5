"""Reads f-puzzles JSON: the grid, its rules, and the parts that are no rule that nonet knows."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nonet import rules, unapplied
from nonet.board import Board
from nonet.deadline import check_ambient
from nonet.errors import ParseError
from nonet.formats.editors import parts
from nonet.formats.editors.fpuzzles_entries import Entry, drawn_cells, name_of
from nonet.formats.editors.fpuzzles_rules import KEYS, label_of, merged
from nonet.formats.editors.values import (
    UnknownForm,
    as_list,
    as_number,
    as_object,
    as_text,
    is_absent,
    located,
)
from nonet.formats.results import Record
from nonet.layout import MAX_SIZE, Layout, Position, cell_name, default_box
from nonet.rules import Rule, geometry
from nonet.unapplied import UnappliedPart

IN_PUZZLE, IN_CELL = "f-puzzles", "f-puzzles cell"
"""What the source of a part calls the keys of the puzzle, and the fields of the part's cell."""

_DRAWINGS = {
    "line": unapplied.LINE,
    "circle": unapplied.SHAPE,
    "rectangle": unapplied.SHAPE,
    "text": unapplied.TEXT,
    "cage": unapplied.CAGE,
}
_TAGS = ("fromConstraint", "isNewConstraint", "isLLConstraint")
"""Extensions put one on each drawing that repeats a rule's own key."""
_LOOKS = (*_TAGS, "baseC", "outlineC", "fontC", "width", "height", "size", "angle")
_LARGEST_DOT = 0.6
_METADATA = re.compile(
    r"\s*(?:(title|author|rules|solution)\s*:\s*(.*)"
    r"|(antiknight|antiking|nonconsecutive|norowcol)\s*:\s*(true|false)\s*"
    r"|(?:msg|fog|bgimage|source)\w*\s*:.*|(?:FOW|FOGLIGHT)\s*)",
    re.IGNORECASE | re.DOTALL,
)
"""What SudokuPad reads from the value of a cage: a text, a switch, or something for the player's screen."""
_PROSE = ("ruleset", "rules")
_EXTRAS = ("fogofwar", "foglight", "triggereffect", "successMessage")
_KNOWN_KEYS = {
    *("size", "grid", "title", "author", "solution"),
    *("disabledlogic", "truecandidatesoptions", "highlightConflicts", *_EXTRAS, *_DRAWINGS, *KEYS),
}
_MARKS = {"centerPencilMarks": "centre marks", "cornerPencilMarks": "corner marks"}
_OLD_SPELLINGS = {"parity": ("odd", "even"), "extreme": ("minimum", "maximum")}
_CELL_FIELDS = {"value", "given", "region", "givenPencilMarks", "candidates", "highlight", "highlightArray"}
_SHADES = ("c", "cArray")
"""The setter's colours. `highlight` is the player's."""
_NO_SHADE = ("#fff", "#ffffff", "#ffffffff", "#0000", "#00000000", "0")


def read_object(puzzle: Any) -> Record:
    if not isinstance(puzzle, dict) or not {"size", "grid"} <= puzzle.keys():
        raise ParseError("f-puzzles JSON is an object with a 'size' and a 'grid'")
    with located("size"):
        size = as_number(puzzle["size"])
        if not 1 <= size <= MAX_SIZE:
            raise ParseError(f"{size} is not from 1 to {MAX_SIZE}")
    return _Reader(puzzle, size).record()


class _Reader:
    def __init__(self, puzzle: dict[str, Any], size: int) -> None:
        self._puzzle, self._size = dict(puzzle), size
        self._givens, self._entries = [0] * size**2, [0] * size**2
        self._candidates: list[list[int] | None] = [None] * size**2
        self._marks = self._candidates.copy()
        self._mark_parts: list[UnappliedPart] = []
        """A player's notes, unless the puzzle has prose that may give them a meaning."""
        self._regions: defaultdict[int, list[Position]] = defaultdict(list)
        self._parts: list[UnappliedPart] = []
        self._metadata: defaultdict[str, list[str]] = defaultdict(list)
        self._extras = {key: puzzle[key] for key in _EXTRAS if puzzle.get(key) is not None}
        self._warnings: list[str] = []

    def record(self) -> Record:
        puzzle, metadata = self._puzzle, self._metadata
        self._read_grid()
        for key in filter(puzzle.get, _DRAWINGS):
            self._read_drawings(key)
        board = self._board()
        texts = [key for key in _PROSE if isinstance(puzzle.get(key), str)]
        for key in parts.unknown_keys(puzzle, [*_KNOWN_KEYS, *texts]):
            self._leave(parts.UNKNOWN_KEY, key, {key: puzzle[key]})
        if isinstance(puzzle.get("negative"), list) and "foglight" in puzzle["negative"]:
            self._extras["negative"] = ["foglight"]
        title, author, solution = (
            puzzle.get(key) or "".join(metadata[key][:1]) for key in ("title", "author", "solution")
        )
        record = Record(board, title=as_text(title), author=as_text(author), extras=self._extras or None)
        record = parts.with_prose(record, *map(puzzle.get, _PROSE), *metadata["rules"])
        marks = self._mark_parts if record.board.unapplied_parts else []
        record = record._replace(
            board=record.board.with_unapplied(*self._parts, *marks),
            answer=parts.as_solution(solution, board),
            warnings=tuple(self._warnings),
        )
        has_progress = self._entries != self._givens or self._marks != self._candidates
        return record.with_entries(self._entries, self._marks) if has_progress else record

    def _board(self) -> Board:
        size, regions = self._size, sorted(map(tuple, self._regions.values()))
        if uneven := [region for region in regions if len(region) != size]:
            place, length = cell_name(uneven[0][0]), len(uneven[0])
            self._warnings.append(
                f"the region at {place} has {length} cells, not {size}; it only forbids repeats"
            )
        boxed = _layout_of(regions, size)
        layout = boxed or Layout.square(size, (1, size))
        around = Entry(None, self._puzzle, layout, None if layout.boxes else regions, self._warnings)
        listed = merged(rule for key in filter(self._puzzle.get, KEYS) for rule in self._rules(key, around))
        jigsaw = [rules.Jigsaw(regions)] if regions and not boxed else []
        return Board(self._givens, layout=layout, candidates=self._candidates, rules=[*jigsaw, *listed])

    def _rules(self, key: str, around: Entry) -> Iterator[Rule]:
        value, row = self._puzzle[key], KEYS[key]
        if row.fields is None and value == 1:
            yield from row.read(around)
        elif row.fields is None or not isinstance(value, list):
            self._leave(parts.UNKNOWN_FORM, key, {key: value})
        else:
            known = {*row.fields.split(), *_LOOKS}
            for number, item in enumerate(value, 1):
                check_ambient()
                with located(f"{key} {number}"):
                    yield from self._entry(key, Entry(item, *around[1:]), known)

    def _entry(self, key: str, entry: Entry, known: set[str]) -> list[Rule]:
        data = {key: [entry.item]}
        try:
            found = [*KEYS[key].read(entry)]
        except UnknownForm:
            self._leave(parts.UNKNOWN_FORM, key, data)
            return []
        if key == "killercage" and found and (label := label_of(entry)):
            self._leave(unapplied.CAGE_LABEL, label, data, entry.cells())
        for field in parts.unknown_fields(entry.item, known) if isinstance(entry.item, dict) else ():
            self._leave(unapplied.UNKNOWN_FIELD, field, data)
        return found

    def _read_drawings(self, key: str) -> None:
        try:
            drawings = [*map(as_object, as_list(self._puzzle[key], "drawings"))]
        except UnknownForm:
            self._leave(parts.UNKNOWN_FORM, key, {key: self._puzzle[key]})
            return
        for drawing in drawings:
            label, paths = drawing.get("value"), drawing.get("lines")
            if key == "cage" and (match := _METADATA.fullmatch(str(label))):
                self._read_metadata(match, drawing)
            elif any(map(drawing.get, _TAGS)):
                continue
            elif isinstance(paths, list):
                for path in paths:
                    self._leave(
                        unapplied.LINE, label, {key: [drawing | {"lines": [path]}]}, drawn_cells(path)
                    )
            else:
                cells, width = drawn_cells(drawing.get("cells")), drawing.get("width")
                is_dot = len(cells) > 1 and isinstance(width, int | float) and width <= _LARGEST_DOT
                kind = unapplied.DOT if is_dot and _DRAWINGS[key] == unapplied.SHAPE else _DRAWINGS[key]
                self._leave(kind, label, {key: [drawing]}, cells)

    def _read_metadata(self, match: re.Match[str], cage: dict[str, Any]) -> None:
        name, text, switch, setting = match.groups()
        if name:
            self._metadata[name.lower()].append(text.strip())
        elif not switch:
            self._extras.setdefault("cage", []).append(cage)
        elif setting.lower() == "true" and switch.lower() == "norowcol":
            raise ParseError(
                "cage: 'norowcol' lifts the rule for rows and columns, which nonet always applies"
            )
        elif setting.lower() == "true":
            self._puzzle[switch.lower()] = True

    def _read_grid(self) -> None:
        rows, size = self._puzzle["grid"], self._size
        height, width = default_box(size)
        if not isinstance(rows, list) or len(rows) != size:
            raise ParseError(f"grid: expected a list of {size} rows")
        for row, cells in enumerate(rows):
            check_ambient()
            if not isinstance(cells, list) or len(cells) != size:
                raise ParseError(f"grid, row {row + 1}: expected a list of {size} cells")
            for column, fields in enumerate(cells):
                region = row // height * height + column // width
                if fields == {}:
                    self._regions[region].append((row, column))
                else:
                    with located(cell_name((row, column))):
                        self._read_cell((row, column), as_object(fields), region)

    def _read_cell(self, cell: Position, fields: dict[str, Any], usual_region: int) -> None:
        index = cell[0] * self._size + cell[1]
        digit = 0 if is_absent(fields.get("value")) else as_number(fields["value"])
        self._givens[index] = digit if fields.get("given") else 0
        self._entries[index] = digit if 0 < digit <= self._size else 0
        allowed = [*map(as_number, as_list(fields.get("givenPencilMarks"), "digits"))]
        self._candidates[index] = self._marks[index] = allowed or None
        if isinstance(noted := fields.get("centerPencilMarks"), list):
            left = [
                mark for mark in allowed or range(1, self._size + 1) if mark in noted or str(mark) in noted
            ]
            self._marks[index] = left or allowed or None
        if (region := fields.get("region", usual_region)) is not None:
            self._regions[as_number(region)].append(cell)
        for field, value in fields.items():
            if field in _CELL_FIELDS or is_absent(value):
                continue
            if field in _MARKS:
                if not digit and value != fields.get("givenPencilMarks"):
                    self._mark_parts.append(parts.part(_MARKS[field], "", [cell], IN_CELL, {field: value}))
            elif field in _SHADES:
                if str(value).lower() not in _NO_SHADE:
                    self._parts.append(parts.part(unapplied.SHADING, "", [cell], IN_CELL, {field: value}))
            elif (key := str(value).lower()) in _OLD_SPELLINGS.get(field, ()):
                self._puzzle[key] = [*as_list(self._puzzle.get(key), "entries"), {"cell": name_of(cell)}]
            else:
                self._parts.append(
                    parts.part(unapplied.UNKNOWN_FIELD, field, [cell], IN_CELL, {field: value})
                )

    def _leave(self, kind: str, text: Any, data: dict[str, Any], cells: Any = ()) -> None:
        self._parts.append(parts.part(kind, text, cells, IN_PUZZLE, data))


def _layout_of(regions: list[tuple[Position, ...]], size: int) -> Layout | None:
    """The layout whose boxes or rows these regions are, if there is one."""
    with suppress(ParseError, IndexError):
        layout = Layout.square(size, (regions[0][-1][0] + 1, regions[0][-1][1] + 1))
        if regions == ([*layout.boxes] or [geometry.ray((row, 0), (0, 1), layout) for row in range(size)]):
            return layout
    return None

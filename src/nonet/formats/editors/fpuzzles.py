"""Reads f-puzzles JSON: the grid, its regions, and which keys are rules."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from typing import Any

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.editors.fpuzzles_rules import RULE_KEYS, RuleReader
from nonet.formats.editors.values import as_list, as_number, as_object, is_absent, located
from nonet.formats.extras.prose import with_prose
from nonet.formats.results import Record
from nonet.layout import MAX_SIZE, Box, Layout, Position, cell_name, default_box
from nonet.rules import geometry
from nonet.rules.base import Cells

_DRAWINGS = ("line", "circle", "rectangle", "text", "cage")
_DRAWING_TAGS = ("fromConstraint", "isNewConstraint", "isLLConstraint")
_CAGE_METADATA = re.compile(r"\s*(?:([a-z]\w*)\s*:\s*(.*?)|FOW|FOGLIGHT)\s*", re.IGNORECASE | re.DOTALL)
_METADATA_SWITCHES = ("antiknight", "antiking", "nonconsecutive")
_HARMLESS_METADATA = ("title", "author", "rules", "solution", "msg", "fog", "bgimage", "source")
_NO_SHADE = ("#fff", "#ffffff", "#ffffffff", "#0000", "#00000000", "0")
_OTHER_KEYS = frozenset(
    "size grid title author ruleset solution disabledlogic truecandidatesoptions highlightConflicts "  # noqa: SIM905
    "successMessage fogofwar foglight".split()
)
_CELL_FIELDS = frozenset(
    "value given region givenPencilMarks centerPencilMarks cornerPencilMarks candidates parity extreme "  # noqa: SIM905
    "c highlight cArray highlightArray".split()
)
_OLD_SPELLINGS = {"parity": ("odd", "even"), "extreme": ("minimum", "maximum")}


def read_json(text: str) -> Record:
    try:
        puzzle = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"broken f-puzzles JSON: {error}") from None
    return read_object(puzzle)


def read_object(puzzle: Any) -> Record:
    if not isinstance(puzzle, dict) or not {"size", "grid"} <= puzzle.keys():
        raise ParseError("f-puzzles JSON is an object with a 'size' and a 'grid'")
    _refuse_unknown(puzzle, {*_OTHER_KEYS, *_DRAWINGS, *RULE_KEYS}, "f-puzzles key")
    metadata = _metadata(puzzle)
    puzzle = puzzle | {name: True for name in _METADATA_SWITCHES if metadata.get(name, "").lower() == "true"}
    with located("size"):
        size = as_number(puzzle["size"])
        if not 1 <= size <= MAX_SIZE:
            raise ParseError(f"{size} is not from 1 to {MAX_SIZE}")
    grid = _Grid(puzzle["grid"], size)
    box = _box_of(grid.regions, size)
    regions = None if box and 1 not in box else grid.regions
    reader = RuleReader(puzzle, size, box or (1, size), regions, grid.marked)
    jigsaw = [rules.Jigsaw(grid.regions)] if box is None and grid.regions else []
    board = Board(grid.givens, box=reader.box, candidates=grid.candidates, rules=[*jigsaw, *reader.read()])
    warnings = (*grid.warnings(), *reader.warnings, *_drawing_warnings(puzzle, grid.shaded))

    def text(key: str, name: str) -> str | None:
        return next(
            (one for one in (puzzle.get(key), metadata.get(name)) if one and isinstance(one, str)), None
        )

    record = Record(board, title=text("title", "title"), author=text("author", "author"), warnings=warnings)
    record = record.with_entries(grid.digits)
    return with_prose(record, prose) if (prose := text("ruleset", "rules")) else record


def _metadata(puzzle: dict[str, Any]) -> dict[str, str]:
    """What SudokuPad reads from the cages that are valued `name: text`."""
    with located("cage"):
        labels = [str(as_object(cage).get("value")) for cage in as_list(puzzle.get("cage"), "drawings")]
    found = (_CAGE_METADATA.fullmatch(label) for label in labels)
    metadata = {match[1].lower(): match[2] for match in found if match and match[1]}
    if metadata.get("norowcol", "").lower() == "true":
        raise ParseError("cage: 'norowcol' lifts the rule for rows and columns, which nonet always applies")
    return metadata


def _is_known_metadata(label: object) -> bool:
    match = _CAGE_METADATA.fullmatch(str(label))
    name = (match[1] or "fog").lower() if match else ""
    return name.startswith((*_HARMLESS_METADATA, *_METADATA_SWITCHES, "norowcol"))


class _Grid:
    """What the cell objects say."""

    def __init__(self, rows: Any, size: int) -> None:
        self._size = size
        self.givens: list[int] = []
        self.digits: list[int] = []
        """The givens and a player's entries."""
        self.candidates: list[list[int] | None] = []
        self.marked: defaultdict[str, list[Position]] = defaultdict(list)
        """The cells that carry the old spelling of a key."""
        self._members: defaultdict[int, list[Position]] = defaultdict(list)
        self.shaded = 0
        self._entered = self._pencilled = 0
        if not isinstance(rows, list) or len(rows) != size:
            raise ParseError(f"grid: expected a list of {size} rows")
        for row, cells in enumerate(rows):
            if not isinstance(cells, list) or len(cells) != size:
                raise ParseError(f"grid, row {row + 1}: expected a list of {size} cells")
            for column, fields in enumerate(cells):
                with located(cell_name((row, column))):
                    self._read_cell((row, column), as_object(fields))
        self.regions = sorted(map(tuple, self._members.values()))

    def warnings(self) -> list[str]:
        found = []
        if self._entered:
            found.append(f"ignored {self._entered} digit(s) that are entered but not marked as given")
        if self._pencilled:
            found.append(
                f"ignored the centre or corner marks in {self._pencilled} cell(s); "
                "if they restrict their cells, this is not the whole puzzle"
            )
        if uneven := [region for region in self.regions if len(region) != self._size]:
            place, length = cell_name(uneven[0][0]), len(uneven[0])
            found.append(
                f"the region at {place} has {length} cells, not {self._size}; it only forbids repeats"
            )
        return found

    def _read_cell(self, cell: Position, fields: dict[str, Any]) -> None:
        _refuse_unknown(fields, _CELL_FIELDS, "cell field")
        digit = 0 if is_absent(fields.get("value")) else as_number(fields["value"])
        self.givens.append(digit if fields.get("given") else 0)
        self.digits.append(digit if 0 < digit <= self._size else 0)
        self._entered += digit != self.givens[-1]
        notes = fields.get("cornerPencilMarks") or fields.get("centerPencilMarks")
        self._pencilled += bool(notes) and not digit and notes != fields.get("givenPencilMarks")
        # `highlight` is the player's colour, and `c` the setter's.
        self.shaded += str(fields.get("c") or 0).lower() not in _NO_SHADE or bool(fields.get("cArray"))
        self.candidates.append(
            list(map(as_number, as_list(fields.get("givenPencilMarks"), "digits"))) or None
        )
        height, width = default_box(self._size)
        region = fields.get("region", cell[0] // height * height + cell[1] // width)
        if region is not None:
            self._members[as_number(region)].append(cell)
        for field, keys in _OLD_SPELLINGS.items():
            if not is_absent(value := fields.get(field)):
                if str(value).lower() not in keys:
                    raise ParseError(f"unknown {field} {value!r:.40}")
                self.marked[str(value).lower()].append(cell)


def _refuse_unknown(fields: dict[str, Any], known: set[str] | frozenset[str], what: str) -> None:
    if unknown := [f"{key!r:.40}" for key in fields if key not in known and not is_absent(fields[key])]:
        raise ParseError(
            f"unknown {what} {', '.join(unknown[:5])}; it may be a rule, so it cannot be skipped"
        )


def _box_of(regions: list[tuple[Position, ...]], size: int) -> Box | None:
    """The shape of the regions, if they are plain boxes or rows."""
    if not regions:
        return None
    box = regions[0][-1][0] + 1, regions[0][-1][1] + 1
    if box[0] * box[1] != size:
        return None
    layout = Layout.square(size, box)
    rows: list[Cells] = [geometry.ray((row, 0), (0, 1), layout) for row in range(size)]
    return box if regions == (list(layout.boxes) or rows) else None


def _drawing_warnings(puzzle: dict[str, Any], shaded: int) -> list[str]:
    """Extensions tag the drawings that repeat a real key. Any other may be a rule told only in prose."""
    counts = [f"{shaded} shaded cell{'s' * (shaded > 1)}"] if shaded else []
    for key in _DRAWINGS:
        with located(key):
            drawings = [as_object(drawing) for drawing in as_list(puzzle.get(key), "drawings")]
        untagged = [drawing for drawing in drawings if not any(map(drawing.get, _DRAWING_TAGS))]
        if key == "cage":
            untagged = [cage for cage in untagged if not _is_known_metadata(cage.get("value"))]
        if untagged:
            counts.append(f"{len(untagged)} {key}")
    if not counts:
        return []
    return [f"ignored drawings ({', '.join(counts)}); if they stand for rules, this is not the whole puzzle"]

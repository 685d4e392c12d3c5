"""Writes a board as f-puzzles JSON. A rule that the format cannot state exactly is refused."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NoReturn

from nonet import rules
from nonet.board import Board
from nonet.errors import NonetWarning, ParseError
from nonet.formats.editors.fpuzzles_entries import DIRECTIONS, as_position, name_of
from nonet.formats.editors.fpuzzles_rules import (
    CELL_LISTS,
    LINES,
    MARKED_CELLS,
    OUTSIDE_CLUES,
    SWITCHES,
    XV_TOTALS,
)
from nonet.layout import Position, cell_name, default_box
from nonet.rules import Rule, geometry
from nonet.rules.base import Cells, CellsRule, Edge
from nonet.rules.geometry import edges
from nonet.rules.outside import SLANTED, STRAIGHT
from nonet.rules.primitives import cells_of
from nonet.rules.stored import is_built_in

_KEYS: dict[Any, str] = {
    kind: key for table in (LINES, MARKED_CELLS, CELL_LISTS, OUTSIDE_CLUES) for key, kind in table.items()
}
# The editor and SudokuPad do not draw the keys of extensions, so a drawing is saved beside each.
_LINE_COLOURS = {
    "renban": "#F067F0",
    "whispers": "#67F067",
    "regionsumline": "#2ECBFF",
    "entropicline": "#FFCCAA",
    "modularline": "#33BBAA",
    "nabner": "#C9C883",
    "zipperline": "#C8A2FF",
    "doublearrow": "#A0A0A0",
    "slowthermometer": "#B8B8B8",
    "lockout": "#AABEEF",
}
_LINE_ENDS = {
    "doublearrow": ("circle", (0, -1), {"baseC": "#FFFFFF", "width": 0.8, "height": 0.8}),
    "lockout": ("rectangle", (0, -1), {"baseC": "#FFFFFF", "width": 0.55, "height": 0.55, "angle": 45}),
    "slowthermometer": ("circle", (0,), {"baseC": "#B8B8B8", "width": 0.7, "height": 0.7}),
}
"""The kind of drawing, which ends have it, and its look."""
_INDEXER_TINTS = {"columnindexer": "#E0605040", "rowindexer": "#4080E040", "boxindexer": "#40B06040"}


def write_object(board: Board, title: str | None, author: str | None, ruleset: str | None) -> dict[str, Any]:
    writer = _Writer(board)
    for rule in board.rules:
        writer.add(rule)
    writer.add_negative_rules()
    texts = {"title": title, "author": author, "ruleset": ruleset}
    heading = {"size": board.size} | {key: text for key, text in texts.items() if text}
    return {**heading, "grid": writer.grid(), **writer.switches, **writer.lists}


class _Writer:
    def __init__(self, board: Board) -> None:
        self.switches: dict[str, bool] = {}
        self.lists: defaultdict[str, list[Any]] = defaultdict(list)
        self._board = board
        self._negative: list[rules.NonConsecutive | rules.AntiRatio | rules.AntiXV] = []
        jigsaws = (rule for rule in board.rules if type(rule) is rules.Jigsaw)
        self._jigsaw = next(jigsaws, None) if 1 in board.box else None
        self._regions: Sequence[Cells] = self._jigsaw.regions if self._jigsaw else board.layout.boxes
        if not self._regions and 1 in default_box(board.size):
            self._regions = [geometry.ray((row, 0), (0, 1), board.layout) for row in range(board.size)]

    def grid(self) -> list[list[dict[str, Any]]]:
        board, size = self._board, self._board.size
        height, width = default_box(size)
        region_of = {cell: number for number, region in enumerate(self._regions) for cell in region}
        rows: list[list[dict[str, Any]]] = [[] for _ in range(size)]
        for index, cell in enumerate(product(range(size), range(size))):
            fields: dict[str, Any] = {"value": board[cell], "given": True} if board[cell] else {}
            if region_of.get(cell) != cell[0] // height * height + cell[1] // width:
                fields["region"] = region_of.get(cell)
            if board.candidates and (allowed := board.candidates[index]) is not None:
                if not allowed:
                    raise ParseError(f"f-puzzles cannot say that {cell_name(cell)} has no candidate")
                fields["givenPencilMarks"] = fields["centerPencilMarks"] = sorted(allowed)
            rows[cell[0]].append(fields)
        return rows

    def add(self, rule: Rule) -> None:
        if not is_built_in(rule):
            _refuse(rule)
        for key, switch in SWITCHES.items():
            if rule == switch:
                self.switches[key] = True
                return
        match rule:
            case rules.DisjointGroups() if self._board.box == default_box(self._board.size):
                self.switches["disjointgroups"] = True
            case rules.Jigsaw() | rules.Windoku() | rules.DisjointGroups():
                for group in rule.primitives(self._board) if rule != self._jigsaw else ():
                    self._put("extraregion", cells=_names(cells_of(group)))
            case rules.NonConsecutive() | rules.AntiRatio() | rules.AntiXV():
                self._negative.append(rule)
            case rules.SameDigits(groups=[[first], *others]):
                for other in others:
                    self.add(rules.Clone([first], other))
            case CellsRule():
                self._add_on_cells(rule)
            case _:
                _refuse(rule)

    def add_negative_rules(self) -> None:
        """f-puzzles derives their exemptions and ratios from the marks, so those have to agree."""
        ratios = {rule.ratio for rule in self._negative if isinstance(rule, rules.AntiRatio)}
        ratios_on_dots = {int(dot["value"]) for dot in self.lists.get("ratio", ())} or {2}
        for rule in self._negative:
            exempt = edges(rule.exempt)
            if isinstance(rule, rules.AntiXV):
                if len({other for other in self._negative if isinstance(other, rules.AntiXV)}) == 1:
                    for unmarked in sorted({*exempt} - {*self._marked_edges("xv")}):
                        self._put("xv", cells=_names(unmarked))
                if exempt != self._marked_edges("xv"):
                    _refuse(rule, "there every X and V is exempt")
            elif exempt != self._marked_edges("difference", "ratio"):
                _refuse(rule, "there exactly the pairs with a dot are exempt")
            if isinstance(rule, rules.AntiRatio) and ratios != ratios_on_dots:
                _refuse(rule, "there the forbidden ratios are those on the dots")
            if isinstance(rule, rules.NonConsecutive):
                self.switches["nonconsecutive"] = True
            elif (name := "xv" if isinstance(rule, rules.AntiXV) else "ratio") not in self.lists["negative"]:
                self.lists["negative"].append(name)
        for key, unlabelled in (("difference", "1"), ("ratio", "2")):
            for dot in self.lists.get(key, ()):
                if dot["value"] == unlabelled:
                    del dot["value"]

    def _add_on_cells(self, rule: CellsRule) -> None:
        cells = _names(rule.cells)
        match rule:
            case rules.Cage(total=total):
                self._put("killercage", cells=cells, value=total)
            case rules.Difference(difference=value):
                self._put("difference", cells=cells, value=value)
            case rules.Ratio(ratio=value):
                self._put("ratio", cells=cells, value=value)
            case rules.XV(total=total):
                self._put("xv", cells=cells, value="X" if total == XV_TOTALS["X"] else "V")
            case rules.GreaterThan():
                self._put_line("thermometer", cells[::-1])
            case rules.Arrow():
                self._put("arrow", cells=cells[:1], lines=[cells])
            case rules.PillArrow(pill=pill):
                start = min(pill, key=lambda cell: _distance(cell, rule.cells[0]))
                self._put("arrow", cells=_names(pill), lines=[[name_of(start), *cells]])
            case rules.Clone(copy=copy):
                self._put("clone", cells=cells, cloneCells=_names(copy))
            case rules.Quadruple(digits=digits):
                self._put("quadruple", cells=cells, values=list(digits))
            case rules.Whisper(gap=gap):
                self._put_line("whispers", cells, value=gap)
                if gap not in (None, half := (self._board.size + 1) // 2, half - 1):
                    warnings.warn(
                        f"{rule} is written, but will vanish in the f-puzzles editor, "
                        f"which keeps only gaps of {half} and {half - 1}",
                        NonetWarning,
                        stacklevel=6,
                    )
            case rules.RegionSumLine(regions=regions) | rules.BoxIndexer(regions=regions):
                if regions is not None and {*map(frozenset, regions)} != {*map(frozenset, self._regions)}:
                    _refuse(rule, "there it would follow the board's own regions")
                if isinstance(rule, rules.BoxIndexer):
                    self._put("boxindexer", cells=cells)
                else:
                    self._put_line("regionsumline", cells)
            case rules.LittleKiller(total=total):
                self._put_little_killer(rule.cells, total)
            case rules.Sandwich(total=value) | rules.XSum(total=value) | rules.Skyscraper(visible=value):
                if not geometry.crosses_board(rule.cells, STRAIGHT, self._board.layout):
                    _refuse(rule)
                self._put_outside_clue(_KEYS[type(rule)], rule.cells, value)
            case _:
                self._add_plain(rule, cells)

    def _add_plain(self, rule: CellsRule, cells: list[str]) -> None:
        """A rule whose entry holds nothing but its cells."""
        key = _KEYS.get(type(rule))
        if isinstance(rule, rules.Modular) and rule.modulus != 3:
            _refuse(rule, "there the modulus is 3")
        if isinstance(rule, rules.Lockout) and rule.gap not in (None, self._board.size // 2):
            _refuse(rule, f"there the gap is {self._board.size // 2}")
        if key in LINES:
            self._put_line(key, cells)
        elif key in CELL_LISTS:
            self._put(key, cells=cells)
        elif key in MARKED_CELLS:
            earlier = [as_position(entry["cell"]) for entry in self.lists[key]]
            if key in ("minimum", "maximum") and edges(product(earlier, rule.cells)):
                _refuse(rule, f"there it would merge with the {key} beside it")
            self.lists[key] += [{"cell": cell} for cell in cells]
        else:
            _refuse(rule)

    def _put(self, key: str, value: object = None, **fields: Any) -> None:
        self.lists[key].append(fields if value is None else {**fields, "value": str(value)})
        if tint := _INDEXER_TINTS.get(key):
            for cell in fields["cells"]:
                self._draw("rectangle", cells=[cell], baseC=tint, outlineC=tint, width=1, height=1)

    def _draw(self, key: str, **fields: Any) -> None:
        self._put(key, **fields, isNewConstraint=True)

    def _put_line(self, key: str, path: list[str], value: object = None) -> None:
        self._put(key, value, lines=[path])
        if key in _LINE_COLOURS:
            self._draw("line", lines=[path], outlineC=_LINE_COLOURS[key], width=0.3)
        if key in _LINE_ENDS:
            shape, ends, look = _LINE_ENDS[key]
            for end in ends:
                self._draw(shape, cells=[path[end]], outlineC=_LINE_COLOURS[key], **look)

    def _put_little_killer(self, cells: Cells, total: int) -> None:
        step = next(step for step in SLANTED if geometry.crosses_board(cells, [step], self._board.layout))
        direction = next(name for name in DIRECTIONS if DIRECTIONS[name] == step)
        clue = name_of((cells[0][0] - step[0], cells[0][1] - step[1]))
        self._put("littlekillersum", total, cell=clue, direction=direction, cells=_names(cells))

    def _put_outside_clue(self, key: str, cells: Cells, value: int) -> None:
        (row, column), (next_row, next_column) = cells[0], cells[1] if len(cells) > 1 else (0, 1)
        clue = name_of((2 * row - next_row, 2 * column - next_column))
        self._put(key, value, cell=clue)
        if key != "sandwichsum":
            self._draw("text", value=value, cells=[clue], fontC="#000000", size=0.7)

    def _marked_edges(self, *keys: str) -> list[Edge]:
        marks = [mark for key in keys for mark in self.lists.get(key, ())]
        return edges([as_position(name) for name in mark["cells"]] for mark in marks)


def _refuse(rule: Rule, reason: str | None = None) -> NoReturn:
    raise ParseError(f"f-puzzles has no form for {rule}" + (f": {reason}" if reason else ""))


def _names(cells: Iterable[Position]) -> list[str]:
    return [name_of(cell) for cell in cells]


def _distance(first: Position, second: Position) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])

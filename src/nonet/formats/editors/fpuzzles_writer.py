"""Writes f-puzzles JSON. It is read back, and whatever does not return as it was is refused."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NoReturn

from nonet import rules
from nonet.board import Board
from nonet.errors import NonetWarning, ParseError
from nonet.formats.editors import parts
from nonet.formats.editors.fpuzzles import IN_CELL, IN_PUZZLE, read_object
from nonet.formats.editors.fpuzzles_entries import names
from nonet.formats.editors.fpuzzles_rules import KEYS, Key, merged
from nonet.formats.results import Record
from nonet.layout import cell_name, default_box
from nonet.rules import Rule, geometry
from nonet.rules.base import Cells, CellsRule, GridRule, kind_name
from nonet.rules.primitives import cells_of
from nonet.rules.regions import RegionalRule
from nonet.rules.stored import is_built_in

# The editor and SudokuPad do not draw the keys of extensions, so a drawing is saved beside each.
_LINE_COLOURS = {
    "renban": ("#F067F0", "pink"),
    "whispers": ("#67F067", "green"),
    "regionsumline": ("#2ECBFF", "blue"),
    "entropicline": ("#FFCCAA", "peach"),
    "modularline": ("#33BBAA", "teal"),
    "nabner": ("#E6D35C", "yellow"),
    "zipperline": ("#C8A2FF", "violet"),
    "doublearrow": ("#C99A66", "brown"),
    "slowthermometer": ("#B4CDE6", "light blue"),
    "lockout": ("#AABEEF", "blue"),
}
_OTHER_WHISPER = "#FFA033", "orange"
_LINE_ENDS = {
    "doublearrow": ("circle", (0, -1), {"baseC": "#FFFFFF", "width": 0.8, "height": 0.8}),
    "lockout": ("rectangle", (0, -1), {"baseC": "#FFFFFF", "width": 0.55, "height": 0.55, "angle": 45}),
    "slowthermometer": ("circle", (0,), {"baseC": "#B4CDE6", "width": 0.7, "height": 0.7}),
}
"""The kind of drawing, which ends have it, and its look."""
_EXTREMES = rules.Minimum, rules.Maximum
_INDEXER_TINTS = {
    "columnindexer": ("#F0903040", "orange"),
    "rowindexer": ("#4080E040", "blue"),
    "boxindexer": ("#40B06040", "green"),
}


def write_for_player(record: Record) -> dict[str, Any]:
    """`write_object` with the solution, and with words for the rules as they are drawn and read back."""
    from nonet.formats.editors.players import rules_for_player, with_solution

    puzzle = write_object(record)
    board = read_object(puzzle).board
    undrawn = [rule for rule in board.rules if isinstance(rule, GridRule | rules.DisjointGroups)]
    colours = {
        rule.wording(board).name: colour[1]
        for rule in board.rules
        for name in _keys_for(rule)
        if (colour := _colour(name, rule, board))
    }
    puzzle["ruleset"] = rules_for_player(parts.prose_of(record), board, undrawn, colours)
    puzzle.pop("solution", None)
    return puzzle | ({"solution": digits} if (digits := parts.solution_of(with_solution(record))) else {})


def write_object(record: Record) -> dict[str, Any]:
    board = record.board
    if not board.layout.is_square:
        raise ParseError("f-puzzles holds only ordinary square grids; write json")
    jigsaw = next((rule for rule in board.rules if type(rule) is rules.Jigsaw and 1 in board.box), None)
    regions = jigsaw.regions if jigsaw else board.layout.boxes
    if not regions and 1 in default_box(board.size):
        regions = [geometry.ray((row, 0), (0, 1), board.layout) for row in range(board.size)]
    texts = {"title": record.title, "author": record.author, "ruleset": parts.prose_of(record)}
    puzzle: dict[str, Any] = {"size": board.size} | {key: text for key, text in texts.items() if text}
    puzzle["grid"] = _grid(board, regions)
    stated = {new: rule for rule in board.rules if rule != jigsaw for new in _restated(rule, board, regions)}
    for rule in stated:
        _add_rule(puzzle, rule, board)
    for rule in stated:
        if isinstance(rule, rules.AntiXV):  # A mark without a letter only exempts its edge.
            unmarked = {*rule.exempt} - {
                *geometry.edges(xv.cells for xv in stated if isinstance(xv, rules.XV))
            }
            _merge(puzzle, {"xv": [{"cells": names(edge)} for edge in sorted(unmarked)]} if unmarked else {})
    for part in board.unapplied_parts:
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # Then it is another format's.
            source = json.loads(part.source)
            _merge(puzzle, source.get(IN_PUZZLE, {}), replacing=True)
            if IN_CELL in source:
                puzzle["grid"][part.cells[0][0]][part.cells[0][1]] |= source[IN_CELL]
    _merge(puzzle, record.extras or {})
    if stated or board.unapplied_parts or record.extras:
        _check(read_object(puzzle).board, board, stated)
    return puzzle | ({"solution": solution} if (solution := parts.solution_of(record)) else {})


def _grid(board: Board, regions: Sequence[Cells]) -> list[list[dict[str, Any]]]:
    height, width = default_box(board.size)
    region_of = {cell: number for number, region in enumerate(regions) for cell in region}
    rows: list[list[dict[str, Any]]] = [[] for _ in range(board.size)]
    for index, cell in enumerate(board.layout.positions):
        fields: dict[str, Any] = {"value": board[cell], "given": True} if board[cell] else {}
        if region_of.get(cell) != cell[0] // height * height + cell[1] // width:
            fields["region"] = region_of.get(cell)
        if board.candidates and (allowed := board.candidates[index]) is not None:
            if not allowed:
                raise ParseError(f"f-puzzles cannot say that {cell_name(cell)} has no candidate")
            fields["givenPencilMarks"] = fields["centerPencilMarks"] = sorted(allowed)
        rows[cell[0]].append(fields)
    return rows


def _restated(rule: Rule, board: Board, regions: Sequence[Cells]) -> list[Rule]:
    """The rule as its entries will read back: as other kinds, or with defaults left out."""
    if not is_built_in(rule):
        _refuse(rule)
    match rule:
        case rules.DisjointGroups() if board.box == default_box(board.size):
            return [rule]
        case rules.Jigsaw() | rules.Windoku() | rules.DisjointGroups():
            return [rules.ExtraRegion(cells) for cells in map(cells_of, rule.primitives(board)) if cells]
        case rules.GreaterThan(cells):
            return [rules.Thermo(cells[::-1])]
        case rules.SameDigits(groups=[[first], *others]):
            return [rules.Clone([first], other) for other in others if [first] != [*other]]
        case rules.Clone(cells, copy) if cells == copy:
            return []
        case CellsRule([_]) if any(str(key.fields).startswith("lines") for key in _keys_for(rule).values()):
            return []
        case rules.Lockout(gap=gap) if gap == board.size // 2:
            return [replace(rule, gap=None)]
        case rules.RowIndexer(cells) | rules.ColumnIndexer(cells):
            return [replace(rule, cells=[*dict.fromkeys(cells)])]
        case RegionalRule(regions=[*own]) if {*map(frozenset, own)} == {*map(frozenset, regions)}:
            return [replace(rule, regions=None)]
        case rules.NonConsecutive() | rules.AntiRatio() | rules.AntiXV():
            return [replace(rule, exempt=geometry.edges(rule.exempt))]
        case rules.Whisper(gap=gap) if gap not in (None, half := (board.size + 1) // 2, half - 1):
            cause = f"will vanish in the f-puzzles editor, which keeps only gaps of {half} and {half - 1}"
            warnings.warn(f"{rule} is written, but {cause}", NonetWarning, stacklevel=6)
    return [rule]


def _keys_for(rule: Rule) -> dict[str, Key]:
    return {name: key for name, key in KEYS.items() if type(rule) in key.kinds}


def _add_rule(puzzle: dict[str, Any], rule: Rule, board: Board) -> None:
    for name, key in _keys_for(rule).items():
        for entry in key.write(rule, board.layout):
            if key.fields is None:
                puzzle[name] = entry
            elif entry not in puzzle.setdefault(name, []):
                puzzle[name].append(entry)
                for kind, drawing in _drawings(name, entry, _colour(name, rule, board)):
                    puzzle.setdefault(kind, []).append(drawing | {"isNewConstraint": True})


def _colour(name: str, rule: Rule, board: Board) -> tuple[str, str] | None:
    """The code and the name of the colour in which a rule is drawn under this key."""
    if isinstance(rule, rules.Whisper) and rule.gap not in (None, (board.size + 1) // 2):
        return _OTHER_WHISPER
    return _LINE_COLOURS.get(name) or _INDEXER_TINTS.get(name)


def _drawings(name: str, entry: Any, colour: tuple[str, str] | None) -> Iterator[tuple[str, dict[str, Any]]]:
    code = colour and colour[0]
    if name in _LINE_COLOURS:
        yield "line", {"lines": entry["lines"], "outlineC": code, "width": 0.3}
    if name in _LINE_ENDS:
        shape, ends, look = _LINE_ENDS[name]
        for end in ends:
            yield shape, {"cells": [entry["lines"][0][end]], "outlineC": code, **look}
    for cell in entry["cells"] if name in _INDEXER_TINTS else ():
        yield "rectangle", {"cells": [cell], "baseC": code, "outlineC": code, "width": 1, "height": 1}
    if name in ("xsum", "skyscraper"):
        yield "text", {"cells": [entry["cell"]], "fontC": "#000000", "size": 0.7, "value": entry["value"]}


def _merge(puzzle: dict[str, Any], added: Mapping[str, Any], *, replacing: bool = False) -> None:
    """Lists are joined. With `replacing`, an entry of a rule takes the place of the one at its cells."""
    for name, value in added.items():
        if isinstance(value, list) and isinstance(earlier := puzzle.get(name), list):
            places = [*map(_place, value)] if replacing and name in KEYS else []
            value = [entry for entry in earlier if _place(entry) not in places] + value
        puzzle[name] = value


def _place(entry: Any) -> Any:
    return [entry.get(field) for field in ("cell", "cells", "lines")] if isinstance(entry, dict) else entry


def _check(reread: Board, board: Board, stated: Mapping[Rule, Rule]) -> None:
    """`stated` has the board's own rule for each that was written."""
    if not set(board.unapplied_parts) <= set(reread.unapplied_parts):
        raise board.unapplied_error("f-puzzles cannot hold all of that")
    found = {
        replace(rule, regions=None) if isinstance(rule, RegionalRule) else rule
        for rule in reread.rules
        if not isinstance(rule, rules.Jigsaw)
    }
    meant = merged(stated)
    for rule in meant:
        if rule not in found:
            _refuse(stated.get(rule, rule))
    for first, second in combinations((rule for rule in stated if isinstance(rule, _EXTREMES)), 2):
        if type(first) is type(second) and geometry.edges(product(first.cells, second.cells)):
            _refuse(second, f"there it would merge with the {kind_name(first)} beside it")
    for added in found.difference(meant):
        if board.unapplied_parts:
            raise board.unapplied_error(f"in f-puzzles that would bring the rule {added}")
        _refuse(next((rule for rule in stated if type(rule) is type(added)), added))


def _refuse(rule: Rule, reason: str = "") -> NoReturn:
    reason = reason or "".join(key.limit for key in _keys_for(rule).values())
    raise ParseError(f"f-puzzles has no form for {rule}" + (f": {reason}" if reason else ""))

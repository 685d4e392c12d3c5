"""Reads SudokuMaker's JSON: the grid, its regions, its constraints, and the parts that cannot be applied."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby, product
from math import ceil, floor
from typing import Any

from nonet import rules, unapplied
from nonet.board import Board
from nonet.deadline import check_ambient
from nonet.errors import ParseError
from nonet.formats.editors import parts
from nonet.formats.editors.fpuzzles_entries import names
from nonet.formats.editors.sudokumaker_rules import (
    REGIONS,
    ROWS_AND_COLUMNS,
    TYPES,
    Constraint,
    Grid,
    negative_rules,
)
from nonet.formats.editors.values import UnknownForm, as_list, as_number, as_object, as_text, located
from nonet.formats.results import Record
from nonet.layout import Layout, Position
from nonet.messages import quoted
from nonet.rules import Rule
from nonet.rules.base import kind_name
from nonet.unapplied import UnappliedPart

_JAVASCRIPT, _LINES, _CAGES, _SYMBOLS, _FOG = 1000, 2000, 2001, 2002, (4000, 4001)
_PUZZLE_KEYS = (
    *("name", "author", "comment", "messages", "export", "cells", "constraints"),
    *("type", "size", "width", "height", "minDigit", "maxDigit"),
)
_CELL_FIELDS = {"value", "given", "candidates", "cornerPencilMarks", "colors"}
_COMMON_FIELDS = ("type", "name", "style", "disabled", "solverIgnored")
_NOT_ENFORCED = "constraint drawn but not enforced"
_LARGEST_DOT = 0.6


def read_document(document: Mapping[str, Any]) -> Record:
    version = str(document.get("formatVersion"))
    if not re.fullmatch(r"1\.[0-9]+\.[0-9]+", version):
        raise ParseError(f"nonet reads version 1 of SudokuMaker's format, not {quoted(version)}")
    with located("puzzle"):
        puzzle = as_object(document.get("puzzle", document.get("sudoku")))
    enabled = _enabled(puzzle)
    in_force = [constraint for constraint in enabled if not constraint.fields.get("solverIgnored")]
    bare, digits = _bare_layout(puzzle, in_force)
    region_sets = [_regions(constraint, bare) for constraint in in_force if constraint.type == REGIONS]
    layout = next(filter(None, (_boxed(bare, regions) for regions in region_sets)), bare)
    grid = Grid(layout, digits, version.startswith("1.0."), next(iter(region_sets), ()))

    left = [_part(parts.UNKNOWN_KEY, key, puzzle[key]) for key in parts.unknown_keys(puzzle, _PUZZLE_KEYS)]
    jigsaws = [
        rules.Jigsaw(regions) for regions in region_sets if regions and regions != sorted(layout.boxes)
    ]
    listed = [*jigsaws, *dict.fromkeys(_rules(enabled, grid, left))]
    givens, entries, marks = _cells(puzzle, grid, left)
    ranks = [*map(layout.rank_of, digits)]
    candidates = None if digits == layout.digits else [ranks] * len(givens)
    board = Board(givens, layout=layout, candidates=candidates, rules=listed).with_unapplied(*left)
    title, author = as_text(puzzle.get("name")), as_text(puzzle.get("author"))
    record = Record(board, title=title, author=author, extras=_fog(enabled, grid))
    record = parts.with_prose(record, puzzle.get("comment"))
    return record.with_entries(entries, [noted or ranks for noted in marks] if any(marks) else None)


def _enabled(puzzle: dict[str, Any]) -> list[Constraint]:
    constraints = []
    with located("constraints"):
        listed = as_list(puzzle.get("constraints"), "constraints")
    for number, fields in enumerate(listed, 1):
        with located(f"constraint {number}"):
            if not as_object(fields).get("disabled"):
                constraints.append(Constraint(number, as_number(fields.get("type")), fields))
    return constraints


def _rules(enabled: list[Constraint], grid: Grid, left: list[UnappliedPart]) -> list[Rule]:
    """The rules that can be applied. The other constraints are added to `left`."""
    found: list[Rule] = []
    applied: list[Constraint] = []
    for constraint in enabled:
        check_ambient()
        with located(constraint):
            try:
                stated = [*TYPES[constraint.type].read(constraint, grid)] if constraint.type in TYPES else []
                left += _unapplied_parts(constraint, grid, stated)
            except UnknownForm:
                left.append(_part(parts.UNKNOWN_FORM, f"type {constraint.type}", constraint.fields))
                continue
        if constraint.type in TYPES and not constraint.fields.get("solverIgnored"):
            found += stated
            applied.append(constraint)
    for constraint in applied:
        with located(constraint):
            found += negative_rules(constraint, applied, grid)
    return found


def _unapplied_parts(constraint: Constraint, grid: Grid, stated: list[Rule]) -> Iterator[UnappliedPart]:
    fields, label = constraint.fields, f"type {constraint.type}"
    if constraint.type in (_LINES, _CAGES, _SYMBOLS):
        yield from _drawings(constraint, grid)
    elif constraint.type == _JAVASCRIPT:
        name = as_object(fields.get("definition", {})).get("name") or "unnamed"
        yield _part("JavaScript rule", name, fields)
    elif constraint.type not in TYPES:
        yield from [] if constraint.type in _FOG else [_part(parts.UNKNOWN_TYPE, constraint.type, fields)]
    elif fields.get("solverIgnored"):
        for rule in stated:
            yield _part(_NOT_ENFORCED, f"{kind_name(rule)}, {label}", repr(rule), getattr(rule, "cells", ()))
        if not stated or fields.get("negative"):
            yield _part(_NOT_ENFORCED, label, fields)
    else:
        known = {*_COMMON_FIELDS, *TYPES[constraint.type].fields.split()}
        inner = (
            item
            for key in ("clues", "cages", "bulbsWithArrows")
            if key in known
            for item in constraint.objects(key)
        )
        for each in (fields, *inner):
            yield from (
                _part(unapplied.UNKNOWN_FIELD, key, each) for key in parts.unknown_fields(each, known)
            )


def _drawings(constraint: Constraint, grid: Grid) -> Iterator[UnappliedPart]:
    style = constraint.fields.get("style")
    for line in constraint.listed("lines"):
        points = [*map(as_object, as_list(line, "points"))]
        path = groupby(_cells_at(point.get("x"), point.get("y"))[-1] for point in points)
        yield _part(unapplied.LINE, "", [line, style], (cell for cell, _ in path))
    for cage in constraint.objects("cages"):
        yield _part(unapplied.CAGE, cage.get("value"), style, grid.cells(cage.get("cells")))
    looks = dict(enumerate(constraint.objects("params")))
    for symbol in constraint.listed("symbols"):
        x, y, number, *_ = *as_list(symbol, "numbers"), 0, 0, 0
        look, cells = looks.get(as_number(number), {}), _cells_at(x, y)
        width = look.get("width", 2 * look["rx"] if isinstance(look.get("rx"), int | float) else None)
        is_dot = len(cells) > 1 and isinstance(width, int | float) and width <= _LARGEST_DOT
        kind = unapplied.TEXT if "text" in look else unapplied.DOT if is_dot else unapplied.SHAPE
        yield _part(kind, look.get("text"), [x, y, look], cells)


def _cells_at(x: Any, y: Any) -> list[Position]:
    """The cell around a point, or the two or four that meet there."""
    try:
        return [*product(range(ceil(y) - 1, floor(y) + 1), range(ceil(x) - 1, floor(x) + 1))]
    except (TypeError, ValueError, OverflowError):
        raise UnknownForm("expected a point") from None


def _part(kind: str, text: Any, data: Any, cells: Iterable[Position] = ()) -> UnappliedPart:
    return parts.part(kind, text, cells, "SudokuMaker", data)


def _fog(enabled: list[Constraint], grid: Grid) -> dict[str, Any] | None:
    """The cells that are lit from the start, as f-puzzles lists them."""
    fog = [constraint for constraint in enabled if constraint.type in _FOG]
    with located("fog"):
        lit = [cell for constraint in fog for cell in grid.cells(constraint.fields.get("cells"))]
    return {"foglight": names(lit)} if lit else {"negative": ["foglight"]} if fog else None


def _bare_layout(puzzle: dict[str, Any], constraints: list[Constraint]) -> tuple[Layout, range]:
    """The grid without boxes, and the puzzle's digits, which may start higher than a layout's."""

    def number(key: str, default: int) -> int:
        with located(key):
            return default if puzzle.get(key) is None else as_number(puzzle[key])

    kind = puzzle.get("type") or "sudoku"
    if kind == "sudoku":
        layout = Layout.rectangle(size := number("size", 9), size)
        return layout, layout.digits
    if kind != "custom":
        raise ParseError(f"unknown type of grid {kind!r:.40}")
    digits = range(number("minDigit", 1), number("maxDigit", 9) + 1)
    if not digits or digits.start < 0:
        raise ParseError(
            f"the digits must rise from 0 or more, not run from {digits.start} to {digits.stop - 1}"
        )
    lines = any(constraint.type == ROWS_AND_COLUMNS for constraint in constraints)
    from_the_start = range(min(digits.start, 1), digits.stop)
    return Layout.rectangle(
        number("height", 9), number("width", 9), digits=from_the_start, lines=lines
    ), digits


def _regions(constraint: Constraint, layout: Layout) -> list[tuple[Position, ...]]:
    members = defaultdict(list)
    with located(str(constraint)):
        numbers = [*map(as_number, constraint.listed("regions"))]
        if numbers and len(numbers) != len(layout.positions):
            raise ParseError(f"{len(numbers)} region numbers for {len(layout.positions)} cells")
    for position, number in zip(layout.positions, numbers, strict=False):
        if number >= 0:
            members[number].append(position)
    return sorted(map(tuple, members.values()))


def _boxed(bare: Layout, regions: list[tuple[Position, ...]]) -> Layout | None:
    """The layout whose boxes these regions are, if they are plain boxes."""
    with suppress(ParseError, IndexError):
        box = regions[0][-1][0] + 1, regions[0][-1][1] + 1
        layout = Layout.rectangle(
            bare.height, bare.width, box=box, digits=bare.digits, lines=bool(bare.houses)
        )
        if regions == sorted(layout.boxes):
            return layout
    return None


def _cells(
    puzzle: dict[str, Any], grid: Grid, left: list[UnappliedPart]
) -> tuple[list[int], list[int], list[list[int]]]:
    """The givens, a player's entries and the centre marks, as ranks. Unknown fields are added to `left`."""
    layout, count = grid.layout, len(grid.layout.positions)
    givens, entries = [0] * count, [0] * count
    marks: list[list[int]] = [[] for _ in range(count)]
    rank_of = {digit: layout.rank_of(digit) for digit in layout.digits if digit or not grid.zero_is_none}
    with located("cells"):
        cells = as_list(puzzle.get("cells"), "cells")
        if len(cells) > count:
            raise ParseError(f"{len(cells)} found on a {layout.height}x{layout.width} grid")
    for index, cell in enumerate(cells):
        if not cell:
            continue
        with located(layout.name_of(index)):
            digit = None if as_object(cell).get("value") is None else as_number(cell["value"])
            entries[index] = 0 if digit is None else rank_of.get(digit, 0)
            if cell.get("given") and digit is not None and (digit or not grid.zero_is_none):
                if digit not in rank_of:
                    raise ParseError(f"{digit} is not a digit from {layout.digits[0]} to {layout.digits[-1]}")
                givens[index] = entries[index]
        if isinstance(mask := cell.get("candidates"), int):
            marks[index] = [layout.rank_of(digit) for digit in grid.digits if mask >> digit & 1]
        for key in parts.unknown_fields(cell, _CELL_FIELDS):
            left.append(_part(unapplied.UNKNOWN_FIELD, key, cell[key], [layout.positions[index]]))
    return givens, entries, marks

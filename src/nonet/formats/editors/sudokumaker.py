"""Reads SudokuMaker's JSON: the grid, its regions, and which constraints are in force."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.editors.sudokumaker_rules import Constraint, RuleReader
from nonet.formats.editors.values import as_list, as_number, as_object, located
from nonet.formats.extras.prose import with_prose
from nonet.formats.results import Record
from nonet.layout import Layout, Position
from nonet.messages import quoted

_REGIONS, _ROWS_AND_COLUMNS, _JAVASCRIPT = 1, 2003, 1000
_DRAWINGS = {2000: "lines", 2001: "cages", 2002: "symbols"}
_NO_RULE = (0, 4000, 4001, _REGIONS, _ROWS_AND_COLUMNS, *_DRAWINGS)
_NOT_WHOLE = "this is not the whole puzzle"


def read_document(document: Mapping[str, Any]) -> Record:
    version = str(document.get("formatVersion"))
    if not re.fullmatch(r"1\.[0-9]+\.[0-9]+", version):
        raise ParseError(f"nonet reads version 1 of SudokuMaker's format, not {quoted(version)}")
    with located("puzzle"):
        puzzle = as_object(document.get("puzzle", document.get("sudoku")))
    enabled = _enabled(puzzle)
    in_force = [constraint for constraint in enabled if not constraint.fields.get("solverIgnored")]
    _refuse_javascript(in_force)

    bare, digits = _bare_layout(puzzle, in_force)
    region_sets = [_regions(constraint, bare) for constraint in in_force if constraint.type == _REGIONS]
    layout = next(filter(None, (_boxed(bare, regions) for regions in region_sets)), bare)
    jigsaws = [
        rules.Jigsaw(regions) for regions in region_sets if regions and regions != sorted(layout.boxes)
    ]
    zero_is_none = version.startswith("1.0.")
    reader = RuleReader(layout, digits, region_sets[0] if region_sets else [], zero_is_none)
    listed = reader.read([constraint for constraint in in_force if constraint.type not in _NO_RULE])
    candidates = [[*map(layout.rank_of, digits)]] * len(layout.positions)
    board = Board(
        _givens(puzzle, layout, zero_is_none), layout=layout, candidates=candidates, rules=[*jigsaws, *listed]
    )

    title, author, comment = (
        text if isinstance(text := puzzle.get(key), str) and text else None
        for key in ("name", "author", "comment")
    )
    record = Record(board, title=title, author=author, warnings=_warnings(enabled))
    return with_prose(record, comment) if comment else record


def _enabled(puzzle: dict[str, Any]) -> list[Constraint]:
    constraints = []
    with located("constraints"):
        listed = as_list(puzzle.get("constraints"), "constraints")
    for number, fields in enumerate(listed, 1):
        with located(f"constraint {number}"):
            if not as_object(fields).get("disabled"):
                constraints.append(Constraint(number, as_number(fields.get("type")), fields))
    return constraints


def _refuse_javascript(constraints: list[Constraint]) -> None:
    definitions = [
        constraint.fields.get("definition") for constraint in constraints if constraint.type == _JAVASCRIPT
    ]
    names = dict.fromkeys(
        quoted(str((isinstance(each, dict) and each.get("name")) or "unnamed")) for each in definitions
    )
    if names:
        subject = "the rules {} are" if len(names) > 1 else "the rule {} is"
        raise ParseError(
            f"{subject.format(', '.join([*names][:5]))} written in JavaScript, which nonet never runs"
        )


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
    lines = any(constraint.type == _ROWS_AND_COLUMNS for constraint in constraints)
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


def _givens(puzzle: dict[str, Any], layout: Layout, zero_is_none: bool) -> list[int]:
    """Setters leave their answer in the grid as values that are not given."""
    ranks = [0] * len(layout.positions)
    with located("cells"):
        cells = as_list(puzzle.get("cells"), "cells")
        if len(cells) > len(ranks):
            raise ParseError(f"{len(cells)} found on a {layout.height}x{layout.width} grid")
    for index, cell in enumerate(cells):
        with located(layout.name_of(index)):
            if cell is None or not as_object(cell).get("given") or cell.get("value") is None:
                continue
            digit = as_number(cell["value"])
            if digit or not zero_is_none:
                if digit not in layout.digits:
                    raise ParseError(f"{digit} is not a digit from {layout.digits[0]} to {layout.digits[-1]}")
                ranks[index] = layout.rank_of(digit)
    return ranks


def _warnings(enabled: list[Constraint]) -> tuple[str, ...]:
    types = {constraint.type for constraint in enabled}
    warnings = [
        f"ignored {constraint}, which the editor shows but does not enforce; if it is a rule, {_NOT_WHOLE}"
        for constraint in enabled
        if constraint.fields.get("solverIgnored")
    ]
    if drawn := [name for number, name in _DRAWINGS.items() if number in types]:
        warnings.append(f"ignored drawings ({', '.join(drawn)}); if they stand for rules, {_NOT_WHOLE}")
    return tuple(warnings)

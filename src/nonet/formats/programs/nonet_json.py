"""nonet's own JSON. Version 1 holds a square without rules, version 2 any rules on any layout, and
version 3 also unapplied parts, a solution and what an editor shows but is no rule.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from nonet.board import HOLE, Board
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.building.cells import build
from nonet.formats.export.text import on_canvas
from nonet.formats.options import shape_options
from nonet.formats.registry import OWN_FORMAT
from nonet.formats.results import Record
from nonet.formats.syntax.containers import cells_of
from nonet.layout import MAX_SIZE, House, Layout, Position, cell_name
from nonet.layout_specs import layout_from, spec_of
from nonet.unapplied import UnappliedPart

VERSIONS = (1, 2, 3)

_TEXTS = ("title", "author", "rules_text")
_KEYS = ("format", "version", "layout", "box", "grid", "candidates", "rules", "alphabet", *_TEXTS)
_KEYS_OF_VERSION_3 = ("solution", "unapplied", "extras")
_HOUSE_KINDS = ("row", "column", "box", "region")


def write(record: Record) -> str:
    return json.dumps(document(record), separators=(",", ":"))


def document(record: Record) -> dict[str, Any]:
    """The puzzle as JSON data, in the first version that holds it. A plain square needs no solution."""
    board, alphabet = record.board, record.alphabet
    layout, rules = board.layout.base, _stored_rules(board)
    parts = board.unapplied_parts if 0 in board.cells else ()
    is_plain = layout.is_square and not (rules or parts or record.extras or record.rules_text)
    data: dict[str, Any] = {"format": OWN_FORMAT, "version": 1 if is_plain else 2, "box": layout.box}
    if is_plain:
        data["grid"] = on_canvas(board.cells, layout)
    else:
        data |= {"layout": spec_of(layout) or _layout_data(layout), "grid": _grid(board)}
    if board.candidates:
        data["candidates"] = [
            None if ranks is None else sorted(map(layout.face_value, ranks)) for ranks in board.candidates
        ]
    if rules:
        data["rules"] = rules
    if alphabet and alphabet != alphabets.alphabet_of(layout):
        alphabets.symbols_for(alphabet, board.size)
        data["alphabet"] = alphabet
    data |= {key: text for key in _TEXTS if (text := getattr(record, key))}
    answer = record.answer if record.answer and len(record.answer.cells) == len(board.cells) else None
    values = not is_plain and answer and _grid(answer), [part._asdict() for part in parts], record.extras
    later = {key: value for key, value in zip(_KEYS_OF_VERSION_3, values, strict=True) if value}
    return data | {"version": 3, **later} if later else data


def read(data: Mapping[str, Any]) -> Record:
    if isinstance(version := data.get("version"), str):
        raise ParseError(f"'version' must be a number, not {version!r:.40}")
    if version not in VERSIONS:
        raise ParseError(
            f"this nonet reads {OWN_FORMAT} versions 1 to {VERSIONS[-1]}; a newer file needs a newer nonet"
        )
    if version == 1:
        return _read_version_1(data)
    if unknown := [key for key in data if key not in _KEYS + _KEYS_OF_VERSION_3 * (version == 3)]:
        raise ParseError(f"{OWN_FORMAT} has no key {unknown[0]!r:.40}")
    rows = [_list(row, "a row of 'grid'") for row in _list(data.get("grid"), "'grid'")]
    digits = {
        (top, left): cell for top, row in enumerate(rows) for left, cell in enumerate(row) if cell != HOLE
    }
    layout = _layout(data.get("layout"), [*digits])
    if stray := min(digits.keys() ^ layout.index_of.keys(), default=None):
        raise ParseError(f"'grid' and 'layout' disagree on whether {cell_name(stray)} is a cell")
    if data.get("box", layout.box) not in (layout.box, list(layout.box)):
        raise ParseError("'box' is not the box of 'layout'")

    def rank(digit: Any, index: int) -> int:
        if type(digit) is not int or digit not in layout.digits:
            span = f"{layout.digits[0]} to {layout.digits[-1]}"
            raise ParseError(
                f"{layout.name_of(index)}: {digit!r:.40} is not a digit from {span}; a blank is null"
            )
        return layout.rank_of(digit)

    cells = [0 if digit is None else rank(digit, index) for index, digit in enumerate(digits.values())]
    marks = _list(data.get("candidates") or [None] * len(cells), "'candidates'")
    if len(marks) != len(cells):
        raise ParseError("'candidates' must be a list with an entry for each cell")
    candidates = [
        None
        if listed is None
        else [rank(digit, index) for digit in _list(listed, "an entry of 'candidates'")]
        for index, listed in enumerate(marks)
    ]
    board = Board(cells, layout=layout, candidates=candidates, rules=_rules(data.get("rules") or []))
    alphabet, title, author, rules_text = (_text(data, key) for key in ("alphabet", *_TEXTS))
    if alphabet:
        alphabets.symbols_for(alphabet, board.size)
    solved = [
        cell
        for row in _list(data.get("solution", []), "'solution'")
        for cell in _list(row, "a row")
        if cell != HOLE
    ]
    if len(solved) not in (0, len(cells)) or not isinstance(extras := data.get("extras"), Mapping | None):
        raise ParseError("'solution' must be like 'grid', and 'extras' an object")
    answer = (
        board.with_cells(0 if digit is None else rank(digit, at) for at, digit in enumerate(solved))
        if solved
        else None
    )
    board = board.with_unapplied(*map(_part, _list(data.get("unapplied", []), "'unapplied'")))
    return Record(
        board,
        title=title,
        alphabet=alphabet,
        answer=answer,
        author=author,
        rules_text=rules_text,
        extras=extras,
    )


def _read_version_1(data: Mapping[str, Any]) -> Record:
    """It may have other keys, such as an answer. They are left in `fields`, to be read like any object's."""
    if (box := data.get("box")) is not None:
        box = _pair(box, "'box'")
    if (candidates := data.get("candidates")) is not None and not isinstance(candidates, list):
        raise ParseError("'candidates' must be a list with an entry for each cell")
    options, alphabet = shape_options(box, None, None), _text(data, "alphabet")
    board = build(cells_of(data.get("grid"), options), options).board.with_candidates(candidates)
    if alphabet is not None:
        alphabets.symbols_for(alphabet, board.size)
    own = ("format", "version", "box", "grid", "candidates", "alphabet", "author")
    others = {key: data[key] for key in data if key not in own}
    title, author = _text(data, "title"), _text(data, "author")
    return Record(board, title=title, alphabet=alphabet, author=author, fields=others or None)


def _grid(board: Board) -> list[list[Any]]:
    return on_canvas([board.layout.face_value(rank) if rank else None for rank in board.cells], board.layout)


def _part(data: Any) -> UnappliedPart:
    if not isinstance(data, Mapping) or not _text(data, "kind"):
        raise ParseError("an unapplied part needs a 'kind'")
    cells = tuple(
        _pair(cell, "a cell of an unapplied part") for cell in _list(data.get("cells", []), "'cells'")
    )
    return UnappliedPart(data["kind"], _text(data, "text") or "", cells, _text(data, "source") or "")


def _stored_rules(board: Board) -> list[dict[str, Any]]:
    if not board.rules:
        return []
    from nonet.rules.stored import to_data

    if 0 in board.cells:
        return [*map(to_data, board.rules)]
    with suppress(ParseError):  # A complete grid can do without a user's own rule.
        return [*map(to_data, board.rules)]
    return []


def _rules(listed: Any) -> list[Any]:
    from nonet.rules.stored import from_data

    rules = []
    for number, data in enumerate(_list(listed, "'rules'"), 1):
        try:
            rules.append(from_data(data))
        except ParseError as error:
            raise ParseError(f"'rules', item {number}: {error}") from None
    return rules


def _layout_data(layout: Layout) -> dict[str, Any]:
    houses = [
        {
            "name": house.name,
            "kind": house.kind,
            "cells": [layout.positions[index] for index in house.indices],
        }
        for house in layout.houses
    ]
    return {"digits": [layout.digits[0], layout.digits[-1]], "box": layout.box, "houses": houses}


def _layout(data: Any, positions: list[Position]) -> Layout:
    if isinstance(data, str):
        return layout_from(data)
    if not isinstance(data, Mapping) or data.keys() != {"digits", "box", "houses"}:
        raise ParseError("'layout' must be a name, or an object with 'digits', 'box' and 'houses'")
    (lowest, highest), box = _pair(data["digits"], "'digits'"), _pair(data["box"], "'box'")
    count = highest - lowest + 1
    if lowest not in (0, 1) or not 0 < count <= MAX_SIZE or not 0 < min(box) <= box[0] * box[1] <= count:
        raise ParseError(
            f"a layout has up to {MAX_SIZE} digits from 0 or 1, and no more cells than that in a box"
        )
    if not positions or max(map(max, positions)) >= MAX_SIZE:
        raise ParseError(f"'grid' needs a cell, and has at most {MAX_SIZE} rows and columns")
    bare = Layout(positions, count, box, (), lowest)
    return bare.rehoused(_house(house, bare) for house in _list(data["houses"], "'houses'"))


def _house(data: Any, layout: Layout) -> House:
    if not isinstance(data, Mapping) or data.get("kind") not in _HOUSE_KINDS or not _text(data, "name"):
        raise ParseError(f"a house needs a 'name', its 'cells', and a 'kind' among {', '.join(_HOUSE_KINDS)}")
    cells = [_pair(cell, "a cell of a house") for cell in _list(data.get("cells"), "'cells'")]
    [house] = layout.with_houses({data["name"]: cells}).houses
    return house._replace(kind=data["kind"])


def _list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise ParseError(f"{what} must be a list, not {value!r:.40}")
    return list(value)


def _pair(value: Any, what: str) -> tuple[int, int]:
    if [*map(type, _list(value, what))] != [int, int]:
        raise ParseError(f"{what} must be two whole numbers, not {value!r:.40}")
    return value[0], value[1]


def _text(data: Mapping[str, Any], key: str) -> str | None:
    if not isinstance(text := data.get(key), str | None):
        raise ParseError(f"{key!r} must be text, not {text!r:.40}")
    return text

"""Applies the fields beside a grid. One that is not understood and may be a rule is an unapplied part."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.fields import areas, boxes, keys
from nonet.formats.fields.keys import role_of, variant_called
from nonet.formats.fields.values import (
    as_part,
    decoded,
    is_nothing,
    is_structured,
    may_be_a_rule,
    names_variant,
)
from nonet.formats.limits import MAX_NESTING
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.syntax.maps import areas_of, labels_in, scalars
from nonet.formats.syntax.raw import Role
from nonet.layout_specs import spec_of
from nonet.messages import quoted
from nonet.unapplied import PROSE, UnappliedPart

Fields = Mapping[str, Any]

HARMLESS: tuple[Role, ...] = ("solution", "prediction", "title", "note")
"""The roles of the keys whose values never bear on the puzzle."""
_BLANK = Record(Board(bytes(81)))
_YES = ("1", "1.0", "true", "yes", "on", "both")
_SHAPE = r"\W*([0-9]{1,3})(?:\W*[x\W]\W*([0-9]{1,3}))?\W*"


class _Field(NamedTuple):
    key: str
    value: Any
    others: Fields
    """All the fields of the puzzle, for one that goes with another."""
    options: Options

    def other(self, role: Role) -> Any:
        return next((value for key, value in self.others.items() if role_of(key) == role), None)


def with_fields(record: Record, fields: Fields, options: Options) -> Record:
    """The record with what these fields add to its puzzle. Boxes in `options` override theirs."""
    found = _flattened(fields, 0)
    parts = []
    for key in (
        sorted(found, key=lambda key: _ORDER.get(role_of(key), len(_ORDER))) if len(found) > 1 else found
    ):
        value, apply = found[key], _APPLIERS.get(role_of(key))
        if applied := apply and apply(record, _Field(key, value, found, options)):
            record = applied
        elif may_be_a_rule(value) or (apply and apply is not _givens and not keys.is_everyday(key)):
            parts.append(as_part(key, value))
    return record.with_unapplied(*parts) if parts else record


def on_a_classic(fields: Fields) -> tuple[UnappliedPart, ...] | None:
    """The unapplied parts that these fields give any classic 9x9. None if they do more than that."""
    if any(
        _APPLIERS.get(role_of(key)) in (_givens, _progress) and _digits(decoded(fields[key]), 9)
        for key in fields
    ):
        return None
    try:
        record = with_fields(_BLANK, fields, Options())
    except ParseError:
        return None
    return record.board.unapplied_parts if record._replace(board=record.board.applied) == _BLANK else None


def changing(fields: Fields) -> str | None:
    """The name of the first field that would change a classic 9x9, or be an unapplied part of it."""
    return next((key for key, value in fields.items() if on_a_classic({key: value}) != ()), None)


def layout_among(fields: Fields) -> str | None:
    """The layout that a field names, as `"variant": "Samurai Sudoku"` does."""
    names = (value for key, value in fields.items() if role_of(key) in ("layout", "variant"))
    return next(
        filter(None, (keys.LAYOUT_CALLED.get(variant_called(str(name)[:40])) for name in names)), None
    )


def _flattened(fields: Fields, depth: int) -> dict[str, Any]:
    """The fields that hold something, with those of an object such as `meta` in its place."""
    found: dict[str, Any] = {}
    for key, value in fields.items():
        role = role_of(key := str(key))
        if (
            role in HARMLESS
            or (role is None and type(value) in (int, float))
            or is_nothing(value := decoded(value))
        ):
            continue
        if role in ("nested", "rules") and isinstance(value, Mapping) and depth < MAX_NESTING:
            found |= _flattened(value, depth + 1)
        elif role == "box" and isinstance(value, Mapping):
            found |= {f"box {side}": length for side, length in value.items()}
        else:
            found[key] = value
    return found


def _givens(record: Record, field: _Field) -> Record | None:
    """These givens, or this mask of them. The grid's other digits become the player's entries."""
    board = record.board
    if not (givens := _digits(field.value, board.size)) or len(givens) != len(board.cells):
        return None
    if max(givens) <= 1:  # A mask. If it marks an empty cell, that becomes a 1 and is rejected below.
        is_inverted = role_of(field.key) == "editable"
        givens = [
            (digit or 1) * (flag != is_inverted) for digit, flag in zip(board.cells, givens, strict=True)
        ]
    if not any(givens) or any(
        given not in (0, digit) for given, digit in zip(givens, board.cells, strict=True)
    ):
        return None
    return record._replace(board=board.with_cells(givens)).with_entries(board.cells)


def _progress(record: Record, field: _Field) -> Record:
    digits = _digits(field.value, record.board.size) if record.board.layout.is_square else None
    return record.with_entries(digits) if digits else record


def _digits(value: Any, size: int) -> list[int] | None:
    labels = labels_in(
        [int(cell or 0) if isinstance(cell, bool | None) else cell for cell in scalars(value)], size
    )
    digits = {".": 0, **{str(digit): digit for digit in range(size + 1)}}
    return [digits[label] for label in labels] if labels and digits.keys() >= set(labels) else None


def _box(record: Record, field: _Field) -> Record | None:
    """A box as `2x3` or `[2, 3]`, or the one side of a square."""
    board, shape = record.board, re.fullmatch(_SHAPE, str(field.value).lower().replace("×", "x"))
    if not shape:
        return None
    if not shape[2]:
        return record if int(shape[1]) in (board.size, *board.box) else None
    if field.options.box or (int(shape[1]), int(shape[2])) == board.box:
        return record
    return boxes.with_box(record, (int(shape[1]), int(shape[2]))) if board.layout.is_square else None


def _box_side(record: Record, field: _Field) -> Record | None:
    sides = [str(field.other(role) or 0).strip().removesuffix(".0") for role in ("box rows", "box columns")]
    if not all(re.fullmatch("[0-9]{1,3}", side) for side in sides):
        return None
    height, width = map(int, sides)
    size = record.board.size
    return _box(record, field._replace(value=(height or size // width, width or size // height)))


def _regions(record: Record, field: _Field) -> Record | None:
    size = record.board.size
    if not record.board.layout.is_square:
        return None
    labels = areas.map_in(field.value, size)
    for listed in (areas_of(labels).values() if labels else [], areas.listed_areas(field.value, size) or []):
        if areas.are_regions(listed, size):
            return areas.with_regions(record, listed)
    return None if labels or is_structured(field.value) else _box(record, field)


def _layout(record: Record, field: _Field) -> Record | None:
    is_own = layout_among({field.key: field.value}) == (spec_of(record.board.layout.grid) or "")
    return record if is_own else _regions(record, field)


def _extra_regions(record: Record, field: _Field) -> Record | None:
    from nonet.rules import ExtraRegion

    listed = record.board.layout.is_square and areas.listed_areas(field.value, record.board.size)
    is_map = areas.map_in(field.value, record.board.size)
    return (
        record.with_board(record.board.with_rules(*map(ExtraRegion, listed)))
        if listed and not is_map
        else None
    )


def _cages(record: Record, field: _Field) -> Record | None:
    size, totals = record.board.size, field.other("totals")
    if not record.board.layout.is_square:
        return None
    if cages := areas.listed_cages(field.value, size):
        return areas.with_cages(record, cages)
    if not (labels := areas.map_in(field.value, size)):
        return None
    if totals is None:
        raise ParseError(
            f"the map of cages under {quoted(field.key)} comes with no totals that nonet can read"
        )
    return areas.with_cages(record, areas.mapped_cages(labels, totals))


def _totals(record: Record, field: _Field) -> Record | None:
    return (
        record
        if areas.map_in(field.other("cages"), record.board.size) and _has_rule(record, "Cage")
        else None
    )


def _variant(record: Record, field: _Field) -> Record | None:
    """Variants by their exact names. One that needs clues is understood only if the board has those."""
    value = (
        field.value["name"]
        if isinstance(field.value, Mapping) and [*field.value] == ["name"]
        else field.value
    )
    if not all(isinstance(text, str) for text in scalars(value)):
        return None
    names = [variant_called(name) for text in scalars(value) for name in re.split(r"[,;+/&|]| and ", text)]
    size, spec = (
        record.board.size,
        spec_of(record.board.layout.grid) if not record.board.layout.is_square else "",
    )
    for name in names:
        if kind := keys.RULE_CALLED.get(name):
            record = _with_rule(record, kind)
        elif name not in keys.CLASSIC and name != f"{size}x{size}" and keys.LAYOUT_CALLED.get(name) != spec:
            if _has_rule(record, keys.CLUED_RULE_CALLED.get(name)):
                continue
            is_telling = name in keys.VARIANT_NAMES or not keys.is_everyday(field.key)
            if role_of(field.key) == "rules":
                return None
            record = (
                record.with_unapplied(
                    as_part(field.key, value[0] if isinstance(value, list) and len(value) == 1 else value)
                )
                if is_telling
                else record
            )
    return record


def _switch(record: Record, field: _Field) -> Record | None:
    name = keys.squeezed(field.key).removeprefix("is")
    return _with_rule(record, keys.RULE_CALLED[name]) if str(field.value).lower() in _YES else None


def _rules(record: Record, field: _Field) -> Record | None:
    if named := _variant(record, field):
        return named
    if not isinstance(field.value, str):
        return None if is_structured(field.value) or field.value is True else record
    return record._replace(rules_text=field.value).with_unapplied(UnappliedPart(PROSE, field.value))


def _tags(record: Record, field: _Field) -> Record | None:
    tags = [*scalars(field.value)]
    return record if all(isinstance(tag, str) and not names_variant(tag) for tag in tags) else None


def _with_rule(record: Record, kind: str) -> Record:
    from nonet import rules

    added = (
        [rules.Diagonal(), rules.Diagonal(rising=True)] if kind == "Diagonal" else [getattr(rules, kind)()]
    )
    return record.with_board(
        record.board.with_rules(*(rule for rule in added if rule not in record.board.rules))
    )


def _has_rule(record: Record, kind: str | None) -> bool:
    return any(type(rule).__name__ == kind for rule in record.board.rules)


# In the order in which they are applied. Each gives None for a value that it does not understand.
_APPLIERS: dict[Role | None, Callable[[Record, _Field], Record | None]] = {
    "puzzle": _givens,
    "part": _givens,
    "givens": _givens,
    "editable": _givens,
    "progress": _progress,
    "box": _box,
    "box rows": _box_side,
    "box columns": _box_side,
    "layout": _layout,
    "regions": _regions,
    "extra regions": _extra_regions,
    "cages": _cages,
    "totals": _totals,
    "switch": _switch,
    "variant": _variant,
    "rules": _rules,
    "tags": _tags,
    "clues": lambda record, field: record if type(field.value) is int or str(field.value).isdigit() else None,
}
_ORDER = {role: place for place, role in enumerate(_APPLIERS)}

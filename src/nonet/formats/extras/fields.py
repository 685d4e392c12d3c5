"""The named values beside a grid. Each is harmless, or is applied, warned of or refused by its name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from math import isqrt
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.cells import Options
from nonet.formats.extras import boxes, entries, maps
from nonet.formats.extras.contents import decoded, ignoring, is_nothing, is_structured, unread
from nonet.formats.extras.mentions import mentioned_variant, with_mention
from nonet.formats.extras.named_variants import CLASSIC, has_rule, rule_named, with_variant
from nonet.formats.extras.names import ANY_VARIANT, AREA_ROLES, Role, is_about_solving, role_of, squeezed
from nonet.formats.extras.prose import with_prose
from nonet.formats.limits import MAX_NESTING, SMALLEST_GRID
from nonet.formats.results import Record
from nonet.formats.shapes.fields import beyond_layout
from nonet.messages import quoted

Fields = dict[str, Any]

_IGNORED: dict[Role | None, str] = {Role.DRAWINGS: "drawings", Role.MARKS: "marks", Role.CELL_LISTS: "cells"}
_YES = ("1", "1.0", "true", "yes", "on", "both")
_LISTS_OF_NUMBERS = r"\[\[[\d\[\], ]+|\d+(?:,\d+)+(?:[;|/]\d+(?:,\d+)+)+"
_SHAPE = r"\W*([0-9]{1,3})(?:\W*[x\W]\W*([0-9]{1,3}))?\W*"


def notable(fields: Iterable[tuple[str, Any]], size: int, depth: int = 0) -> Fields:
    """The fields that may bear on a puzzle of this side, by their name or by their content."""
    found = {}
    for name, value in fields:
        if type(value) in (int, float, bool) and not role_of(name) and abs(value) < 10**15:
            continue
        if is_nothing(value := decoded(value)):
            continue
        if _role(name, value, size):
            found[name] = value
        elif isinstance(value, Mapping) and depth < MAX_NESTING and not is_about_solving(name):
            found |= notable(((str(key), part) for key, part in value.items()), size, depth + 1)
    return found


def with_fields(record: Record, fields: Iterable[tuple[str, Any]], options: Options) -> Record:
    """The record with what these fields add to its puzzle. Boxes in `options` override theirs."""
    size = record.board.size
    fields = list(fields)
    found = notable(fields, size)
    if not record.board.layout.is_square:
        found = beyond_layout(found, record.board.layout)
    if found:
        record = _with_notable(record, found, options)
    return record if options.box or size == 9 else boxes.with_box_hint(record, boxes.pairs_in_fields(fields))


def _with_notable(record: Record, found: Fields, options: Options) -> Record:
    roles = {name: _role(name, value, record.board.size) for name, value in found.items()}

    def those(*wanted: Role | None) -> list[tuple[str, Any]]:
        return [(name, found[name]) for name, role in roles.items() if role in wanted]

    for name, value in those(Role.GIVENS, Role.EDITABLE):
        record = entries.with_givens(record, value, is_inverted=roles[name] is Role.EDITABLE)
    for _, value in those(Role.PROGRESS):
        record = entries.with_progress(record, value)
    if not options.box:
        for name, value in those(Role.BOX):
            record = _with_shape(record, name, value)
        record = _with_sides(record, those(Role.BOX_HEIGHT), those(Role.BOX_WIDTH))
    totals = next((value for _, value in those(Role.TOTALS) if is_structured(value)), None)
    for name, value in those(Role.REGIONS, Role.GROUPS, Role.CAGES, Role.EXTRA_REGIONS):
        record = _with_areas(record, name, roles[name], value, totals)
    for name, value in those(Role.TOTALS):
        if is_structured(value) and not has_rule(record, "Cage"):
            record = _with_areas(record, name, Role.CAGES, value, None)
    for name, value in those(Role.SWITCH, Role.VARIANT, Role.KIND, Role.RULES):
        record = _with_variants(record, name, roles[name], value)
    for name, value in those(Role.CLUES):
        if is_structured(value) or str(value).lower() == "true":
            raise unread(name)
    for name, value in those(*_IGNORED):
        if is_structured(value):
            record = ignoring(record, f"the {_IGNORED[roles[name]]} under {quoted(name)}", "they are clues")
    for _, value in those(Role.REMARK, Role.GROUPS):
        record = with_mention(record, _text_in(value))
    return record


def changing(fields: Fields) -> str | None:
    """The name of the first field that would change a classic 9x9, or earn it a warning."""
    plain = Record(Board(bytes(81)))
    for name, value in notable(fields.items(), 9).items():
        try:
            record = with_fields(plain, [(name, value)], Options())
        except ParseError:
            return name
        if record.board != plain.board or record.warnings:
            return name
    return None


def killer_in(fields: Fields, options: Options) -> Record | None:
    """The killer that these fields make without a grid. None if they hold neither cages nor regions."""
    for name, value in fields.items():
        labels = maps.labels_in(value)
        count = len(labels) if labels else maps.cell_count(value)
        size = isqrt(count)
        if (
            size >= SMALLEST_GRID
            and size * size == count
            and (
                role_of(name) is Role.CAGES or not labels or (len(set(labels)) > size and maps.is_map(labels))
            )
        ):
            return with_fields(Record(Board(bytes(count), box=options.box)), fields.items(), options)
    for name, value in fields.items():
        if (role := role_of(name)) in (Role.CAGES, Role.TOTALS, Role.REGIONS) and is_structured(value):
            kind = "regions" if role is Role.REGIONS else "cages"
            raise ParseError(
                f"{quoted(name)} has no grid beside it, and these {kind} alone make no whole puzzle"
            )
    return None


def _role(name: str, value: Any, size: int) -> Role | None:
    """What a field is, by its name or else by its content."""
    if role := role_of(name):
        return role
    is_container = isinstance(value, list | tuple | Mapping)
    if is_container or len(str(value)) >= size * size:
        if (labels := maps.labels_in(value, size)) and maps.is_map(labels):
            return Role.GROUPS
        if labels and name == "clues":  # More often it is their number.
            return Role.GIVENS
    if is_about_solving(name):
        return None
    if is_container and (role := _role_of_items(value, size)):
        return role
    return Role.REMARK if mentioned_variant(_text_in(value)) else None


def _role_of_items(value: Any, size: int) -> Role | None:
    first = value[0] if isinstance(value, list | tuple) else None
    if maps.is_cage(first):
        return Role.CAGES
    if len(value) == size and (areas := maps.listed_areas(value, size)) and maps.are_regions(areas, size):
        return Role.GROUPS
    if isinstance(value, Mapping) and any(role_of(str(key)) for key in value):
        return None  # Its fields are judged one by one.
    has_areas = isinstance(first, Mapping) and any(role_of(str(key)) in AREA_ROLES for key in first)
    return Role.CELL_LISTS if maps.lists_cells(value) or (has_areas and len(value) == size * size) else None


def _text_in(value: Any) -> str:
    return "\n".join(part for part in maps.scalars(value) if isinstance(part, str))


def _with_areas(record: Record, name: str, role: Role | None, value: Any, totals: Any) -> Record:
    """The record with regions or cages, in any form."""
    size = record.board.size
    if cages := maps.listed_cages(value, size):
        return maps.with_cages(record, cages)
    listed, labels = maps.listed_areas(value, size), maps.labels_in(value, size)
    mapped = list(maps.areas_of(labels).values()) if labels else []
    if role is Role.EXTRA_REGIONS and listed and not labels:
        from nonet.rules import ExtraRegion

        return record.with_board(record.board.with_rules(*map(ExtraRegion, listed)))
    if role in (Role.REGIONS, Role.GROUPS):
        for areas in (mapped, listed or []):
            if maps.are_regions(areas, size):
                return maps.with_regions(record, areas)
    if labels and role is not Role.EXTRA_REGIONS and (role is Role.CAGES or len(mapped) > size):
        if totals is None:
            raise ParseError(
                f"the map of cages under {quoted(name)} comes with no totals that nonet can read"
            )
        return maps.with_cages(record, maps.mapped_cages(labels, totals))
    if role is Role.GROUPS and not labels and len(str(value)) < size * size:
        if squeezed(name) in ("boxes", "blocks") and "x" in str(value):
            return _with_shape(record, name, value)
        if maps.lists_cells(value) or re.fullmatch(_LISTS_OF_NUMBERS, str(value)):
            return ignoring(record, f"the cells under {quoted(name)}", "they are clues")
        return record
    kind = "cages" if role is Role.CAGES else "regions"
    if labels or is_structured(value):
        raise unread(name, "extra rules" if kind in name else kind)
    claims_areas = role is Role.CAGES or squeezed(name) in ("regions", "zones", "jigsaw", "irregular")
    word = squeezed(str(value))
    is_ordinary = value in (size, str(size)) or (re.fullmatch(CLASSIC, word) and not word.isdigit())
    if claims_areas and not is_ordinary:
        return ignoring(record, f"{quoted(name)}, which is {quoted(str(value))}", f"there are {kind}")
    return record


def _with_variants(record: Record, name: str, role: Role | None, value: Any) -> Record:
    """The record with the variants that a field names."""
    if role is Role.SWITCH:
        if str(value).lower() not in _YES:
            raise unread(name)
        value = re.sub("^(?:is|has|use|with)|(?:rule|constraints?)$", "", squeezed(name))
        if not re.search(f"{ANY_VARIANT}|^x$", value) and not rule_named(value):
            raise unread(name)
    if isinstance(value, Mapping):
        parts = [(str(key), part) for key, part in value.items() if not is_nothing(part)]
        if role is not Role.RULES and [key for key, _ in parts] == ["name"]:
            return _with_variants(record, name, role, parts[0][1])
        if role is not Role.KIND and not all(role_of(key) for key, _ in parts):
            raise unread(name)
        return with_fields(record, parts, Options())
    texts = list(maps.scalars(value))
    if not all(isinstance(text, str) for text in texts):
        if role is Role.KIND or not is_structured(value):
            return record
        raise unread(name)
    phrases = [phrase for text in texts for phrase in re.split(r"[,;+/&|]| and ", text)]
    if role is Role.RULES and isinstance(value, str) and not all(map(rule_named, phrases)):
        return with_prose(record, value)
    for phrase in phrases:
        record = with_variant(record, name, role, phrase.strip())
    return record


def _with_shape(record: Record, name: str, value: Any) -> Record:
    """A box as `2x3`, `[2, 3]`, an object with its sides, or the one side of a square."""
    if isinstance(value, Mapping):
        return with_fields(record, ((f"box {key}", side) for key, side in value.items()), Options())
    shape = re.fullmatch(_SHAPE, str(value).lower().replace("×", "x"))
    if shape and shape[2]:
        return boxes.with_box(record, (int(shape[1]), int(shape[2])))
    if shape and int(shape[1]) in (record.board.size, *record.board.box):
        return record
    if maps.labels_in(value, record.board.size):
        return _with_areas(record, name, Role.REGIONS, value, None)
    raise ParseError(f"{quoted(name)} must be two whole numbers: rows, then columns")


def _with_sides(record: Record, heights: list[tuple[str, Any]], widths: list[tuple[str, Any]]) -> Record:
    for name, value in heights + widths:
        if not re.fullmatch(r"[1-9][0-9]{0,2}(?:\.0)?", str(value).strip()):
            raise ParseError(f"{quoted(name)} must be a whole number")
    if not heights and not widths:
        return record
    size = record.board.size
    height, width = (int(float(sides[0][1])) if sides else 0 for sides in (heights, widths))
    return boxes.with_box(record, (height or size // width, width or size // height))

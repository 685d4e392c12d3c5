"""JSON objects that say what they are, and so are read whole and not key by key."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nonet.formats.cells import Options
from nonet.formats.results import Record

OWN_FORMAT = "nonet-board"
_SAMURAI_GRIDS = {"nw", "ne", "center", "sw", "se"}


def is_whole(value: Any, options: Options) -> bool:
    """Whether this is one puzzle, though its parts may look like several."""
    if isinstance(value, Mapping):
        return claims(value)
    if not isinstance(value, list) or not value or isinstance(value[0], Mapping):
        return False
    from nonet.formats.shapes.objects import fit_a_layout

    return fit_a_layout(value, options)


def claims(value: Mapping[Any, Any]) -> bool:
    return _is_own(value) or is_sudokumaker(value) or _is_yen_doku(value)


def read(value: Mapping[Any, Any]) -> Record:
    """The puzzle in an object that `claims` accepts."""
    if _is_own(value):
        from nonet.formats.board_json import read_document

        return read_document(value)
    if is_sudokumaker(value):
        from nonet.formats.editors import sudokumaker

        return sudokumaker.read_document(value)
    from nonet.formats.shapes.grid_lists import read_yen_doku

    return read_yen_doku(value)


def is_sudokumaker(value: Mapping[Any, Any]) -> bool:
    puzzle = value.get("puzzle", value.get("sudoku"))
    return (
        "formatVersion" in value
        and isinstance(puzzle, Mapping)
        and not {"cells", "constraints"}.isdisjoint(puzzle)
    )


def _is_own(value: Mapping[Any, Any]) -> bool:
    """Version 1 is a plain grid under a key, like any other JSON."""
    return value.get("format") == OWN_FORMAT and value.get("version") != 1


def _is_yen_doku(value: Mapping[Any, Any]) -> bool:
    """Its `mode` may be lost, but these grids overlap all the same."""
    mode, grids = value.get("mode"), value.get("grids")
    return isinstance(grids, Mapping) and (
        str(mode).startswith(("samurai", "twin"))
        or grids.keys() in ({"primary", "secondary"}, _SAMURAI_GRIDS)
    )

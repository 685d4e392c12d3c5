"""Yen-Doku's JSON, in which `mode` says where each of the named `grids` lies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nonet.errors import ParseError
from nonet.formats.building.answers import with_answer
from nonet.formats.building.cells import build
from nonet.formats.results import Record
from nonet.formats.syntax.grid_lists import Grid, merged
from nonet.formats.syntax.outlines import placed
from nonet.layout import Layout
from nonet.messages import quoted

_CORNERS_BY_MODE = {
    "samurai": {"nw": (0, 0), "ne": (0, 12), "center": (6, 6), "sw": (12, 0), "se": (12, 12)},
    "twin-nw": {"primary": (0, 0), "secondary": (6, 6)},
    "twin-se": {"primary": (6, 6), "secondary": (0, 0)},
    "twin-ne": {"primary": (0, 6), "secondary": (6, 0)},
    "twin-sw": {"primary": (6, 0), "secondary": (0, 6)},
}


def read(value: Mapping[Any, Any]) -> Record:
    mode, grids = str(value.get("mode") or ""), value["grids"]
    if not (corners := _CORNERS_BY_MODE.get(mode)):
        found = f"the mode {quoted(mode)} is none of" if mode else "these grids need a mode, one of"
        raise ParseError(f"{found} {', '.join(_CORNERS_BY_MODE)}")
    if grids.keys() != corners.keys():
        raise ParseError(f"the mode {mode} needs the grids {', '.join(corners)}, and no others")
    layout = Layout.overlapping(corners.values())

    def under(key: str) -> Record:
        listed = [(corner, _nine_rows(grids[name], name, key)) for name, corner in corners.items()]
        return build(placed(merged(listed, 9), layout))

    record = under("grid")
    is_solved = any("solution" in grid for grid in grids.values())
    return with_answer(record, lambda: under("solution").board) if is_solved else record


def _nine_rows(part: Any, name: str, key: str) -> Grid:
    rows = part.get(key) if isinstance(part, Mapping) else None
    if not isinstance(rows, list) or [isinstance(row, list) and len(row) for row in rows] != [9] * 9:
        raise ParseError(f"the grid {quoted(name)} needs nine rows of nine numbers under {quoted(key)}")
    return tuple("" if cell is None else str(cell) for row in rows for cell in row)

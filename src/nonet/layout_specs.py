"""Layouts in a few characters: `samurai`, the corners `r1c1+r7c7`, or the rectangle `6x8:digits=0-7`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from nonet.errors import ParseError
from nonet.layout import Box, Layout, Position, cell_name, default_box


class Grids(NamedTuple):
    """Square grids on one canvas, each placed by its top left corner."""

    corners: tuple[Position, ...]
    size: int = 9


def _crossing(rows: Iterable[int], columns: Iterable[int]) -> tuple[Position, ...]:
    return tuple(product(rows, columns))


NAMED = {
    "twodoku": Grids(((0, 0), (6, 6))),
    "twodoku-mirrored": Grids(((0, 6), (6, 0))),
    "twin-side": Grids(((0, 0), (0, 6))),
    "butterfly": Grids(_crossing((0, 3), (0, 3))),
    "flower": Grids(((0, 3), (3, 0), (3, 3), (3, 6), (6, 3))),
    "samurai": Grids((*_crossing((0, 12), (0, 12)), (6, 6))),
    "sohei": Grids(((0, 6), (6, 0), (6, 12), (12, 6))),
    "windmill": Grids(((0, 3), (3, 12), (6, 6), (9, 0), (12, 9))),
    "gattai-8": Grids(_crossing((0, 12), (0, 12, 24)) + _crossing((6,), (6, 18))),
    "shogun": Grids(_crossing((0, 12), (0, 12, 24, 36)) + _crossing((6,), (6, 18, 30))),
    "sumo": Grids(_crossing((0, 12, 24), (0, 12, 24)) + _crossing((6, 18), (6, 18))),
    "clueless-1": Grids(_crossing((0, 9, 18), (0, 9, 18))),
    "clueless-2": Grids(_crossing((0, 9, 18), (0, 9, 18))),
    "small-samurai": Grids((*_crossing((0, 6), (0, 6)), (3, 3)), 4),
}
ALIASES = {"gattai-2": "twodoku", "gattai-5": "samurai"}
_SCATTERED_LINES = {"clueless-1": range(1, 27, 3), "clueless-2": (3, 4, 5, 12, 13, 14, 21, 22, 23)}
"""The canvas rows, and columns, of the tenth grid of a Clueless."""

_PAIR = "([0-9]{1,3})x([0-9]{1,3})"
_OPTIONS = {"box": f"{_PAIR}|none", "digits": "([01])-([0-9]{1,3})", "lines": "yes|no"}
_CORNER = r"r([0-9]{1,3})c([0-9]{1,3})|[(\[]?([0-9]{1,3}), ?([0-9]{1,3})[)\]]?"
_MOST_GRIDS = 256

LAYOUT_NOTE = rf"""(?<![^\s,;#"])layout=((?:{"|".join([*NAMED, *ALIASES])}|r?[0-9]+[cx][0-9]+)[\w:=+-]*)"""
"""Finds `layout=SPEC` in a file's text. Other programs write `layout=` too, so only known specs match."""


@lru_cache(maxsize=32)
def layout_from(spec: str) -> Layout:
    """The layout that a spec stands for. docs/shapes.md has the notation."""
    shape, *settings = spec.strip().lower().split(":")
    options = dict(map(_option, settings))
    box = (int(options["box"][1]), int(options["box"][2])) if "box" in options and options["box"][1] else None
    if sides := re.fullmatch(_PAIR, shape):
        height, width = int(sides[1]), int(sides[2])
        ends = options.get("digits")
        digits = range(int(ends[1]), int(ends[2]) + 1) if ends else range(1, max(height, width) + 1)
        if "box" not in options and 0 < height == width == len(digits):
            box = default_box(height)
        lines = "lines" not in options or options["lines"][0] == "yes"
        return Layout.rectangle(height, width, box=box, digits=digits, lines=lines)
    name = ALIASES.get(shape, shape)
    if name in NAMED and not options:
        return _named(name)
    corners = NAMED[name].corners if name in NAMED else listed_corners(shape)
    if not corners:
        raise ParseError(
            f"no layout is called {shape!r:.40}; give corners such as r1c1+r7c7, a size such as 6x8, "
            f"or one of {', '.join(NAMED)}"
        )
    if name in NAMED or options.keys() - {"box"} or (options and not box):
        raise ParseError("overlapping grids take no option but box=RxC, and that only after their corners")
    return Layout.overlapping(corners, box[0] * box[1] if box else 9, box=box)


def listed_corners(spec: str) -> list[Position]:
    """The corners that a spec lists, in its order, moved to the canvas's edges. Empty for any other spec."""
    shape = spec.strip().lower().partition(":")[0]
    if re.sub(_CORNER, "", shape).strip("+,; []"):
        return []
    pairs = [[*map(int, filter(None, groups))] for groups in re.findall(_CORNER, shape)]
    if len(pairs) > _MOST_GRIDS:
        raise ParseError(f"{len(pairs)} grids are over the limit of {_MOST_GRIDS}")
    top, left = map(min, zip(*pairs, strict=True)) if pairs else (0, 0)
    return [(row - top, column - left) for row, column in pairs]


def stated(layout: Any) -> Layout | str:
    """A caller's `layout=`, checked. Corners become a spec, which keeps their order."""
    if isinstance(layout, Layout):
        return layout.grid
    if not isinstance(layout, str):
        try:
            layout = "+".join(map(cell_name, layout))
        except (TypeError, IndexError):
            raise ParseError("layout must be a Layout, a name, or a list of (row, column) corners") from None
    layout_from(layout)
    return str(layout)


def resolved(layout: Layout | str) -> Layout:
    return layout_from(layout) if isinstance(layout, str) else layout


@lru_cache(maxsize=32)
def spec_of(layout: Layout) -> str | None:
    """The spec of a layout without rules, or None if it has houses that no spec can state."""
    for spec in _possible_specs(layout):
        with suppress(ParseError):
            if layout_from(spec) == layout:
                return spec
    return None


def layout_note(layout: Layout) -> str:
    """The `layout=SPEC` that a board's rows need to read back. Empty if their holes tell the layout."""
    spec = spec_of(layout)
    has_telling_holes = spec in NAMED and len(layout.positions) < layout.height * layout.width
    return "" if spec is None or has_telling_holes else f"layout={spec}"


def described(layout: Layout) -> str:
    """How messages name a layout."""
    return spec_of(layout.grid) or f"{layout.grid.height}x{layout.grid.width} with houses of its own"


def corners_of(layout: Layout) -> list[Position]:
    """The top left corner of each square of cells whose rows and columns are all houses."""
    return [*_corners(layout)]


@lru_cache(maxsize=32)
def _corners(layout: Layout) -> tuple[Position, ...]:
    size = layout.digit_count
    rows, columns = (
        {
            layout.positions[house.indices[0]]
            for house in layout.houses
            if (house.kind, len(house.indices)) == (kind, size)
        }
        for kind in ("row", "column")
    )
    return tuple(
        (top, left)
        for top, left in sorted(rows & columns)
        if all((top + step, left) in rows and (top, left + step) in columns for step in range(size))
    )


@lru_cache(maxsize=len(NAMED))
def outline(name: str) -> tuple[tuple[int, ...], ...]:
    """The columns of the cells in each row of a named layout, at far less cost than the layout itself."""
    corners, size = NAMED[name]
    rows: list[set[int]] = [set() for _ in range(max(corners)[0] + size)]
    for top, left in corners:
        for row in rows[top : top + size]:
            row.update(range(left, left + size))
    return tuple(tuple(sorted(row)) for row in rows)


def _named(name: str) -> Layout:
    layout = Layout.overlapping(*NAMED[name])
    if not (lines := _SCATTERED_LINES.get(name)):
        return layout
    tenth = Layout.square(9)
    houses = [
        house._replace(
            name=f"{house.name} of grid 10",
            kind="region",
            indices=tuple(layout.index_of[lines[index // 9], lines[index % 9]] for index in house.indices),
        )
        for house in tenth.houses
    ]
    known = set(layout.house_indices)
    return layout.rehoused([*layout.houses, *(house for house in houses if house.indices not in known)])


def _option(setting: str) -> tuple[str, re.Match[str]]:
    name, _, value = setting.partition("=")
    if name not in _OPTIONS or not (match := re.fullmatch(_OPTIONS[name], value)):
        raise ParseError(
            f"{setting!r:.40} is no option of a layout, as box=2x3, box=none, digits=0-8 and lines=no are"
        )
    return name, match


def _possible_specs(layout: Layout) -> Iterator[str]:
    height, width, size = layout.height, layout.width, layout.digit_count
    if len(layout.positions) == height * width:
        usual = default_box(size) if height == width == size else (1, size)
        spec = f"{height}x{width}" + ("" if layout.box == usual else _box_option(layout.box, size))
        if layout.digits != range(1, max(height, width) + 1):
            spec += f":digits={layout.digits[0]}-{layout.digits[-1]}"
        yield from (spec, f"{spec}:lines=no")
    corners = corners_of(layout)
    yield from (name for name, grids in NAMED.items() if sorted(grids.corners) == corners)
    yield "+".join(map(cell_name, corners)) + ("" if layout.box == (3, 3) else _box_option(layout.box, 0))


def _box_option(box: Box, boxless_width: int) -> str:
    return ":box=none" if box == (1, boxless_width) else ":box={}x{}".format(*box)

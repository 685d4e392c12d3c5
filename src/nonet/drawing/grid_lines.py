"""The lines of a layout: thin between cells, and thick around boxes and the whole."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from nonet.drawing.markings import THICK
from nonet.drawing.marks import SHADE, shaded
from nonet.drawing.shapes import FAINT, INK, Layer, Path, Point, Shape
from nonet.layout import Layout, Position
from nonet.rules.geometry import outlines

_THIN = 0.018


@lru_cache(maxsize=8)
def grid_lines(layout: Layout) -> tuple[Shape, ...]:
    """Houses that are neither lines nor boxes are shaded."""
    borders = [*_borders(layout, across=True), *_borders(layout, across=False)]
    regions = {index for house in layout.houses if house.kind == "region" for index in house.indices}
    return (
        *shaded([layout.positions[index] for index in sorted(regions)], SHADE),
        *(Path(Layer.GRID, ends, FAINT, _THIN) for ends, is_thick in borders if not is_thick),
        *(Path(Layer.GRID, ends, INK, THICK) for ends, is_thick in borders if is_thick),
        *(Path(Layer.GRID, corners, INK, THICK, closed=True) for corners in outlines(layout.positions)),
    )


def _borders(layout: Layout, *, across: bool) -> Iterator[tuple[list[Point], bool]]:
    """Each straight run of borders between cells, in one direction, and whether it parts two boxes."""

    def boxes_at(position: Position) -> set[int]:
        numbers = layout.houses_of[layout.index_of[position]]
        return {number for number in numbers if layout.houses[number].kind == "box"}

    def is_thick(line: int, along: int) -> bool | None:
        sides = [(side, along) if across else (along, side) for side in (line - 1, line)]
        return boxes_at(sides[0]) != boxes_at(sides[1]) if all(side in layout for side in sides) else None

    lines, length = (layout.height, layout.width) if across else (layout.width, layout.height)
    for line in range(1, lines):
        start = 0
        for weight, run in groupby(is_thick(line, along) for along in range(length)):
            stop = start + len(list(run))
            if weight is not None:
                yield [(end, line) if across else (line, end) for end in (start, stop)], weight
            start = stop

"""Overlapping grids that are each written whole, so that shared cells appear twice."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from typing import Any

from nonet.errors import ParseError
from nonet.formats.results import Record
from nonet.formats.shapes.symbols import EMPTY, Canvas, build
from nonet.layout import Layout, Position, cell_name
from nonet.layout_specs import corners_of, listed_corners, resolved
from nonet.messages import quoted

Grid = tuple[str, ...]

_CORNERS_BY_MODE = {
    "samurai": {"nw": (0, 0), "ne": (0, 12), "center": (6, 6), "sw": (12, 0), "se": (12, 12)},
    "twin-nw": {"primary": (0, 0), "secondary": (6, 6)},
    "twin-se": {"primary": (6, 6), "secondary": (0, 0)},
    "twin-ne": {"primary": (0, 6), "secondary": (6, 0)},
    "twin-sw": {"primary": (6, 0), "secondary": (0, 6)},
}
_MOST_PLACINGS = 20_000


def read_yen_doku(value: Mapping[Any, Any]) -> Record:
    """The puzzle in Yen-Doku's JSON, where `mode` says where each of the named `grids` lies."""
    mode, grids = str(value.get("mode") or ""), value["grids"]
    if not (corners := _CORNERS_BY_MODE.get(mode)):
        found = f"the mode {quoted(mode)} is none of" if mode else "these grids need a mode, one of"
        raise ParseError(f"{found} {', '.join(_CORNERS_BY_MODE)}")
    if grids.keys() != corners.keys():
        raise ParseError(f"the mode {mode} needs the grids {', '.join(corners)}, and no others")
    layout = Layout.overlapping(corners.values())

    def read(key: str) -> Record:
        return build(
            _merged([(corner, _nine_rows(grids[name], name, key)) for name, corner in corners.items()], 9),
            layout,
        )

    record = read("grid")
    if not any("solution" in grid for grid in grids.values()):
        return record
    try:
        return record._replace(answer=read("solution").board)
    except ParseError as error:
        return record._replace(answer_error=ParseError(f"the answer cannot be read: {error}"))


def listed_cell_count(layout: Layout) -> int:
    """How many cells a list of the layout's grids has; 0 if those do not cover it."""
    size, corners = layout.digit_count, corners_of(layout)
    covered = {position for corner in corners for position in _square(corner, size)}
    return len(corners) * size * size if len(corners) > 1 and len(covered) == len(layout.positions) else 0


def read_list(cells: Sequence[str], stated: Layout | str, alphabet: str | None) -> Record:
    """The puzzle whose grids follow one another, in the order of stated corners or in one that agrees."""
    layout = resolved(stated)
    size, area = layout.digit_count, layout.digit_count**2
    grids = [tuple(cells[start : start + area]) for start in range(0, len(cells), area)]
    corners = listed_corners(stated) if isinstance(stated, str) else []
    if len(corners) == len(grids):
        return build(_merged([*zip(corners, grids, strict=True)], size), layout, alphabet)
    corners = corners_of(layout)
    # Some files give a shared clue in only one of its grids, so blanks count only as long as that works.
    found = _arrangements(corners, grids, size, exact=True) or _arrangements(
        corners, grids, size, exact=False
    )
    if len(found) == 1:
        return build(found[0], layout, alphabet)
    raise ParseError(
        f"the shared cells of these grids agree in {'several orders' if found else 'no order'}; "
        f"pass their corners in the order of the grids, as in --layout {'+'.join(map(cell_name, corners))}"
    )


def _arrangements(corners: list[Position], grids: list[Grid], size: int, *, exact: bool) -> list[Canvas]:
    """Up to two different canvases on which the grids agree."""
    placings = count()

    def completions(canvas: Canvas, left: list[Grid]) -> Iterator[Canvas]:
        if not left:
            yield canvas
        for grid in dict.fromkeys(left):
            if next(placings) > _MOST_PLACINGS:
                raise ParseError(
                    "the order of these grids is unclear; pass their corners in that order to --layout"
                )
            cells = _placed(corners[-len(left)], grid, size)
            if not _disagreement(canvas, cells, exact=exact):
                rest = list(left)
                rest.remove(grid)
                yield from completions(_overlaid(canvas, cells), rest)

    found: list[Canvas] = []
    for canvas in completions({}, grids):
        found += [canvas] * (canvas not in found)
        if len(found) > 1:
            break
    return found


def _merged(grids: Sequence[tuple[Position, Grid]], size: int) -> Canvas:
    canvas: Canvas = {}
    for corner, grid in grids:
        cells = _placed(corner, grid, size)
        if position := _disagreement(canvas, cells, exact=False):
            raise ParseError(
                f"{cell_name(position)} is {quoted(canvas[position])} in one grid "
                f"and {quoted(cells[position])} in another"
            )
        canvas = _overlaid(canvas, cells)
    return canvas


def _square(corner: Position, size: int) -> Iterator[Position]:
    return product(range(corner[0], corner[0] + size), range(corner[1], corner[1] + size))


def _placed(corner: Position, grid: Grid, size: int) -> Canvas:
    return {
        position: "" if cell in EMPTY else cell
        for position, cell in zip(_square(corner, size), grid, strict=True)
    }


def _disagreement(canvas: Canvas, cells: Canvas, *, exact: bool) -> Position | None:
    differing = (position for position, cell in cells.items() if canvas.get(position, cell) != cell)
    return next((position for position in differing if exact or (canvas[position] and cells[position])), None)


def _overlaid(canvas: Canvas, cells: Canvas) -> Canvas:
    return canvas | {position: cell or canvas.get(position, "") for position, cell in cells.items()}


def _nine_rows(part: Any, name: str, key: str) -> Grid:
    rows = part.get(key) if isinstance(part, Mapping) else None
    if not isinstance(rows, list) or [isinstance(row, list) and len(row) for row in rows] != [9] * 9:
        raise ParseError(f"the grid {quoted(name)} needs nine rows of nine numbers under {quoted(key)}")
    return tuple("" if cell is None else str(cell) for row in rows for cell in row)

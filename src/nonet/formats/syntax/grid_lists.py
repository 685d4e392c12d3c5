"""Overlapping grids that are each written whole, so that shared cells appear twice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, product

from nonet.errors import ParseError
from nonet.formats.syntax.outlines import EMPTY, Canvas
from nonet.layout import Layout, Position, cell_name
from nonet.layout_specs import corners_of, listed_corners, resolved
from nonet.messages import quoted

Grid = tuple[str, ...]

_MOST_PLACINGS = 20_000


@lru_cache(maxsize=8)
def listed_cell_count(layout: Layout) -> int:
    """How many cells a list of the layout's grids has; 0 if those do not cover it."""
    size, corners = layout.digit_count, corners_of(layout)
    covered = {position for corner in corners for position in _square(corner, size)}
    return len(corners) * size * size if len(corners) > 1 and len(covered) == len(layout.positions) else 0


def canvas_of_list(cells: Sequence[str], stated: Layout | str) -> Canvas:
    """The canvas whose grids follow one another, in the order of stated corners or in one that agrees."""
    layout = resolved(stated)
    size, area = layout.digit_count, layout.digit_count**2
    grids = [tuple(cells[start : start + area]) for start in range(0, len(cells), area)]
    corners = listed_corners(stated) if isinstance(stated, str) else []
    if len(corners) == len(grids):
        return merged([*zip(corners, grids, strict=True)], size)
    corners = corners_of(layout)
    # Some files give a shared clue in only one of its grids, so blanks count only as long as that works.
    found = _arrangements(corners, grids, size, exact=True) or _arrangements(
        corners, grids, size, exact=False
    )
    if len(found) == 1:
        return found[0]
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


def merged(grids: Sequence[tuple[Position, Grid]], size: int) -> Canvas:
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

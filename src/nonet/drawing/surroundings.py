"""What a picture shows of a board beyond its grid lines and its rules' own markings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import cycle, product

from nonet import rules
from nonet.board import Board
from nonet.drawing.markings import THICK
from nonet.drawing.marks import LegendEntry, shaded
from nonet.drawing.regions import found_regions
from nonet.drawing.shapes import FAINT, INK, Label, Layer, Path, Shape, centre, rectangle, shifted
from nonet.layout import Layout, Position, cell_name
from nonet.layout_specs import corners_of
from nonet.rules.captions import layout_captions
from nonet.rules.description import named_cells
from nonet.rules.geometry import outlines
from nonet.rules.logic import in_force

_SHARED = "#eef0f3"
_GRID_COLOURS = ("#e07b39", "#3a9c6e", "#4a86d8", "#c4589e", "#a39a24")
_CHAOS = rules.ChaosConstruction, rules.ChaosArrow, rules.ChaosCount


def surroundings(board: Board, solution: Board | None) -> Iterator[Shape | LegendEntry]:
    """Where overlapping grids lie, the extra cells, and the regions that a solver has found."""
    layout = board.layout.base
    if not layout.is_square:
        yield from _grids(layout)
        yield from map(LegendEntry, layout_captions(layout))
        if any(house.kind == "region" for house in layout.houses):
            yield LegendEntry("shaded cells lie in further houses")
    for cell in _shown_extra_cells(board):
        yield Path(Layer.GRID, rectangle(centre(cell), 1, 1), FAINT, 0.025, closed=True)
        yield Label(shifted(centre(cell), (0, 0.39)), cell_name(cell), 0.16, FAINT)
        if rank := (solution or board).expanded[cell]:
            yield Label(centre(cell), str(layout.face_value(rank)), 0.45, FAINT)
    # Black walls would be lost among those of any boxes.
    inset, colour = (0.07, _GRID_COLOURS[0]) if layout.boxes else (0, INK)
    for region in found_regions(solution or board) if board.rules else ():
        yield from (Path(Layer.GRID, wall, colour, THICK, closed=True) for wall in outlines(region, inset))


def _grids(layout: Layout) -> Iterator[Shape]:
    """Where few cells are shared, a tint on those shows the grids. Otherwise each gets a frame."""
    side = range(layout.digit_count)
    grids = [[(top + y, left + x) for y, x in product(side, side)] for top, left in corners_of(layout)]
    times = Counter(cell for grid in grids for cell in grid)
    most = max(times.values(), default=0)
    if most == 2:
        yield from shaded([cell for cell, count in times.items() if count > 1], _SHARED)
    elif len(grids) > 1:
        for grid, (number, colour) in zip(grids, cycle(enumerate(_GRID_COLOURS))):
            for frame in outlines(grid, 0 if most == 1 else 0.07 + 0.04 * number):
                yield Path(
                    Layer.GRID, frame, *((INK, 2 * THICK) if most == 1 else (colour, 0.04)), closed=True
                )


def _shown_extra_cells(board: Board) -> list[Position]:
    """The labels of a chaos construction show only if another rule speaks of them."""
    extra = board.expanded.layout.positions[len(board.cells) :]
    listed = [*in_force(board.rules)] if extra else []
    if not any(isinstance(rule, rules.ChaosConstruction) for rule in listed):
        return list(extra)
    labels = {rules.ChaosConstruction.label_of(cell, board.layout) for cell in board.layout.positions}
    named = (cell for rule in listed if not isinstance(rule, _CHAOS) for cell in named_cells(rule, board))
    return [cell for cell in extra if cell not in labels] if labels.isdisjoint(named) else list(extra)

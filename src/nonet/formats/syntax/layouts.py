"""Rows of cells on a layout that is no ordinary square: the stated one, or the named one that fits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import isqrt

from nonet.board import HOLE
from nonet.errors import ParseError
from nonet.formats.options import Options
from nonet.formats.syntax.grid_lists import canvas_of_list, listed_cell_count
from nonet.formats.syntax.outlines import (
    EMPTY,
    Canvas,
    Outline,
    Rows,
    named_outlines,
    outline_of,
    placed,
    starting_with,
)
from nonet.formats.syntax.raw import Cells
from nonet.layout import Layout, default_box
from nonet.layout_specs import NAMED, described, layout_from, resolved

_FEWEST_CLUES = 17
"""With fewer, it may be chance that a large Sudoku has no high digit."""
_SAMURAI_SIDE = 21
"""From here up, even a few clues that clash only as one large grid are reason to ask."""


def on_layout(rows: Rows, stated: Layout | str) -> Cells:
    """The cells in the rows of a canvas, in one row of them all, or in a list of the layout's grids."""
    layout = resolved(stated)
    if canvas := outline_of(layout).canvas(rows):
        return placed(canvas, layout)
    if is_grid_list(rows, layout):
        return placed(canvas_of_list([cell for row in rows for cell in row], stated), layout)
    raise ParseError(f"{_misfit(rows, outline_of(layout))} for the layout {described(layout)}")


def is_grid_list(rows: Rows, layout: Layout) -> bool:
    return are_grid_rows(rows, layout) and 0 < sum(map(len, rows)) == listed_cell_count(layout)


def are_grid_rows(rows: Rows, layout: Layout) -> bool:
    """Whether each row is one of a single grid, or a whole grid, or all of them."""
    size = layout.digit_count
    return set(map(len, rows)) in ({size}, {size * size}, {listed_cell_count(layout)})


def is_plain(cells: Sequence[str], *, highest: int = 9) -> bool:
    """Whether these are all blanks, holes, pencilmarks or digits up to the highest."""
    return all(
        re.fullmatch(rf"[1-{highest}]|\[(?:[1-{highest}]:)?[1-{highest}]*\]", cell)
        for cell in set(cells) - EMPTY
    )


def detected(rows: Rows, options: Options) -> Cells | None:
    """The overlapping puzzle in these rows, or None if there is no sign of one. Raises if it is ambiguous."""
    cells = [cell for row in rows for cell in row]
    canvases = {
        name: canvas
        for name in starting_with(len(rows[0]))
        if options.size in (None, NAMED[name].size)
        and (canvas := named_outlines()[name].canvas(rows))
        and is_plain(cells, highest=NAMED[name].size)
    }
    if not canvases or _is_candidate_grid(cells):
        return None
    side = isqrt(len(cells))
    may_be_square = (
        side * side == len(cells) and len(rows) in (1, side) and len(rows[0]) in (side, len(cells))
    )
    is_ragged = len(set(map(len, rows))) > 1
    marked = [
        name for name, canvas in canvases.items() if is_ragged or _marks_holes(canvas, layout_from(name))
    ]
    if HOLE in cells and not marked:
        raise ParseError(
            "these holes are those of no named layout; pass the corners, as in --layout r1c1+r7c7"
        )

    faults = {name: _faults(canvases[name], layout_from(name)) for name in marked or canvases}
    fitting = marked if len(marked) == 1 else [name for name in faults if not faults[name]]
    suggests_grids = bool(marked) or _are_clues_of_grids(cells, NAMED[next(iter(faults))].size)
    is_a_clean_square = may_be_square and not marked and not _repeats_in_lines(cells, side)
    if is_a_clean_square and not (suggests_grids and fitting):
        return None
    if not suggests_grids and not (may_be_square and fitting and side >= _SAMURAI_SIDE):
        return None
    if len(fitting) == 1 and suggests_grids and not is_a_clean_square:
        return placed(canvases[fitting[0]], layout_from(fitting[0]))
    if len(rows) == 1 and not (fitting or may_be_square or "samurai" in faults):
        return None  # More likely a damaged line of some other kind.

    names = fitting or [name for name in faults if faults[name] == min(faults.values())]
    flags = [f"--layout {name}" for name in names]
    if may_be_square and not marked:
        flags.append("--box {}x{} for one {side}x{side} grid".format(*default_box(side), side=side))
    doubt = (
        "this canvas has more than one reading"
        if fitting
        else "this looks like overlapping grids with a clash"
    )
    raise ParseError(f"{doubt}; pass {' or '.join(flags)}")


def _misfit(rows: Rows, outline: Outline) -> str:
    if len(rows) == 1 and not outline.row_fits(0, len(rows[0])):
        return f"{len(rows[0])} cells found, {outline.cell_count} expected"
    for number, row in enumerate(rows[: len(outline.rows)]):
        if not outline.row_fits(number, len(row)):
            lengths = sorted({len(outline.rows[number]), outline.width})
            return f"row {number + 1} has {len(row)} cells, {' or '.join(map(str, lengths))} expected"
    return f"{len(rows)} row{'s' * (len(rows) != 1)} found, {len(outline.rows)} expected"


def _are_clues_of_grids(cells: list[str], size: int) -> bool:
    """Whether these could be the clues of a puzzle on 9x9 grids, which needs eight different digits."""
    clues = [cell for cell in cells if cell not in EMPTY and cell[0] != "["]
    return size == 9 and len(clues) >= _FEWEST_CLUES and len(set(clues)) >= size - 1


def _marks_holes(canvas: Canvas, layout: Layout) -> bool:
    """Whether one symbol stands in every hole and nowhere else."""
    marks = {cell for position, cell in canvas.items() if position not in layout}
    return len(marks) == 1 and marks <= EMPTY and marks.isdisjoint(map(canvas.get, layout.positions))


def _faults(canvas: Canvas, layout: Layout) -> int:
    """The clues in holes, and the repeats in houses."""
    texts = [canvas[position] for position in layout.positions]
    in_holes = sum(cell not in EMPTY for position, cell in canvas.items() if position not in layout)
    return in_holes + sum(_repeats(map(texts.__getitem__, house)) for house in layout.house_indices)


def _repeats(cells: Iterable[str]) -> int:
    digits = [cell for cell in cells if cell not in EMPTY and cell[0] != "["]
    return len(digits) - len(set(digits))


def _repeats_in_lines(cells: list[str], side: int) -> bool:
    return any(
        _repeats(cells[line * side : (line + 1) * side]) or _repeats(cells[line::side])
        for line in range(side)
    )


def _is_candidate_grid(cells: list[str]) -> bool:
    """Whether this is a 9x9 with a place for each of 729 candidates: in a line, 3x3 blocks or one-hot."""
    digits = [(index, cell) for index, cell in enumerate(cells) if cell not in EMPTY]
    in_a_line = sum(cell == str(index % 9 + 1) for index, cell in digits)
    in_blocks = sum(cell == str(index // 27 % 3 * 3 + index % 3 + 1) for index, cell in digits)
    return len(cells) == 729 and (2 * max(in_a_line, in_blocks) > len(digits) or {*cells} == {"0", "1"})

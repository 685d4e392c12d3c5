"""A board's rules in words, for where they cannot be drawn."""

from __future__ import annotations

from nonet.board import Board
from nonet.drawing.regions import in_force, walled_jigsaw
from nonet.layout import Layout, cell_name
from nonet.layout_specs import NAMED, corners_of, spec_of
from nonet.rules import Cage, Rule
from nonet.rules.base import CellsRule, cell_names

_MOST_CELLS_LISTED = 20


def captions(board: Board, *, with_cages: bool = True) -> list[str]:
    """One for each rule but a jigsaw that the walls show, and for what is unusual in the layout."""
    layout, walled = board.layout.base, walled_jigsaw(board)
    spec = None if layout.is_square else spec_of(layout)
    if len(corners := [] if layout.is_square else corners_of(layout)) > 1:
        remarks = [
            f"{spec if spec in NAMED else 'overlapping'}: grids from {' '.join(map(cell_name, corners))}"
        ]
    else:
        remarks = layout_captions(layout)
    for house in () if spec else layout.houses:
        if house.kind == "region":
            remarks.append(f"{house.name} ({' '.join(map(layout.name_of, house.indices))})")
    listed = (rule for rule in in_force(board.rules) if with_cages or type(rule) is not Cage)
    return remarks + [_in_full(rule) for rule in listed if rule is not walled]


def layout_captions(layout: Layout) -> list[str]:
    """What a player could not tell from the grid lines."""
    lines = [house for house in layout.houses if house.kind in ("row", "column")]
    remarks = [] if lines else ["rows and columns may repeat digits"]
    longest = max((len(house.indices) for house in lines), default=0)
    if layout.digits != range(1, longest + 1):
        remarks.append(f"digits {layout.digits[0]} to {layout.digits[-1]}")
    return remarks


def _in_full(rule: Rule) -> str:
    """`str` leaves out the middle of a long list of cells, but a line cannot be followed without it."""
    if isinstance(rule, CellsRule) and len(rule.cells) <= _MOST_CELLS_LISTED:
        return str(rule).replace(cell_names(rule.cells), " ".join(map(cell_name, rule.cells)))
    return str(rule)

"""Short names for a board's rules, and telling nonet's own words in a file from a setter's."""

from __future__ import annotations

import re
from collections.abc import Collection

from nonet import rules
from nonet.board import Board
from nonet.layout import Layout, cell_name
from nonet.layout_specs import NAMED, corners_of, spec_of
from nonet.rules import Jigsaw, Rule
from nonet.rules.base import CellsRule, GridRule, cell_names
from nonet.rules.description import clue_lines, rule_lines
from nonet.rules.geometry import outlines
from nonet.rules.logic import in_force

NOT_DRAWN = "Rules that the grid does not show:"
"""In a link, it heads the lines that nonet adds to a setter's prose."""

_COLOUR = re.compile(
    r" \((?:blue|brown|green|grey|orange|peach|pink|red|teal|violet|yellow|light blue)\)(?=: )"
)
_MOST_CELLS_LISTED = 20
_READ_BACK_AS: dict[str, type[CellsRule]] = {
    "greater than": rules.Thermo,
    "same digits": rules.Clone,
    "lockout": rules.Lockout,
    "odd": rules.Odd,
    "even": rules.Even,
    "minimum": rules.Minimum,
    "maximum": rules.Maximum,
    "jigsaw": rules.ExtraRegion,
}
"""Links of version 0.2 hold captions, which for these rules differ from those of what is read back."""
_READ_BACK_AS_REGIONS = {"windoku": rules.Windoku(), "disjoint groups": rules.DisjointGroups()}
_CAPTION = re.compile(r"([a-z ]+)(?: \d+)?(?: \(([rc\d., ]+)\))?")


def captions(board: Board, besides: Collection[Rule] = ()) -> list[str]:
    """One for each rule `besides` some and a jigsaw that walls show, and for an unusual layout."""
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
    return remarks + [
        _in_full(rule) for rule in in_force(board.rules) if rule is not walled and rule not in besides
    ]


def setters_words(text: str, board: Board) -> str:
    """The text without what nonet wrote to describe the board's rules, which adds nothing to them."""
    if not text:
        return text
    prose, _, added = text.rpartition(f"\n\n{NOT_DRAWN}\n")
    undrawn = (rule for rule in board.rules if isinstance(rule, GridRule))
    own = {*rule_lines(board), *clue_lines(undrawn, board), *captions(board)}
    lines = added.strip().splitlines()
    is_own = all(_COLOUR.sub("", line) in own or _names_stored_rule(line, board) for line in lines)
    return prose if is_own else text


def _names_stored_rule(line: str, board: Board) -> bool:
    if line in _READ_BACK_AS_REGIONS and board.layout.boxes:
        houses = {house.indices for house in _READ_BACK_AS_REGIONS[line].added_houses(board)}
        return bool(houses) and houses <= set(board.layout.house_indices)
    if not (match := _CAPTION.fullmatch(line)) or match[1] not in _READ_BACK_AS:
        return False
    stored = [rule for rule in board.rules if isinstance(rule, _READ_BACK_AS[match[1]])]
    held = {cell_name(cell) for rule in stored for cell in (*rule.cells, *getattr(rule, "copy", ()))}
    return bool(held) and held >= set(re.findall(r"r\d+c\d+", line))


def walled_jigsaw(board: Board) -> Jigsaw | None:
    """Any jigsaw that walls alone can show: its pieces are whole, and take the place of the boxes."""
    for rule in () if board.layout.boxes else in_force(board.rules):
        if isinstance(rule, Jigsaw):
            cells = [cell for region in rule.regions for cell in region]
            is_partition = sorted(cells) == list(board.layout.positions)
            return (
                rule
                if is_partition and all(len([*outlines(region)]) == 1 for region in rule.regions)
                else None
            )
    return None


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

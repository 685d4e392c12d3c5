"""Where ISS lets an item stand, and the rules on which its own items cannot be trusted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

from nonet import rules
from nonet.board import Board
from nonet.formats.editors.iss.codes import MOST_SYMBOLS
from nonet.layout import Layout
from nonet.rules import Rule
from nonet.rules.base import Cells, CellsRule
from nonet.rules.primitives import Linear

OUTSIDE_CLUES = frozenset(
    ["FullRank", "HiddenSkyscraper", "LittleKiller", "NumberedRoom", "Sandwich", "Skyscraper", "XSum"]
)
_ON_ROWS_AND_COLUMNS = frozenset([
    "AntiKing", "AntiKnight", "ChaosConstruction", "Diagonal", "DisjointSets", "Doppelganger", "FullRankTies",
    "Jigsaw", "NoBoxes", "RegionSameValues", "RegionSize", "Windoku",
])  # fmt: skip
NOT_ON_RAW_GRIDS = _ON_ROWS_AND_COLUMNS | OUTSIDE_CLUES | {"Indexing"}
OUTERMOST_ONLY = _ON_ROWS_AND_COLUMNS | {
    "AntiConsecutive", "AntiTaxicab", "ChaosArrow", "ChaosCount", "ConnectedValues", "DutchFlatmates",
    "GlobalEntropy", "GlobalMod", "Shape", "StrictKropki", "StrictXV", "Var",
}  # fmt: skip
"""ISS allows these in no group."""
MARKS = {"StrictKropki": ("WhiteDot", "BlackDot"), "StrictXV": ("X", "V")}
"""The marks that exempt a pair of neighbours from each strict rule."""
ONE_TO_A_PLACE = (
    rules.FullRank, rules.HiddenSkyscraper, rules.LittleKiller, rules.NumberedRoom, rules.Quadruple,
    rules.Sandwich, rules.Skyscraper, rules.XSum,
)  # fmt: skip
"""In ISS, one of these replaces an earlier one of its kind at the same place."""
PLAIN_SUMS = (rules.Cage, rules.LittleKiller, rules.Sum, rules.XSum, rules.XV)
"""ISS adds these up, and takes what is left of the grid's total for the other cells."""
AT_ODDS_WITH_TAXICAB = (*PLAIN_SUMS, rules.Contains, rules.ContainsExactly, rules.LookAndSay)
"""ISS stops with an error on one of these beside `AntiTaxicab`."""
HEAVIEST = 100
"""ISS's limit on the weights of a sum."""
_LARGEST_SUM_LINE = 30
_NESTED_REPEAT = re.compile(r"[*+,].*[)*+?}][*+?{]")


def is_unreliable(rule: Rule, layout: Layout, *, within_or: bool) -> bool:
    """Whether ISS would refuse its own item for the rule, stop with an error, or miscount."""
    has_zero = 0 in layout.digits
    match rule:
        case rules.Regex(pattern=pattern):
            return not pattern or bool(_NESTED_REPEAT.search(pattern))
        case rules.StateMachine(cells, moves, starts=starts, breaks=breaks):
            reads_breaks = layout.digit_count < MOST_SYMBOLS and any(move[1] == rule.BREAK for move in moves)
            has_empty_part = any(start >= stop for start, stop in pairwise([0, *breaks, len(cells)]))
            return has_empty_part or not starts or (bool(breaks) and not reads_breaks)
        case rules.Pairwise(cells, all_pairs=False) | rules.Whisper(cells):
            return any(map(_repeats, pairwise(cells)))
        case CellsRule(cells) if _repeats(cells):
            return True
        case rules.EqualSums(groups):
            return len(groups) < 2 or _repeats(*groups)
        case rules.SameDigits(groups):
            return len(groups) < 2 or any(map(_repeats, groups))
        case rules.Jigsaw(regions):
            # ISS takes any piece of a possible size for a region, and refuses one smaller than a line.
            possible = range(max(layout.height, layout.width), layout.digit_count + 1)
            left_over = len(layout.positions) - sum(map(len, regions))
            return len(regions) < 2 or left_over in possible or len(regions[0]) not in possible
        case rules.PillArrow(cells, pill):
            steps = {(row - top, column - left) for (top, left), (row, column) in pairwise(pill)}
            is_readable = all(map(layout.__contains__, pill)) and steps <= {(0, 1), (1, 0), (1, 1)}
            return _repeats(cells, pill) or not is_readable
        case rules.Sum(weights=weights):
            return not all(0 < abs(weight) <= HEAVIEST for weight in weights or ())
        case rules.Windoku() | rules.DisjointGroups():
            return len({layout.height, layout.width}) > 1
        case rules.AntiTaxicab():
            return has_zero
        case rules.Entropic():
            return layout.digits != range(1, 10)
        case rules.Between(cells):
            return len(cells) < 3
        case rules.Sandwich(total=total) | rules.Lunchbox(total=total):
            return has_zero or total > sum(layout.digits[1:-1])
        case rules.Skyscraper(cells, visible):
            return visible > len(cells)
        case rules.LittleKiller(cells):
            return len(cells) == 1 or cells[0] == layout.positions[-1]
        case rules.Quadruple(cells) if not all(map(layout.__contains__, cells)):
            return True
        case rules.Contains(cells, listed) | rules.ContainsExactly(cells, listed):
            return not 0 < len(listed) <= len(cells)
        case rules.LookAndSay(cells, clue):
            return len({*clue[1::2]}) < len(clue) // 2 or sum(map(int, clue[::2])) > len(cells)
        case rules.SumLine(total=total):
            return total > _LARGEST_SUM_LINE
        case rules.ChaosCount(offset=offset) | rules.ChaosArrow(offset=offset):
            return offset not in (0, 1)
    return within_or and isinstance(rule, rules.RellikCage | rules.FullRank)


def misleads_about_the_total(listed: Sequence[Rule], board: Board) -> bool:
    """If plain sums cover nearly all of a grid, ISS takes all digits to be equally common in it."""
    layout = board.layout.grid
    if layout.digit_count in (layout.height, layout.width):
        return False
    sums: list[Any] = [rule for rule in listed if isinstance(rule, PLAIN_SUMS)]
    sums += (part for rule in listed for part in rule.compact_primitives(board) if isinstance(part, Linear))
    return (
        len({*layout.positions} - {tuple(cell) for part in sums for cell in part.cells}) < layout.digit_count
    )


def _repeats(*lists: Cells) -> bool:
    """Most of ISS's items assume that they list no cell twice."""
    return len({*chain(*lists)}) < sum(map(len, lists))

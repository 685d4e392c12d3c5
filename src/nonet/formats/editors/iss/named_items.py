"""The item that ISS has for a built-in rule.

These are proposals. The writer keeps one only if it reads back as the rule, which tells, for instance,
that a dot joins neighbours or that a clue stands on a row.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise
from string import ascii_letters, digits

from nonet import rules
from nonet.formats.editors.iss import codes
from nonet.formats.editors.iss.addresses import Addresses
from nonet.formats.editors.iss.general_items import HEAVIEST
from nonet.formats.editors.iss.item_rules import ON_CELLS, SEPARATOR, SWITCHES, little_killer_from
from nonet.layout import Layout
from nonet.rules import Rule
from nonet.rules.base import Cells, CellsRule
from nonet.rules.outside import OutsideClue
from nonet.rules.regions import RegionalRule

Proposal = tuple[object, ...]
"""An item's name and then its arguments."""

_ON_CELLS: dict[object, str] = {kind: name for name, kind in ON_CELLS.items()} | {
    rules.Difference: "WhiteDot",
    rules.ExtraRegion: "AllDifferent",
    rules.GreaterThan: "GreaterThan",
    rules.Ratio: "BlackDot",
    rules.RegionSumLine: "RegionSumLine",
}
_WITHOUT_ARGUMENTS: dict[Rule, str] = {rule: name for name, rule in SWITCHES.items()} | {
    rules.DisjointGroups(): "DisjointSets",
    rules.DutchFlatmates(): "DutchFlatmates",
    rules.Windoku(): "Windoku",
}
_REGION_SYMBOLS = digits + ascii_letters
_LARGEST_SUM_LINE = 30


def in_iss_terms(rule: Rule, addresses: Addresses) -> Rule:
    """The same rule as its item would read back: defaults are spelt out, and cells are in ISS's order."""
    layout = addresses.layout
    match rule:
        case rules.Whisper(gap=None):
            return replace(rule, gap=(layout.digit_count + 1) // 2)
        case rules.Lockout(gap=None):
            return replace(rule, gap=layout.digit_count // 2)
        case rules.Sandwich(cells) | rules.Quadruple(cells):
            return replace(rule, cells=sorted(cells))
        case rules.LittleKiller(cells):
            is_from_top = little_killer_from(min(cells), layout) == tuple(sorted(cells))
            return replace(rule, cells=sorted(cells, reverse=not is_from_top))
        case rules.Jigsaw(regions):
            return rules.Jigsaw(sorted(map(sorted, regions)))
        case RegionalRule(regions=[*regions]):
            if sorted(map(sorted, regions)) == sorted(map(sorted, layout.boxes)):
                return replace(rule, regions=None)
            return replace(rule, regions=sorted(map(sorted, regions)))
        case rules.GlobalEntropy(groups):
            return rules.GlobalEntropy(sorted(map(tuple, groups)))
        case rules.Regex(cells, pattern):
            return rules.Regex(cells, "".join(pattern.split()))
        case rules.SlowThermo(cells):
            return rules.Pairwise.where(cells, lambda first, second: first <= second, layout.digits)
        case rules.Nabner(cells):
            return rules.Pairwise.where(
                [*dict.fromkeys(cells)], lambda a, b: abs(a - b) > 1, layout.digits, all_pairs=True
            )
    return rule


def proposal(rule: Rule, addresses: Addresses) -> Proposal | None:
    """None if ISS has no such item, or cannot be trusted with this one."""
    names, layout = addresses.names, addresses.layout
    if _trips_iss(rule, layout):
        return None
    if rule in _WITHOUT_ARGUMENTS:
        return (_WITHOUT_ARGUMENTS[rule],)
    match rule:
        case rules.Diagonal(rising=rising):
            return "Diagonal", 1 if rising else -1
        case rules.GlobalEntropy():
            return ("GlobalEntropy" if rule == rules.GlobalEntropy() else "GlobalMod",)
        case rules.Jigsaw(regions) if len(regions) > 1:
            return _jigsaw(rule, layout)
        case rules.EqualSums(groups) if _are_distinct(*groups) and len(groups) > 1:
            return "EqualSum", *separated(groups, addresses)
        case rules.SameDigits(groups) if len(groups) > 1 and all(map(_are_distinct, groups)):
            return "SameValues", len(groups), *names(chain(*groups))
        case rules.ChaosCount(cell, cells, offset=0 | 1 as offset):
            return "ChaosCount", *names([cell]), offset, *names(_labels(cells or (), layout))
        case rules.ChaosArrow(cell, arms, offset=0 | 1 as offset):
            labels = [_labels(arm, layout) for arm in arms or ()]
            return "ChaosArrow", *names([cell]), offset, *separated(labels, addresses)
        case OutsideClue():
            return _outside_clue(rule, addresses)
        case CellsRule():
            return _on_cells(rule, addresses)
    return None


def _trips_iss(rule: Rule, layout: Layout) -> bool:
    """Whether ISS would refuse its own item for the rule, stop with an error, or miscount."""
    has_zero = 0 in layout.digits
    match rule:
        case rules.Windoku() | rules.DisjointGroups():
            return len({layout.height, layout.width}) > 1
        case rules.AntiTaxicab():
            return has_zero
        case rules.Entropic():
            return layout.digits != range(1, 10)
        case rules.Sandwich(total=total) | rules.Lunchbox(total=total):
            return has_zero or total > sum(layout.digits[1:-1])
        case rules.Skyscraper():
            return rule.visible > len(rule.cells)
        case rules.LittleKiller(cells):
            return len(cells) == 1 or cells[0] == layout.positions[-1]
        case rules.Contains(cells, listed) | rules.ContainsExactly(cells, listed):
            return not 0 < len(listed) <= len(cells)
        case rules.RellikCage(total=total):
            return total == 0
        case rules.SumLine(total=total):
            return total > _LARGEST_SUM_LINE
    return False


def _on_cells(rule: CellsRule, addresses: Addresses) -> Proposal | None:
    layout, cells, names = addresses.layout, rule.cells, addresses.names(rule.cells)
    match rule:
        case rules.Regex(pattern=pattern) if pattern:
            return "Regex", codes.write_pattern(pattern), *names
        case rules.Pairwise(pairs=pairs, all_pairs=False) if all(map(_are_distinct, pairwise(cells))):
            return "Pair", codes.write_pairs(pairs, layout.digits), "_", *names
        case rules.Whisper(gap=gap) if all(map(_are_distinct, pairwise(cells))):
            return "Whisper", gap, *names
        case rules.Difference() | rules.Ratio() | rules.XV() | rules.GreaterThan():
            name = {10: "X", 5: "V"}[rule.total] if isinstance(rule, rules.XV) else _ON_CELLS[type(rule)]
            return (name, *names) if addresses.are_in_one_group(cells) else None
        case _ if not _are_distinct(cells):
            return None
        case _ if type(rule) in _ON_CELLS:
            return _ON_CELLS[type(rule)], *names
        case rules.Pairwise(pairs=pairs):
            return "PairX", codes.write_pairs(pairs, layout.digits), "_", *names
        case rules.Cage(total=total):
            return "Cage", total or 0, *names
        case rules.Sum(total=total, weights=None):
            return "Sum", total, *names
        case rules.Sum(total=total, weights=[*weights]) if all(0 < abs(w) <= HEAVIEST for w in weights):
            return "Sum", f"{total}_=_{_joined(weights)}", *names
        case rules.SumLine(total=total, loop=loop):
            return "SumLine", total, *names, *["LOOP"] * loop
        case rules.PillArrow(pill=pill) if _are_distinct(cells, pill) and _is_readable(pill, layout):
            return "PillArrow", len(pill), *addresses.names(pill), *names
        case rules.Lunchbox(total=clue) | rules.RellikCage(total=clue) | rules.Modular(modulus=clue):
            return type(rule).__name__, clue, *names
        case rules.Lockout(gap=gap):
            return "Lockout", gap, *names
        case rules.LookAndSay(clue=text):
            return "LookAndSay", text, *names
        case rules.Quadruple(digits=listed) if all(map(layout.__contains__, cells)):
            return "Quad", names[0], *listed
        case rules.Contains(digits=listed):
            return "ContainAtLeast", _joined(listed), *names
        case rules.ContainsExactly(digits=listed):
            return "ContainExact", _joined(listed), *names
        case rules.RowIndexer() | rules.ColumnIndexer():
            return "Indexing", "R" if isinstance(rule, rules.RowIndexer) else "C", *names
    return None


def _outside_clue(rule: OutsideClue, addresses: Addresses) -> Proposal | None:
    (row, column), last = rule.cells[0], rule.cells[-1]
    line = f"R{row + 1}" if row == last[0] else f"C{column + 1}"
    match rule:
        case rules.LittleKiller(cells, total):
            return "LittleKiller", total, *addresses.names(cells[:1])
        case rules.Sandwich(total=total):
            return "Sandwich", total, line
        case (
            rules.XSum(_, clue)
            | rules.Skyscraper(_, clue)
            | rules.FullRank(_, clue)
            | rules.HiddenSkyscraper(_, clue)
            | rules.NumberedRoom(_, clue)
        ) if clue:
            return type(rule).__name__, line, *([clue, ""] if (row, column) < last else ["", clue])
    return None


def _jigsaw(rule: rules.Jigsaw, layout: Layout) -> Proposal | None:
    """The cells in no region share one more symbol."""
    if len(rule.regions) >= len(_REGION_SYMBOLS):
        return None
    number_of = {cell: number for number, region in enumerate(rule.regions) for cell in region}
    numbers = [number_of.get(cell, len(rule.regions)) for cell in layout.positions]
    # ISS takes any piece of a possible size for a region, and refuses one that is smaller than a line.
    possible = range(max(layout.height, layout.width), layout.digit_count + 1)
    if numbers.count(len(rule.regions)) in possible or len(rule.regions[0]) not in possible:
        return None
    return "Jigsaw", "".join(_REGION_SYMBOLS[number] for number in numbers)


def _is_readable(pill: Cells, layout: Layout) -> bool:
    """ISS wants each cell of a pill to the right of the last, below it, or both."""
    steps = {(row - top, column - left) for (top, left), (row, column) in pairwise(pill)}
    return all(map(layout.__contains__, pill)) and steps <= {(0, 1), (1, 0), (1, 1)}


def _are_distinct(*lists: Cells) -> bool:
    """Most of ISS's named rules assume that they list no cell twice."""
    return len({*chain(*lists)}) == sum(map(len, lists))


def _labels(cells: Cells, layout: Layout) -> Cells:
    return [rules.ChaosConstruction.label_of(cell, layout) for cell in cells]


def separated(groups: Sequence[Cells], addresses: Addresses) -> list[str]:
    return [name for group in groups for name in (SEPARATOR, *addresses.names(group))][1:]


def _joined(numbers: Sequence[int]) -> str:
    return "_".join(map(str, numbers))

"""SudokuMaker's numbered constraints as rules. It writes cells, edges, corners and digit sets as numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from nonet import rules
from nonet.errors import ParseError
from nonet.formats.editors.values import as_list, as_number, as_object, located
from nonet.layout import Layout, Position
from nonet.messages import quoted
from nonet.rules import Rule, geometry
from nonet.rules.base import Cells, Edge

_DIFFERENCE, _RATIO, _TOTAL, _NON_CONSECUTIVE = 200, 201, 202, 15
_SWITCHES = {
    10: rules.Diagonal(),
    11: rules.Diagonal(rising=True),
    12: rules.AntiKing(),
    13: rules.AntiKnight(),
}
_ON_CELLS: dict[int, Callable[[Cells], Rule]] = {
    100: rules.Even,
    101: rules.Odd,
    102: rules.Maximum,
    103: rules.Minimum,
    305: rules.ExtraRegion,
    306: rules.CountingCircles,
    600: rules.RowIndexer,
    601: rules.ColumnIndexer,
}
_ON_PATHS: dict[int, tuple[Callable[[Cells], Rule], int]] = {
    402: (rules.Palindrome, 2),
    403: (rules.Between, 3),
    405: (rules.SequenceLine, 3),
    409: (rules.DoubleArrow, 3),
}
"""With the fewest cells on which each says anything."""
_OUTSIDE: dict[int, Callable[[Cells, int], Rule]] = {
    500: rules.LittleKiller,
    501: rules.Sandwich,
    502: rules.XSum,
    503: rules.Skyscraper,
    504: rules.NumberedRoom,
}
_LINES_BY_GROUPS: dict[Any, Callable[[Cells], Rule]] = {
    ((1, 2, 3), (4, 5, 6), (7, 8, 9)): rules.Entropic,
    ((1, 4, 7), (2, 5, 8), (3, 6, 9)): rules.Modular,
}
_LONGEST_PILL = 4


class Constraint(NamedTuple):
    number: int
    """Its place in the list, from 1."""
    type: int
    fields: dict[str, Any]

    def listed(self, key: str) -> list[Any]:
        return as_list(self.fields.get(key), key)

    def objects(self, key: str) -> list[dict[str, Any]]:
        return [*map(as_object, self.listed(key))]

    def __str__(self) -> str:
        name = self.fields.get("name")
        return f"constraint {self.number} (type {self.type}{f', {quoted(str(name))}' if name else ''})"


class _Dot(NamedTuple):
    constraint: Constraint
    edge: Edge
    value: int


class RuleReader:
    """`digits` are the puzzle's own. `zero_is_none` is for the oldest files, where a clue of 0 is no clue."""

    def __init__(self, layout: Layout, digits: range, regions: Sequence[Cells], zero_is_none: bool) -> None:
        self._layout, self._digits, self._regions, self._zero_is_none = layout, digits, regions, zero_is_none
        self._dots: list[_Dot] = []

    def read(self, constraints: Sequence[Constraint]) -> list[Rule]:
        """Negative rules come last, as the dots of any constraint may lift them."""
        found: list[Rule] = []
        for read in (self._rules, self._negative_rules):
            for constraint in constraints:
                with located(str(constraint)):
                    found += read(constraint)
        return [*dict.fromkeys(found)]

    def _rules(self, constraint: Constraint) -> Iterable[Rule]:
        kind, fields = constraint.type, constraint.fields
        if kind in _SWITCHES:
            return [_SWITCHES[kind]]
        if kind in _ON_CELLS:
            return [_ON_CELLS[kind](cells)] if (cells := self._cell_set(fields.get("cells"))) else []
        if kind in _ON_PATHS:
            make, fewest = _ON_PATHS[kind]
            return map(make, self._paths(constraint, fewest=fewest))
        if kind in _OUTSIDE:
            return self._outside_clues(constraint)
        match kind:
            case 14:
                return self._disjoint_groups()
            case 15:
                return []
            case 16:
                return [rules.GlobalEntropy(groups)] if (groups := self._digit_groups(constraint)) else []
            case 200 | 201 | 202:
                return self._edge_clues(constraint)
            case 300:
                make = rules.SlowThermo if fields.get("slow") else rules.Thermo
                return map(make, self._paths(constraint, "thermometers"))
            case 301 | 304:
                return self._cages(constraint)
            case 302:
                clones = map(self._cell_set, constraint.listed("groups"))
                return (rules.SameDigits([[cell] for cell in cells]) for cells in clones if len(cells) > 1)
            case 303:
                return self._quadruples(constraint)
            case 400:
                lines = _joined(self._paths(constraint))
                return (rules.Renban([cell for path in paths for cell in path]) for paths in lines)
            case 401:
                gap = as_number(fields.get("minDifference", 5))
                return (rules.Whisper(path, gap=gap) for path in self._paths(constraint) if gap > 0)
            case 404:
                return self._region_sum_lines(constraint)
            case 406:
                return self._group_lines(constraint)
            case 407:
                return (rules.Lockout(path, gap=len(self._digits) // 2) for path in self._paths(constraint))
            case 408:
                return self._arrows(constraint)
        raise ParseError("nonet does not know this type; it may be a rule, so it cannot be skipped")

    def _negative_rules(self, constraint: Constraint) -> Iterator[Rule]:
        if constraint.type not in (_DIFFERENCE, _RATIO, _TOTAL, _NON_CONSECUTIVE):
            return
        is_switch = constraint.type == _NON_CONSECUTIVE
        banned = [1] if is_switch else sorted(set(map(as_number, constraint.listed("negative"))))
        exempt = sorted({dot.edge for dot in self._dots if self._lifts(dot, constraint, banned)})
        if constraint.type == _TOTAL and banned == [5, 10]:
            yield rules.AntiXV(exempt=exempt)
            return
        for value in banned:
            if constraint.type == _TOTAL:
                yield rules.AntiSum(value, exempt=exempt)
            elif constraint.type == _RATIO and value != 1:
                yield rules.AntiRatio(value, exempt=exempt)
            elif constraint.type == _RATIO:
                yield rules.AntiDifference(0, exempt=exempt)
            else:
                yield (
                    rules.NonConsecutive(exempt=exempt)
                    if value == 1
                    else rules.AntiDifference(value, exempt=exempt)
                )

    def _lifts(self, dot: _Dot, ban: Constraint, banned: list[int]) -> bool:
        """Whether the dot frees its edge from all that this constraint forbids."""
        kind, fields = dot.constraint.type, dot.constraint.fields
        if dot.constraint is ban or ban.type == _TOTAL:
            return dot.constraint is ban
        if ban.type == _RATIO:
            return kind == _DIFFERENCE and bool(fields.get("overrideNegativeRatios", True))
        if kind == _RATIO and fields.get("overrideNegativeDifferences", True):
            return any(low * (dot.value - 1) in banned for low in range(1, self._digits[-1] // dot.value + 1))
        return kind == _DIFFERENCE and dot.value == 1 and 1 in banned

    def _edge_clues(self, constraint: Constraint) -> Iterator[Rule]:
        for clue in constraint.objects("clues"):
            edge, value = self._edge(clue.get("edge")), as_number(clue.get("value"))
            if constraint.type == _TOTAL:
                yield rules.XV(edge, value) if value in (5, 10) else rules.Sum(edge, value)
            else:
                yield rules.Ratio(edge, value) if constraint.type == _RATIO else rules.Difference(edge, value)
            self._dots.append(_Dot(constraint, edge, value))

    def _disjoint_groups(self) -> list[Rule]:
        if list(self._regions) == sorted(self._layout.boxes):
            return [rules.DisjointGroups()] if self._regions else []
        return [rules.ExtraRegion([*filter(None, cells)]) for cells in zip_longest(*self._regions)]

    def _cages(self, constraint: Constraint) -> Iterator[Rule]:
        for cage in constraint.objects("cages"):
            cells, value = self._cell_set(cage.get("cells")), cage.get("value")
            if cells and constraint.type == 301:
                yield rules.Cage(cells, as_number(value or 0) or None)
            elif cells and value:
                yield rules.LookAndSay(cells, str(value))

    def _quadruples(self, constraint: Constraint) -> Iterator[Rule]:
        for clue in constraint.objects("clues"):
            row, column = divmod(corner := as_number(clue.get("corner")), self._layout.width + 1)
            around = [(row - up, column - left) for up in (1, 0) for left in (1, 0)]
            if not (cells := [*filter(self._layout.__contains__, around)]):
                raise self._off_grid("corner", corner)
            if digits := [*map(as_number, as_list(clue.get("digits"), "digits"))]:
                yield (rules.Quadruple if cells == around else rules.Contains)(cells, digits)

    def _region_sum_lines(self, constraint: Constraint) -> Iterator[Rule]:
        region_of = {cell: number for number, region in enumerate(self._regions) for cell in region}
        by_region = constraint.fields.get("singleRegionTotals")
        for paths in _joined(self._paths(constraint)) if region_of else ():
            cells = [cell for path in paths for cell in path]
            if len(paths) == 1 and not by_region and len(cells) == len(region_of.keys() & set(cells)):
                are_boxes = list(self._regions) == sorted(self._layout.boxes)
                yield rules.RegionSumLine(cells, regions=None if are_boxes else self._regions)
                continue
            steps = [
                step for path in paths for step in pairwise(path) if len({*map(region_of.get, step)}) == 1
            ]
            pieces: defaultdict[object, set[Position]] = defaultdict(set)
            for number, piece in enumerate(_joined([*steps, *([cell] for cell in cells)])):
                pieces[region_of.get(piece[0][0]) if by_region else number].update(*piece)
            if len(pieces) > 1:
                yield rules.EqualSums([*map(sorted, pieces.values())])

    def _group_lines(self, constraint: Constraint) -> Iterator[Rule]:
        groups = self._digit_groups(constraint)
        named = _LINES_BY_GROUPS.get(tuple(sorted(groups))) if self._layout.digits == range(1, 10) else None
        for path in self._paths(constraint) if groups else ():
            yield named(path) if named else rules.GroupCycle(path, groups)

    def _arrows(self, constraint: Constraint) -> Iterator[Rule]:
        for bulb in constraint.objects("bulbsWithArrows"):
            pill = sorted(self._cell_set(bulb.get("bulbCells")))
            for path in as_list(bulb.get("arrows"), "arrows"):
                if not pill or not (shaft := self._cells(path)[1:]):
                    continue
                if len(pill) == 1:
                    yield rules.Arrow([*pill, *shaft])
                elif len(pill) <= _LONGEST_PILL and self._digits[-1] < 10:
                    yield rules.PillArrow(shaft, pill)
                else:
                    places = [-(10**place) for place in reversed(range(len(pill)))]
                    yield rules.Sum([*pill, *shaft], 0, weights=places + [1] * len(shaft))

    def _outside_clues(self, constraint: Constraint) -> Iterator[Rule]:
        make = _OUTSIDE[constraint.type]
        for clue in constraint.objects("clues"):
            if clue.get("value") is None:
                continue
            value, slant = as_number(clue["value"]), as_number(clue.get("diagonal") or 0)
            if not value and self._zero_is_none and make is not rules.Sandwich:
                continue
            cells = self._line_of_sight(as_number(clue.get("outerCell")), slant)
            if make is rules.Sandwich and len(cells) != len(self._digits):
                raise ParseError("a sandwich needs a line with as many cells as there are digits")
            yield rules.Sum(cells, value) if make is rules.LittleKiller and not slant else make(cells, value)

    def _line_of_sight(self, outer_cell: int, slant: int) -> Cells:
        row, column = (place - 1 for place in divmod(outer_cell, self._layout.width + 2))
        steps = [(1, -slant), (-1, slant)] if slant in (1, -1) else [(1, 0), (-1, 0), (0, 1), (0, -1)]
        rays = (
            geometry.ray((row + down, column + right), (down, right), self._layout) for down, right in steps
        )
        if (row, column) in self._layout or not (cells := max(rays, key=len)):
            raise ParseError(f"the outer cell {outer_cell} does not look into the grid")
        return cells

    def _digit_groups(self, constraint: Constraint) -> list[tuple[int, ...]]:
        masks = map(as_number, constraint.listed("groups"))
        return [tuple(digit for digit in self._digits if mask >> digit & 1) for mask in masks]

    def _paths(self, constraint: Constraint, key: str = "lines", fewest: int = 2) -> list[Cells]:
        return [path for path in map(self._cells, constraint.listed(key)) if len(path) >= fewest]

    def _cells(self, numbers: Any) -> list[Position]:
        indices = [*map(as_number, as_list(numbers, "cells"))]
        for index in indices:
            if not 0 <= index < len(self._layout.positions):
                raise self._off_grid("cell", index)
        return [self._layout.positions[index] for index in indices]

    def _cell_set(self, numbers: Any) -> list[Position]:
        return [*dict.fromkeys(self._cells(numbers))]

    def _edge(self, number: Any) -> Edge:
        width = self._layout.width
        row, place = divmod(as_number(number), 2 * width)
        edge = (
            ((row, place - 1), (row, place))
            if place < width
            else ((row, place - width), (row + 1, place - width))
        )
        if not all(cell in self._layout for cell in edge):
            raise self._off_grid("edge", number)
        return edge

    def _off_grid(self, what: str, number: int) -> ParseError:
        return ParseError(f"{what} {number} is off a {self._layout.height}x{self._layout.width} grid")


def _joined(paths: Sequence[Cells]) -> list[list[Cells]]:
    """The paths in groups, of which no two share a cell."""
    through: defaultdict[Position, list[int]] = defaultdict(list)
    for number, path in enumerate(paths):
        for cell in path:
            through[cell].append(number)
    groups, seen = [], set()
    for first in range(len(paths)):
        group = [] if first in seen else [first]
        seen.add(first)
        for number in group:
            for other in (other for cell in paths[number] for other in through.pop(cell, ())):
                group += [] if other in seen else [other]
                seen.add(other)
        groups += [[paths[number] for number in group]] if group else []
    return groups

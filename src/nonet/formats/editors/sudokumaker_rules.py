"""SudokuMaker's numbered constraints as rules. It writes cells, edges, corners and digit sets as numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise, product, zip_longest
from typing import Any, NamedTuple

from nonet import rules
from nonet.errors import ParseError
from nonet.formats.editors.values import UnknownForm, as_list, as_number, as_object
from nonet.layout import Layout, Position
from nonet.messages import quoted
from nonet.rules import Rule, geometry
from nonet.rules.base import Cells, Edge

Rules = Iterator[Rule]

_DIFFERENCE, _RATIO, _TOTAL, _NON_CONSECUTIVE = 200, 201, 202, 15
_LINES_BY_GROUPS: dict[Any, Callable[[Cells], Rule]] = {
    ((1, 2, 3), (4, 5, 6), (7, 8, 9)): rules.Entropic,
    ((1, 4, 7), (2, 5, 8), (3, 6, 9)): rules.Modular,
}
_SQUARE = [*product((0, 1), (0, 1))]
_LONGEST_PILL = 4


class Grid(NamedTuple):
    layout: Layout
    digits: range
    """The puzzle's own, which may start higher than a layout's."""
    zero_is_none: bool
    """In the oldest files, a clue of 0 is no clue."""
    regions: Sequence[Cells] = ()

    @property
    def has_plain_boxes(self) -> bool:
        return [*self.regions] == sorted(self.layout.boxes)

    def cells(self, numbers: Any) -> list[Position]:
        indices = [*map(as_number, as_list(numbers, "cells"))]
        for index in indices:
            if not 0 <= index < len(self.layout.positions):
                raise self.off_grid("cell", index)
        return [self.layout.positions[index] for index in indices]

    def cell_set(self, numbers: Any) -> list[Position]:
        return [*dict.fromkeys(self.cells(numbers))]

    def edge(self, number: Any) -> Edge:
        row, place = divmod(as_number(number), 2 * self.layout.width)
        is_below, column = divmod(place, self.layout.width)
        edge = ((row, column), (row + 1, column)) if is_below else ((row, column - 1), (row, column))
        if not all(cell in self.layout for cell in edge):
            raise self.off_grid("edge", number)
        return edge

    def line_of_sight(self, outer_cell: int, slant: int) -> Cells:
        row, column = (place - 1 for place in divmod(outer_cell, self.layout.width + 2))
        steps = [(1, -slant), (-1, slant)] if slant in (1, -1) else [(1, 0), (-1, 0), (0, 1), (0, -1)]
        rays = (
            geometry.ray((row + down, column + right), (down, right), self.layout) for down, right in steps
        )
        if (row, column) in self.layout or not (cells := max(rays, key=len)):
            raise ParseError(f"the outer cell {outer_cell} does not look into the grid")
        return cells

    def off_grid(self, what: str, number: int) -> ParseError:
        return ParseError(f"{what} {number} is off a {self.layout.height}x{self.layout.width} grid")


class Constraint(NamedTuple):
    number: int
    """Its place in the list, from 1."""
    type: int
    fields: dict[str, Any]

    def listed(self, key: str) -> list[Any]:
        return as_list(self.fields.get(key), key)

    def objects(self, key: str) -> list[dict[str, Any]]:
        return [*map(as_object, self.listed(key))]

    def paths(self, grid: Grid, key: str = "lines", shortest: int = 2) -> list[Cells]:
        return [path for path in map(grid.cells, self.listed(key)) if len(path) >= shortest]

    def digit_groups(self, grid: Grid) -> list[tuple[int, ...]]:
        masks = map(as_number, self.listed("groups"))
        return [tuple(digit for digit in grid.digits if mask >> digit & 1) for mask in masks]

    def dots(self, grid: Grid) -> list[tuple[Edge, int]]:
        return [(grid.edge(clue.get("edge")), as_number(clue.get("value"))) for clue in self.objects("clues")]

    def __str__(self) -> str:
        name = self.fields.get("name")
        return f"constraint {self.number} (type {self.type}{f', {quoted(str(name))}' if name else ''})"


class ConstraintType(NamedTuple):
    fields: str
    """Those that the constraint, and the objects in its lists, may have."""
    read: Callable[[Constraint, Grid], Iterable[Rule]]


def _switch(*listed: Rule) -> ConstraintType:
    return ConstraintType("", lambda constraint, grid: listed)


def _on_cells(kind: Callable[[Cells], Rule]) -> ConstraintType:
    def read(constraint: Constraint, grid: Grid) -> Rules:
        if cells := grid.cell_set(constraint.fields.get("cells")):
            yield kind(cells)

    return ConstraintType("cells", read)


def _on_paths(kind: Callable[[Cells], Rule], shortest: int) -> ConstraintType:
    return ConstraintType(
        "lines", lambda constraint, grid: map(kind, constraint.paths(grid, shortest=shortest))
    )


def _outside(kind: Callable[[Cells, int], Rule]) -> ConstraintType:
    def read(constraint: Constraint, grid: Grid) -> Rules:
        for clue in constraint.objects("clues"):
            if clue.get("value") is None:
                continue
            value, slant = as_number(clue["value"]), as_number(clue.get("diagonal") or 0)
            if not value and grid.zero_is_none and kind is not rules.Sandwich:
                continue
            cells = grid.line_of_sight(as_number(clue.get("outerCell")), slant)
            if kind is rules.Sandwich and len(cells) != len(grid.digits):
                raise UnknownForm("a sandwich needs a line with as many cells as there are digits")
            yield rules.Sum(cells, value) if kind is rules.LittleKiller and not slant else kind(cells, value)

    return ConstraintType("clues outerCell diagonal value", read)


def _on_edges(kind: Callable[[Cells, int], Rule], override: str = "") -> ConstraintType:
    return ConstraintType(
        f"clues edge value negative {override}",
        lambda constraint, grid: (kind(edge, value) for edge, value in constraint.dots(grid)),
    )


def _total(edge: Cells, value: int) -> Rule:
    return rules.XV(edge, value) if value in (5, 10) else rules.Sum(edge, value)


def _disjoint_groups(_: Constraint, grid: Grid) -> list[Rule]:
    if grid.has_plain_boxes:
        return [rules.DisjointGroups()] if grid.regions else []
    return [rules.ExtraRegion([*filter(None, cells)]) for cells in zip_longest(*grid.regions)]


def _groups_in_squares(constraint: Constraint, grid: Grid) -> Rules:
    """With more groups than a square has cells, its digits are from different groups."""
    if len(groups := constraint.digit_groups(grid)) <= len(_SQUARE):
        yield from [rules.GlobalEntropy(groups)] if groups else []
    elif _SQUARE[-1] in grid.layout:
        yield rules.Repeated([_cycle(_SQUARE, groups)])


def _group_lines(constraint: Constraint, grid: Grid) -> Rules:
    groups = constraint.digit_groups(grid)
    named = _LINES_BY_GROUPS.get(tuple(sorted(groups))) if grid.layout.digits == range(1, 10) else None
    for path in constraint.paths(grid) if groups else ():
        yield named(path) if named else _cycle(path, groups)


def _cycle(cells: Cells, groups: Sequence[Sequence[int]]) -> Rule:
    if len({*chain(*groups)}) < sum(map(len, groups)):
        raise UnknownForm("its groups of digits overlap")
    return rules.GroupCycle(cells, groups)


def _thermometers(constraint: Constraint, grid: Grid) -> Rules:
    kind = rules.SlowThermo if constraint.fields.get("slow") else rules.Thermo
    return map(kind, constraint.paths(grid, "thermometers"))


def _killer_cages(constraint: Constraint, grid: Grid) -> Rules:
    for cage in constraint.objects("cages"):
        if cells := grid.cell_set(cage.get("cells")):
            yield rules.Cage(cells, as_number(cage.get("value") or 0) or None)


def _look_and_say_cages(constraint: Constraint, grid: Grid) -> Rules:
    for cage in constraint.objects("cages"):
        if (cells := grid.cell_set(cage.get("cells"))) and cage.get("value"):
            yield rules.LookAndSay(cells, str(cage["value"]))


def _clones(constraint: Constraint, grid: Grid) -> Rules:
    groups = map(grid.cell_set, constraint.listed("groups"))
    return (rules.SameDigits([[cell] for cell in cells]) for cells in groups if len(cells) > 1)


def _quadruples(constraint: Constraint, grid: Grid) -> Rules:
    for clue in constraint.objects("clues"):
        row, column = divmod(corner := as_number(clue.get("corner")), grid.layout.width + 1)
        around = [(row - 1 + down, column - 1 + right) for down, right in _SQUARE]
        if not (cells := [*filter(grid.layout.__contains__, around)]):
            raise grid.off_grid("corner", corner)
        if digits := [*map(as_number, as_list(clue.get("digits"), "digits"))]:
            yield (rules.Quadruple if cells == around else rules.Contains)(cells, digits)


def _renbans(constraint: Constraint, grid: Grid) -> Rules:
    return (rules.Renban([*chain(*paths)]) for paths in _joined(constraint.paths(grid)))


def _whispers(constraint: Constraint, grid: Grid) -> Rules:
    gap = as_number(constraint.fields.get("minDifference", 5))
    return (rules.Whisper(path, gap=gap) for path in constraint.paths(grid) if gap > 0)


def _lockouts(constraint: Constraint, grid: Grid) -> Rules:
    return (rules.Lockout(path, gap=len(grid.digits) // 2) for path in constraint.paths(grid))


def _region_sum_lines(constraint: Constraint, grid: Grid) -> Rules:
    region_of = {cell: number for number, region in enumerate(grid.regions) for cell in region}
    by_region = constraint.fields.get("singleRegionTotals")
    for paths in _joined(constraint.paths(grid)) if region_of else ():
        cells = [*chain(*paths)]
        if len(paths) == 1 and not by_region and len(cells) == len(region_of.keys() & set(cells)):
            yield rules.RegionSumLine(cells, regions=None if grid.has_plain_boxes else grid.regions)
            continue
        steps = [step for path in paths for step in pairwise(path) if len({*map(region_of.get, step)}) == 1]
        pieces: defaultdict[object, set[Position]] = defaultdict(set)
        for number, piece in enumerate(_joined([*steps, *([cell] for cell in cells)])):
            pieces[region_of.get(piece[0][0]) if by_region else number].update(*piece)
        if len(pieces) > 1:
            yield rules.EqualSums([*map(sorted, pieces.values())])


def _arrows(constraint: Constraint, grid: Grid) -> Rules:
    for bulb in constraint.objects("bulbsWithArrows"):
        pill = sorted(grid.cell_set(bulb.get("bulbCells")))
        for path in as_list(bulb.get("arrows"), "arrows"):
            if not pill or not (shaft := grid.cells(path)[1:]):
                continue
            if len(pill) == 1:
                yield rules.Arrow([*pill, *shaft])
            elif len(pill) <= _LONGEST_PILL and grid.digits[-1] < 10:
                yield rules.PillArrow(shaft, pill)
            else:
                places = [-(10**place) for place in reversed(range(len(pill)))]
                yield rules.Sum([*pill, *shaft], 0, weights=places + [1] * len(shaft))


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


def negative_rules(ban: Constraint, applied: Sequence[Constraint], grid: Grid) -> Rules:
    """What a constraint forbids on edges without a dot. The dots of other constraints may count too."""
    banned = [1] if ban.type == _NON_CONSECUTIVE else sorted({*map(as_number, ban.listed("negative"))})
    if not banned or ban.type not in (_DIFFERENCE, _RATIO, _TOTAL, _NON_CONSECUTIVE):
        return

    def lifts(owner: Constraint, value: int) -> bool:
        if owner is ban or ban.type == _TOTAL:
            return owner is ban
        if ban.type == _RATIO:
            return owner.type == _DIFFERENCE and bool(owner.fields.get("overrideNegativeRatios", True))
        if owner.type == _RATIO and owner.fields.get("overrideNegativeDifferences", True):
            return any(low * (value - 1) in banned for low in range(1, grid.digits[-1] // value + 1))
        return owner.type == _DIFFERENCE and value == 1 and 1 in banned

    owners = (owner for owner in applied if owner.type in (_DIFFERENCE, _RATIO, _TOTAL))
    exempt = [edge for owner in owners for edge, value in owner.dots(grid) if lifts(owner, value)]
    if ban.type == _TOTAL and banned == [5, 10]:
        yield rules.AntiXV(exempt=exempt)
        return
    for value in banned:
        if ban.type == _TOTAL:
            yield rules.AntiSum(value, exempt=exempt)
        elif ban.type == _RATIO:
            yield (
                rules.AntiDifference(0, exempt=exempt)
                if value == 1
                else rules.AntiRatio(value, exempt=exempt)
            )
        else:
            yield (
                rules.NonConsecutive(exempt=exempt)
                if value == 1
                else rules.AntiDifference(value, exempt=exempt)
            )


REGIONS, ROWS_AND_COLUMNS = 1, 2003
TYPES: dict[int, ConstraintType] = {
    0: _switch(),  # It marks the layer of the givens.
    REGIONS: _switch()._replace(fields="regions"),
    ROWS_AND_COLUMNS: _switch(),
    10: _switch(rules.Diagonal()),
    11: _switch(rules.Diagonal(rising=True)),
    12: _switch(rules.AntiKing()),
    13: _switch(rules.AntiKnight()),
    14: ConstraintType("", _disjoint_groups),
    _NON_CONSECUTIVE: _switch(),
    16: ConstraintType("groups", _groups_in_squares),
    100: _on_cells(rules.Even),
    101: _on_cells(rules.Odd),
    102: _on_cells(rules.Maximum),
    103: _on_cells(rules.Minimum),
    _DIFFERENCE: _on_edges(rules.Difference, "overrideNegativeRatios"),
    _RATIO: _on_edges(rules.Ratio, "overrideNegativeDifferences"),
    _TOTAL: _on_edges(_total),
    300: ConstraintType("thermometers slow", _thermometers),
    301: ConstraintType("cages cells value", _killer_cages),
    302: ConstraintType("groups", _clones),
    303: ConstraintType("clues corner digits", _quadruples),
    304: ConstraintType("cages cells value", _look_and_say_cages),
    305: _on_cells(rules.ExtraRegion),
    306: _on_cells(rules.CountingCircles),
    400: ConstraintType("lines", _renbans),
    401: ConstraintType("lines minDifference", _whispers),
    402: _on_paths(rules.Palindrome, shortest=2),
    403: _on_paths(rules.Between, shortest=3),
    404: ConstraintType("lines singleRegionTotals", _region_sum_lines),
    405: _on_paths(rules.SequenceLine, shortest=3),
    406: ConstraintType("lines groups", _group_lines),
    407: ConstraintType("lines", _lockouts),
    408: ConstraintType("bulbsWithArrows bulbCells arrows", _arrows),
    409: _on_paths(rules.DoubleArrow, shortest=3),
    500: _outside(rules.LittleKiller),
    501: _outside(rules.Sandwich),
    502: _outside(rules.XSum),
    503: _outside(rules.Skyscraper),
    504: _outside(rules.NumberedRoom),
    600: _on_cells(rules.RowIndexer),
    601: _on_cells(rules.ColumnIndexer),
}

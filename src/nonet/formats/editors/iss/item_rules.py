"""The rules that each of ISS's items stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, combinations, groupby

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.editors.iss import codes
from nonet.formats.editors.iss.items import Arguments, padded, refuse_arguments
from nonet.formats.editors.iss.shape import GRID, LABELS, Shape
from nonet.formats.editors.values import as_number
from nonet.layout import Layout, Position, cell_name
from nonet.rules import Rule, geometry
from nonet.rules.base import Cells

ON_CELLS: dict[str, Callable[[Cells], Rule]] = {
    "Arrow": rules.Arrow,
    "Between": rules.Between,
    "CountDistinct": rules.CountDistinct,
    "CountingCircles": rules.CountingCircles,
    "DoubleArrow": rules.DoubleArrow,
    "Entropic": rules.Entropic,
    "EqualityCage": rules.EqualityCage,
    "Palindrome": rules.Palindrome,
    "Renban": rules.Renban,
    "Thermo": rules.Thermo,
    "ValueIndexing": rules.ValueIndexer,
    "Zipper": rules.Zipper,
}
ON_NEIGHBOURS: dict[str, Callable[[Cells], Rule]] = {
    "WhiteDot": rules.Difference,
    "BlackDot": rules.Ratio,
    "X": partial(rules.XV, total=10),
    "V": partial(rules.XV, total=5),
    "GreaterThan": rules.GreaterThan,
}
SWITCHES: dict[str, Rule] = {
    "AntiConsecutive": rules.NonConsecutive(),
    "AntiKing": rules.AntiKing(),
    "AntiKnight": rules.AntiKnight(),
    "AntiTaxicab": rules.AntiTaxicab(),
    "Doppelganger": rules.Doppelganger(),
}

_LINE = re.compile(r"([rc])(\d{1,3})", re.IGNORECASE | re.ASCII)
SEPARATOR = "-"


class ItemReader:
    """Reads items that hold no others. `cell` gives the cell for a name, moved if in a template."""

    def __init__(
        self, shape: Shape, cell: Callable[[str], Position], warnings: list[str], ties: bool
    ) -> None:
        self.cell = cell
        self._shape = shape
        self._layout = shape.layout
        self._warnings = warnings
        self._ties = ties

    def moved(self, cell: Callable[[str], Position]) -> ItemReader:
        return ItemReader(self._shape, cell, self._warnings, self._ties)

    def rules_in(self, name: str, arguments: Arguments) -> Iterable[Rule]:
        if name in ON_CELLS:
            return [ON_CELLS[name](self._cells(arguments))]
        if name in ON_NEIGHBOURS:
            pairs = combinations(self._cells(arguments), 2)
            marks = [ON_NEIGHBOURS[name](pair) for pair in pairs if geometry.are_neighbours(*pair)]
            if not marks:
                raise ParseError("no two of its cells are neighbours")
            return marks
        if name in _WITH_ARGUMENTS:
            if not arguments:
                raise ParseError("it has no arguments")
            return _WITH_ARGUMENTS[name](self, arguments)
        refuse_arguments(arguments)
        return [SWITCHES[name]] if name in SWITCHES else _WITHOUT_ARGUMENTS[name](self)

    def _given(self, arguments: Arguments) -> Iterator[Rule]:
        known = self._layout.digits
        for name, *listed in (argument.split("_") for argument in arguments if argument):
            cell, digits = self.cell(name), [*map(as_number, listed)]
            if strays := [digit for digit in digits if digit not in known]:
                place = cell_name(cell) if cell in self._layout else name
                raise ParseError(f"{place}: {strays[0]} is not a digit from {known[0]} to {known[-1]}")
            yield rules.AllowedDigits([cell], digits)

    def _all_different(self, arguments: Arguments) -> list[Rule]:
        return [rules.ExtraRegion([*dict.fromkeys(self._cells(arguments))])]

    def _jigsaw(self, arguments: Arguments) -> list[Rule]:
        return [rules.Jigsaw(self._shape.pieces(arguments))]

    def _diagonal(self, arguments: Arguments) -> list[Rule]:
        if arguments not in (["1"], ["-1"]):
            raise ParseError("its argument is 1 or -1")
        return [rules.Diagonal(rising=arguments == ["1"])]

    def _by_usual_boxes(self, rule: rules.Windoku | rules.DisjointGroups) -> list[Rule]:
        """These keep their places even where the boxes are gone."""
        if self._layout.boxes:
            return [rule]
        layout = self._shape.layout_with(self._shape.usual_box)
        boxed = Board(bytes(len(layout.positions)), layout=layout, rules=[rule])
        return [rules.ExtraRegion(rules.primitives.cells_of(group)) for group in rule.primitives(boxed)]

    def _region_same_values(self) -> list[Rule]:
        layout = self._layout
        houses = [tuple(layout.positions[index] for index in house) for house in layout.house_indices]
        regions = [*dict.fromkeys([*houses, *self._shape.regions])]
        most = max(map(len, regions))
        largest = [region for region in regions if len(region) == most]
        return [rules.SameDigits(largest)] if most < layout.digit_count and len(largest) > 1 else []

    def _on_one_to_nine(self, rule: Rule) -> list[Rule]:
        if self._layout.digits != range(1, 10):
            raise ParseError("it needs the digits 1 to 9")
        return [rule]

    def _global_mod(self) -> list[Rule]:
        if len(digits := self._layout.digits) != 9:
            raise ParseError("it needs nine digits")
        return [rules.GlobalEntropy([digits[start::3] for start in range(3)])]

    def _cage(self, arguments: Arguments) -> list[Rule]:
        total, cells = as_number(arguments[0] or 0) or None, self._cells(arguments[1:])
        if len(set(cells)) == len(cells):
            return [rules.Cage(cells, total)]
        # ISS counts a cell as often as it is listed, and published puzzles rely on that.
        return [rules.Cage(list(dict.fromkeys(cells))), *([rules.Sum(cells, total)] if total else [])]

    def _sum(self, arguments: Arguments) -> list[Rule]:
        total, has_weights, listed = arguments[0].partition("_=_")
        weights = [as_number(weight) for weight in listed.split("_")] if has_weights else None
        return [rules.Sum(self._cells(arguments[1:]), as_number(total), weights=weights)]

    def _with_number(self, arguments: Arguments, kind: Callable[[Cells, int], Rule]) -> list[Rule]:
        return [kind(self._cells(arguments[1:]), as_number(arguments[0]))]

    def _with_digits(self, arguments: Arguments, kind: Callable[[Cells, Sequence[int]], Rule]) -> list[Rule]:
        return [kind(self._cells(arguments[1:]), _numbers(arguments[0]))]

    def _look_and_say(self, arguments: Arguments) -> list[Rule]:
        return [rules.LookAndSay(self._cells(arguments[1:]), arguments[0])]

    def _sum_line(self, arguments: Arguments) -> list[Rule]:
        loop = arguments[-1] == "LOOP"
        return [
            rules.SumLine(
                self._cells(arguments[1 : len(arguments) - loop]), as_number(arguments[0]), loop=loop
            )
        ]

    def _equal_sum(self, arguments: Arguments) -> list[Rule]:
        return [rules.EqualSums(self._parts(arguments))]

    def _whisper(self, arguments: Arguments) -> list[Rule]:
        if arguments[0][:1].isalpha():
            return [rules.Whisper(self._cells(arguments), gap=5)]
        return [rules.Whisper(self._cells(arguments[1:]), gap=as_number(arguments[0] or 0))]

    def _modular(self, arguments: Arguments) -> list[Rule]:
        return [rules.Modular(self._cells(arguments[1:]), modulus=as_number(arguments[0]))]

    def _lockout(self, arguments: Arguments) -> list[Rule]:
        # In ISS the ends differ even where the gap is 0.
        return [rules.Lockout(self._cells(arguments[1:]), gap=max(as_number(arguments[0] or 0), 1))]

    def _region_sum_line(self, arguments: Arguments) -> list[Rule]:
        cells, regions = self._cells(arguments), self._layout.boxes or self._shape.regions
        if LABELS in self._shape.groups:
            raise ParseError("its regions are not defined in a chaos construction")
        if not regions:
            self._warnings.append("a region sum line says nothing on a board without boxes or regions")
            return []
        # ISS counts a run of cells in no region as a piece of the line, where f-puzzles skips it.
        if outside := tuple(sorted(set(cells).difference(*regions))):
            return [rules.RegionSumLine(cells, regions=[*regions, outside])]
        return [rules.RegionSumLine(cells, regions=None if self._layout.boxes else regions)]

    def _pill_arrow(self, arguments: Arguments) -> Iterator[Rule]:
        length, cells = as_number(arguments[0]), self._cells(arguments[1:])
        if length not in (2, 3):
            raise ParseError(f"a pill has 2 or 3 cells, not {length}")
        pill = sorted(cells[:length])
        yield rules.PillArrow(cells[length:], pill)
        if 10 in self._layout.digits:  # ISS allows one figure in each place but the first.
            yield rules.AllowedDigits(pill[1:], range(self._layout.lowest_digit, 10))

    def _quad(self, arguments: Arguments) -> list[Rule]:
        row, column = self.cell(arguments[0])
        cells = [(row + down, column + right) for down in (0, 1) for right in (0, 1)]
        return [rules.Quadruple(cells, [as_number(digit) for digit in arguments[1:]])]

    def _same_values(self, arguments: Arguments) -> list[Rule]:
        parts, cells = as_number(arguments[0]), self._cells(arguments[1:])
        if parts < 1 or not cells or len(cells) % parts:
            raise ParseError(f"{len(cells)} cells do not make {parts} equal parts")
        length = len(cells) // parts
        return [rules.SameDigits([cells[start : start + length] for start in range(0, len(cells), length)])]

    def _indexing(self, arguments: Arguments) -> list[Rule]:
        if arguments[0] not in ("R", "C"):
            raise ParseError(f"expected R or C, found {arguments[0]!r:.20}")
        return [
            (rules.RowIndexer if arguments[0] == "R" else rules.ColumnIndexer)(self._cells(arguments[1:]))
        ]

    def _sandwich(self, arguments: Arguments) -> list[Rule]:
        if len(arguments) != 2:
            raise ParseError("it takes a total and then a row or column")
        return [rules.Sandwich(self._line(arguments[1]), as_number(arguments[0]))]

    def _from_both_ends(self, arguments: Arguments, kind: Callable[[Cells, int], Rule]) -> list[Rule]:
        if len(arguments) > 3:
            raise ParseError("it takes a row or column and then a clue for each end")
        cells = self._line(arguments[0])
        ends = zip((cells, cells[::-1]), arguments[1:], strict=False)
        return [kind(seen, as_number(clue)) for seen, clue in ends if clue]

    def _full_rank(self, arguments: Arguments) -> list[Rule]:
        return self._from_both_ends(arguments, partial(rules.FullRank, ties=self._ties))

    def _little_killer(self, arguments: Arguments) -> list[Rule]:
        if len(arguments) != 2:
            raise ParseError("it takes a total and then a cell")
        diagonal = little_killer_from(start := self.cell(arguments[1]), self._layout)
        if not diagonal:
            raise ParseError(f"{cell_name(start)} is not on the edge of the board")
        return [rules.LittleKiller(diagonal, as_number(arguments[0]))]

    def _pair(self, arguments: Arguments, all_pairs: bool = False, is_old: bool = False) -> Iterator[Rule]:
        key = arguments[0].translate(str.maketrans("-_", "_-")) if is_old else arguments[0]
        pairs = codes.read_pairs(key, self._layout.digits)
        if all_pairs and pairs != {(second, first) for first, second in pairs}:
            raise ParseError("its relation must be the same both ways")
        return (
            rules.Pairwise(self._cells(line), [*pairs], all_pairs=all_pairs) for line in _lines(arguments[1:])
        )

    def _regex(self, arguments: Arguments) -> Iterator[Rule]:
        pattern = codes.read_pattern(arguments[0])
        return (rules.Regex(self._cells(line), pattern) for line in _lines(arguments[1:]))

    def _nfa(self, arguments: Arguments) -> Iterator[Rule]:
        moves, accepting, starts = codes.read_machine(arguments[0], self._layout.digits)
        for parts in map(self._parts, _lines(arguments[1:])):
            breaks = [*accumulate(map(len, parts[:-1]))]
            yield rules.StateMachine([*chain(*parts)], moves, accepting, starts=starts, breaks=breaks)

    def _connected_values(self, arguments: Arguments) -> list[Rule]:
        prefix, digits, size = padded(arguments, 3)
        if prefix not in self._shape.groups:
            raise ParseError(f"no item declares the group {prefix!r:.20}")
        return [
            rules.ConnectedArea(
                self._shape.groups[prefix], _numbers(digits), size=as_number(size or 0) or None
            )
        ]

    def _chaos_construction(self) -> list[Rule]:
        size = self._shape.region_size
        return [
            rules.ChaosConstruction(
                size=None if size == max(self._layout.height, self._layout.width) else size
            )
        ]

    def _chaos_count(self, arguments: Arguments) -> list[Rule]:
        cell, offset = padded(arguments[:2], 2)
        counted = self._labelled(self._cells(arguments[2:])) or None
        return [rules.ChaosCount(self.cell(cell), counted, offset=as_number(offset or 0))]

    def _chaos_arrow(self, arguments: Arguments) -> list[Rule]:
        cell, offset = padded(arguments[:2], 2)
        arms = [*map(self._labelled, self._parts(arguments[2:]))] if any(arguments[2:]) else None
        return [rules.ChaosArrow(self.cell(cell), arms, offset=as_number(offset or 0))]

    def _labelled(self, labels: Cells) -> list[Position]:
        """The cells of the grid whose regions these cells name."""
        groups = self._shape.groups
        cell_of = dict(zip(groups.get(LABELS, ()), groups[GRID], strict=False))
        if not all(map(cell_of.__contains__, labels)):
            raise ParseError("the cells that it counts must be CC cells")
        return [cell_of[label] for label in labels]

    def _cells(self, names: Arguments) -> list[Position]:
        return [self.cell(name) for name in names if name]

    def _parts(self, names: Arguments) -> list[list[Position]]:
        parts: list[Arguments] = [[]]
        for name in names:
            if name == SEPARATOR:
                parts.append([])
            else:
                parts[-1].append(name)
        return [*map(self._cells, parts)]

    def _line(self, name: str) -> Cells:
        match = _LINE.fullmatch(name)
        number = int(match[2]) - 1 if match else -1
        start, step = ((number, 0), (0, 1)) if name[:1] in "Rr" else ((0, number), (1, 0))
        if start not in self._layout:
            raise ParseError(f"expected a row or column of the board such as R1 or C1, found {name!r:.20}")
        return geometry.ray(start, step, self._layout)


def little_killer_from(start: Position, grid: Layout) -> Cells:
    """The diagonal that ISS names by this cell. Only a cell on the edge names one."""
    row, column = start
    sides = {
        (1, 1): column == 0,
        (1, -1): row == 0,
        (-1, -1): column == grid.width - 1,
        (-1, 1): row == grid.height - 1,
    }
    return next((geometry.ray(start, step, grid) for step, is_on_side in sides.items() if is_on_side), ())


def _lines(arguments: Arguments) -> list[Arguments]:
    """An empty argument or a label ends a line."""
    return [[*names] for ends, names in groupby(arguments, lambda name: name[:1] in ("", "_")) if not ends]


def _numbers(argument: str) -> list[int]:
    return [as_number(number) for number in argument.split("_")]


_WITHOUT_ARGUMENTS: dict[str, Callable[[ItemReader], list[Rule]]] = {
    "ChaosConstruction": ItemReader._chaos_construction,
    "DisjointSets": partial(ItemReader._by_usual_boxes, rule=rules.DisjointGroups()),
    "DutchFlatmates": partial(ItemReader._on_one_to_nine, rule=rules.DutchFlatmates()),
    "GlobalEntropy": partial(ItemReader._on_one_to_nine, rule=rules.GlobalEntropy()),
    "GlobalMod": ItemReader._global_mod,
    "RegionSameValues": ItemReader._region_same_values,
    "Windoku": partial(ItemReader._by_usual_boxes, rule=rules.Windoku()),
}
_WITH_ARGUMENTS: dict[str, Callable[[ItemReader, Arguments], Iterable[Rule]]] = {
    "AllDifferent": ItemReader._all_different,
    "Binary": partial(ItemReader._pair, is_old=True),
    "BinaryX": partial(ItemReader._pair, all_pairs=True, is_old=True),
    "Cage": ItemReader._cage,
    "ChaosArrow": ItemReader._chaos_arrow,
    "ChaosCount": ItemReader._chaos_count,
    "ConnectedValues": ItemReader._connected_values,
    "ContainAtLeast": partial(ItemReader._with_digits, kind=rules.Contains),
    "ContainExact": partial(ItemReader._with_digits, kind=rules.ContainsExactly),
    "Diagonal": ItemReader._diagonal,
    "EqualSum": ItemReader._equal_sum,
    "FullRank": ItemReader._full_rank,
    "Given": ItemReader._given,
    "HiddenSkyscraper": partial(ItemReader._from_both_ends, kind=rules.HiddenSkyscraper),
    "Indexing": ItemReader._indexing,
    "Jigsaw": ItemReader._jigsaw,
    "LittleKiller": ItemReader._little_killer,
    "Lockout": ItemReader._lockout,
    "LookAndSay": ItemReader._look_and_say,
    "Lunchbox": partial(ItemReader._with_number, kind=rules.Lunchbox),
    "Modular": ItemReader._modular,
    "NFA": ItemReader._nfa,
    "NumberedRoom": partial(ItemReader._from_both_ends, kind=rules.NumberedRoom),
    "Pair": ItemReader._pair,
    "PairX": partial(ItemReader._pair, all_pairs=True),
    "PillArrow": ItemReader._pill_arrow,
    "Quad": ItemReader._quad,
    "Regex": ItemReader._regex,
    "RegionSumLine": ItemReader._region_sum_line,
    "RellikCage": partial(ItemReader._with_number, kind=rules.RellikCage),
    "SameValues": ItemReader._same_values,
    "Sandwich": ItemReader._sandwich,
    "Skyscraper": partial(ItemReader._from_both_ends, kind=rules.Skyscraper),
    "Sum": ItemReader._sum,
    "SumLine": ItemReader._sum_line,
    "Whisper": ItemReader._whisper,
    "XSum": partial(ItemReader._from_both_ends, kind=rules.XSum),
}
RULE_TYPES = frozenset([*ON_CELLS, *ON_NEIGHBOURS, *SWITCHES, *_WITHOUT_ARGUMENTS, *_WITH_ARGUMENTS])

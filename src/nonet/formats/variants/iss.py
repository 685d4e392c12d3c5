"""Reads the text format of the Interactive Sudoku Solver (ISS): `.Cage~10~R1C1~R1C2.AntiKnight`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.results import Record
from nonet.formats.variants import compact, is_iss_text
from nonet.formats.variants.entries import as_number, located
from nonet.formats.variants.fpuzzles_rules import edges
from nonet.layout import Layout, Position, cell_name, default_box
from nonet.rules import Rule, geometry
from nonet.rules.base import Cells

Arguments = list[str]

_CELL = re.compile(r"r([1-9a-g])c([1-9a-g])", re.IGNORECASE | re.ASCII)
_LINE = re.compile(r"([rc])(\d{1,3})", re.IGNORECASE | re.ASCII)
_ON_CELLS: dict[str, Callable[[Cells], Rule]] = {
    "AllDifferent": lambda cells: rules.ExtraRegion(list(dict.fromkeys(cells))),
    "Arrow": rules.Arrow,
    "Between": rules.Between,
    "DoubleArrow": rules.DoubleArrow,
    "Entropic": rules.Entropic,
    "Palindrome": rules.Palindrome,
    "Renban": rules.Renban,
    "Thermo": rules.Thermo,
    "Zipper": rules.Zipper,
}
_ON_NEIGHBOURS: dict[str, Callable[[Cells], Rule]] = {
    "WhiteDot": rules.Difference,
    "BlackDot": rules.Ratio,
    "X": partial(rules.XV, total=10),
    "V": partial(rules.XV, total=5),
    "GreaterThan": rules.GreaterThan,
}
_SWITCHES: dict[str, Rule] = {
    "AntiKnight": rules.AntiKnight(),
    "AntiKing": rules.AntiKing(),
    "AntiConsecutive": rules.NonConsecutive(),
}
_READ_APART = ("Shape", "NoBoxes", "StrictKropki", "StrictXV")
_ONE_TO_A_PLACE = (rules.Sandwich, rules.XSum, rules.Skyscraper, rules.LittleKiller, rules.Quadruple)


def read_iss(text: str) -> Record:
    """The puzzle that all the sections of a text make together."""
    uncommented = "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))
    items = []
    for section in filter(str.strip, re.split(r"\n\s*\n", uncommented)):
        squeezed = "".join(section.split())
        is_dotted = squeezed.startswith(".") and ("~" in squeezed or is_iss_text(squeezed))
        dotted = squeezed if is_dotted else compact.dotted(squeezed)
        items += [item.split("~") for item in dotted.split(".") if item]
    if not items:
        raise ParseError("the ISS text holds no puzzle")
    record = _Reader(items).record()
    if "\n" in uncommented.strip() and _seems_merged(record.board):
        return record.warning("all the lines of ISS text are one puzzle, but these look like several")
    return record


def _seems_merged(board: Board) -> bool:
    caged = sum(len(rule.cells) for rule in board.rules if isinstance(rule, rules.Cage))
    return frozenset() in (board.candidates or ()) or caged >= 2 * len(board.cells)


class _Reader:
    def __init__(self, items: list[Arguments]) -> None:
        self._items = items
        self._names = {name for name, *_ in items}
        sizes = {_size_in(arguments) for name, *arguments in items if name == "Shape"}
        if len(sizes) > 1:
            raise ParseError(f"Shape: the text has grids of {' and '.join(map(str, sorted(sizes)))} rows")
        self._size = max(sizes, default=9)
        self._box = (1, self._size) if "NoBoxes" in self._names else default_box(self._size)
        self._allowed: dict[Position, set[int]] = {}
        self._rules: list[Rule] = []
        self._warnings: list[str] = []

    def record(self) -> Record:
        # Region sum lines need the jigsaw, wherever it stands.
        numbered = sorted(enumerate(self._items, 1), key=lambda pair: pair[1][0] != "Jigsaw")
        for number, (name, *arguments) in numbered:
            with located(f"item {number} ({repr(name or 'Given')[1:-1]:.30})"):
                self._rules += self._rules_in(name or "Given", arguments)
        self._rules += self._strict_rules()
        allowed = [self._allowed.get(divmod(index, self._size)) for index in range(self._size**2)]
        givens = [min(digits) if digits and len(digits) == 1 else 0 for digits in allowed]
        board = Board(givens, box=self._box, candidates=allowed, rules=self._last_at_each_place())
        return Record(board, warnings=tuple(self._warnings))

    def _last_at_each_place(self) -> list[Rule]:
        """In ISS, an outside clue or a quadruple replaces an earlier one of its kind at the same place."""
        kept: dict[object, Rule] = {}
        for number, rule in enumerate(self._rules):
            place = (type(rule), rule.cells) if isinstance(rule, _ONE_TO_A_PLACE) else number
            if kept.get(place, rule) != rule:
                self._warnings.append(f"{kept[place]} is replaced by {rule}: in ISS the last clue there wins")
            kept[place] = rule
        return [*kept.values()]

    def _rules_in(self, name: str, arguments: Arguments) -> Iterator[Rule]:
        if name in _ON_CELLS:
            yield _ON_CELLS[name](self._cells(arguments))
        elif name in _ON_NEIGHBOURS:
            pairs = [
                pair for pair in combinations(self._cells(arguments), 2) if geometry.are_neighbours(*pair)
            ]
            if not pairs:
                raise ParseError("no two of its cells are neighbours")
            yield from map(_ON_NEIGHBOURS[name], pairs)
        elif name in _SWITCHES or name in _READ_APART:
            if name != "Shape":
                _refuse_arguments(arguments)
            yield from [_SWITCHES[name]] if name in _SWITCHES else []
        elif name in _OWN_READERS:
            if name not in ("DisjointSets", "Windoku") and not arguments:
                raise ParseError("it has no arguments")
            yield from _OWN_READERS[name](self, arguments)
        else:
            raise ParseError("nonet does not know this ISS type, and a rule cannot be skipped")

    def _given(self, arguments: Arguments) -> list[Rule]:
        for argument in filter(None, arguments):
            name, *digits = argument.split("_")
            self._restrict(self._cell(name), [as_number(digit) for digit in digits])
        return []

    def _jigsaw(self, arguments: Arguments) -> list[Rule]:
        symbols, size = arguments[-1], self._size
        if len(symbols) != size * size:
            raise ParseError(f"the layout has {len(symbols)} characters for {size * size} cells")
        members = defaultdict(list)
        for index, symbol in enumerate(symbols):
            members[symbol].append(divmod(index, size))
        regions = [cells for cells in members.values() if len(cells) == size]
        if len(members) - len(regions) > 1:
            raise ParseError(f"more than one region does not have {size} cells")
        return [rules.Jigsaw(regions)]

    def _diagonal(self, arguments: Arguments) -> list[Rule]:
        if arguments not in (["1"], ["-1"]):
            raise ParseError("its argument is 1 or -1")
        return [rules.Diagonal(rising=arguments == ["1"])]

    def _by_usual_boxes(self, arguments: Arguments, rule: rules.Windoku | rules.DisjointGroups) -> list[Rule]:
        """These keep their places even where the boxes are gone."""
        _refuse_arguments(arguments)
        if 1 not in self._box:
            return [rule]
        boxed = Board([0] * self._size**2, rules=[rule])
        return [rules.ExtraRegion(rules.primitives.cells_of(group)) for group in rule.primitives(boxed)]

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

    def _whisper(self, arguments: Arguments) -> list[Rule]:
        if _CELL.fullmatch(arguments[0]):
            return [rules.Whisper(self._cells(arguments), gap=5)]
        return [rules.Whisper(self._cells(arguments[1:]), gap=as_number(arguments[0] or 0))]

    def _modular(self, arguments: Arguments) -> list[Rule]:
        return [rules.Modular(self._cells(arguments[1:]), modulus=as_number(arguments[0]))]

    def _lockout(self, arguments: Arguments) -> list[Rule]:
        # In ISS the ends differ even where the gap is 0.
        return [rules.Lockout(self._cells(arguments[1:]), gap=max(as_number(arguments[0] or 0), 1))]

    def _region_sum_line(self, arguments: Arguments) -> list[Rule]:
        cells = self._cells(arguments)
        if 1 not in self._box:
            return [rules.RegionSumLine(cells)]
        jigsaws = [rule for rule in self._rules if isinstance(rule, rules.Jigsaw)]
        regions = [*dict.fromkeys(region for jigsaw in jigsaws for region in jigsaw.regions)]
        if not regions:
            self._warnings.append("a region sum line says nothing on a board without boxes or regions")
            return []
        # ISS counts a run of cells in no region as a piece of the line, where f-puzzles skips it.
        outside = tuple(sorted(set(cells).difference(*regions)))
        return [rules.RegionSumLine(cells, regions=[*regions, outside] if outside else regions)]

    def _pill_arrow(self, arguments: Arguments) -> list[Rule]:
        length, cells = as_number(arguments[0]), self._cells(arguments[1:])
        if length not in (2, 3):
            raise ParseError(f"a pill has 2 or 3 cells, not {length}")
        pill = sorted(cells[:length])
        for cell in pill[1:] if self._size > 9 else ():
            self._restrict(cell, range(1, 10))  # ISS allows one figure in each place but the first.
        return [rules.PillArrow(cells[length:], pill)]

    def _quad(self, arguments: Arguments) -> list[Rule]:
        row, column = self._cell(arguments[0])
        cells = [(row + down, column + right) for down in (0, 1) for right in (0, 1)]
        return [rules.Quadruple(cells, [as_number(digit) for digit in arguments[1:]])]

    def _contain_at_least(self, arguments: Arguments) -> list[Rule]:
        digits = [as_number(digit) for digit in arguments[0].split("_")]
        return [rules.Contains(self._cells(arguments[1:]), digits)]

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

    def _little_killer(self, arguments: Arguments) -> list[Rule]:
        if len(arguments) != 2:
            raise ParseError("it takes a total and then a cell")
        row, column = start = self._cell(arguments[1])
        last = self._size - 1
        sides = [
            (column == 0, (1, 1)),
            (row == 0, (1, -1)),
            (column == last, (-1, -1)),
            (row == last, (-1, 1)),
        ]
        for is_on_side, step in sides:
            if is_on_side:
                return [
                    rules.LittleKiller(
                        geometry.ray(start, step, Layout.square(self._size)), as_number(arguments[0])
                    )
                ]
        raise ParseError(f"{cell_name(start)} is not on the edge of the board")

    def _strict_rules(self) -> Iterator[Rule]:
        dots = edges(rule.cells for rule in self._rules if isinstance(rule, rules.Difference | rules.Ratio))
        marks = edges(rule.cells for rule in self._rules if isinstance(rule, rules.XV))
        if "StrictKropki" in self._names:
            yield from (rules.NonConsecutive(exempt=dots), rules.AntiRatio(exempt=dots))
        if "StrictXV" in self._names:
            yield rules.AntiXV(exempt=marks)

    def _restrict(self, cell: Position, digits: Sequence[int]) -> None:
        for digit in digits:
            if not 1 <= digit <= self._size:
                raise ParseError(f"{cell_name(cell)}: {digit} is not a digit from 1 to {self._size}")
        self._allowed[cell] = self._allowed.get(cell, set(digits)) & set(digits)

    def _cells(self, names: Arguments) -> list[Position]:
        return [self._cell(name) for name in names if name]

    def _cell(self, name: str) -> Position:
        if not (match := _CELL.fullmatch(name)):
            raise ParseError(f"expected a cell such as R1C1, found {name!r:.20}")
        cell = compact.COORDINATES.index(match[1].lower()), compact.COORDINATES.index(match[2].lower())
        if max(cell) >= self._size:
            raise ParseError(f"{cell_name(cell)} is off a {self._size}x{self._size} board")
        return cell

    def _line(self, name: str) -> Cells:
        match = _LINE.fullmatch(name)
        if not match or not 1 <= int(match[2]) <= self._size:
            raise ParseError(f"expected a row or column of the board such as R1 or C1, found {name!r:.20}")
        number = int(match[2]) - 1
        start, step = ((number, 0), (0, 1)) if match[1] in "Rr" else ((0, number), (1, 0))
        return geometry.ray(start, step, Layout.square(self._size))


_OWN_READERS: dict[str, Callable[[_Reader, Arguments], list[Rule]]] = {
    "Given": _Reader._given,
    "Jigsaw": _Reader._jigsaw,
    "Diagonal": _Reader._diagonal,
    "DisjointSets": partial(_Reader._by_usual_boxes, rule=rules.DisjointGroups()),
    "Windoku": partial(_Reader._by_usual_boxes, rule=rules.Windoku()),
    "Cage": _Reader._cage,
    "Sum": _Reader._sum,
    "Whisper": _Reader._whisper,
    "Modular": _Reader._modular,
    "Lockout": _Reader._lockout,
    "RegionSumLine": _Reader._region_sum_line,
    "PillArrow": _Reader._pill_arrow,
    "Quad": _Reader._quad,
    "ContainAtLeast": _Reader._contain_at_least,
    "SameValues": _Reader._same_values,
    "Indexing": _Reader._indexing,
    "Sandwich": _Reader._sandwich,
    "XSum": partial(_Reader._from_both_ends, kind=rules.XSum),
    "Skyscraper": partial(_Reader._from_both_ends, kind=rules.Skyscraper),
    "LittleKiller": _Reader._little_killer,
}


def _size_in(arguments: Arguments) -> int:
    shape, digits, kind, *_ = *arguments, "", "", ""
    match = re.fullmatch(r"(\d{1,2})x\1", shape, re.ASCII)
    if not match or not 1 <= (size := int(match[1])) <= len(compact.COORDINATES):
        raise ParseError(f"Shape: expected a square grid of up to 16x16, found {shape!r:.20}")
    if digits not in ("", str(size), f"1-{size}"):
        raise ParseError(f"Shape: a {shape} grid has the digits 1 to {size}, not {digits!r:.20}")
    if kind:
        raise ParseError(f"Shape: rows and columns always hold every digit, so {kind!r:.20} is not supported")
    return size


def _refuse_arguments(arguments: Arguments) -> None:
    if any(arguments):
        raise ParseError("it takes no arguments")

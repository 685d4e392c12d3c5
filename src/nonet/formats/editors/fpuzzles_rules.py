"""Turns the rule keys of f-puzzles JSON into rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from nonet import rules
from nonet.errors import ParseError
from nonet.formats.editors.fpuzzles_entries import Entry
from nonet.formats.editors.values import as_list, as_number, is_absent, located
from nonet.layout import Box, Layout, Position, cell_name, default_box
from nonet.rules import Rule
from nonet.rules.base import Cells, CellsRule
from nonet.rules.geometry import edges

LINES: dict[str, type[CellsRule]] = {
    "thermometer": rules.Thermo,
    "slowthermometer": rules.SlowThermo,
    "palindrome": rules.Palindrome,
    "betweenline": rules.Between,
    "lockout": rules.Lockout,
    "renban": rules.Renban,
    "nabner": rules.Nabner,
    "entropicline": rules.Entropic,
    "modularline": rules.Modular,
    "zipperline": rules.Zipper,
    "doublearrow": rules.DoubleArrow,
}
MARKED_CELLS: dict[str, type[CellsRule]] = {
    "odd": rules.Odd,
    "even": rules.Even,
    "minimum": rules.Minimum,
    "maximum": rules.Maximum,
}
CELL_LISTS: dict[str, type[CellsRule]] = {
    "extraregion": rules.ExtraRegion,
    "rowindexer": rules.RowIndexer,
    "columnindexer": rules.ColumnIndexer,
}
OUTSIDE_CLUES: dict[str, Callable[[Cells, int], Rule]] = {
    "sandwichsum": rules.Sandwich,
    "xsum": rules.XSum,
    "skyscraper": rules.Skyscraper,
}
SWITCHES: dict[str, Rule] = {
    "diagonal+": rules.Diagonal(rising=True),
    "diagonal-": rules.Diagonal(),
    "antiknight": rules.AntiKnight(),
    "antiking": rules.AntiKing(),
}
XV_TOTALS = {"X": 10, "V": 5}

_OWN_READERS = (
    *("killercage", "littlekillersum", "arrow", "whispers", "regionsumline", "boxindexer"),
    *("difference", "ratio", "xv", "clone", "quadruple"),
)
_LISTS = (*_OWN_READERS, *LINES, *CELL_LISTS, *OUTSIDE_CLUES, *MARKED_CELLS)
RULE_KEYS = frozenset([*_LISTS, *SWITCHES, "disjointgroups", "nonconsecutive", "negative"])


class RuleReader:
    """Reads one puzzle's rules. `regions` is None where they are the boxes."""

    def __init__(
        self,
        puzzle: Mapping[str, Any],
        size: int,
        box: Box,
        regions: Sequence[Cells] | None,
        marked: Mapping[str, list[Position]],
    ) -> None:
        self.box = box
        self.warnings: list[str] = []
        self._puzzle = puzzle
        self._size = size
        self._regions = regions
        self._marked = {key: list(marked.get(key, ())) for key in MARKED_CELLS}
        self._dots: list[Cells] = []
        self._xv_marks: list[Cells] = []
        self._ratios: set[int] = set()

    def read(self) -> list[Rule]:
        found = [rule for key, rule in SWITCHES.items() if self._is_on(key)]
        if self._is_on("disjointgroups"):
            found += self._disjoint_groups()
        for key in filter(self._puzzle.__contains__, _LISTS):
            with located(key):
                entries = as_list(self._puzzle[key], "entries")
            for number, fields in enumerate(entries, 1):
                with located(f"{key} {number}"):
                    found += self._rules_in(key, Entry(fields, self._size))
        found += [MARKED_CELLS[key](sorted(set(cells))) for key, cells in self._marked.items() if cells]
        return [*found, *self._negative_rules()]

    def _is_on(self, key: str) -> bool:
        value = self._puzzle.get(key)
        if value not in (True, 0) and not is_absent(value):
            raise ParseError(f"{key}: expected true or false, found {value!r:.40}")
        return bool(value)

    def _rules_in(self, key: str, entry: Entry) -> Iterator[Rule]:
        if key in LINES:
            shortest = 3 if key == "doublearrow" else 2
            yield from (LINES[key](path) for path in entry.paths() if len(path) >= shortest)
        elif key in CELL_LISTS:
            if cells := _once_each(entry.cells()):
                yield CELL_LISTS[key](cells)
        elif key in OUTSIDE_CLUES:
            # Only a sandwich can be 0.
            if (value := entry.outside_clue()) or (value == 0 and key == "sandwichsum"):
                yield OUTSIDE_CLUES[key](entry.line_of_sight(), value)
        elif key in MARKED_CELLS:
            self._marked[key].append(entry.cell())
        else:
            yield from getattr(self, f"_{key}")(entry)

    def _killercage(self, entry: Entry) -> Iterator[Rule]:
        if not (cells := _once_each(entry.cells())):
            return
        try:
            total = entry.value() or None
        except ParseError:
            total, label = None, f"{entry.fields['value']!r:.40}"
            self.warnings.append(
                f"the cage at {cell_name(cells[0])} is labelled {label}; it only forbids repeats"
            )
        yield rules.Cage(cells, total)

    def _littlekillersum(self, entry: Entry) -> Iterator[Rule]:
        if total := entry.outside_clue():
            yield rules.LittleKiller(entry.diagonal(), total)

    def _arrow(self, entry: Entry) -> Iterator[Rule]:
        bulb = entry.cells()
        paths = [path for path in entry.paths() if len(path) > 1] if "lines" in entry.fields else []
        if paths and bulb != sorted(bulb):
            self.warnings.append(
                f"the pill at {cell_name(bulb[0])} is read in the order stored, which is not reading order"
            )
        for path in paths:
            if path[0] not in bulb:
                raise ParseError(f"a path starts at {cell_name(path[0])}, which is not in the bulb")
            yield rules.Arrow(path) if len(bulb) == 1 else rules.PillArrow(path[1:], bulb)

    def _whispers(self, entry: Entry) -> Iterator[Rule]:
        return (rules.Whisper(path, gap=entry.value()) for path in entry.paths() if path)

    def _regionsumline(self, entry: Entry) -> Iterator[Rule]:
        return (rules.RegionSumLine(path, regions=self._regions) for path in entry.paths() if path)

    def _boxindexer(self, entry: Entry) -> Iterator[Rule]:
        if cells := entry.cells():
            yield rules.BoxIndexer(cells, regions=self._regions)

    def _difference(self, entry: Entry) -> Iterator[Rule]:
        value = entry.value()
        self._dots.append(entry.cells())
        yield rules.Difference(entry.cells(), 1 if value is None else value)

    def _ratio(self, entry: Entry) -> Iterator[Rule]:
        value = entry.value()
        dot = rules.Ratio(entry.cells(), 2 if value is None else value)
        self._dots.append(dot.cells)
        self._ratios.add(dot.ratio)
        yield dot

    def _xv(self, entry: Entry) -> Iterator[Rule]:
        self._xv_marks.append(entry.cells())
        if not is_absent(letter := entry.fields.get("value")):
            if str(letter).upper() not in XV_TOTALS:
                raise ParseError(f"expected X or V, found {letter!r:.40}")
            yield rules.XV(entry.cells(), XV_TOTALS[str(letter).upper()])

    def _clone(self, entry: Entry) -> Iterator[Rule]:
        cells, copy = entry.cells(), entry.cells("cloneCells")
        if cells != copy:
            yield rules.Clone(cells, copy)

    def _quadruple(self, entry: Entry) -> Iterator[Rule]:
        if digits := [as_number(digit) for digit in as_list(entry.fields.get("values"), "digits")]:
            yield rules.Quadruple(entry.cells(), digits)

    def _disjoint_groups(self) -> list[Rule]:
        usual = default_box(self._size)
        if self.box == usual:
            return [] if 1 in usual else [rules.DisjointGroups()]
        self.warnings.append("disjoint groups follow the usual boxes, as in f-puzzles, and not the regions")
        return [rules.ExtraRegion(cells) for cells in zip(*Layout.square(self._size).boxes, strict=True)]

    def _negative_rules(self) -> Iterator[Rule]:
        with located("negative"):
            negative = as_list(self._puzzle.get("negative"), "names")
            if unknown := [name for name in negative if name not in ("ratio", "xv", "foglight")]:
                raise ParseError(f"unknown rule {unknown[0]!r:.40}")
        if self._is_on("nonconsecutive"):
            yield rules.NonConsecutive(exempt=edges(self._dots))
        if "ratio" in negative:
            for ratio in sorted(self._ratios or {2}):
                yield rules.AntiRatio(ratio, exempt=edges(self._dots))
        if "xv" in negative:
            yield rules.AntiXV(exempt=edges(self._xv_marks))


def _once_each(cells: Cells) -> list[Position]:
    return list(dict.fromkeys(cells))

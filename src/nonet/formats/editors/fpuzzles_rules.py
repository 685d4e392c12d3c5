"""The keys of f-puzzles JSON that hold rules: one table, for reading and for writing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from nonet import rules
from nonet.errors import ParseError
from nonet.formats.editors.fpuzzles_entries import DIRECTIONS, Entry, name_of, names
from nonet.formats.editors.values import UnknownForm, as_list, as_number, is_absent
from nonet.layout import Layout, Position, cell_name, default_box
from nonet.rules import Rule, geometry
from nonet.rules.base import CellsRule, Edge

Rules = Iterator[Rule]

MERGED = (rules.Odd, rules.Even, rules.Minimum, rules.Maximum)
"""All the cells under one of their keys make one rule."""
_XV_TOTALS = {"X": 10, "V": 5}


class Key(NamedTuple):
    kinds: tuple[type[Rule], ...]
    fields: str | None
    """The fields that an entry may have. None for a switch, which is `true` and has no entries."""
    read: Callable[[Entry], Iterable[Rule]]
    write: Callable[[Any, Layout], Iterable[Any]]
    """Proposes entries for a rule. The writer refuses the rule unless they read back as it."""
    limit: str = ""
    """Why they may not."""


def _switch(rule: Rule) -> Key:
    return Key((type(rule),), None, lambda entry: [rule], lambda given, _: [True] * (given == rule))


def _line(kind: type[CellsRule], shortest: int = 2, limit: str = "") -> Key:
    return Key((kind,), "lines", lambda entry: map(kind, entry.paths(shortest)), _write_line, limit)


def _write_line(rule: CellsRule, _: Layout) -> list[Any]:
    return [{"lines": [names(rule.cells)]}]


def _cell_set(kind: type[CellsRule]) -> Key:
    def read(entry: Entry) -> Rules:
        if cells := entry.cells():
            yield kind([*dict.fromkeys(cells)])

    return Key((kind,), "cells", read, _write_cells)


def _write_cells(rule: CellsRule, _: Layout) -> list[Any]:
    return [{"cells": names(rule.cells)}]


def _marked(kind: type[CellsRule]) -> Key:
    def write(rule: CellsRule, _: Layout) -> list[Any]:
        return [{"cell": name} for name in names(rule.cells)]

    return Key((kind,), "cell", lambda entry: [kind([entry.cell()])], write)


def _dot(kind: Any, clue: str, unlabelled: int) -> Key:
    def write(rule: CellsRule, _: Layout) -> list[Any]:
        return [{"cells": names(rule.cells), **_value(getattr(rule, clue), unlabelled)}]

    return Key((kind,), "cells value", lambda entry: [kind(entry.cells(), entry.value(unlabelled))], write)


def _outside(kind: Any, clue: str) -> Key:
    is_slanted = kind is rules.LittleKiller

    def read(entry: Entry) -> Rules:
        if (value := entry.outside_clue()) or (value == 0 and kind is rules.Sandwich):
            yield kind(entry.diagonal() if is_slanted else entry.line_of_sight(), value)

    def write(rule: CellsRule, layout: Layout) -> Iterator[Any]:
        steps = DIRECTIONS if is_slanted else {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
        for direction, (down, right) in steps.items():
            if geometry.crosses_board(rule.cells, [(down, right)], layout):
                cell = name_of((rule.cells[0][0] - down, rule.cells[0][1] - right))
                diagonal = {"direction": direction, "cells": names(rule.cells)} if is_slanted else {}
                yield {"cell": cell, **diagonal, **_value(getattr(rule, clue))}
                return

    return Key((kind,), "cell direction cells value", read, write)


def _value(clue: int | None, unlabelled: int | None = None) -> dict[str, str]:
    return {} if clue == unlabelled else {"value": str(clue)}


def label_of(cage: Entry) -> Any:
    """A killer cage's value, if that is no total."""
    try:
        cage.value()
    except UnknownForm:
        return cage.get("value")
    return None


def _read_cage(entry: Entry) -> Rules:
    if cells := entry.cells():
        yield rules.Cage([*dict.fromkeys(cells)], None if label_of(entry) else entry.value() or None)


def _read_arrow(entry: Entry) -> Rules:
    bulb, paths = entry.cells(), entry.paths() if entry.get("lines") else []
    if paths and bulb != sorted(bulb):
        entry.warnings.append(
            f"the pill at {cell_name(bulb[0])} is read in the order stored, which is not reading order"
        )
    for path in paths:
        if path[0] not in bulb:
            raise ParseError(f"a path starts at {cell_name(path[0])}, which is not in the bulb")
        yield rules.Arrow(path) if len(bulb) == 1 else rules.PillArrow(path[1:], bulb)


def _write_arrow(rule: rules.Arrow | rules.PillArrow, _: Layout) -> list[Any]:
    bulb, shaft = (
        (rule.cells[:1], rule.cells[1:]) if isinstance(rule, rules.Arrow) else (rule.pill, rule.cells)
    )
    start = min(bulb, key=lambda cell: geometry.steps_apart(cell, shaft[0]))
    return [{"cells": names(bulb), "lines": [names([start, *shaft])]}]


def _read_xv(entry: Entry) -> Rules:
    cells = entry.cells()
    if not is_absent(letter := entry.get("value")):
        if str(letter).upper() not in _XV_TOTALS:
            raise UnknownForm(f"expected X or V, found {letter!r:.40}")
        yield rules.XV(cells, _XV_TOTALS[str(letter).upper()])


def _read_clone(entry: Entry) -> Rules:
    if (cells := entry.cells()) != (copy := entry.cells("cloneCells")):
        yield rules.Clone(cells, copy)


def _read_quadruple(entry: Entry) -> Rules:
    if digits := [*map(as_number, as_list(entry.get("values"), "digits"))]:
        yield rules.Quadruple(entry.cells(), digits)


def _read_disjoint_groups(entry: Entry) -> list[Rule]:
    size = entry.layout.height
    if entry.layout.box == default_box(size):
        return [rules.DisjointGroups()] if entry.layout.boxes else []
    entry.warnings.append("disjoint groups follow the usual boxes, as in f-puzzles, and not the regions")
    return [rules.ExtraRegion(cells) for cells in zip(*Layout.square(size).boxes, strict=True)]


def _read_negative(entry: Entry) -> list[Rule]:
    if entry.item == "ratio":
        ratios = {dot.value(2) for dot in entry.under("ratio")} or {2}
        return [
            rules.AntiRatio(ratio, exempt=_edges(entry, "difference", "ratio")) for ratio in sorted(ratios)
        ]
    if entry.item == "xv":
        return [rules.AntiXV(exempt=_edges(entry, "xv"))]
    if entry.item == "foglight":
        return []
    raise UnknownForm(f"unknown rule {entry.item!r:.40}")


def _edges(entry: Entry, *keys: str) -> list[Edge]:
    return geometry.edges(mark.cells() for mark in entry.under(*keys))


def merged(listed: Iterable[Rule]) -> list[Rule]:
    """The rules, with those of each kind in `MERGED` made one."""
    kept: dict[object, Rule] = {}
    cells: defaultdict[Any, set[Position]] = defaultdict(set)
    for number, rule in enumerate(listed):
        kept[type(rule) if isinstance(rule, MERGED) else number] = rule
        if isinstance(rule, MERGED):
            cells[type(rule)].update(rule.cells)
    return [*(kept | {kind: kind(sorted(marked)) for kind, marked in cells.items()}).values()]


_OWN_REGIONS = "there it would follow the board's own regions"
KEYS: dict[str, Key] = {
    "diagonal+": _switch(rules.Diagonal(rising=True)),
    "diagonal-": _switch(rules.Diagonal()),
    "antiknight": _switch(rules.AntiKnight()),
    "antiking": _switch(rules.AntiKing()),
    "disjointgroups": _switch(rules.DisjointGroups())._replace(read=_read_disjoint_groups),
    "killercage": Key(
        (rules.Cage,),
        "cells value",
        _read_cage,
        lambda rule, _: [{"cells": names(rule.cells), **_value(rule.total)}],
    ),
    "littlekillersum": _outside(rules.LittleKiller, "total"),
    "arrow": Key((rules.Arrow, rules.PillArrow), "cells lines", _read_arrow, _write_arrow),
    "whispers": Key(
        (rules.Whisper,),
        "lines value",
        lambda entry: [rules.Whisper(path, gap=entry.value()) for path in entry.paths()],
        lambda rule, _: [{"lines": [names(rule.cells)], **_value(rule.gap)}],
    ),
    "regionsumline": _line(rules.RegionSumLine, limit=_OWN_REGIONS)._replace(
        read=lambda entry: [rules.RegionSumLine(path, regions=entry.regions) for path in entry.paths()]
    ),
    "boxindexer": _cell_set(rules.BoxIndexer)._replace(
        read=lambda entry: [rules.BoxIndexer(entry.cells(), regions=entry.regions)] if entry.cells() else [],
        limit=_OWN_REGIONS,
    ),
    "difference": _dot(rules.Difference, "difference", 1),
    "ratio": _dot(rules.Ratio, "ratio", 2),
    "xv": Key(
        (rules.XV,),
        "cells value",
        _read_xv,
        lambda rule, _: [{"cells": names(rule.cells), "value": "X" if rule.total == 10 else "V"}],
    ),
    "clone": Key(
        (rules.Clone,),
        "cells cloneCells",
        _read_clone,
        lambda rule, _: [{"cells": names(rule.cells), "cloneCells": names(rule.copy)}],
    ),
    "quadruple": Key(
        (rules.Quadruple,),
        "cells values",
        _read_quadruple,
        lambda rule, _: [{"cells": names(rule.cells), "values": [*rule.digits]}],
    ),
    "thermometer": _line(rules.Thermo),
    "slowthermometer": _line(rules.SlowThermo),
    "palindrome": _line(rules.Palindrome),
    "betweenline": _line(rules.Between),
    "lockout": _line(rules.Lockout, limit="there the gap is half the size, rounded down"),
    "renban": _line(rules.Renban),
    "nabner": _line(rules.Nabner),
    "entropicline": _line(rules.Entropic),
    "modularline": _line(rules.Modular, limit="there the modulus is 3"),
    "zipperline": _line(rules.Zipper),
    "doublearrow": _line(rules.DoubleArrow, shortest=3),
    "extraregion": _cell_set(rules.ExtraRegion),
    "rowindexer": _cell_set(rules.RowIndexer),
    "columnindexer": _cell_set(rules.ColumnIndexer),
    "sandwichsum": _outside(rules.Sandwich, "total"),
    "xsum": _outside(rules.XSum, "total"),
    "skyscraper": _outside(rules.Skyscraper, "visible"),
    "odd": _marked(rules.Odd),
    "even": _marked(rules.Even),
    "minimum": _marked(rules.Minimum),
    "maximum": _marked(rules.Maximum),
    "nonconsecutive": Key(
        (rules.NonConsecutive,),
        None,
        lambda entry: [rules.NonConsecutive(exempt=_edges(entry, "difference", "ratio"))],
        lambda rule, _: [True],
        "there exactly the pairs with a dot are exempt",
    ),
    "negative": Key(
        (rules.AntiRatio, rules.AntiXV),
        "",
        _read_negative,
        lambda rule, _: ["xv" if isinstance(rule, rules.AntiXV) else "ratio"],
        "there every X and V is exempt, or every dot, and the forbidden ratios are those on the dots",
    ),
}

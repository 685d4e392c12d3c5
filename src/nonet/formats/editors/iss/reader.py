"""Reads ISS text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from nonet import rules
from nonet.board import Board
from nonet.deadline import check_ambient
from nonet.errors import ParseError
from nonet.formats.editors.iss import comments
from nonet.formats.editors.iss.arguments import Scope, first
from nonet.formats.editors.iss.codes import read_bits
from nonet.formats.editors.iss.item_types import TYPES
from nonet.formats.editors.iss.items import GROUPS, Item, every_item, items_in, padded
from nonet.formats.editors.iss.quirks import (
    MARKS,
    NOT_ON_RAW_GRIDS,
    ONE_TO_A_PLACE,
    OUTERMOST_ONLY,
    OUTSIDE_CLUES,
)
from nonet.formats.editors.iss.shape import Shape
from nonet.formats.editors.parts import UNKNOWN_TYPE, part
from nonet.formats.results import Record
from nonet.layout import Position
from nonet.limits import MAX_COPIES
from nonet.rules import Rule
from nonet.rules.geometry import edges

_BARE_SETTINGS = ("NoBoxes", *MARKS)
_SETTINGS = (*_BARE_SETTINGS, "FullRankTies", "RegionSize", "SearchPriority", "Shape", "Var")
_KNOWN_TYPES = {*TYPES, *GROUPS, *_SETTINGS}
_LISTS_OF_CLUES = {*OUTSIDE_CLUES, "Binary", "BinaryX", "Given", "NFA", "Pair", "PairX", "Regex"}
"""ISS passes over one of these that lists nothing, so it is no option of an `Or`."""
_MOST_ARGUMENTS_COPIED = 10 * MAX_COPIES


def read_iss(text: str) -> Record:
    """The puzzle that all the sections of a text make together."""
    uncommented = "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))
    record = comments.with_comments(_Reader(items_in(uncommented)).record(), text)
    lines = uncommented.strip().splitlines()
    if len(lines) > 1 and (
        sum(line.startswith(".Shape~") for line in lines) > 1 or _seems_merged(record.board)
    ):
        return record.warning("all the lines of ISS text are one puzzle, but these look like several")
    return record


def _seems_merged(board: Board) -> bool:
    caged = sum(len(rule.cells) for rule in board.rules if isinstance(rule, rules.Cage))
    return frozenset() in (board.candidates or ()) or caged >= 2 * len(board.cells)


class _Reader:
    def __init__(self, items: list[Item]) -> None:
        self._items = items
        self._names = {item.name for item in items}
        self._shape = Shape(items)
        self._warnings: list[str] = []

    def record(self) -> Record:
        self._check_places(self._items, ())
        _check_copies(self._items)
        shape, ties = self._shape, self._tie_mode()
        scope = Scope(shape, shape.cell, ties == "any", self._warnings)
        stated = self._all_of(self._items, scope)

        allowed: dict[Position, set[int]] = {}
        for rule in stated:
            if isinstance(rule, rules.AllowedDigits):
                allowed |= {cell: allowed.get(cell, {*rule.digits}) & {*rule.digits} for cell in rule.cells}
        layout = shape.layout
        marks = [
            {*map(layout.rank_of, allowed.pop(cell))} if cell in allowed else None
            for cell in layout.positions
        ]
        extra_cells_with = defaultdict(list)
        for cell, digits in sorted(allowed.items()):
            extra_cells_with[frozenset(digits)].append(cell)

        every_rule = [
            *(rules.ExtraCells(cells) for prefix, cells in shape.groups.items() if prefix.startswith("V")),
            *(rules.AllowedDigits(cells, [*digits]) for digits, cells in extra_cells_with.items()),
            *(rule for rule in stated if isinstance(rule, rules.Jigsaw)),
            *(rule for rule in stated if not isinstance(rule, rules.AllowedDigits | rules.Jigsaw)),
            *self._strict_rules(stated),
            *([rules.NoRankTies()] if ties == "none" else []),
        ]
        givens = [min(ranks) if ranks and len(ranks) == 1 else 0 for ranks in marks]
        board = Board(givens, layout=layout, candidates=marks, rules=every_rule)
        unknown = (item for item in every_item(self._items) if item.name not in _KNOWN_TYPES)
        board = board.with_unapplied(
            *(part(UNKNOWN_TYPE, item.name, (), "ISS", item.arguments) for item in unknown)
        )
        return Record(board, warnings=tuple(dict.fromkeys(self._warnings)))

    def _check_places(self, items: Iterable[Item], within: tuple[str, ...]) -> None:
        """What ISS refuses has no meaning to follow."""
        for item in items:
            if problem := self._misplacement(item.name, within):
                with item.located():
                    raise ParseError(problem)
            self._check_places(item.members, (*within, item.name))

    def _misplacement(self, name: str, within: tuple[str, ...]) -> str | None:
        if self._shape.grid.is_raw and name in NOT_ON_RAW_GRIDS:
            return "it needs rows and columns, which a Raw grid lacks"
        if within and name in OUTERMOST_ONLY:
            return f"it cannot stand within {within[-1]}"
        if "Replicate" in within and name in OUTSIDE_CLUES:
            return "it cannot stand within Replicate"
        for strict, marks in MARKS.items():
            if "Or" in within and name in marks and strict in self._names:
                return f"within an Or, it leaves {strict} undefined"
        return None

    def _tie_mode(self) -> str:
        mode = "only-unclued"
        for item in self._items:
            if item.name == "FullRankTies":
                with item.located():
                    [mode] = padded(item.arguments, 1)
                    if mode not in ("only-unclued", "none", "any"):
                        raise ParseError(f"expected only-unclued, none or any, found {mode!r:.20}")
        return mode

    def _all_of(self, items: Iterable[Item], scope: Scope) -> list[Rule]:
        kept: dict[object, Rule] = {}
        for item in items:
            for rule in self._rules_in(item, scope):
                may_replace = isinstance(rule, ONE_TO_A_PLACE) and item.name not in GROUPS
                place = (type(rule), getattr(rule, "cells", None)) if may_replace else len(kept)
                if kept.get(place, rule) is not rule and kept[place] != rule:
                    self._warnings.append(
                        f"{kept[place]} is replaced by {rule}: in ISS the last clue there wins"
                    )
                kept[place] = rule
        return [*kept.values()]

    def _rules_in(self, item: Item, scope: Scope) -> list[Rule]:
        check_ambient()
        with item.located():
            if item.name in ("Or", "And", *_BARE_SETTINGS):
                padded(item.arguments, 0)
            if item.name in TYPES:
                return [*TYPES[item.name].read(item.arguments, scope)]
            scopes = self._for_each_copy(item, scope) if item.name == "Replicate" else [scope]
        if item.name != "Or":
            return [rule for moved in scopes for rule in self._all_of(item.members, moved)]
        stated = ((member.name, self._rules_in(member, scope)) for member in item.members)
        options = [option for name, option in stated if option or name not in _LISTS_OF_CLUES]
        return [rules.Or([option[0] if len(option) == 1 else rules.And(option) for option in options])]

    def _for_each_copy(self, template: Item, scope: Scope) -> list[Scope]:
        bits, origin_name = padded(template.arguments, 2)
        group = self._shape.group_of(origin := self._shape.cell(origin_name or "R1C1"))
        members, onward = set(group), group[group.index(origin) :]

        def moved(target: Position, name: str) -> Position:
            row, column = drawn = scope.cell(name)
            cell = row + target[0] - origin[0], column + target[1] - origin[1]
            if drawn not in members or cell not in members:
                raise ParseError(f"a copy of {name} is outside the grid or group of the template's origin")
            return cell

        places = read_bits(bits)
        if places and places[-1] >= len(onward):
            raise ParseError("a copy starts beyond the last cell")
        return [scope._replace(cell=partial(moved, onward[place])) for place in places]

    def _strict_rules(self, stated: Sequence[Rule]) -> Iterator[Rule]:
        if "StrictKropki" in self._names:
            dots = edges(rule.cells for rule in stated if isinstance(rule, rules.Difference | rules.Ratio))
            yield from (rules.NonConsecutive(exempt=dots), rules.AntiRatio(exempt=dots))
        if "StrictXV" in self._names:
            yield rules.AntiXV(exempt=edges(rule.cells for rule in stated if isinstance(rule, rules.XV)))


def _check_copies(items: Sequence[Item]) -> None:
    """Templates within templates multiply, so they are counted before any is copied."""

    def written_out(item: Item, size: Callable[[Item], int]) -> int:
        with item.located():
            copies = len(read_bits(first(item.arguments))) if item.name == "Replicate" else 1
        return size(item) + copies * sum(written_out(member, size) for member in item.members)

    templates = [item for item in items if any(inner.name == "Replicate" for inner in every_item([item]))]
    for what, limit, size in (
        ("items", MAX_COPIES, bool),
        ("arguments", _MOST_ARGUMENTS_COPIED, lambda item: len(item.arguments)),
    ):
        if sum(written_out(item, size) for item in templates) > limit:
            raise ParseError(f"Replicate: the copies are over the limit of {limit:,} {what}")

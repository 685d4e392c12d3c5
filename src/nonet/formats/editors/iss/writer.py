"""Writes a board as ISS text: each rule as ISS's own item if there is one, and else in general items."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.editors.iss import comments, quirks
from nonet.formats.editors.iss.addresses import DECLARED, Addresses
from nonet.formats.editors.iss.arguments import Scope, joined, little_killer_from
from nonet.formats.editors.iss.general_items import NEVER, GeneralItems, any_of
from nonet.formats.editors.iss.item_types import TYPES
from nonet.formats.editors.iss.items import written_item
from nonet.formats.editors.iss.quirks import MARKS, NOT_ON_RAW_GRIDS, ONE_TO_A_PLACE, OUTERMOST_ONLY
from nonet.formats.results import Record
from nonet.layout import Layout
from nonet.rules import Rule
from nonet.rules.base import Cells, kind_name
from nonet.rules.geometry import edges
from nonet.rules.logic import leaves
from nonet.rules.primitives import AllDifferent, Allowed
from nonet.rules.regions import RegionalRule
from nonet.rules.stored import is_built_in
from nonet.unapplied import PROSE

_ON_MANY_LINES = (".Pair~", ".PairX~", ".NFA~", ".Regex~")


def write_iss(record: Record) -> str:
    """The puzzle on one line, and then comments with its title, author, prose, solution and fog."""
    if any(part.kind != PROSE for part in record.board.unapplied_parts):
        raise record.board.unapplied_error("ISS text cannot hold all of that")
    return "\n".join(["".join(_Writer(record.board).items()), *comments.written(record)])


class _Writer:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._addresses = Addresses(board)
        self._shape = self._addresses.shape
        self._rules = [*self._flattened(board.rules)]
        self._leaves = [leaf for rule in self._rules for leaf in leaves(rule)]
        if not self._shape.grid.is_raw:
            self._addresses.hides_sums = quirks.misleads_about_the_total(self._leaves, board.expanded)
        self._ties = _tie_mode(self._rules)
        self._scope = Scope(self._shape, self._addresses.cell_of.__getitem__, self._ties == "any", [])
        self._marks: defaultdict[str, list[Cells | None]] = defaultdict(list)
        """The cells of each dot, X and V that is written, by its type. None stands for one within an Or."""
        self._ranks_given: set[int] = set()

    def items(self) -> list[str]:
        addresses = self._addresses
        general = GeneralItems(addresses, "", within_or=False)
        items = general.all_of(map(AllDifferent, addresses.undeclared_houses()))
        stated = [rule for rule in self._rules if not self._is_declared(rule)]
        if self._ties != "only-unclued" and not self._shape.grid.is_raw:
            items.append(written_item("FullRankTies", self._ties))
            stated = [rule for rule in stated if type(rule) is not rules.NoRankTies]
        # Region sums follow the jigsaws, and a strict rule follows the marks, so the order matters.
        jigsaws = [rule for rule in stated if type(rule) is rules.Jigsaw]
        negative = [rule for rule in stated if type(rule) in _NEGATIVE]
        others = [rule for rule in stated if type(rule) not in (rules.Jigsaw, *_NEGATIVE)]
        items += self._all_of([*jigsaws, *others], within_or=False)
        items += self._negative(negative)
        items += general.all_of(_givens(self._board))
        # Beside some clues, ISS stops with an error on an empty `Or`, but not on a cell without digits.
        return [*addresses.declarations, *_merged(".~R1C1" if item == NEVER else item for item in items)]

    def _is_declared(self, rule: Rule) -> bool:
        if type(rule) is rules.ChaosConstruction:
            layout = self._addresses.layout
            if (rule.size or max(layout.height, layout.width)) != self._shape.region_size:
                return False
        return type(rule) in DECLARED and f".{type(rule).__name__}" in self._addresses.declarations

    def _flattened(self, listed: Iterable[Rule]) -> Iterator[Rule]:
        """The rules that must all hold, with each `And` opened and each template copied."""
        for rule in listed:
            if type(rule) is rules.Repeated:
                rule = rule.expanded(self._board.expanded)
            yield from self._flattened(rule.rules) if type(rule) is rules.And else [rule]

    def _all_of(self, listed: Iterable[Rule], *, within_or: bool) -> list[str]:
        items: list[str] = []
        places: set[tuple[type, Cells]] = set()
        for rule in listed:
            if type(rule) is rules.Or:
                options = (self._all_of(self._flattened([part]), within_or=True) for part in rule.rules)
                items += any_of([*map(_merged, options)])
                continue
            restated = _restated(rule, self._addresses.layout) if is_built_in(rule) else None
            if isinstance(restated, ONE_TO_A_PLACE):  # A second item there would replace the first.
                place = type(restated), restated.cells
                restated = None if place in places else restated
                places.add(place)
            named = restated and self._named(restated, within_or)
            items += named or self._general(rule, within_or)
        return items

    def _named(self, rule: Rule, within_or: bool) -> list[str] | None:
        addresses = self._addresses
        if isinstance(rule, rules.Clone):
            pairs = zip(rule.cells, rule.copy, strict=True)
            return self._all_of(
                (rules.SameDigits([[a], [b]]) for a, b in pairs if a != b), within_or=within_or
            )
        if isinstance(rule, rules.ConnectedArea):
            return None if within_or else self._connected_values(rule)
        if quirks.is_unreliable(rule, addresses.layout, within_or=within_or):
            return None
        match rule:
            case rules.AntiTaxicab() if any(
                isinstance(other, quirks.AT_ODDS_WITH_TAXICAB) for other in self._leaves
            ):
                return None
            case _ if addresses.hides_sums and isinstance(rule, quirks.PLAIN_SUMS):
                return None
            case rules.Difference() | rules.Ratio() | rules.XV() | rules.GreaterThan():
                if not addresses.are_in_one_group(rule.cells):
                    return None
            case rules.FullRank(rank=rank):
                if rank in self._ranks_given:  # ISS takes each rank once.
                    return None
                self._ranks_given.add(rank)
                rule = replace(rule, ties=False) if self._ties == "none" else rule
        for name, arguments in self._proposals(rule, within_or):
            if isinstance(rule, rules.Jigsaw):
                self._shape.regions += rule.regions
            if isinstance(rule, rules.Difference | rules.Ratio | rules.XV):
                self._marks[name].append(None if within_or else rule.cells)
            return [written_item(name, *arguments)]
        return None

    def _proposals(self, rule: Rule, within_or: bool) -> Iterator[tuple[str, list[str]]]:
        """The items that may stand here and read back as the rule. An automaton's states are renumbered."""
        barred = {
            *(OUTERMOST_ONLY if within_or else ()),
            *(NOT_ON_RAW_GRIDS if self._shape.grid.is_raw else ()),
        }
        for name, item_type in TYPES.items():
            if type(rule) in item_type.kinds and name not in barred:
                with suppress(ParseError):
                    proposal = item_type.write(rule, self._addresses.layout)
                    arguments = [
                        self._addresses.name_of[a] if isinstance(a, tuple) else str(a) for a in proposal
                    ]
                    if name == "NFA" or [*item_type.read(arguments, self._scope)] == [rule]:
                        yield name, arguments

    def _general(self, rule: Rule, within_or: bool) -> list[str]:
        writer = GeneralItems(self._addresses, kind_name(rule), within_or=within_or)
        try:
            return writer.all_of(rule.compact_primitives(self._board.expanded))
        except ParseError as error:
            raise ParseError(f"ISS has no form for {rule}: {error}") from None

    def _connected_values(self, rule: rules.ConnectedArea) -> list[str] | None:
        digits = [digit for digit in self._addresses.layout.digits if digit in rule.digits]
        for prefix, group in self._addresses.groups.items():
            if digits and {*group} == {*rule.cells}:
                size = [rule.size] if rule.size else []
                return [written_item("ConnectedValues", prefix, joined(digits), *size)]
        return None

    def _negative(self, listed: Sequence[Rule]) -> list[str]:
        """A strict rule stands for those negative rules that exempt exactly the marks."""
        items, remaining = [], [*dict.fromkeys(listed)]
        for strict, kinds in _STRICT.items():
            marks = [cells for name in MARKS[strict] for cells in self._marks[name]]
            meant = [kind(exempt=edges(filter(None, marks))) for kind in kinds]
            if None not in marks and all(map(remaining.__contains__, meant)):
                items.append(written_item(strict))
                remaining = [rule for rule in remaining if rule not in meant]
        return items + self._all_of(remaining, within_or=False)


_STRICT = {"StrictKropki": (rules.NonConsecutive, rules.AntiRatio), "StrictXV": (rules.AntiXV,)}
_NEGATIVE = tuple(kind for kinds in _STRICT.values() for kind in kinds)


def _restated(rule: Rule, layout: Layout) -> Rule:
    """The same rule as its item would read back: defaults are spelt out, and cells are in ISS's order."""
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


def _tie_mode(listed: Sequence[Rule]) -> str:
    if any(type(rule) is rules.NoRankTies for rule in listed):
        return "none"
    ties = {rule.ties for rule in listed if type(rule) is rules.FullRank}
    return "any" if ties == {True} else "only-unclued"


def _givens(board: Board) -> Iterator[Allowed]:
    for index, cell in enumerate(board.layout.positions):
        if board.cells[index]:
            yield Allowed(cell, [board.cells[index]])
        if board.candidates and (ranks := board.candidates[index]) is not None:
            yield Allowed(cell, ranks)


def _merged(items: Iterable[str]) -> list[str]:
    """One item for all the givens, and one for all the lines of a table, pattern or automaton."""
    tails_of: dict[object, list[str]] = {}
    for number, item in enumerate(items):
        if item.startswith(".~"):
            tails_of.setdefault(".", ["."]).append(item[1:])
        elif item.startswith(_ON_MANY_LINES):
            name, code, tail = item.split("~", 2)
            head = f"{name}~{code}"
            # A label ends the line before it. A pattern has none, so an empty argument does that.
            gap = "~" if name == ".Regex" and head in tails_of else ""
            tails_of.setdefault(head, [head]).append(f"{gap}~{tail}")
        else:
            tails_of[number] = [item]
    return [*map("".join, tails_of.values())]

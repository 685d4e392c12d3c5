"""Writes a board as ISS text: each rule as ISS's own item if there is one, and else in general items."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.editors.iss import codes, comments
from nonet.formats.editors.iss.addresses import DECLARED, Addresses
from nonet.formats.editors.iss.general_items import GeneralItems, any_of
from nonet.formats.editors.iss.item_rules import ItemReader
from nonet.formats.editors.iss.items import written_item
from nonet.formats.editors.iss.named_items import in_iss_terms, proposal, separated
from nonet.formats.editors.iss.placement import MARKS, NOT_ON_RAW_GRIDS, ONE_TO_A_PLACE, OUTERMOST_ONLY
from nonet.formats.results import Record
from nonet.rules import Rule
from nonet.rules.base import Cells, kind_name
from nonet.rules.geometry import edges
from nonet.rules.primitives import AllDifferent, Allowed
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
        self._ties = _tie_mode(self._rules)
        self._reader = ItemReader(self._shape, self._addresses.cell_of.__getitem__, [], self._ties == "any")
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
        return [*addresses.declarations, *_merged([*items, *general.all_of(_givens(self._board))])]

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
            restated = in_iss_terms(rule, self._addresses) if is_built_in(rule) else None
            if isinstance(restated, ONE_TO_A_PLACE):  # A second item there would replace the first.
                place = type(restated), restated.cells
                restated = None if place in places else restated
                places.add(place)
            named = restated and self._named(restated, within_or)
            items += named or self._general(rule, within_or)
        return items

    def _named(self, rule: Rule, within_or: bool) -> list[str] | None:
        match rule:
            case rules.StateMachine():
                return self._machine(rule)
            case rules.ConnectedArea():
                return None if within_or else self._connected_values(rule)
            case rules.Clone(cells, copy):
                pairs = (rules.SameDigits([[a], [b]]) for a, b in zip(cells, copy, strict=True) if a != b)
                return self._all_of(pairs, within_or=within_or)
            case rules.RellikCage() | rules.FullRank() if within_or:  # ISS cannot judge these there.
                return None
            case rules.FullRank(rank=rank):
                if rank in self._ranks_given:  # ISS takes each rank once.
                    return None
                self._ranks_given.add(rank)
                rule = replace(rule, ties=False) if self._ties == "none" else rule
        if not (proposed := proposal(rule, self._addresses)):
            return None
        name, *arguments = map(str, proposed)
        if (within_or and name in OUTERMOST_ONLY) or (self._shape.grid.is_raw and name in NOT_ON_RAW_GRIDS):
            return None
        try:
            if [*self._reader.rules_in(name, arguments)] != [rule]:
                return None
        except ParseError:
            return None
        if isinstance(rule, rules.Jigsaw):
            self._shape.regions += rule.regions
        if isinstance(rule, rules.Difference | rules.Ratio | rules.XV):
            self._marks[name].append(None if within_or else rule.cells)
        return [written_item(name, *arguments)]

    def _general(self, rule: Rule, within_or: bool) -> list[str]:
        writer = GeneralItems(self._addresses, kind_name(rule), within_or=within_or)
        try:
            return writer.all_of(rule.compact_primitives(self._board.expanded))
        except ParseError as error:
            raise ParseError(f"ISS has no form for {rule}: {error}") from None

    def _machine(self, rule: rules.StateMachine) -> list[str] | None:
        digits, cuts = self._addresses.layout.digits, [0, *rule.breaks, len(rule.cells)]
        parts = [rule.cells[start:stop] for start, stop in pairwise(cuts)]
        reads_breaks = len(digits) < codes.MOST_SYMBOLS and any(move[1] == rule.BREAK for move in rule.moves)
        if not (all(parts) and rule.starts) or (rule.breaks and not reads_breaks):
            return None
        machine = codes.Machine(rule.moves, rule.accepting, rule.starts)
        code = codes.write_machine(machine, digits, with_breaks=bool(rule.breaks))
        return [written_item("NFA", code, "_", *separated(parts, self._addresses))]

    def _connected_values(self, rule: rules.ConnectedArea) -> list[str] | None:
        digits = [digit for digit in self._addresses.layout.digits if digit in rule.digits]
        for prefix, group in self._addresses.groups.items():
            if digits and {*group} == {*rule.cells}:
                size = [rule.size] if rule.size else []
                return [written_item("ConnectedValues", prefix, "_".join(map(str, digits)), *size)]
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

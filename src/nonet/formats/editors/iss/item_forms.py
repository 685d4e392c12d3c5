"""The forms that many of ISS's items share, each with a way to read it and a way to write it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from nonet import rules
from nonet.errors import ParseError
from nonet.formats.editors.iss.arguments import (
    Scope,
    first,
    joined,
    line_name,
)
from nonet.formats.editors.iss.items import Arguments, padded
from nonet.formats.editors.values import as_number
from nonet.layout import Layout
from nonet.rules import Rule, geometry
from nonet.rules.base import Cells

Rules = Iterator[Rule]
Proposal = Sequence[object]


class ItemType(NamedTuple):
    read: Callable[[Arguments, Scope], Iterable[Rule]]
    kinds: tuple[type[Rule], ...] = ()
    """The rules that may be written as this type."""
    write: Callable[[Any, Layout], Proposal] = lambda rule, layout: rule.cells


def switch(rule: Rule, needs_one_to_nine: bool = False) -> ItemType:
    def read(arguments: Arguments, scope: Scope) -> Rules:
        padded(arguments, 0)
        if needs_one_to_nine and scope.layout.digits != range(1, 10):
            raise ParseError("it needs the digits 1 to 9")
        yield rule

    return ItemType(read, (type(rule),), no_arguments)


def no_arguments(rule: Rule, layout: Layout) -> Proposal:
    return ()


def on_cells(kind: Any, cells: Callable[[Scope, Arguments], Cells] = Scope.cells) -> ItemType:
    return ItemType(lambda arguments, scope: [kind(cells(scope, arguments))], (kind,))


def with_clue(
    kind: Any,
    field: str,
    clue: Callable[[str], object] = as_number,
    cells: Callable[[Scope, Arguments], Cells] = Scope.cells,
) -> ItemType:
    """`Lunchbox~5~R1C1~R1C2~R1C3`."""

    def read(arguments: Arguments, scope: Scope) -> Rules:
        yield kind(cells(scope, arguments[1:]), **{field: clue(first(arguments))})

    def write(rule: Any, _: Layout) -> Proposal:
        value = getattr(rule, field)
        return joined(value) if isinstance(value, tuple) else value or 0, *rule.cells

    return ItemType(read, (kind,), write)


def on_neighbours(kind: Any, *clue: int) -> ItemType:
    def read(arguments: Arguments, scope: Scope) -> list[Rule]:
        pairs = combinations(dict.fromkeys(scope.cells(arguments)), 2)
        if not (marks := [kind(pair, *clue) for pair in pairs if geometry.are_neighbours(*pair)]):
            raise ParseError("no two of its cells are neighbours")
        return marks

    return ItemType(read, (kind,))


def from_both_ends(kind: Any, field: str) -> ItemType:
    """`XSum~R3~10~20`, of which either clue may be empty."""

    def read(arguments: Arguments, scope: Scope) -> list[Rule]:
        name, *clues = padded(arguments, 3)
        ends = zip((line := scope.line(name), line[::-1]), clues, strict=True)
        options = {"ties": scope.ties} if kind is rules.FullRank else {}
        return [kind(seen, as_number(clue), **options) for seen, clue in ends if clue]

    def write(rule: Any, _: Layout) -> Proposal:
        clue = getattr(rule, field) or ""
        return line_name(rule.cells), *((clue, "") if rule.cells[0] < rule.cells[-1] else ("", clue))

    return ItemType(read, (kind,), write)

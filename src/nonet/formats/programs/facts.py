"""Facts of Answer Set Programming or Prolog: `given(row, column, digit).`, under any one name."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import chain, product

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.fields.applying import with_fields
from nonet.formats.fields.keys import role_of
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.source.lines import Line
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import Items
from nonet.layout import MAX_SIZE, cell_name
from nonet.messages import quoted
from nonet.unapplied import UnappliedPart

_TRIPLE = r"([a-z]\w*)\( *([0-9]{1,3}) *, *([0-9]{1,3}) *, *([0-9]{1,3}) *\)"
_FACT = r"([a-z]\w*)\(([\w ,.]*)\)"
_START = (
    rf"(?:{_FACT}\s*\.\s*)*?{_TRIPLE}\s*(?:\.|[a-z]\w*\().*"
    r"|(?:[a-z]\w*\( *[01]\.\.[0-9]+ *\)|(?:size|side)\([0-9]+\))\..*|#const .*"
)
_STATED_SIDE = (
    r"#const +(?:n|size|side|dim) *= *([0-9]{1,3})|\b(?:size|side)\(([0-9]{1,3})\)|\(1\.\.([0-9]{1,3})\)"
)
_EVIDENT_SIDES = (4, 6, 9, 12, 16, 25, 36)
"""Usual sides. If the largest number in the facts is one of these, it is taken for the side."""


def read(context: Context, first: Line) -> Items | None:
    """Claims an input that starts with facts. All of it is one puzzle."""
    if context.found or not re.fullmatch(_START, first.text.strip()):
        return None
    text = "\n".join(line.text.partition("%")[0] for line in context.lines.rest_from(first))
    return [_record(text, context.options)._replace(place=context.lines.place(first))]


def _record(text: str, options: Options) -> Record:
    statements = re.split(r"(?<!\.)\.(?!\.)", text)
    facts = [
        fact
        for one in statements
        if ":-" not in one and "{" not in one and "#" not in one
        for fact in re.findall(_FACT, one)
    ]
    triples, others = defaultdict(list), defaultdict(list)
    for name, arguments in facts:
        if triple := re.fullmatch(_TRIPLE, f"{name}({arguments})"):
            triples[name].append(tuple(map(int, triple.groups()[1:])))
        else:
            others[name].append(arguments)
    grids = [name for name in triples if role_of(name) in (None, "puzzle", "part", "givens", "progress")]
    if len(grids) != 1:
        found = f"those of {quoted(grids[0])} and {quoted(grids[1])}" if grids else "none"
        raise ParseError(
            f"expected the givens as facts of a row, a column and a digit under one name, found {found}"
        )

    base = min(1, *(min(row, column) for row, column, _ in chain(*triples.values())))
    size = options.size or _side(
        text, max(max(row + 1 - base, column + 1 - base, digit) for row, column, digit in triples[grids[0]])
    )
    cells = {name: _cells(name, listed, base, size) for name, listed in triples.items()}
    record = Record(Board(cells.pop(grids[0]), box=options.box))
    lists = {name: listed for name, listed in others.items() if "," in listed[0] and ".." not in listed[0]}
    record = with_fields(record, cells | lists, options)
    rules = "".join(f"{one.strip()}.\n" for one in statements if ":-" in one)
    return record.with_unapplied(UnappliedPart("the program's rules", rules)) if rules else record


def _side(text: str, largest: int) -> int:
    stated = [int("".join(groups)) for groups in re.findall(_STATED_SIDE, text)]
    size = max(stated) if stated and max(stated) >= largest else largest
    if size > MAX_SIZE or (size not in stated and size not in _EVIDENT_SIDES):
        raise ParseError(
            f"the facts go up to {largest}, which does not show the side of the grid; pass --box"
        )
    return size


def _cells(name: str, triples: list[tuple[int, ...]], base: int, size: int) -> list[int]:
    values: dict[tuple[int, int], int] = {}
    for row, column, value in triples:
        cell = row - base, column - base
        if max(cell) >= size:
            raise ParseError(f"{name}({row},{column},{value}) is off a {size}x{size} grid")
        if values.setdefault(cell, value) != value:
            raise ParseError(f"{quoted(name)} gives {cell_name(cell)} both {values[cell]} and {value}")
    return [values.get(cell, 0) for cell in product(range(size), range(size))]

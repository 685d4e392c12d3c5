"""Giving a meaning to drawings that belong to no rule: "the green lines are whispers"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from nonet import rules, unapplied
from nonet.board import Board
from nonet.editing.catalogue import RuleKind
from nonet.editing.drafts import edited
from nonet.errors import ParseError
from nonet.layout import Position
from nonet.rules.base import Cells
from nonet.rules.geometry import are_neighbours
from nonet.unapplied import UnappliedPart

_OUTLINE = re.compile(r'"(circle|ellipse|rectangle)"')
_ONE_FOR_ALL_CELLS = rules.CountingCircles, rules.Minimum, rules.Maximum, rules.ConnectedArea
"""These mean something else if each marked cell has a rule of its own."""


class Lookalikes(NamedTuple):
    """Unapplied parts of one kind and look, which a setter means in one way."""

    parts: tuple[UnappliedPart, ...]

    @property
    def cells(self) -> list[Position]:
        return [*dict.fromkeys(cell for part in self.parts for cell in part.cells)]

    def __str__(self) -> str:
        first, others = self.parts[0], len(self.parts) - 1
        return f"{first} and {others} more" if others else str(first)


def lookalikes(board: Board) -> list[Lookalikes]:
    """The board's unapplied parts in groups. One that is drawn nowhere stands alone."""
    groups: dict[object, list[UnappliedPart]] = {}
    for part in board.unapplied_parts:
        look = (part.kind, part.colours, *_OUTLINE.findall(part.source)) if part.cells else part
        groups.setdefault(look, []).append(part)
    return [Lookalikes(tuple(parts)) for parts in groups.values()]


def without_parts(board: Board, parts: Sequence[UnappliedPart]) -> Board:
    """The board once these parts are known to be decoration, or to repeat its rules."""
    kept = (part for part in board.unapplied_parts if part not in parts)
    return board.applied.with_unapplied(*kept, solution=board.stored_solution)


def with_meaning(board: Board, drawings: Lookalikes, kind: RuleKind, texts: Mapping[str, str]) -> Board:
    """The board with rules of this kind in place of the drawings.

    A drawing's own text, such as the number on a cage, is its rule's first value unless `texts` has that.
    """
    if not kind.group_names or not drawings.cells:
        raise ParseError(f"only a drawing can be given a meaning, and only a rule on cells, not {kind.name}")
    pieces = [*_pieces(drawings, kind)]
    if kind.takes_many_groups or len(kind.group_names) > 1:
        made = [kind.rule([cells for cells, _ in pieces], texts, board)]
    else:
        first = kind.values[0].name if kind.values else ""
        made = [
            kind.rule([cells], {**texts, first: texts.get(first) or label}, board) for cells, label in pieces
        ]
    return edited(without_parts(board, drawings.parts), add=made)


def _pieces(drawings: Lookalikes, kind: RuleKind) -> Iterator[tuple[Cells, str]]:
    """The cells of each rule, and the text that is written on them."""
    if kind.rule_class in _ONE_FOR_ALL_CELLS:
        yield drawings.cells, ""
    elif drawings.parts[0].kind == unapplied.SHADING:
        yield from ((area, "") for area in _areas(drawings.cells))
    else:
        for part in drawings.parts:
            yield _path(part.cells) if part.kind == unapplied.LINE else part.cells, part.text


def _path(corners: Cells) -> Cells:
    """A straight stretch may be stored as its two ends. It passes through the cells between them too."""
    path = [corners[0]]
    for (row, column), end in pairwise(corners):
        down, right = end[0] - row, end[1] - column
        length = max(abs(down), abs(right))
        if {abs(down), abs(right)} <= {0, length}:
            path += [(row + down // length * at, column + right // length * at) for at in range(1, length)]
        path += [end] if length else []
    return path


def _areas(cells: Cells) -> Iterator[Cells]:
    """The groups of cells that are joined through shared edges."""
    left = sorted(cells)
    while left:
        area = [left.pop(0)]
        for cell in area:
            area += [other for other in left if are_neighbours(cell, other)]
            left = [other for other in left if not are_neighbours(cell, other)]
        yield sorted(area)

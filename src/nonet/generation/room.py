"""The room that a rule's marking takes up, so that new clues neither cover nor cross those that are there."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import pairwise

from nonet import rules
from nonet.board import Board
from nonet.layout import Position
from nonet.rules.base import Cells, CellsRule
from nonet.rules.outside import OutsideClue

Room = set[Hashable]
"""Mostly points at twice their row and column, which makes the middles of edges and the corners whole too."""

_OUTLINED = (rules.Cage, rules.Sum, rules.Lunchbox, rules.RellikCage, rules.EqualityCage, rules.LookAndSay)
_ON_AN_EDGE = (rules.Difference, rules.Ratio, rules.XV, rules.GreaterThan)


def room_taken(board: Board) -> Room:
    taken: Room = set()
    for rule in board.rules:
        if isinstance(rule, rules.Diagonal):
            last = board.layout.width - 1
            taken.update(_joints([(last - step if rule.rising else step, step) for step in range(last + 1)]))
        elif isinstance(rule, CellsRule) and not isinstance(rule, rules.ExtraRegion):
            taken |= room_for(type(rule), rule.cells)
    return taken


def room_for(kind: object, cells: Cells) -> Room:
    """For a class of rule on these cells. Anything else, such as a given, takes none."""
    if not isinstance(kind, type):
        return set()
    if issubclass(kind, _OUTLINED):
        return {("outlined", cell) for cell in cells}
    if issubclass(kind, _ON_AN_EDGE):
        return {*_joints(cells)}
    if issubclass(kind, OutsideClue) and len(cells) > 1:
        (row, column), (next_row, next_column) = cells[:2]
        outside = 2 * row - next_row, 2 * column - next_column
        # From its other end, a line would say the same again.
        return {_centre(outside), *_joints([outside, cells[0]]), (kind, frozenset(cells))}
    return {*map(_centre, cells), *_joints(cells)}


def _centre(cell: Position) -> Position:
    return 2 * cell[0], 2 * cell[1]


def _joints(cells: Cells) -> Iterable[Position]:
    """Where a line passes from each cell to the next. Two that cross on the slant share such a point."""
    return ((first[0] + second[0], first[1] + second[1]) for first, second in pairwise(cells))

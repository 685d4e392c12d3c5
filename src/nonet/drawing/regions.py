"""The regions that a picture sets apart with thick walls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nonet import rules
from nonet.board import Board
from nonet.drawing.shapes import outlines
from nonet.layout import Position
from nonet.rules.base import Cells


def walled_regions(board: Board) -> Sequence[Cells]:
    """The boxes; or without those, the pieces of a jigsaw or of a solved chaos construction."""
    jigsaw = walled_jigsaw(board)
    return board.layout.boxes or (jigsaw.regions if jigsaw else found_regions(board))


def walled_jigsaw(board: Board) -> rules.Jigsaw | None:
    """Any jigsaw that walls alone can show: its pieces are whole, and take the place of the boxes."""
    for rule in () if board.layout.boxes else in_force(board.rules):
        if isinstance(rule, rules.Jigsaw):
            cells = [cell for region in rule.regions for cell in region]
            is_partition = sorted(cells) == list(board.layout.positions)
            return (
                rule
                if is_partition and all(len([*outlines(region)]) == 1 for region in rule.regions)
                else None
            )
    return None


def found_regions(board: Board) -> list[Cells]:
    """The regions of a chaos construction, once a solver has found them."""
    regions: defaultdict[int, list[Position]] = defaultdict(list)
    if any(isinstance(rule, rules.ChaosConstruction) for rule in in_force(board.rules)):
        for cell in board.layout.positions:
            regions[board.expanded[rules.ChaosConstruction.label_of(cell, board.layout)]].append(cell)
    return [] if 0 in regions else [*regions.values()]


def in_force(listed: Iterable[rules.Rule]) -> Iterator[rules.Rule]:
    """The rules, with each `And` taken apart."""
    for rule in listed:
        yield from in_force(rule.rules) if isinstance(rule, rules.And) and rule.rules else [rule]

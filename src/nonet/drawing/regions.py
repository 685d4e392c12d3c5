"""The regions that a picture sets apart with thick walls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from nonet import rules
from nonet.board import Board
from nonet.layout import Position
from nonet.rules.base import Cells
from nonet.rules.captions import walled_jigsaw
from nonet.rules.logic import in_force


def walled_regions(board: Board) -> Sequence[Cells]:
    """The boxes; or without those, the pieces of a jigsaw or of a solved chaos construction."""
    jigsaw = walled_jigsaw(board)
    return board.layout.boxes or (jigsaw.regions if jigsaw else found_regions(board))


def found_regions(board: Board) -> list[Cells]:
    """The regions of a chaos construction, once a solver has found them."""
    regions: defaultdict[int, list[Position]] = defaultdict(list)
    if any(isinstance(rule, rules.ChaosConstruction) for rule in in_force(board.rules)):
        for cell in board.layout.positions:
            regions[board.expanded[rules.ChaosConstruction.label_of(cell, board.layout)]].append(cell)
    return [] if 0 in regions else [*regions.values()]

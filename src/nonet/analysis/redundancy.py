"""The rules that a puzzle with one solution could do without."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.solvers import checked
from nonet.solvers.protocol import Backend

if TYPE_CHECKING:
    from nonet.rules import Rule


def redundant_rules(backend: Backend, board: Board, deadline: Deadline) -> list[Rule]:
    """Each rule without which the board still has just one solution.

    A rule that adds cells is never redundant, since other rules may refer to those cells.
    """
    rules = board.rules
    bare = Board(board.cells, layout=board.layout.base, candidates=board.candidates)
    return [
        rule
        for place, rule in enumerate(rules)
        if not any(rule.extra_cells(board.layout.grid))
        and checked.count(backend, bare.with_rules(*rules[:place], *rules[place + 1 :]), 2, deadline) == 1
    ]

"""The primitives of variant rules, as clauses."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nonet.board import Board
from nonet.encodings.candidates import Candidates, open_candidates
from nonet.encodings.formula import Formula
from nonet.encodings.rules.narrowing import open_digits
from nonet.encodings.rules.network import Network
from nonet.rules.primitives import Primitive

__all__ = ["add_primitives", "reduce_by_rules"]

_LARGEST_NARROWED = 25
"""On larger boards, narrowing in Python costs more than the clauses that it saves."""


def add_primitives(formula: Formula, board: Board, primitives: Sequence[Primitive]) -> None:
    """State the primitives. The clauses rely on nothing else but rows, columns and boxes."""
    Network(board, primitives, formula.check).write(formula)


def reduce_by_rules(
    board: Board, check: Callable[[], None]
) -> tuple[Candidates | None, Callable[[Formula], None]]:
    """`open_candidates`, helped by the board's rules; and the call that states them on those candidates."""
    network = Network(
        board, [primitive for rule in board.rules for primitive in rule.primitives(board)], check
    )
    if board.size > _LARGEST_NARROWED:
        return open_candidates(board, check), network.write
    masks = open_digits(board, network)
    if masks is None:
        return None, network.write
    decided = np.array([0 if mask & (mask - 1) else mask.bit_length() for mask in masks], np.int32)
    if decided.all():
        return Candidates(board.box, decided, decided[:0], decided[:0]), lambda formula: None
    is_open = np.array(masks)[:, None] >> np.arange(board.size) & (decided == 0)[:, None]
    indices, digits = np.divmod(np.flatnonzero(is_open).astype(np.int32), board.size)
    return Candidates(board.box, decided, indices, digits), network.write

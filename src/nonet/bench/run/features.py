"""What a puzzle is like, which a report can group by."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import TypedDict

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError, TimeLimit
from nonet.model import Model

_SECONDS_TO_PROPAGATE = 10


class Features(TypedDict, total=False):
    """Fields of a Result."""

    id: str
    rules: dict[str, int]
    givens: int
    candidates: int


def features_of(board: Board, id: str) -> Features:
    """None of them changes when the puzzle is shuffled."""
    rules = Counter(sorted(type(rule).__name__ for rule in board.rules))
    features = Features(id=id, rules=dict(rules), givens=len(board.cells) - board.cells.count(0))
    with suppress(TimeLimit, BackendError):
        masks = Model(board, Deadline(_SECONDS_TO_PROPAGATE).check).reduced_masks() or ()
        features["candidates"] = sum(mask.bit_count() for mask in masks if mask & (mask - 1))
    return features

"""Puzzles in words."""

from __future__ import annotations

from typing import Any

from nonet.board import Board
from nonet.rules.description import description


def describe(puzzle: Any, *, clues: bool = False) -> str:
    """The puzzle's rules for a player, each kind once and on a line of its own.

    With `clues`, every given and clue follows, so that the text alone is enough to solve it.
    """
    return description(Board.parse(puzzle), clues=clues)

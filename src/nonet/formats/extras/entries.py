"""Fields that tell a puzzle's givens from a player's entries."""

from __future__ import annotations

from typing import Any

from nonet.formats.extras import maps
from nonet.formats.results import Record


def with_givens(record: Record, value: Any, *, is_inverted: bool = False) -> Record:
    """The record with these givens, or this mask of them. Its other digits become the player's entries."""
    board = record.board
    flags = [*maps.scalars(value)]
    if not all(type(flag) is bool for flag in flags):
        flags = _digits(value, board.size) or []
    if len(flags) != len(board.cells):
        return record
    givens = flags
    if max(flags) <= 1:  # A mask. If it marks an empty cell, that becomes a 1 and is rejected below.
        givens = [
            (digit or 1) * (flag != is_inverted) for digit, flag in zip(board.cells, flags, strict=True)
        ]
    if not any(givens) or any(
        given not in (0, digit) for given, digit in zip(givens, board.cells, strict=True)
    ):
        return record
    return record._replace(board=board.with_cells(givens)).with_entries(board.cells)


def with_progress(record: Record, value: Any) -> Record:
    """The record with the player's entries, if the value is a grid."""
    digits = _digits(value, record.board.size)
    return record.with_entries(digits) if digits else record


def _digits(value: Any, size: int) -> list[int] | None:
    labels = maps.labels_in([0 if cell is None else cell for cell in maps.scalars(value)], size) or []
    digits = {".": 0, **{str(digit): digit for digit in range(size + 1)}}
    return [digits[label] for label in labels] if digits.keys() >= set(labels) else None

"""Copies of a variant puzzle. Its markings tie cells together, so it can only be turned or reflected."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.generation.seeds import Chance
from nonet.geometry import Position, can_transpose
from nonet.rules import stored

_PLACES = ("cells", "copy", "pill")
_LISTS_OF_PLACES = ("regions", "groups", "exempt")


def disguise(board: Board, chance: Chance) -> tuple[list[int], list[int], list[rules.Rule]]:
    """For each cell, the index that it is copied from; the new name of each digit; and the moved rules."""
    size = board.size
    flips_rows, flips_columns, transposes = (chance.fraction() < 0.5 for _ in range(3))
    transposes = transposes and can_transpose(board.box)

    def moved(cell: Position) -> Position:
        row = size - 1 - cell[0] if flips_rows else cell[0]
        column = size - 1 - cell[1] if flips_columns else cell[1]
        return (column, row) if transposes else (row, column)

    new_rules = [_moved_rule(rule, board, moved, flips_rows != flips_columns) for rule in board.rules]
    sources = sorted(range(size * size), key=lambda index: moved(divmod(index, size)))
    terms = (term for rule in board.rules for term in rule.primitives(board))
    digits = list(range(1, size + 1))
    if all(isinstance(term, rules.primitives.AllDifferent) for term in terms):
        digits = chance.shuffled(digits)
    return sources, digits, new_rules


def _moved_rule(
    rule: rules.Rule, board: Board, moved: Callable[[Position], Position], swaps_diagonals: bool
) -> rules.Rule:
    if (
        not stored.is_built_in(rule)
        or isinstance(rule, rules.RowIndexer | rules.ColumnIndexer | rules.BoxIndexer)
        or (isinstance(rule, rules.Windoku) and board.box[0] != board.box[1])
    ):
        raise ParseError(f"a puzzle with the rule {rule} cannot be turned or reflected")
    data: dict[str, Any] = stored.to_data(rule)
    for field, value in data.items():
        if field in _PLACES:
            data[field] = [*map(moved, value)]
        elif field in _LISTS_OF_PLACES and value is not None:
            data[field] = [[*map(moved, cells)] for cells in value]
    if isinstance(rule, rules.Diagonal):
        data["rising"] = rule.rising != swaps_diagonals
    return stored.from_data(data)

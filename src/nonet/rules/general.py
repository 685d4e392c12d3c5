"""Any restriction of single cells, and any relation on pairs."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import combinations, pairwise, product
from typing import TYPE_CHECKING, Any

from nonet.rules import relations
from nonet.rules.base import (
    EMPTY,
    Cells,
    CellsRule,
    Primitives,
    Violations,
    broken_pairs,
    check_digits,
    digit_set,
    faces_in,
    ranks_of,
    settle,
)
from nonet.rules.primitives import Allowed
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["AllowedDigits", "Pairwise"]


@dataclass(frozen=True)
class AllowedDigits(CellsRule):
    """Each cell holds one of the digits. Unlike pencilmarks, it can stand in an `Or` or on extra cells."""

    digits: Sequence[int]

    def __post_init__(self) -> None:
        settle(self, "digits", digit_set)
        super().__post_init__()

    def _clue(self) -> object:
        return ",".join(map(str, self.digits)) or "none"

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        check_digits(self, self.digits, board)

    def violations(self, board: Board) -> Violations:
        held = zip(self.cells, faces_in(board, self.cells), strict=True)
        return ([cell] for cell, digit in held if digit != EMPTY and digit not in self.digits)

    def primitives(self, board: Board) -> Primitives:
        ranks = ranks_of(board, self.digits)
        return (Allowed(cell, ranks) for cell in self.cells)

    def wording(self, board: Board) -> Wording:
        return Wording("Allowed digits", "Each marked cell holds one of the digits listed for it.")


@dataclass(frozen=True)
class Pairwise(CellsRule):
    """Each digit and the next are one of the pairs. With `all_pairs`, so are it and every later one."""

    pairs: Sequence[tuple[int, int]]
    _: KW_ONLY
    all_pairs: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "pairs", _pairs)
        settle(self, "all_pairs", bool)

    @classmethod
    def where(
        cls,
        cells: Cells,
        holds: Callable[[int, int], object],
        digits: Iterable[int],
        *,
        all_pairs: bool = False,
    ) -> Pairwise:
        """The rule whose pairs are those of the board's digits for which `holds(first, second)`."""
        return cls(cells, [(a, b) for a, b in product(digits, repeat=2) if holds(a, b)], all_pairs=all_pairs)

    def violations(self, board: Board) -> Violations:
        allowed = set(self.pairs)
        judged = combinations(self.cells, 2) if self.all_pairs else pairwise(self.cells)
        return broken_pairs(board, judged, lambda *pair: pair in allowed)

    def primitives(self, board: Board) -> Primitives:
        relation = relations.ranked(self.pairs, board.layout.digits)
        if self.all_pairs:
            return relations.all_related(self.cells, relation)
        return relations.related(pairwise(self.cells), relation)

    def wording(self, board: Board) -> Wording:
        partner = "every later one" if self.all_pairs else "the next"
        return Wording(
            "Pair line",
            f"Each digit on the line and {partner}, in that order, are one of the listed pairs.",
            "from the first cell",
        )


def _pairs(values: Iterable[Any]) -> tuple[tuple[int, int], ...]:
    return tuple(sorted({(operator.index(first), operator.index(second)) for first, second in values}))

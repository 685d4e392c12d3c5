"""Cages without repeats whose clue is not a plain total."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations, product
from math import comb
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.rules import relations
from nonet.rules.base import (
    CellsRule,
    Primitives,
    Violations,
    at_least,
    digits_in,
    faces_in,
    filled,
    linear,
    repeats,
    settle,
    sum_range,
)
from nonet.rules.counting import counted
from nonet.rules.primitives import AllDifferent, Allowed, AnyOf, DigitSet, Primitive
from nonet.rules.wording import Wording, digit_groups

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["EqualityCage", "Lunchbox", "RellikCage"]

MAX_RELLIK_SETS = 50_000


@dataclass(frozen=True)
class _CluedCage(CellsRule):
    total: int

    _cells_may_repeat = False

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "total", at_least(0))

    def _clue(self) -> object:
        return self.total


class Lunchbox(_CluedCage):
    """No digit repeats, and those listed between the smallest and the largest add up to the total."""

    _fewest_cells = 2

    def violations(self, board: Board) -> Violations:
        yield from repeats(board, self.cells)
        digits = digits_in(board, self.cells)
        low, high = (min(digits), max(digits)) if all(digits) else (1, board.size)
        if low in digits and high in digits:
            start, end = sorted((digits.index(low), digits.index(high)))
            if self.total not in sum_range(board, self.cells[start + 1 : end]):
                yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        cells, inner = self.cells, board.layout.digits[1:-1]
        yield AllDifferent(cells)
        fitting = [n for n in range(len(inner) + 1) if sum(inner[:n]) <= self.total <= sum(inner[::-1][:n])]
        crusts = [
            pair for pair in permutations(range(len(cells)), 2) if abs(pair[0] - pair[1]) - 1 in fitting
        ]
        yield AnyOf([self._with_crusts(low, high, board) for low, high in crusts])

    def _with_crusts(self, low: int, high: int, board: Board) -> list[Primitive]:
        """The rule, given the places of the smallest digit and the largest."""
        cells, size = self.cells, board.size
        others = [cell for place, cell in enumerate(cells) if place not in (low, high)]
        filling = cells[min(low, high) + 1 : max(low, high)]
        ordered = [*product([cells[low]], others), *product(others or [cells[low]], [cells[high]])]
        return [
            Allowed(cells[low], range(1, size - len(cells) + 2)),
            Allowed(cells[high], range(len(cells), size + 1)),
            *relations.related(ordered, relations.rising(size, 1, size)),
            *([linear(board, filling, self.total)] if filling else []),
        ]

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Lunchbox",
            "Digits in a lunchbox do not repeat, and those that lie between its smallest digit and its "
            "largest add up to its total.",
            "from end to end",
        )


class RellikCage(_CluedCage):
    """No digit repeats, and no choice of one or more of the digits adds up to the total."""

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        if comb(board.size, min(len(self.cells), board.size // 2)) > MAX_RELLIK_SETS:
            raise ParseError(f"{self}: its sets of digits are over the limit of {MAX_RELLIK_SETS:,}")

    def violations(self, board: Board) -> Violations:
        yield from repeats(board, self.cells)
        known = filled(board, self.cells)
        totals: set[int] = set()
        for digit in faces_in(board, known):
            totals |= {digit, *(total + digit for total in totals)}
        if self.total in totals:
            yield known

    def primitives(self, board: Board) -> Primitives:
        yield DigitSet(self.cells, _sets_avoiding(self.total, len(self.cells), board.layout.digits))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Rellik cage",
            "Digits in such a cage do not repeat, and no choice of one or more of them adds up to its total.",
        )


@lru_cache(maxsize=64)
def _sets_avoiding(total: int, count: int, digits: range) -> list[tuple[int, ...]]:
    """The sets of `count` digits with no subset of this total. Bit t of a mask marks a subset of total t."""
    growing: list[tuple[tuple[int, ...], int]] = [((), 0)]
    for _ in range(count):
        growing = [
            ((*ranks, rank), more)
            for ranks, totals in growing
            for rank in range(ranks[-1] + 1 if ranks else 1, len(digits) + 1)
            if not (more := totals | (totals | 1) << digits[rank - 1]) >> total & 1
        ]
    return [ranks for ranks, _ in growing]


class EqualityCage(CellsRule):
    """No digit repeats. Half of the digits are odd and half even, half are low and half high.

    Of an odd number of digits, the middle one is neither low nor high, and so cannot be in the cage.
    """

    _cells_may_repeat = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.cells) % 2:
            raise ParseError(f"{self} needs an even number of cells")

    def violations(self, board: Board) -> Violations:
        yield from repeats(board, self.cells)
        known = filled(board, self.cells)
        ranks = digits_in(board, known)
        odd = sum(rank % 2 for rank in ranks)
        low, high = (
            sum(2 * rank <= board.size for rank in ranks),
            sum(2 * rank > board.size + 1 for rank in ranks),
        )
        if low + high < len(known) or 2 * max(odd, len(known) - odd, low, high) > len(self.cells):
            yield known

    def primitives(self, board: Board) -> Primitives:
        size, half = board.size, len(self.cells) // 2
        low, high = range(1, size // 2 + 1), range(size - size // 2 + 1, size + 1)
        if comb(len(low), half) ** 2 <= relations.MOST_SETS:
            sets = (lows + highs for lows in combinations(low, half) for highs in combinations(high, half))
            yield DigitSet(self.cells, [ranks for ranks in sets if sum(rank % 2 for rank in ranks) == half])
            return
        yield AllDifferent(self.cells)
        yield from (counted(self.cells, ranks, [half]) for ranks in (low, high, range(1, size + 1, 2)))

    def wording(self, board: Board) -> Wording:
        digits, half = board.layout.digits, board.size // 2
        low, high = digits[:half], digits[board.size - half :]
        return Wording(
            "Equality cage",
            "Digits in such a cage do not repeat. Half of them are odd and half are even. Half are among "
            f"{digit_groups([low])} and half among {digit_groups([high])}.",
        )

"""Marks between two cells, and the rules for neighbours that have no mark."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, filterfalse
from typing import TYPE_CHECKING, Any

from nonet.errors import ParseError
from nonet.rules import geometry, relations
from nonet.rules.base import (
    CellsRule,
    Edge,
    GridRule,
    Primitives,
    Rule,
    Violations,
    at_least,
    broken_pairs,
    check_on_board,
    groups,
    settle,
)
from nonet.rules.primitives import Table
from nonet.rules.relations import Relation
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board
    from nonet.transform import Transform

__all__ = [
    "XV",
    "AntiDifference",
    "AntiRatio",
    "AntiSum",
    "AntiXV",
    "Difference",
    "GreaterThan",
    "NonConsecutive",
    "Ratio",
]


class _Mark(CellsRule):
    """A rule on exactly two cells, which need not be neighbours."""

    _cells_may_repeat = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.cells) != 2:
            raise ParseError(f"{self} needs 2 cells, not {len(self.cells)}")

    @abstractmethod
    def _is_fine(self, first: int, second: int) -> bool: ...

    def violations(self, board: Board) -> Violations:
        return broken_pairs(board, [(self.cells[0], self.cells[1])], self._is_fine)


@dataclass(frozen=True)
class Difference(_Mark):
    """A white Kropki dot: the two digits differ by exactly this much."""

    difference: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "difference", at_least(0))

    def _clue(self) -> object:
        return self.difference

    def _is_fine(self, first: int, second: int) -> bool:
        return abs(first - second) == self.difference

    def primitives(self, board: Board) -> Primitives:
        yield Table(self.cells, relations.apart(board.size, self.difference, self.difference))

    def wording(self, board: Board) -> Wording:
        if self.difference != 1:
            return Wording(
                "Numbered white dot", "Two digits joined by a white dot differ by the number on it."
            )
        return Wording(
            "White dot",
            f"Two digits joined by a white dot are consecutive.{_unmarked(board, NonConsecutive)}",
        )


@dataclass(frozen=True)
class Ratio(_Mark):
    """A black Kropki dot: one digit is the other times the ratio."""

    ratio: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "ratio", at_least(1))

    def _clue(self) -> object:
        return self.ratio

    def _is_fine(self, first: int, second: int) -> bool:
        return max(first, second) == self.ratio * min(first, second)

    def primitives(self, board: Board) -> Primitives:
        yield Table(self.cells, relations.in_ratio(board.layout.digits, self.ratio))

    def wording(self, board: Board) -> Wording:
        if self.ratio != 2:
            return Wording(
                "Numbered black dot",
                "Of two digits joined by a black dot, one is the other times the number on it.",
            )
        return Wording(
            "Black dot",
            f"Of two digits joined by a black dot, one is double the other.{_unmarked(board, AntiRatio)}",
        )


@dataclass(frozen=True)
class XV(_Mark):
    """The two digits add up to 10 (an X) or 5 (a V)."""

    total: int

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "total", operator.index)
        if self.total not in (5, 10):
            raise ParseError(f"{self}: the total is 10 for an X or 5 for a V; Sum takes any other")

    def _clue(self) -> object:
        return self.total

    def _is_fine(self, first: int, second: int) -> bool:
        return first + second == self.total

    def primitives(self, board: Board) -> Primitives:
        yield Table(self.cells, relations.totalling(board.layout.digits, self.total))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "X or V",
            "Two digits joined by an X add up to 10, and two joined by a V add up to "
            f"5.{_unmarked(board, AntiXV)}",
        )


class GreaterThan(_Mark):
    """The first digit is greater than the second."""

    def _is_fine(self, first: int, second: int) -> bool:
        return first > second

    def primitives(self, board: Board) -> Primitives:
        yield Table(self.cells[::-1], relations.rising(board.size, 1, board.size))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Greater-than sign", "A sign between two cells points at the smaller digit.", "larger first"
        )


_EXEMPTING_MARKS: dict[str, tuple[type[_Mark], ...]] = {
    "a white dot": (Difference,),
    "a black dot": (Ratio,),
    "a dot": (Difference, Ratio),
    "an X or a V": (XV,),
}


def _unmarked(board: Board, negative: type[Rule]) -> str:
    """Players are used to both conventions, so they are told if the lack of a mark means nothing."""
    is_told = any(isinstance(rule, negative) for rule in board.rules)
    return "" if is_told else " Not every such pair need be marked."


def _edges(pairs: Iterable[Any]) -> tuple[Edge, ...]:
    """Each pair once, in reading order, so that equal rules compare equal."""
    return tuple(sorted({(first, second) for first, second in map(sorted, groups(pairs))}))


@dataclass(frozen=True)
class _Negative(GridRule):
    """Something that neighbours must not do, but for the `exempt` pairs of them."""

    _: KW_ONLY
    exempt: Sequence[Edge] = ()

    def __post_init__(self) -> None:
        settle(self, "exempt", _edges)

    def is_global_rule(self) -> bool:
        return not self.exempt

    def check_fits(self, board: Board) -> None:
        check_on_board(self, chain(*self.exempt), board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return replace(self, exempt=_edges(map(transform.moved, self.exempt)))

    @abstractmethod
    def _is_fine(self, first: int, second: int) -> bool: ...

    @abstractmethod
    def _forbidden(self, digits: range) -> Relation: ...

    def _never(self, name: str, digits: str, board: Board) -> Wording:
        sentence = f"Cells that share a side never hold {digits}"
        for mark, kinds in _EXEMPTING_MARKS.items() if self.exempt else ():
            if geometry.edges(rule.cells for rule in board.rules if isinstance(rule, kinds)) == [
                *self.exempt
            ]:
                return Wording(name, f"{sentence}, unless {mark} joins them.", is_whole=True)
        return Wording(name, f"{sentence}{', but for the exempt pairs' if self.exempt else ''}.")

    def _pairs(self, board: Board) -> list[Edge]:
        exempt = set(self.exempt)
        return [
            pair for pair in geometry.pairs_apart(board.layout.base, geometry.SIDEWAYS) if pair not in exempt
        ]

    def violations(self, board: Board) -> Violations:
        broken = geometry.broken_pairs_apart(board, geometry.SIDEWAYS, self._is_fine)
        return filterfalse(set(self.exempt).__contains__, broken)

    def primitives(self, board: Board) -> Primitives:
        allowed = relations.anything_but(board.size, self._forbidden(board.layout.digits))
        return relations.related(self._pairs(board), allowed)


class NonConsecutive(_Negative):
    """Neighbours do not differ by 1, but for the `exempt` pairs."""

    def _is_fine(self, first: int, second: int) -> bool:
        return abs(first - second) != 1

    def _forbidden(self, digits: range) -> Relation:
        return relations.apart(len(digits), 1, 1)

    def wording(self, board: Board) -> Wording:
        return self._never("Non-consecutive", "consecutive digits", board)


@dataclass(frozen=True)
class AntiRatio(_Negative):
    """Neighbours are not in this ratio, but for the `exempt` pairs."""

    ratio: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "ratio", at_least(1))

    def _is_fine(self, first: int, second: int) -> bool:
        return max(first, second) != self.ratio * min(first, second)

    def _forbidden(self, digits: range) -> Relation:
        return relations.in_ratio(digits, self.ratio)

    def __str__(self) -> str:
        return f"anti ratio {self.ratio}"

    def wording(self, board: Board) -> Wording:
        times = "double" if self.ratio == 2 else f"{self.ratio} times"
        return self._never("Anti-ratio", f"two digits of which one is {times} the other", board)


class AntiXV(_Negative):
    """Neighbours do not add up to 5 or 10, but for the `exempt` pairs."""

    def _is_fine(self, first: int, second: int) -> bool:
        return first + second not in (5, 10)

    def _forbidden(self, digits: range) -> Relation:
        return relations.totalling(digits, 5, 10)

    def wording(self, board: Board) -> Wording:
        return self._never("Anti-XV", "digits that add up to 5 or 10", board)


@dataclass(frozen=True)
class AntiDifference(_Negative):
    """Neighbours do not differ by exactly this much, but for the `exempt` pairs."""

    difference: int

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "difference", at_least(0))

    def _is_fine(self, first: int, second: int) -> bool:
        return abs(first - second) != self.difference

    def _forbidden(self, digits: range) -> Relation:
        return relations.apart(len(digits), self.difference, self.difference)

    def __str__(self) -> str:
        return f"anti difference {self.difference}"

    def wording(self, board: Board) -> Wording:
        return self._never("Anti-difference", f"digits that differ by {self.difference}", board)


@dataclass(frozen=True)
class AntiSum(_Negative):
    """Neighbours do not add up to this total, but for the `exempt` pairs."""

    total: int

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "total", at_least(0))

    def _is_fine(self, first: int, second: int) -> bool:
        return first + second != self.total

    def _forbidden(self, digits: range) -> Relation:
        return relations.totalling(digits, self.total)

    def __str__(self) -> str:
        return f"anti sum {self.total}"

    def wording(self, board: Board) -> Wording:
        return self._never("Anti-sum", f"digits that add up to {self.total}", board)

"""Clues that stand outside the grid. Each lists the cells it looks along, nearest first."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.layout import Position
from nonet.rules.base import (
    CellsRule,
    Primitives,
    Violations,
    at_least,
    check_square,
    digits_in,
    filled,
    settle,
    sum_range,
)
from nonet.rules.geometry import crosses_board
from nonet.rules.primitives import Allowed, Automaton, If, Linear

if TYPE_CHECKING:
    from nonet.board import Board

STRAIGHT = ((0, 1), (0, -1), (1, 0), (-1, 0))
SLANTED = ((1, 1), (1, -1), (-1, 1), (-1, -1))

_LARGEST_SANDWICH_BY_CASES = 16
"""A sum for each place of the crusts propagates best, but their number grows with the size squared."""
_LARGEST_READ_AS_SETS = 9
"""Up to here an automaton can afford to remember which digits it has added, and so knows that they differ."""


class _OutsideClue(CellsRule):
    _steps: tuple[Position, ...] = STRAIGHT
    _line_name = "row or column"

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        if not crosses_board(self.cells, self._steps, board.layout):
            raise ParseError(f"{self}: the cells must be a whole {self._line_name}, in order")
        if self._steps == STRAIGHT:
            check_square(self, board)


@dataclass(frozen=True)
class _OutsideTotal(_OutsideClue):
    total: int

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "total", at_least(0))

    def _clue(self) -> object:
        return self.total


class LittleKiller(_OutsideTotal):
    """The digits on a diagonal, which may repeat, add up to the total."""

    _steps = SLANTED
    _line_name = "diagonal"

    def violations(self, board: Board) -> Violations:
        if self.total not in sum_range(board, self.cells):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        yield Linear(self.cells, self.total)


class XSum(_OutsideTotal):
    """If the nearest digit is X, the nearest X digits add up to the total."""

    def violations(self, board: Board) -> Violations:
        counted = self.cells[: board[self.cells[0]]]
        if counted and self.total not in sum_range(board, counted):
            yield filled(board, counted)

    def primitives(self, board: Board) -> Primitives:
        for count in range(1, board.size + 1):
            yield If([Allowed(self.cells[0], [count])], Linear(self.cells[1:count], self.total - count))

    def compact_primitives(self, board: Board) -> Primitives:
        yield _x_sum_reader(self.total, board.size <= _LARGEST_READ_AS_SETS)._replace(cells=self.cells)


@lru_cache(maxsize=128)
def _x_sum_reader(total: int, as_sets: bool) -> Automaton:
    """A state is the cells still to count, what they must add up to, and perhaps the digits used."""

    def step(state: tuple[int, int, int], digit: int) -> tuple[int, int, int] | None:
        cells, missing, used = state if state != (-1, 0, 0) else (digit, total, 0)
        if not cells:
            return state
        if used >> digit & 1 or digit > missing or (cells == 1) != (digit == missing):
            return None
        return cells - 1, missing - digit, used | as_sets << digit if cells > 1 else 0

    return Automaton((), (-1, 0, 0), step, lambda state: state == (0, 0, 0))


class Sandwich(_OutsideTotal):
    """The digits between the 1 and the highest digit add up to the total, which may be 0."""

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        if board.size == 1:
            raise ParseError(f"{self} needs two different digits")

    def violations(self, board: Board) -> Violations:
        digits = digits_in(board, self.cells)
        if 1 in digits and board.size in digits:
            start, end = sorted((digits.index(1), digits.index(board.size)))
            if self.total not in sum_range(board, self.cells[start + 1 : end]):
                yield filled(board, self.cells[start : end + 1])

    def primitives(self, board: Board) -> Primitives:
        crusts = (1, board.size)
        if board.size > _LARGEST_SANDWICH_BY_CASES:
            yield _sandwich_reader(crusts, self.total, False)._replace(cells=self.cells)
            return
        for start, end in combinations(range(board.size), 2):
            conditions = [Allowed(self.cells[start], crusts), Allowed(self.cells[end], crusts)]
            yield If(conditions, Linear(self.cells[start + 1 : end], self.total))

    def compact_primitives(self, board: Board) -> Primitives:
        reader = _sandwich_reader((1, board.size), self.total, board.size <= _LARGEST_READ_AS_SETS)
        yield reader._replace(cells=self.cells)


@lru_cache(maxsize=128)
def _sandwich_reader(crusts: tuple[int, int], total: int, as_sets: bool) -> Automaton:
    """Between the crusts, a state is the total so far and perhaps the digits used."""

    def step(state: str | tuple[int, int], digit: int) -> str | tuple[int, int] | None:
        if isinstance(state, str):
            return state if digit not in crusts else (0, as_sets << digit) if state == "before" else None
        so_far, used = state
        if used >> digit & 1:
            return None
        if digit in crusts:
            return "after" if so_far == total else None
        return (so_far + digit, used | as_sets << digit) if so_far + digit <= total else None

    return Automaton((), "before", step, lambda state: state == "after")


@dataclass(frozen=True)
class Skyscraper(_OutsideClue):
    """This many digits are higher than all before them."""

    visible: int

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "visible", at_least(0))

    def _clue(self) -> object:
        return self.visible

    def violations(self, board: Board) -> Violations:
        digits = digits_in(board, self.cells)
        size, surely, perhaps, highest, has_gap = board.size, 0, 0, 0, False
        for digit in digits:
            if (digit or size) > highest:
                is_sure = digit == size or (digit > 0 and not has_gap)
                surely, perhaps, highest = surely + is_sure, perhaps + (not is_sure), max(highest, digit)
            has_gap = has_gap or not digit
        if not surely <= self.visible <= surely + perhaps:
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        yield _skyline_reader(self.visible)._replace(cells=self.cells)


@lru_cache(maxsize=32)
def _skyline_reader(visible: int) -> Automaton:
    def step(state: tuple[int, int, int], digit: int) -> tuple[int, int, int] | None:
        read, highest, seen = state
        if digit > highest:
            return (read + 1, digit, seen + 1) if seen < visible else None
        # The digits of a line differ, so only `highest` of them fit at or below `highest`.
        return (read + 1, highest, seen) if digit < highest > read else None

    return Automaton((), (0, 0, 0), step, lambda state: state[2] == visible)

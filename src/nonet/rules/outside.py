"""Clues that stand outside the grid. Each lists the cells it looks along, nearest first."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, takewhile
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.layout import Position
from nonet.rules.base import (
    EMPTY,
    CellsRule,
    Primitives,
    Violations,
    at_least,
    check_digits,
    check_rectangle,
    digits_in,
    face_shift,
    faces_in,
    filled,
    linear,
    settle,
    share_a_house,
    sum_range,
)
from nonet.rules.cages import Lunchbox
from nonet.rules.cells import index_reader
from nonet.rules.geometry import crosses_board
from nonet.rules.primitives import Allowed, Automaton, If
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["HiddenSkyscraper", "LittleKiller", "NumberedRoom", "Sandwich", "Skyscraper", "XSum"]

STRAIGHT = ((0, 1), (0, -1), (1, 0), (-1, 0))
SLANTED = ((1, 1), (1, -1), (-1, 1), (-1, -1))

_LARGEST_SANDWICH_BY_CASES = 16
"""A sum for each place of the crusts propagates best, but their number grows with the size squared."""
_LARGEST_READ_AS_SETS = 9
"""The largest size at which an automaton can afford to remember the digits used, and so keep them apart."""


class OutsideClue(CellsRule):
    _steps: tuple[Position, ...] = STRAIGHT + SLANTED
    _line_name = "row or column, or a diagonal"

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        if not crosses_board(self.cells, self._steps, board.layout.grid):
            raise ParseError(f"{self}: the cells must be a whole {self._line_name}, in order")
        if self._steps != SLANTED:
            check_rectangle(self, board)


@dataclass(frozen=True)
class _OutsideTotal(OutsideClue):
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
        yield linear(board, self.cells, self.total)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Little killer",
            "A number with an arrow outside the grid is the total of the diagonal that it points along. "
            "Digits may repeat there, if the other rules allow it.",
            "nearest first",
        )


class XSum(_OutsideTotal):
    """If the nearest digit is X, there are X digits or more, and the nearest X add up to the total."""

    def violations(self, board: Board) -> Violations:
        [count] = faces_in(board, self.cells[:1])
        counted = self.cells[:count]
        if count != EMPTY and (count > len(counted) or self.total not in sum_range(board, counted)):
            yield filled(board, counted or self.cells[:1])

    def primitives(self, board: Board) -> Primitives:
        first, length = self.cells[0], len(self.cells)
        for rank, count in enumerate(board.layout.digits, 1):
            rest = linear(board, self.cells[1 : count or 1], self.total - count)
            yield If([Allowed(first, [rank])], rest if count <= length else Allowed(first, ()))

    def compact_primitives(self, board: Board) -> Primitives:
        as_sets = board.size <= _LARGEST_READ_AS_SETS and share_a_house(board, self.cells)
        yield _x_sum_reader(self.total, as_sets, face_shift(board))._replace(cells=self.cells)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "X-sum",
            "An X-sum outside the grid is the total of the first X digits in its line, where X is the "
            "digit nearest to it.",
            "nearest first",
        )


@lru_cache(maxsize=128)
def _x_sum_reader(total: int, as_sets: bool, shift: int) -> Automaton:
    """A state is the cells still to count, what they must add up to, and perhaps the digits used."""

    def step(state: tuple[int, int, int], rank: int) -> tuple[int, int, int] | None:
        digit = rank + shift
        cells, missing, used = state if state != (-1, 0, 0) else (digit, total, 0)
        if not cells:
            return 0, missing, 0
        if used >> digit & 1 or digit > missing or (cells == 1 and digit != missing):
            return None
        return cells - 1, missing - digit, used | as_sets << digit if cells > 1 else 0

    return Automaton((), (-1, 0, 0), step, lambda state: state == (0, 0, 0))


class Sandwich(_OutsideTotal):
    """The digits between the line's smallest and largest add up to the total, which may be 0."""

    _steps = STRAIGHT
    _line_name = "row or column"

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        if len(self.cells) == 1:
            raise ParseError(f"{self} needs two different digits")
        if not share_a_house(board, self.cells):
            raise ParseError(f"{self} needs a line without repeats")

    def violations(self, board: Board) -> Violations:
        digits = digits_in(board, self.cells)
        low, high = (min(digits), max(digits)) if all(digits) else (1, board.size)
        if low in digits and high in digits:
            start, end = sorted((digits.index(low), digits.index(high)))
            if self.total not in sum_range(board, self.cells[start + 1 : end]):
                yield filled(board, self.cells[start : end + 1])

    def primitives(self, board: Board) -> Primitives:
        crusts = (1, board.size)
        if len(self.cells) < board.size or board.size > _LARGEST_SANDWICH_BY_CASES:
            yield from Sandwich.compact_primitives(self, board)
            return
        for start, end in combinations(range(board.size), 2):
            conditions = [Allowed(self.cells[start], crusts), Allowed(self.cells[end], crusts)]
            yield If(conditions, linear(board, self.cells[start + 1 : end], self.total))

    def compact_primitives(self, board: Board) -> Primitives:
        if len(self.cells) < board.size:
            yield from Lunchbox(self.cells, self.total).primitives(board)
            return
        as_sets = board.size <= _LARGEST_READ_AS_SETS
        yield _sandwich_reader((1, board.size), self.total, as_sets, face_shift(board))._replace(
            cells=self.cells
        )

    def wording(self, board: Board) -> Wording:
        digits, is_full = board.layout.digits, len(self.cells) == board.size
        crusts = f"the {digits[0]} and the {digits[-1]}" if is_full else "the smallest digit and the largest"
        return Wording(
            "Sandwich",
            f"A sandwich clue outside the grid is the total of the digits that lie between {crusts} in its "
            "row or column.",
            "nearest first",
        )


@lru_cache(maxsize=128)
def _sandwich_reader(crusts: tuple[int, int], total: int, as_sets: bool, shift: int) -> Automaton:
    """Between the crusts, a state is the total so far and perhaps the digits used."""

    def step(state: str | tuple[int, int], rank: int) -> str | tuple[int, int] | None:
        if isinstance(state, str):
            return state if rank not in crusts else (0, as_sets << rank) if state == "before" else None
        so_far, used = state
        if used >> rank & 1:
            return None
        if rank in crusts:
            return "after" if so_far == total else None
        so_far += rank + shift
        return (so_far, used | as_sets << rank) if so_far <= total else None

    return Automaton((), "before", step, lambda state: state == "after")


@dataclass(frozen=True)
class Skyscraper(OutsideClue):
    """This many digits are higher than all before them. A 0 is never seen."""

    visible: int

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "visible", at_least(0))

    def _clue(self) -> object:
        return self.visible

    def violations(self, board: Board) -> Violations:
        digits = digits_in(board, self.cells)
        size, surely, perhaps, highest, has_gap = board.size, 0, 0, board.layout.rank_of(0), False
        for digit in digits:
            if (digit or size) > highest:
                is_sure = digit == size or (digit > 0 and not has_gap)
                surely, perhaps, highest = surely + is_sure, perhaps + (not is_sure), max(highest, digit)
            has_gap = has_gap or not digit
        if not surely <= self.visible <= surely + perhaps:
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        reader = _skyline_reader(self.visible, share_a_house(board, self.cells), face_shift(board))
        yield reader._replace(cells=self.cells)

    def wording(self, board: Board) -> Wording:
        zero = "" if board.layout.lowest_digit else " A 0 is never seen."
        return Wording(
            "Skyscraper",
            "Digits are the heights of buildings, and a building hides those behind it that are no "
            f"taller. A skyscraper clue outside the grid tells how many are seen from there.{zero}",
            "nearest first",
        )


@lru_cache(maxsize=32)
def _skyline_reader(visible: int, are_distinct: bool, shift: int) -> Automaton:
    def step(state: tuple[int, int, int], rank: int) -> tuple[int, int, int] | None:
        read, highest, seen = state
        if rank > highest:
            return (read + 1, rank, seen + (rank + shift > 0)) if seen < visible or not rank + shift else None
        # Without repeats, no more than `highest` cells can hold digits up to `highest`.
        return (read + 1, highest, seen) if rank < highest > read or not are_distinct else None

    return Automaton((), (0, 0, 0), step, lambda state: state[2] == visible)


@dataclass(frozen=True)
class _OutsideDigit(OutsideClue):
    digit: int

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "digit", at_least(0))

    def _clue(self) -> object:
        return self.digit

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        check_digits(self, [self.digit], board)


class NumberedRoom(_OutsideDigit):
    """If the nearest digit is k, cell number k holds this digit."""

    def violations(self, board: Board) -> Violations:
        digits = faces_in(board, self.cells)
        if (place := digits[0]) == 0 or place > len(digits):
            yield self.cells[:1]
        elif place != EMPTY and digits[place - 1] not in (EMPTY, self.digit):
            yield filled(board, [self.cells[0], self.cells[place - 1]])

    def primitives(self, board: Board) -> Primitives:
        yield index_reader(1, self.digit, face_shift(board))._replace(cells=self.cells)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Numbered room",
            "A numbered room clue outside the grid is the digit in the Nth cell of its line, where N is "
            "the digit nearest to it.",
            "nearest first",
        )


class HiddenSkyscraper(_OutsideDigit):
    """This digit is the first that is smaller than an earlier one."""

    def violations(self, board: Board) -> Violations:
        digits = [*takewhile(EMPTY.__ne__, faces_in(board, self.cells))]
        hidden = next((place for place in range(1, len(digits)) if digits[place] < digits[place - 1]), None)
        if hidden is None and len(digits) == len(self.cells):
            yield self.cells
        elif hidden is not None and digits[hidden] != self.digit:
            yield self.cells[: hidden + 1]

    def primitives(self, board: Board) -> Primitives:
        reader = _first_hidden_reader(board.layout.rank_of(self.digit), share_a_house(board, self.cells))
        yield reader._replace(cells=self.cells)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Hidden skyscraper",
            "A hidden skyscraper clue outside the grid is the first digit in its line that is smaller "
            "than an earlier one.",
            "nearest first",
        )


@lru_cache(maxsize=32)
def _first_hidden_reader(hidden: int, are_distinct: bool) -> Automaton:
    """A state is the highest digit so far, or -1 once the hidden one has come."""

    def step(highest: int, rank: int) -> int | None:
        if rank < highest:
            return -1 if rank == hidden else None
        return None if are_distinct and rank in (hidden, highest) else -1 if highest < 0 else rank

    return Automaton((), 0, step, lambda highest: highest < 0)

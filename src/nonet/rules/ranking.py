"""Full rank: the rows and columns of a square, read from both ends as numbers and sorted."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import chain, combinations, product
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.layout import Position
from nonet.rules.base import (
    Cells,
    GridRule,
    Primitives,
    Rule,
    Violations,
    at_least,
    check_rectangle,
    digits_in,
    filled,
    settle,
)
from nonet.rules.outside import STRAIGHT, OutsideClue
from nonet.rules.primitives import Allowed, AnyOf, Automaton
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["FullRank", "NoRankTies"]

_AS_NUMBERS = "Read each row and column as a number, from both of its ends."


@dataclass(frozen=True)
class FullRank(OutsideClue):
    """Exactly `rank` - 1 of the numbers are smaller than this one. Unless `ties`, none equals it."""

    rank: int
    _: KW_ONLY
    ties: bool = False

    _steps = STRAIGHT
    _line_name = "row or column"

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "rank", at_least(1))
        settle(self, "ties", bool)

    def _clue(self) -> object:
        return self.rank

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        _check_latin_square(self, board)

    def violations(self, board: Board) -> Violations:
        own, lines = digits_in(board, self.cells), [*chain(*_sides(board.size))]
        lines.remove(tuple(self.cells))
        orders = [_order(digits_in(board, line), own) for line in lines]
        fits = orders.count("smaller") < self.rank <= orders.count("smaller") + orders.count("open") + 1
        if not fits or ("equal" in orders and not self.ties):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        # One number on each side starts with each digit. So the rank gives the first digit, and how many of
        # the three other numbers that start with it are smaller.
        below, smaller_count = divmod(self.rank - 1, 4)
        first, sides = [below + 1], [*_sides(board.size)]
        sides.remove(next(side for side in sides if self.cells in side))
        yield Allowed(self.cells[0], first)

        def rival(side: Sequence[Cells], is_smaller: bool) -> AnyOf:
            step, accepts = (
                (_fall, "settled".__eq__) if is_smaller else (_rise, bool if self.ties else "settled".__eq__)
            )
            return AnyOf(
                [
                    [
                        Allowed(line[0], first),
                        Automaton(_interleaved(self.cells[1:], line[1:]), "level", step, accepts),
                    ]
                    for line in side
                ]
            )

        options = [
            [rival(side, number in smaller) for number, side in enumerate(sides)]
            for smaller in combinations(range(3), smaller_count)
        ]
        yield from options[0] if len(options) == 1 else [AnyOf(options)]

    def wording(self, board: Board) -> Wording:
        ties = "Equal numbers share the lower rank." if self.ties else "No other number equals it."
        return Wording(
            "Full rank",
            f"{_AS_NUMBERS} A rank outside the grid tells where the number read from there comes, with 1 "
            f"for the smallest. {ties}",
            "nearest first",
        )


class NoRankTies(GridRule):
    """No two of the numbers are equal."""

    def check_fits(self, board: Board) -> None:
        _check_latin_square(self, board)

    def violations(self, board: Board) -> Violations:
        lines_with: defaultdict[tuple[int, ...], list[Cells]] = defaultdict(list)
        for line in chain(*_sides(board.size)):
            lines_with[tuple(digits_in(board, line))].append(line)
        tied = (lines for digits, lines in lines_with.items() if all(digits) and len(lines) > 1)
        return iter(dict.fromkeys(tuple(sorted({*chain(*lines)})) for lines in tied))

    def primitives(self, board: Board) -> Primitives:
        # Equal lines are also equal from their other ends, so four of the six pairs of sides are enough.
        left, right, top, bottom = _sides(board.size)
        for lines in chain(product(left, right + top + bottom), product(top, bottom)):
            yield Automaton(_interleaved(*lines), "level", _differ, "settled".__eq__)

    def wording(self, board: Board) -> Wording:
        return Wording("No rank ties", f"{_AS_NUMBERS} No two of these numbers are equal.")


def _check_latin_square(rule: Rule, board: Board) -> None:
    grid = board.layout.grid
    check_rectangle(rule, board)
    if not grid.height == grid.width == board.size or not any(house.kind == "row" for house in grid.houses):
        raise ParseError(f"{rule} needs a square grid whose rows and columns hold every digit")


@lru_cache(maxsize=4)
def _sides(size: int) -> tuple[list[Cells], ...]:
    """The lines as seen from the left, the right, the top and the bottom."""
    rows: list[Cells] = [tuple((row, column) for column in range(size)) for row in range(size)]
    columns: list[Cells] = [*zip(*rows, strict=True)]
    return rows, [row[::-1] for row in rows], columns, [column[::-1] for column in columns]


def _order(digits: Sequence[int], other: Sequence[int]) -> str:
    for own, rival in zip(digits, other, strict=True):
        if not own or not rival:
            return "open"
        if own != rival:
            return "smaller" if own < rival else "larger"
    return "equal"


def _interleaved(first: Cells, second: Cells) -> list[Position]:
    return [*chain(*zip(first, second, strict=True))]


def _comparer(settles: Callable[[int, int], bool]) -> Callable[[str | int, int], str | int | None]:
    """Compares two lines, whose digits it reads alternately. In between, the state is the digit read."""

    def step(state: str | int, digit: int) -> str | int | None:
        if isinstance(state, str):
            return digit if state == "level" else state
        return "level" if state == digit else "settled" if settles(state, digit) else None

    return step


_rise, _fall, _differ = map(_comparer, (operator.lt, operator.gt, operator.ne))

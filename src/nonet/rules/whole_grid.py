"""Named rules that bind the whole grid."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, product
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.layout import Layout, Position, cell_name
from nonet.rules import relations
from nonet.rules.base import (
    EMPTY,
    Cells,
    GridRule,
    Primitives,
    Rule,
    Violations,
    check_digits,
    digit_sets,
    faces_in,
    filled,
    repeats,
    settle,
)
from nonet.rules.geometry import steps_apart
from nonet.rules.primitives import AllDifferent, Allowed, AnyOf, Automaton, DigitSet, If, Table
from nonet.rules.wording import Wording, digit_groups, joined

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["AntiTaxicab", "Doppelganger", "DutchFlatmates", "GlobalEntropy"]


@dataclass(frozen=True)
class GlobalEntropy(GridRule):
    """Every 2x2 square holds a digit of each of the groups."""

    groups: Sequence[Sequence[int]] = ((1, 2, 3), (4, 5, 6), (7, 8, 9))

    def __post_init__(self) -> None:
        settle(self, "groups", digit_sets)

    def check_fits(self, board: Board) -> None:
        check_digits(self, chain(*self.groups), board)

    def violations(self, board: Board) -> Violations:
        groups = [set(group) for group in self.groups]
        are_disjoint = len({*chain(*groups)}) == sum(map(len, groups))
        for square in _squares(board.layout.grid):
            digits = faces_in(board, square)
            missing, empty = sum(group.isdisjoint(digits) for group in groups), digits.count(EMPTY)
            if missing > empty and (are_disjoint or not empty):
                yield filled(board, square)

    def primitives(self, board: Board) -> Primitives:
        numbered = [*enumerate(self.groups)]
        bits = [sum(1 << at for at, group in numbered if digit in group) for digit in board.layout.digits]

        def step(missing: int, rank: int) -> int:
            return missing & ~bits[rank - 1]

        every_group = (1 << len(self.groups)) - 1
        return (Automaton(square, every_group, step, operator.not_) for square in _squares(board.layout.grid))

    def __str__(self) -> str:
        return f"global entropy {'/'.join(','.join(map(str, group)) for group in self.groups)}"

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Global entropy",
            f"Every 2x2 square holds a digit from each of the groups {digit_groups(self.groups)}.",
        )


@lru_cache(maxsize=8)
def _squares(grid: Layout) -> list[Cells]:
    squares = ([*product((row, row + 1), (column, column + 1))] for row, column in grid.positions)
    return [square for square in squares if all(map(grid.__contains__, square))]


class DutchFlatmates(GridRule):
    """Every middle digit has the lowest just above it or the highest just below: a 5 needs a 1 or a 9."""

    transformed = Rule.transformed

    def violations(self, board: Board) -> Violations:
        grid = board.layout.grid
        for row, column in grid.positions:
            if board[row, column] == (board.size + 1) // 2:
                mates = {(row - 1, column): 1, (row + 1, column): board.size}
                if not any(cell in grid and board[cell] in (0, rank) for cell, rank in mates.items()):
                    yield sorted([(row, column), *filter(grid.__contains__, mates)])

    def primitives(self, board: Board) -> Primitives:
        grid, size = board.layout.grid, board.size
        for cell in grid.positions:
            above, below = (cell[0] - 1, cell[1]), (cell[0] + 1, cell[1])
            conditions = [Allowed(cell, [(size + 1) // 2])]
            conditions += [Allowed(above, range(2, size + 1))] if above in grid else []
            yield If(conditions, Allowed(below, [size]) if below in grid else Allowed(cell, ()))

    def wording(self, board: Board) -> Wording:
        digits = board.layout.digits
        middle = digits[(board.size - 1) // 2]
        return Wording(
            "Dutch flatmates",
            f"Every {middle} has a {digits[0]} just above it or a {digits[-1]} just below it, or both.",
        )


class AntiTaxicab(GridRule):
    """Two cells that hold d are never exactly d steps apart, across and down."""

    def violations(self, board: Board) -> Violations:
        cells = board.layout.grid.positions
        holders = defaultdict(list)
        for cell, digit in zip(cells, faces_in(board, cells), strict=True):
            holders[digit].append(cell)
        for digit, places in holders.items():
            yield from (pair for pair in combinations(places, 2) if steps_apart(*pair) == digit)

    def primitives(self, board: Board) -> Primitives:
        grid = board.layout.grid
        not_both = {
            digit: relations.anything_but(board.size, frozenset([(rank, rank)]))
            for rank, digit in enumerate(grid.digits, 1)
        }
        for (first, cell), (second, other) in combinations(enumerate(grid.positions), 2):
            if (steps := steps_apart(cell, other)) in not_both and second not in grid.peers[first]:
                yield Table((cell, other), not_both[steps])

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Anti-taxicab",
            "Two cells that hold the same digit are never exactly that many steps apart, counting steps "
            "along rows and columns.",
        )


@dataclass(frozen=True)
class Doppelganger(Rule):
    """On an NxN grid with the digits 0 to N, each row, column and box has a 0 and so lacks one other digit.

    No two rows lack the same digit, nor two columns, nor two boxes. At a 0, its row, column and box lack
    different digits. Those digits are in extra cells, which `missing_cells(layout)` lists.
    """

    @staticmethod
    def missing_cells(layout: Layout) -> dict[str, list[Position]]:
        """For `row`, `column` and `box`, the cell for each one's missing digit, to the right of the grid."""
        side = layout.grid.width
        left = 2 * side + 4  # Clear of the labels of a chaos construction.
        boxes = [divmod(number, layout.box[0]) for number in range(len(layout.grid.boxes))]
        return {
            "row": [(0, left + number) for number in range(side)],
            "column": [(2, left + number) for number in range(side)],
            "box": [(row, left + side + 2 + column) for row, column in boxes],
        }

    def allows_zero(self) -> bool:
        return True

    def extra_cells(self, grid: Layout) -> Iterable[Position]:
        return chain(*self.missing_cells(grid).values())

    def check_fits(self, board: Board) -> None:
        grid, side = board.layout.grid, board.size - 1
        lengths = [len(house.indices) for house in grid.houses if house.kind != "region"]
        is_square = not grid.lowest_digit and grid.height == grid.width == side
        if not is_square or lengths not in ([side] * 2 * side, [side] * 3 * side):
            raise ParseError(f"{self} needs an NxN grid with the digits 0 to N, and any boxes of N cells")

    def violations(self, board: Board) -> Violations:
        for cells in self._groups(board):
            yield from repeats(board, cells)
        for missing in self.missing_cells(board.layout).values():
            yield from ([cell] for cell in missing if faces_in(board, [cell]) == [0])
        for cell, missing in self._missing_around(board).items():
            if faces_in(board, [cell]) == [0]:
                yield from ([cell, *alike] for alike in repeats(board, missing))

    def primitives(self, board: Board) -> Primitives:
        yield from map(AllDifferent, self._groups(board))
        nonzero = range(2, board.size + 1)
        for missing in filter(None, self.missing_cells(board.layout).values()):
            yield DigitSet(missing, [nonzero])
        for cell, missing in self._missing_around(board).items():
            yield AnyOf([[Allowed(cell, nonzero)], [AllDifferent(missing)]])

    def _houses(self, board: Board) -> Iterator[tuple[Cells, Position]]:
        """Each row, column and box, with the cell for its missing digit."""
        grid = board.layout.grid
        for kind, missing in self.missing_cells(grid).items():
            houses = (house.indices for house in grid.houses if house.kind == kind)
            yield from zip(
                ([grid.positions[index] for index in house] for house in houses), missing, strict=True
            )

    def _groups(self, board: Board) -> list[Cells]:
        completed: list[Cells] = [[*cells, missing] for cells, missing in self._houses(board)]
        return [*completed, *filter(None, self.missing_cells(board.layout).values())]

    def _missing_around(self, board: Board) -> dict[Position, list[Position]]:
        around = defaultdict(list)
        for cells, missing in self._houses(board):
            for cell in cells:
                around[cell].append(missing)
        return around

    def wording(self, board: Board) -> Wording:
        lists = self.missing_cells(board.layout).items()
        hidden = joined(f"each {kind} ({' '.join(map(cell_name, cells))})" for kind, cells in lists if cells)
        return Wording(
            "Doppelganger",
            "Each row, column and box holds a 0, and so lacks one other digit. No two rows lack the same "
            "digit, nor two columns, nor two boxes. The row, column and box of a 0 all lack different "
            "digits.",
            f"with hidden cells for the digit that is lacking in {hidden}",
            is_whole=True,
        )

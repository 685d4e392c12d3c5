"""The readable reference: depth-first search over bitmask sets, most constrained cell first."""

from __future__ import annotations

import platform
from collections.abc import Iterator

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.masks import mask_digits, mask_of
from nonet.solvers.protocol import Backend, Stats

Move = tuple[int, int]
"""A cell's index, and a digit for it."""


class BacktrackBackend(Backend):
    name = "backtrack"
    summary = "Plain Python backtracking"

    def version(self) -> str:
        return f"Python {platform.python_version()}"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[tuple[int, ...]]:
        grid = _Grid(board)
        # An explicit stack, since a large board is deeper than Python's recursion limit.
        trail: list[tuple[Move, list[Move]]] = []
        found = 0
        while found != limit:
            deadline.check()
            if grid.empty:
                moves = grid.fewest_moves()
                stats.decisions += len(moves) > 1
                stats.conflicts += not moves
            else:
                yield tuple(grid.cells)
                found += 1
                moves = []
            while not moves:
                if not trail:
                    return
                last, moves = trail.pop()
                grid.erase(*last)
            move = moves.pop()
            grid.place(*move)
            trail.append((move, moves))


class _Grid:
    """A partly filled grid, with the set of digits that each house has used."""

    def __init__(self, board: Board) -> None:
        self.houses = board.layout.house_indices
        self.houses_of = board.layout.houses_of
        self.every_digit = (1 << board.size) - 1
        restrictions = board.candidates or [None] * len(board.cells)
        self.allowed = [
            self.every_digit if marks is None else mask_of(marks, board.size) for marks in restrictions
        ]
        self.used = [0] * len(self.houses)
        self.cells = [0] * len(board.cells)
        self.empty = set(range(len(board.cells)))
        for index, digit in enumerate(board.cells):
            if digit:
                self.place(index, digit)

    def place(self, index: int, digit: int) -> None:
        self.cells[index] = digit
        self.empty.remove(index)
        for house in self.houses_of[index]:
            self.used[house] |= 1 << (digit - 1)

    def erase(self, index: int, digit: int) -> None:
        self.cells[index] = 0
        self.empty.add(index)
        for house in self.houses_of[index]:
            self.used[house] ^= 1 << (digit - 1)

    def fewest_moves(self) -> list[Move]:
        """A short list of moves, exactly one of which every solution makes."""
        candidates = {}
        for index in self.empty:
            mask = self.allowed[index]
            for house in self.houses_of[index]:
                mask &= ~self.used[house]
            if mask.bit_count() < 2:
                return [(index, digit) for digit in mask_digits(mask)]
            candidates[index] = mask
        forced = self._last_place(candidates)
        if forced is not None:
            return forced
        index = min(candidates, key=lambda index: candidates[index].bit_count())
        return [(index, digit) for digit in reversed(mask_digits(candidates[index]))]

    def _last_place(self, candidates: dict[int, int]) -> list[Move] | None:
        """The moves of a digit that has at most one place left in some house.

        Without this, sparse puzzles take minutes instead of milliseconds.
        """
        for house, used in zip(self.houses, self.used, strict=True):
            once = twice = 0
            for index in house:
                mask = candidates.get(index, 0)
                twice |= once & mask
                once |= mask
            if scarce := self.every_digit & ~used & ~twice:
                digit = scarce.bit_length()
                return [(index, digit) for index in house if candidates.get(index, 0) >> (digit - 1) & 1]
        return None

"""A player's grid beside its puzzle: what has been entered, and which of that is wrong."""

from __future__ import annotations

from contextlib import closing
from functools import cached_property
from typing import NamedTuple

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError, Unsolvable
from nonet.formats import Record
from nonet.formats.building.answers import mismatch
from nonet.formats.options import Options
from nonet.layout import Position, cell_name, default_box
from nonet.masks import mask_digits, mask_of
from nonet.model import Model
from nonet.solvers import checked
from nonet.solvers.probing import open_prober
from nonet.solvers.protocol import Backend
from nonet.techniques.step import listed


class Mistake(NamedTuple):
    cell: Position
    reason: str
    """A sentence for the player, which does not reveal the right digit."""


class Game:
    """A puzzle and a player's `progress` on it: entries, with or without the givens, and pencilmarks."""

    def __init__(self, puzzle: Board, progress: Board | None, backend: Backend, deadline: Deadline) -> None:
        self._as_read = puzzle
        self.puzzle, self.backend, self.deadline = puzzle.applied, backend, deadline
        self.board = self.puzzle if progress is None else with_progress(self.puzzle, progress)
        """The puzzle with the player's entries and pencilmarks."""

    @cached_property
    def solutions(self) -> list[Board]:
        """Up to two solutions of the puzzle, whatever the player entered. Raises Unsolvable for none."""
        found = list(checked.solutions(self.backend, self._as_read, 2, self.deadline))
        if not found:
            error = checked.unsolvable(self.puzzle)
            cause = f" ({error})" if error.clashes else ""
            raise Unsolvable(f"the puzzle itself has no solution{cause}", error.clashes)
        return found

    @property
    def is_unique(self) -> bool:
        return len(self.solutions) == 1

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Each entry that no solution has, and each cell whose pencilmarks have lost every right digit."""
        chosen = Model(self.board, rules=()).masks
        grids = [solution.cells for solution in self.solutions]
        wrong = [
            index
            for index, digit in enumerate(self.board.cells)
            if all(
                grid[index] != digit if digit else not chosen[index] >> (grid[index] - 1) & 1
                for grid in grids
            )
        ]
        if wrong and not self.is_unique:
            wrong = [] if self._is_solvable(self.board) else self._in_no_solution(wrong, chosen)
        clashes = list(validator.clashes(self.board)) if wrong else []
        return [self._mistake(index, clashes) for index in wrong]

    def check(self) -> None:
        """Raise Unsolvable unless the player's grid can still be completed."""
        if self.mistakes:
            raise Unsolvable("; ".join(mistake.reason for mistake in self.mistakes))
        if not self.is_unique and self.board != self.puzzle and not self._is_solvable(self.board):
            names = listed(map(cell_name, self._incompatible()))
            raise Unsolvable(f"the entries in {names} each fit some solution, but no solution has them all")

    def _is_solvable(self, board: Board) -> bool:
        return checked.count(self.backend, board, 1, self.deadline) > 0

    def _in_no_solution(self, doubtful: list[int], chosen: list[int]) -> list[int]:
        puzzle, every_digit = self.puzzle, (1 << self.puzzle.size) - 1
        with closing(open_prober(self.backend, puzzle, self.deadline, keep_givens=True)) as prober:
            return [
                index
                for index in doubtful
                if prober.avoiding(puzzle.cells, index, mask_digits(every_digit ^ chosen[index])) is None
            ]

    def _incompatible(self) -> list[Position]:
        """Cells whose entries or pencilmarks cannot all stand, though they can without any one."""
        own, board = self.puzzle.candidates or [None] * len(self.board.cells), self.board
        needed = []
        for index, position in enumerate(board.layout.positions):
            cells, marks = list(board.cells), list(board.candidates or own)
            cells[index], marks[index] = self.puzzle.cells[index], own[index]
            without = board.with_candidates(None).with_cells(cells).with_candidates(marks)
            if without != board and self._is_solvable(without):
                needed.append(position)
            else:
                board = without
        return needed

    def _mistake(self, index: int, clashes: list[validator.Clash]) -> Mistake:
        cell, digit = self.board.layout.positions[index], self.board.cells[index]
        if not digit:
            return Mistake(cell, f"the pencil marks of {cell_name(cell)} leave out the right digit")
        clash = next((clash for clash in clashes if cell in clash.cells), None)
        if clash is None:
            why = ", though it clashes with nothing yet"
        elif clash.rule is not None:
            why = f": it breaks the rule {clash.rule}"
        elif houses := self._houses_repeating(index):
            why = f": that digit is already in {listed(houses)}"
        else:
            why = ": the puzzle does not allow it there"
        return Mistake(cell, f"the entry in {cell_name(cell)} is wrong{why}")

    def _houses_repeating(self, index: int) -> list[str]:
        cells, layout = self.board.cells, self.board.layout
        houses = (layout.houses[number] for number in layout.houses_of[index])
        return [
            house.name for house in houses if [cells[cell] for cell in house.indices].count(cells[index]) > 1
        ]


def progress_options(puzzle: Record) -> Options:
    """How to read a player's grid, which by itself may not show the puzzle's symbols and boxes."""
    layout = puzzle.board.layout.grid
    if not layout.is_square:
        return Options(alphabet=puzzle.alphabet, layout=layout)
    return Options(
        None if layout.box == default_box(layout.digit_count) else layout.box, None, puzzle.alphabet
    )


def with_progress(puzzle: Board, progress: Board) -> Board:
    """Raises ParseError if the progress belongs to another puzzle."""
    if len(progress.cells) != len(puzzle.cells):
        raise ParseError(
            f"the progress has {len(progress.cells)} cells and the puzzle has {len(puzzle.cells)}"
        )
    if problem := mismatch(progress, puzzle):
        raise ParseError(f"the progress: {problem}")
    cells = list(puzzle.cells)
    for index, digit in enumerate(progress.cells):
        if cells[index] and digit not in (0, cells[index]):
            name = puzzle.layout.name_of(index)
            raise ParseError(f"the progress changes the given in {name}; is it of this puzzle?")
        cells[index] = cells[index] or digit
    marks = list(puzzle.candidates or [None] * len(cells))
    for index, left in enumerate(progress.candidates or ()):
        if left and not cells[index]:  # A cell without marks has not been marked yet.
            own = marks[index]
            marks[index] = left if own is None else left & own
    return puzzle.with_cells(cells).with_candidates(marks)


def basic_candidates(board: Board) -> list[frozenset[int]]:
    """For each empty cell, the digits that are in no cell that it sees. A filled cell has its own."""
    model = Model(board)
    masks = model.masks.copy()
    for house in model.houses:
        held = mask_of((model.givens[cell] for cell in house), board.size)
        for cell in house:
            masks[cell] = 1 << model.givens[cell] >> 1 or masks[cell] & ~held
    return [frozenset(mask_digits(mask)) for mask in masks[: len(board.cells)]]

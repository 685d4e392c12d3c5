"""Judges a grid by the rules alone.

This module imports no model, encoding or solver, so that it can catch their mistakes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress
from operator import getitem
from typing import TYPE_CHECKING

from nonet.board import Board, cell_values
from nonet.layout import Layout, Position, cell_name
from nonet.unapplied import UNKNOWN_FIELD

if TYPE_CHECKING:
    from nonet.rules.base import Rule

_MOST_CANDIDATES_FOR_SHORTCUT = 16**3


class Clash:
    """Cells that cannot stand together. `rule` is the variant rule they break, if it is one."""

    __slots__ = ("_reason", "cells", "rule")

    def __init__(self, cells: Sequence[Position], reason: str, rule: Rule | None = None) -> None:
        self.cells = tuple(cells)
        self.rule = rule
        self._reason = reason

    def __str__(self) -> str:
        return self._reason

    def __repr__(self) -> str:
        return f"<Clash: {self._reason}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Clash):
            return NotImplemented
        return (self.cells, self._reason) == (other.cells, other._reason)

    def __hash__(self) -> int:
        return hash((self.cells, self._reason))


def clashes(board: Board) -> Iterator[Clash]:
    """Every clash among the filled cells. There is no search, so none does not mean solvable."""
    board = board.expanded
    return chain(_repeats(board), clashes_with_rules(board))


def has_certain_clash(board: Board) -> bool:
    """Whether there is a clash that the board's unapplied parts are not likely to excuse.

    They may excuse a rule that is broken before any digit is placed, or one that has a field more.
    """
    if not board.unapplied_parts:
        return any(clashes(board))
    are_rules_whole = all(part.kind != UNKNOWN_FIELD for part in board.unapplied_parts)
    return any(not clash.rule or (are_rules_whole and clash.cells) for clash in clashes(board))


def clashes_with_rules(board: Board) -> Iterator[Clash]:
    """Those with the pencilmarks and the extra rules."""
    for index, allowed in enumerate(board.candidates or ()):
        digit = board.cells[index]
        if digit and allowed is not None and digit not in allowed:
            position, shown = board.layout.positions[index], board.layout.face_value(digit)
            yield Clash([position], f"{shown} at {cell_name(position)} is not among that cell's candidates")
    for rule in board.rules:
        for cells in rule.violations(board):
            place = f" at {_listed([cell_name(cell) for cell in cells])}" if cells else ""
            yield Clash(cells, f"{rule} is broken{place}", rule)


def fault(answer: Sequence[int], puzzle: Board) -> str | None:
    """Why these cells are not a solution of the puzzle, or None if they are one."""
    verdict = judged(answer, puzzle)
    return verdict if isinstance(verdict, str) else None


def judged(answer: Sequence[int], puzzle: Board) -> Board | str:
    """The solved board, or else why these cells, extra ones included, are not a solution of the puzzle."""
    whole = puzzle.expanded
    if len(answer) != len(whole.cells):
        return f"the answer has {len(answer)} cells and the puzzle has {len(whole.cells)}"
    givens_kept = [*compress(answer, whole.cells)] == [*filter(None, whole.cells)]
    if not givens_kept or 0 in answer or not cell_values(puzzle.size).issuperset(answer):
        return next(_wrong_cells(answer, whole))
    solved = puzzle.with_expanded_cells(answer)
    clash = next(clashes(solved), None)
    return solved if clash is None else str(clash)


def fault_in_grid(answer: Sequence[int], puzzle: Board) -> str | None:
    """What is wrong with a grid before any extra cell is filled. None does not mean that those can be."""
    if len(answer) != len(puzzle.cells):
        return f"the answer has {len(answer)} cells and the puzzle has {len(puzzle.cells)}"
    problem = next(_wrong_cells(answer, puzzle), None) or next(clashes(puzzle.with_cells(answer)), None)
    return None if problem is None else str(problem)


def _wrong_cells(answer: Sequence[int], puzzle: Board) -> Iterator[str]:
    layout = puzzle.layout
    for index, (digit, given) in enumerate(zip(answer, puzzle.cells, strict=True)):
        name = layout.name_of(index)
        shown = layout.face_value(digit) if isinstance(digit, int) else digit  # A plugin may yield anything.
        if digit == 0:
            yield f"{name} is empty"
        elif digit not in range(1, puzzle.size + 1):
            yield f"{name} holds {shown}, not a digit from {layout.digits[0]} to {layout.digits[-1]}"
        elif given and digit != given:
            yield f"{name} is {shown}, but {layout.face_value(given)} was given"


def _repeats(board: Board) -> Iterator[Clash]:
    """One clash for each group of equal digits, even if the group shares both a line and a box."""
    layout = board.layout.base  # A rule judges the houses that it adds.
    if not _may_repeat(board.cells, layout):
        return
    houses_of_group: dict[tuple[int, ...], list[str]] = {}
    for house in layout.houses:
        digits = [board.cells[index] for index in house.indices]
        if len(set(digits) - {0}) + digits.count(0) == len(digits):
            continue
        for digit in sorted(digit for digit, times in Counter(digits).items() if digit and times > 1):
            group = tuple(index for index in house.indices if board.cells[index] == digit)
            houses_of_group.setdefault(group, []).append(house.name)
    for group, names in houses_of_group.items():
        cells = [layout.positions[index] for index in group]
        places = _listed([cell_name(cell) for cell in cells])
        yield Clash(cells, f"{layout.face_value(board.cells[group[0]])} at {places} ({', '.join(names)})")


def _may_repeat(cells: Sequence[int], layout: Layout) -> bool:
    """A shortcut for small boards: add up one bit for each digit in each house. A repeat makes a carry."""
    if len(cells) * layout.digit_count > _MOST_CANDIDATES_FOR_SHORTCUT:
        return True
    bits, house_counts = _house_bits(layout)
    total: int = sum(map(getitem, compress(bits, cells), filter(None, cells)))
    return total.bit_count() != sum(compress(house_counts, cells))


@lru_cache(maxsize=16)
def _house_bits(layout: Layout) -> tuple[list[list[int]], list[int]]:
    """For each cell and digit, that digit's bit in each of the cell's houses; and how many those are."""
    size = layout.digit_count
    lowest = [sum(1 << number * size for number in numbers) for numbers in layout.houses_of]
    return [[0, *(bits << shift for shift in range(size))] for bits in lowest], [*map(len, layout.houses_of)]


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"

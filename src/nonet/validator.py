"""Judges a grid by the rules alone.

This module imports no encoding and no solver, so that it can catch their mistakes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from nonet.board import Board
from nonet.geometry import Box, Position, cell_name, unit_name, units

if TYPE_CHECKING:
    from nonet.rules.base import Rule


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
    yield from _repeats(board)
    for index, allowed in enumerate(board.candidates or ()):
        digit = board.cells[index]
        if digit and allowed is not None and digit not in allowed:
            position = divmod(index, board.size)
            yield Clash([position], f"{digit} at {cell_name(position)} is not among that cell's candidates")
    for rule in board.rules:
        for cells in rule.violations(board):
            place = f" at {_listed([cell_name(cell) for cell in cells])}" if cells else ""
            yield Clash(cells, f"{rule} is broken{place}", rule)


def fault(answer: Sequence[int], puzzle: Board) -> str | None:
    """Why these cells are not a solution of the puzzle, or None if they are one."""
    size = puzzle.size
    if len(answer) != size * size:
        return f"the answer has {len(answer)} cells and the puzzle has {size * size}"
    for index, (digit, given) in enumerate(zip(answer, puzzle.cells, strict=True)):
        if not 0 < digit <= size:
            problem = "is empty" if digit == 0 else f"holds {digit}, not a digit from 1 to {size}"
            return f"{cell_name(divmod(index, size))} {problem}"
        if given and digit != given:
            return f"{cell_name(divmod(index, size))} is {digit}, but {given} was given"
    clash = next(clashes(puzzle.with_cells(answer)), None)
    return None if clash is None else str(clash)


def _repeats(board: Board) -> Iterator[Clash]:
    """One clash for each group of equal digits, even if the group shares both a line and a box."""
    if board.size == 1:
        return
    units_of_group: dict[tuple[int, ...], list[str]] = {}
    for number, digits_in in enumerate(_unit_readers(board.box)):
        digits = digits_in(board.cells)
        distinct = set(digits) - {0}
        if len(distinct) + digits.count(0) == board.size:
            continue
        for digit in sorted(distinct):
            group = tuple(index for index in units(board.box)[number] if board.cells[index] == digit)
            if len(group) > 1:
                units_of_group.setdefault(group, []).append(unit_name(number, board.size))
    for group, names in units_of_group.items():
        cells = [divmod(index, board.size) for index in group]
        places = _listed([cell_name(cell) for cell in cells])
        yield Clash(cells, f"{board.cells[group[0]]} at {places} ({', '.join(names)})")


@lru_cache(maxsize=16)
def _unit_readers(box: Box) -> list[itemgetter[Any]]:
    return [itemgetter(*unit) for unit in units(box)]


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"

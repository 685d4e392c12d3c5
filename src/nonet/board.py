"""The one representation of a puzzle that everything else shares."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from math import isqrt
from typing import TYPE_CHECKING, Any

from nonet.errors import ParseError
from nonet.geometry import MAX_SIZE, Box, Position, cell_name, default_box, digits_up_to

if TYPE_CHECKING:
    from nonet.rules.base import Rule

SYMBOLS = ".123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
"""The symbol for each digit, a blank first. Boards with more digits are written as spaced numbers."""
_SYMBOL_BYTES = SYMBOLS.encode().ljust(256)

Candidates = tuple[frozenset[int] | None, ...]


class Board:
    """An immutable Sudoku grid of any side from 1 to 256. Its givens may clash.

    `cells` runs by rows, with 0 for an empty cell. `box` is `(rows, columns)`; `(1, size)` means no boxes.
    `candidates` has one entry a cell: the digits it is restricted to, or None for no restriction.
    """

    __slots__ = ("_box", "_candidates", "_cells", "_rules", "_size")

    def __init__(
        self,
        cells: Iterable[int],
        *,
        box: Box | None = None,
        candidates: Iterable[Iterable[int] | None] | None = None,
        rules: Iterable[Rule] = (),
    ) -> None:
        self._cells = _whole_numbers(cells, "cells")
        self._size = _side_of(self._cells)
        self._box = default_box(self._size) if box is None else _checked_box(box, self._size)
        self._candidates = None if candidates is None else _restrictions(candidates, self._cells, self._size)
        self._rules = tuple(rules)
        for rule in self._rules:
            if not hasattr(rule, "check_fits"):
                raise ParseError(f"expected a rule, found {type(rule).__name__}")
            rule.check_fits(self)

    @staticmethod
    def parse(
        puzzle: Any, *, box: Box | None = None, format: str | None = None, alphabet: str | None = None
    ) -> Board:
        """Read one puzzle: a string in any readable format, row strings, nested lists or an array."""
        from nonet.formats import parse

        return parse(puzzle, box=box, format=format, alphabet=alphabet)

    @property
    def size(self) -> int:
        """The number of cells along a side."""
        return self._size

    @property
    def box(self) -> Box:
        """The shape of a box, `(rows, columns)`."""
        return self._box

    @property
    def cells(self) -> tuple[int, ...]:
        """The digits by rows, 0 for an empty cell."""
        return self._cells

    @property
    def candidates(self) -> Candidates | None:
        """The pencilmark restriction of each cell, or None if no cell has one."""
        return self._candidates

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules beyond rows, columns and boxes."""
        return self._rules

    def __getitem__(self, position: Position) -> int:
        row, column = position
        if not (0 <= row < self._size and 0 <= column < self._size):
            raise IndexError(f"{cell_name(position)} is off a {self._size}x{self._size} board")
        return self._cells[row * self._size + column]

    def with_cells(self, cells: Iterable[int]) -> Board:
        """The same boxes, pencilmarks and rules around other digits."""
        board = Board(cells, box=self._box, candidates=self._candidates)
        board._rules = self._rules  # They fit this shape already.
        return board

    def with_rules(self, *rules: Rule) -> Board:
        """This board with more rules."""
        return Board(self._cells, box=self._box, candidates=self._candidates, rules=self._rules + rules)

    def rows(self) -> list[str]:
        """One string a row, with `.` for an empty cell."""
        symbols = self._symbols()
        starts = range(0, len(symbols), self._size)
        return [self._separator.join(symbols[start : start + self._size]) for start in starts]

    def __str__(self) -> str:
        """One line that `parse` reads back, rules aside.

        A restricted cell is `[124]`, a given that its own pencilmarks exclude is `[5:124]`,
        and boxes of an unusual shape add ` box=2x6`.
        """
        if self._candidates is None and self._box == (3, 3):  # The commonest case, quickly.
            return bytes(self._cells).translate(_SYMBOL_BYTES).decode()
        symbols = self._symbols()
        for index, allowed in enumerate(self._candidates or ()):
            if allowed is not None:
                given = f"{symbols[index]}:" if self._cells[index] else ""
                listed = ("," if self._separator else "").join(map(self._symbol, sorted(allowed)))
                symbols[index] = f"[{given}{listed}]"
        shape = "" if self._box == default_box(self._size) else " box={}x{}".format(*self._box)
        return self._separator.join(symbols) + shape

    def __repr__(self) -> str:
        rules = f".with_rules({', '.join(map(repr, self._rules))})" if self._rules else ""
        return f"Board.parse({str(self)!r}){rules}"

    def _repr_svg_(self) -> str:
        """The picture that Jupyter shows."""
        from nonet.drawing import to_svg

        return to_svg(self)

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickles hold public values only, so that they outlive a change of the slots.
        return _restore, self._identity()

    def _identity(self) -> tuple[Any, ...]:
        return self._cells, self._box, self._candidates, self._rules

    @property
    def _separator(self) -> str:
        return "" if self._size < len(SYMBOLS) else " "

    def _symbols(self) -> list[str]:
        if self._separator:
            return [self._symbol(digit) for digit in self._cells]
        return [SYMBOLS[digit] for digit in self._cells]

    def _symbol(self, digit: int) -> str:
        return SYMBOLS[digit] if self._size < len(SYMBOLS) or not digit else str(digit)


def _restore(cells: Iterable[int], box: Box, candidates: Candidates | None, rules: Iterable[Rule]) -> Board:
    return Board(cells, box=box, candidates=candidates, rules=rules)


def _whole_numbers(values: Iterable[int], what: str) -> tuple[int, ...]:
    if isinstance(values, bytes):
        return tuple(values)
    try:
        return tuple(map(operator.index, values))
    except TypeError as error:
        raise ParseError(f"{what} must be whole numbers: {error}") from None


def _side_of(cells: tuple[int, ...]) -> int:
    size = isqrt(len(cells))
    if not cells or size * size != len(cells):
        raise ParseError(f"{len(cells)} cells do not make a square grid")
    if size > MAX_SIZE:
        raise ParseError(f"a side of {size} is over the limit of {MAX_SIZE}")
    if not digits_up_to(size).issuperset(cells):
        index = next(index for index, digit in enumerate(cells) if not 0 <= digit <= size)
        raise ParseError(f"{cell_name(divmod(index, size))}: {cells[index]} is not a digit from 1 to {size}")
    return size


def _checked_box(box: Box, size: int) -> Box:
    shape = _whole_numbers(box, "the rows and columns of a box")
    if len(shape) != 2 or min(shape) < 1 or shape[0] * shape[1] != size:
        raise ParseError(f"boxes of {'x'.join(map(str, shape))} do not tile a {size}x{size} grid")
    return shape[0], shape[1]


def _restrictions(
    candidates: Iterable[Iterable[int] | None], cells: tuple[int, ...], size: int
) -> Candidates | None:
    """Keep only the pencilmarks that rule something out, so that equal puzzles are equal Boards."""
    listed = list(candidates)
    if len(listed) != len(cells):
        raise ParseError(f"candidates for {len(listed)} cells, but the grid has {len(cells)}")
    every_digit = frozenset(range(1, size + 1))
    kept: list[frozenset[int] | None] = []
    for index, digits in enumerate(listed):
        allowed = every_digit if digits is None else frozenset(_whole_numbers(digits, "candidates"))
        if strays := allowed - every_digit:
            place = cell_name(divmod(index, size))
            raise ParseError(f"{place}: candidate {min(strays)} is not a digit from 1 to {size}")
        kept.append(None if len(allowed) == size or cells[index] in allowed else allowed)
    return tuple(kept) if any(allowed is not None for allowed in kept) else None

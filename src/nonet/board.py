"""The one representation of a puzzle that everything else shares."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isqrt
from typing import TYPE_CHECKING, Any

from nonet.deadline import check_ambient, paced
from nonet.errors import ParseError, UnappliedRules
from nonet.layout import Box, House, Layout, Position, default_box
from nonet.limits import check_copies
from nonet.literals import ReadFormat
from nonet.unapplied import UnappliedPart, summary

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from nonet.rules.base import Rule

SYMBOLS = ".123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
"""The symbol for each digit, a blank first. Boards with more digits are written as spaced numbers."""
HOLE = "#"
MAX_EXTRA_CELLS = 4096
_FARTHEST_EXTRA_CELL = 4096
_SYMBOL_BYTES = SYMBOLS.encode().ljust(256)

Pencilmarks = tuple[frozenset[int] | None, ...]


class Board:
    """An immutable Sudoku. Its givens may clash.

    `cells` has a digit for each cell in reading order, 0 if it is empty. Without a `layout` they make a
    square, whose `box` is `(rows, columns)`; `(1, size)` means no boxes.
    `candidates` has one entry a cell: the digits it is restricted to, or None for no restriction.
    If the layout's digits start at 0, both hold each digit plus one. `rules` are from `nonet.rules`.
    """

    __slots__ = ("_candidates", "_cells", "_expanded", "_layout", "_rules", "_stored_solution", "_unapplied")

    def __init__(
        self,
        cells: Iterable[int],
        *,
        box: Box | None = None,
        candidates: Iterable[Iterable[int] | None] | None = None,
        rules: Iterable[Rule] = (),
        layout: Layout | None = None,
    ) -> None:
        digits = _whole_numbers(cells, "cells")
        self._layout = layout = _layout_for(len(digits), box, layout)
        self._cells = _fitted(digits, layout)
        self._candidates = None if candidates is None else _restrictions(candidates, digits, layout)
        self._rules = tuple(rules)
        self._expanded: Board | None = None
        self._unapplied: tuple[UnappliedPart, ...] = ()
        self._stored_solution: tuple[int, ...] | None = None
        if self._rules:
            self._take_rules()

    @staticmethod
    def parse(
        puzzle: Any,
        *,
        box: Box | None = None,
        format: ReadFormat | None = None,
        alphabet: str | None = None,
        layout: Layout | str | Iterable[Position] | None = None,
        applied_only: bool = False,
    ) -> Board:
        """Read one puzzle: a string in any readable format, row strings, nested lists or an array.

        `box`, `format`, `alphabet`, `layout` and `applied_only` are as for `nonet.read`.
        """
        from nonet.formats import parse

        return parse(
            puzzle, box=box, format=format, alphabet=alphabet, layout=layout, applied_only=applied_only
        )

    @property
    def layout(self) -> Layout:
        """The cells and houses, with those that rules such as a jigsaw add."""
        return self._layout

    @property
    def size(self) -> int:
        """The number of digits, which on a square board is its side."""
        return self._layout.digit_count

    @property
    def box(self) -> Box:
        """The shape of a box, `(rows, columns)`."""
        return self._layout.box

    @property
    def cells(self) -> tuple[int, ...]:
        """The digits in reading order, 0 for an empty cell."""
        return self._cells

    @property
    def candidates(self) -> Pencilmarks | None:
        """The pencilmark restriction of each cell, or None if no cell has one."""
        return self._candidates

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules beyond rows, columns and boxes."""
        return self._rules

    @property
    def unapplied(self) -> tuple[str, ...]:
        """A short description of each part of the puzzle's file that may be a rule, but is not applied."""
        return tuple(map(str, self._unapplied))

    @property
    def unapplied_parts(self) -> tuple[UnappliedPart, ...]:
        return self._unapplied

    @property
    def stored_solution(self) -> tuple[int, ...] | None:
        """The cells of the solution in the file, which can show that an unapplied part changes the answer."""
        return self._stored_solution

    @property
    def applied(self) -> Board:
        """This board without its unapplied parts."""
        if not self._unapplied:
            return self
        board = self._with(self._cells, self._candidates)
        board._unapplied, board._stored_solution = (), None
        return board

    @property
    def expanded(self) -> Board:
        """This board with the extra cells of its rules after its own, or itself if they have none.

        Only in a solution that nonet found are those filled, with one of the ways to do so.
        """
        return self._expanded or self

    def __getitem__(self, position: Position) -> int:
        try:
            return self._cells[self._layout.base.index_of[position]]
        except (KeyError, TypeError):
            return self._cells[self._layout.indices([position])[0]]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """`np.array(board)`: the digits of `cells` in their places, with 0 for an empty cell or a hole."""
        import numpy as np

        if copy is False:
            raise ValueError("the array of a Board is always a copy")
        if dtype == np.object_:  # So that `np.array(boards, dtype=object)` holds Boards, with their rules.
            whole = np.empty((), object)
            whole[()] = self
            return whole
        grid = np.zeros((self._layout.height, self._layout.width), dtype or int)
        grid[tuple(zip(*self._layout.positions, strict=True))] = self._cells
        return grid

    def with_cells(self, cells: Iterable[int]) -> Board:
        """The same layout, pencilmarks and rules around other digits."""
        return self._with(cells, self._candidates)

    def with_candidates(self, candidates: Iterable[Iterable[int] | None] | None) -> Board:
        """The same puzzle with other pencilmarks."""
        return self._with(self._cells, candidates)

    def with_expanded_cells(self, cells: Sequence[int]) -> Board:
        """`with_cells`, for the cells of `expanded`."""
        if self._expanded is None:
            return self._with(cells, self._candidates)
        board = self.with_cells(cells[: len(self._cells)])
        board._expanded = self._expanded.with_cells(cells)
        return board

    def with_rules(self, *rules: Rule) -> Board:
        """This board with more rules."""
        return self.rebuilt(self._layout.base, self._rules + rules)

    def rebuilt(self, layout: Layout, rules: Iterable[Rule]) -> Board:
        """The same digits, pencilmarks and unapplied parts in other houses, or under other rules."""
        board = Board(self._cells, layout=layout, candidates=self._candidates, rules=rules)
        board._unapplied, board._stored_solution = self._unapplied, self._stored_solution
        return board

    def with_unapplied(self, *parts: UnappliedPart, solution: Iterable[int] | None = None) -> Board:
        """This board with more unapplied parts, and the cells of the solution that its file stores."""
        if not parts and not self._unapplied:
            return self
        board = self._with(self._cells, self._candidates)
        board._unapplied = tuple(dict.fromkeys([*self._unapplied, *parts]))
        board._stored_solution = self._stored_solution if solution is None else tuple(solution)
        return board

    def unapplied_error(self, consequence: str) -> UnappliedRules:
        """The refusal of a question or an export, which names the parts and the way out."""
        return UnappliedRules(
            f"nonet cannot apply {summary(self._unapplied)}, and {consequence}; "
            "pass --applied-only to leave such parts out",
            self.unapplied,
        )

    def rows(self) -> list[str]:
        """One string a row, with `.` for an empty cell and `#` for a hole."""
        return self._rows_of(self._symbols())

    def __str__(self) -> str:
        """One line that `parse` reads back, rules aside.

        A restricted cell is `[124]`, a given that its own pencilmarks exclude is `[5:124]`,
        and boxes of an unusual shape add ` box=2x6`.
        """
        if self._candidates is None and self.box == (3, 3) and self._layout.is_square:
            return bytes(self._cells).translate(_SYMBOL_BYTES).decode()
        symbols = self._symbols()
        for index, allowed in enumerate(self._candidates or ()):
            if allowed is not None:
                given = f"{symbols[index]}:" if self._cells[index] else ""
                listed = ("," if self._separator else "").join(map(self._symbol, sorted(allowed)))
                symbols[index] = f"[{given}{listed}]"
        if not self._layout.is_square:
            from nonet.layout_specs import layout_note

            return f"{'/'.join(self._rows_of(symbols))} {layout_note(self._layout.base)}".rstrip()
        shape = "" if self.box == default_box(self.size) else " box={}x{}".format(*self.box)
        return self._separator.join(symbols) + shape

    def __repr__(self) -> str:
        rules = f".with_rules({', '.join(map(repr, self._rules))})" if self._rules else ""
        return f"Board.parse({str(self)!r}){rules}" if self._layout.is_square else f"<Board {self}{rules}>"

    def _repr_svg_(self) -> str:
        """The picture that Jupyter shows."""
        from nonet.drawing import to_svg

        return to_svg(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._without_rules() == other._without_rules() and _same_rules(self._rules, other._rules)

    def __hash__(self) -> int:
        return hash((self._without_rules(), frozenset(self._rules)))

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickles hold public values only, so that they outlive a change of the slots.
        shape = self.box if self._layout.is_square else self._layout.base
        whole = self.expanded.cells, shape, self._candidates, self._rules
        parts = [*map(tuple, self._unapplied)]
        return _restore, (*whole, parts, self._stored_solution) if parts else whole

    def _with(self, cells: Iterable[int], candidates: Iterable[Iterable[int] | None] | None) -> Board:
        # The rules fit this shape already, and a solver makes a Board for every solution.
        board, layout, digits = Board.__new__(Board), self._layout, _whole_numbers(cells, "cells")
        if len(digits) != len(self._cells):
            raise ParseError(f"{len(digits)} cells found, {len(self._cells)} expected")
        board._layout, board._rules, board._expanded = layout, self._rules, None
        board._unapplied, board._stored_solution = self._unapplied, self._stored_solution
        board._cells = _fitted(digits, layout)
        board._candidates = None if candidates is None else _restrictions(candidates, digits, layout)
        if self._expanded:
            board._expanded = self._expanded._with(*board._padded(self._expanded._layout))
        return board

    def _take_rules(self) -> None:
        """Check that the rules fit, and add their cells and houses."""
        layout = self._layout
        for rule in self._rules:
            if not hasattr(rule, "check_fits"):
                raise ParseError(f"expected a rule, found {type(rule).__name__}")
            if not (layout.lowest_digit or rule.allows_zero()):
                raise ParseError(f"{rule} is not defined for a board with the digit 0")
        extra = [cell for rule in self._rules for cell in rule.extra_cells(layout.grid) if cell not in layout]
        if extra:
            wider = _with_extra_cells(layout, tuple(dict.fromkeys(extra)))
            cells, candidates = self._padded(wider)
            self._expanded = Board(cells, layout=wider, candidates=candidates, rules=self._rules)
            added = self._expanded.layout.houses[len(layout.houses) :]
            houses = [house for house in added if max(house.indices) < len(self._cells)]
        else:
            check_copies(rule.copy_count(self) for rule in self._rules)
            for rule in paced(self._rules, check_ambient):
                rule.check_fits(self)
            houses = [house for rule in self._rules for house in rule.added_houses(self)]
        if houses:
            self._layout = _extended(layout, tuple(houses))

    def _padded(self, wider: Layout) -> tuple[tuple[int, ...], Pencilmarks | None]:
        extra = len(wider.positions) - len(self._cells)
        return self._cells + (0,) * extra, self._candidates and self._candidates + (None,) * extra

    def _without_rules(self) -> tuple[Any, ...]:
        return self._cells, self._layout.base, self._candidates, frozenset(self._unapplied)

    @property
    def _separator(self) -> str:
        return "" if self.size < len(SYMBOLS) else " "

    def _symbols(self) -> list[str]:
        if self._separator or not self._layout.lowest_digit:
            return [self._symbol(digit) for digit in self._cells]
        return [SYMBOLS[digit] for digit in self._cells]

    def _symbol(self, digit: int) -> str:
        shown = self._layout.face_value(digit)
        return "." if not digit else str(shown) if self._separator or not shown else SYMBOLS[shown]

    def _rows_of(self, symbols: list[str]) -> list[str]:
        layout = self._layout
        canvas = [[HOLE] * layout.width for _ in range(layout.height)]
        for (row, column), symbol in zip(layout.positions, symbols, strict=True):
            canvas[row][column] = symbol
        return [*map(self._separator.join, canvas)]


def _restore(
    cells: Sequence[int],
    shape: Box | Layout,
    candidates: Pencilmarks | None,
    rules: Iterable[Rule],
    unapplied: Iterable[Iterable[Any]] = (),
    solution: Sequence[int] | None = None,
) -> Board:
    layout = shape if isinstance(shape, Layout) else Layout.square(shape[0] * shape[1], shape)
    board = Board(cells[: len(layout.positions)], layout=layout, candidates=candidates, rules=rules)
    board = board.with_unapplied(*map(UnappliedPart._make, unapplied), solution=solution)
    return board if len(cells) == len(board.cells) else board.with_expanded_cells(cells)


def _same_rules(first: tuple[Rule, ...], second: tuple[Rule, ...]) -> bool:
    """In any order. A user's rule may not be hashable, so no set is made."""
    return first == second or (all(map(second.__contains__, first)) and all(map(first.__contains__, second)))


def _whole_numbers(values: Iterable[int], what: str) -> tuple[int, ...]:
    if isinstance(values, bytes):
        return tuple(values)
    try:
        return tuple(map(operator.index, values))
    except TypeError as error:
        raise ParseError(f"{what} must be whole numbers: {error}") from None


def _layout_for(cell_count: int, box: Box | None, layout: Layout | None) -> Layout:
    if layout is None:
        if not cell_count or isqrt(cell_count) ** 2 != cell_count:
            raise ParseError(f"{cell_count} cells do not make a square grid")
        return Layout.square(isqrt(cell_count), box)
    if not isinstance(layout, Layout) or box is not None:
        raise ParseError("layout must be a Layout, which has its own boxes and so goes without box")
    if cell_count != len(layout.positions):
        raise ParseError(f"{cell_count} cells found, {len(layout.positions)} expected")
    # Another board's jigsaw pieces come without its rules, so here they are houses like any other.
    return layout if layout.base is layout else layout.with_houses({})


def _fitted(cells: tuple[int, ...], layout: Layout) -> tuple[int, ...]:
    size = layout.digit_count
    if not cell_values(size).issuperset(cells):
        index = next(index for index, digit in enumerate(cells) if not 0 <= digit <= size)
        raise ParseError(f"{layout.name_of(index)}: {cells[index]} is not a digit from 1 to {size}")
    return cells


@lru_cache(maxsize=16)
def cell_values(digit_count: int) -> frozenset[int]:
    """What a cell may hold, with 0 for empty."""
    return frozenset(range(digit_count + 1))


@lru_cache(maxsize=64)
def _extended(base: Layout, added: tuple[House, ...]) -> Layout:
    """The layout with those houses of the rules that it lacks. Houses of one name are numbered."""
    known = {house.indices for house in base.houses}
    new = [*{house.indices: house for house in added if house.indices not in known}.values()]
    names = [house.name for house in new]
    for place, house in enumerate(new):
        if names.count(house.name) > 1:
            new[place] = house._replace(name=f"{house.name} {names[: place + 1].count(house.name)}")
    layout = base.rehoused([*base.houses, *new])
    layout.base, layout.grid = base, base.grid
    return layout


@lru_cache(maxsize=16)
def _with_extra_cells(base: Layout, cells: tuple[Position, ...]) -> Layout:
    if len(cells) > MAX_EXTRA_CELLS:
        raise ParseError(f"{len(cells):,} extra cells are over the limit of {MAX_EXTRA_CELLS:,}")
    for cell in cells:
        if not 0 <= min(cell) <= max(cell) < _FARTHEST_EXTRA_CELL:
            raise ParseError(
                f"an extra cell needs a row and column from 0 to {_FARTHEST_EXTRA_CELL - 1}: {cell}"
            )
    positions = (*base.positions, *cells)
    return Layout(positions, base.digit_count, base.box, base.houses, base.lowest_digit, base.grid)


def _restrictions(
    candidates: Iterable[Iterable[int] | None], cells: tuple[int, ...], layout: Layout
) -> Pencilmarks | None:
    """Keep only the pencilmarks that rule something out, so that equal puzzles are equal Boards."""
    listed, size = list(candidates), layout.digit_count
    if len(listed) != len(cells):
        raise ParseError(f"candidates for {len(listed)} cells, but the grid has {len(cells)}")
    every_digit = frozenset(range(1, size + 1))
    kept: list[frozenset[int] | None] = [None] * len(cells)
    for index, digits in enumerate(listed):
        if digits is None:
            continue
        allowed = frozenset(_whole_numbers(digits, "candidates"))
        if strays := allowed - every_digit:
            place = layout.name_of(index)
            raise ParseError(f"{place}: candidate {min(strays)} is not a digit from 1 to {size}")
        if len(allowed) < size and cells[index] not in allowed:
            kept[index] = allowed
    return tuple(kept) if kept.count(None) < len(kept) else None

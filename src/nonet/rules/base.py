"""What a variant rule has to do, and what the built-in ones share."""

from __future__ import annotations

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import TYPE_CHECKING, Any, ClassVar

from nonet.errors import ParseError
from nonet.layout import House, Layout, Position, cell_name
from nonet.rules.primitives import Linear, Primitive, cells_of, fault_in
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board
    from nonet.transform import Transform

Cells = Sequence[Position]
Edge = tuple[Position, Position]
Violations = Iterator[Cells]
Primitives = Iterator[Primitive]

EMPTY = -1
"""An empty cell among face values, where 0 may be a digit."""
_CELLS_NAMED = 6
_NOT_INHERITED = (
    "added_houses",
    "allows_zero",
    "compact_primitives",
    "is_global_rule",
    "transformed",
    "wording",
)


class Rule(ABC):
    """A small immutable, hashable value that judges a grid and states itself in primitives.

    The two are written separately, so that the validator catches a mistake in the primitives.
    Both depend on the board's layout, never on its other rules.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # A user's subclass of a built-in rule may mean something else, so these revert to the safe defaults.
        for name in _NOT_INHERITED:
            source = next(parent for parent in cls.__mro__ if name in vars(parent))
            if source.__module__.startswith("nonet.") and not cls.__module__.startswith("nonet."):
                setattr(cls, name, getattr(Rule, name))

    @abstractmethod
    def violations(self, board: Board) -> Iterable[Sequence[Position]]:
        """Each group of cells that breaks the rule.

        The board may be partly filled, and one that could still be completed has no violation.
        """

    @abstractmethod
    def primitives(self, board: Board) -> Iterable[Primitive]:
        """The same rule in the terms that backends implement, whatever digits the board holds."""

    def compact_primitives(self, board: Board) -> Iterable[Primitive]:
        """The same rule in fewer primitives, for an engine that pays for each one.

        `primitives` is part of released certificates, and so cannot be changed to this.
        """
        return self.primitives(board)

    def is_global_rule(self) -> bool:
        """Whether the rule names no cell, so that one compiled form serves every board of a layout."""
        return False

    def allows_zero(self) -> bool:
        """Whether the rule is right where digits start at 0, so that cells and primitives hold one more."""
        return False

    def extra_cells(self, grid: Layout) -> Iterable[Position]:
        """The cells that the rule adds outside the grid. Rules see them as cells of the board."""
        return ()

    def copy_count(self, board: Board) -> int:
        """How many rules the templates in this one make."""
        return 0

    def check_fits(self, board: Board) -> None:
        """Raise ParseError if the rule cannot stand on a board of this shape."""
        for primitive in self.primitives(board):
            if problem := fault_in(primitive):
                raise ParseError(f"{self}: {problem}")
            check_on_board(self, cells_of(primitive), board)

    def added_houses(self, board: Board) -> Iterable[House]:
        """The houses that the rule gives the board's layout."""
        return ()

    def transformed(self, transform: Transform, board: Board) -> Rule:
        """The rule on the board after a turn or reflection. Raises ParseError if it has no such form."""
        raise ParseError(f"a puzzle with the rule {self} cannot be turned or reflected")

    def wording(self, board: Board) -> Wording:
        """The rule for a player. By default: the name of its class, and its docstring's first paragraph."""
        name, docstring = kind_name(self), type(self).__doc__ or ""
        if docstring.startswith(f"{type(self).__name__}("):  # A dataclass without one gets its signature.
            docstring = ""
        meaning = " ".join(re.split(r"\n\s*\n", docstring.strip())[0].replace("`", "").split())
        return Wording(name[0].upper() + name[1:], meaning or "Its setter has not put this rule into words.")

    def __str__(self) -> str:
        return kind_name(self)


@dataclass(frozen=True)
class CellsRule(Rule):
    """A rule on a list of cells. For a line, they are in path order."""

    cells: Cells

    _fewest_cells: ClassVar[int] = 1
    _cells_may_repeat: ClassVar[bool] = True

    def __post_init__(self) -> None:
        settle(self, "cells", positions)
        if len(self.cells) < self._fewest_cells:
            raise ParseError(f"{self} needs at least {self._fewest_cells} cell(s)")
        if not self._cells_may_repeat:
            check_listed_once(self, self.cells)

    def allows_zero(self) -> bool:
        return True

    def check_fits(self, board: Board) -> None:
        check_on_board(self, self.cells, board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return replace(self, cells=transform.moved(self.cells))

    def _clue(self) -> object:
        """The number or the like that is written on the rule, if any."""
        return None

    def __str__(self) -> str:
        clue = self._clue()
        return f"{kind_name(self)}{'' if clue is None else f' {clue}'} ({cell_names(self.cells)})"


@dataclass(frozen=True)
class GroupsRule(Rule):
    """A rule that compares several lists of cells."""

    groups: Sequence[Cells]

    def __post_init__(self) -> None:
        settle(self, "groups", groups)

    def allows_zero(self) -> bool:
        return True

    def check_fits(self, board: Board) -> None:
        check_on_board(self, chain(*self.groups), board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return replace(self, groups=[*map(transform.moved, self.groups)])

    def __str__(self) -> str:
        return f"{kind_name(self)} ({', '.join(map(cell_names, self.groups))})"


@dataclass(frozen=True)
class GridRule(Rule):
    """A rule on the whole grid, which turning and reflecting leave as it is."""

    def allows_zero(self) -> bool:
        return True

    def is_global_rule(self) -> bool:
        return True

    def check_fits(self, board: Board) -> None:
        """Any board will do."""

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return self


def kind_name(rule: Rule | type[Rule]) -> str:
    """`little killer` for a LittleKiller."""
    words = re.findall(r"[A-Z]+(?![a-z])|.[^A-Z]*", (rule if isinstance(rule, type) else type(rule)).__name__)
    return " ".join(word if word.isupper() else word.lower() for word in words)


def cell_names(cells: Cells) -> str:
    names = [cell_name(cell) for cell in cells]
    return " ".join(names if len(names) <= _CELLS_NAMED else [*names[:3], "...", names[-1]])


def settle(rule: Rule, field: str, convert: Callable[[Any], object], *, optional: bool = False) -> None:
    """Replace an argument of a frozen rule by its checked, hashable form."""
    value = getattr(rule, field)
    if value is None and optional:
        return
    try:
        object.__setattr__(rule, field, convert(value))
    except (TypeError, ValueError) as error:
        raise ParseError(f"{kind_name(rule)}: bad {field}: {error}") from None


def positions(cells: Iterable[Any]) -> tuple[Position, ...]:
    listed = list(cells)
    try:
        return tuple((operator.index(row), operator.index(column)) for row, column in listed)
    except (TypeError, ValueError):
        raise ValueError(f"expected a list of (row, column) pairs, found {listed!r:.60}") from None


def groups(lists: Iterable[Any]) -> tuple[tuple[Position, ...], ...]:
    return tuple(map(positions, lists))


def integers(values: Iterable[Any]) -> tuple[int, ...]:
    return tuple(map(operator.index, values))


def digit_set(values: Iterable[Any]) -> tuple[int, ...]:
    """Each once and rising, so that equal rules compare equal."""
    return tuple(sorted(set(integers(values))))


def digit_sets(lists: Iterable[Any]) -> tuple[tuple[int, ...], ...]:
    return tuple(map(digit_set, lists))


def at_least(lowest: int) -> Callable[[Any], int]:
    def convert(value: Any) -> int:
        if (number := operator.index(value)) < lowest:
            raise ValueError(f"{number} is less than {lowest}")
        return number

    return convert


def check_on_board(rule: Rule, cells: Iterable[Position], board: Board) -> None:
    try:
        board.layout.indices(list(cells))
    except IndexError as error:
        raise ParseError(f"{rule}: {error}") from None


def check_rectangle(rule: Rule, board: Board) -> None:
    grid = board.layout.grid
    lengths = {"row": grid.width, "column": grid.height}
    has_part_lines = any(0 < len(house.indices) < lengths.get(house.kind, 0) for house in grid.houses)
    if has_part_lines or len(grid.positions) < grid.height * grid.width:
        raise ParseError(f"{rule} needs a single grid without holes")


def check_digits(rule: Rule, digits: Iterable[int], board: Board) -> None:
    known = board.layout.digits
    for digit in digits:
        if digit not in known:
            raise ParseError(f"{rule}: {digit} is not a digit from {known[0]} to {known[-1]}")


def check_listed_once(rule: Rule, cells: Cells) -> None:
    if len(set(cells)) < len(cells):
        twice = next(cell for place, cell in enumerate(cells) if cell in cells[:place])
        raise ParseError(f"{rule}: {cell_name(twice)} is listed twice")


def digits_in(board: Board, cells: Iterable[Position]) -> list[int]:
    """The rank of the digit in each cell, 0 where it is empty."""
    digits, index_of = board.cells, board.layout.base.index_of
    return [digits[index_of[cell]] for cell in cells]


def faces_in(board: Board, cells: Iterable[Position]) -> list[int]:
    """The digit in each cell at face value, EMPTY where there is none."""
    shift = face_shift(board)
    return [rank + shift if rank else EMPTY for rank in digits_in(board, cells)]


def face_shift(board: Board) -> int:
    """A digit's face value less its rank: -1 where there is a digit 0, else 0."""
    return board.layout.lowest_digit - 1


def ranks_of(board: Board, digits: Iterable[int]) -> list[int]:
    shift = face_shift(board)
    return [digit - shift for digit in digits]


def linear(board: Board, cells: Cells, total: int, weights: Sequence[int] | None = None) -> Linear:
    """The primitive for a sum of face values."""
    if not board.layout.lowest_digit:
        total += len(cells) if weights is None else sum(weights)
    return Linear(cells, total, weights)


def share_a_house(board: Board, cells: Cells) -> bool:
    """Whether the layout alone keeps all of these cells different."""
    layout = board.layout.base
    indices = {*layout.indices(cells)}
    houses = (layout.houses[number].indices for number in layout.houses_of[min(indices)])
    return len(indices) == len(cells) and any(map(indices.issubset, houses))


def filled(board: Board, cells: Iterable[Position]) -> list[Position]:
    listed = [*dict.fromkeys(cells)]
    return [*compress(listed, digits_in(board, listed))]


def repeats(board: Board, cells: Cells) -> Violations:
    """Each group of the cells that shares a digit."""
    digits = digits_in(board, cells)
    distinct = set(digits)
    for digit in sorted(distinct - {0}) if len(distinct) < len(digits) else ():
        if digits.count(digit) > 1:
            yield [cell for cell, held in zip(cells, digits, strict=True) if held == digit]


def broken_pairs(board: Board, pairs: Iterable[Edge], is_fine: Callable[[int, int], bool]) -> Violations:
    """The pairs of filled cells whose digits, at face value, are not fine."""
    digits, index_of, shift = board.cells, board.layout.base.index_of, face_shift(board)
    for pair in pairs:
        first, second = digits[index_of[pair[0]]], digits[index_of[pair[1]]]
        if first and second and not is_fine(first + shift, second + shift):
            yield pair


def sum_range(board: Board, cells: Iterable[Position]) -> range:
    """The totals, at face value, that the cells can still reach if an empty one may take any digit."""
    digits = digits_in(board, cells)
    known, empty = sum(digits) + face_shift(board) * len(digits), digits.count(0)
    return range(known + empty, known + empty * board.size + 1)


def can_be_equal(*totals: range) -> bool:
    return not totals or max(total.start for total in totals) < min(total.stop for total in totals)

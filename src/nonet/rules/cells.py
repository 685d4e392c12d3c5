"""Rules on marked cells: parity, extremes, copies, required digits and indexers."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, filterfalse, pairwise
from typing import TYPE_CHECKING, ClassVar

from nonet.errors import ParseError
from nonet.layout import Position, cell_name
from nonet.rules import geometry, relations
from nonet.rules.base import (
    EMPTY,
    Cells,
    CellsRule,
    Edge,
    GroupsRule,
    Primitives,
    Rule,
    Violations,
    broken_pairs,
    check_digits,
    check_on_board,
    check_rectangle,
    digits_in,
    face_shift,
    faces_in,
    filled,
    integers,
    positions,
    ranks_of,
    settle,
    share_a_house,
)
from nonet.rules.primitives import Allowed, AtLeast, Automaton, If, Table
from nonet.rules.regions import RegionalRule
from nonet.rules.relations import related
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board
    from nonet.transform import Transform

__all__ = [
    "BoxIndexer",
    "Clone",
    "ColumnIndexer",
    "Contains",
    "Even",
    "Maximum",
    "Minimum",
    "Odd",
    "Quadruple",
    "RowIndexer",
    "SameDigits",
]

_LARGEST_INDEXER_READ = 25


class _Parity(CellsRule):
    _remainder: ClassVar[int]

    def violations(self, board: Board) -> Violations:
        held = dict(zip(self.cells, faces_in(board, self.cells), strict=True))
        return ([cell] for cell, digit in held.items() if digit != EMPTY and digit % 2 != self._remainder)

    def primitives(self, board: Board) -> Primitives:
        lowest = 2 - board.layout.rank_of(self._remainder) % 2
        digits = range(lowest, board.size + 1, 2)
        return (Allowed(cell, digits) for cell in self.cells)


class Odd(_Parity):
    """The cells hold odd digits."""

    _remainder = 1

    def wording(self, board: Board) -> Wording:
        return Wording("Odd cell", "A cell with a grey circle holds an odd digit.")


class Even(_Parity):
    """The cells hold even digits."""

    _remainder = 0

    def wording(self, board: Board) -> Wording:
        return Wording("Even cell", "A cell with a grey square holds an even digit.")


class _Extreme(CellsRule):
    def _borders(self, board: Board) -> list[Edge]:
        """Each listed cell with each neighbour that is not listed."""
        listed = set(self.cells)
        around = ((cell, other) for cell in self.cells for other in geometry.neighbours(cell, board.layout))
        return [(cell, other) for cell, other in around if other not in listed]


class Minimum(_Extreme):
    """Each cell is smaller than those of its neighbours that are not listed too."""

    def violations(self, board: Board) -> Violations:
        return broken_pairs(board, self._borders(board), operator.lt)

    def primitives(self, board: Board) -> Primitives:
        return related(self._borders(board), relations.rising(board.size, 1, board.size))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Minimum",
            "A grey cell with arrowheads that point inwards is smaller than each cell beside it, above it "
            "or below it that is not part of the same minimum.",
        )


class Maximum(_Extreme):
    """Each cell is larger than those of its neighbours that are not listed too."""

    def violations(self, board: Board) -> Violations:
        return broken_pairs(board, self._borders(board), operator.gt)

    def primitives(self, board: Board) -> Primitives:
        return related(self._borders(board), relations.rising(board.size, -board.size, -1))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Maximum",
            "A grey cell with arrowheads that point outwards is larger than each cell beside it, above it "
            "or below it that is not part of the same maximum.",
        )


@dataclass(frozen=True)
class Clone(CellsRule):
    """Each cell holds the same digit as the cell at its place in `copy`."""

    copy: Cells

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "copy", positions)
        if len(self.copy) != len(self.cells):
            raise ParseError(f"{self} has {len(self.cells)} cells, and its copy has {len(self.copy)}")

    def check_fits(self, board: Board) -> None:
        check_on_board(self, chain(self.cells, self.copy), board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return replace(self, cells=transform.moved(self.cells), copy=transform.moved(self.copy))

    def violations(self, board: Board) -> Violations:
        return broken_pairs(board, zip(self.cells, self.copy, strict=True), operator.eq)

    def primitives(self, board: Board) -> Primitives:
        return related(zip(self.cells, self.copy, strict=True), relations.rising(board.size, 0, 0))

    def wording(self, board: Board) -> Wording:
        return Wording("Clone", "A clone and its copy hold the same digits in matching places.")


class SameDigits(GroupsRule):
    """Equally large groups of cells hold the same digits equally often, in any order."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len({len(group) for group in self.groups}) != 1 or not self.groups[0]:
            raise ParseError(f"{self}: the groups must be equally large, and not empty")

    def violations(self, board: Board) -> Violations:
        needed: Counter[int] = Counter()
        for group in self.groups:
            needed |= Counter(digit for digit in digits_in(board, group) if digit)
        if needed.total() > len(self.groups[0]):
            yield filled(board, chain(*self.groups))

    def primitives(self, board: Board) -> Primitives:
        for first, second in pairwise(self.groups):
            if len(first) == 1:
                yield Table([*first, *second], relations.rising(board.size, 0, 0))
            else:
                yield from (
                    _equally_often(len(first), digit)._replace(cells=[*first, *second])
                    for digit in range(1, board.size + 1)
                )

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Same digits", "Matching groups of cells hold the same digits equally often, in any order."
        )


@lru_cache(maxsize=64)
def _equally_often(half: int, counted: int) -> Automaton:
    def step(state: tuple[int, int], digit: int) -> tuple[int, int]:
        read, surplus = state
        return read + 1, surplus + (digit == counted) * (1 if read < half else -1)

    return Automaton((), (0, 0), step, lambda state: state[1] == 0)


@dataclass(frozen=True)
class Contains(CellsRule):
    """The cells hold each of the digits at least as often as it is listed."""

    digits: Sequence[int]

    _cells_may_repeat = False

    def __post_init__(self) -> None:
        settle(self, "digits", integers)
        super().__post_init__()

    def _clue(self) -> object:
        return ",".join(map(str, self.digits))

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        check_digits(self, self.digits, board)

    def violations(self, board: Board) -> Violations:
        held = faces_in(board, self.cells)
        missing = (self.digits.count(digit) - held.count(digit) for digit in set(self.digits))
        if sum(times for times in missing if times > 0) > held.count(EMPTY):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        ranks = ranks_of(board, self.digits)
        return (AtLeast(self.cells, rank, ranks.count(rank)) for rank in sorted(set(ranks)))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Required digits", "The outlined cells hold each listed digit at least as often as it is listed."
        )


class Quadruple(Contains):
    """`Contains` for the four cells around a corner."""

    def __post_init__(self) -> None:
        super().__post_init__()
        top, left = min(self.cells)
        if sorted(self.cells) != [(top, left), (top, left + 1), (top + 1, left), (top + 1, left + 1)]:
            raise ParseError(f"{self}: the cells must form a 2x2 square")

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Quadruple",
            "The four cells around a circle on a corner hold each digit in the circle, at least as often "
            "as it is written there.",
        )


class _Indexer(CellsRule):
    """A listed cell, number p of its line, that holds v says that cell number v of the line holds p."""

    transformed = Rule.transformed  # Turning the board would renumber the lines.

    @abstractmethod
    def _lines(self, board: Board) -> Iterable[Cells]:
        """Lines that share no cell."""

    def _line_of(self, board: Board) -> dict[Position, Cells]:
        return {cell: line for line in self._lines(board) for cell in line}

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        check_rectangle(self, board)
        for cell in self.cells:
            if cell not in board.layout.grid:
                raise ParseError(f"{self}: {cell_name(cell)} is no cell of the grid")

    def violations(self, board: Board) -> Violations:
        line_of, face = self._line_of(board), board.layout.face_value
        for cell in filled(board, self.cells):
            line, place = line_of[cell], face(board[cell])
            if not 1 <= place <= len(line):
                yield [cell]
            elif board[target := line[place - 1]] and face(board[target]) != line.index(cell) + 1:
                yield [cell, target]

    def primitives(self, board: Board) -> Primitives:
        line_of, rank = self._line_of(board), board.layout.rank_of
        for cell in self.cells:
            line = line_of[cell]
            place = line.index(cell) + 1
            if board.layout.digits != range(1, len(line) + 1):
                yield Allowed(cell, range(rank(1), rank(len(line)) + 1))
            for digit, target in enumerate(line, 1):
                yield If([Allowed(cell, [rank(digit)])], Allowed(target, [rank(place)]))

    def compact_primitives(self, board: Board) -> Primitives:
        if board.size > _LARGEST_INDEXER_READ:
            yield from self.primitives(board)
            return
        listed, shift = set(self.cells), face_shift(board)
        for line in filterfalse(listed.isdisjoint, self._lines(board)):
            is_house = share_a_house(board, line)
            for at, cell in enumerate(line):
                if cell in listed:
                    reader = index_reader(at + 1, at + 1, shift, is_house)
                    yield reader._replace(cells=[cell, *line[:at], *line[at + 1 :]])


@lru_cache(maxsize=64)
def index_reader(place: int, wanted: int, shift: int, is_house: bool = False) -> Automaton:
    """Reads the index at `place` of a line, then the other cells, and checks that it points at `wanted`.

    A state is how many cells remain until the one pointed at. In a house no other cell holds `wanted`,
    and saying so strikes out more candidates.
    """

    def step(ahead: int, rank: int) -> int | None:
        digit = rank + shift
        if ahead >= 0:
            fits = digit == wanted if ahead == 1 else not (is_house and digit == wanted)
            return max(ahead - 1, 0) if fits else None
        if digit == place:
            return 0 if digit == wanted else None
        return digit - (digit > place) or None

    return Automaton((), -1, step, lambda ahead: ahead == 0)


class RowIndexer(_Indexer):
    """A listed cell in row r that holds v puts r in row v of its column."""

    def _lines(self, board: Board) -> Iterable[Cells]:
        rows = range(board.layout.grid.height)
        return ([(row, column) for row in rows] for column in {cell[1] for cell in self.cells})

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Row indexer",
            "A marked cell tells in which row of its column its own row number stands. A 3 in row 1 puts "
            "a 1 in row 3.",
        )


class ColumnIndexer(_Indexer):
    """A listed cell in column c that holds v puts c in column v of its row, as in 159 puzzles."""

    def _lines(self, board: Board) -> Iterable[Cells]:
        columns = range(board.layout.grid.width)
        return ([(row, column) for column in columns] for row in {cell[0] for cell in self.cells})

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Column indexer",
            "A marked cell tells in which column of its row its own column number stands. A 3 in column 1 "
            "puts a 1 in column 3.",
        )


class BoxIndexer(RegionalRule, _Indexer):
    """A listed cell, number p of its box in reading order, that holds v puts p in cell number v.

    With `regions`, those take the place of the boxes.
    """

    transformed = Rule.transformed

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        line_of = self._line_of(board)
        for cell in self.cells:
            if board.layout.grid.is_square and len(line_of.get(cell, ())) != board.size:
                raise ParseError(f"{self}: {cell_name(cell)} is in no region of {board.size} cells")
            if cell not in line_of:
                raise ParseError(f"{self}: {cell_name(cell)} is in no region")

    def _lines(self, board: Board) -> Iterable[Cells]:
        return map(sorted, self._regions(board))

    def wording(self, board: Board) -> Wording:
        area = "box" if self.regions is None else "region"
        return Wording(
            "Box indexer",
            f"Number the cells of each {area} in reading order. A marked cell tells in which "
            "of them its own number stands. A 3 in cell 1 puts a 1 in cell 3.",
        )

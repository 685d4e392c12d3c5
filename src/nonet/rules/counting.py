"""Rules on how often digits occur, and on a cell that points into a list."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import comb
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.rules import relations
from nonet.rules.base import (
    EMPTY,
    Cells,
    CellsRule,
    Primitives,
    Violations,
    check_digits,
    face_shift,
    faces_in,
    filled,
    integers,
    settle,
    share_a_house,
)
from nonet.rules.primitives import Allowed, AnyOf, AtLeast, Automaton, Table
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["ContainsExactly", "CountDistinct", "CountingCircles", "LookAndSay", "ValueIndexer"]

MAX_DISTINCT_SETS = 70_000
_MOST_SETS_OF_CIRCLES = 40


def counted(cells: Cells, ranks: Iterable[int], times: Iterable[int]) -> Automaton:
    """The number of cells that hold one of the digits is one of `times`."""
    return _counter(frozenset(ranks), frozenset(times))._replace(cells=cells)


@lru_cache(maxsize=128)
def _counter(ranks: frozenset[int], times: frozenset[int]) -> Automaton:
    most = max(times)

    def step(count: int, rank: int) -> int | None:
        return count if rank not in ranks else count + 1 if count < most else None

    return Automaton((), 0, step, times.__contains__)


class _ExactCounts(CellsRule):
    """Some digits occur a stated number of times. The others are free."""

    _cells_may_repeat = False

    @abstractmethod
    def _counts(self) -> Mapping[int, int]: ...

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        check_digits(self, (digit for digit, times in self._counts().items() if times), board)

    def violations(self, board: Board) -> Violations:
        held = faces_in(board, self.cells)
        missing = [times - held.count(digit) for digit, times in self._counts().items()]
        if min(missing, default=0) < 0 or sum(missing) > held.count(EMPTY):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        counts = {board.layout.rank_of(digit): times for digit, times in self._counts().items()}
        has_free_cells = sum(counts.values()) < len(self.cells)
        allowed = [rank for rank in range(1, board.size + 1) if counts.get(rank, has_free_cells)]
        if len(allowed) < board.size:
            yield from (Allowed(cell, allowed) for cell in self.cells)
        may_exceed = has_free_cells and not share_a_house(board, self.cells)
        for rank, times in counts.items():
            yield from [AtLeast(self.cells, rank, times)] if times else ()
            yield from [counted(self.cells, [rank], [times])] if times and may_exceed else ()


@dataclass(frozen=True)
class ContainsExactly(_ExactCounts):
    """The cells hold each of the digits exactly as often as it is listed."""

    digits: Sequence[int]

    def __post_init__(self) -> None:
        settle(self, "digits", integers)
        super().__post_init__()

    def _clue(self) -> object:
        return ",".join(map(str, self.digits))

    def _counts(self) -> Mapping[int, int]:
        return Counter(self.digits)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Exact digits",
            "The outlined cells hold each listed digit exactly as often as it is listed. Digits that are "
            "not listed are free.",
        )


@dataclass(frozen=True)
class LookAndSay(_ExactCounts):
    """The clue is pairs of a count and a digit: "1203" says that the cells hold exactly one 2, and no 3."""

    clue: str

    def __post_init__(self) -> None:
        clue = self.clue
        if not (isinstance(clue, str) and clue.isascii() and clue.isdigit() and len(clue) % 2 == 0):
            raise ParseError(
                f"look and say: expected a text of counts and digits in pairs, found {clue!r:.40}"
            )
        super().__post_init__()
        if len({*zip(clue[::2], clue[1::2], strict=True)}) > len(self._counts()):
            raise ParseError(f"{self} gives one digit two counts")

    def _clue(self) -> object:
        return self.clue

    def _counts(self) -> Mapping[int, int]:
        return dict(zip(map(int, self.clue[1::2]), map(int, self.clue[::2]), strict=True))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Look-and-say cage",
            "Read the clue in pairs of a count and a digit: 1203 means that the cage holds exactly one 2, "
            "and no 3. Other digits are free.",
        )


class CountingCircles(CellsRule):
    """A digit d that is in any of the cells is in exactly d of them."""

    _cells_may_repeat = False

    def violations(self, board: Board) -> Violations:
        held = Counter(faces_in(board, self.cells))
        empty = held.pop(EMPTY, 0)
        missing = [digit - times for digit, times in held.items()]
        if min(missing, default=0) < 0 or sum(missing) > empty:
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        cells, rank_of = self.cells, board.layout.rank_of
        # The digits that occur add up to the number of cells.
        sets = [*islice(_distinct_parts(len(cells), board.layout.digits[-1]), _MOST_SETS_OF_CIRCLES + 1)]
        if len(sets) > _MOST_SETS_OF_CIRCLES:
            yield from (counted(cells, [rank_of(digit)], [0, digit]) for digit in board.layout.digits)
        else:
            yield AnyOf(
                [
                    [*ContainsExactly(cells, [d for d in digits for _ in range(d)]).primitives(board)]
                    for digits in sets
                ]
            )

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Counting circles", "A digit in a circle tells how many circles of its set hold that digit."
        )


def _distinct_parts(total: int, highest: int) -> Iterator[tuple[int, ...]]:
    """The sets of digits from 1 to `highest` with this total."""
    if not total:
        yield ()
    for digit in range(min(total, highest), 0, -1):
        if total <= digit * (digit + 1) // 2:
            yield from ((digit, *rest) for rest in _distinct_parts(total - digit, digit - 1))


class CountDistinct(CellsRule):
    """The first cell is the number of different digits in the others."""

    _fewest_cells = 2

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        if sum(comb(board.size, count) for count in range(len(self.cells))) > MAX_DISTINCT_SETS:
            raise ParseError(f"{self}: its sets of digits are over the limit of {MAX_DISTINCT_SETS:,}")

    def violations(self, board: Board) -> Violations:
        count, *others = faces_in(board, self.cells)
        known = len(set(others) - {EMPTY})
        if count != EMPTY and not known <= count <= known + others.count(EMPTY):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        counter, *others = self.cells
        yield _distinct_counter(len(others), face_shift(board))._replace(cells=[*others, counter])

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Distinct count",
            "The circled digit tells how many different digits the other cells of its clue hold.",
            "from the circle",
        )


@lru_cache(maxsize=32)
def _distinct_counter(length: int, shift: int) -> Automaton:
    """Reads the cells and then their counter. A state is how many cells remain, and the digits seen."""

    def step(state: tuple[int, int], rank: int) -> tuple[int, int] | None:
        remaining, seen = state
        if remaining:
            return remaining - 1, seen | 1 << rank
        return (0, 0) if seen.bit_count() == rank + shift else None

    return Automaton((), (length, 0), step, bool)


class ValueIndexer(CellsRule):
    """If the second cell holds k, the k-th cell after it equals the first cell."""

    _fewest_cells = 3

    def violations(self, board: Board) -> Violations:
        value, place, *listed = faces_in(board, self.cells)
        if place == 0 or place > len(listed):
            yield self.cells[1:2]
        elif place != EMPTY and len({value, listed[place - 1]} - {EMPTY}) > 1:
            yield filled(board, [*self.cells[:2], self.cells[place + 1]])

    def primitives(self, board: Board) -> Primitives:
        value, index, *listed = self.cells
        equal, first = relations.rising(board.size, 0, 0), board.layout.rank_of(1)
        yield AnyOf(
            [[Allowed(index, [rank]), Table([value, cell], equal)] for rank, cell in enumerate(listed, first)]
        )

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Value indexer",
            "The second digit on the line tells how many cells further on the first digit comes again.",
            "from the first cell",
        )

"""The candidate grid as the techniques read it, and what they find in it.

A set of cells is an integer with a bit for each index, as a mask is for digits.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from nonet.board import Board
from nonet.layout import House
from nonet.masks import mask_digits
from nonet.model import CandidateGrid, Model
from nonet.techniques.step import Candidate, Link, Step, listed

if TYPE_CHECKING:
    from nonet.rules import Rule

Value = TypeVar("Value")

Mark = tuple[int, int]
"""A candidate, as a cell's index and a digit."""

_SCAN_ORDER = {"box": 0, "region": 1, "column": 2, "row": 3}


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    """A House, with what the techniques keep asking about it worked out: its cells as a set, and its kind."""

    house: House
    cells: int
    is_full: bool
    is_line: bool

    def __str__(self) -> str:
        return self.house.name


class Finding(NamedTuple):
    """An instance of a technique. The table turns it into a Step."""

    reason: str
    pattern: Sequence[Mark]
    eliminations: Sequence[Mark] = ()
    placements: Sequence[Mark] = ()
    units: Sequence[Unit] = ()
    links: Sequence[tuple[Mark, Mark, bool]] = ()
    name: str | None = None
    """Which of the technique's names applies, if not the first."""
    surcharge: int = 0
    """The tenths by which it is harder than the technique's easiest instance."""
    absent: tuple[int, int] = (0, 0)
    """Cells and a mask: the pattern holds because none of those cells has one of those digits."""
    conclusion: str = ""
    where: str = ""
    cells: Sequence[int] = ()
    """The cells that it rests on, if those are not just the pattern's."""
    rules: Sequence[Rule] = ()
    areas: Sequence[Sequence[int]] = ()

    def step(self, grid: SolvingGrid, name: str, rating: float) -> Step:
        positions = grid.layout.positions

        def candidate(mark: Mark) -> Candidate:
            return positions[mark[0]], mark[1]

        def candidates(marks: Iterable[Mark]) -> tuple[Candidate, ...]:
            return tuple(map(candidate, marks))

        cells = self.cells or dict.fromkeys(cell for cell, _ in self.pattern)
        return Step(
            name,
            rating,
            self.reason,
            candidates(self.placements),
            candidates(self.eliminations),
            cells=tuple(positions[cell] for cell in cells),
            houses=tuple(unit.house for unit in self.units),
            pattern=candidates(dict.fromkeys(self.pattern)),
            links=tuple(Link(candidate(a), candidate(b), is_strong) for a, b, is_strong in self.links),
            lowest_digit=grid.layout.lowest_digit,
            rules=tuple(self.rules),
            areas=tuple(tuple(positions[cell] for cell in area) for area in self.areas),
            conclusion=self.conclusion,
            landmark=self.where,
        )


class SolvingGrid(CandidateGrid):
    """A board part of the way through a solve. Change it through `apply`, `enter`, `place` and `keep`.

    `is_unique` vouches that the board has one solution. `check` is called often, and may raise to stop.
    """

    model: Model

    def __init__(
        self, board: Board, check: Callable[[], None] = lambda: None, *, is_unique: bool = False
    ) -> None:
        super().__init__(Model(board, check))
        self.layout, self.check = board.layout, check
        self.all_digits = range(1, self.layout.digit_count + 1)
        self.units = [
            Unit(
                house,
                cell_set(house.indices),
                len(house.indices) == self.layout.digit_count,
                house.kind in ("row", "column"),
            )
            for house in sorted(self.layout.houses, key=lambda house: _SCAN_ORDER.get(house.kind, 1))
        ]
        self.full_units = [unit for unit in self.units if unit.is_full]
        self.unsolved = cell_set(cell for cell, digit in enumerate(board.cells) if not digit)
        self.places = [0] * self.all_digits.stop
        """For each digit, the unsolved cells that may hold it."""
        for cell, digit in self.marks(self.unsolved):
            self.places[digit] |= 1 << cell
        self.has_only_houses = _has_only_houses(board, self.model)
        self.allows_uniqueness = is_unique and self.has_only_houses
        """Whether deadly patterns may be used. Any rule but a house could forbid one way to fill them."""
        self._remembered: dict[Hashable, tuple[object, Any]] = {}

    def apply(self, step: Step) -> None:
        index_of = self.layout.index_of
        for position, digit in step.eliminations:
            self.keep(index_of[position], ~bit(digit))
        for position, digit in step.placements:
            self.enter(index_of[position], digit)

    def enter(self, cell: int, digit: int) -> None:
        """Write a digit in a cell, and clear it from the cell's peers."""
        self.keep(cell, bit(digit))
        if not self.digits[cell]:
            self.place(cell)

    def place(self, cell: int) -> list[int]:
        self.unsolved &= ~(1 << cell)
        self.places = [cells & self.unsolved for cells in self.places]
        self.places[self.masks[cell].bit_length()] &= ~self.peers[cell]
        return super().place(cell)

    def keep(self, cell: int, mask: int) -> None:
        for digit in mask_digits(self.masks[cell] & ~mask):
            self.places[digit] &= ~(1 << cell)
        super().keep(cell, mask)

    def remembered(self, key: Hashable, state: object, compute: Callable[[], Value]) -> Value:
        """What `compute` gave for this key, unless the state that it depends on has changed since."""
        known = self._remembered.get(key)
        if known is None or known[0] != state:
            known = self._remembered[key] = state, compute()
        value: Value = known[1]
        return value

    def without(self, marks: Iterable[Mark]) -> SolvingGrid:
        """A copy to look at, in which these candidates are gone and nothing has followed from that."""
        twin = copy(self)
        twin.masks, twin.places = self.masks.copy(), self.places.copy()
        for cell, digit in marks:
            twin.masks[cell] &= ~bit(digit)
            twin.places[digit] &= ~(1 << cell)
        return twin

    @cached_property
    def peers(self) -> list[int]:
        """For each cell, those that it sees: through a house, or a rule such as a cage."""
        peers = [0] * len(self.masks)
        for house in self.model.houses:
            cells = cell_set(house)
            for cell in house:
                peers[cell] |= cells ^ 1 << cell
        return peers

    @cached_property
    def units_of(self) -> list[list[Unit]]:
        units: list[list[Unit]] = [[] for _ in self.masks]
        for unit in self.units:
            for cell in unit.house.indices:
                units[cell].append(unit)
        return units

    def units_around(self, cells: int) -> list[Unit]:
        """The houses that hold all of these cells."""
        return [unit for unit in self.units_of[cells.bit_length() - 1] if not cells & ~unit.cells]

    def seeing(self, cells: int) -> int:
        """The unsolved cells that see all of these."""
        common = self.unsolved
        for cell in members(cells):
            common &= self.peers[cell]
        return common

    def with_count(self, *counts: int) -> int:
        """The unsolved cells that have one of these numbers of candidates."""
        return cell_set(cell for cell in members(self.unsolved) if self.masks[cell].bit_count() in counts)

    def marks(self, cells: int, mask: int = -1) -> list[Mark]:
        """The candidates of these cells that are in the mask."""
        open_cells = members(cells & self.unsolved)
        return [(cell, digit) for cell in open_cells for digit in mask_digits(self.masks[cell] & mask)]

    def named(self, cells: int, conjunction: str = "and") -> str:
        """`r1c1, r1c2 and r1c3`."""
        return listed(map(self.layout.name_of, members(cells)), conjunction)

    def shown(self, digit: int) -> int:
        """A digit at face value, for a sentence. Everything else here holds ranks, with 1 for the lowest."""
        return self.layout.face_value(digit)

    def spelled(self, mask: int, conjunction: str = "and") -> str:
        """`1, 2 and 3`."""
        return listed(map(self.shown, mask_digits(mask)), conjunction)


def has_clues(board: Board) -> bool:
    """Whether any rule says more than that it adds a house."""
    return not _has_only_houses(board, Model(board))


def _has_only_houses(board: Board, model: Model) -> bool:
    houses = {*map(frozenset, board.layout.house_indices)}
    return not model.constraints and houses.issuperset(map(frozenset, model.groups))


def bit(digit: int) -> int:
    return 1 << (digit - 1)


def cell_set(cells: Iterable[int]) -> int:
    return sum({1 << cell for cell in cells})


def members(cells: int) -> list[int]:
    """The indices in a set of cells, rising."""
    indices = []
    while cells:
        lowest = cells & -cells
        indices.append(lowest.bit_length() - 1)
        cells ^= lowest
    return indices

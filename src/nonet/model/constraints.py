"""The constraints of a Model: plain data in which cells are indices and sets of digits are masks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from struct import pack
from typing import NamedTuple

Layer = Sequence[tuple[int, int, int]]
"""The edges over one cell: the node before it, the node after it, and the digits that lead there."""


class Layers(tuple[Layer, ...]):
    """A layer for each cell. Nodes are numbered from 0 within each."""

    @cached_property
    def packed(self) -> bytes:
        """The edges for the engine, with the nodes numbered throughout."""
        numbers: list[int] = []
        first = 0
        for layer in map(sorted, self):
            following = first + 1 + layer[-1][0]
            for before, after, mask in layer:
                numbers += first + before, following + after, mask
            first = following
        return pack("IIQ" * (len(numbers) // 3), *numbers)


class Restriction(NamedTuple):
    """The cell holds one of these digits."""

    cell: int
    mask: int

    @property
    def cells(self) -> Sequence[int]:
        return (self.cell,)


class Pair(NamedTuple):
    """A relation on two cells."""

    cells: Sequence[int]
    partners: tuple[int, ...]
    """For each digit of the first cell, from 1 up, the digits that the second may then hold."""


class DigitSets(NamedTuple):
    """The cells, which are known to differ, together hold one of these sets."""

    cells: Sequence[int]
    sets: Sequence[int]
    total: int | None = None
    """What every set adds up to, if the sets stand for a sum."""


class Presence(NamedTuple):
    """Each of some digits is in at least so many of the cells."""

    cells: Sequence[int]
    times: Sequence[tuple[int, int]]
    """Pairs of a digit and a count."""


class Equation(NamedTuple):
    """The digits, each times its cell's weight, add up to the total. No cell repeats, and no weight is 0."""

    cells: Sequence[int]
    weights: Sequence[int]
    total: int


class Diagram(NamedTuple):
    """A decision diagram: the digits spell a path from node 0 of the first layer to node 0 at the end."""

    cells: Sequence[int]
    layers: Sequence[Layer]


class Conditional(NamedTuple):
    """Where all the conditions are met, `then` holds."""

    conditions: Sequence[Restriction]
    then: Restriction | Equation | DigitSets

    @property
    def cells(self) -> Sequence[int]:
        return [*(condition.cell for condition in self.conditions), *self.then.cells]


class Choice(NamedTuple):
    """For at least one of the options, all of its constraints hold."""

    cells: Sequence[int]
    """Each cell of any option, once."""
    options: Sequence[Sequence[Constraint]]


class Area(NamedTuple):
    """Some of the cells hold a digit of the mask, and those are connected."""

    cells: Sequence[int]
    neighbours: Sequence[Sequence[int]]
    """For each cell, the places in `cells` of those beside it."""
    mask: int


class Regions(NamedTuple):
    """The members with one label are `size` connected cells with distinct digits. Labels run from 1 up."""

    members: Sequence[int]
    neighbours: Sequence[Sequence[int]]
    """For each member, the places in `members` of those beside it."""
    labels: Sequence[int]
    """For each member, the cell that holds its label."""
    size: int
    are_labels_alike: bool = False
    """Whether any renaming of the labels leaves a solution one, so that a search needs to try only one."""

    @property
    def cells(self) -> Sequence[int]:
        return [*self.members, *self.labels]


class RunLengths(NamedTuple):
    """Each arm begins with a run of cells that equal `origin`. In all they number `counter` plus `offset`."""

    counter: int
    origin: int
    arms: Sequence[Sequence[int]]
    offset: int

    @property
    def cells(self) -> Sequence[int]:
        return [self.counter, self.origin, *chain(*self.arms)]


Constraint = (
    Restriction | Pair | DigitSets | Presence | Equation | Diagram | Conditional
    | Choice | Area | Regions | RunLengths
)  # fmt: skip

IMPOSSIBLE = Restriction(0, 0)

"""The constraints of a Model: the primitives of `nonet.rules.primitives`, under the same names.

Here cells are indices, and sets of digits are masks. An AllDifferent becomes one of the Model's groups.
The C++ engine reads these classes by their names and those of their fields.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

Layer = Sequence[tuple[int, int, int]]
"""The edges over one cell: the node before it, the node after it, and the digits that lead there."""


class Allowed(NamedTuple):
    """The cell holds one of these digits."""

    cell: int
    mask: int

    @property
    def cells(self) -> Sequence[int]:
        return (self.cell,)


class Table(NamedTuple):
    """A table of exactly two cells. Any other is compiled to an Automaton."""

    cells: Sequence[int]
    partners: tuple[int, ...]
    """For each digit of the first cell, from 1 up, the digits that the second may then hold."""


class DigitSet(NamedTuple):
    """The cells, which are known to differ, together hold one of these sets."""

    cells: Sequence[int]
    sets: Sequence[int]
    total: int | None = None
    """What every set adds up to, if the sets stand for a sum."""


class AtLeast(NamedTuple):
    """Each of some digits is in at least so many of the cells."""

    cells: Sequence[int]
    demands: Sequence[tuple[int, int]]
    """Pairs of a digit and the number of cells that must hold it, by rising digit."""


class Linear(NamedTuple):
    """The digits, each times its cell's weight, add up to the total. No cell repeats, and no weight is 0."""

    cells: Sequence[int]
    total: int
    weights: Sequence[int]


class Automaton(NamedTuple):
    """Unrolled to a decision diagram: the digits spell a path from the first node 0 to the last."""

    cells: Sequence[int]
    layers: Sequence[Layer]


class If(NamedTuple):
    """Where all the conditions are met, `then` holds."""

    conditions: Sequence[Allowed]
    then: Allowed | Linear | DigitSet

    @property
    def cells(self) -> Sequence[int]:
        return [*(condition.cell for condition in self.conditions), *self.then.cells]


class AnyOf(NamedTuple):
    """For at least one of the options, all of its constraints hold."""

    cells: Sequence[int]
    """Each cell of any option, once."""
    options: Sequence[Sequence[Constraint]]


class Connected(NamedTuple):
    """Some of the cells hold a digit of the mask, and those are connected."""

    cells: Sequence[int]
    mask: int
    neighbours: Sequence[Sequence[int]]
    """For each cell, the places in `cells` of those beside it."""


class Partition(NamedTuple):
    """The members with one label are `size` connected cells with distinct digits. Labels run from 1 up."""

    members: Sequence[int]
    labels: Sequence[int]
    """For each member, the cell that holds its label."""
    size: int
    neighbours: Sequence[Sequence[int]]
    """For each member, the places in `members` of those beside it."""
    are_labels_alike: bool = False
    """Whether renaming the labels turns a solution into another, so that a search needs only one naming."""

    @property
    def cells(self) -> Sequence[int]:
        return [*self.members, *self.labels]


class Runs(NamedTuple):
    """Each arm begins with a run of cells that equal `origin`. In all they number `counter` plus `offset`."""

    counter: int
    origin: int
    arms: Sequence[Sequence[int]]
    offset: int

    @property
    def cells(self) -> Sequence[int]:
        return [self.counter, self.origin, *chain(*self.arms)]


Constraint = (
    Allowed | Table | DigitSet | AtLeast | Linear | Automaton | If
    | AnyOf | Connected | Partition | Runs
)  # fmt: skip

IMPOSSIBLE = Allowed(0, 0)

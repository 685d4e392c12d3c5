"""The few terms in which every rule states itself. Backends implement these and know no rule.

Cells are `(row, column)` from 0, and digits run from 1 to the board's size, even if the lowest is shown as 0.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

from nonet.layout import Position

__all__ = [
    "AllDifferent",
    "Allowed",
    "AnyOf",
    "AtLeast",
    "Automaton",
    "Connected",
    "DigitSet",
    "If",
    "Linear",
    "Partition",
    "Primitive",
    "Runs",
    "Table",
]


class Allowed(NamedTuple):
    """The cell holds one of these digits."""

    cell: Position
    digits: Collection[int]


class AllDifferent(NamedTuple):
    """No digit repeats in the cells."""

    cells: Sequence[Position]


class DigitSet(NamedTuple):
    """No digit repeats in the cells, and together they hold exactly one of these sets, in any order."""

    cells: Sequence[Position]
    sets: Collection[Collection[int]]


class AtLeast(NamedTuple):
    """The digit is in at least `times` of the cells."""

    cells: Sequence[Position]
    digit: int
    times: int = 1


class Linear(NamedTuple):
    """The digits, each multiplied by its cell's weight (1 by default), add up to the total."""

    cells: Sequence[Position]
    total: int
    weights: Sequence[int] | None = None


class Table(NamedTuple):
    """The digits of the cells, in order, are one of the rows."""

    cells: Sequence[Position]
    rows: Collection[tuple[int, ...]]


class Branches(tuple[Any, ...]):
    """What a step of a nondeterministic automaton gives: states of which any one may come next."""


class Automaton(NamedTuple):
    """Reading the cells in order from the state `start` ends in a state that `accepts` likes.

    `step(state, digit)` gives the next state, which is any hashable value, or None to reject, or `Branches`.
    Automata with the same functions are unrolled only once.
    """

    cells: Sequence[Position]
    start: Any
    step: Callable[[Any, int], Any]
    accepts: Callable[[Any], bool]


class If(NamedTuple):
    """Where all the conditions hold, `then` holds too."""

    conditions: Sequence[Allowed]
    then: Allowed | Linear


class AnyOf(NamedTuple):
    """For at least one of the options, all of its primitives hold."""

    options: Sequence[Sequence[Primitive]]


class Connected(NamedTuple):
    """Some of the cells hold one of these digits, and those are joined through shared edges."""

    cells: Sequence[Position]
    digits: Collection[int]


class Partition(NamedTuple):
    """The cells fall into regions of `size` cells, each joined through shared edges and free of repeats.

    The cell at the same place in `labels` holds the number of each one's region, from 1 up.
    """

    cells: Sequence[Position]
    labels: Sequence[Position]
    size: int


class Runs(NamedTuple):
    """Each arm begins with a run of cells that equal `origin`. In all they number `counter` plus `offset`."""

    counter: Position
    origin: Position
    arms: Sequence[Sequence[Position]]
    offset: int = 0


Primitive = (
    Allowed | AllDifferent | DigitSet | AtLeast | Linear | Table | Automaton | If
    | AnyOf | Connected | Partition | Runs
)  # fmt: skip


def cells_of(primitive: Primitive) -> Sequence[Position]:
    """Every cell that a primitive speaks of."""
    match primitive:
        case Allowed():
            return [primitive.cell]
        case If(conditions, then):
            return [*(condition.cell for condition in conditions), *cells_of(then)]
        case AnyOf(options):
            return [cell for option in options for part in option for cell in cells_of(part)]
        case Partition(cells, labels):
            return [*cells, *labels]
        case Runs(counter, origin, arms):
            return [counter, origin, *chain(*arms)]
    return primitive.cells


def fault_in(primitive: object) -> str | None:
    """Why this is not a well-formed primitive, or None if it is one."""
    match primitive:
        case If(conditions, then):
            if isinstance(then, Allowed | Linear) and all(isinstance(part, Allowed) for part in conditions):
                return fault_in(then)
            return "If takes Allowed conditions, and then an Allowed or a Linear"
        case AnyOf(options):
            return next(filter(None, map(fault_in, chain(*options))), None)
        case Connected(cells) if len(set(map(tuple, cells))) < len(cells):
            return "Connected takes each cell once"
        case Partition(cells, labels, size):
            if len({*map(tuple, cells), *map(tuple, labels)}) != 2 * len(cells) or len(labels) != len(cells):
                return "Partition takes each cell once, and a label cell of its own for each"
            return None if size > 0 and cells else "Partition takes cells, and a size of 1 or more"
        case Linear(cells, _, weights) if weights is not None and len(weights) != len(cells):
            return "Linear takes one weight for each cell"
        case Table(cells, rows) if not all(isinstance(row, tuple) and len(row) == len(cells) for row in rows):
            return "each row of a Table is a tuple with one digit for each cell"
    return (
        None
        if isinstance(primitive, Primitive)
        else f"expected a primitive, found {type(primitive).__name__}"
    )

"""The few terms in which every rule states itself. Backends implement these and know no rule.

Cells are `(row, column)` from 0, and digits run from 1 to the board's size.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from nonet.layout import Position

__all__ = [
    "AllDifferent",
    "Allowed",
    "AtLeast",
    "Automaton",
    "DigitSet",
    "If",
    "Linear",
    "Primitive",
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


class Automaton(NamedTuple):
    """Reading the cells in order from the state `start` ends in a state that `accepts` likes.

    `step(state, digit)` gives the next state, which is any hashable value, or None to reject.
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


Primitive = Allowed | AllDifferent | DigitSet | AtLeast | Linear | Table | Automaton | If


def cells_of(primitive: Primitive) -> Sequence[Position]:
    """Every cell that a primitive speaks of."""
    if isinstance(primitive, If):
        return [*(condition.cell for condition in primitive.conditions), *cells_of(primitive.then)]
    return [primitive.cell] if isinstance(primitive, Allowed) else primitive.cells


def fault_in(primitive: object) -> str | None:
    """Why this is not a well-formed primitive, or None if it is one."""
    match primitive:
        case If(conditions, then):
            if isinstance(then, Allowed | Linear) and all(isinstance(part, Allowed) for part in conditions):
                return fault_in(then)
            return "If takes Allowed conditions, and then an Allowed or a Linear"
        case Linear(cells, _, weights) if weights is not None and len(weights) != len(cells):
            return "Linear takes one weight for each cell"
        case Table(cells, rows) if not all(isinstance(row, tuple) and len(row) == len(cells) for row in rows):
            return "each row of a Table is a tuple with one digit for each cell"
    return (
        None
        if isinstance(primitive, Primitive)
        else f"expected a primitive, found {type(primitive).__name__}"
    )

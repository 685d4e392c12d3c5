"""Hands each constraint of a Model to the function that writes its kind."""

from __future__ import annotations

from collections.abc import Sequence

from nonet.encodings.formula import Formula
from nonet.encodings.registry import SumEncoding
from nonet.encodings.rules.connected import write_connected, write_partition, write_runs
from nonet.encodings.rules.digit_set import write_digit_set
from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.groups import write_groups
from nonet.encodings.rules.linear import LinearWriter
from nonet.encodings.rules.numbers import Number, add_up
from nonet.encodings.rules.tables import write_automaton, write_table
from nonet.model import Model
from nonet.model.constraints import (
    Allowed,
    AnyOf,
    AtLeast,
    Automaton,
    Connected,
    Constraint,
    DigitSet,
    If,
    Linear,
    Partition,
    Runs,
    Table,
)
from nonet.model.joint_sums import implied_sums


def write_rules(formula: Formula, model: Model, state_sum: SumEncoding | None = None) -> None:
    """The clauses rely on nothing else but the layout's houses."""
    gates = Gates(formula)
    write_groups(gates, model)
    _write_all(gates, model, [*model.tightened, *implied_sums(model)], state_sum)


def _write_all(
    gates: Gates, model: Model, constraints: Sequence[Constraint], state_sum: SumEncoding | None
) -> None:
    sums = LinearWriter(gates, model, state_sum)
    for constraint in constraints:
        model.check()
        if isinstance(constraint, AnyOf):
            _write_any_of(gates, model, constraint, state_sum)
        else:
            _write(gates, sums, constraint)


def _write_any_of(gates: Gates, model: Model, any_of: AnyOf, state_sum: SumEncoding | None) -> None:
    selectors = [gates.selector() for _ in any_of.options]
    gates.add(selectors)
    for selector, option in zip(selectors, any_of.options, strict=True):
        # New gates, since what an option defines holds only while it is selected.
        with gates.formula.guarded(selector):
            _write_all(Gates(gates.formula), model, option, state_sum)


def _write(gates: Gates, sums: LinearWriter, constraint: Constraint, unless: Sequence[int] = ()) -> None:
    """Add clauses that bind unless one of these literals holds."""
    match constraint:
        case Table():
            write_table(gates, constraint)
        case DigitSet(cells, _, int(total)) if sums.state_sum:
            sums.write(Linear(cells, total, [1] * len(cells)), unless)
        case DigitSet():
            write_digit_set(gates, constraint, unless)
        case Linear():
            sums.write(constraint, unless)
        case Automaton():
            write_automaton(gates, constraint)
        case AtLeast():
            _write_at_least(gates, constraint)
        case Connected():
            write_connected(gates, constraint)
        case Partition():
            write_partition(gates, constraint)
        case Runs():
            write_runs(gates, constraint)
        case Allowed(cell, mask) if unless:
            gates.add((*unless, *gates.choices(cell, mask)))
        case Allowed(cell, mask):
            for literal in gates.choices(cell, ~mask):
                gates.add((-literal,))
        case If(conditions, then) if all(gates.mask(cell) & mask for cell, mask in conditions):
            unmet = [-gates.is_in(cell, mask) for cell, mask in conditions]
            _write(gates, sums, then, [literal for literal in unmet if literal != -gates.true])


def _write_at_least(gates: Gates, at_least: AtLeast) -> None:
    for digit, times in at_least.demands:
        places = gates.places(at_least.cells, digit)
        if times == 1:
            gates.add(places)
        elif times > len(places):
            gates.add(())
        else:
            add_up(gates, [Number([0, 1], [place], gates.true) for place in places], times, len(places))

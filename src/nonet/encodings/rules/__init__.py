"""The groups and constraints of a Model, as clauses."""

from __future__ import annotations

from collections.abc import Sequence

from nonet.encodings.formula import Formula
from nonet.encodings.rules.areas import write_area, write_regions, write_run_lengths
from nonet.encodings.rules.cages import write_digit_sets
from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.groups import write_groups
from nonet.encodings.rules.numbers import Number, add_up
from nonet.encodings.rules.sums import SumWriter
from nonet.encodings.rules.tables import write_diagram, write_pair
from nonet.model import Model
from nonet.model.constraints import (
    Area,
    Choice,
    Conditional,
    Constraint,
    Diagram,
    DigitSets,
    Equation,
    Pair,
    Presence,
    Regions,
    Restriction,
    RunLengths,
)
from nonet.model.implied import implied_sums

__all__ = ["write_rules"]


def write_rules(formula: Formula, model: Model) -> None:
    """The clauses rely on nothing else but the layout's houses."""
    gates = Gates(formula)
    write_groups(gates, model)
    _write_all(gates, model, [*model.tightened, *implied_sums(model)])


def _write_all(gates: Gates, model: Model, constraints: Sequence[Constraint]) -> None:
    sums = SumWriter(gates, model)
    for constraint in constraints:
        model.check()
        if isinstance(constraint, Choice):
            _write_choice(gates, model, constraint)
        else:
            _write(gates, sums, constraint)


def _write_choice(gates: Gates, model: Model, choice: Choice) -> None:
    selectors = [gates.selector() for _ in choice.options]
    gates.add(selectors)
    for selector, option in zip(selectors, choice.options, strict=True):
        # New gates, since what an option defines holds only while it is selected.
        with gates.formula.guarded(selector):
            _write_all(Gates(gates.formula), model, option)


def _write(gates: Gates, sums: SumWriter, constraint: Constraint, unless: Sequence[int] = ()) -> None:
    """Add clauses that bind unless one of these literals holds."""
    match constraint:
        case Pair():
            write_pair(gates, constraint)
        case DigitSets():
            write_digit_sets(gates, constraint, unless)
        case Equation():
            sums.write(constraint, unless)
        case Diagram():
            write_diagram(gates, constraint)
        case Presence():
            _write_presence(gates, constraint)
        case Area():
            write_area(gates, constraint)
        case Regions():
            write_regions(gates, constraint)
        case RunLengths():
            write_run_lengths(gates, constraint)
        case Restriction(cell, mask) if unless:
            gates.add((*unless, *gates.choices(cell, mask)))
        case Restriction(cell, mask):
            for literal in gates.choices(cell, ~mask):
                gates.add((-literal,))
        case Conditional(conditions, then) if all(gates.mask(cell) & mask for cell, mask in conditions):
            unmet = [-gates.is_in(cell, mask) for cell, mask in conditions]
            _write(gates, sums, then, [literal for literal in unmet if literal != -gates.true])


def _write_presence(gates: Gates, presence: Presence) -> None:
    for digit, times in presence.times:
        places = gates.places(presence.cells, digit)
        if times == 1:
            gates.add(places)
        elif times > len(places):
            gates.add(())
        else:
            add_up(gates, [Number([0, 1], [place], gates.true) for place in places], times, len(places))

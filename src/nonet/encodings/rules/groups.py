"""The groups of cells in which rules forbid repeats."""

from __future__ import annotations

from itertools import combinations

from nonet.encodings.rules.gates import Gates
from nonet.model import Model

_LONGEST_PAIRWISE = 16


def write_groups(gates: Gates, model: Model) -> None:
    digits, houses_of = range(1, model.digit_count + 1), model.layout.houses_of
    pairs: dict[tuple[int, int], None] = {}
    for cells in model.groups:
        if len(cells) <= _LONGEST_PAIRWISE:
            pairs |= dict.fromkeys(combinations(sorted(cells), 2))
        else:
            for digit in digits:
                gates.formula.at_most_one(gates.places(cells, digit))
        for digit in digits if len(cells) == len(digits) else ():
            gates.add(gates.places(cells, digit))
    for first, second in pairs:
        if {*houses_of[first]}.isdisjoint(houses_of[second]):
            others = gates.literals(second)
            for digit, literal in gates.literals(first).items():
                if digit in others:
                    gates.add((-literal, -others[digit]))

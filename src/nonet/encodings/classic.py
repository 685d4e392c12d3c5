"""Four ways to state the rules of cells and houses.

`minimal` and `extended` are Lynce and Ouaknine's, `efficient` is Weber's, and `triad` is Dillon's.
"""

from __future__ import annotations

import numpy as np

from nonet.encodings.clauses import grouped
from nonet.encodings.formula import Formula
from nonet.model.arrays import Integers


def minimal(formula: Formula) -> None:
    """Each cell holds a digit, and no house holds a digit twice."""
    # Only where houses are full does it follow that no cell holds two digits.
    _cells(formula, at_most_one=not formula.layout.is_square)
    _houses(formula, at_least_one=False)


def efficient(formula: Formula) -> None:
    """`minimal`, and no cell holds two digits."""
    _cells(formula, at_most_one=True)
    _houses(formula, at_least_one=False)


def extended(formula: Formula) -> None:
    """`efficient`, and each house holds each digit. Unit propagation then finds hidden singles."""
    _cells(formula, at_most_one=True)
    _houses(formula, at_least_one=True)


def triad(formula: Formula) -> None:
    """A variable for each digit in each triad, the cells that a box shares with a line.

    A digit lies in exactly one triad of a line, and in exactly one triad of a box in each direction.
    Unit propagation then finds locked candidates too. Unless the board is a square with boxes,
    this is `extended`.
    """
    if 1 in formula.box or not formula.layout.is_square:
        extended(formula)
        return
    _cells(formula, at_most_one=True)
    size = formula.size
    height, width = formula.box
    rows, columns = np.divmod(formula.candidates.indices, size)
    row_keys, column_keys, box_keys = (family.keys for family in formula.candidates.house_keys())
    for line_keys, along in ((row_keys, columns // width), (column_keys, rows // height)):
        triads, members = _disjunctions(formula, line_keys * size + along)
        formula.add_groups(line_keys[members], triads)
        formula.add_groups(box_keys[members], triads)


def _cells(formula: Formula, *, at_most_one: bool) -> None:
    formula.add_groups(formula.candidates.indices, _cell_variables(formula), at_most_one=at_most_one)


def _houses(formula: Formula, *, at_least_one: bool) -> None:
    for members, keys, are_full in formula.candidates.house_keys():
        formula.add_groups(keys, _cell_variables(formula)[members], at_least_one=at_least_one and are_full)


def _cell_variables(formula: Formula) -> Integers:
    return np.arange(1, formula.cell_variables + 1, dtype=np.int32)


def _disjunctions(formula: Formula, keys: Integers) -> tuple[Integers, Integers]:
    """For each group of candidates with one key: a literal for "one of them holds", and one of them."""
    literals, members = [keys[:0]], [keys[:0]]
    for positions in grouped(keys):
        groups, length = positions.shape
        members.append(positions[:, 0])
        if length == 1:
            literals.append(positions[:, 0] + 1)
            continue
        literals.append(formula.new_variables(groups))
        table = np.column_stack([positions + 1, literals[-1]])
        parts, whole = range(1, length + 1), length + 1
        formula.add_pattern(np.array([(-part, whole) for part in parts]), table)
        formula.add_pattern(np.array([(-whole, *parts)]), table)
    return np.concatenate(literals), np.concatenate(members)

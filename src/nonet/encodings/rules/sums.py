"""The encodings of a sum that `sat:sums=` chooses from. Each states that some Numbers add up to a total.

They see no cells, so none of them gains from digits that must differ, as the default does.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from functools import partial
from itertools import pairwise, product

from nonet.encodings.formula import Formula
from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.numbers import Number, add_up, span
from nonet.errors import BackendError

_MOST_COUNTED = 600
"""PySAT's encoders cannot be interrupted, and their clauses grow with the square of the literals."""


def order(formula: Formula, terms: Sequence[Number], total: int) -> None:
    """A balanced tree of partial sums, each with a literal for "at least this" (Tamura and others)."""
    add_up(Gates(formula), terms, total, total)


def bdd(formula: Formula, terms: Sequence[Number], total: int) -> None:
    """A decision diagram for each of the two bounds, over the terms' own steps (Abío and Stuckey)."""
    _at_most(formula, terms, total)
    _at_most(formula, [term.times(-1) for term in terms], -total)


def _at_most(formula: Formula, terms: Sequence[Number], bound: int) -> None:
    """A node says that the remaining terms add up to at most so much."""
    nodes = {bound: formula.true}
    for place, term in enumerate(terms, 1):
        least, most = span(terms[place:])
        following: dict[int, int] = defaultdict(formula.new_variable)
        for (room, node), value in product(nodes.items(), term.values):
            if room - value < most:
                child = following[room - value] if room - value >= least else -formula.true
                formula.add((-node, -term.at_least(value), child))
        nodes = following


def adder(formula: Formula, terms: Sequence[Number], total: int) -> None:
    """The terms in binary, through full and half adders (Warners; Eén and Sörensson)."""
    columns: defaultdict[int, deque[int]] = defaultdict(deque)
    for term in terms:
        for place in range((term.values[-1] - term.values[0]).bit_length()):
            columns[place].append(bit := formula.new_variable())
            for value in term.values:
                is_set = (value - term.values[0]) >> place & 1
                formula.add((-term.at_least(value), term.at_least(value + 1), bit if is_set else -bit))
    rest, place = total - span(terms)[0], 0
    while column := columns[place]:
        while len(column) > 1:
            low, carry = _added(formula, [column.popleft() for _ in range(min(3, len(column)))])
            column.append(low)
            columns[place + 1].append(carry)
        formula.add([column[0] if rest >> place & 1 else -column[0]])
        place += 1
    if rest >> place:
        formula.add(())


def _added(formula: Formula, bits: Sequence[int]) -> tuple[int, int]:
    """The low bit and the carry of two or three bits."""
    low, carry = formula.new_variable(), formula.new_variable()
    for signs in product((1, -1), repeat=len(bits)):
        unless = [-sign * bit for sign, bit in zip(signs, bits, strict=True)]
        formula.add((*unless, low if signs.count(1) % 2 else -low))
    for first, second in pairwise([*bits, bits[0]]) if len(bits) == 3 else [bits]:
        formula.add((-first, -second, carry))
        for clause in [(first, second)] if len(bits) == 3 else [(first,), (second,)]:
            formula.add((*clause, -carry))
    return low, carry


def _by_counting(scheme: str, formula: Formula, terms: Sequence[Number], total: int) -> None:
    """The terms in unary, under one of PySAT's cardinality encodings."""
    import pycard
    from pysat.card import EncType

    least, most = span(terms)
    if most - least > _MOST_COUNTED:
        raise BackendError(f"sums={scheme} takes sums that range over {_MOST_COUNTED} values at most")
    if not least <= total <= most:
        formula.add(())
        return
    units = [term.at_least(value + 1) for term in terms for value in range(term.values[0], term.values[-1])]
    for literals, bound in (units, total - least), ([-unit for unit in units], most - total):
        if bound < len(literals):
            # Not through CardEnc, which would install a SIGINT handler that leaves Ctrl-C blocked.
            clauses, top = pycard.encode_atmost(
                literals, bound, formula.variable_count, getattr(EncType, scheme), 0
            )
            formula.new_variables(top - formula.variable_count)
            for clause in clauses:
                formula.add(clause)


totalizer = partial(_by_counting, "totalizer")
seqcounter = partial(_by_counting, "seqcounter")
sortnetwrk = partial(_by_counting, "sortnetwrk")

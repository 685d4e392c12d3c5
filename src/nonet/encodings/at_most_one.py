"""Six ways to say that at most one of some literals is true.

A scheme takes two or more literals and a source of new variables, and yields clauses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from math import isqrt

Clause = tuple[int, ...]
NewVariable = Callable[[], int]
Scheme = Callable[[Sequence[int], NewVariable], Iterator[Clause]]

_LONGEST_PAIRWISE = 16


def _pairwise(literals: Sequence[int], new: NewVariable) -> Iterator[Clause]:
    """No two together."""
    return ((-first, -second) for first, second in combinations(literals, 2))


def _seqcounter(literals: Sequence[int], new: NewVariable) -> Iterator[Clause]:
    """Sinz's counter: each literal but the last sets a flag, which stays set and forbids the next."""
    seen = [new() for _ in literals[1:]]
    for flag, (literal, following) in zip(seen, pairwise(literals), strict=True):
        yield -literal, flag
        yield -flag, -following
    for flag, later in pairwise(seen):
        yield -flag, later


def _ladder(literals: Sequence[int], new: NewVariable) -> Iterator[Clause]:
    """Gent and Nightingale's ladder: rungs turn from false to true once, just where a literal holds."""
    rungs = [new() for _ in literals]
    yield -literals[0], rungs[0]
    yield literals[0], -rungs[0]
    for literal, (below, rung) in zip(literals[1:], pairwise(rungs), strict=True):
        yield -below, rung
        yield -literal, -below
        yield -literal, rung
        yield literal, below, -rung


def _bitwise(literals: Sequence[int], new: NewVariable) -> Iterator[Clause]:
    """Each literal spells its own position in a shared binary number (Frisch and others)."""
    bits = [new() for _ in range((len(literals) - 1).bit_length())]
    for position, literal in enumerate(literals):
        for place, bit in enumerate(bits):
            yield -literal, bit if position >> place & 1 else -bit


def _commander(literals: Sequence[int], new: NewVariable) -> Iterator[Clause]:
    """Klieber and Kwon: a commander stands for each squad of three, and at most one commander holds."""
    if len(literals) <= 3:
        yield from _pairwise(literals, new)
        return
    commanders = []
    for start in range(0, len(literals), 3):
        squad = literals[start : start + 3]
        commander = new()
        commanders.append(commander)
        yield from _pairwise(squad, new)
        yield from ((-literal, commander) for literal in squad)
        yield -commander, *squad
    yield from _commander(commanders, new)


def _product(literals: Sequence[int], new: NewVariable) -> Iterator[Clause]:
    """Chen's product: the literals fill a table, of which at most one row and one column are chosen."""
    if len(literals) <= 4:
        yield from _pairwise(literals, new)
        return
    width = isqrt(len(literals) - 1) + 1
    rows = [new() for _ in range(0, len(literals), width)]
    columns = [new() for _ in range(width)]
    for position, literal in enumerate(literals):
        yield -literal, rows[position // width]
        yield -literal, columns[position % width]
    yield from _product(rows, new)
    yield from _product(columns, new)


def _auto(literals: Sequence[int], new: NewVariable) -> Iterator[Clause]:
    """Pairwise propagates fastest, but grows with the square of the length."""
    return (_pairwise if len(literals) <= _LONGEST_PAIRWISE else _product)(literals, new)


SCHEMES: dict[str, Scheme] = {
    "auto": _auto,
    "pairwise": _pairwise,
    "seqcounter": _seqcounter,
    "ladder": _ladder,
    "bitwise": _bitwise,
    "commander": _commander,
    "product": _product,
}

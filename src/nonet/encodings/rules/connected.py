"""Connected, Partition and Runs: the constraints on which cells are joined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.numbers import Number, add_up, number_of
from nonet.model.constraints import Connected, Partition, Runs


def write_connected(gates: Gates, connected: Connected) -> None:
    """Each cell inside is within reach of the first."""
    inside = [gates.is_in(cell, connected.mask) for cell in connected.cells]
    gates.add(inside)
    first = inside.index(gates.true) if gates.true in inside else None
    if first is None:
        roots = [
            gates.all_of([now, -before])
            for now, before in zip(inside, _any_before(gates, inside), strict=True)
        ]
    else:
        roots = [gates.true if place == first else -gates.true for place in range(len(inside))]
    longest = len(inside) - inside.count(-gates.true) - 1
    reached = _within_reach(gates, roots, connected.neighbours, lambda _, other: inside[other], longest)
    for literal, is_reached in zip(inside, reached, strict=True):
        gates.add((-literal, is_reached))


def write_partition(gates: Gates, partition: Partition) -> None:
    """Each cell is within reach of the first of its region."""
    members, labels, size, neighbours, are_labels_alike = partition
    formula = gates.formula
    firsts: list[list[int]] = [[] for _ in members]
    earlier_label: Sequence[int] = ()
    for cell in labels:
        for literal in gates.choices(cell, -1 << len(members) // size):
            gates.add((-literal,))
    for label in range(1, len(members) // size + 1):
        inside = [formula.literal(cell, label) for cell in labels]
        _write_contents(gates, members, inside, size)
        seen = _any_before(gates, inside)
        for place, literal in enumerate(inside):
            firsts[place].append(gates.all_of([literal, -seen[place]]))
        if are_labels_alike:
            for literal, has_begun in zip(inside, earlier_label, strict=False):
                gates.add((-literal, has_begun))
            earlier_label = seen

    def is_open(place: int, other: int) -> int:
        return gates.are_equal(labels[place], labels[other])

    roots = [gates.any_of([literal for literal in options if literal != -gates.true]) for options in firsts]
    for reached in _within_reach(gates, roots, neighbours, is_open, size - 1):
        gates.add((reached,))
    for place, beside in enumerate(neighbours if size > 1 else ()):
        gates.add([is_open(place, other) for other in beside])


def write_runs(gates: Gates, runs: Runs) -> None:
    counter, origin, arms, offset = runs
    terms = [number_of(gates, {-digit: [literal] for digit, literal in gates.literals(counter).items()})]
    for arm in arms:
        links = (gates.are_equal(*pair) for pair in pairwise([origin, *arm]))
        steps = [*accumulate(links, lambda so_far, link: gates.all_of([so_far, link]))]
        terms.append(Number(range(len(arm) + 1), steps, gates.true))
    add_up(gates, terms, offset, offset)


def _write_contents(gates: Gates, members: Sequence[int], inside: Sequence[int], size: int) -> None:
    """One region has `size` cells and repeats no digit."""
    formula = gates.formula
    for digit in range(1, formula.size + 1):
        pairs = zip(members, inside, strict=True)
        holders = [gates.all_of([literal, formula.literal(cell, digit)]) for cell, literal in pairs]
        formula.at_most_one(holders)
        if size == formula.size:
            gates.add(holders)
    add_up(gates, [Number([0, 1], [literal], gates.true) for literal in inside], size, size)


def _any_before(gates: Gates, literals: Sequence[int]) -> list[int]:
    """For each place, a literal for "one of the earlier ones holds"."""

    def either(*pair: int) -> int:
        return gates.any_of([literal for literal in pair if literal != -gates.true])

    return [*accumulate(literals[:-1], either, initial=-gates.true)]


def _within_reach(
    gates: Gates,
    roots: list[int],
    neighbours: Sequence[Sequence[int]],
    is_open: Callable[[int, int], int],
    steps: int,
) -> list[int]:
    """For each cell, a literal for "a root is at most so many open steps away"."""
    reached = roots
    for _ in range(steps):
        nearer, reached = reached, []
        for place, beside in enumerate(neighbours):
            ways = [
                nearer[place],
                *(gates.all_of([nearer[other], is_open(place, other)]) for other in beside),
            ]
            reached.append(gates.any_of([way for way in ways if way != -gates.true]))
    return reached

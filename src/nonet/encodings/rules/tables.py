"""Constraints that list what is allowed: pairs of digits, and the runs of an automaton."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from nonet.encodings.rules.constraint import Constraint, Masks
from nonet.encodings.rules.gates import Gates
from nonet.geometry import mask_digits
from nonet.model.diagrams import Layer, pruned, unrolled
from nonet.rules.primitives import Automaton, Table

_MOST_MASKS_REMEMBERED = 1024


class _Partners(dict[int, int]):
    """For a mask of digits in one cell, the digits that the other cell may hold."""

    def __missing__(self, mask: int) -> int:
        partners = 0
        for digit in mask_digits(mask) if mask & (mask - 1) else ():
            partners |= self[1 << (digit - 1)]
        if len(self) < _MOST_MASKS_REMEMBERED:
            self[mask] = partners
        return partners


@lru_cache(maxsize=64)
def _partners(rows: frozenset[tuple[int, ...]], size: int, differ: bool) -> tuple[_Partners, _Partners]:
    forward, backward = (_Partners({1 << place: 0 for place in range(size)}) for _ in range(2))
    for first, second in rows:
        if 1 <= first <= size and 1 <= second <= size and not (differ and first == second):
            forward[1 << (first - 1)] |= 1 << (second - 1)
            backward[1 << (second - 1)] |= 1 << (first - 1)
    return forward, backward


class Pair(Constraint):
    """A table on two cells, in the support encoding: each digit asks for one of its partners."""

    def __init__(self, cells: Sequence[int], table: Table, size: int, *, differ: bool) -> None:
        self.cells = cells
        self._forward, self._backward = _partners(frozenset(table.rows), size, differ)

    def narrowed(self, masks: Masks) -> Masks | None:
        first, second = masks
        first &= self._backward[second]
        return (first, second & self._forward[first]) if first else None

    def write(self, gates: Gates) -> None:
        first, second = self.cells
        for cell, other, partners in ((first, second, self._forward), (second, first, self._backward)):
            for digit, literal in gates.literals(cell).items():
                allowed = partners[1 << (digit - 1)]
                if gates.mask(other) & ~allowed:
                    gates.add((-literal, *gates.choices(other, allowed)))


def as_automaton(table: Table) -> Automaton:
    """A table of any width, read one cell at a time."""
    beginnings = {tuple(row[:length]) for row in table.rows for length in range(len(row) + 1)}

    def step(read: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        return (*read, digit) if (*read, digit) in beginnings else None

    return Automaton(table.cells, (), step, beginnings.__contains__)


class Run(Constraint):
    """An automaton. A variable for each state and each move lets unit propagation find every dead end."""

    def __init__(self, cells: Sequence[int], automaton: Automaton, check: Callable[[], None]) -> None:
        self.cells = cells
        self._check = check
        self._automaton = automaton
        self._layers: list[Layer] | None = None

    def narrowed(self, masks: Masks) -> Masks | None:
        if self._layers is None:
            self._layers = unrolled(self._automaton, masks, self._check)
        else:
            self._layers = pruned(self._layers, masks)
        if self._layers is None:
            return None
        narrowed = []
        for layer in self._layers:
            mask = 0
            for moves in layer.values():
                mask |= sum(moves.values())
            narrowed.append(mask)
        return narrowed

    def write(self, gates: Gates) -> None:
        if self.narrowed([gates.mask(cell) for cell in self.cells]) is None:
            gates.add(())
        elif self._layers:
            states = dict.fromkeys(self._layers[0], gates.true)
            for cell, layer in zip(self.cells, self._layers, strict=True):
                states = _write_layer(gates, cell, layer, states)


def _write_layer(gates: Gates, cell: int, layer: Layer, states: dict[Any, int]) -> dict[Any, int]:
    """The moves over one cell, given a literal for each state before it. Returns those for after it."""
    arrivals: defaultdict[Any, list[int]] = defaultdict(list)
    readers: dict[int, list[int]] = {digit: [] for digit in gates.literals(cell)}
    for state, moves in layer.items():
        taken = [states[state]] if len(moves) == 1 else [gates.formula.new_variable() for _ in moves]
        if len(moves) > 1:
            gates.add((-states[state], *taken))
        for move, (after, mask) in zip(taken, moves.items(), strict=True):
            if len(moves) > 1:
                gates.add((-move, states[state]))
            if gates.mask(cell) & ~mask:
                gates.add((-move, *gates.choices(cell, mask)))
            arrivals[after].append(move)
            for digit in mask_digits(mask):
                readers[digit].append(move)
    for digit, literal in gates.literals(cell).items():
        gates.add((-literal, *readers[digit]))
    if len(arrivals) == 1:
        return dict.fromkeys(arrivals, gates.true)
    return {state: gates.any_of(moves) for state, moves in arrivals.items()}

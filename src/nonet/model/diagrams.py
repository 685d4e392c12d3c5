"""Automata and tables as decision diagrams, which have one layer of edges for each cell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Protocol

from nonet.masks import mask_digits
from nonet.model.constraints import Layer
from nonet.rules.primitives import Automaton, Branches, Table

_MOST_STEPS_SHARED = 30_000
_STATES_A_CHECK = 64


class _TooLarge(Exception):
    """Unrolling on every digit has used up its steps."""


def as_automaton(table: Table) -> Automaton:
    """A table of any width, read one cell at a time."""
    beginnings = {tuple(row[:length]) for row in table.rows for length in range(len(row) + 1)}

    def step(read: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        return (*read, digit) if (*read, digit) in beginnings else None

    return Automaton(table.cells, (), step, beginnings.__contains__)


class _Numbering(dict[Any, int]):
    """A number for each state as it turns up, since numbers are quicker to hash."""

    def __init__(self, start: Any) -> None:
        self[start], self.states = 0, [start]

    def __missing__(self, state: Any) -> int:
        self.states.append(state)
        return self.setdefault(state, len(self))


class Unrolling(Protocol):
    """An Unroller, or a backend's quicker way to the same diagrams."""

    def __init__(self, automaton: Automaton) -> None: ...

    def unrolled(self, masks: Sequence[int], check: Callable[[int], None]) -> Sequence[Layer]: ...


class Unroller:
    """Makes diagrams of one automaton. A state's moves are found once, however many layers it is in."""

    def __init__(self, automaton: Automaton) -> None:
        _, start, self._step, self._accepts = automaton
        self._numbers = _Numbering(start)
        self._exits: defaultdict[int, dict[int, dict[int, int]]] = defaultdict(dict)
        """For each mask and state, the digits that lead to each next state."""

    def unrolled(self, masks: Sequence[int], check: Callable[[int], None]) -> Sequence[Layer]:
        """The smallest diagram of the accepted runs within these masks. It has no layers if there is no run.

        `check` is told of each few states that are visited, and may raise to stop the work.
        """
        reached: list[dict[int, dict[int, int]]] = []
        states = [0]
        for mask in masks:
            exits = self._exits[mask]
            for start in range(0, len(states), _STATES_A_CHECK):
                check(len(some := states[start : start + _STATES_A_CHECK]))
                if new := [state for state in some if state not in exits]:
                    self._find_exits(new, mask)
            reached.append(layer := {state: exits[state] for state in states})
            states = [*dict.fromkeys(chain.from_iterable(layer.values()))]

        # Backwards, so that dead ends drop out and states with the same future become one node.
        node_of = {state: 0 for state in states if self._accepts(self._numbers.states[state])}
        layers: list[Layer] = []
        for layer in reversed(reached):
            check(0)
            nodes: dict[tuple[tuple[int, int], ...], int] = {}
            following, node_of = node_of, {}
            for state, moves in layer.items():
                onward: dict[int, int] = {}
                for after, digits in moves.items():
                    if after in following:
                        node = following[after]
                        onward[node] = onward[node] | digits if node in onward else digits
                if onward:
                    node_of[state] = nodes.setdefault(tuple(onward.items()), len(nodes))
            layers.append(tuple([(node, *edge) for future, node in nodes.items() for edge in future]))
        return tuple(reversed(layers) if node_of else ())

    def _find_exits(self, states: Sequence[int], mask: int) -> None:
        step, numbers, known, exits = self._step, self._numbers, self._numbers.states, self._exits[mask]
        digits = [(digit, 1 << digit >> 1) for digit in mask_digits(mask)]
        for number in states:
            state = known[number]
            moves: dict[int, int] = {}
            for digit, bit in digits:
                if (outcome := step(state, digit)) is None:
                    continue
                if type(outcome) is Branches:
                    for after in map(numbers.__getitem__, outcome):
                        moves[after] = moves.get(after, 0) | bit
                elif (after := numbers[outcome]) in moves:
                    moves[after] |= bit
                else:
                    moves[after] = bit
            exits[number] = moves


def is_deterministic(layers: Sequence[Layer]) -> bool:
    """Whether no digit is on two edges from one node."""
    nodes = (exits for layer in layers for exits in exits_by_node(layer).values())
    return all(
        sum(mask for _, mask in exits).bit_count() == sum(mask.bit_count() for _, mask in exits)
        for exits in nodes
    )


def unrolled_if_small(
    automaton: Automaton, digit_count: int, unroller: type[Unrolling]
) -> Sequence[Layer] | None:
    """The diagram over all digits, which clues of one shape can share. None if that is too large."""
    cells, start, step, accepts = automaton
    try:
        hash((step, accepts))
    except TypeError:
        return None
    return _on_every_digit(start, step, accepts, len(cells), digit_count, unroller)


@lru_cache(maxsize=256, typed=True)
def _on_every_digit(
    start: Any, step: Any, accepts: Any, length: int, size: int, unroller: type[Unrolling]
) -> Sequence[Layer] | None:
    allowance = _MOST_STEPS_SHARED // size

    def spend(states: int) -> None:
        nonlocal allowance
        if (allowance := allowance - states) < 0:
            raise _TooLarge

    try:
        return unroller(Automaton((), start, step, accepts)).unrolled([(1 << size) - 1] * length, spend)
    except _TooLarge:
        return None


def pruned(layers: Sequence[Layer], masks: Sequence[int]) -> list[Layer] | None:
    """The edges that lie on a path within these masks, or None if there is no such path."""
    kept: list[Layer] = []
    reached = {0}
    for layer, mask in zip(layers, masks, strict=True):
        kept.append([(a, b, left) for a, b, digits in layer if a in reached and (left := digits & mask)])
        reached = {after for _, after, _ in kept[-1]}
    for place in reversed(range(len(kept))):
        kept[place] = [edge for edge in kept[place] if edge[1] in reached]
        reached = {before for before, _, _ in kept[place]}
    return kept if reached else None


def exits_by_node(layer: Layer) -> dict[int, list[tuple[int, int]]]:
    """For each node before a cell: the nodes after it, each with its digits."""
    exits: dict[int, list[tuple[int, int]]] = {}
    for before, after, mask in layer:
        exits.setdefault(before, []).append((after, mask))
    return exits

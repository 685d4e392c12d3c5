"""Automata and tables as decision diagrams, which have one layer of edges for each cell."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

from nonet.masks import mask_digits
from nonet.model.constraints import Layer, Layers
from nonet.rules.primitives import Automaton, Branches, Table

_MOST_STEPS_SHARED = 30_000


class _TooLarge(Exception):
    """Unrolling on every digit has used up its steps."""


def as_automaton(table: Table) -> Automaton:
    """A table of any width, read one cell at a time."""
    beginnings = {tuple(row[:length]) for row in table.rows for length in range(len(row) + 1)}

    def step(read: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        return (*read, digit) if (*read, digit) in beginnings else None

    return Automaton(table.cells, (), step, beginnings.__contains__)


def unrolled(automaton: Automaton, masks: Sequence[int], check: Callable[[], None]) -> Sequence[Layer]:
    """The smallest diagram of the accepted runs within these masks. It has no layers if there is no run.

    `check` is called for each state, and may raise to stop the work.
    """
    _, start, step, accepts = automaton
    moves_by_cell: list[dict[Any, list[tuple[Any, int]]]] = []
    states = [start]
    for mask in masks:
        digits = mask_digits(mask)
        moves_by_cell.append(moves := {})
        for state in states:
            check()
            moves[state] = [(step(state, digit), 1 << (digit - 1)) for digit in digits]
        reached = {after: None for exits in moves.values() for after, _ in exits}
        if Branches in map(type, reached):
            moves |= {state: _branched(exits) for state, exits in moves.items()}
            reached = {after: None for exits in moves.values() for after, _ in exits}
        states = [state for state in reached if state is not None]

    # Backwards, so that dead ends drop out and states with the same future become one node.
    node_of = {state: 0 for state in states if accepts(state)}
    layers: list[Layer] = []
    for moves in reversed(moves_by_cell):
        nodes: dict[Hashable, int] = {}
        edges: list[tuple[int, int, int]] = []
        following, node_of = node_of, {}
        for state, exits in moves.items():
            check()
            onward: dict[int, int] = {}
            for after, bit in exits:
                if (target := following.get(after)) is not None:
                    onward[target] = onward.get(target, 0) | bit
            if (future := tuple(onward.items())) and future not in nodes:
                edges += [(len(nodes), target, mask) for target, mask in future]
                nodes[future] = len(nodes)
            if future:
                node_of[state] = nodes[future]
        layers.append(tuple(edges))
    return Layers(reversed(layers) if node_of else ())


def _branched(exits: list[tuple[Any, int]]) -> list[tuple[Any, int]]:
    """An exit for each branch, so that a digit may be on several edges from one node."""
    return [(one, bit) for after, bit in exits for one in (after if type(after) is Branches else [after])]


def is_deterministic(layers: Sequence[Layer]) -> bool:
    """Whether no digit is on two edges from one node."""
    nodes = (exits for layer in layers for exits in exits_by_node(layer).values())
    return all(
        sum(mask for _, mask in exits).bit_count() == sum(mask.bit_count() for _, mask in exits)
        for exits in nodes
    )


def unrolled_if_small(automaton: Automaton, digit_count: int) -> Sequence[Layer] | None:
    """`unrolled` on every digit, so that all clues of one shape share it. None if that is too large."""
    cells, start, step, accepts = automaton
    try:
        hash((step, accepts))
    except TypeError:
        return None
    return _on_every_digit(start, step, accepts, len(cells), digit_count)


@lru_cache(maxsize=256, typed=True)
def _on_every_digit(start: Any, step: Any, accepts: Any, length: int, size: int) -> Sequence[Layer] | None:
    allowance = iter(range(_MOST_STEPS_SHARED // size))

    def check() -> None:
        if next(allowance, None) is None:
            raise _TooLarge

    try:
        return unrolled(Automaton((), start, step, accepts), [(1 << size) - 1] * length, check)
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

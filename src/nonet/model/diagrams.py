"""An automaton spelt out over its cells, which is the form that solvers take."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from nonet.geometry import mask_digits
from nonet.rules.primitives import Automaton

Layer = dict[Any, dict[Any, int]]
"""For each state before a cell: the states after it, each with the mask of the digits that lead there."""

ACCEPTED = object()
"""The one state after the last cell."""


def unrolled(automaton: Automaton, masks: Sequence[int], check: Callable[[], None]) -> list[Layer] | None:
    """A layer for each cell with only the moves of accepted runs, or None if there is no such run.

    `check` is called often, and may raise to stop the work.
    """
    _, start, step, accepts = automaton
    if not masks:
        return [] if accepts(start) else None
    layers: list[Layer] = []
    states = [start]
    for mask in masks:
        digits, is_last = mask_digits(mask), len(layers) == len(masks) - 1
        layer: Layer = {state: {} for state in states}
        for state, moves in layer.items():
            check()
            for digit in digits:
                after = step(state, digit)
                if is_last and after is not None:
                    after = ACCEPTED if accepts(after) else None
                if after is not None:
                    moves[after] = moves.get(after, 0) | 1 << (digit - 1)
        layers.append(layer)
        states = list({after: None for moves in layer.values() for after in moves})
    return _without_dead_ends(layers)


def pruned(layers: Sequence[Layer], masks: Sequence[int]) -> list[Layer] | None:
    """The layers of the same automaton on fewer digits."""
    kept: list[Layer] = []
    for layer, mask in zip(layers, masks, strict=True):
        states = {after: None for moves in kept[-1].values() for after in moves} if kept else layer
        kept.append(
            {
                state: {after: left for after, digits in layer[state].items() if (left := digits & mask)}
                for state in states
            }
        )
    return _without_dead_ends(kept)


def _without_dead_ends(layers: list[Layer]) -> list[Layer] | None:
    alive: Layer = {ACCEPTED: {}}
    for place in reversed(range(len(layers))):
        alive = layers[place] = {
            state: onward
            for state, moves in layers[place].items()
            if (onward := {after: digits for after, digits in moves.items() if after in alive})
        }
    return layers if alive else None

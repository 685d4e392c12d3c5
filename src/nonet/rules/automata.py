"""An automaton spelt out over its cells, which is the form that solvers take."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from nonet.rules.primitives import Automaton

Layer = dict[Any, dict[int, Any]]
"""For each state before a cell: the state that each digit leads to."""


def unrolled(automaton: Automaton, domains: Iterable[Iterable[int]]) -> list[Layer] | None:
    """A layer for each cell with only the steps that lie on an accepted run, or None if there is no run."""
    step = automaton.step
    layers: list[Layer] = []
    states = [automaton.start]
    for digits in domains:
        layer = {
            state: {digit: after for digit in digits if (after := step(state, digit)) is not None}
            for state in states
        }
        layers.append(layer)
        states = list({after: None for steps in layer.values() for after in steps.values()})
    alive = {state for state in states if automaton.accepts(state)}
    for layer in reversed(layers):
        for state, steps in list(layer.items()):
            layer[state] = {digit: after for digit, after in steps.items() if after in alive}
            if not layer[state]:
                del layer[state]
        alive = set(layer)
    return layers if alive else None

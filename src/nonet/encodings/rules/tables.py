"""Table and Automaton: the constraints that list what is allowed."""

from __future__ import annotations

from collections import defaultdict

from nonet.encodings.rules.gates import Gates
from nonet.masks import mask_digits
from nonet.model.constraints import Automaton, Layer, Table
from nonet.model.diagrams import exits_by_node
from nonet.model.filters import inverted


def write_table(gates: Gates, table: Table) -> None:
    """The support encoding: each digit asks for one of its partners."""
    first, second = table.cells
    for cell, other, partners in ((first, second, table.partners), (second, first, inverted(table.partners))):
        for digit, literal in gates.literals(cell).items():
            if gates.mask(other) & ~partners[digit - 1]:
                gates.add((-literal, *gates.choices(other, partners[digit - 1])))


def write_automaton(gates: Gates, automaton: Automaton) -> None:
    """A variable for each node and each edge lets unit propagation find every dead end."""
    if (left := gates.what_is_left(automaton)) is None:
        gates.add(())
        return
    nodes = {0: gates.true}
    for cell, layer in zip(left.cells, left.layers, strict=True):
        nodes = _write_layer(gates, cell, layer, nodes)


def _write_layer(gates: Gates, cell: int, layer: Layer, nodes: dict[int, int]) -> dict[int, int]:
    """The edges over one cell, given a literal for each node before it. Returns those for after it."""
    arrivals: defaultdict[int, list[int]] = defaultdict(list)
    readers: dict[int, list[int]] = {digit: [] for digit in gates.literals(cell)}
    for node, exits in exits_by_node(layer).items():
        taken = [nodes[node]] if len(exits) == 1 else [gates.formula.new_variable() for _ in exits]
        if len(exits) > 1:
            gates.add((-nodes[node], *taken))
        for edge, (after, mask) in zip(taken, exits, strict=True):
            if len(exits) > 1:
                gates.add((-edge, nodes[node]))
            if gates.mask(cell) & ~mask:
                gates.add((-edge, *gates.choices(cell, mask)))
            arrivals[after].append(edge)
            for digit in mask_digits(mask):
                readers[digit].append(edge)
    for digit, literal in gates.literals(cell).items():
        gates.add((-literal, *readers[digit]))
    if len(arrivals) == 1:
        return dict.fromkeys(arrivals, gates.true)
    return {node: gates.any_of(edges) for node, edges in arrivals.items()}

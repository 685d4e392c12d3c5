"""Whether the labels of a Partition are mere names, so that a search can skip their renamings."""

from __future__ import annotations

from collections.abc import Sequence

from nonet.model.constraints import AnyOf, Automaton, Constraint, Layer, Partition, Runs, Table
from nonet.model.diagrams import exits_by_node, is_deterministic
from nonet.model.houses import HouseModel


def with_alike_labels_marked(constraints: list[Constraint], model: HouseModel) -> list[Constraint]:
    partitions = [constraint for constraint in constraints if isinstance(constraint, Partition)]
    if len(partitions) != 1:
        return constraints
    [partition] = partitions
    labels, count = frozenset(partition.labels), len(partition.labels) // partition.size
    others = [constraint for constraint in constraints if constraint is not partition]
    # Clues of one shape share a diagram, so it is judged once.
    shapes = {
        (id(other.layers), *map(labels.__contains__, other.cells))
        if isinstance(other, Automaton)
        else place: other
        for place, other in enumerate(others)
    }
    are_alike = (
        all(model.masks[cell] == model.every_digit for cell in labels)
        and all(labels.isdisjoint(house) or labels.issuperset(house) for house in model.houses)
        and all(_survives_renaming(constraint, labels, count) for constraint in shapes.values())
    )
    return [partition._replace(are_labels_alike=are_alike), *others]


def _survives_renaming(constraint: Constraint, labels: frozenset[int], count: int) -> bool:
    """Whether the constraint treats all labels alike. In doubt it says no, which only slows the search."""
    if labels.isdisjoint(constraint.cells):
        return True
    match constraint:
        case Runs(counter):
            return counter not in labels and labels.issuperset(constraint.cells[1:])
        case AnyOf(_, options):
            return all(_survives_renaming(part, labels, count) for option in options for part in option)
        case Table(cells, partners) if labels.issuperset(cells):
            names = range(count)
            return len({(a == b, partners[a] >> b & 1) for a in names for b in names}) <= 2 - (count == 1)
        case Automaton(cells, layers) if is_deterministic(layers):
            # A swap and a rotation generate every renaming.
            renamings = ([1, 0, *range(2, count)], [*range(1, count), 0]) if count > 1 else ()
            is_label = [cell in labels for cell in cells]
            return all(_is_unchanged(layers, is_label, renaming) for renaming in renamings)
    return False


def _is_unchanged(layers: Sequence[Layer], is_label: Sequence[bool], renaming: Sequence[int]) -> bool:
    """Whether the diagram accepts the same sequences after renaming the labels.

    It follows each path and its renamed copy together. No edge is a dead end, so it is enough that one never
    has an edge which the other lacks.
    """
    node_pairs = {(0, 0)}
    for layer, renames in zip(layers, is_label, strict=True):
        width = max(mask for _, _, mask in layer).bit_length()
        moves = [*enumerate(renaming if renames else range(width))]
        targets = {
            node: {place: after for after, mask in exits for place in range(width) if mask >> place & 1}
            for node, exits in exits_by_node(layer).items()
        }
        onward = {
            (targets[a].get(old, -1), targets[b].get(new, -1)) for a, b in node_pairs for old, new in moves
        }
        node_pairs = onward - {(-1, -1)}
        if any(-1 in pair for pair in node_pairs):
            return False
    return True

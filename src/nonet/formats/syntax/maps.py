"""Maps: a label in each cell, which says what region or cage it is in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isqrt
from typing import Any

from nonet.formats.limits import MAX_NESTING, SMALLEST_GRID
from nonet.layout import Position

_OUTSIDE = (".", "0", "-")
"""The label of cells in no area, on a map of extra regions."""


def scalars(value: Any, depth: int = 0) -> Iterator[Any]:
    """What nested lists hold, in order."""
    if isinstance(value, list | tuple) and depth < MAX_NESTING:
        for item in value:
            yield from scalars(item, depth + 1)
    else:
        yield value


def labels_in(value: Any, size: int | None = None) -> list[str] | None:
    """The labels in a text or in lists, if there is exactly one for each cell of a square."""
    parts = [int(part) if type(part) is float and part.is_integer() else part for part in scalars(value)]
    if not all(isinstance(part, str | int) for part in parts):
        return None
    words = re.findall(r"[^\s,;|/]+", " ".join(map(str, parts)))
    for labels in (words, "".join(words)):
        side = size or max(isqrt(len(labels)), SMALLEST_GRID)
        if len(labels) == side * side:
            return list(labels)
    return None


def areas_of(labels: Sequence[str]) -> dict[str, list[Position]]:
    """The cells under each label."""
    areas, size = defaultdict(list), isqrt(len(labels))
    for index, label in enumerate(labels):
        areas[label].append(divmod(index, size))
    return dict(areas)


def is_map(labels: Sequence[str]) -> bool:
    """Whether each label covers one connected area, which the digits of a valid grid never do."""
    size, areas = isqrt(len(labels)), areas_of(labels)
    if all(len(cells) == size for label, cells in areas.items() if label not in _OUTSIDE):
        areas = {label: cells for label, cells in areas.items() if label not in _OUTSIDE}
    largest = max(map(len, areas.values()), default=0)
    return 1 < largest <= size and all(_is_connected(cells, size) for cells in areas.values())


def _is_connected(cells: list[Position], size: int) -> bool:
    """An area may wrap around the edges, as on a toroidal board."""
    unseen, edge = set(cells[1:]), cells[:1]
    while edge:
        row, column = edge.pop()
        steps = ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1))
        reached = unseen.intersection((down % size, across % size) for down, across in steps)
        unseen -= reached
        edge += reached
    return not unseen

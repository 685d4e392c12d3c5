"""The groups of cells in which no digit repeats: rows, columns, boxes, and those that rules add."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from nonet.encodings.rules.gates import Gates
from nonet.geometry import Box, units, units_of_cells

_LONGEST_PAIRWISE = 16


class Groups:
    """Cells are indices. A *house* is a group as long as a row, which therefore holds every digit."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.size = box[0] * box[1]
        self.added: list[Sequence[int]] = []
        self.houses: list[Sequence[int]] = list(units(box))
        self._units_of = _unit_sets(box)
        self._added_to: defaultdict[int, set[int]] = defaultdict(set)

    def add(self, cells: Sequence[int]) -> None:
        for cell in cells:
            self._added_to[cell].add(len(self.added))
        self.added.append(cells)
        if len(cells) == self.size:
            self.houses.append(cells)

    def differ(self, first: int, second: int) -> bool:
        """Whether two cells share a group."""
        if first == second:
            return False
        return self._share_a_unit(first, second) or not self._added_to[first].isdisjoint(
            self._added_to[second]
        )

    def all_differ(self, cells: Sequence[int]) -> bool:
        return all(self.differ(*pair) for pair in combinations(cells, 2))

    def write(self, gates: Gates) -> None:
        """State the added groups."""
        digits = range(1, self.size + 1)
        pairs: dict[tuple[int, int], None] = {}
        for cells in self.added:
            if len(cells) <= _LONGEST_PAIRWISE:
                pairs |= dict.fromkeys(combinations(sorted(cells), 2))
            else:
                for digit in digits:
                    gates.formula.at_most_one(gates.places(cells, digit))
            for digit in digits if len(cells) == self.size else ():
                gates.add(gates.places(cells, digit))
        for first, second in pairs:
            if not self._share_a_unit(first, second):
                others = gates.literals(second)
                for digit, literal in gates.literals(first).items():
                    if digit in others:
                        gates.add((-literal, -others[digit]))

    def _share_a_unit(self, first: int, second: int) -> bool:
        return not self._units_of[first].isdisjoint(self._units_of[second])


@lru_cache(maxsize=4)
def _unit_sets(box: Box) -> list[frozenset[int]]:
    return [frozenset(numbers) for numbers in units_of_cells(box)]

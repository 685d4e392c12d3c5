"""What one rule strikes out by itself. These are most steps of a variant, and they need no SAT solver."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from nonet.analysis.cores.premises import Deduction, Premise
from nonet.model import CandidateGrid, Contradiction
from nonet.model.filters import narrowed


class RuleFilter:
    """Follows one grid, and looks at a rule again only once its cells have changed.

    It strikes nothing out of the extra cells, which come after the first `grid_cells`.
    """

    def __init__(self, premises: Sequence[Premise], grid: CandidateGrid, grid_cells: int) -> None:
        self._premises = [premise for premise in premises if premise.model.constraints]
        self._grid, self._grid_cells = grid, grid_cells
        self._last_result: dict[Premise, tuple[list[int], dict[int, int]]] = {}

    def deduction(self, most_open_cells: float = inf) -> Deduction | None:
        """The easiest deduction. One that settles a cell comes first, then one with few open cells."""
        masks, digits = self._grid.masks, self._grid.digits
        open_cells = {each: sum(not digits[cell] for cell in each.cells) for each in self._premises}
        eligible = (premise for premise, count in open_cells.items() if 0 < count <= most_open_cells)
        found = {premise: removed for premise in eligible if (removed := self._removed(premise))}
        if not found:
            return None

        def effort(premise: Premise) -> tuple[bool, int, int]:
            removed = found[premise]
            settles = any((masks[cell] ^ mask).bit_count() == 1 for cell, mask in removed.items())
            return not settles, open_cells[premise], -sum(map(int.bit_count, removed.values()))

        def cause(premise: Premise) -> tuple[object, frozenset[int]]:
            return premise.source, premise.cells.difference(found[premise])

        best = min(found, key=effort)
        # A player deals with all the neighbours of a digit at once.
        together = (
            [premise for premise in found if cause(premise) == cause(best)] if cause(best)[1] else [best]
        )
        removed = dict.fromkeys(sorted(cell for premise in together for cell in found[premise]), 0)
        for premise in together:
            for cell, mask in found[premise].items():
                removed[cell] |= mask
        return Deduction(together, removed)

    def _removed(self, premise: Premise) -> dict[int, int]:
        masks = [self._grid.masks[cell] for cell in premise.cells]
        if premise not in self._last_result or self._last_result[premise][0] != masks:
            before = dict(zip(premise.cells, masks, strict=True))
            after = _filtered_to_a_fixpoint(premise, before)
            own = (cell for cell in before if cell < self._grid_cells and before[cell] != after[cell])
            self._last_result[premise] = masks, {cell: before[cell] ^ after[cell] for cell in own}
        return self._last_result[premise][1]


def _filtered_to_a_fixpoint(premise: Premise, masks: dict[int, int]) -> dict[int, int]:
    while True:
        premise.model.check()
        left = dict(masks)
        for constraint in premise.model.tightened:
            if (outcome := narrowed(constraint, [left[cell] for cell in constraint.cells])) is None:
                raise Contradiction
            for cell, mask in zip(constraint.cells, outcome[1], strict=True):
                left[cell] &= mask
        if left == masks:
            return masks
        masks = left

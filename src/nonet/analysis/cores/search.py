"""The search for a wrong candidate with a small unsatisfiable core.

Each wrong candidate is assumed in turn, and the smallest cores are shrunk. That finds what follows by
propagation. Sums over a house need a search, which would wander all over the board, so they are looked for
with only the premises around one house or rule switched on.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from nonet.analysis.cores.premises import Deduction, Premise
from nonet.analysis.cores.selectors import Candidate, SelectorSolver
from nonet.deadline import Deadline
from nonet.masks import mask_digits
from nonet.model import CandidateGrid

_PROPAGATION_BUDGET = 3
"""A budget of conflicts that allows little more than unit propagation."""
_LOCAL_BUDGET = 300
_DEEPER_BUDGETS = (30, 300)
_CORES_SHRUNK = 6
_SMALL_ENOUGH_CORE = 3
"""With a core of so few premises, the search for a smaller one stops."""
_DEEP_PROBES = 60


class _Core(NamedTuple):
    premises: Sequence[Premise]
    candidate: Candidate
    conflicts: int


class CoreSearch:
    """Follows one grid as it loses candidates.

    `true_masks` has each cell's digits over all the solutions. It has no extra cells, so none is probed.
    """

    def __init__(
        self, premises: Sequence[Premise], grid: CandidateGrid, true_masks: Sequence[int], deadline: Deadline
    ) -> None:
        self._premises, self._grid, self._true_masks = premises, grid, true_masks
        self._solver = SelectorSolver(premises, grid, deadline)
        self._cores: dict[Candidate, _Core] = {}
        """The smallest core found for each wrong candidate. It stays valid as the grid loses others."""
        self._searched_in_vain: dict[Premise, list[int]] = {}
        """For the centre of a neighbourhood: its cells' masks when a search there last found nothing."""

    def shallow(self) -> Deduction | None:
        """The smallest core among those that need only propagation, or only neighbouring premises."""
        self._solver.catch_up()
        self._cores = {
            candidate: self._cores[candidate]
            for candidate in self._wrong_candidates()
            if candidate in self._cores
        }
        self._probe(self._wrong_candidates(), _PROPAGATION_BUDGET)
        self._shrink_smallest()
        for centre, around in self._neighbourhoods:
            if self._cores and len(self._cores_by_size()[0].premises) <= _SMALL_ENOUGH_CORE:
                break
            self._search_around(centre, around)
        return self._deduction()

    def deep(self) -> Deduction | None:
        """After `shallow` found nothing: a core that takes some search, in a cell with few candidates."""
        masks = self._grid.masks
        likeliest = sorted(self._wrong_candidates(), key=lambda candidate: masks[candidate[0]].bit_count())[
            :_DEEP_PROBES
        ]
        for budget in _DEEPER_BUDGETS:
            if not self._cores:
                self._probe(likeliest, budget)
        self._shrink_smallest()
        return self._deduction()

    def close(self) -> None:
        self._solver.close()

    def _wrong_candidates(self, cells: Iterable[int] | None = None) -> list[Candidate]:
        masks, true = self._grid.masks, self._true_masks
        listed = range(len(true)) if cells is None else sorted(cell for cell in cells if cell < len(true))
        return [(cell, digit) for cell in listed for digit in mask_digits(masks[cell] & ~true[cell])]

    def _cores_by_size(self) -> list[_Core]:
        return sorted(self._cores.values(), key=lambda core: len(core.premises))

    def _remember(self, core: _Core) -> None:
        known = self._cores.get(core.candidate)
        if known is None or len(core.premises) < len(known.premises):
            self._cores[core.candidate] = core

    def _probe(self, candidates: Sequence[Candidate], budget: int) -> None:
        solver = self._solver
        everything = solver.assumptions(self._premises)
        for candidate in candidates:
            if solver.refutes(everything, candidate, budget):
                self._remember(_Core(solver.in_core(self._premises), candidate, budget))

    def _shrink_smallest(self) -> None:
        for core in self._cores_by_size()[:_CORES_SHRUNK]:
            self._remember(core := self._shrunk(core))
            if len(core.premises) <= 2:
                break

    def _shrunk(self, core: _Core) -> _Core:
        """Leave out one premise after another, if the rest still refute the candidate."""
        solver, untried = self._solver, list(core.premises)
        needed: list[Premise] = []
        while untried:
            last = untried.pop()
            if solver.refutes(solver.assumptions(needed + untried), core.candidate, _LOCAL_BUDGET):
                untried = solver.in_core(untried)
            else:
                needed.insert(0, last)
        return core._replace(premises=needed)

    @cached_property
    def _neighbourhoods(self) -> list[tuple[Premise, list[Premise]]]:
        """Each house with the rules that reach into it, and then each rule with all that it meets."""
        rules = [premise for premise in self._premises if not premise.is_house and not premise.is_piece]
        houses = [premise for premise in self._premises if premise.is_house]
        pieces = [premise for premise in self._premises if premise.is_piece]
        found = [
            (
                house,
                [
                    *(rule for rule in rules if rule.cells & house.cells),
                    *(p for p in pieces if p.cells <= house.cells),
                    house,
                ],
            )
            for house in houses
        ]
        found += [(rule, [other for other in rules + houses if other.cells & rule.cells]) for rule in rules]
        return [
            (centre, around) for centre, around in found if not all(premise.is_house for premise in around)
        ]

    def _search_around(self, centre: Premise, around: Sequence[Premise]) -> None:
        solver = self._solver
        masks = [self._grid.masks[cell] for premise in around for cell in premise.cells]
        if self._searched_in_vain.get(centre) == masks:
            return
        cells = centre.cells.union(*(rule.cells for rule in around if centre.is_house))
        assumptions, doubtful = solver.assumptions(around), self._wrong_candidates(cells)
        while doubtful:
            candidate = doubtful.pop()
            refuted = solver.refutes(assumptions, candidate, _LOCAL_BUDGET)
            if refuted:
                self._remember(self._shrunk(_Core(solver.in_core(around), candidate, _PROPAGATION_BUDGET)))
                return
            if refuted is False:
                possible = solver.true_in_model(doubtful)
                doubtful = [other for other in doubtful if other not in possible]
        self._searched_in_vain[centre] = masks

    def _deduction(self) -> Deduction | None:
        """The smallest core, with every candidate that it rules out and the cells that this rests on."""
        if not self._cores:
            return None
        solver, (premises, first, conflicts) = self._solver, self._cores_by_size()[0]
        reach = frozenset[int]().union(*(premise.cells for premise in premises))
        assumptions, removed = solver.assumptions(premises), {first[0]: 1 << (first[1] - 1)}
        refuted, doubtful = (
            [first],
            [candidate for candidate in self._wrong_candidates(reach) if candidate != first],
        )
        while doubtful:
            cell, digit = candidate = doubtful.pop()
            outcome = solver.refutes(assumptions, candidate, _LOCAL_BUDGET)
            if outcome:
                refuted.append(candidate)
                removed[cell] = removed.get(cell, 0) | 1 << (digit - 1)
            elif outcome is False:
                possible = solver.true_in_model(doubtful)
                doubtful = [other for other in doubtful if other not in possible]
        return Deduction(
            premises,
            dict(sorted(removed.items())),
            self._cells_needed(premises, refuted, reach),
            conflicts > _PROPAGATION_BUDGET,
        )

    def _cells_needed(
        self, premises: Sequence[Premise], refuted: Sequence[Candidate], reach: frozenset[int]
    ) -> list[int]:
        solver = self._solver
        cells = [cell for cell in sorted(reach) if not self._grid.digits[cell]]
        of_rules = {cell for premise in premises if not premise.is_house for cell in premise.cells}
        for cell in [cell for cell in cells if cell not in of_rules]:
            others = [other for other in cells if other != cell]
            assumptions = solver.assumptions(premises, others)
            if all(solver.refutes(assumptions, candidate, _LOCAL_BUDGET) for candidate in refuted):
                cells = others
        return cells

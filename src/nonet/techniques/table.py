"""Every named technique, in the order in which Sudoku Explainer tries them, with its rating on that scale.

To add one, write a function that yields a Finding for each instance, the best first, and list it here.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import inf

from nonet.techniques import chains, forcing, intersections, regions, singles, subsets, uniqueness, wings
from nonet.techniques.forcing import forcing_chain
from nonet.techniques.grid import Finding, SolvingGrid
from nonet.techniques.step import Step


class Technique:
    """A way to find steps. `rating` is that of its easiest, and each goes by one of its `names`."""

    def __init__(self, rating: float, find: Callable[[SolvingGrid], Iterator[Finding]], *names: str) -> None:
        self.rating, self.find, self.names = rating, find, names

    def steps(self, grid: SolvingGrid) -> Iterator[Step]:
        """Each instance in the grid, the best first."""
        return (self.step(grid, finding) for finding in self.find(grid))

    def step(self, grid: SolvingGrid, finding: Finding) -> Step:
        rating = round(self.rating + finding.surcharge / 10, 1)
        return finding.step(grid, finding.name or self.names[0], rating)


TECHNIQUES = (
    Technique(1.0, singles.full_house, "full house"),
    Technique(1.2, partial(singles.hidden_single, in_lines=False), "hidden single"),
    Technique(1.5, partial(singles.hidden_single, in_lines=True), "hidden single"),
    Technique(1.7, partial(intersections.direct_locked_candidates, from_lines=False), "direct pointing"),
    Technique(1.9, partial(intersections.direct_locked_candidates, from_lines=True), "direct claiming"),
    Technique(2.0, partial(subsets.direct_hidden_set, size=2), "direct hidden pair"),
    Technique(2.3, singles.naked_single, "naked single"),
    Technique(2.5, partial(subsets.direct_hidden_set, size=3), "direct hidden triple"),
    Technique(2.6, partial(intersections.locked_candidates, from_lines=False), "pointing"),
    Technique(2.8, partial(intersections.locked_candidates, from_lines=True), "claiming"),
    Technique(2.9, intersections.common_peers, "common peer elimination"),
    Technique(3.0, partial(subsets.naked_set, size=2), "naked pair"),
    Technique(3.1, regions.law_of_leftovers, "law of leftovers"),
    Technique(3.2, partial(subsets.fish, size=2), "X-wing"),
    Technique(3.4, partial(subsets.hidden_set, size=2), "hidden pair"),
    Technique(3.6, partial(subsets.naked_set, size=3), "naked triple"),
    Technique(3.8, partial(subsets.fish, size=3), "swordfish"),
    Technique(4.0, partial(subsets.hidden_set, size=3), "hidden triple"),
    Technique(4.2, partial(wings.wing, pivot_size=2), "XY-wing"),
    Technique(4.4, partial(wings.wing, pivot_size=3), "XYZ-wing"),
    Technique(4.5, uniqueness.unique_loop, "unique rectangle", "unique loop"),
    Technique(5.0, partial(subsets.naked_set, size=4), "naked quad"),
    Technique(5.2, partial(subsets.fish, size=4), "jellyfish"),
    Technique(5.4, partial(subsets.hidden_set, size=4), "hidden quad"),
    Technique(5.6, uniqueness.bug, "BUG"),
    Technique(6.2, partial(wings.aligned_exclusion, size=2), "aligned pair exclusion"),
    Technique(
        6.5,
        chains.chain,
        *("X-cycle", "XY-cycle", "skyscraper", "two-string kite", "turbot fish", "X-chain"),
        *("continuous loop", "W-wing", "remote pair", "XY-chain", "alternating inference chain"),
    ),
    Technique(7.5, partial(wings.aligned_exclusion, size=3), "aligned triple exclusion"),
    Technique(7.5, partial(forcing_chain, level=forcing.NISHIO), "Nishio"),
    Technique(
        8.0, partial(forcing_chain, level=forcing.MULTIPLE), "cell forcing chain", "house forcing chain"
    ),
    Technique(8.5, partial(forcing_chain, level=forcing.DYNAMIC), "dynamic forcing chain"),
    Technique(9.0, partial(forcing_chain, level=forcing.PLUS), "dynamic forcing chain plus"),
    Technique(9.5, partial(forcing_chain, level=forcing.WITH_STATIC), "nested forcing chain"),
    Technique(10.0, partial(forcing_chain, level=forcing.WITH_MULTIPLE), "nested forcing chain"),
    Technique(10.5, partial(forcing_chain, level=forcing.WITH_DYNAMIC), "nested forcing chain"),
    Technique(11.0, partial(forcing_chain, level=forcing.WITH_NESTED), "nested forcing chain"),
)

NAMES = tuple(dict.fromkeys(name for technique in TECHNIQUES for name in technique.names))
"""Every name that a step can have, the easiest first."""


def easiest_step(grid: SolvingGrid, up_to: float = inf) -> Step | None:
    """The best step of the first technique that has one. Techniques rated above `up_to` are not tried."""
    for technique in TECHNIQUES:
        grid.check()
        if technique.rating <= up_to and (step := next(technique.steps(grid), None)):
            return step
    return None


def named_steps(grid: SolvingGrid, up_to: float = inf) -> Iterator[Step]:
    """Apply the easiest step, again and again, until the grid is full or no technique applies."""
    while grid.unsolved and (step := easiest_step(grid, up_to)):
        grid.apply(step)
        yield step

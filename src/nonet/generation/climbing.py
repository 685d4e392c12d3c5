"""Hill climbing among the puzzles of one grid: put a few givens back, remove others, and keep the best."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, TypeVar

from nonet.generation.clue_removal import remove_clues, variation
from nonet.generation.recipes import Recipe
from nonet.generation.seeds import SeededRandom
from nonet.solvers.protocol import Digits, Prober

Verdict = TypeVar("Verdict")

_PARENTS = 4


def climb(
    recipe: Recipe,
    prober: Prober,
    grid: Digits,
    start: tuple[Digits, Verdict],
    judge: Callable[[Sequence[Digits]], Iterable[Verdict]],
    rng: SeededRandom,
    *,
    children: int,
    stale_rounds: int,
    promise: Callable[[Verdict], Any] = lambda verdict: verdict,
    admits: Callable[[Digits], bool] = lambda cells: True,
) -> Iterator[tuple[Digits, Verdict]]:
    """Each new puzzle with its verdict, until so many rounds in a row bring none of greater promise."""
    parents, seen, stale = [start], {tuple(start[0])}, 0
    while stale < stale_rounds:
        chosen = islice(cycle(parents), children)
        orders = [variation(grid, cells, recipe.orbits, rng) for cells, _ in chosen]
        reduced = dict.fromkeys(map(tuple, remove_clues(prober, orders, recipe.floor, search=recipe.search)))
        new = [cells for cells in reduced if cells not in seen and admits(cells)]
        seen.update(new)
        best, judged = promise(parents[0][1]), list[tuple[Digits, Verdict]]()
        for child in zip(new, judge(new), strict=True):
            judged.append(child)
            yield child
        # Children go first among equals, so that the climb drifts along a plateau.
        parents = sorted(judged + parents, key=lambda one: promise(one[1]), reverse=True)[:_PARENTS]
        stale = 0 if promise(parents[0][1]) > best else stale + 1

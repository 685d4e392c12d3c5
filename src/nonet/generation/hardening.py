"""Hard 9x9s, by climbing on search effort among the minimal puzzles of one grid."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice

from nonet.generation.clue_removal import thin, variation
from nonet.generation.effort import efforts
from nonet.generation.seeds import Chance
from nonet.generation.symmetry import Group
from nonet.solvers.probing import Cells, Prober

_ROUNDS = 32
_PARENTS = 4
_CHILDREN = 64


def hardened(prober: Prober, grid: Cells, cells: Cells, groups: Sequence[Group], chance: Chance) -> Cells:
    """Each round varies the hardest puzzles so far, and scores those that are new."""
    scores: dict[bytes, int] = {}
    parents = [bytes(cells)]
    for _ in range(_ROUNDS):
        jobs = [variation(grid, parent, groups, chance) for parent in islice(cycle(parents), _CHILDREN)]
        new = [child for child in dict.fromkeys(map(bytes, thin(prober, jobs))) if child not in scores]
        scores.update(zip(new, efforts(new), strict=True))
        parents = sorted(scores, key=scores.__getitem__, reverse=True)[:_PARENTS]
    return parents[0]

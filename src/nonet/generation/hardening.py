"""Hard 9x9s, by hill climbing on search effort among the minimal puzzles of one grid."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice

from nonet.generation.clue_removal import remove_clues, variation
from nonet.generation.effort import efforts
from nonet.generation.seeds import SeededRandom
from nonet.generation.symmetry import Orbit
from nonet.solvers.protocol import Digits, Prober

_ROUNDS = 32
_PARENTS = 4
_CHILDREN = 64


def hardened(
    prober: Prober, grid: Digits, cells: Digits, orbits: Sequence[Orbit], rng: SeededRandom
) -> Digits:
    """Each round varies the hardest puzzles so far, and scores those that are new."""
    scores: dict[bytes, int] = {}
    parents = [bytes(cells)]
    for _ in range(_ROUNDS):
        orders = [variation(grid, parent, orbits, rng) for parent in islice(cycle(parents), _CHILDREN)]
        new = [
            child for child in dict.fromkeys(map(bytes, remove_clues(prober, orders))) if child not in scores
        ]
        scores.update(zip(new, efforts(new), strict=True))
        parents = sorted(scores, key=scores.__getitem__, reverse=True)[:_PARENTS]
    return parents[0]

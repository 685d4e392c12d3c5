"""What to generate: the arguments of `generate`, checked and settled."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import NonetWarning, ParseError, Unreachable
from nonet.generation.seeds import SeededRandom
from nonet.generation.symmetry import Orbit, symmetry_orbits
from nonet.solvers.protocol import Backend

LARGEST_MINIMAL_BY_DEFAULT = 20
"""A minimal 20x20 takes seconds. Each of the last removals from a 25x25 takes longer than that."""
_FEWEST_CLUES = {(2, 2): 4, (2, 3): 8, (3, 2): 8, (3, 3): 17}
"""Known from exhaustive searches. That for 9x9 is McGuire, Tugemann and Civario's."""


class Recipe(NamedTuple):
    blank: Board
    """The boxes, rules and pencilmarks."""
    orbits: Sequence[Orbit]
    clues: int | None
    floor: int
    """Clue removal stops at this many givens."""
    search: bool
    """Whether a given may go when it takes a search to see that it can."""
    hard: bool
    maker: Callable[[Recipe, SeededRandom, Backend, Deadline], Board] | None = None
    """Makes one puzzle of a kind in which each has rules of its own."""
    kind: str = "classic"

    @property
    def settings(self) -> str:
        """The recipe as a part of a seed, so changing this changes seeded puzzles."""
        return str(
            (self.blank.box, [*map(list, self.orbits)], self.clues, self.floor, self.search, self.hard)
        )

    @property
    def is_plain(self) -> bool:
        """Whether nothing but the blank board was chosen."""
        is_usual = self.search == (self.blank.size <= LARGEST_MINIMAL_BY_DEFAULT)
        is_asymmetric = len(self.orbits) == len(self.blank.cells)
        return is_usual and is_asymmetric and self.clues is None and not (self.hard or self.maker)


def recipe(blank: Board, symmetry: str | None, clues: int | None, minimal: bool | None, hard: bool) -> Recipe:
    size, orbits = blank.size, symmetry_orbits(symmetry, blank.layout.base)
    if hard and (blank != Board(bytes(81)) or clues is not None or minimal is False):
        raise ParseError("hard puzzles are minimal classic 9x9s, with no rules and no clue target")
    target = None if clues is None else _target(blank, orbits, clues)
    floor = 0 if minimal or target is None else target
    if minimal is None:
        minimal = size <= LARGEST_MINIMAL_BY_DEFAULT or clues is not None
        if not minimal:
            message = f"a minimal {size}x{size} is rarely within reach, so this one keeps spare givens"
            warnings.warn(message, NonetWarning, stacklevel=4)
    return Recipe(blank, orbits, target, floor, minimal, hard)


def is_variant(blank: Board) -> bool:
    return bool(blank.rules) or blank.candidates is not None or not blank.layout.is_square


def _target(blank: Board, orbits: Sequence[Orbit], clues: int) -> int:
    """The highest number of givens, up to `clues`, that whole orbits can make."""
    size = blank.size
    if not 0 <= clues <= len(blank.cells):
        raise ParseError(f"clues must be from 0 to {len(blank.cells)}, not {clues}")
    totals = 1
    for orbit in orbits:
        totals |= totals << len(orbit)
    target = (totals & (2 << clues) - 1).bit_length() - 1
    # At least `size - 1`, since two digits that are never given could trade places.
    fewest = 0 if is_variant(blank) else _FEWEST_CLUES.get(blank.box, size - 1)
    if target < fewest:
        reason = f"a {size}x{size} with one solution has at least {fewest} clues"
        raise Unreachable(reason + ("" if target == clues else f", and this symmetry allows only {target}"))
    return target

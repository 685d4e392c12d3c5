"""What to generate: the arguments of `generate`, checked and settled."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import NamedTuple

from nonet.board import Board
from nonet.errors import NonetWarning, ParseError, Unreachable
from nonet.generation.symmetry import Orbit, symmetry_orbits

LARGEST_MINIMAL_BY_DEFAULT = 20
"""A minimal 20x20 takes seconds. Each of the last removals from a 25x25 takes longer than that."""
SIZES_FOR_CHILDREN = range(4, 7)
_FEWEST_CLUES = {(2, 2): 4, (2, 3): 8, (3, 2): 8, (3, 3): 17}
"""Known from exhaustive searches. That for 9x9 is McGuire, Tugemann and Civario's."""


class Design(NamedTuple):
    """What each puzzle of a variant kind gets afresh, besides givens."""

    has_regions: bool
    has_cages: bool
    clue_names: Sequence[str]
    """The others, as keys of `CLUE_KINDS`."""
    symmetry: str | None
    minimal: bool | None

    @property
    def has_clues(self) -> bool:
        return self.has_cages or bool(self.clue_names)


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
    design: Design | None = None
    kind: str = "classic"

    @property
    def settings(self) -> str:
        """The recipe as a part of a seed, so changing this changes seeded puzzles."""
        chosen = self.blank.box, [*map(list, self.orbits)], self.clues, self.floor, self.search, self.hard
        return f"{chosen}{self.kind if self.design else ''}"

    @property
    def is_plain(self) -> bool:
        """Whether nothing but the blank board was chosen."""
        is_usual = self.search == (self.blank.size <= LARGEST_MINIMAL_BY_DEFAULT)
        is_asymmetric = len(self.orbits) == len(self.blank.cells)
        return is_usual and is_asymmetric and self.clues is None and not (self.hard or self.design)


def recipe(
    blank: Board,
    symmetry: str | None,
    clues: int | None,
    minimal: bool | None,
    hard: bool,
    design: Design | None = None,
) -> Recipe:
    size, orbits = blank.size, symmetry_orbits(symmetry, blank.layout.base)
    if hard and (blank != Board(bytes(81)) or clues is not None or minimal is False):
        raise ParseError("hard puzzles are minimal classic 9x9s, with no rules and no clue target")
    target = None if clues is None else _target(blank, orbits, clues, is_variant(blank) or bool(design))
    floor = 0 if minimal or target is None else target
    if minimal is None:
        minimal = size <= LARGEST_MINIMAL_BY_DEFAULT or clues is not None
        if not minimal:
            message = f"a minimal {size}x{size} is rarely within reach, so this one keeps spare givens"
            warnings.warn(message, NonetWarning, stacklevel=4)
    return Recipe(blank, orbits, target, floor, minimal, hard, design)


def with_givens(recipe: Recipe, clues: int) -> Recipe:
    """The recipe for so many givens, or the nearest number below that its symmetry allows."""
    target = _target(recipe.blank, recipe.orbits, clues, has_rules=True)
    return recipe._replace(clues=target, floor=target)


def is_variant(blank: Board) -> bool:
    return bool(blank.rules) or blank.candidates is not None or not blank.layout.is_square


def _target(blank: Board, orbits: Sequence[Orbit], clues: int, has_rules: bool) -> int:
    """The highest number of givens, up to `clues`, that whole orbits can make."""
    size = blank.size
    if not 0 <= clues <= len(blank.cells):
        raise ParseError(f"clues must be from 0 to {len(blank.cells)}, not {clues}")
    totals = 1
    for orbit in orbits:
        totals |= totals << len(orbit)
    target = (totals & (2 << clues) - 1).bit_length() - 1
    # At least `size - 1`, since two digits that are never given could trade places.
    fewest = 0 if has_rules else _FEWEST_CLUES.get(blank.box, size - 1)
    if target < fewest:
        reason = f"a {size}x{size} with one solution has at least {fewest} clues"
        raise Unreachable(reason + ("" if target == clues else f", and this symmetry allows only {target}"))
    return target

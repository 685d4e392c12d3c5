"""The techniques for a puzzle with clues, in tiers. A solve stays in the first tier that has anything to say.

No tier straddles two grades, so the choice within one cannot change a puzzle's grade.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from functools import partial
from math import inf

from nonet.techniques import table as classic
from nonet.techniques.grid import Finding, cell_set
from nonet.techniques.variants import blocking, combinations, forcing, forty_five, partners, totals
from nonet.techniques.variants.cases import union
from nonet.techniques.variants.choosing import Technique, Tier
from nonet.techniques.variants.clues import Clue
from nonet.techniques.variants.forty_five import DIFFERENCE, HIDDEN_CAGE, HIDDEN_SUM, INNIE, OUTIE, leftovers
from nonet.techniques.variants.grid import Lead, VariantGrid
from nonet.techniques.variants.other_clues import MUST_HOLD, ONE_RULE
from nonet.techniques.variants.reading import clues_of

_LEFTOVERS = (HIDDEN_CAGE, HIDDEN_SUM, DIFFERENCE)


def _of_houses(name: str, rating: float | None = None) -> list[Technique]:
    """The classic techniques of this name, perhaps with another rating."""
    return [_adapted(each, rating or each.rating) for each in classic.TECHNIQUES if each.names[0] == name]


def _adapted(technique: classic.Technique, rating: float) -> Technique:
    def find(grid: VariantGrid) -> Iterator[Lead]:
        for found in technique.find(grid):
            name = found.name or technique.names[0]
            told = partial(_as_found, found)
            yield Lead(
                name,
                grid.bits_of(found.eliminations),
                found.placements,
                told,
                2,
                _grounds(grid, name, found) if rating <= _HARDEST_LOCAL else -1,
                found.surcharge,
            )

    return Technique(rating, find, technique.names, is_ranked=True)


def _grounds(grid: VariantGrid, name: str, found: Finding) -> int:
    """A pattern rests on the marks of its cells, and on where its digits are in its houses."""
    cells = cell_set([*found.cells, *(cell for cell, _ in found.pattern)])
    houses = union(unit.cells for unit in found.units)
    if name == "full house":
        return grid.placed_in(houses)
    in_houses = union(grid.candidates(houses, digit) for digit in {digit for _, digit in found.pattern})
    return in_houses * (name != "naked single") | grid.candidates(cells) * (name != "hidden single")


def _as_found(found: Finding, lead: Lead) -> Finding:
    return found


def _last_cells(grid: VariantGrid) -> Iterator[Lead]:
    return totals.last_cell(clues_of(grid).sums)


def _single_leftovers(grid: VariantGrid, *, far: bool, most_placed: float = inf) -> Iterator[Lead]:
    return totals.last_cell(
        each for each in leftovers(grid, most=1, far=far) if each.placed_count <= most_placed
    )


def _plain(grid: VariantGrid) -> Iterator[Clue]:
    """What a player reads off: a sum whose cells are few or see each other, and a rule that has words."""
    clues = clues_of(grid)
    yield from (each for each in clues.sums if len(each.groups) == 1 or len(each.marks) <= 3)
    yield from (each for each in clues.others if each.technique != ONE_RULE)


def _every_clue(grid: VariantGrid) -> list[Clue]:
    return clues_of(grid).all


def _hidden(
    grid: VariantGrid, *, most: int, far: bool = False, kinds: Container[str] = _LEFTOVERS
) -> list[forty_five.Leftover]:
    return [each for each in leftovers(grid, most=most, far=far) if each.technique in kinds]


def _from_leftovers(
    grid: VariantGrid, *, most: int, far: bool = False, kinds: Container[str] = _LEFTOVERS
) -> Iterator[Lead]:
    sums = _hidden(grid, most=most, far=far, kinds=kinds)
    yield from totals.extreme_totals(sums)
    yield from combinations.own_cells(sums)
    yield from combinations.locked(sums)


def _blocked_by_clues(grid: VariantGrid, *, most: int, far: bool = False) -> Iterator[Lead]:
    clues = [*_every_clue(grid), *(_hidden(grid, most=most, far=far) if most else ())]
    return blocking.blocked(clues, clues)


def _killer_set(grid: VariantGrid, *, size: int, most: int) -> Iterator[Lead]:
    return blocking.killer_set(
        grid, [*_every_clue(grid), *(_hidden(grid, most=most) if most else ())], size=size
    )


def _forcing(rating: float, *, longest: int) -> Technique:
    def find(grid: VariantGrid) -> Iterator[Lead]:
        return forcing.forcing_chain(grid, _every_clue(grid), longest=longest)

    return Technique(rating, find, [forcing.FORCING_CHAIN], is_ranked=True)


_READ_OFF = ("cage combinations", "sum combinations", "range", "crusts", "sum length", "combinations")
_ALONG_LINKS = ("partners", "range", "high and low", "equal cells", "parity", "digit classes", "indexing")
_LOCKS = (combinations.LOCKED, MUST_HOLD)
HARDEST_CHAIN = 7.0
_HARDEST_LOCAL = 4.4
"""Harder patterns may rest on marks that they do not name."""

CLASSIC_TIERS: Sequence[Tier] = [[_adapted(each, each.rating)] for each in classic.TECHNIQUES]
"""For a puzzle whose rules are all houses, in Sudoku Explainer's order."""

VARIANT_TIERS: Sequence[Tier] = (
    (
        Technique(1.0, _last_cells, [totals.LAST_CELL]),
        *_of_houses("full house"),
        *_of_houses("hidden single"),
        *_of_houses("naked single", 1.2),
        Technique(1.3, partial(_single_leftovers, far=False, most_placed=2), [INNIE, OUTIE]),
        Technique(1.3, partners.along_links, _ALONG_LINKS),
        Technique(1.4, lambda grid: totals.extreme_totals(clues_of(grid).sums), [totals.TOTALS]),
        Technique(
            1.4, lambda grid: combinations.own_cells(_plain(grid)), [*_READ_OFF, *_ALONG_LINKS, *_LOCKS]
        ),
        Technique(1.5, partial(_single_leftovers, far=False), [INNIE, OUTIE]),
        Technique(1.5, lambda grid: combinations.locked(_plain(grid), only_known=True), _LOCKS),
    ),
    (Technique(1.5, partial(_single_leftovers, far=True), [INNIE, OUTIE]),),
    (
        *_of_houses("direct pointing"),
        Technique(1.7, partners.lone_partner, [partners.LONE_PARTNER]),
        *_of_houses("naked pair", 1.8),
        Technique(1.8, lambda grid: combinations.locked(_every_clue(grid)), [*_LOCKS, ONE_RULE]),
        *_of_houses("direct claiming"),
        *_of_houses("direct hidden pair"),
        *_of_houses("pointing", 2.0),
        *_of_houses("claiming", 2.1),
        Technique(2.1, lambda grid: combinations.confined_digit(_every_clue(grid)), [combinations.CONFINED]),
        Technique(2.2, partial(_from_leftovers, most=3, kinds=[HIDDEN_CAGE]), [HIDDEN_CAGE]),
        Technique(2.3, partial(_from_leftovers, most=2, kinds=[HIDDEN_SUM]), [HIDDEN_SUM]),
        Technique(
            2.4,
            lambda grid: combinations.own_cells(_every_clue(grid)),
            ["chain of partners", *_READ_OFF, *_ALONG_LINKS, *_LOCKS, ONE_RULE],
        ),
        *_of_houses("hidden pair", 2.4),
        *_of_houses("naked triple", 2.5),
        *_of_houses("direct hidden triple"),
    ),
    (
        Technique(2.7, lambda grid: blocking.blocked(_every_clue(grid)), [blocking.BLOCKED]),
        *_of_houses("common peer elimination"),
        Technique(3.0, partial(_blocked_by_clues, most=0), [blocking.BLOCKED]),
        Technique(3.0, partial(_killer_set, size=2, most=0), ["killer pair"]),
        *_of_houses("law of leftovers"),
        *_of_houses("X-wing"),
        Technique(3.3, partial(_from_leftovers, most=2, kinds=[DIFFERENCE]), [DIFFERENCE]),
        Technique(3.5, partial(_from_leftovers, most=4, kinds=[HIDDEN_CAGE, HIDDEN_SUM]), _LEFTOVERS[:2]),
    ),
    *(tier for tier in CLASSIC_TIERS if 3.6 < tier[0].rating <= 4.4),
    (Technique(4.5, partial(_from_leftovers, most=4, far=True), _LEFTOVERS),),
    (Technique(4.7, partial(_killer_set, size=2, most=4), ["killer pair"]),),
    (Technique(4.8, partial(_blocked_by_clues, most=4), [blocking.BLOCKED]),),
    (Technique(4.9, partial(_killer_set, size=3, most=4), ["killer triple"]),),
    *(tier for tier in CLASSIC_TIERS if 5.0 <= tier[0].rating <= 5.4),
    (_forcing(5.5, longest=2),),
    (Technique(5.6, partial(_from_leftovers, most=5, far=True), _LEFTOVERS),),
    (Technique(5.8, partial(_blocked_by_clues, most=4, far=True), [blocking.BLOCKED]),),
    *(tier for tier in CLASSIC_TIERS if 6.0 <= tier[0].rating <= HARDEST_CHAIN),
    (_forcing(6.8, longest=8),),
)

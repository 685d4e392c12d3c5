"""The generator: a random solution loses givens in a random order, and is then improved towards a target."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import NonetWarning, ParseError, TimeLimit, Unreachable, Unsolvable
from nonet.generation.clue_removal import RemovalOrder, remove_clues, variation
from nonet.generation.givens import Givens
from nonet.generation.grids import random_grid
from nonet.generation.seeds import Seed, SeededRandom
from nonet.generation.symmetry import Orbit, symmetry_orbits
from nonet.masks import mask_digits
from nonet.native.missing import warn_if_slow
from nonet.native.packed import is_classic
from nonet.solvers.batch import batch_path
from nonet.solvers.probing import SearchingProber, open_prober
from nonet.solvers.protocol import Backend, Digits, Prober

LARGEST_MINIMAL_BY_DEFAULT = 20
"""A minimal 20x20 takes seconds. Each of the last removals from a 25x25 takes longer than that."""
PATIENCE = 60
"""The seconds that one puzzle may spend on a clue target when the caller sets no timeout."""

_FEWEST_CLUES = {(2, 2): 4, (2, 3): 8, (3, 2): 8, (3, 3): 17}
"""Known from exhaustive searches. That for 9x9 is McGuire, Tugemann and Civario's."""
_PUZZLES_AT_ONCE = 256
_VARIATIONS = 16
_STALE_ROUNDS = 40
_GRIDS_TRIED = 30


class Recipe(NamedTuple):
    """What to generate."""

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


def recipe(blank: Board, symmetry: str | None, clues: int | None, minimal: bool | None, hard: bool) -> Recipe:
    """The arguments of `generate`, checked and settled."""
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


def puzzles(recipe: Recipe, count: int, seed: Seed, backend: Backend, deadline: Deadline) -> Iterator[Board]:
    """Each puzzle has its own random stream, so it is the same however many are made with it."""
    warn_if_slow(count)
    if recipe.maker:
        for number in range(count):
            yield recipe.maker(recipe, SeededRandom(seed, number), backend, deadline)
        return
    blank = recipe.blank
    at_once = _PUZZLES_AT_ONCE if is_classic(blank) and batch_path(backend, blank.layout) else 1
    with closing(_prober(recipe, backend, deadline)) as prober:
        for start in range(0, count, at_once):
            rngs = [SeededRandom(seed, number) for number in range(start, min(count, start + at_once))]
            with _within_patience(recipe, prober):
                orders = [_fresh_order(recipe, prober, rng) for rng in rngs]
                reduced = remove_clues(prober, orders, recipe.floor, search=recipe.search)
            for rng, order, cells in zip(rngs, orders, reduced, strict=True):
                if recipe.hard:
                    from nonet.generation.hardening import hardened

                    cells = hardened(prober, order.cells, cells, recipe.orbits, rng)
                elif recipe.clues is not None:
                    with _within_patience(recipe, prober):
                        cells = _thinned_to_target(recipe, prober, order.cells, cells, rng)
                yield blank.with_cells(cells)


def random_solution(blank: Board, rng: SeededRandom, backend: Backend, deadline: Deadline) -> Digits:
    if not _is_variant(blank):
        return random_grid(blank.box, rng)
    with closing(open_prober(backend, blank, deadline, keep_givens=False)) as prober:
        return _first_solution(prober, rng)


def puzzle_for(
    grid: Digits, recipe: Recipe, rng: SeededRandom, backend: Backend, deadline: Deadline
) -> Board:
    """One puzzle, starting from a solution that is known."""
    with closing(_prober(recipe, backend, deadline)) as prober, _within_patience(recipe, prober):
        prober.prefer([1 << digit >> 1 for digit in grid])
        order = RemovalOrder(grid, rng.shuffled(recipe.orbits))
        [cells] = remove_clues(prober, [order], recipe.floor, search=recipe.search)
        if recipe.clues is not None:
            cells = _thinned_to_target(recipe, prober, grid, cells, rng)
    return recipe.blank.with_cells(cells)


def _prober(recipe: Recipe, backend: Backend, deadline: Deadline) -> Prober:
    if recipe.search or _is_variant(recipe.blank):
        return open_prober(backend, recipe.blank, deadline, keep_givens=False)
    # Only singles are removed, so no question will be asked, and this prober costs nothing to open.
    return SearchingProber(backend, recipe.blank, deadline)


@contextmanager
def _within_patience(recipe: Recipe, prober: Prober) -> Iterator[None]:
    """Give up on a clue target after PATIENCE if the caller set no timeout, as it may be out of reach."""
    deadline = prober.deadline
    if recipe.clues is None or deadline.timeout is not None:
        yield
        return
    prober.deadline = deadline.at_most(PATIENCE)
    try:
        yield
    except TimeLimit:
        advice = "ask for more clues, or set a longer timeout"
        raise Unreachable(f"no puzzle with {recipe.clues} clues within {PATIENCE} s; {advice}") from None
    finally:
        prober.deadline = deadline


def _is_variant(blank: Board) -> bool:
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
    fewest = 0 if _is_variant(blank) else _FEWEST_CLUES.get(blank.box, size - 1)
    if target < fewest:
        reason = f"a {size}x{size} with one solution has at least {fewest} clues"
        raise Unreachable(reason + ("" if target == clues else f", and this symmetry allows only {target}"))
    return target


def _fresh_order(recipe: Recipe, prober: Prober, rng: SeededRandom) -> RemovalOrder:
    blank = recipe.blank
    grid = _first_solution(prober, rng) if _is_variant(blank) else random_grid(blank.box, rng)
    prober.prefer([1 << digit >> 1 for digit in grid])  # A second solution tends to lie close to the first.
    return RemovalOrder(grid, rng.shuffled(recipe.orbits))


def _first_solution(prober: Prober, rng: SeededRandom) -> Digits:
    """The solution that comes first when each cell ranks the digits at random. No backend changes that."""
    blank = prober.board
    solution = prober.avoiding(blank.cells, 0, [])
    if solution is None:
        raise Unsolvable("no grid obeys these rules", list(validator.clashes(blank)))
    settled = Givens(blank.cells, blank.layout.base)
    for index in range(len(blank.cells)):
        ranking = rng.shuffled(mask_digits(settled.open_mask(index)))
        while rank := ranking.index(solution[index]):
            better = prober.avoiding(settled.cells, index, ranking[rank:])
            if better is None:
                break
            solution = better
        settled.put(index, solution[index])
    return solution


def _thinned_to_target(
    recipe: Recipe, prober: Prober, grid: Digits, cells: Digits, rng: SeededRandom
) -> Digits:
    """Put a few givens back and remove clues again, for as long as that helps; then start on another grid."""
    target = recipe.clues or 0
    fewest = _clue_count(cells)
    for _ in range(_GRIDS_TRIED):
        stale = 0
        while _clue_count(cells) > target and stale < _STALE_ROUNDS:
            orders = [variation(grid, cells, recipe.orbits, rng) for _ in range(_VARIATIONS)]
            best = min(
                *remove_clues(prober, orders, recipe.floor, search=recipe.search), cells, key=_clue_count
            )
            stale = stale + 1 if _clue_count(best) == _clue_count(cells) else 0
            cells = best
        fewest = min(fewest, _clue_count(cells))
        if fewest <= target:
            return cells
        order = _fresh_order(recipe, prober, rng)
        grid, [cells] = order.cells, remove_clues(prober, [order], recipe.floor, search=recipe.search)
    raise Unreachable(f"found no puzzle with {target} clues in {_GRIDS_TRIED} grids; the fewest was {fewest}")


def _clue_count(cells: Digits) -> int:
    return len(cells) - cells.count(0)

"""The generator: a random solution loses givens in a random order, and is then improved towards a target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from operator import itemgetter

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import TimeLimit, Unreachable, Unsolvable
from nonet.generation.climbing import climb
from nonet.generation.clue_removal import RemovalOrder, remove_clues
from nonet.generation.givens import Givens
from nonet.generation.grids import random_grid
from nonet.generation.recipes import Recipe, is_variant
from nonet.generation.seeds import Seed, SeededRandom
from nonet.masks import mask_digits
from nonet.native.packed import is_classic
from nonet.solvers.batch import batch_path
from nonet.solvers.probing import SearchingProber, open_prober
from nonet.solvers.protocol import Backend, Digits, Prober

PATIENCE = 60
"""The seconds that one puzzle may spend on a target when the caller sets no timeout."""

_PUZZLES_AT_ONCE = 256
_STALE_ROUNDS = 40
_STALE_ROUNDS_IF_HARD = 12
_GRIDS_TRIED = 30


def puzzles(recipe: Recipe, count: int, seed: Seed, backend: Backend, deadline: Deadline) -> Iterator[Board]:
    """Each puzzle has its own random stream, so it is the same however many are made with it."""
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
                    cells = _hardened(recipe, prober, order.cells, cells, rng)
                elif recipe.clues is not None:
                    with _within_patience(recipe, prober):
                        cells = _thinned_to_target(recipe, prober, order.cells, cells, rng)
                yield blank.with_cells(cells)


def random_solution(blank: Board, rng: SeededRandom, backend: Backend, deadline: Deadline) -> Digits:
    if not is_variant(blank):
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
    if recipe.search or is_variant(recipe.blank):
        return open_prober(backend, recipe.blank, deadline, keep_givens=False)
    # Only singles are removed, so no question will be asked, and this prober costs nothing to open.
    return SearchingProber(backend, recipe.blank, deadline)


@contextmanager
def patience(deadline: Deadline, wanted: str, advice: str) -> Iterator[Deadline]:
    """The deadline for one puzzle that may be out of reach: PATIENCE, if the caller set no timeout."""
    try:
        yield deadline.at_most(PATIENCE) if deadline.timeout is None else deadline
    except TimeLimit:
        if deadline.timeout is not None:
            raise
        raise Unreachable(f"no {wanted} within {PATIENCE} s; {advice}, or set a longer timeout") from None


@contextmanager
def _within_patience(recipe: Recipe, prober: Prober) -> Iterator[None]:
    """For a clue target."""
    if recipe.clues is None:
        yield
        return
    deadline = prober.deadline
    try:
        with patience(deadline, f"puzzle with {recipe.clues} clues", "ask for more clues") as prober.deadline:
            yield
    finally:
        prober.deadline = deadline


def _fresh_order(recipe: Recipe, prober: Prober, rng: SeededRandom) -> RemovalOrder:
    blank = recipe.blank
    grid = _first_solution(prober, rng) if is_variant(blank) else random_grid(blank.box, rng)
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


def _hardened(recipe: Recipe, prober: Prober, grid: Digits, cells: Digits, rng: SeededRandom) -> Digits:
    """The puzzle that takes the most search, of those that a climb meets."""
    from nonet.generation.effort import efforts

    start = cells, efforts([cells])[0]
    met = climb(recipe, prober, grid, start, efforts, rng, children=64, stale_rounds=_STALE_ROUNDS_IF_HARD)
    return max([start, *met], key=itemgetter(1))[0]


def _thinned_to_target(
    recipe: Recipe, prober: Prober, grid: Digits, cells: Digits, rng: SeededRandom
) -> Digits:
    """Climb towards fewer givens for as long as that helps; then start on another grid."""
    target, fewest = recipe.clues or 0, len(grid)
    for _ in range(_GRIDS_TRIED):
        start = cells, cells.count(0)
        met = climb(recipe, prober, grid, start, _blanks, rng, children=16, stale_rounds=_STALE_ROUNDS)
        for puzzle, blanks in chain([start], met):
            if (fewest := min(fewest, len(grid) - blanks)) <= target:
                return puzzle
        order = _fresh_order(recipe, prober, rng)
        grid, [cells] = order.cells, remove_clues(prober, [order], recipe.floor, search=recipe.search)
    raise Unreachable(f"found no puzzle with {target} clues in {_GRIDS_TRIED} grids; the fewest was {fewest}")


def _blanks(puzzles: Sequence[Digits]) -> list[int]:
    return [cells.count(0) for cells in puzzles]

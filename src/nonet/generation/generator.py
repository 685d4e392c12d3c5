"""Setting puzzles: a random solution, thinned in a random order, then improved towards a target."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from nonet import validator
from nonet.board import Board
from nonet.errors import NonetWarning, ParseError, TimeLimit, Unreachable, Unsolvable
from nonet.generation.clue_removal import Job, thin, variation
from nonet.generation.givens import Givens
from nonet.generation.grids import random_grid
from nonet.generation.seeds import Chance, Seed
from nonet.generation.symmetry import Group, orbits
from nonet.geometry import mask_digits
from nonet.solvers.probing import Cells, Prober, kernel_for, probing
from nonet.solvers.protocol import Backend, Deadline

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
    """What to set."""

    blank: Board
    """The boxes, rules and pencilmarks."""
    groups: Sequence[Group]
    clues: int | None
    floor: int
    """Thinning stops at this many givens."""
    search: bool
    """Whether a given may go when it takes a search to see that it can."""
    hard: bool


def recipe(blank: Board, symmetry: str | None, clues: int | None, minimal: bool | None, hard: bool) -> Recipe:
    """The arguments of `generate`, checked and settled."""
    size, groups = blank.size, orbits(symmetry, blank.size)
    if hard and (blank != Board(bytes(81)) or clues is not None or minimal is False):
        raise ParseError("hard puzzles are minimal classic 9x9s, with no rules and no clue target")
    target = None if clues is None else _target(blank, groups, clues)
    floor = 0 if minimal or target is None else target
    if minimal is None:
        minimal = size <= LARGEST_MINIMAL_BY_DEFAULT or clues is not None
        if not minimal:
            message = f"a minimal {size}x{size} is rarely within reach, so this one keeps spare givens"
            warnings.warn(message, NonetWarning, stacklevel=4)
    return Recipe(blank, groups, target, floor, minimal, hard)


def puzzles(recipe: Recipe, count: int, seed: Seed, backend: Backend, deadline: Deadline) -> Iterator[Board]:
    """Each puzzle has its own stream of chance, so it is the same however many are made with it."""
    blank = recipe.blank
    at_once = _PUZZLES_AT_ONCE if kernel_for(backend, blank) else 1
    with _prober(recipe, backend, deadline) as prober:
        for start in range(0, count, at_once):
            chances = [Chance(seed, number) for number in range(start, min(count, start + at_once))]
            with _patiently(recipe, prober):
                jobs = [_fresh_job(recipe, prober, chance) for chance in chances]
                thinned = thin(prober, jobs, recipe.floor, search=recipe.search)
            for chance, job, cells in zip(chances, jobs, thinned, strict=True):
                if recipe.hard:
                    from nonet.generation.hardening import hardened

                    cells = hardened(prober, job.cells, cells, recipe.groups, chance)
                elif recipe.clues is not None:
                    with _patiently(recipe, prober):
                        cells = _descended(recipe, prober, job.cells, cells, chance)
                yield blank.with_cells(cells)


@contextmanager
def _prober(recipe: Recipe, backend: Backend, deadline: Deadline) -> Iterator[Prober]:
    if recipe.search or _is_variant(recipe.blank):
        with probing(backend, recipe.blank, deadline, keep_givens=False) as prober:
            yield prober
    else:
        yield Prober(backend, recipe.blank, deadline)  # It will be asked nothing, so it needs no formula.


@contextmanager
def _patiently(recipe: Recipe, prober: Prober) -> Iterator[None]:
    """Without a timeout, a clue target would be a way to ask for a search that never ends."""
    deadline = prober.deadline
    if recipe.clues is None or deadline.timeout is not None:
        yield
        return
    prober.deadline = Deadline(PATIENCE)
    try:
        yield
    except TimeLimit:
        advice = "ask for more clues, or set a longer timeout"
        raise Unreachable(f"no puzzle with {recipe.clues} clues within {PATIENCE} s; {advice}") from None
    finally:
        prober.deadline = deadline


def _is_variant(blank: Board) -> bool:
    return bool(blank.rules) or blank.candidates is not None


def _target(blank: Board, groups: Sequence[Group], clues: int) -> int:
    """The highest number of givens, up to `clues`, that whole groups can make."""
    size = blank.size
    if not 0 <= clues <= size * size:
        raise ParseError(f"clues must be from 0 to {size * size}, not {clues}")
    totals = 1
    for group in groups:
        totals |= totals << len(group)
    target = (totals & (2 << clues) - 1).bit_length() - 1
    # Two digits that are never given could trade places.
    fewest = 0 if _is_variant(blank) else _FEWEST_CLUES.get(blank.box, size - 1)
    if target < fewest:
        reason = f"a {size}x{size} with one solution has at least {fewest} clues"
        raise Unreachable(reason + ("" if target == clues else f", and this symmetry allows only {target}"))
    return target


def _fresh_job(recipe: Recipe, prober: Prober, chance: Chance) -> Job:
    blank = recipe.blank
    grid = _first_solution(prober, chance) if _is_variant(blank) else random_grid(blank.box, chance)
    prober.prefer(enumerate(grid))  # A second solution tends to lie close to the first.
    return Job(grid, chance.shuffled(recipe.groups))


def _first_solution(prober: Prober, chance: Chance) -> Cells:
    """The solution that comes first when each cell ranks the digits at random. Any search finds the same."""
    blank = prober.board
    solution = prober.avoiding(blank.cells, 0, [])
    if solution is None:
        raise Unsolvable("no grid obeys these rules", list(validator.clashes(blank)))
    settled = Givens(blank.cells, blank.box)
    for index in range(len(blank.cells)):
        ranking = chance.shuffled(mask_digits(settled.open_mask(index)))
        while rank := ranking.index(solution[index]):
            better = prober.avoiding(settled.cells, index, ranking[rank:])
            if better is None:
                break
            solution = better
        settled.put(index, solution[index])
    return solution


def _descended(recipe: Recipe, prober: Prober, grid: Cells, cells: Cells, chance: Chance) -> Cells:
    """Put a few givens back and thin again, for as long as that helps; then start on another grid."""
    target = recipe.clues or 0
    fewest = _clue_count(cells)
    for _ in range(_GRIDS_TRIED):
        stale = 0
        while _clue_count(cells) > target and stale < _STALE_ROUNDS:
            jobs = [variation(grid, cells, recipe.groups, chance) for _ in range(_VARIATIONS)]
            best = min(*thin(prober, jobs, recipe.floor, search=recipe.search), cells, key=_clue_count)
            stale = stale + 1 if _clue_count(best) == _clue_count(cells) else 0
            cells = best
        fewest = min(fewest, _clue_count(cells))
        if fewest <= target:
            return cells
        job = _fresh_job(recipe, prober, chance)
        grid, [cells] = job.cells, thin(prober, [job], recipe.floor, search=recipe.search)
    raise Unreachable(f"found no puzzle with {target} clues in {_GRIDS_TRIED} grids; the fewest was {fewest}")


def _clue_count(cells: Cells) -> int:
    return len(cells) - cells.count(0)

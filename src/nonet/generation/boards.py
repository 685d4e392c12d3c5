"""New puzzles, complete grids and partly filled boards."""

from __future__ import annotations

import itertools
import operator
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from nonet.board import Board
from nonet.deadline import Deadline, Timeout
from nonet.errors import ParseError
from nonet.generation import generator, kinds
from nonet.generation.grids import random_grid
from nonet.generation.recipes import Recipe, is_variant
from nonet.generation.repeats import unrepeated, while_varied
from nonet.generation.seeds import Seed, SeededRandom
from nonet.layout import MAX_SIZE, Box
from nonet.literals import Grade, Kind, Symmetry
from nonet.native.missing import warn_if_slow
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

if TYPE_CHECKING:
    from nonet.rules import Rule


class Difficulty(NamedTuple):
    """How hard the puzzles are to be: three arguments of `generate`, not yet checked."""

    grade: str | Sequence[str] | None
    rating: Sequence[float] | None
    technique: str | None

    @property
    def is_asked(self) -> bool:
        return any(argument is not None for argument in self)


def blank_board(size: int, box: Box | None = None) -> Board:
    if not 1 <= operator.index(size) <= MAX_SIZE:
        raise ParseError(f"size must be from 1 to {MAX_SIZE}, not {size}")
    return Board(bytes(size * size), box=box)


def complete_grid(size: int = 9, *, seed: Seed = None, box: Box | None = None) -> Board:
    """A random grid with every cell filled."""
    return random_fill(size, 1, seed=seed, box=box)


def random_fill(size: int, ratio: float, *, seed: Seed = None, box: Box | None = None) -> Board:
    """A random complete grid with this share of its cells kept. It has a solution, and may have many."""
    if not 0 <= ratio <= 1:
        raise ParseError(f"the fill ratio must be from 0 to 1, not {ratio}")
    blank, rng = blank_board(size, box), SeededRandom(seed)
    cells = random_grid(blank.box, rng)
    for index in rng.shuffled(range(len(cells)))[round(ratio * len(cells)) :]:
        cells[index] = 0
    return blank.with_cells(cells)


def generate_many(
    count: int,
    size: int = 9,
    *,
    seed: Seed = None,
    box: Box | None = None,
    kind: Kind | Sequence[Kind] | None = None,
    rules: Iterable[Rule] = (),
    symmetry: Symmetry | None = None,
    clues: int | None = None,
    minimal: bool | None = None,
    hard: bool = False,
    grade: Grade | Sequence[Grade] | Literal["all"] | None = None,
    rating: tuple[float, float] | None = None,
    technique: str | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Iterator[Board]:
    """`count` puzzles, lazily; the first is the one that `generate` gives. `timeout` runs from this call.

    Several grades, or `all`, get equal shares, the easiest first. No two puzzles are equal, and with a
    difficulty no two are equivalent. `kind`, `rules`, `clues`, `minimal`, `hard`, `grade`, `rating` and
    `technique` are as for `generate`.
    """
    if operator.index(count) < 0:
        raise ParseError(f"count must be zero or more, not {count}")
    deadline = Deadline(timeout)
    blank = blank_board(size, box).with_rules(*rules)
    mixture = "+".join(kind) if isinstance(kind, list | tuple) else cast(str | None, kind)
    recipe = kinds.recipe(mixture, blank, symmetry, clues, minimal, hard)
    return new_puzzles(
        recipe, Difficulty(grade, rating, technique), minimal, count, seed, choose_backend(backend), deadline
    )


def new_puzzles(
    recipe: Recipe,
    difficulty: Difficulty,
    minimal: bool | None,
    count: int,
    seed: Seed,
    backend: Backend,
    deadline: Deadline,
) -> Iterator[Board]:
    """Puzzles by the recipe: as they come, or searched for if a difficulty is asked for."""
    warn_if_slow(count)
    if difficulty.is_asked:
        from nonet.generation.orders import orders_for
        from nonet.generation.to_order import ordered_puzzles

        may_add_givens = not minimal and recipe.clues is None and not recipe.hard
        orders = orders_for(recipe, *difficulty)
        return ordered_puzzles(recipe, orders, count, seed, backend, deadline, may_add_givens=may_add_givens)
    if seed is not None and not recipe.is_plain:  # Or else two data sets would share their answers.
        seed = repr(SeededRandom(seed, f"{recipe.kind}/{recipe.settings}").fraction())
    if recipe.design:
        return unrepeated(_composed(recipe, seed, backend, deadline), count)
    # Chance never repeats a classic 9x9, and a 1x1 is no puzzle to tire of.
    if not (1 < recipe.blank.size < 9 or is_variant(recipe.blank)):
        return generator.puzzles(recipe, count, seed, backend, deadline)
    puzzles = generator.puzzles(recipe, sys.maxsize, seed, backend, deadline)
    return unrepeated(while_varied(puzzles), count)


def _composed(recipe: Recipe, seed: Seed, backend: Backend, deadline: Deadline) -> Iterator[Board]:
    from nonet.generation.composing import any_puzzle

    for number in itertools.count():
        with generator.patience(deadline, f"{recipe.kind} puzzle", "ask for less") as limit:
            puzzle = any_puzzle(recipe, SeededRandom(seed, number), backend, limit)
        yield puzzle

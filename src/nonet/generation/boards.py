"""New puzzles, complete grids and partly filled boards."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError
from nonet.generation import generator
from nonet.generation.grids import random_grid
from nonet.generation.seeds import Seed, SeededRandom
from nonet.layout import MAX_SIZE, Box
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

if TYPE_CHECKING:
    from nonet.rules import Rule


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
    rules: Iterable[Rule] = (),
    symmetry: str | None = None,
    clues: int | None = None,
    minimal: bool | None = None,
    hard: bool = False,
    backend: str | Backend | None = None,
    timeout: float | None = None,
) -> Iterator[Board]:
    """`count` puzzles, lazily; the first is the one that `generate` gives. `timeout` runs from this call."""
    if operator.index(count) < 0:
        raise ParseError(f"count must be zero or more, not {count}")
    deadline = Deadline(timeout)
    recipe = generator.recipe(blank_board(size, box).with_rules(*rules), symmetry, clues, minimal, hard)
    return generator.puzzles(recipe, count, seed, choose_backend(backend), deadline)

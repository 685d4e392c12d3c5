"""New puzzles, complete grids and partly filled boards. A seed gives the same ones on every backend."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from nonet.analysis.chance import Chance, Seed
from nonet.analysis.effort import effort
from nonet.analysis.grids import random_grid
from nonet.analysis.probing import Prober
from nonet.analysis.symmetry import orbits, shuffled
from nonet.analysis.thinning import Job, thin
from nonet.board import Board
from nonet.config import choose_backend
from nonet.errors import ParseError
from nonet.geometry import MAX_SIZE, Box
from nonet.solvers.protocol import Backend, Deadline

if TYPE_CHECKING:
    from nonet.rules import Rule


__all__ = ["complete_grid", "generate_many", "random_fill", "shuffled"]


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
    blank, chance = blank_board(size, box), Chance(seed)
    cells = random_grid(blank.box, chance)
    for index in chance.shuffled(range(len(cells)))[round(ratio * len(cells)) :]:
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
    minimal: bool = True,
    hard: bool = False,
    backend: str | Backend | None = None,
    timeout: float | None = None,
) -> Iterator[Board]:
    """`count` puzzles, lazily; the first is the one that `generate` gives. `timeout` runs from this call."""
    blank = blank_board(size, box).with_rules(*rules)
    prober = Prober(choose_backend(backend), blank, Deadline(timeout))
    groups = orbits(symmetry, size)
    for number in range(count):
        chance = Chance(seed, number)
        grid = random_grid(blank.box, chance)
        [cells] = thin(prober, [Job(grid, chance.shuffled(groups))], clues or 0, search=minimal)
        for _ in range(10 * hard):
            given = [group for group in groups if cells[group[0]]]
            added = chance.shuffled(group for group in groups if not cells[group[0]])[:4]
            fuller = list(cells)
            for group in added:
                for index in group:
                    fuller[index] = grid[index]
            cells = max(*thin(prober, [Job(fuller, chance.shuffled(given) + added)]), cells, key=effort)
        yield blank.with_cells(cells)

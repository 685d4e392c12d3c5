"""Seeded variant boards of the kinds that papers print and that setters have half finished."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, product
from random import Random

import nonet
from nonet import Board, rules
from nonet.generation import complete_grid

Cell = tuple[int, int]
CELLS = list(product(range(9), repeat=2))
SIDEWAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))
ANY_WAY = (*SIDEWAYS, (1, 1), (1, -1), (-1, 1), (-1, -1))


def everyday_killer(seed: int) -> Board:
    """No givens, one solution, and about 30 cages of mostly two to four cells."""
    for attempt in count():
        draw, grid = Random(f"{seed} {attempt}"), complete_grid(seed=f"{seed} {attempt}")
        free, cages = set(CELLS), []
        while free:
            cages.append(_cage(grid, min(free), free, draw.choice([2, 2, 2, 3, 3, 3, 4, 4, 5]), draw))
        board = Board(bytes(81), rules=cages)
        if nonet.count_solutions(board, limit=2) == 1:
            break
    return board


def half_set(seed: int) -> Board:
    """No givens, and 16 cages, thermos and arrows that one grid obeys."""
    draw, grid = Random(seed), complete_grid(seed=seed)
    free = set(CELLS)
    drawn: list[rules.Rule] = []
    while len(drawn) < 16:
        start, kind = draw.choice(sorted(free)), len(drawn) % 3
        if kind == 0:
            drawn.append(_cage(grid, start, free, draw.randint(2, 4), draw))
            continue
        path = [start]
        for _ in range(draw.randint(2, 3)):
            path += draw.sample(steps := _near(path[-1:], ANY_WAY, free - set(path)), min(1, len(steps)))
        digits = [grid[cell] for cell in path]
        if len(path) > 2 and (digits == sorted(set(digits)) if kind == 1 else digits[0] == sum(digits[1:])):
            drawn.append(rules.Thermo(path) if kind == 1 else rules.Arrow(path))
            free -= set(path)
    return Board(bytes(81), rules=drawn)


def as_iss(board: Board) -> str:
    items = []
    for rule in board.rules:
        total = [str(rule.total)] if isinstance(rule, rules.Cage) else []
        items.append("~".join([type(rule).__name__, *total, *(f"R{r + 1}C{c + 1}" for r, c in rule.cells)]))
    return "".join(f".{item}" for item in items)


def _cage(grid: Board, start: Cell, free: set[Cell], size: int, draw: Random) -> rules.Cage:
    cells = [start]
    for _ in range(size - 1):
        held = {grid[cell] for cell in cells}
        fitting = [cell for cell in _near(cells, SIDEWAYS, free) if grid[cell] not in held]
        cells += draw.sample(fitting, min(1, len(fitting)))
    free -= set(cells)
    return rules.Cage(sorted(cells), sum(grid[cell] for cell in cells))


def _near(cells: Sequence[Cell], steps: Sequence[Cell], among: set[Cell]) -> list[Cell]:
    return sorted(among & {(row + down, column + right) for row, column in cells for down, right in steps})

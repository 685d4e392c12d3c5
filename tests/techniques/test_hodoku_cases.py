"""The regression library of Bernhard Hobiger's HoDoKu, for the techniques that nonet has."""

import pytest

from nonet import Board
from nonet.techniques.grid import SolvingGrid, bit
from nonet.techniques.table import TECHNIQUES

CODES = {
    "full house": "0000",
    "hidden single": "0002",
    "naked single": "0003",
    "pointing": "0100",
    "claiming": "0101",
    "naked pair": "0110-1 0200",
    "naked triple": "0111-1 0201",
    "naked quad": "0202",
    "hidden pair": "0210",
    "hidden triple": "0211",
    "hidden quad": "0212",
    "X-wing": "0300",
    "swordfish": "0301",
    "jellyfish": "0302",
    "skyscraper": "0400",
    "two-string kite": "0401",
    "turbot fish": "0403",
    "unique rectangle": "0600-1 0601-1 0602-1 0603-1 0604-1",
    "BUG": "0610 0610-x",
    "X-chain": "0701",
    "XY-chain": "0702",
    "remote pair": "0703",
    "continuous loop": "0706",
    "alternating inference chain": "0707-1 0707-2 0708-1 0708-2",
    "XY-wing": "0800",
    "XYZ-wing": "0801",
    "W-wing": "0803",
}
OUTSIDE_THE_SCALE = ("0602-1", "156 356")
"""Its naked quad takes more than half of a house's empty cells, which Sudoku Explainer does not allow."""


def candidates(triples):
    return {((int(row) - 1, int(column) - 1), int(digit)) for digit, row, column in triples.split()}


def effect(step, grid):
    """Its placements, and its eliminations with the other digits of the cells that it fills."""
    others = {
        (cell, other)
        for cell, digit in step.placements
        for _, other in grid.marks(1 << 9 * cell[0] + cell[1], ~bit(digit))
    }
    return set(step.placements), others.union(step.eliminations)


@pytest.mark.parametrize("name", CODES)
def test_each_case_is_found(shared, name):
    lines = (shared / "corpus/rated/reglib-1.3.txt").read_text("latin-1").splitlines()
    cases = [line.split(":")[1:7] for line in lines if line.startswith(":")]
    cases = [case for case in cases if case[0] in CODES[name].split()]
    assert cases
    for code, _, cells, deleted, eliminations, placements in cases:
        grid = SolvingGrid(Board.parse(cells.replace("+", "")), is_unique=True)
        for (row, column), digit in candidates(deleted):
            grid.keep(9 * row + column, ~bit(digit))
        steps = (
            step for technique in TECHNIQUES if name in technique.names for step in technique.steps(grid)
        )
        effects = (effect(step, grid) for step in steps)
        placed, removed = candidates(placements), candidates(eliminations)
        if code.endswith("-x"):
            assert not any(effects), cells
        elif name == "continuous loop":  # What HoDoKu also clears in the loop's own cells takes a chain each.
            assert not removed.difference(*(gone for _, gone in effects)), cells
        else:
            is_found = any(placed <= filled and removed <= gone for filled, gone in effects)
            assert is_found != ((code, eliminations) == OUTSIDE_THE_SCALE), cells

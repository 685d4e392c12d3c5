import random
from functools import cache

import pytest
from support import all_4x4_grids

from nonet import Board, rules

LINE = [(0, 1), (1, 2), (2, 2)]
PAIR = [(0, 1), (0, 2)]
ROW = [(1, column) for column in range(4)]
PIECES = ["AABB", "ACCB", "ACCB", "DDDD"]

RULES_4X4 = [
    rules.AntiKing(),
    rules.AntiKnight(),
    rules.AntiRatio(ratio=4),
    rules.AntiXV(exempt=[((row, column), (row + 1, column)) for row in range(3) for column in range(4)]),
    rules.Arrow(LINE),
    rules.Between(LINE),
    rules.BoxIndexer([(0, 1)]),
    rules.Cage(LINE, 7),
    rules.Clone([(0, 0), (0, 1)], [(2, 1), (2, 2)]),
    rules.ColumnIndexer([(2, 0)]),
    rules.Contains([*LINE, (3, 3)], [2, 2, 3]),
    rules.Diagonal(rising=True),
    rules.Difference(PAIR),
    rules.DisjointGroups(),
    rules.DoubleArrow([*LINE, (3, 3)]),
    rules.Entropic(LINE),
    rules.Even(PAIR),
    rules.ExtraRegion([*LINE, (3, 3)]),
    rules.GreaterThan(PAIR),
    rules.Jigsaw([[(r, c) for r in range(4) for c in range(4) if PIECES[r][c] == name] for name in "ABCD"]),
    rules.LittleKiller([(0, 1), (1, 2), (2, 3)], 7),
    rules.Lockout(LINE),
    rules.Maximum([(1, 1)]),
    rules.Minimum(PAIR),
    rules.Modular(LINE, modulus=2),
    rules.Nabner(PAIR),
    rules.NonConsecutive(exempt=[((r, c), (r + 1, c)) for r in range(3) for c in range(4)]),
    rules.Odd(PAIR),
    rules.Palindrome(LINE),
    rules.PillArrow([(1, 2), (2, 1), (2, 2), (3, 3)], [(0, 0), (0, 1)]),
    rules.Quadruple([(1, 1), (1, 2), (2, 1), (2, 2)], [1, 4]),
    rules.Ratio(PAIR),
    rules.RegionSumLine([(0, 0), (0, 1), (0, 2)]),
    rules.Renban(LINE),
    rules.RowIndexer([(0, 2)]),
    rules.SameDigits([[(0, 0), (1, 2)], [(2, 1), (3, 3)]]),
    rules.Sandwich(ROW, 2),
    rules.Skyscraper(ROW, 2),
    rules.SlowThermo(LINE),
    rules.Sum([*LINE, (0, 1)], 3, weights=[2, -1, 1, -1]),
    rules.Thermo(LINE),
    rules.Whisper(LINE),
    rules.Windoku(),
    rules.XSum(ROW, 6),
    rules.XV(PAIR, 5),
    rules.Zipper(LINE),
]


@cache
def _grids_obeying(rule):
    return {grid for grid in all_4x4_grids() if not any(True for _ in rule.violations(Board(grid)))}


@pytest.fixture(params=RULES_4X4, ids=lambda rule: type(rule).__name__)
def rule(request):
    """One of each built-in rule, on a 4x4."""
    return request.param


@pytest.fixture
def every_rule():
    return RULES_4X4


@pytest.fixture
def brute_force():
    """The solutions of a 4x4, by filtering all 288 grids."""

    def solutions(board):
        marks = board.candidates or [None] * 16
        return [
            grid
            for grid in all_4x4_grids()
            if all(given in (0, digit) for given, digit in zip(board.cells, grid, strict=True))
            and all(allowed is None or digit in allowed for allowed, digit in zip(marks, grid, strict=True))
            and all(grid in _grids_obeying(rule) for rule in board.rules)
        ]

    return solutions


@pytest.fixture
def random_4x4s():
    """Seeded boards of every kind: with typos or without, with rules, with pencilmarks."""

    def boards(count, *, variants=True):
        chance = random.Random(count)
        for _ in range(count):
            grid, kept = chance.choice(all_4x4_grids()), chance.uniform(0.1, 0.6)
            cells = [digit * (chance.random() < kept) for digit in grid]
            if chance.random() < 0.4:
                cells[chance.randrange(16)] = chance.randint(1, 4)
            marks = [chance.sample(range(1, 5), 2) if chance.random() < 0.1 else None for _ in grid]
            extra = chance.sample(RULES_4X4, chance.randrange(3) * variants)
            yield Board(cells, candidates=marks if chance.random() < 0.4 else None, rules=extra)

    return boards

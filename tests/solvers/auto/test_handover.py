"""`auto` on 9x9 pencilmarks: from `native` to the LP to SAT, and without `native` at all."""

import random
import subprocess
import sys

import numpy as np
import pytest
from support import P, S, is_available

import nonet
from nonet import Board
from nonet.generation import complete_grid
from nonet.model import Model
from nonet.native import kernel, propagation
from nonet.solvers import Deadline, Stats, native
from nonet.solvers.auto import AutoBackend, backend, portfolio, relaxation

needs_native = pytest.mark.skipif(not is_available("native"), reason="needs the C++ kernel")


def marked(seed, share):
    """Pencilmarks around a random grid, with this share of the wrong digits left in."""
    chance = random.Random(seed)
    marks = [
        [digit for digit in range(1, 10) if digit == right or chance.random() < share]
        for right in complete_grid(seed=seed).cells
    ]
    if seed % 3 == 0:
        marks[40] = set(range(1, 10)).difference(marks[40])
    return Board([0] * 81, candidates=marks)


def crowded():
    """Six rows must put their 9s in five columns, which a search that starts elsewhere never notices."""
    barred = [row % 3 < 2 and column not in (0, 1, 3, 4, 6) for row in range(9) for column in range(9)]
    return Board([0] * 81, candidates=[range(1, 9) if is_barred else None for is_barred in barred])


@pytest.fixture
def without_native(monkeypatch):
    for module in (kernel, propagation):
        monkeypatch.setattr(module, "WHY_MISSING", "it was hidden by a test")
    return AutoBackend()


@needs_native
def test_auto_refutes_a_board_on_which_native_stalls():
    with pytest.raises(native.Stalled):
        native.NativeBackend().count_within(crowded(), 1, Deadline(), Stats(), 500_000)
    assert nonet.count_solutions(crowded(), timeout=120) == 0


@needs_native
@pytest.mark.parametrize(("before", "after", "many"), [(0, 10**6, 64), (0, 0, 64), (30, 60, 3)])
def test_no_solution_is_lost_or_repeated_in_a_handover(before, after, many, monkeypatch):
    boards = [marked(seed, share) for seed in range(4) for share in (0.35, 0.47)]
    expected = [set(nonet.iter_solutions(board, backend="native")) for board in boards]
    assert {min(len(grids), 4) for grids in expected} >= {0, 1, 4}
    monkeypatch.setattr(native, "_ROUNDS_PER_CALL", 4)
    monkeypatch.setattr(backend, "_GUESSES_BEFORE_THE_LP", before)
    monkeypatch.setattr(backend, "_GUESSES_AFTER_THE_LP", after)
    monkeypatch.setattr(backend, "_MANY_SOLUTIONS", many)
    for board, grids in zip(boards, expected, strict=True):
        assert set(nonet.iter_solutions(board)) == grids
        assert nonet.count_solutions(board, limit=5) == min(len(grids), 5)


def test_pencilmarks_with_many_solutions():
    board = Board([0] * 81, candidates=[[1, 2]] + [None] * 80)
    assert nonet.count_solutions(board, limit=200) == 200


def test_the_lp_removes_candidates_but_no_solution():
    removed = 0
    for seed in range(10):
        board = marked(seed, 0.42)
        narrowed = relaxation.narrowed(board, Deadline())
        expected = {grid.cells for grid in nonet.iter_solutions(board, backend="sat")}
        assert {grid.cells for grid in nonet.iter_solutions(narrowed, backend="sat")} == expected
        if candidates := relaxation.open_candidates(Model(board)):
            removed += len(candidates.indices) and relaxation.excluded_by_duals(candidates).sum()
    assert removed > 0


def test_bad_prices_cannot_lose_a_solution(monkeypatch):
    board, chance = marked(1, 0.47), np.random.default_rng(1)
    expected = nonet.count_solutions(board, backend="sat")
    monkeypatch.setattr(relaxation, "_duals", lambda numbers: chance.geometric(0.99, numbers.max() + 1) ** 9)
    for _ in range(20):
        assert nonet.count_solutions(relaxation.narrowed(board, Deadline()), backend="sat") == expected > 0


def test_without_native(without_native, monkeypatch):
    assert without_native.version() == "sat for classic 9x9"
    assert nonet.solve(P, backend=without_native) == S
    monkeypatch.setattr(portfolio, "_CONFLICTS_BEFORE_THE_LP", 0)
    for board in (crowded(), *(marked(seed, 0.42) for seed in range(4))):
        expected = set(nonet.iter_solutions(board, backend="sat"))
        assert set(nonet.iter_solutions(board, backend=without_native)) == expected


@needs_native
def test_easy_boards_import_no_solver_library():
    program = f"""
import sys, nonet
from nonet import Board
for board in (Board([0] * 16), Board(map(int, "{S}")), Board([0] * 81, candidates=[[1]] + [None] * 80)):
    nonet.solve(board)
print(*sorted({{"numpy", "ortools", "pysat"}}.intersection(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []


def test_public_hard_pencilmarks(shared):
    for name in ("pencilmark_gurobi_hard.txt", "pencilmark_minisat_bt_1m_plus.txt"):
        board = next(nonet.read(shared / "corpus" / name))
        assert nonet.is_solution(nonet.solve(board, unique=True, timeout=120), board)

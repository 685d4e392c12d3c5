"""`auto` on boards beyond 12x12: belief propagation, its turns with SAT, and the patterned grids."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest

import nonet
from nonet import Board, TimeLimit, Unsolvable
from nonet.generation import random_fill
from nonet.model import Model
from nonet.model.arrays import open_candidates
from nonet.solvers import Deadline, Stats, checked, get_backend
from nonet.solvers.auto import pattern, portfolio
from nonet.solvers.auto.belief import BeliefSearch

PATIENCE = 120


def believed(board, steps):
    """The grids that belief propagation finds by itself within so many steps."""
    candidates = open_candidates(Model(board))
    for chosen in islice(BeliefSearch(candidates, lambda: None).steps(), steps):
        if chosen is not None:
            cells = candidates.decided.copy()
            cells[candidates.indices[chosen]] = candidates.digits[chosen] + 1
            yield board.with_cells(cells)


def with_a_wrong_given(board, chance):
    """One more given that clashes with nothing, and so may or may not leave a solution."""
    candidates = open_candidates(Model(board))
    if not len(candidates.indices):
        return board
    cells, position = list(board.cells), chance.randrange(len(candidates.indices))
    cells[candidates.indices[position]] = candidates.digits[position] + 1
    return board.with_cells(cells)


@pytest.mark.parametrize(
    ("box", "fill"),
    [
        ((5, 5), 0.45),
        ((5, 5), 0.03),
        ((6, 6), 0.42),
        ((4, 6), 0.4),
        ((10, 2), 0.4),
        ((1, 23), 0.4),
        ((23, 1), 0.4),
    ],
)
def test_belief_propagation_solves_by_itself(box, fill):
    board = random_fill(box[0] * box[1], fill, seed=1, box=box)
    with np.errstate(all="raise"):
        assert nonet.is_solution(next(believed(board, 2000)), board)


def test_belief_propagation_stays_finite_on_a_board_without_a_solution():
    pigeons = Board([0] * 81, candidates=[range(1, 6)] * 6 + [None] * 75)
    with np.errstate(all="raise"):
        assert not list(believed(pigeons, 500))


@pytest.mark.parametrize("few_candidates", [0, 1000], ids=["belief first", "sat first"])
def test_the_same_solutions_as_backtracking(few_candidates, monkeypatch):
    monkeypatch.setattr(portfolio, "_FEW_CANDIDATES", few_candidates)
    monkeypatch.setattr(portfolio, "_MANY_CANDIDATES", few_candidates)
    chance, counts = random.Random(1), set()
    for seed in range(30):
        board = with_a_wrong_given(random_fill(16, 0.56 - seed % 2 / 14, seed=seed), chance)
        expected = set(nonet.iter_solutions(board, backend="backtrack"))
        assert set(nonet.iter_solutions(board, backend="auto")) == expected
        counts.add(min(len(expected), 2))
    assert counts == {0, 1, 2}


def test_sat_proves_what_belief_propagation_cannot():
    board = random_fill(25, 0.3, seed=2)
    candidates = open_candidates(Model(board))
    open_in_row_1 = [index for index in range(25) if not board.cells[index]]
    digits = {index: set(candidates.digits[candidates.indices == index] + 1) for index in open_in_row_1}
    pair = next(
        {a, b} for a in range(1, 26) for b in range(1, a) if sum({a, b} <= d for d in digits.values()) > 2
    )
    marks = [pair if pair <= digits.get(index, set()) else None for index in range(625)]
    crowded = Board(board.cells, candidates=marks)
    assert open_candidates(Model(crowded)) is not None
    with pytest.raises(Unsolvable):
        nonet.solve(crowded, timeout=PATIENCE)


def test_a_large_board_with_many_solutions():
    board = random_fill(25, 0.4, seed=3)
    assert nonet.count_solutions(board, limit=20, timeout=PATIENCE) == 20


def test_answers_repeat_across_calls_and_threads():
    board = random_fill(25, 0.45, seed=4)
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(nonet.solve, [board] * 3)) == {nonet.solve(board)}


def test_out_of_time_on_a_giant(counting_clock):
    with pytest.raises(TimeLimit):
        nonet.solve(random_fill(100, 0.58, seed=1), timeout=0.2)


def test_a_search_reports_its_cost():
    stats = Stats()
    list(checked.solutions(get_backend("auto"), random_fill(25, 0.45, seed=1), 2, Deadline(), stats))
    assert min(stats.search_seconds, stats.encode_seconds, stats.variables, stats.clauses) > 0


@pytest.mark.parametrize("box", [(16, 16), (7, 13), (20, 2), (1, 101), (101, 1)])
def test_empty_boards_need_no_search(box):
    board = Board([0] * (box[0] * box[1]) ** 2, box=box)
    assert nonet.is_solution(nonet.solve(board, timeout=PATIENCE), board)
    assert nonet.count_solutions(board, limit=10**30, timeout=PATIENCE) == 10**30


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2), (1, 4)])
def test_patterned_grids_are_distinct_solutions_and_rightly_counted(box):
    counts = set()
    for seed in range(40):
        board = random_fill(box[0] * box[1], 0.1, seed=seed, box=box)
        grids = set(pattern.patterned_solutions(board))
        assert len(grids) == pattern.count_patterned(board)
        assert all(nonet.is_solution(board.with_cells(grid), board) for grid in grids)
        counts.add(bool(grids))
    assert counts == {False, True}


def test_the_search_after_the_patterned_grids_does_not_repeat_them():
    whole = next(pattern.patterned_solutions(Board([0] * 256)))
    board = Board([0 if digit in (1, 3) else digit for digit in whole])
    assert 0 < pattern.count_patterned(board) < nonet.count_solutions(board, backend="sat")
    assert set(nonet.iter_solutions(board)) == set(nonet.iter_solutions(board, backend="sat"))


def test_public_large_boards(shared):
    for name in ("lloyd_amos/inst25x25_45_0", "alldiff_ls/inst36x36_50_0", "giant/sudoku-144-2"):
        board = next(nonet.read(shared / "corpus" / f"{name}.txt"))
        assert nonet.is_solution(nonet.solve(board, timeout=PATIENCE), board)


def test_sat_alone_settles_a_board_of_the_size_that_favours_it(monkeypatch):
    monkeypatch.setattr(portfolio._Portfolio, "_belief_turn", lambda _: None)
    board = random_fill(25, 0.47, seed=1)
    candidates = len(portfolio.open_candidates(portfolio.Model(board)).indices)
    assert portfolio._FEW_CANDIDATES < candidates <= portfolio._MOST_CANDIDATES_FOR_SAT
    grids = list(islice(portfolio.solutions(board, [], Deadline(), Stats()), 3))
    assert len(set(map(tuple, grids))) == 3
    assert all(nonet.is_solution(Board(grid), board) for grid in grids)

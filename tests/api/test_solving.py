"""Every backend in the registry, through the public functions."""

import random
import threading
from itertools import islice

import numpy as np
import pytest
from support import SLOW_TO_LIST, P, S, all_4x4_grids, available_backends, changed

import nonet
from nonet import Board

EMPTY = "." * 81
TWO_WAYS = changed(P, 3, 8, ".")


@pytest.fixture(params=available_backends())
def backend(request):
    return request.param


@pytest.fixture(params=[name for name in available_backends() if name != "native"])
def any_size_backend(request):
    return request.param


def rows_of(line):
    return [line[start : start + 9] for start in range(0, 81, 9)]


def numbers_of(line):
    return [[int(symbol) for symbol in row.replace(".", "0")] for row in rows_of(line)]


def test_a_line_gives_a_line(backend):
    assert nonet.solve(P, backend=backend) == S
    assert nonet.solve(P.replace(".", "0"), backend=backend, unique=True) == S


def test_rows_give_rows(backend):
    assert nonet.solve(rows_of(P), backend=backend) == rows_of(S)


def test_a_complete_grid_comes_back_unchanged(backend):
    assert nonet.solve(S, backend=backend) == S
    assert nonet.solve(rows_of(S), backend=backend) == rows_of(S)


def test_nested_lists_keep_their_form(backend):
    strings = [list(row) for row in rows_of(P)]
    assert nonet.solve(strings, backend=backend) == [list(row) for row in rows_of(S)]
    assert strings == [list(row) for row in rows_of(P)]
    assert nonet.solve(numbers_of(P), backend=backend) == numbers_of(S)
    of_numpy = [[np.int64(digit) for digit in row] for row in numbers_of(P)]
    assert nonet.solve(of_numpy, backend=backend) == numbers_of(S)


def test_arrays_and_boards_keep_their_form(backend):
    answer = nonet.solve(np.array(numbers_of(P), np.int16), backend=backend)
    assert (answer.dtype, answer.tolist()) == (np.int16, numbers_of(S))
    assert nonet.solve(Board.parse(P), backend=backend) == Board.parse(S)


def test_solve_in_place_fills_the_callers_own_rows(backend):
    grid = [list(row) for row in rows_of(P)]
    first_row = grid[0]
    assert nonet.solve_in_place(grid, backend=backend) is None
    assert grid == [list(row) for row in rows_of(S)]
    assert grid[0] is first_row


def test_solve_in_place_leaves_an_unsolvable_grid_alone(backend):
    rows = rows_of(changed(P, 1, 3, "1"))
    grid = [list(row) for row in rows]
    with pytest.raises(nonet.Unsolvable):
        nonet.solve_in_place(grid, backend=backend)
    assert grid == [list(row) for row in rows]


@pytest.mark.parametrize("grid", [[["."] * 9] * 9, rows_of(P), P])
def test_solve_in_place_refuses_what_it_cannot_fill(grid):
    with pytest.raises(nonet.ParseError):
        nonet.solve_in_place(grid)


def test_a_clash_is_named(backend):
    with pytest.raises(nonet.Unsolvable, match="1 at r1c1 and r1c2") as refusal:
        nonet.solve("11" + "." * 79, backend=backend)
    assert [clash.cells for clash in refusal.value.clashes] == [((0, 0), (0, 1))]


@pytest.mark.parametrize("grid", [changed(S, 1, 1, "3"), changed(S, 9, 9, "1"), "5" * 81])
def test_a_full_grid_with_a_clash_is_never_an_answer(backend, grid):
    with pytest.raises(nonet.Unsolvable):
        nonet.solve(grid, backend=backend)
    assert nonet.count_solutions(grid, backend=backend) == 0
    assert list(nonet.iter_solutions(grid, backend=backend)) == []


@pytest.mark.parametrize("puzzle", [changed(P, 1, 3, "1"), "12345678.........9" + "." * 63])
def test_valid_but_unsolvable(backend, puzzle):
    assert nonet.is_valid(puzzle)
    with pytest.raises(nonet.Unsolvable) as refusal:
        nonet.solve(puzzle, backend=backend)
    assert refusal.value.clashes == ()


def test_two_solutions(backend):
    assert nonet.count_solutions(TWO_WAYS, backend=backend) == 2
    assert nonet.is_solution(nonet.solve(TWO_WAYS, backend=backend), TWO_WAYS)
    with pytest.raises(nonet.MultipleSolutions) as refusal:
        nonet.solve(TWO_WAYS, backend=backend, unique=True)
    assert set(refusal.value.solutions) == set(nonet.iter_solutions(TWO_WAYS, backend=backend))


@pytest.mark.parametrize("limit", [0, 1, 10])
def test_a_count_stops_at_its_limit(backend, limit):
    assert nonet.count_solutions(EMPTY, limit=limit, backend=backend) == limit


def test_a_count_without_a_limit_is_exact(backend):
    grid = S[:54] + "." * 27
    assert nonet.count_solutions(grid, backend=backend) == nonet.count_solutions(grid, limit=10**6)


def test_a_count_goes_past_a_thousand():
    grid = "." * 4 + S[4:54] + "." * 27
    grid = "".join("." if digit in "123" else digit for digit in grid)
    assert nonet.count_solutions(grid) == len(set(nonet.iter_solutions(grid))) > 1000


def test_a_count_that_cannot_end_raises_with_a_lower_bound(monkeypatch):
    monkeypatch.setattr("nonet.api.solving._PATIENCE", 0.05)
    with pytest.raises(nonet.TimeLimit, match="pass limit=") as stopped:
        nonet.count_solutions(EMPTY)
    assert stopped.value.found >= 1000


def test_out_of_time_is_neither_a_count_nor_unsolvable(backend):
    with pytest.raises(nonet.TimeLimit):
        nonet.count_solutions(EMPTY, limit=10**30, timeout=0.1, backend=backend)
    with pytest.raises(TimeoutError):
        nonet.solve(P, timeout=0, backend=backend)
    assert nonet.solve(P, backend=backend) == S


def test_solutions_come_lazily_and_differ(backend):
    found = list(islice(nonet.iter_solutions(EMPTY, backend=backend), 20))
    assert len(set(found)) == 20


def test_pencilmarks_are_constraints(backend):
    one, other = nonet.iter_solutions(TWO_WAYS)
    index = next(index for index in range(81) if one.cells[index] != other.cells[index])
    for allowed, expected in [({one.cells[index]}, [one]), ({other.cells[index]}, [other]), (set(), [])]:
        candidates = [allowed if cell == index else None for cell in range(81)]
        board = Board(Board.parse(TWO_WAYS).cells, candidates=candidates)
        assert list(nonet.iter_solutions(board, backend=backend)) == expected


def test_threads_do_not_disturb_each_other(backend):
    counts = {}

    def count(puzzle):
        counts[puzzle] = {nonet.count_solutions(puzzle, backend=backend) for _ in range(10)}

    expected = {P: {1}, TWO_WAYS: {2}, changed(P, 1, 3, "1"): {0}}
    threads = [threading.Thread(target=count, args=[puzzle]) for puzzle in expected]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts == expected


def test_small_boards_match_brute_force(any_size_backend):
    chance = random.Random(4)
    for _ in range(25):
        cells = [chance.randint(1, 4) if chance.random() < 0.15 else 0 for _ in range(16)]
        marks = [chance.sample(range(1, 5), chance.choice([2, 3, 4, 4, 4, 4])) for _ in range(16)]
        expected = {
            grid
            for grid in all_4x4_grids()
            if all(
                given in (0, d) and d in allowed for given, d, allowed in zip(cells, grid, marks, strict=True)
            )
        }
        found = nonet.iter_solutions(Board(cells, candidates=marks), backend=any_size_backend)
        assert sorted(board.cells for board in found) == sorted(expected)


def test_the_4x4_cases(any_size_backend):
    found = nonet.iter_solutions(".....1..1.43.31.", backend=any_size_backend)
    assert sorted(map(str, found)) == ["2431312412434312", "3421213412434312"]
    assert nonet.count_solutions("." * 16, backend=any_size_backend) == 288


@pytest.mark.parametrize("box", [(1, 1), (1, 2), (1, 5), (2, 3), (3, 2), (2, 6), (3, 4), (4, 4), (5, 5)])
def test_any_box_shape(any_size_backend, box):
    height, width = box
    size = height * width
    grid = [
        (row % height * width + row // height + column) % size + 1
        for row in range(size)
        for column in range(size)
    ]
    chance = random.Random(size)
    puzzle = Board([digit if chance.random() < 0.65 else 0 for digit in grid], box=box)
    assert nonet.is_solution(nonet.solve(puzzle, backend=any_size_backend), puzzle)


def test_counts_of_a_public_test_set(backend, shared):
    lines = (shared / "corpus" / "tdoku_test_puzzles.txt").read_text().split()
    assert len(lines) == 43
    limit, lines = (2, lines[::14]) if backend in SLOW_TO_LIST else (1000, lines)
    for puzzle, count, *solution in (line.split(":") for line in lines):
        assert nonet.count_solutions(puzzle, limit=limit, backend=backend) == min(int(count), limit)
        if count == "1":
            assert [nonet.solve(puzzle, backend=backend)] == solution

import itertools

import numpy as np
import pytest
from support import P, S, all_4x4_grids, available_backends, changed

import nonet
from nonet import Board

LINES = [P, changed(P, 1, 3, "1"), changed(P, 3, 8, "."), "11" + "." * 79, S]
COUNTS = [1, 0, 2, 0, 1]


def array_of(lines, dtype=np.uint8):
    return np.array([Board.parse(line).cells for line in lines], dtype)


def assert_solved(result):
    assert result.counts.tolist() == COUNTS
    assert result.solutions[[0, 1, 3, 4]].tolist() == array_of([S, "." * 81, "." * 81, S]).tolist()
    assert nonet.is_solution(result.solutions[2], LINES[2])


@pytest.mark.parametrize("backend", available_backends())
def test_every_backend_takes_a_batch(backend):
    assert_solved(nonet.solve_many(LINES, backend=backend))
    assert nonet.solve_many(["." * 81, P], limit=7, backend=backend).counts.tolist() == [7, 1]


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">i4", "i8", "u8", "f2", "f8", "O"])
def test_any_dtype(dtype):
    assert_solved(nonet.solve_many(array_of(LINES, dtype)))


@pytest.mark.parametrize(
    "disguise",
    [
        lambda array: array.reshape(-1, 9, 9),
        np.asfortranarray,
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: np.frombuffer(array.tobytes(), np.uint8).reshape(-1, 81),
        lambda array: np.where(array, array, np.nan),
        lambda array: np.where(array, array.astype(int), -1),
        lambda array: np.ma.array(np.where(array, array, 7), mask=array == 0),
        lambda array: array.tolist(),
        lambda array: (Board(row) for row in array),
        lambda array: np.array(LINES),
    ],
)
def test_any_layout(disguise):
    assert_solved(nonet.solve_many(disguise(array_of(LINES))))


@pytest.mark.parametrize(
    ("value", "dtype"), [(10, "u1"), (-7, "i1"), (256 + 5, "i4"), (2**40, "i8"), (1.5, "f8")]
)
def test_a_number_that_is_no_digit(value, dtype):
    grids = array_of([S, S], dtype)
    grids[1, 0] = value
    with pytest.raises(nonet.ParseError, match=r"puzzle 2: .*r1c1"):
        nonet.solve_many(grids)
    assert nonet.check_many(grids, [P, P]).tolist() == [True, False]


@pytest.mark.parametrize(
    "puzzles",
    [
        P,
        7,
        np.zeros(81, int),
        np.zeros((9, 9), int),
        np.zeros((2, 80), int),
        np.zeros((2, 81), bool),
        [P, "." * 16],
        [P, P[1:]],
    ],
)
def test_what_is_not_a_batch(puzzles):
    with pytest.raises(nonet.ParseError):
        nonet.solve_many(puzzles)


@pytest.mark.parametrize("nothing", [[], np.zeros((0, 81), int)])
def test_an_empty_batch(nothing):
    result = nonet.solve_many(nothing)
    assert (result.solutions.shape, result.counts.shape) == ((0, 81), (0,))
    assert nonet.check_many(nothing, nothing).shape == (0,)


def test_pencilmarks_hold_in_a_batch():
    barred = Board(Board.parse(P).cells, candidates=[None, None, {1, 2}] + [None] * 78)
    assert nonet.solve_many([P, barred, P]).counts.tolist() == [1, 0, 1]
    assert nonet.check_many([S, S], [barred, P]).tolist() == [False, True]


def test_other_sizes():
    result = nonet.solve_many(np.zeros((2, 4, 4), int), limit=1000)
    assert result.counts.tolist() == [288, 288]
    assert tuple(result.solutions[0]) in all_4x4_grids()
    assert nonet.check_many(result.solutions, ["." * 16, "11" + "." * 14]).tolist() == [True, False]


def test_a_batch_can_run_out_of_time():
    with pytest.raises(nonet.TimeLimit):
        nonet.solve_many(["." * 81] * 1000, limit=10**30, timeout=0.1, threads=2)


def test_check_many_agrees_with_is_solution():
    chance = np.random.default_rng(1)
    answers, puzzles = array_of([S] * 700), array_of([P, "." * 81] * 350)
    for number, answer in enumerate(answers):
        grid, (a, b) = answer.reshape(9, 9), chance.integers(9, size=2)
        match number % 5:
            case 0:
                grid[a, b] = chance.integers(10)
            case 1:
                grid[[a, b]] = grid[[b, a]]  # Only boxes or givens can tell.
            case 2:
                grid[a, [0, 1]] = grid[a, [1, 0]]  # Only columns.
            case 3:
                grid[[7, 8], b] = grid[[8, 7], b]  # Only rows.
    expected = [nonet.is_solution(answer, puzzle) for answer, puzzle in zip(answers, puzzles, strict=True)]
    assert 150 < sum(expected) < 400
    assert nonet.check_many(answers, puzzles).tolist() == expected


def test_every_given_is_compared():
    puzzles = np.diag(array_of([S])[0] % 9 + 1)
    assert not nonet.check_many([S] * 81, puzzles).any()


def test_answers_must_pair_with_puzzles():
    with pytest.raises(nonet.ParseError, match=r"1 answers .* 2 puzzles"):
        nonet.check_many([S], [P, P])


@pytest.mark.parametrize(
    "bad", ["", None, float("nan"), "I cannot solve this", S[:-1], "1234341221434321", [1, 2]]
)
def test_an_answer_that_is_no_grid_is_wrong(bad):
    assert nonet.check_many([bad, S], [P, P]).tolist() == [False, True]
    assert nonet.check_many([S] * 2500 + [bad], [P] * 2501).tolist() == [True] * 2500 + [False]


@pytest.mark.parametrize("puzzle", [P, [P[at : at + 9] for at in range(0, 81, 9)], list(P), Board.parse(P)])
def test_the_timeout_covers_reading_an_endless_input(puzzle):
    with pytest.raises(nonet.TimeLimit):
        nonet.solve_many(itertools.repeat(puzzle), timeout=0.05)


@pytest.mark.parametrize("puzzles", [[list(P), "oops"], np.array([[-1.0] * 81, [77] * 81])])
def test_reading_stops_before_the_next_puzzle_once_time_is_up(puzzles):
    with pytest.raises(nonet.TimeLimit):
        nonet.solve_many(puzzles, timeout=0)


def test_a_long_batch_in_mixed_forms_keeps_its_order():
    barred = "53[12]" + P[3:]
    rows = [P[at : at + 9] for at in range(0, 81, 9)]
    counts = nonet.solve_many(iter([rows] * 4096 + [P, barred, P])).counts
    assert np.flatnonzero(counts != 1).tolist() == [4097]


def test_a_data_frame_is_read_by_its_column_names():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {"id": [7, 8], "solutions": S, "quizzes": P.replace(".", "0"), "variant": [None, "antiknight"]},
        index=[5, 3],
    )
    assert nonet.solve_many(frame).counts.tolist() == [1, 0]
    assert nonet.check_many(frame, frame).tolist() == [True, False]
    knights = nonet.Board.parse(P).with_rules(nonet.rules.AntiKnight())
    assert nonet.solve_many(frame.assign(quizzes=[knights] * 2)).counts.tolist() == [0, 0]
    with pytest.raises(nonet.ParseError, match="the data frame, line 2: 80 cells"):
        nonet.solve_many(frame.assign(quizzes=[P, P[1:]]))
    assert nonet.solve_many(pandas.DataFrame({"id": [7], "text": P})).counts.tolist() == [1]
    assert nonet.solve_many(pandas.DataFrame([nonet.Board.parse(P).rows()])).counts.tolist() == [1]
    with pytest.raises(nonet.ParseError, match=r"no column named like a puzzle.* 'a', 'b'"):
        nonet.solve_many(pandas.DataFrame({"a": [P], "b": S}))


def test_a_board_as_an_array_is_its_grid_unless_objects_are_asked_for():
    board = nonet.Board.parse(P).with_rules(nonet.rules.AntiKnight())
    assert np.array(board).tolist() == np.reshape(board.cells, (9, 9)).tolist()
    assert np.array([board, board], dtype=object).tolist() == [board, board]
    twins = nonet.Board([1, *[0] * 26, 2], layout=nonet.Layout.overlapping([(0, 0), (2, 2)], 4))
    assert np.array(twins, np.uint8)[[0, 0, 5], [0, 5, 5]].tolist() == [1, 0, 2]

import os
import signal
import threading
from itertools import count
from math import inf

import numpy as np
import pytest
from support import P, S, wait_until, was_raised_in

import nonet
from nonet import Board, Layout, rules
from nonet.generation import generate_many
from nonet.native import rating as native
from nonet.techniques.rating import GRADES, grade_of
from nonet.techniques.table import NAMES

PLUS = "7....4.6..9......1..5...9..2..8.6..4.5.3..6......2..7...14.2..6......3..4...8...."
ESCARGOT = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3.."
"""Arto Inkala's AI Escargot."""

needs_the_rater = pytest.mark.skipif(bool(native.WHY_MISSING), reason="the C++ rater was not built")


def test_each_example_has_sudoku_explainers_rating(examples):
    for name, (puzzle, value) in examples.items():
        rating = nonet.rate(puzzle)
        assert (rating.value, rating.technique, rating.is_se_scale) == (value, name, True)
        assert {name, "full house"} <= rating.techniques <= set(NAMES)


@needs_the_rater
def test_python_rates_as_the_cpp_does(examples, without_the_rater):
    puzzles = [puzzle for puzzle, _ in examples.values()] + [*generate_many(25, seed=3), S]
    marked = Board.parse(examples["X-wing"][0])
    solution = nonet.solve(marked).cells
    puzzles.append(marked.with_candidates([{digit, 1, 2, 3, 4, 5, 6, 7} for digit in solution]))
    natively = [*map(nonet.rate, puzzles)]
    limited = nonet.rate_many(puzzles[:20], ceiling=3.3)
    without_the_rater()
    assert [*map(nonet.rate, puzzles)] == natively
    assert nonet.rate_many(puzzles[:20], ceiling=3.3).tolist() == limited.tolist()


@needs_the_rater
def test_the_cpp_knows_the_same_names():
    never_classic = ("common peer elimination", "law of leftovers")
    assert native.extension.names() == tuple(name for name in NAMES if name not in never_classic)


@needs_the_rater
def test_the_levels_above_dynamic_chains():
    assert str(nonet.rate(PLUS)) == "9.6 extreme (dynamic forcing chain plus)"
    escargot = nonet.rate(ESCARGOT)
    assert escargot.technique == "nested forcing chain"
    assert escargot.value == pytest.approx(
        10.5, abs=0.11
    )  # Explainer's figure; chain lengths differ a little.


def test_the_grades_leave_no_gap():
    grades = [grade_of(tenths / 10) for tenths in range(130)]
    assert [*dict.fromkeys(grades)] == ["easy", "medium", "hard", "expert", "extreme"]
    assert all(GRADES[grade][0] <= tenths / 10 <= GRADES[grade][1] for tenths, grade in enumerate(grades))


def test_a_full_grid_has_nothing_to_rate():
    assert str(nonet.rate(S)) == "0.0 easy (nothing to solve)"


def test_only_a_unique_puzzle_has_a_rating():
    with pytest.raises(nonet.MultipleSolutions):
        nonet.rate("." * 81)
    with pytest.raises(nonet.Unsolvable):
        nonet.rate("55" + "." * 79)
    values = nonet.rate_many(
        [P, "." * 81, "55" + "." * 79, Board.parse("." * 81).with_rules(rules.AntiKing())]
    )
    np.testing.assert_array_equal(values, [1.2, np.nan, np.nan, np.nan])


@pytest.mark.parametrize("threads", [1, 3])
def test_many_come_in_order_and_stop_at_a_ceiling(examples, threads):
    puzzles, values = zip(*examples.values(), strict=True)
    cells = np.array([Board.parse(puzzle).cells for puzzle in puzzles])
    for ceiling in 0, 1.2, 4.55, 6.6, 7.1:
        wanted = [value if value <= ceiling else inf for value in values]
        assert nonet.rate_many(cells, ceiling=ceiling, threads=threads).tolist() == wanted
    assert nonet.rate_many([]).shape == (0,)


@pytest.mark.parametrize("options", [{"ceiling": -1}, {"ceiling": np.nan}, {"threads": 0}])
def test_senseless_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        nonet.rate_many([P], **options)


def test_any_other_board_says_that_it_is_off_the_scale():
    thermo = rules.Thermo([(0, 0), (1, 0), (2, 0)])
    boards = [nonet.generate(6, seed=1), nonet.generate(6, seed=1, rules=[thermo])]
    ratings = [*map(nonet.rate, boards)]
    assert nonet.rate_many(boards).tolist() == [rating.value for rating in ratings]
    ratings.append(nonet.rate(Board.parse(P).with_rules(rules.Odd([(0, 0)]))))
    from_zero = Layout.rectangle(9, 9, box=(3, 3), digits=range(9))
    ratings.append(nonet.rate(Board(Board.parse(P).cells, layout=from_zero)))
    for rating in ratings:
        assert rating.value >= 1 and not rating.is_se_scale
        assert str(rating).endswith("not on Sudoku Explainer's scale)")


@needs_the_rater
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("error", [nonet.TimeLimit, KeyboardInterrupt])
def test_a_timeout_or_ctrl_c_stops_every_thread_within_its_task(monkeypatch, threads, error):
    now, rate, polls, finished = [0], native.extension.rate, count(), []

    def interrupted_rate(*arguments):
        *buffers, check = arguments

        def poll():
            if next(polls) == 0:
                now[0] = 5 * (error is nonet.TimeLimit)
                if error is KeyboardInterrupt:
                    os.kill(os.getpid(), signal.SIGINT)
            wait_until(check)  # It raises as soon as the news reaches this thread.

        finished.append(rate(*buffers, poll))

    monkeypatch.setattr("nonet.deadline.monotonic", lambda: now[0])
    monkeypatch.setattr(native.extension, "rate", interrupted_rate)
    before = threading.active_count()
    with pytest.raises(error, match="after 3 s" if error is nonet.TimeLimit else None):
        nonet.rate_many([ESCARGOT] * 40_000, threads=threads, timeout=3)
    assert (finished, threading.active_count()) == ([], before)


def test_a_timeout_stops_the_python_techniques(without_the_rater, counting_clock):
    without_the_rater()
    with pytest.raises(nonet.TimeLimit) as caught:
        nonet.rate(ESCARGOT, timeout=0.1)
    assert was_raised_in(caught, "techniques/table.py")


@needs_the_rater
def test_agreement_with_sudoku_explainer(shared):
    rows = [line.split() for line in (shared / "corpus/rated/se_rated.txt").read_text().splitlines()]
    labels = np.array([float(label.partition("/")[0]) for _, label in rows])
    tenths = np.rint(10 * abs(nonet.rate_many([puzzle for puzzle, _ in rows]) - labels))
    assert np.mean(tenths == 0) >= 0.997
    assert np.mean(tenths <= 2) >= 0.999

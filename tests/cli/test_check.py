import random

import pytest
from support import P, S, changed

from nonet import is_valid

TWO_WAYS = ".....1..1.43.31."


@pytest.mark.parametrize("grid", [P, S, changed(P, 1, 3, "1"), "12345678.........9" + "." * 63])
def test_a_grid_without_a_clash_is_valid_even_if_unsolvable(nonet, grid):
    assert nonet("check", grid) == (0, "valid\n", "")


@pytest.mark.parametrize(
    ("grid", "cells"),
    [
        ("11" + "." * 79, [["r1c1", "r1c2"]]),
        (changed(S, 1, 1, "3"), [["r1c1", "r1c2"], ["r1c1", "r9c1"]]),
        (changed(S, 9, 9, "1"), [["r9c7", "r9c9"], ["r5c9", "r9c9"]]),
        (changed(P, 1, 3, "6"), [["r1c3", "r2c1"]]),
    ],
)
def test_every_clashing_cell_is_named(nonet, grid, cells):
    result = nonet("check", grid)
    assert (result.status, len(result.lines)) == (1, 1)
    assert all(" and ".join(pair) in result.out for pair in cells)
    assert [clash["cells"] for clash in nonet("check", grid, "--json").objects[0]["clashes"]] == cells


def test_units_that_total_45_are_not_enough(nonet):
    assert nonet("check", "5" * 81).status == 1


def test_a_long_list_gets_the_verdicts_of_the_validator(nonet, file):
    chance = random.Random(2)
    grids = [changed(P, *chance.choices(range(1, 10), k=2), chance.choice("123456789")) for _ in range(900)]
    result = nonet("check", file(*grids))
    assert [line == "valid" for line in result.lines] == [is_valid(grid) for grid in grids]
    valid = result.lines.count("valid")
    assert result.err == f"nonet: checked 900 puzzles: {valid} valid, {900 - valid} with a clash\n"


def test_stored_answers_are_judged_by_the_rules_and_the_givens(nonet, file):
    relabelled = S.translate(str.maketrans("12", "21"))
    answers = [S, relabelled, changed(S, 1, 3, "6"), changed(S, 1, 3, "0"), S[:-1], S]
    result = nonet("check", file("puzzle,solution", *(f"{P},{answer}" for answer in answers), name="a.csv"))
    assert result.lines[0] == result.lines[5] == "correct"
    assert result.lines[1] == "wrong: r2c4 is 2, but 1 was given"
    assert result.lines[2].startswith("wrong: 6 at r1c3 and r1c4")
    assert result.lines[3] == "wrong: r1c3 is empty"
    assert result.lines[4].startswith("wrong: unreadable answer")
    assert (result.status, result.err.splitlines()[0]) == (1, "nonet: checked 6 puzzles: 2 correct, 4 wrong")


@pytest.mark.parametrize(
    ("answer", "status"), [("2431312412434312", 0), ("3421213412434312", 0), ("1234341221434321", 1), (S, 1)]
)
def test_any_solution_is_correct(nonet, answer, status):
    assert nonet("check", TWO_WAYS, "--answers", answer).status == status


def test_answers_in_another_file_stay_in_step_past_comments_and_bad_lines(nonet, file):
    puzzles = file(P, P, "# a remark", P, P[:-1], P, P, P, TWO_WAYS)
    answers = file("# mine", S, S[:-1], S, S, S, changed(S, 1, 3, "0"), S, "2431312412434312", name="out.txt")
    result = nonet("check", puzzles, "--answers", answers)
    verdicts = [line.split(":")[0] for line in result.lines]
    assert verdicts == ["correct", "wrong", "correct", "error", "correct", "wrong", "correct", "correct"]


def test_what_solve_writes_lines_up_with_its_puzzles(nonet, file):
    puzzles = file(changed(P, 1, 3, "1"), P, "11" + "." * 79, P)
    result = nonet("check", puzzles, "--answers", "-", stdin=nonet("solve", puzzles).out)
    assert [line.split(":")[0] for line in result.lines] == ["wrong", "correct", "wrong", "correct"]


@pytest.mark.parametrize(("answers", "word"), [(1, "fewer"), (3, "more")])
def test_answers_must_be_as_many_as_puzzles(nonet, file, answers, word):
    result = nonet("check", file(P, P), "--answers", file(*[S] * answers, name="out.txt"))
    assert result.status == 2
    assert f"{word} answers than puzzles" in result.err


def test_puzzles_and_answers_cannot_share_standard_input(nonet):
    assert nonet("check", "--answers", "-").is_one_complaint(2, "standard input")

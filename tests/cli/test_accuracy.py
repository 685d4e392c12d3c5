from nonet import solve
from nonet.analysis import scoring
from nonet.generation import random_fill

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = solve(PUZZLE)
THREE_OFF = "9" + SOLUTION[1:2] + ".1" + SOLUTION[4:]  # A given, and two of the 51 empty cells.


def test_cells_are_counted_in_bulk_and_one_by_one(nonet, file, monkeypatch):
    answers = [SOLUTION, THREE_OFF, SOLUTION, "error: no solution"]
    file(*[PUZZLE] * 4, name="puzzles")
    # 151 of 204 empty cells, and 240 of 324 in all.
    expected = "nonet: accuracy: 50.00% of grids, 74.01% of empty cells, 74.07% of all cells\n"
    assert nonet("check", "puzzles", "--answers", file(*answers)).err.endswith(expected)
    spaced = [" ".join(answer) if len(answer) == 81 else answer for answer in answers]
    assert nonet("check", "puzzles", "--answers", file(*spaced)).err.endswith(expected)
    monkeypatch.setattr(scoring, "_FEWEST_FOR_NUMPY", 0)
    result = nonet("check", "puzzles", "--answers", file(*answers), "--json")
    assert result.err.endswith(expected)
    assert [(one["empty_cells"], one["right_cells"]) for one in result.objects[1::2]] == [(51, 49), (51, 0)]


def test_a_mistake_is_never_rounded_away(nonet, file):
    result = nonet("check", file(*[f"{PUZZLE},{SOLUTION}"] * 2000, f"{PUZZLE},{THREE_OFF}"))
    assert result.err.endswith("99.95% of grids, 99.99% of empty cells, 99.99% of all cells\n")


def test_without_a_single_solution_cells_are_left_out(nonet, file):
    result = nonet("check", file(f"{PUZZLE},{THREE_OFF}", f"{'.' * 81},{THREE_OFF}"), "--json")
    assert "96.07% of empty cells" in result.err
    assert "cells leave out 1 wrong" in result.err
    assert result.objects[1]["right_cells"] is None


def test_a_hard_board_does_not_hold_up_the_verdict(nonet, file, monkeypatch):
    monkeypatch.setattr(scoring, "_PATIENCE", 0)
    puzzle = random_fill(25, 0.45, seed=1)
    result = nonet("check", file(*[f"{puzzle},{puzzle}"] * 3))
    assert result.status == 1
    assert "0.00% of grids (cells leave out 3 wrong" in result.err

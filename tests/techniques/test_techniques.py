import random
import re
from itertools import islice

import pytest

import nonet
from nonet import Board, Layout, rules
from nonet.techniques.grid import SolvingGrid
from nonet.techniques.table import TECHNIQUES, named_steps

JIGSAW = ["AAABBB", "AACBBB", "ACCCDD", "ECCDDD", "EEEFFD", "EEFFFF"]
SHAPES = {
    "6x6": (Layout.square(6), []),
    "diagonal": (Layout.square(6), [rules.Diagonal()]),
    "anti-knight": (Layout.square(6), [rules.AntiKnight()]),
    "latin": (Layout.square(5), []),
    "jigsaw": (
        Layout.square(6, (1, 6)).with_houses(
            {
                f"region {name}": [(r, c) for r, row in enumerate(JIGSAW) for c in range(6) if row[c] == name]
                for name in "ABCDEF"
            }
        ),
        [],
    ),
    "overlapping": (Layout.overlapping([(0, 0), (2, 2)], 4), []),
    "short columns": (Layout.rectangle(4, 6), []),
    "spare digit": (Layout.rectangle(4, 4, box=(2, 2), digits=range(5)), []),
    "no lines": (Layout.rectangle(4, 4, box=(2, 2), lines=False), []),
}


def instances(name, grid):
    return [step for technique in TECHNIQUES if name in technique.names for step in technique.steps(grid)]


def assert_sound(step, solution):
    assert step.placements or step.eliminations, step
    assert all(solution[cell] == digit for cell, digit in step.placements), step
    assert all(solution[cell] != digit for cell, digit in step.eliminations), step
    assert step.cells and str(step).endswith(f", so {step.move}.")


def pencilmark_puzzle(layout, board_rules, chance):
    """A unique puzzle from which no more restrictions can go, and its solution."""
    empty = Board([0] * len(layout.positions), layout=layout, rules=board_rules)
    solution = chance.choice([*islice(nonet.iter_solutions(empty), 40)])
    marks = [{digit} for digit in solution.cells]
    absent = [
        (cell, digit) for cell in marks for digit in range(1, layout.digit_count + 1) if digit not in cell
    ]
    for cell, digit in chance.sample(absent, len(absent)):
        cell.add(digit)
        if nonet.count_solutions(empty.with_candidates(marks), limit=2) > 1:
            cell.remove(digit)
    return empty.with_candidates(marks), solution


@pytest.mark.parametrize("shape", SHAPES)
def test_every_instance_is_sound_on_any_layout(shape):
    board, solution = pencilmark_puzzle(*SHAPES[shape], random.Random(shape))
    grid = SolvingGrid(board, is_unique=True)
    for number, step in enumerate(named_steps(grid)):
        assert_sound(step, solution)
        for technique in TECHNIQUES if number % 12 == 0 else ():
            for instance in islice(technique.steps(grid), 30) if technique.rating < 9 else ():
                assert_sound(instance, solution)
    assert tuple(grid.digits) == solution.cells


def test_nested_chains_are_sound():
    board, solution = pencilmark_puzzle(Layout.square(4), [], random.Random(1))
    found = instances("nested forcing chain", SolvingGrid(board, is_unique=True))
    assert found
    for step in found:
        assert_sound(step, solution)


def test_uniqueness_needs_one_solution_and_no_rule_but_houses(examples):
    for name in "unique rectangle", "BUG":
        board = Board.parse(examples[name][0])
        grid = SolvingGrid(board, is_unique=True)
        assert [*named_steps(grid, 4.4)] and instances(name, grid)
        stuck = board.with_cells(grid.digits).with_candidates(
            [{digit for digit in range(1, 10) if mask >> digit - 1 & 1} for mask in grid.masks]
        )
        assert instances(name, SolvingGrid(stuck, is_unique=True))
        assert not instances(name, SolvingGrid(stuck))
        solution = nonet.solve(board)
        cage = rules.Cage([(0, 0), (0, 1)], solution[0, 0] + solution[0, 1])
        assert not instances(name, SolvingGrid(stuck.with_rules(cage), is_unique=True))


def test_a_diagonal_lets_one_cell_see_all_of_a_digits_places():
    marks = [None if cell in (0, 5) or cell > 5 else range(2, 7) for cell in range(36)]
    board = Board([0] * 36, candidates=marks, rules=[rules.Diagonal()])
    [step] = instances("common peer elimination", SolvingGrid(board))
    assert step.reason == "in row 1, the digit 1 fits only in r1c1 or r1c6"
    assert step.eliminations in ((((5, 5), 1),), (((5, 0), 1),))


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        (
            "pointing",
            "Pointing: in box 1, the digit 2 fits only in column 3, so r4c3, r5c3 and r6c3 cannot be 2.",
        ),
        (
            "XY-wing",
            "XY-wing: r4c5 is 5 or 8; if it is 5 then r4c3 is 6, and if it is 8 then r5c4 is 6, so r4c4"
            " and r5c3 cannot be 6.",
        ),
        (
            "skyscraper",
            "Skyscraper: 3 is in r4c2 or r8c2 in column 2, and in r8c4 or r6c4 in column 4; r8c2 and "
            "r8c4 see each other, which puts it in r4c2 or r6c4, so r4c5 and r6c1 cannot be 3.",
        ),
        (
            "remote pair",
            "Remote pair: r1c2, r1c4, r2c5 and r6c5 are each 7 or 9 and each sees the next, which gives"
            " r1c2 and r6c5 one of each, so r6c2 cannot be 7 or 9.",
        ),
        ("Nishio", "Nishio: if r4c5 is 1, then r5c9 is 1 and row 7 has no place for 1, so r4c5 cannot be 1."),
    ],
)
def test_sentences(examples, name, sentence):
    steps = named_steps(SolvingGrid(Board.parse(examples[name][0]), is_unique=True))
    assert str(next(step for step in steps if step.technique == name)) == sentence


def test_sentences_show_digits_at_face_value(examples):
    from_zero = Layout.rectangle(9, 9, box=(3, 3), digits=range(9))
    for name in "Nishio", "XY-wing", "BUG", "W-wing", "unique loop", "direct pointing", "direct hidden pair":
        board = Board.parse(examples[name][0])
        solves = (
            named_steps(SolvingGrid(each, is_unique=True))
            for each in (board, Board(board.cells, layout=from_zero))
        )
        for plain, lowered in zip(*solves, strict=True):
            wanted = re.sub(r"(?<!box )(?<!row )(?<!column )\b\d\b", lambda m: str(int(m[0]) - 1), str(plain))
            assert str(lowered) == wanted
            assert (lowered.placements, lowered.eliminations) == (plain.placements, plain.eliminations)

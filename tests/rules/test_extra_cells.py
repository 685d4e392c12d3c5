"""Extra cells and chaos construction, against brute force on 4x4 boards."""

import pickle
import random
from itertools import takewhile

import pytest
from rule_examples import BOXLESS, CELLS, constructions, random_construction, tilings
from support import all_4x4_grids, is_connected, rule_backends

import nonet
from nonet import BackendError, Board, Layout, ParseError
from nonet.rules import (
    Arrow,
    Cage,
    ChaosArrow,
    ChaosConstruction,
    ChaosCount,
    Doppelganger,
    Even,
    ExtraCells,
    Or,
    stored,
)

A, B = (6, 0), (6, 1)
every_backend = pytest.mark.parametrize("backend", [*rule_backends(), "sat:reduce=false"])


def solutions(board, backend):
    return sorted(solution.cells for solution in nonet.iter_solutions(board, backend=backend))


@every_backend
def test_solutions_that_differ_only_in_extra_cells_are_one(backend):
    board = Board([1, 2, 3, 4] + [0] * 12, rules=[ExtraCells([A, B, (6, 2)]), Arrow([(1, 0), A, B])])
    assert solutions(board, backend) == [grid for grid in all_4x4_grids() if grid[:4] == (1, 2, 3, 4)]
    assert nonet.count_solutions(board, backend=backend) == 12
    full = nonet.solve(board, backend=backend)
    assert nonet.count_solutions(board.with_cells(full.cells), backend=backend) == 1
    assert full.expanded[A] + full.expanded[B] == full[1, 0]


def hidden_sum():
    """r1c1 is the total of two different digits, the first of which is even."""
    return Board([0] * 16, rules=[ExtraCells([A, B]), Arrow([(0, 0), A, B]), Cage([A, B]), Even([A])])


def test_an_answer_is_right_only_if_the_extra_cells_can_be_filled():
    board = hidden_sum()
    for grid in all_4x4_grids()[::12]:
        assert nonet.is_solution(Board(grid), board) == (grid[0] == 3)
    assert nonet.true_candidates(board)[0] == {3}
    assert len(nonet.true_candidates(board)) == 16
    assert pickle.loads(pickle.dumps(board)).expanded == board.expanded


def test_a_conflict_names_what_reaches_through_extra_cells():
    conflict = nonet.explain(hidden_sum().with_cells([4, 0, 0, 0, 0, 0, 0, 1] + [0] * 8))
    assert conflict.cells == ((0, 0),)
    assert conflict.rules == hidden_sum().rules[1:]
    assert nonet.count_solutions(conflict.board) == 0


def test_a_plain_clash_blames_no_rule_that_adds_cells():
    board = Board([1, 1] + [0] * 14, rules=[ExtraCells([A, B]), ChaosConstruction()])
    assert str(nonet.explain(board)) == "r1c1=1, r1c2=1"


def test_a_puzzle_with_extra_cells_can_be_minimized():
    puzzle = nonet.minimize(nonet.solve(hidden_sum()), seed=1)
    assert nonet.count_solutions(puzzle) == 1
    assert nonet.redundant_clues(puzzle) == []
    assert ExtraCells([A, B]) not in nonet.redundant_rules(puzzle)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([ExtraCells([(1, 1)])], "r2c2 is a cell of the grid"),
        ([ExtraCells([(-1, 1)])], "an extra cell needs a row and column from 0"),
        ([ExtraCells([A]), Even([B])], "r7c2 is a hole"),
        ([ChaosArrow((0, 0))], "needs the rule ChaosConstruction"),
        ([ChaosConstruction(size=3)], "16 cells cannot be cut into regions of 3"),
        ([ChaosConstruction(), ChaosCount((0, 0), [(0, 6)])], "r1c7 is no cell of the grid"),
    ],
)
def test_rules_that_do_not_fit_are_refused(rules, message):
    with pytest.raises(ParseError, match=message):
        Board([0] * 16, rules=rules)


def test_a_backend_without_extra_cells_refuses_them():
    with pytest.raises(BackendError, match="cells outside the grid"):
        nonet.solve(Board([0] * 16, rules=[ExtraCells([A])]), backend="backtrack")


def test_nesting_has_a_limit():
    rule = Even([(0, 0)])
    for _ in range(16):
        rule = Or([rule])
    assert nonet.count_solutions(Board([0] * 16, rules=[rule])) == 144
    with pytest.raises(ParseError, match="nested deeper than the limit of 16"):
        Or([rule])


@every_backend
def test_chaos_constructions_have_the_grids_that_brute_force_finds(backend):
    assert len(tilings()) == 117
    counts = set()
    for seed in range(10 if backend == "cpsat" else 40):
        board, expected = random_construction(seed)
        assert solutions(board, backend) == expected, board
        counts.add(min(len(expected), 2))
    assert counts >= {0, 2}


def test_the_validator_judges_labels_with_the_grid():
    draw = random.Random(0)
    clue = ChaosArrow((1, 1))
    board = Board([0] * 16, layout=BOXLESS, rules=[ChaosConstruction(), clue])
    assert [stored.from_data(stored.to_data(rule)) for rule in board.rules] == [*board.rules]
    for grid, region in draw.sample(constructions(), 100):
        cells = [*grid, *(region[cell] + 1 for cell in CELLS)]
        arms = [[(1, 0)], [(0, 1)], [(1, 2), (1, 3)], [(2, 1), (3, 1)]]
        seen = 1 + sum(len([*takewhile(lambda p, r=region: r[p] == r[1, 1], arm)]) for arm in arms)
        broken = {clash.rule for clash in nonet.find_clashes(board.with_expanded_cells(cells))}
        assert broken == (set() if seen == grid[5] else {clue})
        if not broken:
            part = [digit * (draw.random() < 0.6) for digit in cells]
            assert nonet.is_valid(board.with_expanded_cells(part))
        first, second = draw.sample(range(16, 32), 2)
        cells[first], cells[second] = cells[second], cells[first]
        swapped = dict(zip(CELLS, cells[16:], strict=True))
        pieces = [[cell for cell in CELLS if swapped[cell] == label] for label in (1, 2, 3, 4)]
        is_fine = all(
            is_connected(piece) and len({grid[4 * r + c] for r, c in piece}) == 4 for piece in pieces
        )
        broken = {clash.rule for clash in nonet.find_clashes(board.with_expanded_cells(cells))}
        assert (ChaosConstruction() not in broken) == is_fine


def is_doppelganger(grid):
    """For a 4x4 of the ranks 1 to 5, of which 1 shows as 0."""
    groups = [
        [[4 * a + b for b in range(4)] for a in range(4)],
        [[a + 4 * b for b in range(4)] for a in range(4)],
        [[corner + step for step in (0, 1, 4, 5)] for corner in (0, 2, 8, 10)],
    ]
    lacking = [[15 - sum(grid[index] for index in house) for house in kind] for kind in groups]
    around = [
        {lacks[k] for kind, lacks in zip(groups, lacking, strict=True) for k in range(4) if index in kind[k]}
        for index in range(16)
        if grid[index] == 1
    ]
    return all(sorted(lacks) == [2, 3, 4, 5] for lacks in lacking) and all(len(seen) == 3 for seen in around)


@every_backend
def test_a_doppelganger_has_the_grids_that_brute_force_finds(backend):
    layout = Layout.rectangle(4, 4, box=(2, 2), digits=range(5))
    plain = Board([1, 2, 3, 4, 3] + [0] * 11, layout=layout)
    expected = [grid for grid in solutions(plain, "auto") if is_doppelganger(grid)]
    assert expected
    assert solutions(plain.with_rules(Doppelganger()), backend) == expected

"""Each rule against a brute-force filter of all 4x4 grids, and of the completions of other boards."""

import pickle
import random
from itertools import product

import pytest
from rule_cases import CASES, Draw
from rule_examples import completions, examples
from support import rule_backends

import nonet
from nonet import Board, ParseError, rules
from nonet.rules import stored

REFUSED = {
    *product(["Diagonal", "FullRank", "NoRankTies"], ["wide", "free"]),
    *product(["BoxIndexer", "DisjointGroups", "RegionSumLine", "Sandwich", "Windoku"], ["free"]),
}
ORDINARY = list(product(CASES, [4, 6]))
UNUSUAL = [case for case in product(CASES, ["zero", "wide", "free"]) if case not in REFUSED]
every_rule = pytest.mark.parametrize(("name", "shape"), ORDINARY + UNUSUAL)


def test_every_rule_has_a_case():
    # These are in test_extra_cells.
    with_extra_cells = {"ChaosArrow", "ChaosConstruction", "ChaosCount", "Doppelganger", "ExtraCells"}
    assert set(CASES) == set(rules.__all__) - {"Rule", "primitives"} - with_extra_cells


@pytest.mark.parametrize(("name", "shape"), ORDINARY)
@pytest.mark.parametrize("backend", [*rule_backends(), "sat:reduce=false"])
def test_a_backend_finds_exactly_the_grids_that_obey(name, shape, backend):
    for board, _, obeying in examples(name, shape):
        found = [solution.cells for solution in nonet.iter_solutions(board, backend=backend)]
        assert sorted(found) == sorted(obeying), board


@pytest.mark.parametrize(("name", "shape"), UNUSUAL)
def test_both_sets_of_primitives_are_right_on_other_shapes(name, shape):
    for (board, _, obeying), backend in product(examples(name, shape), ["auto", "sat"]):
        found = [solution.cells for solution in nonet.iter_solutions(board, backend=backend)]
        assert sorted(found) == sorted(obeying), (board, backend)


@pytest.mark.parametrize(("name", "shape"), sorted(REFUSED))
def test_a_rule_refuses_a_shape_on_which_it_means_nothing(name, shape):
    draw = Draw(0, shape)
    with pytest.raises(ParseError, match=r"needs|has no boxes"):
        Board([0] * len(draw.all), layout=draw.layout, rules=[CASES[name](draw)[0]])


@every_rule
def test_the_validator_accepts_exactly_the_grids_that_obey(name, shape):
    for board, grids, obeying in examples(name, shape):
        for grid in grids:
            clashes = nonet.find_clashes(board.with_cells(grid))
            assert {clash.rule for clash in clashes} == (set() if grid in obeying else set(board.rules)), (
                board
            )


@every_rule
def test_a_part_of_a_solution_has_no_clash(name, shape):
    draw = random.Random(1)
    for board, _, obeying in examples(name, shape):
        for grid in draw.choices(sorted(obeying), k=15) if obeying else ():
            share = draw.random()
            assert (
                nonet.find_clashes(board.with_cells(digit * (draw.random() < share) for digit in grid)) == []
            )


@pytest.mark.parametrize("name", CASES)
def test_a_rule_is_a_value(name):
    board = examples(name, 4)[0][0]
    [rule] = board.rules
    copies = [
        pickle.loads(pickle.dumps(rule)),
        stored.from_data(stored.to_data(rule)),
        eval(repr(rule), vars(rules)),
    ]
    assert {rule, *copies} == {rule}
    for field in vars(rule):
        with pytest.raises(AttributeError):
            setattr(rule, field, ())


@pytest.mark.parametrize("seed", range(12))
def test_many_rules_together_match_brute_force(seed):
    """Rules share variables and narrow each other's cells, which no single rule shows."""
    draw = Draw(seed, 6)
    [planted] = draw.sample(
        list(completions((1, 2, 3, 4, 5, 6, 4, 5, 6, 1, 2, 3, 2, 3, 1, 5, 6, 4) + (0,) * 18, draw)), 1
    )
    digits = draw.sample(range(1, 7), 6)
    planted = tuple(digits[digit - 1] for digit in planted)
    tests = {}
    while len(tests) < 8:
        rule, holds = CASES[draw.choice(sorted(CASES))](draw)
        if holds(dict(zip(draw.all, planted, strict=True))):
            tests[rule] = holds
    given = draw.sample(range(36), 9)
    board = Board((digit * (index in given) for index, digit in enumerate(planted)), rules=tests)
    grids = [(grid, dict(zip(draw.all, grid, strict=True))) for grid in completions(board.cells, draw)]
    expected = [grid for grid, digit_at in grids if all(holds(digit_at) for holds in tests.values())]
    for backend in [*rule_backends(), "sat:reduce=false"]:
        assert sorted(solution.cells for solution in nonet.iter_solutions(board, backend=backend)) == expected

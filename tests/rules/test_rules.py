"""Each rule against a brute-force filter of all 4x4 grids, and of the completions of a 6x6."""

import pickle
import random
from functools import cache
from itertools import product

import pytest
from rule_cases import CASES, Draw
from support import all_4x4_grids, rule_backends

import nonet
from nonet import Board, ParseError, rules
from nonet.formats import write
from nonet.rules import stored


def completions(cells):
    """The 6x6 grids that keep these digits, by brute force."""
    if 0 not in cells:
        return [cells]
    index = cells.index(0)
    row, column = divmod(index, 6)
    corner = row // 2 * 12 + column // 3 * 3
    seen = {
        *cells[row * 6 : row * 6 + 6],
        *cells[column::6],
        *cells[corner : corner + 3],
        *cells[corner + 6 : corner + 9],
    }
    return [
        g for v in range(1, 7) if v not in seen for g in completions((*cells[:index], v, *cells[index + 1 :]))
    ]


@cache
def examples(name, size):
    """Boards with their classic completions, and those that obey the rule: some, but not all."""
    found = []
    for seed in range(200):
        draw = Draw(f"{name} {size} {seed}", size)
        rule, holds = CASES[name](draw)
        board, grids = Board([0] * size**2, rules=[rule]), all_4x4_grids()
        if size == 6:
            planted = next(nonet.iter_solutions(board, backend="sat"), None)
            if planted is None:
                continue
            board = board.with_cells(digit * (draw.random() < 0.3) for digit in planted.cells)
            if board.cells.count(0) > 27:
                continue
            grids = completions(board.cells)
        obeying = {grid for grid in grids if holds(dict(zip(draw.all, grid, strict=True)))}
        if 0 < len(obeying) < len(grids) < 400 or (name, size) == ("AntiKing", 4):
            found.append((board, grids, obeying))
        if len(found) == 2:
            return found
    raise AssertionError(f"too few telling examples of {name}")


every_rule = pytest.mark.parametrize(("name", "size"), list(product(CASES, [4, 6])))


def test_every_rule_has_a_case():
    with_extra_cells = {
        "ChaosArrow",
        "ChaosConstruction",
        "ChaosCount",
        "ExtraCells",
    }  # See test_extra_cells.
    assert set(CASES) == set(rules.__all__) - {"Rule", "primitives"} - with_extra_cells


@every_rule
@pytest.mark.parametrize("backend", [*rule_backends(), "sat:reduce=false"])
def test_a_backend_finds_exactly_the_grids_that_obey(name, size, backend):
    for board, _, obeying in examples(name, size):
        found = [solution.cells for solution in nonet.iter_solutions(board, backend=backend)]
        assert sorted(found) == sorted(obeying), board


@every_rule
def test_the_validator_accepts_exactly_the_grids_that_obey(name, size):
    for board, grids, obeying in examples(name, size):
        for grid in grids:
            clashes = nonet.find_clashes(board.with_cells(grid))
            assert {clash.rule for clash in clashes} == (set() if grid in obeying else set(board.rules)), (
                board
            )


@every_rule
def test_a_part_of_a_solution_has_no_clash(name, size):
    draw = random.Random(1)
    for board, _, obeying in examples(name, size):
        for grid in draw.choices(sorted(obeying), k=40) if obeying else ():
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


@pytest.mark.parametrize("name", CASES)
@pytest.mark.filterwarnings("ignore:.*the pill at")
def test_an_exported_board_has_the_same_solutions_or_is_refused(name):
    for board, _, obeying in examples(name, 4) + examples(name, 6):
        try:
            link = write(board, "link")
        except ParseError as error:
            assert name in (
                "And",
                "AntiRatio",
                "ConnectedArea",
                "Or",
                "Contains",
                "Lockout",
                "Modular",
                "NonConsecutive",
                "SameDigits",
                "Sum",
            )
            assert str(board.rules[0]) in str(error)
            continue
        assert {solution.cells for solution in nonet.iter_solutions(Board.parse(link))} == obeying


@pytest.mark.parametrize("seed", range(12))
def test_many_rules_together_match_brute_force(seed):
    """Rules share variables and narrow each other's cells, which no single rule shows."""
    draw = Draw(seed, 6)
    [planted] = draw.sample(
        completions((1, 2, 3, 4, 5, 6, 4, 5, 6, 1, 2, 3, 2, 3, 1, 5, 6, 4) + (0,) * 18), 1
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
    grids = [(grid, dict(zip(draw.all, grid, strict=True))) for grid in completions(board.cells)]
    expected = [grid for grid, digit_at in grids if all(holds(digit_at) for holds in tests.values())]
    for backend in [*rule_backends(), "sat:reduce=false"]:
        assert sorted(solution.cells for solution in nonet.iter_solutions(board, backend=backend)) == expected

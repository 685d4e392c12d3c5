"""Random mixtures of primitives, odd ones included, as a user's own rule could state them."""

import random
from dataclasses import dataclass
from itertools import product, takewhile
from typing import get_args

import pytest
from support import all_4x4_grids, is_connected, model_specs, rule_backends

import nonet
from nonet import Board, ParseError, rules
from nonet.rules.primitives import (
    AllDifferent,
    Allowed,
    AnyOf,
    AtLeast,
    Automaton,
    Connected,
    DigitSet,
    If,
    Linear,
    Primitive,
    Runs,
    Table,
)
from nonet.solvers.protocol import ALL_PRIMITIVES

CELLS = list(product(range(4), repeat=2))


def holds(primitive, grid):
    if isinstance(primitive, If):
        return holds(primitive.then, grid) or not all(holds(part, grid) for part in primitive.conditions)
    if isinstance(primitive, Allowed):
        return grid[primitive.cell] in primitive.digits
    if isinstance(primitive, AnyOf):
        return any(all(holds(part, grid) for part in option) for option in primitive.options)
    if isinstance(primitive, Runs):
        runs = (takewhile(lambda cell: grid[cell] == grid[primitive.origin], arm) for arm in primitive.arms)
        return sum(len([*run]) for run in runs) == grid[primitive.counter] + primitive.offset
    digits = [grid[cell] for cell in primitive.cells]
    match primitive:
        case Connected(cells, inside):
            return is_connected([cell for cell in cells if grid[cell] in inside])
        case AllDifferent():
            return len(set(digits)) == len(digits)
        case DigitSet(_, sets):
            return sorted(digits) in [sorted(set(option)) for option in sets]
        case AtLeast(_, digit, times):
            return digits.count(digit) >= times
        case Linear(_, total, weights):
            return sum(map(int.__mul__, digits, weights or [1] * len(digits))) == total
        case Table(_, rows):
            return tuple(digits) in rows
    state = primitive.start
    for digit in digits:
        if (state := primitive.step(state, digit)) is None:
            return False
    return primitive.accepts(state)


@dataclass(frozen=True, eq=False)
class Stated(rules.Rule):
    parts: list

    def primitives(self, board):
        return self.parts

    def violations(self, board):
        if all(board.cells) and not all(holds(part, board) for part in self.parts):
            yield CELLS


def random_primitive(
    draw, kinds="allowed different set count linear table automaton if any any connected runs"
):
    cells = draw.choices(CELLS[: draw.choice([4, 8, 16])], k=draw.choice([0, 1, 2, 2, 2, 3, 3, 4, 6]))
    match draw.choice(kinds.split()):
        case "allowed":
            return Allowed(draw.choice(CELLS), draw.sample(range(6), draw.randint(1, 5)))
        case "any":
            simple = "allowed different set count linear table automaton if connected runs"
            inner = simple if draw.random() < 0.8 else kinds
            lengths = draw.choices([0, 1, 1, 1, 1, 2, 2, 2, 3], k=draw.choice([0, 1, 2, 2, 2, 3, 3]))
            return AnyOf([[random_primitive(draw, inner) for _ in range(length)] for length in lengths])
        case "connected":
            return Connected(draw.sample(CELLS, draw.choice([0, 3, 12, 16])), draw.sample(range(6), 3))
        case "runs":
            arms = [draw.choices(CELLS, k=draw.randint(0, 3)) for _ in range(draw.randint(0, 4))]
            return Runs(draw.choice(CELLS), draw.choice(CELLS), arms, draw.randint(-3, 0))
        case "different":
            return AllDifferent(cells)
        case "set":
            return DigitSet(cells, [draw.sample(range(1, 7), len(cells)) for _ in range(6)])
        case "count":
            return AtLeast(cells, draw.choice([0, 1, 2, 2, 3, 4, 5]), draw.choice([0, 1, 1, 2]))
        case "linear":
            weights = draw.choice([None, [draw.choice([1, -1, 2, 0, -10, 123, 10**6]) for _ in cells]])
            return Linear(cells, sum(w * draw.randint(1, 4) for w in weights or [1] * len(cells)), weights)
        case "table":
            return Table(
                cells[:3], [row for row in product(range(6), repeat=len(cells[:3])) if draw.random() < 0.6]
            )
        case "automaton":
            moves = {key: draw.choice([0, 0, 1, 1, 2, 2, None]) for key in product(range(3), range(1, 5))}
            return Automaton(cells, 0, lambda *key: moves[key], lambda state: state != 1)
    conditions = [random_primitive(draw, "allowed") for _ in range(draw.randint(0, 2))]
    return If(conditions, random_primitive(draw, "allowed linear linear"))


@pytest.mark.parametrize("backend", [*rule_backends(), "sat:reduce=false,encoding=minimal,amo=ladder"])
def test_mixtures_have_the_solutions_that_brute_force_finds(backend):
    assert solvable_mixtures(backend, 100) > 35


@pytest.mark.parametrize("backend", [*model_specs("model"), "sat:seed=1"])
def test_each_model_of_the_cells_has_the_solutions_that_brute_force_finds(backend):
    assert solvable_mixtures(backend, 20) > 6


@pytest.mark.parametrize("backend", model_specs("sums"))
def test_each_model_of_sums_has_the_solutions_that_brute_force_finds(backend):
    assert solvable_mixtures(f"{backend},reduce=false", 12, "linear linear linear if any") > 3


def solvable_mixtures(backend, count, *kinds):
    """Compare the backend with brute force on so many boards, and return how many had a solution."""
    solvable = 0
    for seed in range(count):
        draw = random.Random(seed)
        rule = Stated([random_primitive(draw, *kinds) for _ in range(draw.randint(1, 3))])
        givens = [digit * (draw.random() < 0.15) for digit in draw.choice(all_4x4_grids())]
        expected = [
            grid
            for grid in all_4x4_grids()
            if all(given in (0, digit) for given, digit in zip(givens, grid, strict=True))
            and all(holds(part, dict(zip(CELLS, grid, strict=True))) for part in rule.parts)
        ]
        found = nonet.iter_solutions(Board(givens, rules=[rule]), backend=backend)
        assert sorted(solution.cells for solution in found) == sorted(expected), (seed, rule)
        solvable += bool(expected)
    return solvable


def test_backends_declare_every_primitive():
    assert {kind.__name__ for kind in get_args(Primitive)} == ALL_PRIMITIVES


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (AllDifferent([(0, 0), (0, 4)]), "r1c5 is off a 4x4 board"),
        (If([Allowed((4, 0), [1])], Allowed((0, 0), [1])), "r5c1 is off"),
        ("thermo", "expected a primitive, found str"),
        (If([], AllDifferent(CELLS)), "If takes Allowed conditions, and then an Allowed or a Linear"),
        (Linear(CELLS[:2], 3, [1]), "one weight for each cell"),
        (Table(CELLS[:2], [(1, 2, 3)]), "one digit for each cell"),
    ],
)
def test_a_badly_stated_rule_is_refused(part, message):
    with pytest.raises(ParseError, match=message):
        Board([0] * 16, rules=[Stated([part])])


def test_the_validator_catches_primitives_that_allow_too_much():
    class Lax(rules.Thermo):
        def primitives(self, board):
            return []

    board = Board([0] * 16, rules=[Lax(CELLS[:4])])
    with pytest.raises(nonet.BackendError, match="wrong answer: lax"):
        list(nonet.iter_solutions(board))


@pytest.mark.parametrize("backend", ["backtrack", "native"])
def test_a_backend_without_primitives_refuses_the_board(backend):
    with pytest.raises(nonet.BackendError, match=r"rule AntiKing|not available|not built"):
        nonet.solve(Board([0] * 81, rules=[rules.AntiKing()]), backend=backend)

"""Certificates of other layouts, extra cells and the primitives that encoding 1 lacks."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from pysat.solvers import Solver
from rule_cases import CASES
from rule_examples import examples, random_construction
from support import STORED, all_4x4_grids, rule_backends

import nonet
from nonet import Board, InvalidCertificate, Layout, ParseError, prove, rules, verify
from nonet.formats import write
from nonet.rules import ExtraCells, GreaterThan, Odd, primitives

FROZEN = (Path(__file__).parent / "frozen.jsonl").read_text().splitlines()
TWINS = Layout.overlapping([(0, 0), (2, 2)], size=4)


def grids_allowed_by_the_formula(board):
    """On an empty grid, variable `size * index + digit` puts the digit in the cell."""
    empty = board.with_cells([0] * len(board.cells))
    claim = replace(prove("1"), puzzle=empty, solution=None, encoding=2)
    clauses = [[*map(int, line.split()[:-1])] for line in claim.to_cnf().splitlines()[1:]]
    givens = [[board.size * index + digit] for index, digit in enumerate(board.cells) if digit]
    grids = set()
    with Solver(bootstrap_with=clauses + givens) as solver:
        while solver.solve():
            chosen = [
                literal for literal in solver.get_model()[: board.size * len(board.cells)] if literal > 0
            ]
            grids.add(tuple((literal - 1) % board.size + 1 for literal in chosen))
            solver.add_clause([-literal for literal in chosen])
    return grids


@pytest.mark.parametrize("name", CASES)
def test_the_formula_has_exactly_the_grids_of_each_rule(name):
    board, _, obeying = examples(name, 4)[0]
    assert grids_allowed_by_the_formula(board) == obeying


@pytest.mark.parametrize("seed", range(8))
def test_the_formula_has_exactly_the_grids_of_a_chaos_construction(seed):
    board, expected = random_construction(seed)
    assert sorted(grids_allowed_by_the_formula(board)) == expected


@pytest.mark.parametrize("layout", [TWINS, Layout.rectangle(4, 6, box=(2, 3), digits=range(7))], ids=str)
def test_a_claim_on_another_layout_survives_the_file(layout):
    puzzle = nonet.minimize(next(nonet.iter_solutions(Board([0] * len(layout.positions), layout=layout))))
    text = prove(puzzle).to_json()
    assert json.loads(text)["version"] == 2
    assert verify(text, puzzle=puzzle).solution == nonet.solve(puzzle)
    with pytest.raises(InvalidCertificate, match="different puzzle"):
        verify(text, puzzle=puzzle.with_cells([0] * len(puzzle.cells)))
    with pytest.raises(ParseError, match="encoding 1"):
        verify(json.dumps(json.loads(text) | {"encoding": 1}))


def test_uniqueness_is_of_the_grid_alone():
    extra = [(6, 0), (6, 1)]
    puzzle = nonet.generate(4, seed=1).with_rules(ExtraCells(extra), GreaterThan(extra))
    assert verify(prove(puzzle).to_json(), puzzle=puzzle).solution.cells == nonet.solve(puzzle).cells


def test_the_first_encoding_is_used_where_it_serves():
    written = json.loads(prove(nonet.generate(4, seed=1, rules=[Odd([(0, 0)])])).to_json())
    assert (written["version"], written["encoding"]) == (1, 1)


def test_frozen_certificates_still_verify():
    """If this fails, an encoding, a rule's fields or a rule's primitives changed. Never renew the lines."""
    for line in FROZEN:
        assert json.loads(verify(line).to_json()) == json.loads(line)


def test_every_released_rule_is_frozen():
    texts = [*FROZEN, *(path.read_text() for path in (STORED / "certificates_version_1").iterdir())]
    frozen = {entry["rule"] for text in texts for entry in json.loads(text)["rules"]}
    promised = "".join(path.read_text() for path in STORED.parent.glob("promises-*.json"))
    assert frozen == {name for name in rules.__all__ if f'"nonet.rules:{name}"' in promised} - {
        "Rule",
        "primitives",
    }


class RepeatsSomeDigit(rules.Rule):
    """An automaton that guesses which digit of the diagonal will come again."""

    cells = ((0, 0), (1, 1), (2, 2), (3, 3))

    def violations(self, board):
        digits = [board[cell] for cell in self.cells]
        return [self.cells] if all(digits) and len(set(digits)) == 4 else []

    def primitives(self, board):
        def step(state, digit):
            if state == "waiting":
                return primitives.Branches(["waiting", digit])
            return "seen" if state == digit else state

        return [primitives.Automaton(self.cells, "waiting", step, lambda state: state == "seen")]


def test_an_automaton_that_branches_means_the_same_everywhere():
    board = Board([0] * 16, rules=[RepeatsSomeDigit()])
    expected = {grid for grid in all_4x4_grids() if len(set(grid[::5])) < 4}
    assert grids_allowed_by_the_formula(board) == expected
    for backend in rule_backends():
        assert {found.cells for found in nonet.iter_solutions(board, backend=backend)} == expected
    assert {found.cells for found in nonet.iter_solutions(write(board, "iss"))} == expected
    puzzle = nonet.generate(4, seed=1, rules=board.rules)
    assert verify(prove(puzzle), puzzle=puzzle).solution == nonet.solve(puzzle)

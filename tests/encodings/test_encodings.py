"""Formulas are judged by their models, which a plain PySAT solver lists."""

import random
import subprocess
import sys
from itertools import product

import pytest
from pysat.solvers import Minisat22
from support import P, S, all_4x4_grids, changed

import nonet
from nonet import BackendError, Board
from nonet.encodings import add_rules, clauses, encode, given_literals, register_encoding, registry
from nonet.encodings.at_most_one import SCHEMES
from nonet.generation import complete_grid
from nonet.rules import Odd

ENCODINGS = ["minimal", "efficient", "extended", "triad"]
EMPTY = Board([0] * 16)


def grids_of(formula, assumptions=()):
    grids = []
    with Minisat22(formula.clauses) as solver:
        while solver.solve(list(assumptions)):
            model = solver.get_model()
            grids.append(tuple(formula.decode(model)))
            solver.add_clause([-variable for variable in formula.chosen(model)])
    return sorted(grids)


@pytest.mark.parametrize("amo", SCHEMES)
@pytest.mark.parametrize("length", [0, 1, 2, 3, 4, 5, 7, 10, 17, 40])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_scheme_allows_none_or_one_and_never_two(amo, length, sign):
    formula = encode(Board([1]), amo=amo)
    literals = [sign * formula.new_variable() for _ in range(length)]
    formula.at_most_one(literals)
    with Minisat22(formula.clauses) as solver:
        for chosen in [0, *literals]:
            assert solver.solve([literal if literal == chosen else -literal for literal in literals])
        for first, second in product(literals, repeat=2):
            assert solver.solve([first, second]) == (first == second)


@pytest.mark.parametrize(
    ("encoding", "count"), [("minimal", 8829), ("efficient", 11745), ("extended", 11988)]
)
def test_full_formulas_have_their_published_sizes(encoding, count):
    formula = encode(Board.parse(P), encoding=encoding, amo="pairwise", reduced=False)
    assert (formula.variable_count, len(formula.clauses), len(list(formula.clauses))) == (729, count, count)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("reduced", [True, False])
def test_models_match_brute_force_with_any_givens_and_pencilmarks(encoding, reduced):
    chance = random.Random(1)
    counts = set()
    for _ in range(80):
        cells = [chance.randint(1, 4) if chance.random() < 0.15 else 0 for _ in range(16)]
        marks = [chance.sample(range(1, 5), chance.choice([4] * 30 + [3] * 8 + [2, 2, 1])) for _ in range(16)]
        expected = sorted(
            grid
            for grid in all_4x4_grids()
            if all(
                given in (0, d) and d in allowed for d, given, allowed in zip(grid, cells, marks, strict=True)
            )
        )
        board, amo = Board(cells, candidates=marks), chance.choice(list(SCHEMES))
        formula = encode(board, encoding=encoding, amo=amo, reduced=reduced, with_givens=True)
        assert grids_of(formula) == expected
        counts.add(min(len(expected), 2))
    assert counts == {0, 1, 2}


@pytest.mark.parametrize("box", [(1, 1), (1, 2), (1, 5), (5, 1), (2, 3), (3, 2), (2, 4), (3, 3)])
def test_every_encoding_agrees_with_backtracking_on_any_shape(box):
    size = box[0] * box[1]
    chance = random.Random(size)
    cells = [digit * (chance.random() < 0.42) for digit in complete_grid(size, seed=1, box=box).cells]
    board = Board(cells, box=box)
    expected = sorted(grid.cells for grid in nonet.iter_solutions(board, backend="backtrack"))
    for encoding, amo in zip(ENCODINGS * 2, SCHEMES, strict=False):
        assert grids_of(encode(board, encoding=encoding, amo=amo)) == expected
        full = encode(board, encoding=encoding, amo=amo, reduced=False)
        assert grids_of(full, given_literals(board)) == expected


def test_a_cell_without_candidates_has_no_model():
    board = Board([0] * 16, candidates=[[]] + [None] * 15)
    assert grids_of(encode(board)) == grids_of(encode(board, reduced=False)) == []


def test_a_full_formula_leaves_the_givens_out():
    assert len(grids_of(encode(Board([1] + [0] * 15), reduced=False))) == 288


def test_a_reduced_formula_has_no_variable_for_what_is_decided():
    formula = encode(Board.parse(changed(P, 3, 8, ".")))
    assert 0 < formula.cell_variables < 100
    assert (formula.literal(0, 5), formula.literal(0, 6)) == (formula.true, -formula.true)
    assert formula.digits(0) == [5]
    solved = encode(Board.parse(P))
    assert (solved.cell_variables, str(Board(solved.decode([])))) == (0, S)


def test_triads_let_unit_propagation_find_locked_candidates():
    # With the rest of box 1 full, its 1 lies in row 1, and so not at r1c9.
    board = Board.parse("." * 9 + "234......" + "567......" + "." * 54)

    def implied(encoding):
        with Minisat22(encode(board, encoding=encoding, reduced=False).clauses) as solver:
            return solver.propagate(given_literals(board))[1]

    assert -(8 * 9 + 1) in implied("triad")
    assert -(8 * 9 + 1) not in implied("extended")


def test_a_guarded_rule_binds_only_under_its_selector():
    formula = encode(EMPTY, reduced=False)
    selector = formula.new_variable()
    with formula.guarded(selector):
        add_rules(formula, EMPTY, [Odd([(0, 0)])])
    assert len(grids_of(formula, [-selector])) == 288
    assert grids_of(formula, [selector]) == sorted(grid for grid in all_4x4_grids() if grid[0] % 2)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_working_in_small_steps_changes_no_model(encoding, monkeypatch):
    monkeypatch.setattr(clauses, "_KEYS_AT_ONCE", 7)
    monkeypatch.setattr(clauses, "_LITERALS_AT_ONCE", 7)
    assert grids_of(encode(EMPTY, encoding=encoding)) == sorted(all_4x4_grids())


def by_units(formula):
    digits = range(1, formula.size + 1)
    for index in range(formula.size**2):
        formula.exactly_one(formula.literal(index, digit) for digit in digits)
    for (_, _, unit), digit in product(formula.layout.houses, digits):
        formula.exactly_one(formula.literal(index, digit) for index in unit)


@pytest.mark.parametrize("options", ["", ",reuse=false", ",reuse=false,reduce=false"])
def test_a_registered_encoding_works_in_a_spec(options, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    register_encoding("by-units", by_units)
    spec = f"sat:encoding=by-units{options}"
    assert nonet.count_solutions(EMPTY, backend=spec) == 288
    assert nonet.count_solutions(changed(P, 3, 8, "."), backend=spec) == 2


def test_another_package_adds_an_encoding_by_entry_point(tmp_path):
    (tmp_path / "plugin.py").write_text("from nonet.encodings.classic import minimal as mine\n")
    metadata = tmp_path / "plugin-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[nonet.encodings]\nmine = plugin:mine\n")
    script = f"import nonet; print(nonet.solve({P!r}, backend='sat:encoding=mine'))"
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == S + "\n"


def test_unknown_and_reserved_names_are_refused():
    with pytest.raises(BackendError, match="unknown encoding 'x'; choose from minimal"):
        encode(EMPTY, encoding="x")
    with pytest.raises(BackendError, match="unknown at-most-one scheme 'x'"):
        encode(EMPTY, amo="x")
    with pytest.raises(BackendError, match="built-in"):
        register_encoding("triad", by_units)

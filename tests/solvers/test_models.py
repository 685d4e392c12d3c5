"""The options that vary a model. Brute force meets each of them in tests/model/test_primitives.py too."""

import pytest
from rule_examples import examples
from support import P, S, model_specs

import nonet
from nonet import BackendError, Board, Deadline, rules
from nonet.encodings import register_sums, registry
from nonet.solvers import Stats, get_backend

HARD = Board.parse("8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..")
CAGED = Board(bytes(36), rules=[rules.Cage([(0, 0), (0, 1), (1, 0)], 10)])


def effort(spec, board):
    stats = Stats()
    list(get_backend(spec).search(board, 1, Deadline(), stats))
    return stats


@pytest.mark.parametrize("backend", model_specs("model", "sums"))
def test_each_model_finds_exactly_the_grids_that_obey(backend):
    for name in ("Cage", "Arrow", "Sandwich", "Thermo"):
        board, _, obeying = examples(name, 6)[0]
        found = [solution.cells for solution in nonet.iter_solutions(board, backend=backend)]
        assert sorted(found) == sorted(obeying), board


@pytest.mark.parametrize("name", ["sat", "cpsat"])
def test_each_option_gives_another_model(name):
    specs = [name, *(spec for spec in model_specs("model", "sums") if spec.startswith(name))]
    sizes = {(stats.variables, stats.clauses) for stats in (effort(spec, CAGED) for spec in specs)}
    assert len(sizes) == len(specs) > 3


def test_a_seed_changes_the_search_and_repeats_it():
    first, second, again = (effort(f"sat:reuse=false,seed={seed}", HARD) for seed in (1, 2, 1))
    assert first.propagations == again.propagations != second.propagations
    assert first.clauses == second.clauses


def test_a_reused_solver_takes_a_seed():
    assert nonet.solve(P, backend="sat:seed=3") == S
    assert nonet.count_solutions("." * 16, backend="sat:seed=3") == 288


@pytest.mark.parametrize("backend", ["sat:reuse=false", "cpsat"])
def test_propagations_and_conflicts_are_counted(backend):
    stats = effort(backend, HARD)
    assert stats.propagations > stats.conflicts > 0


def test_a_plugin_registers_an_encoding_of_sums(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    register_sums("never", lambda formula, terms, total: formula.add([]))
    assert nonet.count_solutions(CAGED, backend="sat:sums=never") == 0
    with pytest.raises(BackendError, match="built-in"):
        register_sums("sets", print)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("sat:sums=abacus", "choose from sets, order, adder, bdd"),
        ("sat:seed=-1", "seed must be a whole number"),
        ("cpsat:model=dual", "choose from alldifferent, onehot, channelled"),
    ],
)
def test_a_bad_value_is_refused(spec, message):
    with pytest.raises(BackendError, match=message):
        get_backend(spec)

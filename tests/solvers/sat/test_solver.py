"""The PySAT wrapper, in this process and in a child, against each trap of the bundled solvers."""

from itertools import combinations

import pytest
from pysat.solvers import SolverNames

from nonet import BackendError, TimeLimit
from nonet.runtime.remote import Remote
from nonet.solvers import Deadline, Stats
from nonet.solvers.sat import Solver, solver, solver_names
from nonet.solvers.sat.bundled import SOLVERS

FOREVER = Deadline()


def pigeons(count, holes):
    seats = [[pigeon * holes + hole + 1 for hole in range(holes)] for pigeon in range(count)]
    return seats + [[-a, -b] for hole in zip(*seats, strict=True) for a, b in combinations(hole, 2)]


def test_no_bundled_solver_is_forgotten():
    aliases = [names for key, names in vars(SolverNames).items() if not key.startswith(("_", "cryptosat"))]
    assert [names for names in aliases if not set(names) & set(SOLVERS)] == []


@pytest.mark.parametrize("name", solver_names())
def test_assumptions_cores_and_later_clauses(name):
    with Solver(name) as sat:
        assert sat.solve(FOREVER) is True
        sat.extend([[1], [-2, -3], [4, 5]])
        assert sat.solve(FOREVER, [-1]) is False
        assert sat.solve(FOREVER, [4, 2, 3]) is False
        assert {2, 3} <= set(sat.core) <= {2, 3, 4}
        assert sat.solve(FOREVER, [2, -4]) is True
        sat.add([-5, 6])
        assert {1, 2, -3, -4, 5} <= set(sat.model)
        sat.add([])
        assert sat.solve(FOREVER) is False


@pytest.mark.parametrize("name", [name for name in solver_names() if SOLVERS[name].budget])
def test_a_spent_budget_is_no_verdict_and_does_not_linger(name):
    selector = 100
    with Solver(name, [[-selector, *clause] for clause in pigeons(8, 7)]) as sat:
        assert sat.solve(FOREVER, [selector], conflicts=1) in (
            (None,) if SOLVERS[name].punctual else (None, False)
        )
        assert sat.solve(FOREVER, [selector]) is False
        sat.extend([[101, 102], [-101]])  # New variables, after a solver may have made some of its own.
        assert sat.solve(FOREVER) is True
        assert {-selector, -101, 102} <= set(sat.model)


@pytest.mark.parametrize("name", solver_names())
def test_a_child_searches_to_the_end(name):
    with Solver(name, pigeons(7, 6), isolated=True) as sat:
        assert sat.solve(FOREVER) is False


def test_giving_up_unasked_is_never_taken_for_no_solution(monkeypatch):
    monkeypatch.setattr(Remote, "call", lambda *_: (None, [], 0, 0, 0))
    with Solver(isolated=True) as sat, pytest.raises(BackendError, match="without an answer"):
        sat.solve(FOREVER)


@pytest.mark.parametrize("isolated", [False, True])
def test_a_solver_works_again_after_running_out_of_time(isolated):
    selector = 1000
    with Solver("cadical195", [[-selector, *clause] for clause in pigeons(15, 14)], isolated=isolated) as sat:
        with pytest.raises(TimeLimit):
            sat.solve(Deadline(0.1), [selector])
        assert sat.solve(FOREVER, [-selector]) is True


def test_a_long_search_moves_to_a_child_with_all_its_clauses(monkeypatch):
    monkeypatch.setattr(solver, "_SAFE_CONFLICTS", [(1000, 20)])
    stats = Stats()
    clauses = pigeons(7, 6)
    with Solver("cadical195", clauses[1:]) as sat:
        assert sat.solve(FOREVER) is True
        sat.add(clauses[0])
        assert sat.solve(FOREVER, stats=stats) is False
        assert sat.isolated
    assert stats.conflicts > 40
    assert stats.search_seconds > 0


@pytest.mark.parametrize("isolated", [False, True])
def test_phases_steer_the_model(isolated):
    for phases in ([1, -2, 3], [-1, 2, -3]):
        with Solver("cadical195", [[1, 2, 3]], isolated=isolated) as sat:
            sat.set_phases(phases)
            assert sat.solve(FOREVER)
            assert sat.model == phases


@pytest.mark.parametrize("isolated", [False, True])
def test_a_proof_reaches_the_empty_clause(isolated):
    clauses = pigeons(5, 4)
    with Solver("cadical195", clauses, proof=True, isolated=isolated) as sat:
        assert sat.solve(FOREVER) is False
        steps = [list(map(int, line.split()))[:-1] for line in sat.proof() if not line.startswith("d")]
    assert [] in steps
    assert {abs(literal) for step in steps for literal in step} <= set(range(1, 21))


def test_what_a_solver_cannot_do_is_refused():
    with pytest.raises(BackendError, match="cannot write a proof"):
        Solver("kissat404", proof=True)
    with pytest.raises(BackendError, match="cannot limit its conflicts"):
        Solver("lingeling").solve(FOREVER, conflicts=10)
    with pytest.raises(BackendError, match="no proof"):
        Solver().proof()

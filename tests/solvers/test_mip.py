"""The rest is in the tests that every backend takes."""

import os

import psutil
import pytest
from rule_cases import CASES, Draw
from support import P, S, all_4x4_grids

import nonet
from nonet import BackendError, Board, TimeLimit, rules
from nonet.solvers import get_backend

EMPTY = Board(bytes(16))
TOP_ROW = Board([1, 2, 3, 4, *[0] * 12])


def test_each_linear_rule_matches_brute_force():
    grids, taken = [grid for grid in all_4x4_grids() if grid[:4] == (1, 2, 3, 4)], set()
    for name in CASES:
        draw = Draw(name, 4)
        rule, holds = CASES[name](draw)
        board = TOP_ROW.with_rules(rule)
        if reason := get_backend("mip").capabilities.refusal(board):
            assert type(rule).__name__ in reason
            continue
        taken.add(name)
        obeying = [grid for grid in grids if holds(dict(zip(draw.all, grid, strict=True)))]
        assert sorted(found.cells for found in nonet.iter_solutions(board, backend="mip")) == obeying, board
    assert taken >= {"AntiKnight", "Arrow", "Cage", "Odd", "Quadruple", "Renban", "Sum", "Thermo"}


@pytest.mark.parametrize("options", ["solver=scip", "solver=scip,reduce=false", "solver=highs,reduce=false"])
def test_each_solver_counts(options):
    assert nonet.solve(P, unique=True, backend=f"mip:{options}") == S
    assert nonet.count_solutions(TOP_ROW, backend=f"mip:{options}") == 12


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (
            rules.Skyscraper([(0, column) for column in range(4)], 2),
            "Skyscraper needs the primitive Automaton",
        ),
        (rules.Or([rules.Odd([(0, 0)]), rules.Odd([(0, 1)])]), "Or needs the primitive AnyOf"),
        (rules.ConnectedArea([(0, 0), (0, 1)], [1]), "ConnectedArea needs the primitive Connected"),
        (rules.ExtraCells([(9, 9)]), "ExtraCells needs cells outside the grid"),
        (rules.Sum([(0, 0), (0, 1)], 10**9 + 2, weights=[10**9, 1]), "Sum needs a weight above 10,000"),
    ],
)
def test_other_rules_are_refused_by_name(rule, reason):
    with pytest.raises(BackendError, match=reason):
        nonet.solve(EMPTY.with_rules(rule), backend="mip")


def test_a_timeout_leaves_no_new_process_and_the_next_search_works():
    assert nonet.count_solutions(TOP_ROW, backend="mip") == 12
    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(TimeLimit):
        nonet.count_solutions(Board(bytes(625)), limit=10**9, backend="mip", timeout=0.5)
    assert set(psutil.Process().children(recursive=True)) <= before
    assert nonet.count_solutions(TOP_ROW, backend="mip") == 12


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_does_not_share_the_solver():
    assert nonet.count_solutions(TOP_ROW, backend="mip") == 12
    if not (child := os.fork()):
        status = 1
        try:
            status = nonet.count_solutions(TOP_ROW, backend="mip", timeout=30)
        finally:
            os._exit(status)
    assert nonet.count_solutions(TOP_ROW, backend="mip", timeout=30) == 12
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 12

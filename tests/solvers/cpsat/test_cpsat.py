"""The `cpsat` backend: its options, and CP-SAT's traps around counting, time limits and Ctrl-C."""

import os
import random
import signal
import subprocess
import sys
import threading

import pytest
from ortools.sat.python.cp_model_helper import SatParameters
from support import P, S, wait_until_searching

import nonet
from nonet import BackendError, Board, TimeLimit
from nonet.generation import random_fill
from nonet.solvers import Deadline, Stats, checked, get_backend
from nonet.solvers.cpsat import run
from nonet.solvers.cpsat.parameters import CHOICES, RANGES
from nonet.solvers.registry import new_backend

EMPTY_4X4 = "." * 16


def endless():
    """A board far beyond what CP-SAT can finish during a test."""
    return random_fill(49, 0.53, seed=1)


def python(program):
    return subprocess.Popen(
        [sys.executable, "-c", "import nonet, nonet.generation\n" + program],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def random_options(chance):
    limits = {"max_number_of_conflicts", "max_deterministic_time", "num_workers"}
    options = {"workers": chance.choice([0, 1, 3]), "reduce": chance.choice(["true", "false"])}
    options |= {name: chance.choice(ends) for name, ends in RANGES.items() if name not in limits}
    for name in CHOICES:
        kind = type(getattr(SatParameters(), name))
        options[name] = chance.choice(["true", "false"] if kind is bool else list(kind.__members__))
    return ",".join(f"{key}={value}" for key, value in options.items() if chance.random() < 0.5)


@pytest.mark.parametrize(
    "options",
    ["workers=1", "workers=2", "workers=8,interleave_search=true", "reduce=false,reuse=false,seed=7"],
)
def test_every_solution_is_counted(options):
    assert nonet.count_solutions(EMPTY_4X4, backend=f"cpsat:{options}") == 288
    assert nonet.solve(P, backend=f"cpsat:{options}") == S


@pytest.mark.parametrize("seed", range(15))
def test_any_mix_of_parameters_counts_rightly(seed):
    spec = f"cpsat:{random_options(random.Random(seed))}"
    assert nonet.count_solutions("1" + "." * 15, backend=spec) == 72
    assert nonet.count_solutions("1" + "." * 15, backend=spec, limit=1) == 1


@pytest.mark.parametrize("reduce", ["true", "false"])
@pytest.mark.parametrize("box", [(2, 3), (3, 3), (1, 5)])
def test_the_same_solutions_as_backtracking(box, reduce):
    size, chance, counts = box[0] * box[1], random.Random(1), set()
    for seed in range(25):
        cells = random_fill(size, 0.5, seed=seed, box=box).cells
        marks = [
            None if digit or chance.random() < 0.9 else chance.sample(range(1, size + 1), 3)
            for digit in cells
        ]
        board = Board(cells, box=box, candidates=marks)
        expected = set(nonet.iter_solutions(board, backend="backtrack"))
        assert set(nonet.iter_solutions(board, backend=f"cpsat:reduce={reduce}")) == expected
        assert nonet.count_solutions(board, backend=f"cpsat:reduce={reduce}", limit=1) == bool(expected)
        counts.add(min(len(expected), 2))
    assert counts == {0, 1, 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("wokers=2", "unknown option 'wokers'"),
        ("workers=-1", "workers must be a whole number from 0 to 256"),
        ("workers=two", "not 'two'"),
        ("random_branches_ratio=nan", "must be a number from 0 to 1"),
        ("search_branching=best", "FIXED_SEARCH"),
        ("cp_model_presolve=1", "true, false"),
        ("reuse=maybe", "true, false"),
        ("max_time_in_seconds=1", "timeout"),
        ("keep_all_feasible_solutions_in_presolve=false", "not known to be safe"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(BackendError, match=message):
        nonet.solve(P, backend=f"cpsat:{options}")


@pytest.mark.parametrize("limit", [1, 1000])
def test_a_limit_of_its_own_is_neither_a_count_nor_a_timeout(limit):
    with pytest.raises(BackendError, match="stopped before"):
        nonet.count_solutions(endless(), limit=limit, backend="cpsat:max_number_of_conflicts=5")


def test_a_time_limit_does_not_outlive_its_search():
    with pytest.raises(TimeLimit):
        nonet.solve(endless(), backend="cpsat", timeout=0.3)
    assert nonet.count_solutions(EMPTY_4X4, backend="cpsat") == 288


def test_a_search_that_outlasts_its_quick_try_goes_on(monkeypatch):
    expected = nonet.solve("." * 81, backend="cpsat")
    monkeypatch.setattr(run, "_QUICK_SECONDS", 0)
    backend = new_backend("cpsat")
    assert nonet.solve("." * 81, backend=backend) == expected
    assert nonet.count_solutions(EMPTY_4X4, backend=backend) == 288  # The try's limit has not stuck.


def test_a_closed_listing_leaves_no_thread():
    before = set(threading.enumerate())
    listing = nonet.iter_solutions("." * 81, backend="cpsat")
    next(listing)
    (thread,) = set(threading.enumerate()) - before
    listing.close()
    thread.join(60)
    assert not thread.is_alive()


def test_the_log_goes_to_standard_error(capfd):
    nonet.solve(P, backend="cpsat:log_search_progress=true")
    printed = capfd.readouterr()
    assert "CP-SAT" in printed.err
    assert not printed.out


@pytest.mark.parametrize("limit", [1, 5])
def test_a_search_reports_its_cost(limit):
    stats = Stats()
    list(checked.solutions(get_backend("cpsat"), Board([0] * 81), limit, Deadline(), stats))
    assert (
        min(stats.encode_seconds, stats.search_seconds, stats.variables, stats.clauses, stats.decisions) > 0
    )


def test_python_exits_cleanly_in_the_middle_of_a_listing():
    process = python(
        "import sys\nlisting = nonet.iter_solutions('.' * 81, backend='cpsat')\nnext(listing)\n"
        "print('pandas' in sys.modules)"
    )
    assert process.communicate(timeout=120) == ("False\n", "")
    assert process.returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_works_again_and_again():
    program = f"""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
board = nonet.generation.random_fill(49, 0.53, seed=1)
nonet.solve("{P}", backend="cpsat")
for unique in (False, True):
    try:
        print("searching", flush=True)
        nonet.solve(board, unique=unique, backend="cpsat", timeout=100)
    except KeyboardInterrupt:
        pass
print(nonet.solve("{P}", backend="cpsat"))
"""
    with python(program) as process:
        for _ in range(2):
            assert process.stdout.readline() == "searching\n"
            wait_until_searching(process.pid)
            process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == f"{S}\n"
    assert process.returncode == 0

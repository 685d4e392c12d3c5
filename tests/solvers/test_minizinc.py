import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from rule_examples import examples
from support import P, all_4x4_grids, cmdline_of, wait_until

import nonet
from nonet import BackendError, Board, Deadline, ParseError, rules
from nonet.solvers import Stats, get_backend
from nonet.solvers.registry import new_backend

pytestmark = pytest.mark.skipif(not shutil.which("minizinc"), reason="needs the program minizinc")

GECODE = "minizinc:solver=gecode"
PIGEONS = Board(bytes(256), candidates=[range(1, 16)] * 16 + [None] * 240)
"""Gecode searches this for ages and prints nothing, so no broken pipe would end it."""


@pytest.mark.parametrize(("name", "shape"), [("Cage", 6), ("Skyscraper", 4), ("Thermo", "free")])
def test_it_finds_exactly_the_grids_that_obey(name, shape):
    board, _, obeying = examples(name, shape)[0]
    assert sorted(one.cells for one in nonet.iter_solutions(board, backend=GECODE)) == sorted(obeying)


def test_a_listing_goes_on_past_its_first_batch(monkeypatch):
    monkeypatch.setattr("nonet.solvers.minizinc._FIRST_BATCH", 100)
    found = nonet.iter_solutions(Board(bytes(16)), backend=GECODE)
    assert sorted(one.cells for one in found) == all_4x4_grids()


def test_a_solver_that_cannot_list_still_counts(monkeypatch):
    monkeypatch.setattr(backend := new_backend(GECODE), "_can_list", False)
    assert nonet.count_solutions(".....1..1.43.31.", backend=backend) == 2


def test_it_tells_its_effort():
    stats = Stats()
    assert len([*get_backend(GECODE).search(Board.parse(P[:72] + "." * 9), 1, Deadline(), stats)]) == 1
    assert min(stats.propagations, stats.decisions, stats.variables, stats.encode_seconds) > 0


def test_what_it_cannot_do_is_refused_by_name():
    with pytest.raises(BackendError, match=r"unknown solver 'mine.msc'; choose from .*gecode"):
        get_backend("minizinc:solver=mine.msc")
    with pytest.raises(BackendError, match="ConnectedArea"):
        nonet.solve(Board(bytes(16), rules=[rules.ConnectedArea([(0, 0), (0, 1)], [1])]), backend=GECODE)


def test_a_config_file_may_not_choose_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nonet.toml").write_text(f'backend = "{GECODE}"')
    with pytest.raises(ParseError, match="may not start a program"):
        nonet.solve(P)


def gecode_under(parent):
    def find():
        return [
            one for one in parent.children(recursive=True) if "fzn-gecode" in "".join(cmdline_of(one)[:1])
        ]

    return wait_until(find)[0]


def test_the_solver_ends_with_a_cancelled_search():
    deadline = Deadline(60)
    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(nonet.solve, PIGEONS, backend=GECODE, timeout=deadline)
        solver = gecode_under(psutil.Process())
        deadline.cancel()
        assert isinstance(search.exception(), nonet.Cancelled)
    wait_until(lambda: not cmdline_of(solver))


def test_the_solver_ends_when_we_are_killed():
    with subprocess.Popen(
        [sys.executable, "-m", "nonet", "solve", "--backend", GECODE, str(PIGEONS)]
    ) as command:
        solver = gecode_under(psutil.Process(command.pid))
        command.kill()
    wait_until(lambda: not cmdline_of(solver))

"""`--cores`: the same output, in order, from any number of processes."""

import json
from pathlib import Path

import pytest
from support import P, S, changed

import nonet as library
from nonet.runtime.processes import Processes

SMALL = "1234341221..43.."
PUZZLES = [SMALL, changed(S, 1, 1, "."), changed(S, 9, 9, "."), "1" * 81, SMALL, "1234", "." * 16]


@pytest.fixture
def sent(monkeypatch):
    """The entries that went to a child."""
    entries, submit = [], Processes.submit
    monkeypatch.setattr(Processes, "submit", lambda *call: entries.append(call[2]) or submit(*call))
    return entries


@pytest.mark.parametrize("command", [["rate"], ["steps", "--json", "-b", "sat"]])
def test_two_cores_give_what_one_does(nonet, sent, command):
    Path("list.txt").write_text("\n".join(PUZZLES))
    alone = nonet(*command, "list.txt", "--cores", "1")
    assert len(alone.lines) == len(PUZZLES) and not sent
    assert nonet(*command, "list.txt", "--cores", "2") == alone
    assert sent


def test_by_default_only_slow_work_is_spread(nonet, sent, monkeypatch):
    monkeypatch.setattr("nonet.cli.answering.spreading.thread_count", lambda _: 2)
    monkeypatch.setattr("nonet.cli.answering.spreading.perf_counter", lambda: 0)
    quick = nonet("steps", SMALL, SMALL, SMALL)
    assert not sent
    monkeypatch.setattr("nonet.cli.answering.spreading.perf_counter", iter(range(100)).__next__)
    assert nonet("steps", SMALL, SMALL, SMALL) == quick
    assert len(sent) == 2


def test_a_step_turns_into_the_json_of_the_command(nonet):
    [listed] = nonet("steps", P, "--json").objects
    assert json.loads(next(library.steps(P)).to_json()) == {"version": 1, **listed["steps"][0]}

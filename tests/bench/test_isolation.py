"""A backend that misbehaves costs one result, and one that lies fails the run."""

import os
import signal
import sys
from pathlib import Path

import pytest
from support import P, kill_servers

from nonet.bench.run.supervisor import Supervisor

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc, signals and memory limits")


def only_p(status):
    return ["solved"] * 3 + [status] + ["solved"] * 3


def statuses(results):
    return [result["status"] for result in sorted(results, key=lambda result: result["case"])]


def the_hung_processes_are_gone():
    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    return not any(map(is_running, Path("pids").read_text().split()))


@pytest.mark.parametrize(
    ("fault", "status", "shown"),
    [
        ("abort", "failed", "signal 6 (Aborted); it last said 'assertion failed in my solver'"),
        ("hog", "failed", "out of memory"),
        ("throw", "failed", r"RuntimeError: <b>oops</b>\x1b[2J"),
        ("give_up", "timeout", "6 1 0"),
        ("chatter", "solved", "7 0 0"),
    ],
)
def test_a_fault_costs_one_result(compare, puzzles, faulty, saved, fault, status, shown):
    run = compare(puzzles, *faulty(f"fault={fault}"), "--memory", 1000, "--out", "run.jsonl")
    assert statuses(saved()) == only_p(status)
    assert shown in run.words
    assert "noise" not in run.out + run.err


def test_a_worker_that_dies_between_turns_costs_no_result(compare, puzzles, saved, monkeypatch):
    def turn(supervisor, numbers, core, honest=Supervisor.turn):
        if 3 in numbers:
            kill_servers()
        return honest(supervisor, numbers, core)

    monkeypatch.setattr(Supervisor, "turn", turn)
    compare(puzzles, "-b", "backtrack", "--out", "run.jsonl")
    assert statuses(saved()) == ["solved"] * 7


def test_a_hang_is_killed_with_the_programs_it_started(
    compare, puzzles, faulty, saved, eventually, monkeypatch
):
    now = 0

    def clock():
        """It moves only during the hang, so no other puzzle can be late."""
        nonlocal now
        if Path("pids").exists() and not the_hung_processes_are_gone():
            now += 3600
        return now

    monkeypatch.setattr("nonet.bench.run.supervisor.monotonic", clock)
    run = compare(puzzles, *faulty("fault=hang"), "--timeout", 100, "--out", "run.jsonl")
    assert statuses(saved()) == only_p("timeout")
    assert "puzzles.txt, line 4: the worker ignored its deadline" in run.words
    eventually(the_hung_processes_are_gone)


def test_a_right_answer_that_comes_late_is_a_timeout(compare, faulty, saved):
    Path("p.txt").write_text(P)
    compare("p.txt", *faulty("fault=dawdle"), "--timeout", 0.05, "--out", "run.jsonl")
    assert statuses(saved()) == ["timeout"]


def test_a_backend_that_dies_even_in_the_warm_up_still_gets_each_puzzle(compare, puzzles, faulty, saved):
    run = compare(puzzles, "--sample", 2, *faulty("fault=abort,always=yes"), "--out", "run.jsonl")
    assert statuses(saved()) == ["failed", "failed"]
    assert "Nothing was solved" in run.words


def test_a_worker_that_cannot_start_fails_its_job_with_the_reason(compare, puzzles, saved):
    Path("once.py").write_text("import os\nos.mkdir('only-once')\n")
    run = compare(puzzles, "--plugin", "once.py", "-b", "backtrack", "--out", "run.jsonl")
    assert statuses(saved()) == ["failed"] * 7
    assert "at start-up" in run.words and "FileExistsError" in run.words


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_stopping_a_run_leaves_no_process_behind(start, puzzles, faulty, eventually, sent, code):
    process = start(
        "compare", puzzles, *faulty("fault=hang"), "--timeout", 200, env=os.environ | {"TMPDIR": "."}
    )
    eventually(Path("pids").exists)
    process.send_signal(sent)
    assert process.wait(30) == code
    assert "Traceback" not in process.stderr.read()
    eventually(the_hung_processes_are_gone)


@pytest.mark.parametrize(
    ("fault", "flags", "reason"),
    [
        ("relabel", [], "r1c2 is 7, but 3 was given"),
        ("relabel", ["--mode", "throughput"], "r1c2 is 7, but 3 was given"),
        ("gibberish", [], "r1c1 holds x"),
        ("stutter", ["--task", "unique"], "the same solution twice"),
    ],
)
def test_a_wrong_answer_fails_the_run(compare, puzzles, faulty, fault, flags, reason):
    run = compare(puzzles, *faulty(f"fault={fault}"), *flags, status=3)
    assert "WRONG ANSWER" in run.words and "No verdict" in run.words
    assert reason in run.err and P in run.err


def test_a_disagreement_fails_the_run_and_its_later_reports(compare, puzzles, faulty):
    run = compare(puzzles, *faulty("fault=deny"), "-b", "backtrack", "--out", "run.jsonl", status=3)
    claim = "DISAGREEMENT on puzzles.txt, line 4: solutions found: 0 by faulty:fault=deny; 1 by backtrack"
    assert claim in run.words
    assert "No verdict" in run.words
    assert "DISAGREEMENT" in compare("--report", "run.jsonl", "--markdown", "-", status=3).out


def test_denying_a_generated_puzzle_is_wrong_even_with_no_rival(compare, faulty):
    run = compare("--family", "4x4:count=1", *faulty("fault=deny,always=yes"), status=3)
    assert "found no solution, and there is one" in run.words


def test_a_plugin_that_raises_is_shown_as_failed_with_its_traceback(compare, puzzles, faulty):
    run = compare(puzzles, *faulty("fault=throw,always=yes"))
    assert "0 0 7 failed failed failed" in run.words and ">10s" not in run.words
    assert "Traceback" in run.words and "in throw raise RuntimeError" in run.words

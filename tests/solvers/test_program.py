import json
import shlex
import shutil
import sys
import time

import psutil
import pytest
from support import P, S, changed, run_nonet

import nonet
from nonet import BackendError, Board, TimeLimit, Unsolvable
from nonet.rules import Odd
from nonet.solvers import Deadline, Stats, get_backend

QQWING = "program:command=qqwing --solve --one-line"
NO_SOLUTION, TWO_SOLUTIONS = changed(P, 1, 3, "1"), changed(P, 3, 8, ".")
needs_qqwing = pytest.mark.skipif(not shutil.which("qqwing"), reason="qqwing is not on the PATH")


@pytest.fixture
def program(tmp_path):
    def spec(source, *arguments):
        (tmp_path / "my solver.py").write_text(f"import os, sys, time\nS = {S!r}\n{source}\n")
        words = [sys.executable, "-S", str(tmp_path / "my solver.py"), *arguments]
        return "program:command=" + shlex.join(words)

    return spec


@needs_qqwing
def test_qqwing_solves_one_puzzle_or_many():
    assert nonet.solve(P, backend=QQWING) == S
    puzzles = [nonet.generate(seed=seed) for seed in range(5)] * 200
    answers = nonet.solve_many(puzzles, limit=1, backend=QQWING)
    assert answers.solutions.tolist() == nonet.solve_many(puzzles).solutions.tolist()


def test_a_batch_is_timed_before_the_program_starts(program, counting_clock, monkeypatch):
    spec = program("")
    monkeypatch.setattr(get_backend(spec), "search_many", None)
    with pytest.raises(TimeLimit):
        nonet.solve_many([P] * 2000, limit=1, backend=spec, timeout=0.006)


@needs_qqwing
def test_no_solution_is_believed_only_in_the_words_given():
    with pytest.raises(BackendError, match=r"printed 'Puzzle has no solution\.' .* unsolvable=TEXT"):
        nonet.solve(NO_SOLUTION, backend=QQWING)
    spec = QQWING + ",unsolvable=no solution"
    with pytest.raises(Unsolvable):
        nonet.solve(NO_SOLUTION, backend=spec)
    counts = nonet.solve_many([P, NO_SOLUTION, "5" * 81, TWO_SOLUTIONS], limit=1, backend=spec).counts
    assert counts.tolist() == [1, 0, 0, 1]


@needs_qqwing
def test_the_command_blames_the_right_line_and_claims_no_uniqueness():
    done = run_nonet("solve", "--json", "--backend", QQWING, stdin=f"{P}\n{NO_SOLUTION}\n{TWO_SOLUTIONS}\n")
    replies = list(map(json.loads, done.stdout.splitlines()))
    assert [bool(reply.get("solution")) for reply in replies] == [True, False, True]
    assert not any(reply.get("unique") for reply in replies) and done.returncode == 3
    assert "cannot take --unique" in run_nonet("solve", "--unique", "--backend", QQWING, P).stderr


@pytest.mark.parametrize(
    ("question", "complaint"),
    [
        (lambda spec: nonet.count_solutions(P, backend=spec), "cannot count"),
        (lambda spec: nonet.solve(P, unique=True, backend=spec), "cannot count"),
        (lambda spec: nonet.solve_many([P, P], backend=spec), "cannot count"),
        (lambda spec: list(nonet.iter_solutions(P, backend=spec)), "cannot count"),
        (lambda spec: nonet.true_candidates(TWO_SOLUTIONS, backend=spec), "cannot"),
        (lambda spec: nonet.minimize(P, backend=spec), "cannot"),
        (lambda spec: nonet.solve("." * 16, backend=spec), "only 9x9 boards"),
        (lambda spec: nonet.solve(Board.parse(P).with_rules(Odd([(0, 2)])), backend=spec), "the rule Odd"),
        (
            lambda spec: nonet.solve(Board([0] * 81, candidates=[{1}] + [None] * 80), backend=spec),
            "pencilmarks",
        ),
    ],
)
def test_what_a_line_cannot_tell_is_refused(program, question, complaint):
    with pytest.raises(BackendError, match=complaint):
        question(program("print(S)"))


def test_arguments_reach_the_program_as_written_and_its_answer_may_follow_the_puzzle(program):
    source = """
assert sys.argv[1:] == ["$HOME", "; echo", "*", "a,b"], sys.argv
print(f"\\n{input()}:1:{S} 12us\\r")
"""
    assert nonet.solve(P, backend=program(source, "$HOME", "; echo", "*", "a,b")) == S


def test_another_box_and_alphabet(program):
    spec = (
        program("assert input() == '-----a--a-dc-ca-'; print('bdcacabdabdcdcab')") + ",box=2x2,symbols=-abcd"
    )
    assert nonet.solve(".....1..1.43.31.", backend=spec) == "2431312412434312"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("pass", "printed 0 for 1$"),
        ("print('solving'); print(S)", "printed 2 for 1; the first is 'solving'"),
        ("print(input())", "no complete grid"),
        ("print(S + '1')", "no complete grid"),
        ("print('\\x1b[2J' * 500)", r"printed '\\x1b.{,200}\.\.\.' for"),
        ("print(S[::-1])", "wrong answer"),
        ("print(S); sys.exit('no licence')", "exited with status 1; it last said 'no licence'"),
        ("while True: print(S)", "far more than one answer a line"),
    ],
)
def test_anything_but_an_answer_is_an_error(program, source, complaint):
    with pytest.raises(BackendError, match=complaint):
        nonet.solve(P, backend=program(source))


@pytest.mark.parametrize("source", ["time.sleep(60)", "sys.stdin.buffer.raw.read(1); time.sleep(60)"])
def test_a_timeout_leaves_nothing_running(program, source):
    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(TimeLimit):
        nonet.solve_many([P] * 1000, limit=1, backend=program(source), timeout=0.2)
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows when a program starts to read")
def test_a_batch_starts_the_program_once_and_its_start_up_is_kept_apart(program, tmp_path):
    source = "open(sys.argv[1], 'x'); time.sleep(0.2)\nfor line in sys.stdin: print(S)\ntime.sleep(0.05)"
    backend, stats, started = (
        get_backend(program(source, str(tmp_path / "ran"))),
        Stats(),
        time.perf_counter(),
    )
    assert len(backend.search_many([Board.parse(P)] * 2000, 1, Deadline(), stats)) == 2000
    assert stats.launch_seconds >= 0.2 and stats.search_seconds >= 0.05
    assert stats.launch_seconds + stats.search_seconds <= time.perf_counter() - started


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("", "name a program"),
        ("command=no-such-solver", "cannot find a program called 'no-such-solver'"),
        ("command='unclosed", "quotation"),
        ("command={},box=9", "box must be ROWSxCOLUMNS"),
        ("command={},box=6x6", "at most 35 cells"),
        ("command={},symbols=123456789", "10 different ASCII characters"),
    ],
)
def test_bad_options(options, complaint):
    with pytest.raises(BackendError, match=complaint):
        get_backend("program:" + options.format(shlex.quote(sys.executable)))


def test_a_config_file_may_not_start_a_program(tmp_path):
    (tmp_path / "nonet.toml").write_text(f'backend = "{QQWING}"')
    assert "may not start a program" in run_nonet("solve", P, cwd=tmp_path).stderr

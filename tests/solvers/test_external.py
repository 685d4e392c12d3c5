import shlex
import shutil
import sys
import tempfile

import pytest
from support import P, S, changed

import nonet
from nonet import BackendError, Board, TimeLimit
from nonet.rules import Odd

TWO_SOLUTIONS = ".....1..1.43.31."
needs_cadical = pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is not on the PATH")


@pytest.fixture(autouse=True)
def leaves_no_files(tmp_path, monkeypatch):
    scratch = tmp_path / "scratch folder"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not list(scratch.iterdir())


@pytest.fixture
def program(tmp_path):
    def spec(source, *arguments):
        (tmp_path / "my solver.py").write_text(f"import os, sys, time\n{source}\n")
        return "external:command=" + shlex.join([sys.executable, str(tmp_path / "my solver.py"), *arguments])

    return spec


@needs_cadical
@pytest.mark.parametrize("options", ["", " -q --seed=3,encoding=triad,amo=ladder,reduce=false"])
def test_cadical_solves_refutes_and_counts(options):
    spec = f"external:command=cadical{options}"
    assert nonet.solve(P, backend=spec, unique=True) == S
    assert nonet.count_solutions(changed(P, 1, 3, "1"), backend=spec) == 0
    assert nonet.count_solutions(changed(P, 3, 8, "."), backend=spec) == 2
    assert nonet.count_solutions(Board.parse(TWO_SOLUTIONS).with_rules(Odd([(0, 0)])), backend=spec) == 1


def test_arguments_reach_the_program_as_written(program):
    source = """
assert sys.argv[2:] == ["$HOME", "; echo", "*", "#x"], sys.argv
from pysat.formula import CNF
from pysat.solvers import Solver
solver = Solver(bootstrap_with=CNF(from_file=sys.argv[1].removeprefix("--in=")))
if solver.solve():
    print("c hello", "s SATISFIABLE", *(f"v {literal}" for literal in [*solver.get_model(), 0]), sep="\\n")
else:
    print("s UNSATISFIABLE")
"""
    spec = program(source, "--in={cnf}", "$HOME", "; echo", "*", "#x")
    assert nonet.count_solutions(TWO_SOLUTIONS, backend=spec) == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "exited with status 0 with no 's SATISFIABLE'"),
        ("sys.exit(20)", "exited with status 20 with no"),
        ("print('s UNKNOWN')", "with no 's SATISFIABLE'"),
        ("sys.exit('bad \\x1b[31m flag')", r"status 1 .* it last said 'bad \\x1b\[31m flag'"),
        ("print('s UNSATISFIABLE'); sys.exit(10)", "status 10 after 's UNSATISFIABLE'"),
        ("print('s UNSATISFIABLE', flush=True); os.kill(os.getpid(), 9)", "ended by signal 9"),
        ("print('s SATISFIABLE\\ns UNSATISFIABLE')", "line 2: a second verdict"),
        ("print('s SATISFIABLE')", "printed no model"),
        ("print('s SATISFIABLE\\nv 1 x 0')", "line 2: expected a literal, found 'x'"),
        ("print('s SATISFIABLE\\nv 1 3 5 7 99999999999999999999 0')", "gave a wrong answer"),
        ("print('s SATISFIABLE\\nv 1 4 6 7 0')", "the same solution twice"),
    ],
)
def test_a_faulty_program_is_never_believed(program, source, message):
    with pytest.raises(BackendError, match=message):
        nonet.count_solutions(TWO_SOLUTIONS, backend=program(source))


def test_a_slow_program_runs_out_of_time(program):
    with pytest.raises(TimeLimit):
        nonet.solve(P, backend=program("time.sleep(600)"), timeout=0.1)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("external", "name a program"),
        ("external:command=no-such-solver", "cannot find a program called 'no-such-solver'"),
        ("external:command='open", "No closing quotation"),
    ],
)
def test_a_bad_command_is_refused(spec, message):
    with pytest.raises(BackendError, match=message):
        nonet.solve(P, backend=spec)


def test_a_file_that_is_no_program_is_a_backend_error(tmp_path):
    path = tmp_path / "solver"
    path.write_text("words\n")
    path.chmod(0o755)
    with pytest.raises(BackendError, match="could not be run"):
        nonet.solve(P, backend=f"external:command={shlex.quote(str(path))}")

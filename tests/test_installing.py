"""An install that lacks something works, and says what it lacks and how to get it."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import P, S

ROOT = Path(__file__).parent.parent
NO_CPP = 'sys.modules["nonet.native._classic9"] = sys.modules["nonet.native._engine"] = None'


def python(*lines, stdin=""):
    program = "\n".join(["import sys", *lines])
    return subprocess.run([sys.executable, "-c", program], input=stdin, capture_output=True, text=True)


def command(prelude, *arguments, stdin=""):
    return python(prelude, "from nonet.cli import main", f"sys.exit(main({arguments!r}))", stdin=stdin)


@pytest.mark.parametrize(("minor", "reason"), [(14, "pip install ."), (15, "no build for Python 3.15")])
def test_backends_says_why_cpsat_is_missing(minor, reason):
    prelude = f"""
import nonet.solvers.unavailable as module, types
module.sys = types.SimpleNamespace(version_info=(3, {minor}, 0))
sys.modules["ortools"] = None"""
    rows = {
        row["name"]: row
        for row in map(json.loads, command(prelude, "backends", "--json").stdout.splitlines())
    }
    assert rows["auto"]["available"] and rows["sat"]["available"] and not rows["cpsat"]["available"]
    assert reason in rows["cpsat"]["reason"]


def test_auto_does_without_the_lp_solver():
    ended = python(
        'sys.modules["ortools"] = None',
        NO_CPP,
        "import nonet, nonet.solvers.auto.portfolio as portfolio",
        "portfolio._CONFLICTS_BEFORE_THE_LP = 0",
        "marks = [[1, 2], [1, 2]] + [None] * 79",
        "print(nonet.count_solutions(nonet.Board([0] * 81, candidates=marks), limit=3))",
        'print("nonet.solvers.auto.relaxation" in sys.modules)',
    )
    assert (ended.stdout, ended.stderr) == ("3\nTrue\n", "")


@pytest.mark.parametrize(("puzzles", "notes"), [(3, 0), (300, 1)])
def test_a_bulk_command_without_cpp_says_so_once(puzzles, notes):
    ended = command(NO_CPP, "solve", stdin=f"{P}\n" * puzzles)
    assert (ended.returncode, ended.stdout) == (0, f"{S}\n" * puzzles)
    assert len(ended.stderr.splitlines()) == ended.stderr.count("C++ kernel was not built") == notes


def test_the_library_without_cpp_says_so_once():
    ended = python(
        NO_CPP,
        "import nonet, warnings",
        'warnings.simplefilter("always")',
        f"nonet.solve_many([{P!r}] * 100); nonet.check_many([{S!r}] * 100, [{P!r}] * 100)",
    )
    assert ended.stderr.count("NonetWarning: bulk jobs") == 1


@pytest.mark.parametrize(
    "error",
    ['RuntimeError("can\'t start new thread")', 'ImportError("x.so: failed to map segment")', "MemoryError"],
)
def test_running_out_of_memory_is_named(error):
    prelude = f"import nonet.cli.commands.solve as solve\ndef run(args): raise {error}\nsolve.run = run"
    ended = command(prelude, "solve", P)
    assert ended.returncode == 3
    assert re.fullmatch(r"nonet: out of memory.*\n", ended.stderr)


def test_install_commands_work_in_a_clone():
    """The name `nonet` on a package index may be anybody's."""
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("src/**/*.py")]:
        text = path.read_text(encoding="utf-8")
        assert not re.search(r"pip install\W+nonet", text), path
        assert {*",".join(re.findall(r'"\.\[([a-z,]+)\]"', text)).split(",")} <= {"", *extras}, path

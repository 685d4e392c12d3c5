import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import P, S, wait_until

from nonet import encodings, solvers
from nonet.cli import main

FAULTY = str(Path(__file__).with_name("faulty.py"))


@pytest.fixture(autouse=True)
def scratch_folder_and_registries(tmp_path, monkeypatch):
    """Plugins must not leak into other tests."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(solvers.registry, "_registered", {})
    monkeypatch.setattr(encodings.registry, "_registered", {})
    yield
    solvers.get_backend.cache_clear()


@pytest.fixture
def puzzles():
    """A file of seven puzzles with one solution each. The fourth is P, which upsets the faulty backend."""
    others = [S[:blank] + "." + S[blank + 1 :] for blank in range(6)]
    Path("puzzles.txt").write_text("\n".join([*others[:3], P, *others[3:]]) + "\n")
    return "puzzles.txt"


@pytest.fixture
def faulty():
    """The flags that enter the faulty backend with some options."""
    return lambda options: ["--plugin", FAULTY, "-b", f"faulty:{options}"]


@pytest.fixture
def saved():
    """The lines of one type in a results file."""

    def lines(path="run.jsonl", kind="result"):
        everything = map(json.loads, Path(path).read_text().splitlines())
        return [line for line in everything if line["type"] == kind]

    return lines


@pytest.fixture
def compare(capsys):
    """Run `nonet compare` in this process, and expect an exit status."""

    def run(*arguments, status=0):
        code = main(["compare", *map(str, arguments)])
        out, err = capsys.readouterr()
        assert code == status, out + err
        return SimpleNamespace(out=out, err=err, words=" ".join(out.split()))

    return run


@pytest.fixture
def start():
    """Start `nonet` with some arguments, and make sure that it ends with the test."""
    started = []

    def popen(*arguments, **options):
        command = [sys.executable, "-m", "nonet", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **pipes, **options))
        return started[-1]

    yield popen
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def eventually():
    return wait_until

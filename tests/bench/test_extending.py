"""The examples of docs/extending.md, plugged in each of the three ways."""

import os
import re
import runpy
import shutil
from pathlib import Path

import pytest
from support import P, S, all_4x4_grids, run_nonet

import nonet

ROOT = Path(__file__).parents[2]
BACKEND, ENCODING = ROOT / "examples" / "own_backend.py", ROOT / "examples" / "own_encoding.py"


@pytest.mark.parametrize(
    ("example", "spec"),
    [(BACKEND, "cover"), (BACKEND, "cover:order=falling"), (ENCODING, "sat:encoding=mirrored,amo=ladder")],
)
def test_by_one_call(example, spec):
    with pytest.raises(nonet.BackendError, match="unknown"):
        nonet.solve(P, backend=spec)
    runpy.run_path(str(example))
    assert nonet.solve(P, unique=True, backend=spec) == S
    assert {board.cells for board in nonet.iter_solutions("." * 16, backend=spec)} == set(all_4x4_grids())


def test_as_plugins_of_a_sweep(compare, puzzles, saved):
    plugins = ["--plugin", BACKEND, "--plugin", ENCODING]
    compare(puzzles, *plugins, "-b", "cover", "-b", "sat:encoding=*", "--sample", 1, "--out", "run.jsonl")
    assert {"cover", "sat:encoding=mirrored"} < {result["backend"] for result in saved()}
    assert {result["status"] for result in saved()} == {"solved"}


def test_by_the_entry_points_of_an_installed_package(puzzles, saved):
    manual = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    declared = re.findall(r'\[project.entry-points."(.*)"\]\n(\w+) = "(.*)"', manual)
    metadata = Path("site/mine-1.dist-info")
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("".join("[{}]\n{} = {}\n".format(*one) for one in declared))
    for example in BACKEND, ENCODING:
        shutil.copy(example, "site")
    path = os.pathsep.join(filter(None, ["site", os.environ.get("PYTHONPATH")]))
    flags = ["-b", "cover", "-b", "sat:encoding=mirrored", "--out", "run.jsonl"]
    done = run_nonet("compare", puzzles, *flags, env=os.environ | {"PYTHONPATH": path})
    assert done.returncode == 0, done.stderr
    assert [result["status"] for result in saved()] == ["solved"] * 14


def test_the_code_in_the_manual_runs():
    manual = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(blocks) >= 2
    for block in blocks:
        exec(block, {})


def test_as_plugins_of_solve_and_encode():
    assert run_nonet("solve", "--plugin", BACKEND, "-b", "cover", P).stdout == S + "\n"
    written = run_nonet("encode", "--plugin", ENCODING, "--encoding", "mirrored", "--full", P)
    assert written.returncode == 0 and "\np cnf " in written.stdout


def test_a_plugin_can_take_a_batch_whole(compare, puzzles, saved):
    Path("batched.py").write_text("""
from nonet.solvers import register_backend
from nonet.solvers.backtrack import BacktrackBackend

class Batched(BacktrackBackend):
    def search_many(self, boards, limit, deadline, stats):
        stats.conflicts = len(boards)
        return [self.search(board, limit, deadline, stats) for board in boards]

register_backend("batched", Batched)
""")
    compare(puzzles, "--plugin", "batched.py", "-b", "batched", "--mode", "throughput", "--out", "run.jsonl")
    assert [(result["conflicts"], result["counts"]) for result in saved()] == [(7, [1] * 7)]

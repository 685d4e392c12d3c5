"""Sweeps and bulk solving on a real Dask scheduler, with worker processes on loopback."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import P, S, changed, run_nonet

from nonet.cli import main

pytest.importorskip("distributed")


class Nodes(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.workers = folder, {}
        self.scheduler = None

    def have_a_scheduler(self):
        if self.scheduler is None:
            self.scheduler = self.launch()
            self.address = self.scheduler.stdout.readline().strip()
            assert self.address.startswith("tcp://127.0.0.1:")

    def launch(self, *arguments):
        command = [sys.executable, Path(__file__).with_name("dask_node.py"), *arguments]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        environment = os.environ | {"TMPDIR": str(self.folder)}
        return self.enter_context(subprocess.Popen(command, **pipes, text=True, env=environment))

    def have_two_workers(self):
        added = [self.launch(self.address) for _ in range(2 - len(self.workers))]
        for worker in added:
            assert worker.stdout.readline().startswith("tcp://127.0.0.1:")
            self.workers[worker.pid] = worker

    def kill_worker(self, pid):
        self.workers.pop(pid).kill()

    def kill_scheduler(self):
        self.scheduler.kill()
        self.scheduler, self.workers = None, {}


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    with Nodes(tmp_path_factory.mktemp("dask")) as nodes:
        yield nodes


@pytest.fixture
def cluster(nodes):
    """Whatever an earlier test killed is replaced, so the tests can run in any order."""
    nodes.have_a_scheduler()
    nodes.have_two_workers()
    return nodes


@pytest.mark.parametrize("command", ["rate", "steps"])
def test_a_list_gets_the_same_lines_on_a_cluster(cluster, puzzles, command, capsys):
    outputs = []
    for where in (["--cores", "1"], ["--scheduler", cluster.address]):
        assert main([command, puzzles, "1234341221..43..", "1" * 81, *where]) == 1
        outputs.append(capsys.readouterr())
    assert outputs[0] == outputs[1] and outputs[0].out.count("\n") == 9


def test_a_data_set_has_the_same_rows_on_a_cluster(cluster):
    for name, where in ("here.csv", ["--cores", "1"]), ("there.csv", ["--scheduler", cluster.address]):
        assert main(["generate", "-n", "250", "--seed", "1", "--dataset", name, *where]) == 0
    assert Path("here.csv").read_text() == Path("there.csv").read_text()


def test_a_sweep_survives_a_killed_worker(cluster, start, compare, puzzles, faulty, saved, eventually):
    gated = faulty(f"fault=gate,folder={Path.cwd()}")
    flags = [
        puzzles,
        "--family",
        "4x4:count=4",
        *gated,
        "-b",
        "backtrack",
        "--task",
        "count",
        "--timeout",
        100,
    ]
    process = start("compare", *flags, "--scheduler", cluster.address, "--out", "cluster.jsonl")
    [waiting] = eventually(lambda: list(Path().glob("waiting-*")))
    cluster.kill_worker(int(waiting.name.removeprefix("waiting-")))
    eventually(lambda: len(list(Path().glob("waiting-*"))) == 2)
    Path("open").touch()
    assert (process.communicate(timeout=100)[1], process.returncode) == ("", 0)

    def findings(path):
        return sorted(
            [one[key] for key in ("set", "case", "backend", "status", "counts")] for one in saved(path)
        )

    compare(*flags, "--out", "local.jsonl")
    assert findings("cluster.jsonl") == findings("local.jsonl") and len(saved("local.jsonl")) == 22
    assert {result["host"] for result in saved("cluster.jsonl")} == {socket.gethostname()}
    assert [host["workers"] for host in saved("cluster.jsonl", "host")] == [2]


def test_a_long_job_is_handed_in_and_out_in_slices(cluster, compare, puzzles, faulty, saved, monkeypatch):
    monkeypatch.setattr("nonet.bench.run.runner._SLICE_SECONDS", 0)
    compare(puzzles, *faulty("fault=abort"), "--scheduler", cluster.address, "--out", "run.jsonl")
    assert sorted((one["case"], one["status"] == "solved") for one in saved()) == [
        (n, n != 3) for n in range(7)
    ]


def test_bulk_solve_survives_a_killed_worker(cluster, start):
    lines = "".join(
        f"{line}\n" for line in [P, changed(P, 1, 3, "1"), "nonsense", changed(P, 3, 8, "."), S] * 40
    )
    process = start("solve", "-b", "backtrack", "--scheduler", cluster.address, stdin=subprocess.PIPE)
    process.stdin.write(lines)
    process.stdin.flush()
    first = process.stdout.readline()  # This arrives although the input has not ended.
    cluster.kill_worker(next(iter(cluster.workers)))
    process.stdin.write(lines)
    process.stdin.close()
    local = run_nonet("solve", "-b", "backtrack", stdin=lines * 2)
    assert (first + process.stdout.read(), process.wait(100)) == (local.stdout, local.returncode)
    assert local.stdout.count("\n") == 400


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_leaves_a_cluster_quietly(cluster, start, puzzles, faulty, eventually):
    gated = faulty(f"fault=gate,folder={Path.cwd()}")
    process = start("compare", puzzles, *gated, "--timeout", 100, "--scheduler", cluster.address)
    eventually(lambda: list(Path().glob("waiting-*")))
    process.send_signal(signal.SIGINT)
    ending = process.communicate(timeout=100)[1], process.returncode
    Path("open").touch()
    assert ending == ("nonet: interrupted\n", 130)


def test_losing_the_scheduler_is_one_clear_error(cluster, start, puzzles, faulty, eventually):
    gated = faulty(f"fault=gate,folder={Path.cwd()}")
    process = start("compare", puzzles, *gated, "--timeout", 100, "--scheduler", cluster.address)
    eventually(lambda: list(Path().glob("waiting-*")))
    cluster.kill_scheduler()
    error = process.communicate(timeout=100)[1]
    assert process.returncode == 3
    assert error.startswith(f"nonet: scheduler {cluster.address}: connection lost") and error.count("\n") == 1


@pytest.mark.parametrize("address", ["", "smoke://127.0.0.1:1", "127.0.0.1:port"])
def test_a_malformed_address_is_refused(compare, puzzles, address):
    error = compare(puzzles, "-b", "backtrack", "--scheduler", address, status=3).err
    assert "scheduler" in error and error.count("\n") == 1


def test_without_dask_the_extra_is_named(compare, puzzles, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "the 'cluster' extra" in compare(puzzles, "-b", "backtrack", "--scheduler", "x", status=3).err

"""Whichever way a search ends, Python exits cleanly and nothing is left running."""

import os
import subprocess
import sys
import threading

import psutil
import pytest
from support import P, all_4x4_grids, available_backends, kill_servers

import nonet
from nonet import BackendError, Board, TimeLimit

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)


def leftovers():
    me = psutil.Process()
    return set(me.children(recursive=True)), set(threading.enumerate()), me.num_fds()


@pytest.mark.parametrize("backend", available_backends())
def test_python_exits_cleanly_while_daemon_threads_search(backend):
    ended = python(f"""
import sys, threading, time, nonet

class SlowToGo:  # Keeps the shutdown going until the threads want the GIL.
    def __del__(self, sleep=time.sleep):
        sleep(0.1)

def forever(work):
    while True:
        work()

nonet.solve({P!r}, backend={backend!r})
batch = ["." * (81 if {backend!r} == "native" else 36)] * 500
nonet.solve_many(batch[:2], backend={backend!r})
sys.modules["slow_to_go"] = SlowToGo()
for work in (
    lambda: nonet.solve("." * 81, backend={backend!r}, timeout=100),
    lambda: nonet.count_solutions("." * 81, limit=10**15, backend={backend!r}),
    lambda: nonet.solve_many(batch, limit=10**15, threads=2, backend={backend!r}),
):
    threading.Thread(target=forever, args=[work], daemon=True).start()
time.sleep(0.1)
""")
    assert (ended.returncode, ended.stderr) == (0, "")


@posix_only
@pytest.mark.parametrize("side", [25, 49])
def test_nothing_of_cpsat_runs_after_a_timeout(side):
    before = leftovers()
    with pytest.raises(TimeLimit):
        nonet.count_solutions(Board(bytes(side * side)), limit=10**9, backend="cpsat", timeout=0.3)
    assert leftovers() == before


@posix_only
def test_cpsat_gives_the_same_answers_from_a_child(monkeypatch):
    board = Board(bytes(16), rules=[nonet.rules.Thermo([(0, 0), (0, 1), (1, 1)])])
    expected = list(nonet.iter_solutions(board, backend="cpsat"))
    before = leftovers()
    monkeypatch.setattr("nonet.solvers.cpsat.run._HEAVIEST_IN_PROCESS", 0)
    listing = nonet.iter_solutions(board, backend="cpsat")
    first = next(listing)
    assert leftovers()[0] - before[0]
    assert [first, *listing] == expected
    assert leftovers() == before


@pytest.mark.parametrize("backend", ["mip", "sat:solver=lingeling", "cpsat"])
def test_a_child_that_dies_while_idle_is_replaced(backend, monkeypatch):
    if backend == "cpsat":
        monkeypatch.setattr("nonet.solvers.cpsat.run._HEAVIEST_IN_PROCESS", 0)
    board = Board([1, 2, 3, 4, *[0] * 12])
    listing = nonet.iter_solutions(board, backend=backend)
    found = [next(listing), next(listing)]
    kill_servers()
    assert sorted(one.cells for one in (*found, *listing)) == all_4x4_grids()[:12]


@posix_only
def test_ctrl_c_while_a_child_starts_leaves_nothing():
    ended = python(f"""
import os, signal, subprocess, psutil, nonet
signal.signal(signal.SIGINT, signal.default_int_handler)
spec, me = "sat:solver=lingeling", psutil.Process()
nonet.solve({P!r}, backend=spec + ",reduce=false")
descriptors = me.num_fds()

class Interrupted(subprocess.Popen):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        if next(moments):
            os.kill(os.getpid(), signal.SIGINT)

subprocess.Popen = Interrupted
for moments in map(iter, ([True, False], [False, True])):  # After the guard, then after the solver.
    try:
        nonet.solve("." * 81, backend=spec)
    except KeyboardInterrupt:
        print(me.children(), me.num_fds() - descriptors)
""")
    assert (ended.stdout, ended.stderr) == ("[] 0\n" * 2, "")


@posix_only
@pytest.mark.parametrize("last_words", ["MemoryError", "what():  std::bad_alloc"])
def test_a_solver_that_runs_out_of_memory_says_so(last_words):
    with pytest.raises(BackendError, match="ran out of memory") as caught:
        nonet.solve("." * 81, backend=f"external:command=sh -c 'echo \"{last_words}\" >&2; exit 134'")
    assert isinstance(caught.value, MemoryError)

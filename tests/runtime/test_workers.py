"""The ordered map, and the objects in child processes that it is built on."""

import os
import sys
import threading
from contextlib import closing
from itertools import count, islice

import psutil
import pytest
from support import kill_servers, wait_until

from nonet import BackendError, ParseError, TimeLimit
from nonet.deadline import Deadline
from nonet.runtime.processes import Processes
from nonet.runtime.workers import TASKS_A_WORKER, ordered_map

TASKS = """
import os, signal, time
from pathlib import Path
from nonet import ParseError

def last_ends_first(number):
    while number == 0 and not Path("last").exists():
        time.sleep(0.01)
    if number == 5:
        Path("last").touch()
    print("noise", flush=True)
    return number, os.getpid()

def refuse_three(number):
    if number >= 3:
        raise ParseError(f"not {number}")
    return number

def never_end(number):
    signal.pause()

def die_leaving_a_fork(number):
    if not os.fork():
        signal.pause()
    os.write(2, b"last words")
    os._exit(7)
"""


@pytest.fixture(autouse=True)
def nothing_is_left():
    def running():
        return set(psutil.Process().children(recursive=True)), set(threading.enumerate())

    children, threads = running()
    yield
    assert running()[0] <= children
    wait_until(lambda: running()[1] <= threads)


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    """A module that only this process's import path can find."""
    (tmp_path / "some_tasks.py").write_text(TASKS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    yield __import__("some_tasks")
    del sys.modules["some_tasks"]


def test_results_keep_their_order(tasks):
    numbers, pids = zip(*ordered_map(tasks.last_ends_first, range(6), Deadline(), cores=2), strict=True)
    assert numbers == tuple(range(6))
    assert len(set(pids) - {os.getpid()}) == 2


@pytest.mark.parametrize(("items", "cores"), [(range(3), 1), ([0], 2)])
def test_one_core_or_one_item_needs_no_process(items, cores):
    assert set(ordered_map(lambda _: os.getpid(), items, Deadline(), cores=cores)) == {os.getpid()}


@pytest.mark.parametrize("cores", [1, 2])
def test_the_first_error_in_order_comes_after_the_results_before_it(tasks, cores):
    results = ordered_map(tasks.refuse_three, range(9), Deadline(), cores=cores)
    assert [*islice(results, 3)] == [0, 1, 2]
    with pytest.raises(ParseError, match="not 3"):
        next(results)


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    with closing(ordered_map(abs, numbers, Deadline(), cores=2)) as results:
        assert [*islice(results, 50)] == [*range(50)]
    assert next(numbers) <= 50 + 2 * TASKS_A_WORKER


def test_an_error_in_the_input_comes_in_its_place():
    results = ordered_map(abs, map(int, ["-1", "-2", "three"]), Deadline(), cores=2)
    assert [*islice(results, 2)] == [1, 2]
    with pytest.raises(ValueError, match="three"):
        next(results)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_deadline_ends_tasks_that_never_check_it(tasks):
    with pytest.raises(TimeLimit):
        next(ordered_map(tasks.never_end, range(4), Deadline(0.2), cores=2))


@pytest.mark.skipif(os.name != "posix", reason="forks")
def test_a_worker_that_dies_is_named_though_its_pipe_stays_open(tasks):
    with pytest.raises(BackendError, match="a worker exited with status 7; it last said 'last words'"):
        next(ordered_map(tasks.die_leaving_a_fork, range(2), Deadline(), cores=2))


def test_a_worker_that_dies_while_idle_is_replaced():
    with closing(Processes(1)) as workers:
        assert workers.submit(abs, -1).result() == 1
        kill_servers()
        assert workers.submit(abs, -2).result() == 2

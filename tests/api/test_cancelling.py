"""A Deadline serves as any `timeout=`, and cancelling it stops the work."""

import inspect
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import P, S, available_backends

import nonet
from nonet import Cancelled, Deadline, TimeLimit

TIMED = [
    name
    for name in nonet.__all__
    if inspect.isfunction(function := getattr(nonet, name))
    and "timeout" in inspect.signature(function).parameters
]
"""Found by their signatures, so that a new function is covered too."""
KILLER = nonet.Board(bytes(16), rules=[nonet.rules.Cage([(0, 0), (0, 1)], 3)])
ARGUMENTS = {
    "puzzle": lambda: P,
    "a": lambda: P,
    "b": lambda: P,
    "progress": lambda: P,
    "answer": lambda: "1" * 81,
    "puzzles": lambda: [P],
    "grid": lambda: [[int(cell) for cell in P.replace(".", "0")[at : at + 9]] for at in range(0, 81, 9)],
    "certificate": lambda: nonet.prove(P),
    "count": lambda: 1,
    "file": lambda: nonet.render(P, to="pdf"),
}
SPECIAL = {"redundant_rules": {"puzzle": KILLER}, "render": {"show": "solution"}}


class CancelledMidway(Deadline):
    """Another thread cancels it once the work has begun."""

    looks = 0

    @property
    def is_cancelled(self):
        self.looks += 1
        if self.looks == 30:
            threading.Thread(target=self.cancel).start()
        return super().is_cancelled


@pytest.mark.parametrize("name", TIMED)
def test_every_timeout_takes_a_deadline(name):
    function, deadline = getattr(nonet, name), Deadline()
    required = [
        key for key, one in inspect.signature(function).parameters.items() if one.default is one.empty
    ]
    deadline.cancel()
    with pytest.raises(Cancelled):
        result = function(
            **{key: ARGUMENTS[key]() for key in required} | SPECIAL.get(name, {}), timeout=deadline
        )
        next(result)


@pytest.mark.parametrize("backend", [*available_backends(), "sat:solver=lingeling"])
def test_cancelling_stops_a_search_and_its_children(backend):
    children = set(psutil.Process().children(recursive=True))
    with pytest.raises(Cancelled):
        nonet.count_solutions("." * 81, limit=10**15, backend=backend, timeout=CancelledMidway())
    idle = 2 if backend == "mip" else 0  # Cancelled between two programs, it keeps its child and the guard.
    assert len(set(psutil.Process().children(recursive=True)) - children) <= idle
    assert nonet.solve(P, backend=backend, timeout=Deadline()) == S


def test_a_solver_that_holds_the_gil_pauses_for_a_thread_that_would_cancel(monkeypatch):
    deadline = Deadline(20)
    monkeypatch.setattr("nonet.solvers.sat.solver.sleep", lambda seconds: deadline.cancel())
    with ThreadPoolExecutor() as pool, pytest.raises(Cancelled):
        pool.submit(nonet.count_solutions, "." * 81, limit=10**15, backend="sat", timeout=deadline).result()


@pytest.mark.parametrize("side", [6, 9])
def test_cancelling_stops_every_thread_of_a_batch(side):
    with pytest.raises(Cancelled):
        nonet.solve_many(["." * side * side] * 64, limit=10**15, threads=2, timeout=CancelledMidway())


@pytest.mark.parametrize("target", [{"clues": 17}, {"rating": (11.5, 11.9)}])
def test_cancelling_reaches_a_search_that_has_its_own_patience(target):
    with pytest.raises(Cancelled):
        nonet.generate(seed=1, **target, timeout=CancelledMidway())


def test_calls_share_the_time_of_one_deadline(counting_clock):
    deadline = Deadline(0.05)
    with pytest.raises(TimeLimit, match=r"after 0\.05 s"):
        for _ in range(100):
            assert nonet.solve(P, timeout=deadline) == S


def test_an_inner_deadline_ends_with_the_outer_one_and_not_the_reverse():
    outer = Deadline(100)
    first, second, third = Deadline(outer), outer.at_most(10), outer.at_most(1000)
    assert (first.timeout, second.timeout, third.timeout) == (100, 10, 100)
    first.cancel()
    assert nonet.solve(P, timeout=outer) == S
    outer.cancel()
    assert second.is_cancelled and third.remaining() == 0
    assert not isinstance(third.error(), TimeLimit)

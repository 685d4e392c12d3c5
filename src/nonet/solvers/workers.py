"""Python work shared among child processes, which never outlive us."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from nonet.deadline import Deadline
from nonet.errors import NonetError
from nonet.solvers.remote import RemoteEngine
from nonet.solvers.threads import for_each

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_A_ROUND = 32
"""For each process. The results of a round wait in memory until its last is there."""


def map_in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], processes: int, deadline: Deadline
) -> Generator[Result]:
    """`map`, for a function that can be pickled. With one process or one item, the work is done here."""
    if (processes := min(processes, len(items))) <= 1:
        for item in items:
            deadline.check()
            yield work(item)
        return
    idle: SimpleQueue[RemoteEngine] = SimpleQueue()

    def run(results: dict[int, Result], number: int, deadline: Deadline) -> None:
        child = idle.get()
        result = pickle.loads(child.call(deadline, "run", pickle.dumps((work, items[number]))))
        if isinstance(result, NonetError):
            raise result
        results[number] = result
        idle.put(child)

    with ExitStack() as children:
        for _ in range(processes):
            child = children.enter_context(closing(RemoteEngine("a worker", sys.modules[__name__])))
            child.call(deadline, "new")
            idle.put(child)
        length = processes * _ITEMS_A_ROUND
        for start in range(0, len(items), length):
            results: dict[int, Result] = {}
            numbers = range(len(items))[start : start + length]
            for_each(partial(run, results), numbers, processes, deadline)
            yield from map(results.pop, numbers)


class Engine:
    """The child's side."""

    def run(self, task: bytes) -> bytes:
        work, item = pickle.loads(task)
        try:
            result: Any = work(item)
        except NonetError as error:
            result = error
        return pickle.dumps(result)

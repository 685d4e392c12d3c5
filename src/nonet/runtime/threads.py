"""Work shared among threads, for work that lets the GIL go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sized
from itertools import islice
from queue import SimpleQueue
from threading import Lock, Thread
from typing import TypeVar

from nonet.deadline import Deadline

Item = TypeVar("Item")


def for_each(
    work: Callable[[Item, Deadline], None], items: Iterable[Item], threads: int, deadline: Deadline
) -> None:
    """Call `work` on each item, with a deadline that it must check.

    The first error, or Ctrl-C, cancels that deadline, and is raised once every thread has stopped.
    """
    shared, waiting, taking = Deadline(deadline), iter(items), Lock()
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def drain() -> None:
        while True:
            with taking:  # A generator cannot serve two threads at once.
                taken = [*islice(waiting, 1)]
            if not taken:
                return
            shared.check()
            work(taken[0], shared)

    def drain_and_report() -> None:
        try:
            drain()
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    if isinstance(items, Sized):
        threads = min(threads, len(items))
    if threads <= 1:
        return drain()
    # Not a ThreadPoolExecutor: Python's exit would wait for it, even if the caller is a daemon thread.
    helpers = [Thread(target=drain_and_report) for _ in range(threads)]
    try:
        for helper in helpers:
            helper.start()
        for _ in helpers:
            if (error := endings.get()) is not None:
                raise error
    finally:
        shared.cancel()
        for helper in filter(Thread.is_alive, helpers):
            helper.join()

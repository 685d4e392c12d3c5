"""Work shared among threads, for backends that search without the GIL."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

from nonet.deadline import Deadline

Item = TypeVar("Item")


def for_each(
    work: Callable[[Item, Deadline], None], items: Sequence[Item], threads: int, deadline: Deadline
) -> None:
    """Call `work` on each item. The first error, or Ctrl-C, stops every thread before it is raised."""
    shared, waiting = deadline.copy(), iter(items)
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def drain() -> None:
        for item in waiting:
            shared.check()
            work(item, shared)

    def drain_and_report() -> None:
        try:
            drain()
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    if (threads := min(threads, len(items))) <= 1:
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
        shared.expire()
        for helper in filter(Thread.is_alive, helpers):
            helper.join()

"""Work shared among threads, for backends that search without the GIL."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from nonet.deadline import Deadline

Item = TypeVar("Item")


def for_each(
    work: Callable[[Item, Deadline], None], items: Sequence[Item], threads: int, deadline: Deadline
) -> None:
    """Call `work` on each item. The first error, or Ctrl-C, stops every thread before it is raised."""
    shared, waiting = deadline.copy(), iter(items)

    def drain() -> None:
        for item in waiting:
            shared.check()
            work(item, shared)

    if (threads := min(threads, len(items))) <= 1:
        return drain()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for finished in as_completed([pool.submit(drain) for _ in range(threads)]):
                finished.result()
        finally:
            shared.expire()

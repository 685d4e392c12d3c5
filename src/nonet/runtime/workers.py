"""One ordered map over workers: this process, child processes, or a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sized
from contextlib import closing
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from typing import Any, TypeVar

from nonet.deadline import Deadline
from nonet.limits import thread_count
from nonet.runtime.cluster import Cluster
from nonet.runtime.processes import Processes

Item = TypeVar("Item")
Result = TypeVar("Result")

TASKS_A_WORKER = 8
"""How far a map runs ahead of its reader. It bounds memory, and lets workers get past one slow task."""


def ordered_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    deadline: Deadline,
    *,
    cores: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result]:
    """`map(work, items)`: lazy, in order, and in bounded memory. Closing it ends the work.

    It runs on the cluster at the address `scheduler`, or else in `cores` processes, by default one a core.
    With one core or one item, that is this process. Otherwise `work`, items and results are pickled, and
    an error of `work` that is no NonetError becomes a BackendError.
    """
    processes = min(thread_count(cores), len(items)) if isinstance(items, Sized) else thread_count(cores)
    if scheduler is None and processes <= 1:
        for item in items:
            deadline.check()
            yield work(item)
        return
    workers = Processes(processes) if scheduler is None else Cluster(scheduler)
    with closing(workers):
        yield from map_on(workers, work, items, deadline)


def map_on(
    workers: Processes | Cluster, work: Callable[[Item], Result], items: Iterable[Item], deadline: Deadline
) -> Generator[Result]:
    """`ordered_map` on workers that the caller opens and closes."""
    room, is_closed = Semaphore(TASKS_A_WORKER * workers.count() - 1), Event()
    futures: SimpleQueue[Any] = SimpleQueue()

    def feed() -> None:
        """In a thread, so that waiting for more input holds back no finished result."""
        try:
            for item in items:
                futures.put(workers.submit(work, item))
                room.acquire()
                if is_closed.is_set():
                    return
        except BaseException as error:
            futures.put(error)
        futures.put(None)

    Thread(target=feed, daemon=True).start()
    try:
        while (future := futures.get()) is not None:
            if isinstance(future, BaseException):
                raise future
            deadline.check()
            yield workers.result(future, deadline)
            room.release()
    finally:
        is_closed.set()
        room.release()

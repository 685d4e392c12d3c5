"""Workers that are child processes of this one."""

from __future__ import annotations

import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any

from nonet.deadline import Deadline
from nonet.errors import DiedIdle, NonetError
from nonet.runtime.remote import Remote

_POLL_SECONDS = 0.02


class Processes:
    """Up to `count` children, each started when there is first a task for it. A thread waits on each."""

    def __init__(self, count: int) -> None:
        self._tasks: SimpleQueue[tuple[Callable[[Any], Any], Any, Future[Any]] | None] = SimpleQueue()
        self._closing = Deadline()
        self._threads = [Thread(target=self._serve, daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    def count(self) -> int:
        return len(self._threads)

    def submit(self, work: Callable[[Any], Any], item: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._tasks.put((work, item, future))
        return future

    def result(self, future: Future[Any], deadline: Deadline) -> Any:
        while not wait([future], _POLL_SECONDS).done:
            deadline.check()
        return future.result()

    def close(self) -> None:
        self._closing.cancel()
        for _ in self._threads:
            self._tasks.put(None)
        if not sys.is_finalizing():  # By then a daemon thread never wakes.
            for thread in self._threads:
                thread.join()

    def _serve(self) -> None:
        child, check = None, self._closing.check
        for work, item, future in iter(self._tasks.get, None):
            try:
                check()
                outcome = None
                if child:
                    with suppress(DiedIdle):
                        outcome = child.call(check, "run", work, item)
                if outcome is None:
                    child = Remote("a worker", TaskRunner)
                    child.create(check)
                    outcome = child.call(check, "run", work, item)
                result, error = outcome
            except BaseException as lost:
                child, result, error = None, None, lost
            future.set_exception(error) if error else future.set_result(result)
        if child:
            child.close()


class TaskRunner:
    """The child's side."""

    def run(self, work: Callable[[Any], Any], item: Any) -> tuple[Any, NonetError | None]:
        try:
            return work(item), None
        except NonetError as error:
            return None, error

"""Work on a Dask cluster, for `nonet compare` and for bulk `nonet solve`."""

from __future__ import annotations

import logging
import pickle
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from queue import SimpleQueue
from threading import Semaphore, Thread
from time import monotonic, sleep
from typing import Any, TypeVar

from nonet.errors import BackendError, NonetError

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 60
"""How long to wait for a cluster that has no workers to get one."""
_TASKS_A_THREAD = 4
_POLL_SECONDS = 0.005


class Cluster:
    """A connection to a scheduler. Dask itself gives the tasks of a lost worker to another."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
            from distributed.comm.addressing import resolve_address
        except ImportError:
            raise BackendError(
                "--scheduler needs Dask, the 'cluster' extra: pip install distributed"
            ) from None
        if not address.strip():  # Dask would start a cluster of its own.
            raise BackendError("--scheduler needs an address, as in tcp://127.0.0.1:8786")
        # They log tracebacks for what we report in a line.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        with self._failing_as("cannot connect"):
            resolve_address(address)  # A Client that meets a bad one cannot even be closed.
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)

    def threads(self) -> int:
        """How many tasks the cluster runs at once. Waits for its first worker."""
        give_up = monotonic() + _WORKERLESS_SECONDS
        while True:
            with self._failing_as("connection lost"):
                if threads := sum(self._client.nthreads().values()):
                    return int(threads)
            if monotonic() > give_up:
                raise BackendError(f"scheduler {self._address}: no workers for {_WORKERLESS_SECONDS} s")
            sleep(0.2)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Start a call, and return its future."""
        # Packed, or Dask would search the arguments for tuples that look like tasks and keys.
        with self._failing_as("connection lost"):
            return self._client.submit(_call, pickle.dumps((function, arguments)), pure=False)

    def first_done(self, futures: Collection[Any]) -> Any:
        """Wait for one of these futures. By polling, since Dask's callbacks print tracebacks after Ctrl-C."""
        checked = monotonic()
        while True:
            for future in futures:
                if future.done():
                    return future
            sleep(_POLL_SECONDS)
            if monotonic() - checked > 1:
                self.threads()
                checked = monotonic()

    def result(self, future: Any) -> Any:
        """What the call returned."""
        while True:
            self.first_done([future])
            # The worker that holds the result may die just now, and then there is waiting to do again.
            with self._failing_as("a task failed"):
                try:
                    return pickle.loads(future.result(timeout=_CONNECT_SECONDS))
                except TimeoutError as error:
                    if isinstance(error, NonetError):
                        raise

    def close(self) -> None:
        """Disconnect, which cancels whatever has not started."""
        with suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    @contextmanager
    def _failing_as(self, what: str) -> Iterator[None]:
        try:
            yield
        except NonetError:
            raise
        except Exception as error:
            from distributed.comm.core import CommClosedError

            if isinstance(error, CancelledError | CommClosedError):
                raise BackendError(f"scheduler {self._address}: connection lost") from error
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise BackendError(f"scheduler {self._address}: {what}: {cause}") from error


def ordered_map(address: str, function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
    """`map(function, items)` on the cluster at `address`: lazy, in order, and in bounded memory."""
    with closing(Cluster(address)) as cluster:
        room = Semaphore(_TASKS_A_THREAD * cluster.threads())
        futures: SimpleQueue[Any] = SimpleQueue()

        def feed() -> None:
            """In a thread, so that waiting for more input holds back no finished result."""
            try:
                for item in items:
                    futures.put(cluster.submit(function, item))
                    room.acquire()
            except BaseException as error:
                futures.put(error)
            futures.put(None)

        Thread(target=feed, daemon=True).start()
        while (future := futures.get()) is not None:
            if isinstance(future, BaseException):
                raise future
            yield cluster.result(future)
            room.release()


def _call(packed: bytes) -> bytes:
    function, arguments = pickle.loads(packed)
    return pickle.dumps(function(*arguments))

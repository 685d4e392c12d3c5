"""Workers that belong to a Dask cluster."""

from __future__ import annotations

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from time import monotonic, sleep
from typing import Any

from nonet.deadline import Deadline
from nonet.errors import BackendError, NonetError

_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 60
"""How long to wait for a cluster that has no workers to get one."""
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
        # Dask logs a traceback for each failure that we report in one line.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        with self._failing_as("cannot connect"):
            resolve_address(address)  # A Client that meets a bad one cannot even be closed.
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)

    def count(self) -> int:
        """How many tasks the cluster runs at once. Waits for its first worker."""
        give_up = monotonic() + _WORKERLESS_SECONDS
        while True:
            with self._failing_as("connection lost"):
                if threads := sum(self._client.nthreads().values()):
                    return int(threads)
            if monotonic() > give_up:
                raise BackendError(f"scheduler {self._address}: no workers for {_WORKERLESS_SECONDS} s")
            sleep(0.2)

    def submit(self, work: Callable[[Any], Any], item: Any) -> Any:
        # Packed, or Dask would search the arguments for tuples that look like tasks and keys.
        with self._failing_as("connection lost"):
            return self._client.submit(_call, pickle.dumps((work, item)), pure=False)

    def result(self, future: Any, deadline: Deadline) -> Any:
        while True:
            self._wait_for(future, deadline)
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

    def _wait_for(self, future: Any, deadline: Deadline) -> None:
        """By polling, since Dask's callbacks print tracebacks after Ctrl-C."""
        checked = monotonic()
        while not future.done():
            deadline.check()
            sleep(_POLL_SECONDS)
            if monotonic() - checked > 1:
                self.count()  # Raises if the scheduler or all the workers are gone.
                checked = monotonic()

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


def _call(packed: bytes) -> bytes:
    work, item = pickle.loads(packed)
    return pickle.dumps(work(item))

"""Work on a Dask cluster, for `nonet compare` and for bulk `nonet solve`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

from nonet.errors import BackendError

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(address: str, function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
    """`map(function, items)` on the cluster at `address`: lazy, in order, and in bounded memory."""
    try:
        from distributed import Client
    except ImportError:
        raise BackendError("--scheduler needs Dask: pip install 'nonet[cluster]'") from None
    with Client(address, set_as_default=False) as client:
        waiting: deque[Any] = deque()
        for item in items:
            waiting.append(client.submit(function, item, pure=False))
            if len(waiting) > 16:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

"""The moment at which work gives up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import TypeVar

from nonet.errors import TimeLimit

Item = TypeVar("Item")

_ITEMS_A_CHECK = 256


class Deadline:
    """The moment, `timeout` seconds from now, at which a search gives up. None is never."""

    __slots__ = ("_end", "timeout")

    def __init__(self, timeout: float | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"timeout must be zero or more seconds, not {timeout!r}")
        self.timeout = timeout
        self._end = inf if timeout is None else monotonic() + timeout

    def remaining(self) -> float:
        """Seconds left: never negative, and infinite without a timeout."""
        return max(0.0, self._end - monotonic())

    def check(self) -> None:
        """Raise TimeLimit if the moment has come."""
        if monotonic() >= self._end:
            raise self.error()

    def copy(self) -> Deadline:
        twin = Deadline()
        twin.timeout, twin._end = self.timeout, self._end
        return twin

    def expire(self) -> None:
        """Stop whatever runs under this deadline, on any thread."""
        self._end = -inf

    def error(self) -> TimeLimit:
        """The error for a search that this deadline stopped."""
        return TimeLimit(f"out of time after {self.timeout or 0:g} s")


_ambient: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def ambient(deadline: Deadline) -> Iterator[None]:
    """Within this block `check_ambient` watches the deadline. Readers and constructors are passed none."""
    token = _ambient.set(deadline)
    try:
        yield
    finally:
        _ambient.reset(token)


def check_ambient() -> None:
    """Raise TimeLimit if the deadline of the enclosing `ambient` block has come."""
    if deadline := _ambient.get():
        deadline.check()


def paced(items: Iterable[Item], check: Callable[[], None]) -> Iterator[Item]:
    """The items, with a call of `check` before the first and then every few hundred."""
    for number, item in enumerate(items):
        if not number % _ITEMS_A_CHECK:
            check()
        yield item

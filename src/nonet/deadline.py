"""The moment at which work gives up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import TypeAlias, TypeVar

from nonet.errors import Cancelled, TimeLimit

Item = TypeVar("Item")

_ITEMS_A_CHECK = 256


class Deadline:
    """When work gives up: after some time, or once any thread cancels it. Pass it as `timeout=`.

    One deadline may serve many calls, on many threads. They share its time, which runs from now.

    Args:
        timeout: Seconds from now, or None for no limit. Given another deadline, this one ends whenever that
            one does, and can also be cancelled by itself.
    """

    __slots__ = ("_end", "_is_cancelled", "_outer", "timeout")

    timeout: float | None
    """The seconds that it was given."""
    _end: float
    _outer: Deadline | None

    def __init__(self, timeout: Timeout = None) -> None:
        self._is_cancelled = False
        if isinstance(timeout, Deadline):
            self.timeout, self._end, self._outer = timeout.timeout, timeout._end, timeout
        elif timeout is None:
            self.timeout, self._end, self._outer = None, inf, None
        elif timeout >= 0:
            self.timeout, self._end, self._outer = timeout, monotonic() + timeout, None
        else:
            raise ValueError(f"timeout must be zero or more seconds, not {timeout!r}")

    def cancel(self) -> None:
        """Stop whatever runs under this deadline, now or later: it raises Cancelled. This does not wait."""
        self._is_cancelled = True

    @property
    def is_cancelled(self) -> bool:
        """Whether it has been cancelled."""
        return self._is_cancelled or (self._outer is not None and self._outer.is_cancelled)

    def remaining(self) -> float:
        """Seconds left: never negative, infinite without a timeout, and zero once cancelled."""
        return 0.0 if self.is_cancelled else max(0.0, self._end - monotonic())

    def check(self) -> None:
        """Raise Cancelled or TimeLimit if the work should stop."""
        if monotonic() >= self._end or self._is_cancelled or (self._outer and self._outer.is_cancelled):
            raise self.error()

    def error(self) -> Cancelled | TimeLimit:
        """The error for work that this deadline stopped."""
        return Cancelled() if self.is_cancelled else TimeLimit(f"out of time after {self.timeout or 0:g} s")

    def at_most(self, seconds: float) -> Deadline:
        """A deadline for a part of the work: it ends with this one, or in `seconds` if that is sooner."""
        inner = Deadline(seconds)
        if inner._end >= self._end:
            return Deadline(self)
        inner._outer = self
        return inner


Timeout: TypeAlias = float | Deadline | None
"""What every `timeout=` takes. `Deadline(timeout)` makes a deadline of any of them."""

_ambient: ContextVar[Timeout] = ContextVar("timeout", default=None)


def within(timeout: Timeout, work: Callable[..., Item], *arguments: object) -> Item:
    """The result of work that calls `check_ambient`, as readers and constructors do: they take no deadline.

    Seconds run from the first check, so that a wait for input does not count.
    """
    if timeout is None:
        return work(*arguments)
    token = _ambient.set(timeout)
    try:
        return work(*arguments)
    finally:
        _ambient.reset(token)


def check_ambient() -> None:
    """Check the timeout of the enclosing call of `within`."""
    if isinstance(timeout := _ambient.get(), Deadline):
        timeout.check()
    elif timeout is not None:
        _ambient.set(Deadline(timeout))


def paced(items: Iterable[Item], check: Callable[[], None]) -> Iterator[Item]:
    """The items, with a call of `check` before the first and then every few hundred."""
    for number, item in enumerate(items):
        if not number % _ITEMS_A_CHECK:
            check()
        yield item

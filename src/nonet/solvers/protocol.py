"""What a backend has to do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from time import monotonic
from typing import ClassVar, NamedTuple

from nonet.board import Board
from nonet.errors import BackendError, TimeLimit
from nonet.geometry import Box

ALL_PRIMITIVES = frozenset(
    ["AllDifferent", "Allowed", "AtLeast", "Automaton", "DigitSet", "If", "Linear", "Table"]
)
"""Named here, not read from `nonet.rules`, so that a classic solve never imports the rules."""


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

    def error(self) -> TimeLimit:
        """The error for a search that this deadline stopped."""
        return TimeLimit(f"out of time after {self.timeout or 0:g} s")


class Stats:
    """What a search cost. A backend adds to the figures that it knows and leaves the rest at zero."""

    def __init__(self) -> None:
        self.setup_seconds = 0.0
        self.encode_seconds = 0.0
        self.search_seconds = 0.0
        self.variables = 0
        self.clauses = 0
        self.decisions = 0
        self.conflicts = 0


class Capabilities(NamedTuple):
    """The boards that a backend takes."""

    box: Box | None = None
    """The only box shape it takes, or None for any."""
    pencilmarks: bool = True
    primitives: frozenset[str] = frozenset()
    """The class names of the rule primitives that it implements."""

    def refusal(self, board: Board) -> str | None:
        """Why this board is out of reach, or None if it is not."""
        if self.box not in (None, board.box):
            assert self.box is not None
            rows, columns = self.box
            return f"it takes only {rows * columns}x{rows * columns} boards with {rows}x{columns} boxes"
        if board.candidates is not None and not self.pencilmarks:
            return "it does not take pencilmarks"
        if self.primitives >= ALL_PRIMITIVES:
            return None
        for rule in board.rules:
            needed = (type(primitive).__name__ for primitive in rule.primitives(board))
            if not self.primitives or not self.primitives.issuperset(needed):
                return f"it does not implement the rule {type(rule).__name__}"
        return None


class Backend(ABC):
    """A way to search. The options of a spec reach `__init__` as string keyword arguments.

    One instance serves every call and thread that names its spec, so a search keeps its state to itself.
    """

    name: ClassVar[str]
    summary: ClassVar[str] = ""
    capabilities: ClassVar[Capabilities] = Capabilities()

    @abstractmethod
    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        """Lazily yield the cells of up to `limit` distinct solutions (None: all of them).

        The board is within `capabilities` and has no clash. Ending early means that there are no more;
        out of time is `raise deadline.error()`. The caller may close the iterator at any point.
        """

    def count(self, board: Board, limit: int, deadline: Deadline, stats: Stats) -> int | None:
        """`min(solutions, limit)` by some way quicker than listing them, or None if there is none."""
        return None

    def for_classic_9x9(self) -> Backend:
        """The backend that would get a 9x9 without pencilmarks or rules. Only a router overrides this."""
        return self

    def version(self) -> str:
        """What does the work, for `nonet backends` and saved results."""
        return ""


def choice(backend: str, option: str, value: str, allowed: Iterable[str]) -> str:
    """An option's value, if it is one of those allowed."""
    names = list(allowed)
    if value not in names:
        raise BackendError(f"{backend}: unknown {option} {value!r}; choose from {', '.join(names)}")
    return value

"""What a backend has to do."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, ClassVar, NamedTuple

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import BackendError, TimeLimit
from nonet.layout import Box, Layout
from nonet.native.packed import DIGITS, format_lines

Digits = Sequence[int]
"""A digit for each cell, 0 where it is empty."""

ALL_PRIMITIVES = frozenset(
    ["AllDifferent", "Allowed", "AtLeast", "Automaton", "DigitSet", "If", "Linear", "Table"]
) | {"AnyOf", "Connected", "Partition", "Runs"}
"""Named here, not read from `nonet.rules`, so that a classic solve never imports the rules."""


class Stats:
    """What a search cost. A backend adds to the figures that it knows and leaves the rest at zero."""

    def __init__(self) -> None:
        self.setup_seconds = 0.0
        self.encode_seconds = 0.0
        self.search_seconds = 0.0
        self.launch_seconds = 0.0
        """Waiting for a program to start, which a timing of throughput leaves out."""
        self.variables = 0
        self.clauses = 0
        self.decisions = 0
        self.conflicts = 0
        self.propagations = 0


class Capabilities(NamedTuple):
    """The boards that a backend takes."""

    box: Box | None = None
    """The only box shape it takes, or None for any."""
    pencilmarks: bool = True
    primitives: frozenset[str] = frozenset()
    """The class names of the rule primitives that it implements."""
    layouts: bool = False
    """Whether it takes boards that are not ordinary square grids."""
    most_digits: int | None = None
    most_cells: int | None = None
    clashes: bool = False
    """Whether `search` takes a board with a clash, and finds no solution. That saves looking for one."""
    threads: bool = False
    """Whether it searches without the GIL, so that boards are worth solving on several threads."""
    counts: bool = True
    """Whether it can look for a second solution. If not, `search` refuses any limit but 1."""
    extra_cells: bool = False
    """Whether it takes rules with extra cells. It then yields the cells of `board.expanded`, once a grid."""

    def refusal(self, board: Board) -> str | None:
        """Why this board is out of reach, or None if it is not."""
        if not (self.layouts or board.layout.is_square):
            return "it takes only ordinary square grids"
        if not self.extra_cells and (board.expanded is not board or board.layout.has_extra_cells):
            return "it does not take rules with cells outside the grid"
        if self.most_digits is not None and board.size > self.most_digits:
            return f"it takes at most {self.most_digits} digits"
        if self.most_cells is not None and len(board.expanded.cells) > self.most_cells:
            return f"it takes at most {self.most_cells:,} cells"
        if self.box is not None and self.box != board.box:
            rows, columns = self.box
            return f"it takes only {rows * columns}x{rows * columns} boards with {rows}x{columns} boxes"
        if board.candidates is not None and not self.pencilmarks:
            return "it does not take pencilmarks"
        if self.primitives is ALL_PRIMITIVES:
            return None
        for rule in board.rules:
            needed = (type(primitive).__name__ for primitive in rule.primitives(board))
            if not self.primitives or not self.primitives.issuperset(needed):
                return f"it does not implement the rule {type(rule).__name__}"
        return None


class FastPath(ABC):
    """Solves boards of one layout that have nothing but givens, without the cost of a Board and a `search`.

    A grid is a byte for each cell. Every answer has passed a check that is independent of the search.
    """

    @abstractmethod
    def solve_one(self, givens: bytes | bytearray, unique: bool, deadline: Deadline | None) -> bytes | None:
        """A solution, which with `unique` is the only one. None leaves the verdict to `search`."""

    def solve_line(self, line: str, unique: bool, deadline: Deadline | None) -> str | None:
        """The same for a classic 9x9 that is written as digits and dots."""
        cells = self.solve_one(line.encode().translate(DIGITS), unique, deadline)
        return format_lines(cells)[:81].decode() if cells else None


class BatchPath(FastPath):
    """A fast path that also takes many grids in one call."""

    @abstractmethod
    def solve_into(
        self, puzzles: Any, answers: Any, counts: Any, limit: int, threads: int | None, deadline: Deadline
    ) -> None:
        """Fill buffers with each grid's first solution (or zeros), and its 64-bit count up to `limit`."""

    def remove_clues(self, cells: Digits, orbits: Sequence[Sequence[int]], floor: int) -> bytes | None:
        """What `generation.clue_removal` makes of one puzzle, or None if there is no quicker way to it."""
        return None


class Prober(ABC):
    """Answers many small questions about one board: can this cell avoid those digits?"""

    def __init__(self, backend: Backend, board: Board, deadline: Deadline) -> None:
        self.backend = backend
        self.board = board
        self.deadline = deadline

    @abstractmethod
    def avoiding(self, givens: Digits, index: int, digits: Collection[int]) -> Digits | None:
        """A solution with these givens in which the empty cell at `index` holds none of `digits`."""

    def count(self, givens: Digits, limit: int) -> int | None:
        """`min(solutions, limit)` with these givens, or None if a search of its own would be as quick."""
        return None

    def prefer(self, masks: Sequence[int]) -> None:  # noqa: B027
        """Hint that solutions with these digits in each cell are welcome."""

    def close(self) -> None:  # noqa: B027
        """Free whatever was kept between questions."""


class Stalled(Exception):
    """A search used up the effort that it was allowed. The solutions that it gave so far stand."""


class SatSettings(NamedTuple):
    solver: str
    encoding: str


class Backend(ABC):
    """A way to search. The options of a spec reach `__init__` as string keyword arguments.

    One instance serves every call and thread that names its spec, so a search keeps its state to itself.
    """

    name: ClassVar[str]
    summary: ClassVar[str] = ""
    capabilities: ClassVar[Capabilities] = Capabilities()

    @classmethod
    def choices(cls) -> dict[str, Sequence[str]]:
        """The values of each option that picks among named things. In a sweep, `*` stands for them."""
        return {}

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

    def search_many(
        self, boards: Sequence[Board], limit: int, deadline: Deadline, stats: Stats
    ) -> Iterable[Iterable[Sequence[int]]]:
        """What `search` gives for each board, in order. Override it if a batch is quicker taken whole."""
        return (self.search(board, limit, deadline, stats) for board in boards)

    def fast_path(self, layout: Layout) -> FastPath | None:
        """A quicker way than `search` for boards of this layout that have only givens, if there is one."""
        return None

    def incremental_prober(self, board: Board, deadline: Deadline, *, keep_givens: bool) -> Prober | None:
        """A prober that carries work from one question to the next, if it has one. See `open_prober`."""
        return None

    def settings_for_cores(self, board: Board) -> SatSettings | None:
        """The SAT solver and encoding with which to find unsatisfiable cores on this board, if it has any."""
        return None

    def solver_for_proofs(self) -> str | None:
        """The SAT solver that should write its certificates, if it has one of its own."""
        return None

    def version(self) -> str:
        """What does the work, for `nonet backends` and saved results."""
        return ""


def has_own_search_many(backend: Backend) -> bool:
    return type(backend).search_many is not Backend.search_many


def up_to(limit: int | None, grids: Generator[Digits]) -> Iterator[Digits]:
    """The first `limit` grids of a search, which is then closed."""
    try:
        yield from islice(grids, limit and min(limit, sys.maxsize))
    finally:
        grids.close()


def counted(amounts: Iterable[int]) -> int:
    """The total of solutions as they are found. If time runs out, the error says how many there were."""
    total = 0
    try:
        for amount in amounts:
            total += amount
    except TimeLimit as error:
        raise error.after_finding(total) from None
    return total


def switch(backend: str, option: str, value: str) -> bool:
    """An option that is `true` or `false`."""
    return choice(backend, option, value, ("true", "false")) == "true"


def choice(backend: str, option: str, value: str, allowed: Iterable[str]) -> str:
    """An option's value, if it is one of those allowed."""
    names = list(allowed)
    if value not in names:
        raise BackendError(f"{backend}: unknown {option} {value!r}; choose from {', '.join(names)}")
    return value

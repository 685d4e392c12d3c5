"""A solver that serves one small classic board after another, so that the rules are loaded only once."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Generator
from functools import partial
from itertools import count
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings.clauses import Clauses
from nonet.encodings.encoder import encode
from nonet.layout import Box
from nonet.native.packed import model_digits
from nonet.solvers.protocol import Stats
from nonet.solvers.sat.solver import NewSolver

_FIRST_TRY_CONFLICTS = 20
_MEAN_CONFLICTS_IF_HARD = 8
_MOST_CONFLICTS = 1000
_MOST_SOLUTIONS = 16
_MOST_ADDED_CLAUSES = 12_000
_MOST_BOARDS = 5000
_MOST_IDLE_SESSIONS = 8

_CADICAL_OPTIONS = {
    # For searches of a few dozen conflicts, simplifying and changing mode never pay.
    "inprocessing": 0,
    "lucky": 0,
    "walk": 0,
    "profile": 0,
    "chrono": 0,
    "eagersubsume": 0,
    "stabilize": 0,
    "rephase": 0,
    "compact": 0,
    # Placing a digit says more than ruling one out.
    "forcephase": 1,
    # Restart every few conflicts, so that each guess is about the latest ones.
    "restartint": 4,
    "restartmargin": 0,
    "emagluefast": 1,
    "emaglueslow": 1,
    # A conflict involves hundreds of literals. Shrinking alone makes a short clause of them.
    "minimize": 0,
    "bumpreason": 0,
    "shrinkreap": 0,
    "radixsortlim": 32,
    # What one board taught is of little use to the next.
    "reducetier1glue": 1,
    "reducetier2glue": 1,
    "reducetarget": 100,
}


class EmptyGrid:
    """The full formula of a box shape, ready to load."""

    def __init__(self, box: Box, encoding: str, amo: str) -> None:
        self.size = box[0] * box[1]
        formula = encode(Board(bytes(self.size**2), box=box), encoding=encoding, amo=amo, reduced=False)
        self.variables = formula.variable_count
        distinct = dict.fromkeys(formula.clauses)  # A line and a box forbid some of the same pairs.
        self.clauses = Clauses([[*reversed(distinct)]])  # With the boxes first, there is less to propagate.


class Session:
    """A solver for board after board. Most are settled in a few conflicts, with their givens as assumptions.

    Any other gets a new selector variable, which guards its givens and its blocking clauses and is false
    for good afterwards. That keeps learned clauses short too: they name it, and not a list of givens.
    Hard boards tend to come together, so while recent ones were hard, a board gets its selector at once.
    """

    def __init__(self, grid: EmptyGrid, new_solver: NewSolver) -> None:
        self._solver = new_solver(grid.clauses, options=_CADICAL_OPTIONS)
        self._size, self._variables, self._clauses = grid.size, grid.variables, len(grid.clauses)
        self._selectors = count(self._variables + 1)
        self._boards = 0
        self._recent_conflicts = 0.0

    @property
    def is_worn(self) -> bool:
        """Whether old selectors and clauses have piled up enough to start anew."""
        added = self._solver.weight - self._clauses
        return added >= _MOST_ADDED_CLAUSES or self._boards >= _MOST_BOARDS or self._solver.isolated

    def close(self) -> None:
        self._solver.close()

    def search(
        self, facts: list[int], found: list[bytes], deadline: Deadline, stats: Stats
    ) -> Generator[bytes, None, bool]:
        """Yield the first few solutions if they come easily, and add them to `found`. True if that is all.

        `facts` are the board's givens and pencilmarks, as literals of the full formula.
        """
        solver = self._solver
        self._boards += 1
        stats.variables += self._variables
        stats.clauses += self._clauses
        conflicts_before, status, selector = stats.conflicts, None, 0
        try:
            if self._recent_conflicts < _MEAN_CONFLICTS_IF_HARD:
                status = solver.solve(deadline, facts, conflicts=_FIRST_TRY_CONFLICTS, stats=stats)
            if status is False:
                return True
            if status:
                found.append(model_digits(solver.model, self._size))
                yield found[-1]
            selector = next(self._selectors)
            solver.extend([(-selector, literal) for literal in facts])
            while len(found) < _MOST_SOLUTIONS:
                if status:
                    last = [-index * self._size - digit for index, digit in enumerate(found[-1])]
                    solver.add([-selector, *last])
                status = solver.solve(deadline, [selector], conflicts=_MOST_CONFLICTS, stats=stats)
                if not status:
                    break
                found.append(model_digits(solver.model, self._size))
                yield found[-1]
        finally:
            if selector:
                solver.add([-selector])
            self._recent_conflicts += (stats.conflicts - conflicts_before - self._recent_conflicts) / 4
        return status is False


class SessionPool:
    """Idle sessions by box shape. Threads may share it, since a deque's `pop` and `append` are atomic."""

    def __init__(self, new_solver: NewSolver, encoding: str, amo: str) -> None:
        self._new_solver, self._encoding, self._amo = new_solver, encoding, amo
        self._empty_grids: dict[Box, EmptyGrid] = {}
        self._idle: dict[Box, deque[Session]] = defaultdict(partial(deque, maxlen=_MOST_IDLE_SESSIONS))

    def borrow(self, box: Box, stats: Stats) -> Session:
        """A session that no other search is using."""
        try:
            return self._idle[box].pop()
        except IndexError:
            start = perf_counter()
        if box not in self._empty_grids:
            self._empty_grids[box] = EmptyGrid(box, self._encoding, self._amo)
        session = Session(self._empty_grids[box], self._new_solver)
        stats.setup_seconds += perf_counter() - start
        return session

    def give_back(self, box: Box, session: Session) -> None:
        if session.is_worn:
            session.close()
        else:
            self._idle[box].append(session)

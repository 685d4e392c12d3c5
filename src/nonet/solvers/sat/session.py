"""A solver that serves one small classic board after another, so that the rules are loaded only once."""

from __future__ import annotations

from collections.abc import Generator
from time import perf_counter

from nonet.board import Board
from nonet.encodings.encoder import encode, given_literals, pencilmark_literals
from nonet.geometry import Box
from nonet.solvers.protocol import Deadline, Stats
from nonet.solvers.sat.solver import Solver

_BOARDS = 500
_CONFLICTS = 1000
_SOLUTIONS = 16

# For searches of a few dozen conflicts, simplifying never pays, and placing a digit says more than
# ruling one out.
_CADICAL_OPTIONS = {
    "inprocessing": 0,
    "lucky": 0,
    "walk": 0,
    "profile": 0,
    "chrono": 0,
    "shrinkreap": 0,
    "forcephase": 1,
}


class Session:
    """Each board gets a new selector variable, which guards its givens and its blocking clauses.

    The next board finds that selector false for good, so nothing carries over. One selector also beats
    an assumption for each given: learned clauses name it once, where they would list the givens.
    """

    def __init__(self, box: Box, solver: str, encoding: str, amo: str) -> None:
        size = box[0] * box[1]
        empty = Board(bytes(size * size), box=box)
        formula = encode(empty, encoding=encoding, amo=amo, reduced=False)
        clauses = dict.fromkeys(formula.clauses)  # A line and a box forbid some of the same pairs.
        self._solver = Solver(solver, clauses, options=_CADICAL_OPTIONS)
        self._formula = formula
        self._variables, self._clauses = formula.variable_count, len(clauses)
        self._digit_of = [0, *list(range(1, size + 1)) * size**2]
        self._boards = 0
        self.is_exhausted = False
        """Whether the last search proved that it had yielded every solution."""

    @property
    def is_worn(self) -> bool:
        """Whether old selectors and clauses have piled up enough to start anew."""
        return self._boards >= _BOARDS or self._solver.isolated

    def close(self) -> None:
        self._solver.close()

    def search(self, board: Board, deadline: Deadline, stats: Stats) -> Generator[bytes]:
        """The first few solutions, as long as they come easily."""
        start = perf_counter()
        formula, solver = self._formula, self._solver
        self._boards += 1
        self.is_exhausted = False
        selector = formula.new_variable()
        off = -selector
        solver.extend([(off, literal) for literal in given_literals(board) + pencilmark_literals(board)])
        stats.encode_seconds += perf_counter() - start
        stats.variables += self._variables
        stats.clauses += self._clauses
        try:
            for _ in range(_SOLUTIONS):
                status = solver.solve(deadline, [selector], conflicts=_CONFLICTS, stats=stats)
                if not status:
                    self.is_exhausted = status is False
                    return
                chosen = formula.chosen(solver.model[: formula.cell_variables])
                yield bytes(map(self._digit_of.__getitem__, chosen))
                solver.add([off, *[-variable for variable in chosen]])
        finally:
            solver.add([off])

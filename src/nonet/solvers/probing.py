"""Many small questions about one board: is there a solution in which this cell avoids those digits?"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from nonet import validator
from nonet.board import Board
from nonet.errors import BackendError
from nonet.solvers import checked
from nonet.solvers.native import NativeBackend, kernel_of
from nonet.solvers.protocol import Backend, Deadline

if TYPE_CHECKING:
    from nonet.encodings import Formula
    from nonet.solvers.sat import Solver

Cells = Sequence[int]

_LARGEST_FULL_FORMULA = 25
"""Above this side, a small formula for each question beats one that has every digit in every cell."""


class Prober:
    """Puts each question to a backend as a board of its own."""

    def __init__(self, backend: Backend, board: Board, deadline: Deadline) -> None:
        self.backend = backend
        self.board = board
        self.deadline = deadline

    def avoiding(self, givens: Cells, index: int, digits: Collection[int]) -> Cells | None:
        """A solution with these givens in which the empty cell at `index` holds none of `digits`."""
        board = self.board
        marks = list(board.candidates or [None] * len(givens))
        allowed = marks[index]
        marks[index] = frozenset(range(1, board.size + 1) if allowed is None else allowed).difference(digits)
        narrowed = Board(givens, box=board.box, candidates=marks, rules=board.rules)
        found = list(checked.solutions(self.backend, narrowed, 1, self.deadline))
        return found[0].cells if found else None

    def prefer(self, placements: Iterable[tuple[int, int]]) -> None:
        """Hint that solutions with these digits in these cells are welcome."""


class _AssumingProber(Prober):
    """Puts each question to one SAT solver as assumptions, so that what it learns serves the next."""

    def __init__(
        self, backend: Backend, board: Board, deadline: Deadline, formula: Formula, solver: Solver
    ) -> None:
        super().__init__(backend, board, deadline)
        self._formula = formula
        self._solver = solver

    def avoiding(self, givens: Cells, index: int, digits: Collection[int]) -> Cells | None:
        literal = self._formula.literal
        assumptions = [literal(place, digit) for place, digit in enumerate(givens) if digit]
        assumptions += [-literal(index, digit) for digit in digits]
        if not self._solver.solve(self.deadline, dict.fromkeys(assumptions)):
            return None
        return decoded(self._formula, self._solver, self.board.with_cells(givens))

    def prefer(self, placements: Iterable[tuple[int, int]]) -> None:
        welcome = {self._formula.literal(index, digit) for index, digit in placements}
        variables = range(1, self._formula.cell_variables + 1)
        self._solver.set_phases(variable if variable in welcome else -variable for variable in variables)


@contextmanager
def probing(backend: Backend, board: Board, deadline: Deadline, *, keep_givens: bool) -> Iterator[Prober]:
    """The quickest Prober that the choice of backend allows.

    `keep_givens` promises that every question will include the board's own givens.
    """
    too_large = board.size > _LARGEST_FULL_FORMULA and not keep_givens
    if backend.name != "auto" or too_large or kernel_for(backend, board):
        yield Prober(backend, board, deadline)
        return

    from nonet.encodings import encode
    from nonet.solvers.sat import Solver

    name, encoding = solver_and_encoding(backend, board)
    formula = encode(board, encoding=encoding, reduced=keep_givens, check=deadline.check)
    with Solver(name, formula.clauses) as solver:
        yield _AssumingProber(backend, board, deadline, formula, solver)


def kernel_for(backend: Backend, board: Board) -> NativeBackend | None:
    """The 9x9 kernel, if that is where this backend sends such a board."""
    return kernel_of(backend) if board.box == (3, 3) and not board.rules else None


def solver_and_encoding(backend: Backend, board: Board) -> tuple[str, str]:
    """Those of a `sat` backend, or else the best for many short searches under assumptions."""
    from nonet.solvers.sat import SatBackend

    if isinstance(backend, SatBackend):
        return backend.solver, backend.encoding
    return "cadical195" if board.rules else "minisat22", "triad"


def decoded(formula: Formula, solver: Solver, puzzle: Board) -> Cells:
    """The solver's model as a grid, once the validator has passed it as a solution of the puzzle."""
    cells = formula.decode(solver.model)
    if problem := validator.fault(cells, puzzle):
        raise BackendError(f"{solver.name} gave a wrong answer: {problem}")
    return cells

"""Many small questions about one board, put to one SAT solver so that what it learns serves the next."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from random import Random

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings import Formula, encode
from nonet.errors import WrongAnswer
from nonet.masks import mask_digits
from nonet.solvers.protocol import Backend, Digits, Prober, SatSettings
from nonet.solvers.sat.solver import Solver


class AssumingProber(Prober):
    """Each question is a set of assumptions."""

    def __init__(
        self, backend: Backend, board: Board, deadline: Deadline, settings: SatSettings, keep_givens: bool
    ) -> None:
        super().__init__(backend, board, deadline)
        self._formula = encode(board, encoding=settings.encoding, reduced=keep_givens, check=deadline.check)
        self._solver = Solver(settings.solver, self._formula.clauses)
        self._random = Random(0)

    def avoiding(self, givens: Digits, index: int, digits: Collection[int]) -> Digits | None:
        literal = self._formula.literal
        assumptions = [literal(place, digit) for place, digit in enumerate(givens) if digit]
        assumptions += [-literal(index, digit) for digit in digits]
        if not self._solver.solve(self.deadline, dict.fromkeys(assumptions)):
            return None
        return decoded(self._formula, self._solver, self.board.with_cells(givens))

    def prefer(self, masks: Sequence[int]) -> None:
        choices = ((index, mask_digits(mask)) for index, mask in enumerate(masks) if mask)
        welcome = {self._formula.literal(index, self._random.choice(digits)) for index, digits in choices}
        variables = range(1, self._formula.cell_variables + 1)
        self._solver.set_phases(variable if variable in welcome else -variable for variable in variables)

    def close(self) -> None:
        self._solver.close()


def decoded(formula: Formula, solver: Solver, puzzle: Board) -> Digits:
    """The solver's model as a grid, once the validator has passed it as a solution of the puzzle."""
    cells = formula.decode(solver.model)
    if problem := validator.fault(cells, puzzle):
        raise WrongAnswer(f"{solver.name} gave a wrong answer: {problem}")
    return cells[: len(puzzle.cells)]

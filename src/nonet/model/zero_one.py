"""A Model as a 0-1 integer program, with a variable for each cell and digit that is open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from nonet.board import Board
from nonet.errors import BackendError
from nonet.limits import check_candidates
from nonet.masks import mask_digits
from nonet.model.constraints import Allowed, AtLeast, Constraint, DigitSet, Linear, Table
from nonet.model.grid import CandidateGrid, Contradiction
from nonet.model.model import Model

if TYPE_CHECKING:
    from nonet.rules.primitives import Primitive

LINEAR_PRIMITIVES = frozenset(["AllDifferent", "Allowed", "AtLeast", "DigitSet", "Linear", "Table"])
_LARGEST_WEIGHT = 10_000
"""MIP solvers work in floating point, and with larger weights their tolerances could lose a solution."""

Sense = Literal["<=", "=", ">="]
Term = tuple[int, int, int]
"""A cell, a digit, and what it adds to a row if the cell holds that digit."""


class Row(NamedTuple):
    weights: dict[int, int]
    """By variable."""
    sense: Sense
    bound: int


def nonlinear_rule(board: Board) -> str | None:
    """Why a rule of this board cannot be stated as linear rows, or None if all can."""
    if reason := rule_with_extra_cells(board):
        return reason
    for rule in board.rules:
        for primitive in rule.primitives(board):
            if obstacle := _obstacle(primitive):
                return f"the rule {type(rule).__name__} needs {obstacle}"
    return None


def rule_with_extra_cells(board: Board) -> str | None:
    """A message that names a rule which needs cells outside the grid, or None if no rule does."""
    rule = next((rule for rule in board.rules if any(rule.extra_cells(board.layout.grid))), None)
    return None if rule is None else f"the rule {type(rule).__name__} needs cells outside the grid"


def _obstacle(primitive: Primitive) -> str | None:
    from nonet.rules import primitives

    if (name := type(primitive).__name__) not in LINEAR_PRIMITIVES:
        return f"the primitive {name}, which nonet does not state as linear rows"
    if isinstance(primitive, primitives.Table) and len(primitive.cells) != 2:
        return f"a Table of {len(primitive.cells)} cells, and only one of two is linear"
    if isinstance(primitive, primitives.Linear) and max(map(abs, primitive.weights or [1])) > _LARGEST_WEIGHT:
        return f"a weight above {_LARGEST_WEIGHT:,}, which floating point makes unsafe"
    return None


def after_singles(model: Model, masks: Sequence[int]) -> Sequence[int]:
    """What naked and hidden singles leave of the masks. Raises Contradiction if that is nothing."""
    grid = CandidateGrid(model)
    for cell, mask in enumerate(masks):
        grid.keep(cell, mask)
    grid.place_singles()
    return grid.masks


class ZeroOneProgram:
    """The rows that hold exactly for the model's solutions within `masks`. There is no objective.

    A cell with one digit left has no variable, unless `full`: then every cell and digit has one, and rows fix
    what the masks rule out. Raises Contradiction if a row is left that nothing can meet.
    """

    def __init__(self, model: Model, masks: Sequence[int], *, full: bool = False) -> None:
        self._masks = [model.every_digit] * len(masks) if full else masks
        self._digits = range(1, model.digit_count + 1)
        open_cells = [cell for cell, mask in enumerate(self._masks) if full or mask & (mask - 1)]
        check_candidates(sum(self._masks[cell].bit_count() for cell in open_cells))
        self.candidates = [(cell, digit) for cell in open_cells for digit in mask_digits(self._masks[cell])]
        """The cell and digit of each variable. Any further variables each select a set of digits."""
        self.variable_count = len(self.candidates)
        self.rows: list[Row] = []
        self._variables = {candidate: variable for variable, candidate in enumerate(self.candidates)}

        for cell, mask in enumerate(masks):
            self._add(self._within(cell, model.every_digit), "=", 1)
            if mask != self._masks[cell]:
                self._add(self._within(cell, mask), "=", 1)
        for house in model.houses:
            model.check()
            for digit in self._digits:
                self._add(self._holders(house, digit), "=" if len(house) == model.digit_count else "<=", 1)
        for constraint in model.tightened:
            model.check()
            self._add_constraint(constraint)

    def exclude(self, grid: Sequence[int]) -> None:
        """Cut off one solution."""
        self._add(((cell, digit, 1) for cell, digit in enumerate(grid)), "<=", len(grid) - 1)

    def grid(self, chosen: Iterable[int]) -> tuple[int, ...]:
        """The cells of the solution in which these variables are 1."""
        cells = [0 if mask & (mask - 1) else mask.bit_length() for mask in self._masks]
        for cell, digit in (self.candidates[one] for one in chosen if one < len(self.candidates)):
            cells[cell] = digit
        return tuple(cells)

    def _add_constraint(self, constraint: Constraint) -> None:
        match constraint:
            case Allowed(cell, mask):
                self._add(self._within(cell, mask), "=", 1)
            case AtLeast(cells, demands):
                for digit, times in demands:
                    self._add(self._holders(cells, digit), ">=", times)
            case Linear(cells, total, weights):
                weighted = zip(cells, weights, strict=True)
                self._add(
                    ((cell, d, weight * d) for cell, weight in weighted for d in self._digits), "=", total
                )
            case Table((first, second), partners):
                for digit in mask_digits(self._masks[first]):
                    self._add([(first, digit, -1), *self._within(second, partners[digit - 1])], ">=", 0)
            case DigitSet(cells, sets):
                self._add_digit_set(cells, sets)
            case _:
                raise BackendError(
                    f"nonet does not state the constraint {type(constraint).__name__} as linear rows"
                )

    def _add_digit_set(self, cells: Sequence[int], sets: Sequence[int]) -> None:
        """One set is selected, and a digit is in the cells exactly if it is in that set."""
        selectors = dict(enumerate(sets, self.variable_count))
        self.variable_count += len(sets)
        self._add((), "=", 1, dict.fromkeys(selectors, 1))
        for digit in self._digits:
            with_digit = {selector: -1 for selector, mask in selectors.items() if mask >> digit - 1 & 1}
            self._add(self._holders(cells, digit), "=", 0, with_digit)

    def _within(self, cell: int, mask: int) -> list[Term]:
        return [(cell, digit, 1) for digit in mask_digits(mask & self._masks[cell])]

    def _holders(self, cells: Sequence[int], digit: int) -> list[Term]:
        return [(cell, digit, 1) for cell in cells]

    def _add(
        self, terms: Iterable[Term], sense: Sense, bound: int, selectors: dict[int, int] | None = None
    ) -> None:
        """Settled cells move into the bound, and a row that cannot fail is left out."""
        gathered = Counter(selectors)
        for cell, digit, weight in terms:
            if self._masks[cell] >> digit - 1 & 1:
                if (variable := self._variables.get((cell, digit))) is None:
                    bound -= weight
                else:
                    gathered[variable] += weight
        weights = {variable: weight for variable, weight in gathered.items() if weight}
        least = sum(weight for weight in weights.values() if weight < 0)
        most = sum(weights.values()) - least
        if (sense != ">=" and least > bound) or (sense != "<=" and most < bound):
            raise Contradiction
        if (sense != ">=" and most > bound) or (sense != "<=" and least < bound):
            self.rows.append(Row(weights, sense, bound))

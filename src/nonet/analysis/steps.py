"""A logical solve: the named technique that a player would use next, or where none applies a SAT core."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import compress
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from nonet.analysis.candidates import true_candidates
from nonet.analysis.cores import wording
from nonet.analysis.cores.premises import premises_of
from nonet.analysis.grid_steps import GridStep
from nonet.analysis.progress import Game
from nonet.analysis.snapshots import Snapshot
from nonet.analysis.technique_names import known_techniques
from nonet.board import Board
from nonet.errors import MultipleSolutions, ParseError, Unreachable, WrongAnswer
from nonet.layout import Position
from nonet.masks import mask_of
from nonet.model.constraints import Allowed
from nonet.rules.base import positions
from nonet.solvers import checked
from nonet.techniques.grid import members
from nonet.techniques.rating import Rating, rate_board, rate_steps
from nonet.techniques.step import listed
from nonet.techniques.variants.choosing import SIMPLE, Choice, Known, easiest, needed_for_the_last, placing
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.table import CLASSIC_TIERS, HARDEST_CHAIN, VARIANT_TIERS

if TYPE_CHECKING:
    from nonet.analysis.cores.search import CoreSearch

_HARDEST_PATTERN = 5.4
"""Harder techniques are slow to fail, so first make sure that there is anything left to find."""
_CELLS_NAMED = 6


class Question(NamedTuple):
    cell: int | None = None
    """The one cell that the player asks about."""
    known: Known | None = None
    """The techniques that may be used, if not all."""


_EVERYTHING = Question()


def question_about(puzzle: Board, cell: Position | None, techniques: str | Iterable[str] | None) -> Question:
    """Raises ParseError for a cell that the puzzle lacks, or a name that no technique has."""
    try:
        index = None if cell is None else puzzle.layout.indices(positions([cell]))[0]
    except (IndexError, ValueError) as error:
        raise ParseError(f"the cell: {error}") from None
    return Question(index, None if techniques is None else known_techniques(techniques))


def solve_in_steps(game: Game, question: Question = _EVERYTHING) -> Generator[GridStep]:
    """Every step from the player's grid, or those that lead to the digit of the cell in question.

    It raises MultipleSolutions once logic can go no further, and Unreachable once the techniques cannot.
    """
    game.check()
    with ExitStack() as solvers:
        yield from _Solve(game, solvers, question.known).steps(question.cell)


def rating_with_rules(game: Game, ceiling: float = inf) -> Rating | None:
    """The rating of a puzzle with one solution, by all of its rules, or None if it is above the ceiling.

    It takes the same steps as `solve_in_steps`, but puts none into words, and tries none above the ceiling.
    """
    if not game.board.rules:
        return rate_board(game.board, game.solutions[0].cells, game.deadline, ceiling)
    game.check()
    with ExitStack() as solvers:
        solve = _Solve(game, solvers)
        rating = rate_steps(game.board, solve.taking(solve.plan(ceiling)), ceiling)
    return None if solve.grid.unsolved else rating


def next_steps(
    game: Game, question: Question = _EVERYTHING, *, up_to_a_digit: bool = False
) -> list[GridStep]:
    """The next step, or all as far as the first that fills a cell, or the cell in question."""
    steps: list[GridStep] = []
    with closing(solve_in_steps(game, question)) as solve:
        try:
            for step in solve:
                steps.append(step)
                if not up_to_a_digit or (step.placements and question.cell is None):
                    break
        except (MultipleSolutions, ParseError, Unreachable):
            if not steps:
                raise
    return steps


class _Solve:
    def __init__(self, game: Game, solvers: ExitStack, known: Known | None = None) -> None:
        self._game, self._solvers, self._known = game, solvers, known
        self.grid = VariantGrid(game.board, game.deadline.check, is_unique=game.is_unique)
        self._own = slice(len(game.board.cells))  # Steps speak only of the grid, never of extra cells.
        for constraint in self.grid.model.constraints:
            # An extra cell starts with the digits that its rule allows it, so that no step has to say so.
            if isinstance(constraint, Allowed) and constraint.cell >= self._own.stop:
                self.grid.keep(constraint.cell, constraint.mask)
        self._tiers = CLASSIC_TIERS if self.grid.has_only_houses else VARIANT_TIERS

    def steps(self, cell: int | None) -> Generator[GridStep]:
        grid = self.grid
        plan = self.plan() if cell is None else needed_for_the_last(grid, self._plan_for(cell))
        for choice in self.taking(plan):
            before = Snapshot(self._game.puzzle, tuple(grid.digits[self._own]), tuple(grid.masks[self._own]))
            yield GridStep(**vars(choice.step(grid)), before=before)

    def taking(self, plan: Iterable[Choice]) -> Generator[Choice]:
        """Each is checked against the validated solutions before it is given out, and taken afterwards."""
        for choice in plan:
            lead = choice.lead
            for solution, right in zip(self._solutions, self._right_candidates, strict=True):
                if lead.gone & right or any(solution.cells[cell] != digit for cell, digit in lead.placements):
                    raise WrongAnswer(f"a step contradicts a solution: {choice.step(self.grid)}")
            yield choice
            self.grid.take(lead)

    def plan(self, ceiling: float = inf) -> Generator[Choice]:
        """What to do next, and what then once that is taken.

        On a variant there is always more to tidy, so it looks ahead for what the next digit needs.
        """
        while self.grid.unsolved and (choice := self._next(ceiling)):
            if choice.lead.placements or choice.rating > SIMPLE or self._tiers is CLASSIC_TIERS:
                yield choice
            else:
                yield from needed_for_the_last(self.grid, self._up_to_a_digit(choice, ceiling))

    def _up_to_a_digit(self, choice: Choice | None, ceiling: float) -> Generator[Choice]:
        while choice:
            yield choice
            if choice.lead.placements:
                return
            choice = easiest(self.grid, self._tiers, self._known, up_to=min(ceiling, SIMPLE))

    def _plan_for(self, cell: int) -> Generator[Choice]:
        plan = self.plan()
        while not self.grid.digits[cell]:
            yield placing(cell, self.grid, self._tiers, self._known) or next(plan)

    def _next(self, ceiling: float) -> Choice | None:
        """Searches that could only end above the ceiling are not made."""
        grid, known = self.grid, self._known
        if choice := easiest(grid, self._tiers, known, up_to=min(ceiling, _HARDEST_PATTERN)):
            return choice
        if grid.masks[self._own] == self._true_masks:
            raise self._multiple_solutions_error()
        # Classic forcing chains take minutes to fail, as they would where solutions part.
        hardest = inf if self._game.is_unique else HARDEST_CHAIN
        if choice := easiest(grid, self._tiers, known, above=_HARDEST_PATTERN, up_to=min(ceiling, hardest)):
            return choice
        if ceiling < wording.SMALL_CORE:
            return None
        if known is None or any(known.get(name, 0) >= wording.SMALL_CORE for name in wording.RATINGS):
            choice = self._last_resort()
            if known is None or choice.is_among(known):
                return choice
        empty = grid.unsolved.bit_count()
        raise Unreachable(f"the chosen techniques go no further, with {empty} cell{'s' * (empty > 1)} left")

    def _last_resort(self) -> Choice:
        grid = self.grid
        if deduction := self._cores.shallow() or self._cores.deep():
            return wording.from_core(grid, deduction)
        wrong = [mask & ~true for mask, true in zip(grid.masks, self._true_masks, strict=False)]
        cell = min(compress(range(len(wrong)), wrong), key=lambda cell: grid.masks[cell].bit_count())
        return wording.by_trial(grid, cell, wrong[cell])

    def _multiple_solutions_error(self) -> MultipleSolutions:
        cells = [self.grid.layout.name_of(cell) for cell in members(self.grid.unsolved)]
        where = listed(cells) if len(cells) <= _CELLS_NAMED else f"{len(cells)} cells"
        message = f"logic goes no further: the puzzle has more than one solution, and they differ in {where}"
        return MultipleSolutions(message, self._solutions)

    @cached_property
    def _solutions(self) -> list[Board]:
        """Up to two solutions that agree with the player's entries."""
        game = self._game
        if game.is_unique or game.board == game.puzzle:
            return game.solutions
        return list(checked.solutions(game.backend, game.board, 2, game.deadline))

    @cached_property
    def _right_candidates(self) -> list[int]:
        return [self.grid.bits_of(enumerate(solution.cells)) for solution in self._solutions]

    @cached_property
    def _true_masks(self) -> list[int]:
        """For each cell, the digits that it holds in some solution."""
        game = self._game
        if len(self._solutions) == 1:
            return [1 << digit >> 1 for digit in self._solutions[0].cells]
        return [
            mask_of(digits, game.board.size)
            for digits in true_candidates(game.backend, game.board, game.deadline)
        ]

    @cached_property
    def _cores(self) -> CoreSearch:
        from nonet.analysis.cores.search import CoreSearch  # Most steps need neither NumPy nor PySAT.

        premises = premises_of(self._game.board, self.grid.check)
        search = CoreSearch(premises, self.grid, self._true_masks, self._game.deadline)
        return self._solvers.enter_context(closing(search))

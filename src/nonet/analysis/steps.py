"""A logical solve: named techniques and deductions from rules, whichever is easiest at each point."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import compress
from math import inf
from typing import TYPE_CHECKING

from nonet.analysis.candidates import true_candidates
from nonet.analysis.cores import wording
from nonet.analysis.cores.one_rule import RuleFilter
from nonet.analysis.cores.premises import Premise, premises_of
from nonet.analysis.grid_steps import GridStep
from nonet.analysis.progress import Game
from nonet.analysis.snapshots import Snapshot
from nonet.board import Board
from nonet.errors import MultipleSolutions, WrongAnswer
from nonet.masks import mask_of
from nonet.model.constraints import Allowed
from nonet.solvers import checked
from nonet.techniques.grid import SolvingGrid, members
from nonet.techniques.rating import Rating, rate_board, rate_steps
from nonet.techniques.step import listed
from nonet.techniques.table import easiest_step

if TYPE_CHECKING:
    from nonet.analysis.cores.search import CoreSearch

# Named techniques up to these ratings are preferred to a deduction from one rule, from a small core and from
# a large core, in that order.
_SINGLES, _PATTERNS, _CHAINS = 2.3, 5.4, 7.0
_FEW_CELLS = 3
_CELLS_NAMED = 6


def solve_in_steps(game: Game, ceiling: float = inf) -> Generator[GridStep]:
    """Every step from the player's grid. It raises MultipleSolutions once logic can go no further.

    It stops short where the next step would be rated above the ceiling.
    """
    game.check()
    with ExitStack() as solvers:
        finder = _StepFinder(game, solvers)
        while finder.grid.unsolved and (step := finder.next_step(ceiling)) and step.rating <= ceiling:
            finder.take(step)
            yield step


def rating_with_rules(game: Game, ceiling: float = inf) -> Rating | None:
    """The rating of a puzzle with one solution, by all of its rules, or None if it is above the ceiling."""
    if not game.board.rules:
        return rate_board(game.board, game.solutions[0].cells, game.deadline, ceiling)
    steps = list(solve_in_steps(game, ceiling))
    return None if 0 in (steps[-1].after if steps else game.board).cells else rate_steps(game.board, steps)


def next_steps(game: Game, *, up_to_a_digit: bool = False) -> list[GridStep]:
    """The next step, or all as far as the first that fills a cell. A full grid has none."""
    steps: list[GridStep] = []
    with closing(solve_in_steps(game)) as solve:
        try:
            for step in solve:
                steps.append(step)
                if step.placements or not up_to_a_digit:
                    break
        except MultipleSolutions:
            if not steps:
                raise
    return steps


class _StepFinder:
    def __init__(self, game: Game, solvers: ExitStack) -> None:
        self._game, self._solvers = game, solvers
        self.grid = SolvingGrid(game.board, game.deadline.check, is_unique=game.is_unique)
        for constraint in self.grid.model.constraints:
            # An extra cell starts with the digits that its rule allows it, so that no step has to say so.
            if isinstance(constraint, Allowed) and constraint.cell >= len(game.board.cells):
                self.grid.keep(constraint.cell, constraint.mask)

    def next_step(self, ceiling: float) -> GridStep | None:
        """The easiest step. Searches that could only end above the ceiling are not made."""
        puzzle = self._game.puzzle
        own = slice(len(puzzle.cells))  # Steps speak only of the grid, never of the rules' extra cells.
        before = Snapshot(puzzle, tuple(self.grid.digits[own]), tuple(self.grid.masks[own]))
        for up_to, most_open_cells, rating in (
            (wording.FEW_CELLS_OF_A_RULE, _FEW_CELLS, wording.FEW_CELLS_OF_A_RULE),
            (_SINGLES, inf, wording.ONE_RULE),
        ):
            if step := self._named_technique(up_to, before):
                return step
            if self._has_rules and (deduction := self._filter.deduction(most_open_cells)):
                return wording.step_of(deduction, before, rating)
        if step := self._named_technique(_PATTERNS, before):
            return step
        if self.grid.masks[own] == self._true_masks:
            raise self._multiple_solutions_error()
        deduction = self._cores.shallow() if self._has_rules and ceiling >= wording.SMALL_CORE else None
        if deduction and wording.is_small(deduction):
            return wording.step_of(deduction, before, wording.SMALL_CORE)
        # Forcing chains see nothing of a rule, and take minutes to fail where there is none to find.
        hardest = inf if self._game.is_unique and not self._has_rules else _CHAINS
        if (step := self._named_technique(min(hardest, ceiling), before)) or ceiling < wording.LARGE_CORE:
            return step
        if deduction := deduction or (not self._has_rules and self._cores.shallow()) or self._cores.deep():
            return wording.step_of(deduction, before, wording.LARGE_CORE)
        wrong = [mask & ~true for mask, true in zip(before.masks, self._true_masks, strict=True)]
        cell = min(compress(range(len(wrong)), wrong), key=lambda cell: before.masks[cell].bit_count())
        return wording.trial_step(cell, wrong[cell], before)

    def take(self, step: GridStep) -> None:
        """Apply the step, after checking it against the validated solutions."""
        for solution in self._solutions:
            placed = (solution[cell] == digit for cell, digit in step.placements)
            if not all(placed) or any(solution[cell] == digit for cell, digit in step.eliminations):
                raise WrongAnswer(f"a step contradicts a solution: {step}")
        self.grid.apply(step)

    def _named_technique(self, up_to: float, before: Snapshot) -> GridStep | None:
        step = easiest_step(self.grid, up_to)
        return None if step is None else GridStep(**vars(step), before=before)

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
    def _has_rules(self) -> bool:
        """Whether any rule says more than that it adds a house."""
        return bool(self._game.board.rules) and not all(premise.is_house for premise in self._premises)

    @cached_property
    def _premises(self) -> list[Premise]:
        return premises_of(self._game.board, self.grid.check)

    @cached_property
    def _filter(self) -> RuleFilter:
        return RuleFilter(self._premises, self.grid, len(self._game.board.cells))

    @cached_property
    def _cores(self) -> CoreSearch:
        from nonet.analysis.cores.search import CoreSearch  # Most steps need neither NumPy nor PySAT.

        search = CoreSearch(self._premises, self.grid, self._true_masks, self._game.deadline)
        return self._solvers.enter_context(closing(search))

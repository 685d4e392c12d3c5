"""The one generator of variants, for every kind and mixture.

1. It lays clues that are true of a random grid.
2. Where a solve gets stuck it adds a given, or if there may be none, lays the clues there anew.
3. It takes out the givens that the solve can do without.
4. While the puzzle is too easy, it takes out clues.

The solve is a person's, with the techniques up to a ceiling. Without a ceiling it is a solver's.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from math import inf, sqrt
from typing import NamedTuple

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError, Unreachable, WrongAnswer
from nonet.generation import generator
from nonet.generation.cages import Cages
from nonet.generation.jigsaws import jigsaw
from nonet.generation.placing import Clues
from nonet.generation.recipes import Recipe
from nonet.generation.seeds import SeededRandom
from nonet.generation.symmetry import symmetry_images
from nonet.solvers import checked
from nonet.solvers.probing import open_prober
from nonet.solvers.protocol import Backend, Digits
from nonet.techniques.rating import GRADES

_DRAFTS = 200
_DRAFTS_A_GRID = 4
_LAYINGS = 20
_USUAL_RATING, _LEAST_GENTLE = 3.3, 0.2
_FEW_GIVENS = 2
"""A puzzle with no more than these may trade clues for givens."""
_FIRST_LOOSENING, _FAILED_LOOSENINGS = 3, 4
_TRIES_TO_STAY_UNIQUE = 10
_SOLUTIONS_COMPARED = 12
_EASY, _MEDIUM = GRADES["easy"][1], GRADES["medium"][1]

Layer = Cages | Clues


class Aim(NamedTuple):
    floor: float
    """The rating that some step should reach."""
    ceiling: float | None
    """The rating that no step may pass. None asks only for one solution."""


def any_puzzle(recipe: Recipe, rng: SeededRandom, backend: Backend, deadline: Deadline) -> Board:
    """One of no particular grade. Clues with as few givens as a solver needs would be beyond most people."""
    assert recipe.design
    is_for_people = recipe.design.has_clues and recipe.clues is None and recipe.design.minimal is None
    for puzzle in drafts(recipe, Aim(0, _MEDIUM if is_for_people else None), rng, backend, deadline):
        return puzzle
    raise Unreachable(f"none of {_DRAFTS} drafts of such a puzzle had one solution")


def drafts(
    recipe: Recipe, aim: Aim, rng: SeededRandom, backend: Backend, deadline: Deadline
) -> Iterator[Board]:
    """Unique puzzles that are likely to meet the aim."""
    for _ in range(_DRAFTS // _DRAFTS_A_GRID):
        composer = _Composer(recipe, aim, rng, backend, deadline)
        for _ in range(_DRAFTS_A_GRID):
            yield from composer.drafts()


class _Composer:
    """Makes puzzles of one random grid."""

    def __init__(
        self, recipe: Recipe, aim: Aim, rng: SeededRandom, backend: Backend, deadline: Deadline
    ) -> None:
        assert recipe.design
        self._recipe, self._design, self._aim = recipe, recipe.design, aim
        self._rng, self._backend, self._deadline = rng, backend, deadline
        self._blank, self._grid = self._blank_and_grid()
        self._layers: list[Layer] = []
        # Cages alone make a puzzle, so beside them it is the aim that says how much other clues may tell.
        gentleness = self._gentleness() if self._design.has_cages else 1
        if self._design.has_cages:
            images = symmetry_images(self._design.symmetry, self._blank.layout.base)
            self._layers.append(Cages(self._blank, self._grid, images, gentleness, rng))
        if names := self._design.clue_names:
            share = gentleness / sqrt(len(names) + self._design.has_cages)
            self._layers.append(Clues(self._blank, self._grid, names, share, gentleness, rng))

    def drafts(self) -> Iterator[Board]:
        """A new puzzle if one turns up, and then ever harder forms of it."""
        if not (found := self._first()):
            return
        (board, hardest), layers, floor = found, self._layers, self._aim.floor
        if hardest >= floor:
            yield board
        amount, failures = _FIRST_LOOSENING, 0
        while failures < _FAILED_LOOSENINGS:
            harder, looser = self._loosened(board, layers, amount * (1 + (hardest <= _EASY)))
            if harder is board:
                return
            stuck, reached = self._solve(harder)
            failures += bool(stuck)
            if stuck and self._recipe.clues is None and sum(map(bool, board.cells)) <= _FEW_GIVENS:
                harder, reached = self._with_givens(self._with_rules(looser)) or (board, hardest)
            elif stuck:
                amount = (amount + 1) // 2
                continue
            amount += not failures
            board, layers, hardest = harder, looser, reached
            if hardest >= floor:
                yield board

    def _loosened(self, board: Board, layers: list[Layer], amount: int) -> tuple[Board, list[Layer]]:
        """The puzzle with up to so many clues fewer, and still unique."""
        for _ in range(amount + _TRIES_TO_STAY_UNIQUE if layers else 0):
            chosen = self._rng.pick(layers)
            looser = [layer.loosened() if layer is chosen else layer for layer in layers]
            harder = self._with_rules(looser).with_cells(board.cells)
            if harder != board and checked.count(self._backend, harder, 2, self._deadline) == 1:
                board, layers = harder, looser
                if not (amount := amount - 1):
                    break
        return board, layers

    def _first(self) -> tuple[Board, float] | None:
        stuck: Collection[int] = range(len(self._grid))
        for _ in range(_LAYINGS):
            self._deadline.check()
            if not all(layer.lay(stuck) for layer in self._layers):
                return None
            board = self._with_rules(self._layers)
            if self._recipe.clues != 0:
                return self._with_givens(board)
            stuck, hardest = self._solve(board)
            if not stuck:
                return board, hardest
        return None

    def _with_givens(self, board: Board) -> tuple[Board, float] | None:
        """With the rating that its solve is known to reach."""
        recipe, grid, rng, ceiling = self._recipe, self._grid, self._rng, self._aim.ceiling
        if ceiling is None:
            return generator.puzzle_for(
                grid, recipe._replace(blank=board), rng, self._backend, self._deadline
            ), inf

        from nonet.generation.deducing import Deduction, with_few_givens

        solve = Deduction(board, grid, self._deadline)
        with closing(open_prober(self._backend, board, self._deadline, keep_givens=False)) as prober:
            found = with_few_givens(solve, prober, recipe, self._aim.floor, ceiling, rng)
        if found and checked.count(self._backend, found[0], 2, self._deadline) != 1:
            raise WrongAnswer("the techniques solved a draft that has several solutions")
        return found

    def _solve(self, board: Board) -> tuple[list[int], float]:
        """The cells that stay open, and the rating that the solve reached. A solver knows none."""
        # A solver shows far sooner than a person that a puzzle is not unique.
        if (in_doubt := self._in_doubt(board)) or self._aim.ceiling is None:
            return in_doubt, inf
        from nonet.generation.deducing import Deduction  # An ungraded killer needs no technique.

        solve = Deduction(board, self._grid, self._deadline)
        return solve.stuck(self._aim.ceiling), solve.hardest

    def _with_rules(self, layers: Sequence[Layer]) -> Board:
        return self._blank.with_rules(*(rule for layer in layers for rule in layer.rules()))

    def _gentleness(self) -> float:
        """Of the first cages. Other rules make up for harder ones."""
        if self._aim.floor > _MEDIUM:
            return _LEAST_GENTLE
        rating = self._aim.ceiling or self._aim.floor or _USUAL_RATING
        has_others = bool(self._blank.rules or self._design.clue_names)
        return min(1, max(_LEAST_GENTLE, 1.3 - 0.18 * rating - 0.2 * has_others))

    def _in_doubt(self, board: Board) -> list[int]:
        """The cells in which solutions differ, or all if they are many. So no backend changes the result."""
        found = [*checked.solutions(self._backend, board, _SOLUTIONS_COMPARED, self._deadline)]
        return [
            index
            for index, digit in enumerate(self._grid)
            if len(found) == _SOLUTIONS_COMPARED or any(other.cells[index] != digit for other in found)
        ]

    def _blank_and_grid(self) -> tuple[Board, Digits]:
        boxed = self._recipe.blank
        for _ in range(_DRAFTS):
            grid = generator.random_solution(boxed, self._rng, self._backend, self._deadline)
            if not self._design.has_regions:
                return boxed, grid
            if regions := jigsaw(boxed.layout.base, grid, self._rng, self._deadline):
                blank = Board(boxed.cells, box=(1, boxed.size), rules=[regions, *boxed.rules])
                if fault := validator.fault(grid, blank):
                    raise ParseError(f"these rules depend on the boxes, which a jigsaw lacks: {fault}")
                return blank, grid
        raise Unreachable(f"none of {_DRAFTS} grids could be cut into a jigsaw")

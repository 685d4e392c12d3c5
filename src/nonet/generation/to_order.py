"""Puzzles of a requested difficulty. Drafts from the generator are rated until one fits.

Where fitting drafts are rare, one that is too hard gets givens back, and those that are too easy are varied.
Every limit but PATIENCE counts puzzles and not seconds, so a seed gives the same on any machine.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import count as numbers
from math import inf
from typing import NamedTuple

from nonet.analysis.progress import Game
from nonet.analysis.steps import rating_with_rules
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.equivalence.forms import canonical_board, why_no_form
from nonet.errors import Unreachable
from nonet.generation import generator
from nonet.generation.climbing import climb
from nonet.generation.orders import Order, makes_classics
from nonet.generation.recipes import SIZES_FOR_CHILDREN, Recipe, is_variant, with_givens
from nonet.generation.repeats import unrepeated, while_varied
from nonet.generation.seeds import Seed, SeededRandom
from nonet.solvers import checked
from nonet.solvers.probing import open_prober
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import Rating, rate_grids

_HARDEST_AIMED_AT = 5.8
"""Harder techniques are too slow to fail, so beyond this a solver makes the drafts."""
_GIVEN_TO_CHILDREN = 0.55
_LARGEST_COMPARED_BY_CLASS = 9
"""A larger board has so many classes that two drafts never share one, and its form is slow to find."""


class _Budget(NamedTuple):
    drafts: Sequence[int]
    """The sizes of the batches of new puzzles that are tried before any is varied."""
    children: int
    """The variations in each round of a climb."""
    stale_rounds: int
    climbs: int


_CLASSIC_BUDGET = _Budget((4, 8, 16, 32, 64, 128), 64, 30, 40)
_SMALL_BUDGET = _Budget((1, 1, 1), 4, 5, 60)
"""For puzzles that are slow to make, or are rated in Python, which takes a hundred times as long."""


class _Rated(NamedTuple):
    board: Board
    rating: Rating | None
    """None if it is above the order's ceiling."""


def ordered_puzzles(
    recipe: Recipe,
    orders: Sequence[Order],
    count: int,
    seed: Seed,
    backend: Backend,
    deadline: Deadline,
    *,
    may_add_givens: bool,
) -> Iterator[Board]:
    """`count` puzzles of different classes, shared out among the orders, with any left over to the first."""

    def endless(order: Order) -> Iterator[Board]:
        for number in numbers():
            rng = SeededRandom(seed, f"{order.words}/{recipe.settings}/{number}")
            with generator.patience(deadline, f"puzzle with {order.words}", "widen the order") as limit:
                puzzle = _PuzzleSearch(recipe, order, rng, backend, limit, may_add_givens).puzzle()
            yield puzzle

    for place, order in enumerate(orders):
        puzzles = endless(order) if recipe.design else while_varied(endless(order))
        yield from distinct(puzzles, count // len(orders) + (place < count % len(orders)), deadline)


def distinct(puzzles: Iterable[Board], count: int, deadline: Deadline) -> Iterator[Board]:
    """The first `count` puzzles of which none is another in disguise."""
    return unrepeated(puzzles, count, partial(class_of, deadline=deadline), "essentially different")


def class_of(puzzle: Board, deadline: Deadline) -> Board:
    """The canonical form, or the puzzle itself if it is a variant or large."""
    if puzzle.size > _LARGEST_COMPARED_BY_CLASS or why_no_form(puzzle):
        return puzzle
    return canonical_board(puzzle, deadline)[0]


def _suits_children(recipe: Recipe, order: Order) -> bool:
    """Whether these are easy puzzles of up to 6x6, with nothing to go on but their givens."""
    has_clues = recipe.design.has_clues if recipe.design else is_variant(recipe.blank)
    is_small = recipe.blank.size in SIZES_FOR_CHILDREN
    return order.words == "grade easy" and is_small and recipe.search and not has_clues


def _is_well_spread(board: Board) -> bool:
    """Whether each house has both a given and an empty cell."""
    return all(
        len({bool(board.cells[index]) for index in house}) == 2 for house in board.layout.house_indices
    )


class _PuzzleSearch:
    """The search for one puzzle that meets an order."""

    def __init__(
        self,
        recipe: Recipe,
        order: Order,
        rng: SeededRandom,
        backend: Backend,
        deadline: Deadline,
        may_add_givens: bool,
    ) -> None:
        self._is_for_children = may_add_givens and _suits_children(recipe, order)
        if self._is_for_children:
            recipe = with_givens(recipe, round(_GIVEN_TO_CHILDREN * len(recipe.blank.cells)))
        self._recipe, self._order, self._rng = recipe, order, rng
        self._backend, self._deadline, self._may_add_givens = backend, deadline, may_add_givens
        self._budget = _CLASSIC_BUDGET if makes_classics(recipe) and not recipe.hard else _SMALL_BUDGET
        self._tried = 0

    def puzzle(self) -> Board:
        for board, rating in self._composed() if self._recipe.design else self._attempts():
            self._tried += 1
            if self._order.is_met_by(rating) and (not self._is_for_children or _is_well_spread(board)):
                return board
        if not self._tried:
            givens = "" if self._recipe.clues is None else f" and {self._recipe.clues} givens"
            raise Unreachable(f"no {self._recipe.kind} puzzle with {self._order.words}{givens} turned up")
        raise Unreachable(f"none of the {self._tried:,} puzzles that were tried has {self._order.words}")

    def _composed(self) -> Iterator[_Rated]:
        from nonet.generation.composing import Aim, drafts

        order, design = self._order, self._recipe.design
        is_by_solver = order.low > _HARDEST_AIMED_AT or (design and design.minimal is not None)
        aim = Aim(order.low, None if is_by_solver else min(order.high, _HARDEST_AIMED_AT))
        return self._rated(drafts(self._recipe, aim, self._rng, self._backend, self._deadline))

    def _attempts(self) -> Iterator[_Rated]:
        for _ in range(self._budget.climbs):
            drafts: list[_Rated] = []
            for batch in self._budget.drafts:
                seed = repr(self._rng.fraction())
                for draft in self._rated(
                    generator.puzzles(self._recipe, batch, seed, self._backend, self._deadline)
                ):
                    drafts.append(draft)
                    yield draft
            too_hard = [draft.board for draft in drafts if draft.rating is None]
            for board in too_hard[: self._budget.children] if self._may_add_givens else ():
                drafts.append(self._eased(board))
                yield drafts[-1]
            if self._recipe.clues != 0:
                yield from self._climb(max(drafts, key=self._closeness))

    def _rated(self, boards: Iterable[Board]) -> Iterator[_Rated]:
        ceiling, deadline = self._order.ceiling, self._deadline
        if self._budget is _CLASSIC_BUDGET and self._recipe.blank.candidates is None:
            listed = list(boards)
            grids = b"".join([bytes(board.cells) for board in listed])
            return map(_Rated, listed, rate_grids(grids, deadline, ceiling, threads=1))
        games = (Game(board, None, self._backend, deadline) for board in boards)
        return (_Rated(game.board, rating_with_rules(game, ceiling)) for game in games)

    def _closeness(self, attempt: _Rated) -> tuple[bool, float]:
        if attempt.rating is None:
            return False, -inf
        return self._order.technique in attempt.rating.techniques, -abs(
            attempt.rating.value - self._order.low
        )

    def _eased(self, board: Board) -> _Rated:
        """The puzzle with just enough random givens back to bring it under the ceiling."""
        solution = checked.solution(self._backend, board, self._deadline).cells
        orbits = self._rng.shuffled(orbit for orbit in self._recipe.orbits if not board.cells[orbit[0]])

        def with_first(count: int) -> _Rated:
            cells = list(board.cells)
            for index in (index for orbit in orbits[:count] for index in orbit):
                cells[index] = solution[index]
            return next(self._rated([board.with_cells(cells)]))

        return with_first(
            bisect_left(range(len(orbits)), True, 1, key=lambda count: bool(with_first(count).rating))
        )

    def _climb(self, start: _Rated) -> Iterator[_Rated]:
        """Vary the most promising puzzles of one grid, for as long as that brings better ones."""
        recipe, board = self._recipe, start.board
        grid = checked.solution(self._backend, board, self._deadline).cells
        blank = board.with_cells(bytes(len(grid)))
        most = len(grid) if recipe.clues is None else recipe.clues
        with closing(open_prober(self._backend, blank, self._deadline, keep_givens=False)) as prober:
            met = climb(
                recipe,
                prober,
                grid,
                (board.cells, start),
                lambda children: self._rated(map(blank.with_cells, children)),
                self._rng,
                children=self._budget.children,
                stale_rounds=self._budget.stale_rounds,
                promise=self._closeness,
                admits=lambda cells: len(cells) - cells.count(0) <= most,
            )
            yield from (attempt for _, attempt in met)

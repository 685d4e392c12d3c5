"""The worked example of a chapter. It is a new puzzle, so that it gives none of the book's away."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

from nonet.analysis.worked_examples import worked_example
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.drawing import Figure
from nonet.drawing.book.kinds import VARIETY, families, sentences, shared_sentences
from nonet.drawing.book.plan import Example
from nonet.errors import NonetWarning, ParseError, TimeLimit, Unreachable, Unsolvable
from nonet.generation import kinds
from nonet.generation.boards import Difficulty, blank_board, new_puzzles
from nonet.generation.seeds import SeededRandom
from nonet.rules import Rule, description
from nonet.rules.base import CellsRule
from nonet.rules.wording import Wording
from nonet.solvers import checked
from nonet.solvers.protocol import Backend

_SEED = "example"
_SECONDS = 30
_CLUES_OF_A_KIND = 4
_LARGEST_WITH_FEW_GRIDS = 4


def example_for(
    heading: str, figures: Sequence[Figure], backend: Backend, deadline: Deadline
) -> Example | None:
    """None if the puzzles have too little in common, or with a warning if none can be made."""
    told = shared_sentences(figures)
    model = max(figures, key=lambda figure: len({*sentences(figure)} & {*told}))
    is_assorted = heading == VARIETY and len({(*families(figure.board),) for figure in figures}) > 1
    if is_assorted or sentences(model)[0] not in told:
        return None
    answers = {figure.solution.cells for figure in figures if figure.solution}
    for kind, blank in _recipes(model.board.applied, told):
        limit = deadline.at_most(_SECONDS)
        # Without a kind, a puzzle that singles solve is quick to make at any size.
        grade, minimal = ("easy", None) if kind else (None, False)
        try:
            recipe = kinds.recipe(kind, blank, None, None, minimal, False)
            [puzzle] = new_puzzles(recipe, Difficulty(grade, None, None), minimal, 1, _SEED, backend, limit)
            solution = checked.solution(backend, puzzle, limit)
            is_spoiler = solution.cells in answers and puzzle.size > _LARGEST_WITH_FEW_GRIDS
            if not is_spoiler and {*sentences(Figure(puzzle, alphabet=model.alphabet))} <= {*told}:
                order = SeededRandom(_SEED).shuffled(range(len(puzzle.cells)))
                puzzle, steps = worked_example(puzzle, solution, order, limit)
                return Example(Figure(puzzle, None, model.alphabet, solution), steps)
        except (ParseError, TimeLimit, Unreachable, Unsolvable):
            deadline.check()
    warnings.warn(
        f"{heading}: no example could be made, so the rules stand alone", NonetWarning, stacklevel=1
    )
    return None


def _recipes(model: Board, told: Sequence[Wording]) -> Iterator[tuple[str | None, Board]]:
    """A kind that the generator knows, which looks like the real thing; else a few of the model's clues."""
    names = [name.lower().replace(" ", "-").replace("diagonal", "x") for name in families(model)]
    if any(isinstance(rule, CellsRule) for rule in model.rules) and {*names} <= {*kinds.KINDS}:
        yield "+".join(names), blank_board(model.size, model.box if model.layout.boxes else None)
    kept: list[Rule] = []
    taken: Counter[type] = Counter()
    needs_all_marks = any(getattr(rule, "exempt", ()) for rule in model.rules)
    for rule in model.rules:
        taken[type(rule)] += 1
        is_spare = taken[type(rule)] > _CLUES_OF_A_KIND and not needs_all_marks
        if not is_spare and {*description.kinds([rule], model)} <= {*told}:
            kept.append(rule)
    yield None, Board(bytes(len(model.cells)), layout=model.layout.base, rules=kept)

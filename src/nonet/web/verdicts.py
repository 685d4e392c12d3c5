"""Jobs that tell a setter how a draft stands. The quickest answers come first."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice

import nonet
from nonet import Board, Step
from nonet.solvers.config import choose_backend
from nonet.web.questions import Event, Question, document_of, indices_of
from nonet.web.views import empty_figure, step_view

MOST_COUNTED = 1000
SUGGESTED = 8

_recent_paths: deque[tuple[Board, list[Step]]] = deque(maxlen=4)
"""So that a click on a step does not solve the puzzle again."""


def analyse(question: Question) -> Iterator[Event]:
    """Whether there are no, one or many solutions, and unless `is_brief`, all that follows from that."""
    board = question.board
    found = [*islice(nonet.iter_solutions(board, timeout=question.deadline), 2)]
    stored = question.record.answer
    is_stored = found[0].cells == stored.cells if stored and len(found) == 1 else None
    yield {"solutions": len(found), "is_stored_solution": is_stored}
    if not question.get("is_brief", bool, False):
        if len(found) == 1:
            yield {"candidates": [[digit] for digit in found[0].cells]}
        yield from (_none, _one, _many)[len(found)](board.applied, question)


def path_step(question: Question) -> Iterator[Event]:
    """One `step` of the solving path, drawn."""
    board, number = question.board, question.get("step", int)
    known = next((path for solved, path in [*_recent_paths] if solved == board.applied), [])
    path = known if number < len(known) else [*nonet.steps(board, timeout=question.deadline)]
    yield {"step": step_view(question.choice("step", path), question.record)}


def _none(board: Board, question: Question) -> Iterator[Event]:
    yield {"doing": "Looking for the clues that conflict"}
    if conflict := nonet.explain(board, timeout=question.deadline):
        yield {
            "conflict": {
                "text": str(conflict),
                "cells": indices_of(conflict.cells + conflict.pencilmarks, board),
                "rules": [*map(board.rules.index, conflict.rules)],
                "suspects": indices_of(conflict.suspects, board),
                "suspect_rules": [*map(board.rules.index, conflict.suspect_rules)],
                "figure": empty_figure(question.record.board, conflict.rules),
            }
        }


def _one(board: Board, question: Question) -> Iterator[Event]:
    deadline = question.deadline
    yield {"doing": "Grading"}
    rating = nonet.rate(board, timeout=deadline)
    yield {"grade": rating.grade, "rating": str(rating), "doing": "Looking for spare clues"}
    givens, rules = (
        nonet.redundant_clues(board, timeout=deadline),
        nonet.redundant_rules(board, timeout=deadline),
    )
    yield {"spare": {"cells": indices_of(givens, board), "rules": [*map(board.rules.index, rules)]}}
    yield {"doing": "Following the solving path"}
    path: list[Step] = []
    _recent_paths.append((board, path))
    for step in nonet.steps(board, timeout=deadline):
        path.append(step)
        yield {"path_step": {"technique": step.technique, "move": step.move}}


def _many(board: Board, question: Question) -> Iterator[Event]:
    deadline = question.deadline
    yield {"doing": "Finding the true candidates"}
    yield {"candidates": [*map(sorted, nonet.true_candidates(board, timeout=deadline))], "doing": "Counting"}
    count = nonet.count_solutions(board, limit=MOST_COUNTED + 1, timeout=deadline)
    shown = f"{count:,}" if count <= MOST_COUNTED else f"Over {MOST_COUNTED:,}"
    yield {"count": shown, "doing": "Looking for clues to add"}
    yield from _suggestions(board, question)
    if count > MOST_COUNTED:
        yield {"doing": "Estimating the number of solutions"}
        estimate = nonet.estimate_solutions(board, seed=0, timeout=deadline)
        yield {"count": f"{estimate.value:,}"} if estimate.is_exact else {"estimate": str(estimate)}


def _suggestions(board: Board, question: Question) -> Iterator[Event]:
    from nonet.generation.suggestions import kinds_called, suggestions

    kinds = kinds_called(name) if (name := question.get("clue_kind", str, "")) else None
    record = question.record
    for clue, solutions in islice(
        suggestions(choose_backend(None), board, kinds, question.deadline), SUGGESTED
    ):
        # Added to the puzzle as it is stored, which keeps its unapplied parts.
        fuller = record._replace(board=clue.added_to(record.board))
        yield {
            "suggestion": {
                "text": str(clue),
                "cells": indices_of(clue.cells, board),
                "solutions": solutions,
                "document": document_of(fuller),
                "givens": fuller.board.cells,
            }
        }

"""Jobs about a player's grid."""

from __future__ import annotations

from collections.abc import Iterator

import nonet
from nonet import validator
from nonet.analysis.progress import Game, basic_candidates
from nonet.errors import UnappliedRules
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.web.questions import Event, Question, indices_of
from nonet.web.views import step_view


def judge(question: Question) -> Iterator[Event]:
    """The clashes, and of a full grid without any, whether it is `solved`, `wrong` or `unconfirmed`."""
    board = question.board
    grid = board.with_cells(question.progress.cells)
    clashes = [
        {"cells": indices_of(clash.cells, board), "text": str(clash)} for clash in validator.clashes(grid)
    ]
    ending = None
    if not clashes and all(grid.cells):
        try:
            ending = "wrong" if checked.fault(grid.cells, board, question.deadline) else "solved"
        except UnappliedRules:
            stored = board.stored_solution
            ending = "unconfirmed" if stored is None else "solved" if stored == grid.cells else "wrong"
    yield {"clashes": clashes, "ending": ending}


def check(question: Question) -> Iterator[Event]:
    game = _game(question)
    if not game.mistakes:
        game.check()
    yield _mistakes(game)


def reveal(question: Question) -> Iterator[Event]:
    """The digits of the chosen `cells`."""
    solution = nonet.solve(question.board, unique=True, timeout=question.deadline)
    yield {"digits": [solution[cell] for cell in question.positions(question.get("cells", list[int]))]}


def candidates(question: Question) -> Iterator[Event]:
    """For each cell, the digits that are in no cell that it sees."""
    grid = checked.settle(question.board, question.deadline).with_cells(question.progress.cells)
    yield {"candidates": [*map(sorted, basic_candidates(grid))]}


def hint(question: Question) -> Iterator[Event]:
    """The mistakes, or else the next step, which leads to the digit of any chosen `cell`."""
    board, game = question.board, _game(question)
    cell = question.choice("cell", board.layout.positions) if question.has("cell") else None
    if game.mistakes:
        yield _mistakes(game)
    elif step := nonet.hint(board, progress=question.progress, cell=cell, timeout=question.deadline):
        index_of, left = board.layout.grid.index_of, step.after.candidates
        narrowed = indices_of((cell for cell, _ in step.eliminations), board)
        effects = {
            "digits": {index_of[cell]: digit for cell, digit in step.placements},
            "marks": {index: sorted(digits) for index in narrowed if left and (digits := left[index])},
        }
        yield {"step": step_view(step, question.record) | effects}


def _game(question: Question) -> Game:
    return Game(question.board, question.progress, choose_backend(None), question.deadline)


def _mistakes(game: Game) -> Event:
    index_of = game.board.layout.grid.index_of
    return {"mistakes": [{"cell": index_of[each.cell], "text": each.reason} for each in game.mistakes]}

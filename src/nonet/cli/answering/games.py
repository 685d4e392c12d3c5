"""Replies about a player's grid, which `hint` and `check` share."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from nonet.analysis.progress import Game
from nonet.cli import status
from nonet.cli.answering.replies import Reply
from nonet.cli.input.answers import inputs_with_answers
from nonet.cli.input.arguments import Inputs
from nonet.cli.input.progress import ProgressInputs
from nonet.cli.output.messages import plural
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.formats import Record
from nonet.layout import cell_name
from nonet.messages import printable
from nonet.solvers.config import choose_backend

if TYPE_CHECKING:
    from rich.console import RenderableType


def progress_inputs(args: argparse.Namespace) -> Inputs:
    """The inputs of `check` under --progress or --partial."""
    if args.progress is None:
        return inputs_with_answers(args)
    if args.answers is not None or args.answer_column:
        raise UsageError("--progress takes the place of --answers and --answer-column")
    return ProgressInputs(args)


def judge_progress(timeout: float | None, record: Record) -> Reply:
    """The verdict of `check` on a grid that need not be full."""
    if record.answer_error and not record.progress:
        raise record.answer_error
    game = Game(record.board, record.progress or record.answer, choose_backend(None), Deadline(timeout))
    if game.mistakes:
        reason = "; ".join(mistake.reason for mistake in game.mistakes)
        return about_mistakes(record, game, "wrong", f"wrong: {reason}", reason=reason)
    game.check()
    if empty := game.board.cells.count(0):
        line = f"unfinished: no mistake so far, {plural(empty, 'empty cell')}"
        return Reply("unfinished", line, {"empty": empty}, picture=lambda: [line])
    return Reply("correct", "correct", picture=lambda: ["correct"])


def about_mistakes(record: Record, game: Game, outcome: str, line: str, **fields: str) -> Reply:
    cells = [mistake.cell for mistake in game.mistakes]

    def picture() -> list[RenderableType]:
        from nonet.cli.output.terminal import grid

        return [grid(game.board, puzzle=game.puzzle, marked=cells, alphabet=record.alphabet), line]

    listed = [{"cell": cell_name(cell), "reason": reason} for cell, reason in game.mistakes]
    return Reply(outcome, printable(line), {**fields, "mistakes": listed}, status.REFUTED, picture)

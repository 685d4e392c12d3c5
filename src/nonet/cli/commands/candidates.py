"""`nonet candidates`: the digits that each cell takes in some solution."""

from __future__ import annotations

import argparse
from functools import partial
from typing import TYPE_CHECKING

from nonet.analysis.progress import basic_candidates
from nonet.api.reasons import true_candidates
from nonet.api.writing import written, written_as_progress
from nonet.cli import options
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Reply
from nonet.cli.output.messages import plural
from nonet.deadline import Deadline
from nonet.formats import Record, alphabets
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

if TYPE_CHECKING:
    from rich.console import RenderableType

_EPILOG = """\
In a pipe each puzzle gets one line, with a word for each cell: its digits. With
--to it gets the same puzzle, restricted to those digits.

examples:
  nonet candidates .....1..1.43.31.
  nonet candidates draft.txt --to pencilmarks
  nonet candidates today.txt --basic"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    parser.add_argument(
        "--basic",
        action="store_true",
        help="ordinary pencil marks instead: the digits that no cell in sight holds, a saved game's included",
    )
    form = parser.add_mutually_exclusive_group()
    options.add_to(form)
    options.add_json(form)
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_output(parser)
    options.add_threads(parser, "a hard puzzle")


def run(args: argparse.Namespace) -> int:
    return answer_each(
        args, "probing", partial(_candidates, choose_backend(args.backend), args), writes_puzzles=True
    )


def _candidates(backend: Backend, args: argparse.Namespace, record: Record) -> Reply:
    board = (args.basic and record.progress) or record.board
    if args.basic:
        checked.settle(record.board, Deadline(args.timeout))
        candidates = basic_candidates(board)
    elif not (
        candidates := true_candidates(board, threads=args.threads, backend=backend, timeout=args.timeout)
    )[0]:
        raise checked.unsolvable(board)
    if args.to:
        restricted = board.with_candidates(candidates)
        return Reply(
            "found",
            (written_as_progress if args.basic else written)(record._replace(board=restricted), args.to),
        )
    symbols = alphabets.symbols_on(board.layout, record.alphabet)
    between = "," if len(symbols[-1]) > 1 else ""
    listed = [sorted(digits) for digits in candidates]
    words = [between.join(symbols[digit - 1] for digit in digits) or "-" for digits in listed]

    def picture() -> list[RenderableType]:
        from nonet.cli.output.terminal import grid

        labels = dict(zip(board.layout.positions, words, strict=True))
        unsettled = sum(len(digits) > 1 for digits in listed)
        caption = (
            f"the solutions differ in {plural(unsettled, 'cell')}" if unsettled else "exactly one solution"
        )
        return [grid(board, labels=labels, alphabet=record.alphabet), *([] if args.basic else [caption])]

    shown = [[*map(board.layout.face_value, digits)] for digits in listed]
    return Reply("found", " ".join(words), {"candidates": shown}, picture=picture)

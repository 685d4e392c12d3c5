"""`nonet check`: clashes in a grid, or the verdict on its answer. No verdict takes a search."""

from __future__ import annotations

import argparse
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from nonet import validator
from nonet.analysis.scoring import Judge
from nonet.board import Board
from nonet.cli import options, status
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Bulk, Reply, offsets_of, picture_of_clashes
from nonet.cli.input.answers import inputs_with_answers
from nonet.cli.output.messages import note, plural
from nonet.deadline import Deadline
from nonet.formats import Block, Record
from nonet.formats.outcomes import clash_fields
from nonet.messages import printable, quoted
from nonet.native.packed import check_grids, free_of_clashes
from nonet.solvers import checked

if TYPE_CHECKING:
    from rich.console import RenderableType

_EPILOG = """\
A grid on its own is "valid" or has a "clash". There is no search, so a valid
puzzle may still have no solution; nonet count tells.

A puzzle with an answer, in a column beside it or from --answers, is "correct"
or "wrong". The answer is judged by the rules and the givens, so any solution
of a puzzle that has several is correct. For the share of right cells, a wrong
answer is compared with the solution.

examples:
  nonet check 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79
  nonet check puzzles-and-answers.csv > /dev/null
  nonet check results.csv --answer-column prediction
  nonet check puzzles.txt --answers predictions.txt
  nonet check today.txt --progress mine.txt"""

_OUTCOMES = {
    "correct": "correct",
    "wrong": "wrong",
    "unfinished": "right so far",
    "valid": "valid",
    "clash": "with a clash",
    "unreadable": "unreadable",
    "unapplied": "with parts that nonet cannot apply",
    "timeout": "out of time",
    "failed": "failed",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    parser.add_argument(
        "--answers", metavar="GRIDS", help="a grid, a file or -, with an answer for each puzzle in turn"
    )
    parser.add_argument(
        "--answer-column", metavar="NAME", help="the column or JSON key that holds the answers to judge"
    )
    parser.add_argument(
        "--answer-alphabet",
        type=options.alphabet,
        metavar="SYMBOLS",
        help="the answers' digits, if not the puzzles': 0-8 for labels, 2-10 for tokens",
    )
    half_filled = parser.add_argument_group("half-filled answers (these are compared with the solutions)")
    half_filled.add_argument(
        "--progress", metavar="GRID", help="a player's grid, or a file with one for each puzzle"
    )
    half_filled.add_argument(
        "--partial", action="store_true", help="let the answers, or a saved game, have empty cells"
    )
    options.add_timeout(parser)
    options.add_json(parser)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    if args.partial or args.progress is not None:
        return _run_on_progress(args)
    judge = Judge()

    def sum_up(outcomes: Counter[str]) -> None:
        _sum_up(outcomes, args.answer_column)
        if judge.wrong or judge.correct > 1:
            note(f"accuracy: {judge.accuracy()}")

    check, check_block = partial(_check, judge, args.timeout), partial(_check_block, judge)
    return answer_each(
        args, "checking", check, answer_block=check_block, inputs=inputs_with_answers(args), sum_up=sum_up
    )


def _run_on_progress(args: argparse.Namespace) -> int:
    from nonet.cli.answering.games import judge_progress, progress_inputs

    judge = partial(judge_progress, args.timeout)
    return answer_each(args, "checking", judge, inputs=progress_inputs(args), sum_up=_sum_up)


def _check(judge: Judge, timeout: float | None, record: Record) -> Reply:
    if record.answer is None and record.answer_error is None:
        checked.settle(record.board, Deadline(timeout))
        return _check_grid(record)
    score = judge.score(record, Deadline(timeout))
    if score.shift:
        raise score.shift
    if score.reason is None:
        return Reply("correct", "correct", picture=lambda: ["correct"])
    fields = {"reason": score.reason, "empty_cells": score.empty_cells, "right_cells": score.right_cells}
    answer = record.answer if record.answer and record.answer.size == record.board.size else None
    picture = partial(_picture, record, answer, score.reason) if answer else None
    return Reply("wrong", f"wrong: {printable(score.reason)}", fields, status.REFUTED, picture)


def _check_grid(record: Record) -> Reply:
    clashes = list(validator.clashes(record.board))
    empty = record.board.cells.count(0)
    fields = {"complete": not empty, "clashes": clash_fields(clashes)}
    if not clashes:
        state = plural(empty, "empty cell") if empty else "every cell filled"
        return Reply("valid", "valid", fields, picture=lambda: [f"valid: no clash, {state}"])
    line = f"clash: {printable('; '.join(map(str, clashes)))}"
    picture = partial(picture_of_clashes, record, clashes, *(f"clash: {clash}" for clash in clashes))
    return Reply("clash", line, fields, status.REFUTED, picture)


def _picture(record: Record, answer: Board, fault: str) -> list[RenderableType]:
    from nonet.cli.output.terminal import grid

    puzzle = record.board
    marked = [cell for clash in validator.clashes(puzzle.with_cells(answer.cells)) for cell in clash.cells]
    for index, (digit, given) in enumerate(zip(answer.cells, puzzle.cells, strict=True)):
        if not digit or given not in (0, digit):
            marked.append(puzzle.layout.positions[index])
    drawn = grid(puzzle.with_cells(answer.cells), puzzle=puzzle, marked=marked, alphabet=record.alphabet)
    return [drawn, f"wrong: {fault}"]


def _check_block(judge: Judge, block: Block) -> Bulk:
    if block.answers:
        wrong = [*offsets_of(0, bytes(check_grids(block.answers, block.cells)))]
        judge.add_block(block.cells, wrong)
        return Bulk("correct", lambda start, stop: b"correct\n" * (stop - start), exceptions=wrong)
    return Bulk(
        "valid",
        lambda start, stop: b"valid\n" * (stop - start),
        lambda offset: {"complete": 0 not in block.cells[81 * offset : 81 * (offset + 1)], "clashes": []},
        offsets_of(0, free_of_clashes(block.cells)),
    )


def _sum_up(outcomes: Counter[str], column: str | None = None) -> None:
    if outcomes.total() > 1 or outcomes.keys() & {"correct", "wrong"}:
        parts = [
            f"{outcomes[outcome]:,} {words}" for outcome, words in _OUTCOMES.items() if outcomes[outcome]
        ]
        judged = f" (judged the column {quoted(column)})" if column else ""
        note(f"checked {plural(outcomes.total(), 'puzzle')}: {', '.join(parts)}{judged}")

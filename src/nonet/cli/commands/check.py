"""`nonet check`: clashes in a grid, or the verdict on its answer. No verdict takes a search."""

from __future__ import annotations

import argparse
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from nonet import validator
from nonet.analysis.accuracy import Accuracy
from nonet.board import Board
from nonet.cli import options, status
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Bulk, Reply, offsets_of, picture_of_clashes
from nonet.cli.input.arguments import Inputs
from nonet.cli.input.paired import PairedInputs
from nonet.cli.output.messages import escaped, note, plural
from nonet.formats import Block, Record
from nonet.formats.outcomes import clash_fields
from nonet.messages import quoted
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
    inputs = Inputs(args, answer_column=args.answer_column) if args.answers is None else PairedInputs(args)
    columns: dict[str | None, None] = {}
    accuracy = Accuracy()

    def check(record: Record) -> Reply:
        columns[record.answer_name] = None
        reply = _check(record)
        if reply.outcome == "correct":
            accuracy.add_correct(record.board)
        elif reply.outcome == "wrong":
            cells = accuracy.add_wrong(record.board, None if record.answer_error else record.answer)
            return reply._replace(fields={**reply.fields, **cells})
        return reply

    def check_block(block: Block) -> Bulk:
        columns[block.answer_name] = None
        bulk = _check_block(block)
        if block.answers:
            bulk = bulk._replace(exceptions=[*bulk.exceptions])
            accuracy.add_block(block.cells, bulk.exceptions)
        return bulk

    def sum_up(outcomes: Counter[str]) -> None:
        _sum_up(outcomes, [*filter(None, columns)], is_chosen=bool(args.answer_column))
        if accuracy.wrong or accuracy.correct > 1:
            note(f"accuracy: {accuracy}")

    return answer_each(args, "checking", check, answer_block=check_block, inputs=inputs, sum_up=sum_up)


def _run_on_progress(args: argparse.Namespace) -> int:
    from nonet.cli.answering.games import judge_progress, progress_inputs

    sum_up = partial(_sum_up, columns=[], is_chosen=True)
    judge = partial(judge_progress, args.timeout)
    return answer_each(args, "checking", judge, inputs=progress_inputs(args), sum_up=sum_up)


def _check(record: Record) -> Reply:
    if record.answer_error:
        return _wrong(f"unreadable answer: {record.answer_error}")
    if record.answer is None:
        return _check_grid(record)
    if fault := checked.fault(record.answer.cells, record.board):
        drawable = record.answer.size == record.board.size
        return _wrong(fault)._replace(
            picture=partial(_picture, record, record.answer, fault) if drawable else None
        )
    return Reply("correct", "correct", picture=lambda: ["correct"])


def _check_grid(record: Record) -> Reply:
    clashes = list(validator.clashes(record.board))
    empty = record.board.cells.count(0)
    fields = {"complete": not empty, "clashes": clash_fields(clashes)}
    if not clashes:
        state = plural(empty, "empty cell") if empty else "every cell filled"
        return Reply("valid", "valid", fields, picture=lambda: [f"valid: no clash, {state}"])
    line = f"clash: {escaped('; '.join(map(str, clashes)))}"
    picture = partial(picture_of_clashes, record, clashes, *(f"clash: {clash}" for clash in clashes))
    return Reply("clash", line, fields, status.REFUTED, picture)


def _wrong(reason: str) -> Reply:
    return Reply("wrong", f"wrong: {escaped(reason)}", {"reason": reason}, status.REFUTED)


def _picture(record: Record, answer: Board, fault: str) -> list[RenderableType]:
    from nonet.cli.output.terminal import grid

    puzzle = record.board
    marked = [cell for clash in validator.clashes(puzzle.with_cells(answer.cells)) for cell in clash.cells]
    for index, (digit, given) in enumerate(zip(answer.cells, puzzle.cells, strict=True)):
        if not digit or given not in (0, digit):
            marked.append(puzzle.layout.positions[index])
    drawn = grid(puzzle.with_cells(answer.cells), puzzle=puzzle, marked=marked, alphabet=record.alphabet)
    return [drawn, f"wrong: {fault}"]


def _check_block(block: Block) -> Bulk:
    if block.answers:
        wrong = offsets_of(0, bytes(check_grids(block.answers, block.cells)))
        return Bulk("correct", lambda start, stop: b"correct\n" * (stop - start), exceptions=wrong)
    return Bulk(
        "valid",
        lambda start, stop: b"valid\n" * (stop - start),
        lambda offset: {"complete": 0 not in block.cells[81 * offset : 81 * (offset + 1)], "clashes": []},
        offsets_of(0, free_of_clashes(block.cells)),
    )


def _sum_up(outcomes: Counter[str], columns: list[str], *, is_chosen: bool) -> None:
    if outcomes.total() > 1 or outcomes.keys() & {"correct", "wrong"}:
        parts = [
            f"{outcomes[outcome]:,} {words}" for outcome, words in _OUTCOMES.items() if outcomes[outcome]
        ]
        advice = "" if is_chosen else "; --answer-column picks another"
        judged = f" (judged the column {' and '.join(map(quoted, columns))}{advice})" if columns else ""
        note(f"checked {plural(outcomes.total(), 'puzzle')}: {', '.join(parts)}{judged}")

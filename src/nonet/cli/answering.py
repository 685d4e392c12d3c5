"""The loop behind every command that answers puzzle by puzzle: line k of the output is about puzzle k."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial

from nonet.cli import status
from nonet.cli.inputs import Entry, Inputs
from nonet.cli.messages import note
from nonet.cli.output import open_output
from nonet.cli.progress import Progress
from nonet.cli.replies import Bulk, Lines, Reply, failed
from nonet.cli.report import Answered, Report
from nonet.errors import NonetError
from nonet.formats import Block, Failure, Record

Answer = Callable[[Record], Reply]
"""Answers one puzzle. A NonetError that it raises fails that puzzle alone."""
AnswerBlock = Callable[[Block], Bulk]

_MOST_DRAWN = 100
"""Nobody scrolls through more grids than this, so a longer list reaches a terminal as lines."""
_PUZZLES_A_TASK = 64


def answer_each(
    args: argparse.Namespace,
    label: str,
    answer: Answer,
    *,
    answer_block: AnswerBlock | None = None,
    inputs: Inputs | None = None,
    sum_up: Callable[[Counter[str]], None] | None = None,
) -> int:
    """Answer every puzzle that the arguments hold, and return the exit status.

    `label` goes on the progress line. `answer_block` is a faster way to the same lines as `answer`.
    `sum_up` is given the number of puzzles with each outcome.
    """
    inputs = inputs or Inputs(args)
    path, as_json = getattr(args, "output", None), getattr(args, "json", False)
    answer_block = None if as_json else answer_block
    with open_output(path) as output, Progress(label, enabled=not inputs.are_being_typed) as progress:
        report = Report(output, as_json=as_json, drawing=output.is_terminal)
        if address := getattr(args, "scheduler", None):
            results = _on_cluster(address, inputs, answer, None if report.drawing else answer_block)
        else:
            results = _here(inputs, answer, answer_block, report)
        try:
            with closing(results):
                for answered in results:
                    report.add(answered)
                    progress.advance(answered.reply.puzzles if isinstance(answered.reply, Lines) else 1)
                    if progress.enabled:
                        progress.fraction = inputs.fraction_before(answered.place)
        except BrokenPipeError:
            return report.status
        report.finish()
        if sum_up:
            sum_up(report.outcomes)
        if output.is_draft and (reason := _reason_to_keep(output.name, inputs, report)):
            output.discard()
            note(f"{output.name}: not written, as {reason}")
    return report.status


def offsets_of(value: int, flags: bytes, start: int = 0, stop: int | None = None) -> Iterator[int]:
    """Where a byte occurs, with no Python step for the bytes between."""
    offset = flags.find(value, start, stop)
    while offset >= 0:
        yield offset
        offset = flags.find(value, offset + 1, stop)


def part_of(block: Block, start: int, stop: int) -> Block:
    """The puzzles of a Block from one offset up to another."""
    grids = slice(81 * start, 81 * stop)
    place = block.place._replace(line=block.place.line + start)
    return Block(block.cells[grids], place, block.answers and block.answers[grids])


def _reason_to_keep(path: str, inputs: Inputs, report: Report) -> str | None:
    if report.outcomes.keys() <= {"unreadable"}:
        return "no puzzle could be read"
    if report.status != status.DONE and inputs.include(path):
        return "it is also the input, and the puzzles that failed would be lost"
    return None


def _here(
    inputs: Inputs, answer: Answer, answer_block: AnswerBlock | None, report: Report
) -> Generator[Answered]:
    for entry in inputs:
        if answer_block and isinstance(entry, Block) and len(entry.cells) > 81 * _MOST_DRAWN:
            report.drawing = False
        yield from _answers(answer, None if report.drawing else answer_block, entry)


def _on_cluster(
    address: str, inputs: Inputs, answer: Answer, answer_block: AnswerBlock | None
) -> Generator[Answered]:
    from nonet.bench.cluster import ordered_map

    tasks = inputs if answer_block else _in_small_blocks(inputs)
    with closing(ordered_map(address, partial(_all_answers, answer, answer_block), tasks)) as results:
        for answers in results:
            yield from answers


def _in_small_blocks(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, Block):
            for start in range(0, len(entry.cells) // 81, _PUZZLES_A_TASK):
                yield part_of(entry, start, start + _PUZZLES_A_TASK)
        else:
            yield entry


def _all_answers(answer: Answer, answer_block: AnswerBlock | None, entry: Entry) -> list[Answered]:
    return list(_answers(answer, answer_block, entry))


def _answers(answer: Answer, answer_block: AnswerBlock | None, entry: Entry) -> Iterator[Answered]:
    if isinstance(entry, Failure):
        cause = str(entry.error).removeprefix(f"{entry.place}: ")
        yield Answered(failed(entry.error, cause), entry.place)
    elif isinstance(entry, Record):
        yield _one(answer, entry)
    elif answer_block and (bulk := _attempt(answer_block, entry)):
        start, puzzles = 0, len(entry.cells) // 81
        for stop in (*bulk.exceptions, puzzles):
            if start < stop:
                yield Answered(bulk.lines(start, stop), entry.place._replace(line=entry.place.line + start))
            yield from (_one(answer, record) for record in part_of(entry, stop, stop + 1).records())
            start = stop + 1
    else:
        yield from (_one(answer, record) for record in entry.records())


def _attempt(answer_block: AnswerBlock, block: Block) -> Bulk | None:
    try:
        return answer_block(block)
    except NonetError:  # Going one at a time will show which puzzle is to blame.
        return None


def _one(answer: Answer, record: Record) -> Answered:
    try:
        reply = answer(record)
    except (NonetError, MemoryError) as error:
        reply = failed(error)
    return Answered(reply, record.place, record.title, record.warnings)

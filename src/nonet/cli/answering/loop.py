"""The loop behind every command that answers puzzle by puzzle: line k of the output is about puzzle k."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

from nonet.cli import status
from nonet.cli.answering.printer import Answered, Printer
from nonet.cli.answering.replies import Bulk, BulkOutput, Reply, failed
from nonet.cli.answering.spreading import on_cluster, on_cores
from nonet.cli.input.arguments import Inputs
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import describe, note
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.errors import BackendError, NonetError
from nonet.formats import Block, Failure, Record
from nonet.formats.outcomes import about_puzzle, json_lines
from nonet.formats.results import Entry
from nonet.native.missing import warn_if_slow

Answer = Callable[[Record], Reply]
"""Answers one puzzle. A NonetError that it raises fails that puzzle alone."""
AnswerBlock = Callable[[Block], Bulk]

_MOST_DRAWN = 100
"""Nobody scrolls through more grids than this, so a terminal gets any more as lines."""


def answer_each(
    args: argparse.Namespace,
    label: str,
    answer: Answer,
    *,
    answer_block: AnswerBlock | None = None,
    inputs: Inputs | None = None,
    sum_up: Callable[[Counter[str]], None] | None = None,
    writes_puzzles: bool = False,
    is_export: bool = False,
) -> int:
    """Answer every puzzle that the arguments hold, and return the exit status.

    `label` goes on the progress line. `answer_block` is a faster way to the same output as `answer`.
    `sum_up` is given the number of puzzles with each outcome. With `writes_puzzles`, the lines of the output
    are the grids of the input in another state or form, and so may replace a file that holds nothing else.
    An export must keep unapplied parts even where the applied rules settle the puzzle.
    For a command that has `options.add_workers`, both functions and their replies are pickled.
    """
    inputs = inputs or Inputs(args)
    worker = _Worker(
        answer, answer_block, getattr(args, "json", False), getattr(args, "timeout", None), not is_export
    )
    path, keeps_grids = getattr(args, "output", None), writes_puzzles and not worker.as_json
    if path and inputs.include(path) and not (keeps_grids and inputs.holds_only_grids(path)):
        raise UsageError(
            f"{path} is being read, and the output would not keep all that it holds; name another file"
        )
    with (
        open_output(getattr(args, "output", None)) as output,
        Progress(label, enabled=not inputs.are_being_typed) as progress,
    ):
        printer = Printer(output, as_json=worker.as_json)
        entries = inputs.read(titles=worker.as_json or printer.drawing or inputs.options.exporting)
        here, in_bulk = partial(_here, worker, printer), answer_block is not None
        if (address := getattr(args, "scheduler", None)) is not None:
            results = on_cluster(address, entries, worker.all_answers, in_bulk=in_bulk)
        elif hasattr(args, "cores"):
            results = on_cores(args.cores, entries, here, worker.all_answers, in_bulk=in_bulk)
        else:
            results = (answered for entry in entries for answered in here(entry))
        try:
            with closing(results):
                for answered in results:
                    printer.add(answered)
                    if progress.enabled:
                        progress.advance(answered.puzzles)
                        progress.fraction = inputs.fraction_through(answered.place, answered.lines)
        except BrokenPipeError:
            return printer.status
        printer.finish()
        if sum_up:
            sum_up(printer.outcomes)
        if output.is_draft and (reason := _reason_to_keep(output.name, inputs, printer)):
            output.discard()
            note(f"{output.name}: not written, as {reason}")
    return printer.status


def _reason_to_keep(path: str, inputs: Inputs, printer: Printer) -> str | None:
    if printer.outcomes.keys() <= {"unreadable"}:
        return "no puzzle could be read"
    if printer.status != status.DONE and inputs.include(path):
        return "it is also the input, and the puzzles that failed would be lost"
    return None


def _here(worker: _Worker, printer: Printer, entry: Entry) -> Iterator[Answered]:
    coming = len(entry.cells) // 81 if isinstance(entry, Block) else 1
    puzzles = printer.outcomes.total() + coming
    warn_if_slow(puzzles)
    if worker.answer_block and puzzles > _MOST_DRAWN:
        printer.drawing = False
    return (worker._replace(answer_block=None) if printer.drawing else worker).answers(entry)


class _Worker(NamedTuple):
    """Turns entries into replies, here or in another process."""

    answer: Answer
    answer_block: AnswerBlock | None
    as_json: bool
    timeout: float | None
    asks_question: bool

    def answers(self, entry: Entry) -> Iterator[Answered]:
        if isinstance(entry, Failure):
            yield Answered(failed(entry.error, entry.cause), entry.place)
        elif isinstance(entry, Record):
            yield self._one(entry)
        elif entry.unapplied:
            for part in self._settled(entry):
                yield from self.answers(part)
        elif bulk := self._attempt(entry):
            start = 0
            for stop in (*bulk.exceptions, len(entry.cells) // 81):
                if start < stop:
                    yield self._stretch(entry, bulk, start, stop)
                yield from map(self._one, entry.part(stop, stop + 1).records())
                start = stop + 1
        else:
            yield from map(self._one, entry.records())

    def all_answers(self, entry: Entry) -> list[Answered]:
        return list(self.answers(entry))

    def _one(self, record: Record) -> Answered:
        try:
            reply = self.answer(record)
        except (NonetError, MemoryError) as error:
            reply = failed(error)
        except OSError as error:  # A solver's broken pipe must not pass for our reader's, which ends quietly.
            reply = failed(BackendError(f"the backend failed: {describe(error)}"))
        if self.as_json and record.board.unapplied_parts:
            reply = reply._replace(fields={**reply.fields, "unapplied": record.board.unapplied})
        return Answered(reply, record.place, record.title, record.warnings)

    def _settled(self, block: Block) -> Iterable[Block | Record]:
        """JSON lists the unapplied parts of each puzzle, and an export needs them."""
        from nonet.api.settling import settled_runs

        if self.answer_block and not self.as_json and self.asks_question:
            with suppress(NonetError):
                return [*settled_runs(block, None, Deadline(self.timeout))]
        return block.records()

    def _attempt(self, block: Block) -> Bulk | None:
        try:
            return self.answer_block(block) if self.answer_block else None
        except NonetError:  # Going one at a time will show which puzzle is to blame.
            return None

    def _stretch(self, block: Block, bulk: Bulk, start: int, stop: int) -> Answered:
        if self.as_json:
            text = json_lines(
                about_puzzle(block.place_of(offset), None, bulk.outcome, bulk.fields(offset))
                for offset in range(start, stop)
            )
        else:
            text = bulk.lines(start, stop)
        lines = BulkOutput(bulk.outcome, text, stop - start, bulk.notice, bulk.noticed[start:stop])
        return Answered(lines, block.place_of(start), lines_each=block.lines_each)

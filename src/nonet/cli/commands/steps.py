"""`nonet steps`: a logical solve, in sentences or pictures."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import partial

from nonet.analysis.grid_steps import GridStep, step_fields
from nonet.analysis.progress import Game
from nonet.analysis.step_pictures import sentence
from nonet.analysis.steps import solve_in_steps
from nonet.cli import options, status
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Reply, failed
from nonet.cli.input.progress import ProgressInputs, add_progress
from nonet.cli.input.questions import add_question, question_in
from nonet.cli.output.files import Output, open_output
from nonet.cli.output.messages import describe, note
from nonet.cli.output.names import DOCUMENTS, document_named
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.errors import NonetError
from nonet.formats import Record
from nonet.formats.results import located
from nonet.messages import printable
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

_EPILOG = """\
One puzzle gets a line for each step. In a pipe, several puzzles, or any from
standard input, get one line each. Where a puzzle's solutions part ways the
steps stop, and the exit status is 1.

examples:
  nonet steps 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79
  nonet steps today.txt --to grids
  nonet steps today.txt --techniques easy,pointing,naked-pair
  nonet steps killer.json -o walkthrough.html"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    add_progress(parser)
    add_question(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--to",
        choices=("line", "list", "grids", *DOCUMENTS),
        metavar="FORM",
        help="line: a line a puzzle; for one puzzle also list, grids, html, svg or pdf "
        "(default: by the output's name, else as below)",
    )
    options.add_json(form)
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_output(parser, *DOCUMENTS)
    options.add_workers(parser)


def run(args: argparse.Namespace) -> int:
    to = args.to or document_named(args.output)
    if args.json and to:
        raise UsageError(f"--json does not go into {args.output}")
    backend, inputs = choose_backend(args.backend), ProgressInputs(args)
    if args.json or to == "line" or (not to and (inputs.uses_standard_input or not inputs.has_one)):
        return answer_each(args, "solving", partial(_reply, backend, args), inputs=inputs)
    solve = _Solve(backend, args, inputs.only())
    with open_output(args.output) as output:
        if to in DOCUMENTS:
            _write_document(solve, to, output)
        else:
            _write_list(solve, output, with_grids=to == "grids")
        if not solve.steps:
            output.discard()
    if solve.error:
        note(located(solve.record.place, describe(solve.error)))
        return status.of(solve.error)
    if not solve.steps:
        note(located(solve.record.place, f"the {'cell' if args.cell else 'grid'} is already solved"))
    return status.DONE


class _Solve:
    """The steps of one puzzle as they come, and the error that may cut them short."""

    def __init__(self, backend: Backend, args: argparse.Namespace, record: Record) -> None:
        self.record = record
        self.steps: list[GridStep] = []
        self.error: NonetError | None = None
        self._game = Game(record.board, record.progress, backend, Deadline(args.timeout))
        self._question = question_in(args, self._game.puzzle)

    def __iter__(self) -> Iterator[GridStep]:
        try:
            for step in solve_in_steps(self._game, self._question):
                self.steps.append(step)
                yield step
        except NonetError as error:
            self.error = error


def _reply(backend: Backend, args: argparse.Namespace, record: Record) -> Reply:
    solve = _Solve(backend, args, record)
    sentences = [sentence(step, record.alphabet) for step in solve]
    reply = failed(solve.error) if solve.error else Reply("solved", "" if sentences else "Already solved.")
    numbered = [f"{number}. {text}" for number, text in enumerate(sentences, 1)]
    return reply._replace(
        line=printable(" ".join([*sentences, reply.line]).strip()),
        fields={**reply.fields, "steps": [*map(step_fields, solve.steps)]},
        picture=partial(list, numbered) if numbered else None,
    )


def _write_list(solve: _Solve, output: Output, *, with_grids: bool) -> None:
    for number, step in enumerate(solve, 1):
        text = printable(f"{number}. {sentence(step, solve.record.alphabet)}")
        if not with_grids:
            output.line(text)
            continue
        from nonet.cli.output.step_grids import KEY, on_terminal, step_grid

        if number == 1:
            output.line(f"{KEY}.\n")
        if output.is_terminal:
            output.show(text, on_terminal(step), "")
        else:
            output.line(f"{text}\n{step_grid(step).plain}\n")


def _write_document(solve: _Solve, to: str, output: Output) -> None:
    from nonet.api.pictures import steps_document

    if to == "pdf" and output.is_terminal:
        raise UsageError("a PDF is not for a terminal; name a file with -o")
    with Progress("solving") as progress:
        for _ in solve:
            progress.advance()
    if solve.steps:
        title = solve.record.title if to == "html" else None
        ending = f"Stopped: {describe(solve.error)}." if solve.error else None
        output.write(steps_document(solve.steps, to, title, ending=ending, alphabet=solve.record.alphabet))

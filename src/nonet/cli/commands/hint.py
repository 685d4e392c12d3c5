"""`nonet hint`: a player's mistakes, or else the next step."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from nonet.analysis.grid_steps import GridStep, step_fields
from nonet.analysis.progress import Game
from nonet.analysis.step_pictures import sentence
from nonet.analysis.steps import next_steps
from nonet.api.writing import written_as_progress
from nonet.cli import options, status
from nonet.cli.answering.games import about_mistakes
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Reply
from nonet.cli.input.progress import ProgressInputs, add_progress
from nonet.cli.input.questions import add_question, question_in
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import plural
from nonet.cli.output.names import DOCUMENTS, document_named
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.errors import MultipleSolutions, Unreachable, Unsolvable
from nonet.formats import Record
from nonet.formats.outcomes import error_fields, outcome_of
from nonet.layout import cell_name
from nonet.messages import printable
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

if TYPE_CHECKING:
    from rich.console import RenderableType

_EPILOG = """\
Mistakes come first, whether or not they clash, and the exit status is then 1.
A saved game supplies its own progress.

examples:
  nonet hint today.txt --progress mine.txt --level 1
  nonet hint killer.json --progress mine.txt --save mine.txt
  nonet hint killer.json --cell r3c7 --level 4
  nonet hint saved.sdk -o hint.svg"""

_Save = Callable[[str], None] | None
"""Takes the grid after the hint, if that is wanted."""

_WHERE, _TECHNIQUE, _MOVE, _DIGIT = _LEVELS = range(1, 5)
_SOLVED = "Solved: the grid is full, and every entry is right."
_ENTRIES_AS_GIVENS = "if some digits are your own, give the puzzle as it was set, and this grid as --progress"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    add_progress(parser)
    add_question(parser)
    parser.add_argument(
        "--save",
        metavar="FILE",
        help="write the grid after the hint, with its pencil marks, for the next call's --progress",
    )
    parser.add_argument(
        "--level",
        type=int,
        choices=_LEVELS,
        default=_MOVE,
        metavar="N",
        help="how much to tell: 1 where to look, 2 which technique, 3 the move (the default), "
        "4 every step up to the next digit",
    )
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_json(parser)
    options.add_output(parser, *DOCUMENTS)


def run(args: argparse.Namespace) -> int:
    backend, inputs = choose_backend(args.backend), ProgressInputs(args)
    if args.save is None:
        return _answer(backend, args, inputs, None)
    refuse_to_replace(args.puzzles, [args.output, args.save])
    if args.save == "-" or args.level < _MOVE or not inputs.has_one:
        raise UsageError("--save takes the name of a file, one puzzle, and a --level that tells the move")
    with open_output(args.save) as output:
        positions: list[str] = []
        exit_status = _answer(backend, args, inputs, positions.append)
        if positions:
            output.line(positions[0])
        else:
            output.discard()
    return exit_status


def _answer(backend: Backend, args: argparse.Namespace, inputs: ProgressInputs, save: _Save) -> int:
    if to := document_named(args.output):
        return _draw(backend, args, save, inputs.only(), to)
    return answer_each(args, "looking", partial(_hint, backend, args, save), inputs=inputs)


def _hint(backend: Backend, args: argparse.Namespace, save: _Save, record: Record) -> Reply:
    game = Game(record.board, record.progress, backend, Deadline(args.timeout))
    try:
        if game.mistakes:
            return about_mistakes(record, game, "mistakes", _listed_mistakes(game))
        steps = _next_steps(game, args, save, record)
    except (Unsolvable, MultipleSolutions, Unreachable) as error:
        is_all_given = isinstance(error, Unsolvable) and record.progress is None
        return _no_step(error)._replace(notice=_ENTRIES_AS_GIVENS if is_all_given else None)
    return (
        _told(steps, args, record, game.is_unique) if steps else Reply("solved", _nothing_to_do(game, args))
    )


def _next_steps(game: Game, args: argparse.Namespace, save: _Save, record: Record) -> list[GridStep]:
    steps = next_steps(game, question_in(args, game.puzzle), up_to_a_digit=args.level == _DIGIT)
    if save:
        position = record._replace(board=steps[-1].after if steps else game.board, progress=None)
        save(written_as_progress(position, "line"))
    return steps


def _nothing_to_do(game: Game, args: argparse.Namespace) -> str:
    return f"{cell_name(args.cell)} is already filled, and right." if 0 in game.board.cells else _SOLVED


def _draw(backend: Backend, args: argparse.Namespace, save: _Save, record: Record, to: str) -> int:
    from nonet.api.pictures import document, steps_document
    from nonet.drawing import Figure

    if args.json or args.level < _MOVE:
        raise UsageError(
            f"{args.output} would show the move, so it goes with neither --json nor a lower --level"
        )
    game = Game(record.board, record.progress, backend, Deadline(args.timeout))
    with open_output(args.output) as output:
        if not game.mistakes and (steps := _next_steps(game, args, save, record)):
            output.write(steps_document(steps, to, None, alphabet=record.alphabet))
        else:
            caption = _listed_mistakes(game) if game.mistakes else _nothing_to_do(game, args)
            marked = [mistake.cell for mistake in game.mistakes]
            figure = Figure(
                game.puzzle, record.title, record.alphabet, game.board, marked=marked, caption=caption
            )
            output.write(document([figure], to))
    return status.REFUTED if game.mistakes else status.DONE


def _listed_mistakes(game: Game) -> str:
    return f"{plural(len(game.mistakes), 'mistake')}: {'; '.join(each.reason for each in game.mistakes)}."


def _no_step(error: Unsolvable | MultipleSolutions | Unreachable) -> Reply:
    cause = str(error)
    line = f"{cause[0].upper()}{cause[1:]}."
    return Reply(outcome_of(error), printable(line), error_fields(error, cause), status.REFUTED)


def _told(steps: list[GridStep], args: argparse.Namespace, record: Record, is_unique: bool) -> Reply:
    first, level = steps[0], args.level
    sentences, fields = [f"Look at {first.where}."], {"where": first.where}
    if level >= _TECHNIQUE:
        fields["technique"] = first.technique
    if level == _TECHNIQUE:
        sentences.append(f"The technique is: {first.technique}.")
    moves = steps if level >= _MOVE else []
    sentences += [sentence(step, record.alphabet) for step in moves]
    notices = [] if is_unique else ["the puzzle has more than one solution; this holds in every one"]
    if level == _MOVE and args.cell and args.cell not in dict(first.placements):
        notices.append(f"this step leads towards {cell_name(args.cell)}; --level 4 goes all the way")
    elif level == _MOVE and not first.placements:
        notices.append("this step fills no cell; --level 4 goes on to one that does")

    def picture() -> list[RenderableType]:
        from nonet.cli.output.step_grids import KEY, on_terminal

        drawn = (
            part
            for step, text in zip(moves, sentences[1:], strict=True)
            for part in (on_terminal(step), text)
        )
        return [sentences[0], *drawn, f"({KEY})"]

    return Reply(
        "hint",
        printable(" ".join(sentences)),
        {**fields, "unique": is_unique, "steps": [*map(step_fields, moves)]},
        picture=picture if moves else None,
        notice="; ".join(notices) or None,
    )

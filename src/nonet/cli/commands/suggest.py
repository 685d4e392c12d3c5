"""`nonet suggest`: the clues that would make a draft unique, or narrow it most."""

from __future__ import annotations

import argparse
from functools import partial
from itertools import islice

from nonet.api.writing import written
from nonet.cli import options, status
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Reply
from nonet.cli.input.arguments import Inputs
from nonet.deadline import Deadline
from nonet.errors import Unreachable
from nonet.formats import Record
from nonet.generation.clues import CLUE_KINDS, ClueKind
from nonet.generation.suggestions import Suggestion, kinds_called, suggestions
from nonet.solvers import checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

_EPILOG = f"""\
Each clue is an alternative to the others, and those that leave the fewest
solutions come first. With --to you get the draft with the best clue added.

kinds:
  {" ".join(CLUE_KINDS)}

examples:
  nonet suggest .....1..1.43.31.
  nonet suggest draft.json --kinds thermo,kropki -n 10
  nonet suggest draft.json --to json -o next.json"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    add = parser.add_argument
    add("--kinds", metavar="NAMES", help="with commas (default: given, kropki, cage and those in the draft)")
    add("-n", "--count", type=options.at_least(1), default=5, metavar="N", help="how many (default: 5)")
    form = parser.add_mutually_exclusive_group()
    options.add_to(form)
    options.add_json(form)
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    kinds = None if args.kinds is None else kinds_called(args.kinds)
    answer = partial(_suggest, choose_backend(args.backend), kinds, args)
    inputs = Inputs(args, exporting=True)
    return answer_each(args, "suggesting", answer, inputs=inputs, writes_puzzles=bool(args.to))


def _suggest(
    backend: Backend, kinds: list[ClueKind] | None, args: argparse.Namespace, record: Record
) -> Reply:
    draft, deadline = record.board, Deadline(args.timeout)
    best = [*islice(suggestions(backend, draft, kinds, deadline), 1 if args.to else args.count)]
    if not best:
        if checked.count(backend, draft, 2, deadline) > 1:
            raise Unreachable("no clue of these kinds would narrow it; try others")
        same = written(record, args.to) if args.to or args.json else ""
        return Reply("unique", same if args.to else "unique already", {"puzzle": same, "suggestions": []})

    def with_clue(suggestion: Suggestion) -> str:
        board, answer = suggestion.clue.added_to(draft), record.answer
        if answer and checked.fault(answer.cells, board, deadline):
            answer = None  # The clue rules out the one that was stored.
        return written(record._replace(board=board, answer=answer), args.to)

    if args.to:
        return Reply("suggested", with_clue(best[0]), notice=f"added {best[0]}")
    listed = [
        {"clue": str(each.clue), "solutions": each.solutions, "puzzle": with_clue(each)}
        for each in best
        if args.json
    ]
    lines = [*map(str, best)]
    fields = {"puzzle": listed[0]["puzzle"], "suggestions": listed} if listed else {}
    return Reply("suggested", "; ".join(lines), fields, status.DONE, lambda: lines)

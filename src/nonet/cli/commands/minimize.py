"""`nonet minimize`: remove, or list, the givens and rules that a puzzle does not need."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from nonet.analysis.redundancy import redundant_rules
from nonet.api.reasons import redundant_clues
from nonet.api.setting import minimize
from nonet.api.writing import written
from nonet.board import Board
from nonet.cli import options
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Reply
from nonet.cli.input.arguments import Inputs
from nonet.cli.output.messages import plural
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.formats import Record
from nonet.layout import Position, cell_name
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import GRADES

if TYPE_CHECKING:
    from rich.console import RenderableType

_EPILOG = """\
A puzzle must have exactly one solution, and keeps it. Givens are tried in
reading order, or with --seed in a random one; each order may leave other givens.
A puzzle with extra rules is written as a link, or as JSON if no link holds it.

examples:
  nonet minimize draft.txt --seed 1 --symmetry rotate180
  nonet minimize draft.json --rules --grade medium
  nonet minimize draft.txt --redundant"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    parser.add_argument(
        "--redundant",
        action="store_true",
        help="only list the givens and rules that could each be removed alone",
    )
    parser.add_argument(
        "--rules", action="store_true", help="after the givens, remove cages, lines and other rules"
    )
    parser.add_argument(
        "--grade", choices=GRADES, metavar="NAME", help=f"get no harder than {', '.join(GRADES)}"
    )
    parser.add_argument("--seed", help="try the givens in the random order that this stands for")
    options.add_symmetry(parser)
    options.add_to(parser)
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_json(parser)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    if args.redundant and (args.seed or args.symmetry or args.to or args.grade):
        raise UsageError("--redundant removes nothing, so it takes no --seed, --symmetry, --grade or --to")
    answer = _redundant if args.redundant else _minimized
    return answer_each(
        args,
        "minimizing",
        partial(answer, choose_backend(args.backend), args),
        inputs=Inputs(args, exporting=True),
        writes_puzzles=not args.redundant,
    )


def _redundant(backend: Backend, args: argparse.Namespace, record: Record) -> Reply:
    board, deadline = record.board, Deadline(args.timeout)
    cells = redundant_clues(board, backend=backend, timeout=args.timeout)
    names = [*map(cell_name, cells)]
    fields = {"redundant": names}
    captions = [f"{len(cells)} of {plural(_clues(board), 'given')} could each be removed alone"]
    rules = []
    if board.rules:
        rules = fields["redundant_rules"] = [*map(str, redundant_rules(backend, board.applied, deadline))]
        captions += [
            f"{len(rules)} of {plural(len(board.rules), 'rule')} could each be removed alone",
            *rules,
        ]
    line = "; ".join(filter(None, [" ".join(names), *rules]))
    picture = partial(_picture, board, record.alphabet, cells, *captions)
    return Reply("redundant" if line else "minimal", line or "none", fields, 0, picture)


def _minimized(backend: Backend, args: argparse.Namespace, record: Record) -> Reply:
    board = record.board
    minimal = minimize(
        board,
        rules=args.rules,
        grade=args.grade,
        seed=args.seed,
        symmetry=args.symmetry,
        backend=backend,
        timeout=args.timeout,
    )
    gone = [index for index, digit in enumerate(board.cells) if digit != minimal.cells[index]]
    text = written(record._replace(board=minimal), args.to)
    fields = {"puzzle": text, "removed": [board.layout.name_of(index) for index in gone]}
    caption = f"removed {len(gone)} of {plural(_clues(board), 'given')}"
    if args.rules:
        fields["removed_rules"] = [*map(str, (Counter(board.rules) - Counter(minimal.rules)).elements())]
        caption += f" and {len(fields['removed_rules'])} of {plural(len(board.rules), 'rule')}"
    picture = None if args.to else partial(_picture, minimal, record.alphabet, (), caption, text)
    return Reply("minimized", text, fields, picture=picture)


def _picture(
    board: Board, alphabet: str | None, marked: Sequence[Position], *captions: str
) -> list[RenderableType]:
    from nonet.cli.output.terminal import grid

    return [grid(board, marked=marked, alphabet=alphabet), *captions]


def _clues(board: Board) -> int:
    return len(board.cells) - board.cells.count(0)

"""`nonet count`: how many solutions each puzzle has."""

from __future__ import annotations

import argparse
from functools import partial

from nonet.api.solving import MANY_SOLUTIONS
from nonet.cli import options, status
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Bulk, Reply, offsets_of
from nonet.cli.output.messages import plural
from nonet.deadline import Deadline
from nonet.formats import Block, Record
from nonet.native.packed import CLASSIC
from nonet.solvers import batch, checked
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend
from nonet.solvers.threads import searching_on

_EPILOG = """\
A count that reaches the limit is written as "at least N". One that runs out of
time is an error, which says how many solutions it had found. The exit status
is 1 if some count is 0.

examples:
  nonet count .....1..1.43.31.
  nonet count --limit 2 puzzles.txt | sort | uniq -c
  nonet count --estimate .AntiKing."""

_HIGHEST_LIMIT_IN_BULK = 10_000
"""Above this, one puzzle could hold back a whole block of answers for long."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument(
        "--limit",
        type=options.at_least(1),
        default=MANY_SOLUTIONS,
        metavar="N",
        help="stop at this many solutions (default: %(default)s)",
    )
    extent.add_argument(
        "--estimate", action="store_true", help="sample if there are too many, with a 95%% interval"
    )
    parser.add_argument(
        "--samples",
        type=options.at_least(1),
        metavar="N",
        help="for --estimate: four times as many halve the interval",
    )
    parser.add_argument("--seed", help="for --estimate: the same one gives the same figures")
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_json(parser)
    options.add_output(parser)
    options.add_threads(parser, "a hard puzzle, or a list of plain 9x9 lines")


def run(args: argparse.Namespace) -> int:
    backend = choose_backend(args.backend)
    if args.estimate:
        return answer_each(args, "estimating", partial(_estimate, backend, args))
    if args.samples or args.seed is not None:
        raise status.UsageError("--samples and --seed need --estimate")
    in_bulk = batch.batch_path(backend, CLASSIC) and args.limit <= _HIGHEST_LIMIT_IN_BULK
    answer_block = partial(_count_block, backend, args) if in_bulk else None
    return answer_each(args, "counting", partial(_count, backend, args), answer_block=answer_block)


def _count(backend: Backend, args: argparse.Namespace, record: Record) -> Reply:
    with searching_on(args.threads):
        count = checked.count(backend, record.board, args.limit, Deadline(args.timeout))
    sentence = f"{'exactly' if count < args.limit else 'at least'} {plural(count, 'solution')}"
    return Reply(
        "counted",
        _line(count, args.limit),
        _fields(count, args.limit),
        status.DONE if count else status.REFUTED,
        lambda: [sentence if count else str(checked.unsolvable(record.board))],
    )


def _estimate(backend: Backend, args: argparse.Namespace, record: Record) -> Reply:
    from nonet.api.setting import estimate_solutions

    found = estimate_solutions(
        record.board, seed=args.seed, samples=args.samples, backend=backend, timeout=args.timeout
    )
    fields = {"estimate": found.value, "low": found.low, "high": found.high, "exact": found.is_exact}
    return Reply("estimated", str(found), fields, status.DONE if found.value else status.REFUTED)


def _count_block(backend: Backend, args: argparse.Namespace, block: Block) -> Bulk:
    counts = list(
        batch.solve_grids(backend, block.cells, args.limit, args.threads, Deadline(args.timeout))[1]
    )
    line_for = {count: f"{_line(count, args.limit)}\n".encode() for count in set(counts)}

    return Bulk(
        "counted",
        lambda start, stop: b"".join(map(line_for.__getitem__, counts[start:stop])),
        lambda offset: _fields(counts[offset], args.limit),
        offsets_of(0, bytes(map(bool, counts))),
    )


def _fields(count: int, limit: int) -> dict[str, int]:
    return {"count": count, "exact": count < limit}


def _line(count: int, limit: int) -> str:
    return str(count) if count < limit else f"at least {count}"

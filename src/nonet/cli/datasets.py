"""`nonet generate --dataset`: rows of puzzle, solution and rating."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from nonet.board import Board
from nonet.cli import books, options, status
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import note, plural
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.formats.registry import named_by, suffix_of

if TYPE_CHECKING:
    from nonet.formats.export.datasets import Part

Boards = Callable[[argparse.Namespace, str, Deadline], Iterable[Board]]
"""How `generate` makes its puzzles from its arguments and a seed."""


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("data sets")
    add = group.add_argument
    add("--dataset", metavar="FILE", help="write puzzles and solutions as .csv, .npz or .parquet; - for CSV")
    add("--with-ratings", action="store_true", help="add a column of ratings")
    options.add_workers(group)


def is_wanted(args: argparse.Namespace) -> bool:
    if args.dataset is None and suffix_of(args.output or "") in (".npz", ".parquet"):
        args.dataset, args.output = args.output, None
    if args.dataset is None and (args.with_ratings or args.cores or args.scheduler):
        raise UsageError("--with-ratings, --cores and --scheduler need --dataset FILE")
    return args.dataset is not None


def run(args: argparse.Namespace, seed: str, boards: Boards) -> int:
    from nonet.api.datasets import Request, copied_rows, new_rows
    from nonet.cli.output.streams import as_file
    from nonet.formats.export.datasets import WRITERS

    _check_flags(args)
    if not (write := WRITERS.get("csv" if args.dataset == "-" else "".join(named_by(args.dataset)))):
        raise UsageError(f"{args.dataset}: a data set's name ends in .csv, .npz or .parquet")
    request = Request(
        args.count, seed, args.with_ratings, args.backend, args.cores, Deadline(args.timeout), args.scheduler
    )
    make = partial(_make, boards, args)
    if source := args.copies_of or args.rules:
        refuse_to_replace([source], [args.dataset])
    if args.copies_of is not None:
        parts = copied_rows(next(iter(make(1, seed))), request)
    else:
        make(0, seed)  # Faults and warnings come now, once, and not from each process.
        size = args.box[0] * args.box[1] if args.box else args.size or 9
        is_variant = args.kind not in (None, "classic") or args.rules is not None
        is_slow = size > 9 or bool(args.hard) or is_variant
        parts = new_rows(make, request, is_slow=is_slow, may_repeat=size < 9 or is_variant)
    with (
        open_output(args.dataset) as output,
        Progress("generating", total=args.count) as progress,
        closing(parts),
    ):
        write(_counted(parts, progress), as_file(output))
    if args.seed is None:
        note(f"wrote {plural(args.count, 'row')}; --seed {seed} makes them again")
    return status.DONE


def _check_flags(args: argparse.Namespace) -> None:
    for flag in ("output", "to", "json", "fill", *books.FLAGS):
        if getattr(args, flag) is not None and getattr(args, flag) is not False:
            raise UsageError(f"--dataset does not go with --{flag.replace('_', '-')}")
    if args.scheduler is not None and (args.copies_of or args.rules):
        raise UsageError("--scheduler does not go with --copies-of or --rules, which name a local puzzle")
    if not args.count:
        raise UsageError("a data set needs -n 1 or more")


def _make(boards: Boards, args: argparse.Namespace, count: int, seed: str) -> Iterable[Board]:
    return boards(argparse.Namespace(**vars(args) | {"count": count}), seed, Deadline(args.timeout))


def _counted(parts: Iterable[Part], progress: Progress) -> Iterator[Part]:
    for part in parts:
        yield part
        progress.advance(part.count_rows())

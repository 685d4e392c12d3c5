"""`nonet canonical`: the one form that all copies of a puzzle share."""

from __future__ import annotations

import argparse
from functools import partial

from nonet.api.writing import written
from nonet.cli import options
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Bulk, Reply
from nonet.deadline import Deadline
from nonet.equivalence.forms import canonical_board, canonical_grids
from nonet.formats import Block, Record
from nonet.native.packed import format_lines

_EPILOG = """\
Two puzzles have the same form exactly if one turns into the other by renaming
digits, reordering bands, stacks and the lines within them, and transposing.
The form is row-minlex: the lowest such line, with a blank lowest. It is always
written in nonet's own symbols. --json adds the number of automorphisms.

examples:
  nonet canonical 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79
  nonet canonical puzzles.txt | sort | uniq -d"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    options.add_to(parser, default="line")
    options.add_timeout(parser)
    options.add_json(parser)
    options.add_output(parser)
    options.add_threads(parser)


def run(args: argparse.Namespace) -> int:
    answer_block = partial(_minimize_block, args) if args.to == "line" else None
    return answer_each(
        args,
        "minimizing",
        partial(_minimize, args),
        answer_block=answer_block,
        writes_puzzles=True,
        is_export=True,
    )


def _minimize(args: argparse.Namespace, record: Record) -> Reply:
    form, automorphisms = canonical_board(record.board, Deadline(args.timeout))
    return Reply("canonical", written(Record(form), args.to), _fields(str(form), automorphisms))


def _minimize_block(args: argparse.Namespace, block: Block) -> Bulk:
    forms = canonical_grids(block.cells, threads=args.threads, deadline=Deadline(args.timeout))
    lines = format_lines(bytes(forms.cells))
    return Bulk(
        "canonical",
        lambda start, stop: lines[82 * start : 82 * stop],
        lambda offset: _fields(lines[82 * offset : 82 * offset + 81].decode(), forms.automorphisms[offset]),
    )


def _fields(form: str, automorphisms: int) -> dict[str, str | int]:
    return {"canonical": form, "automorphisms": automorphisms}

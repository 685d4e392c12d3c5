"""`nonet convert`: the same puzzles in another format."""

from __future__ import annotations

import argparse
from collections import Counter
from functools import partial

from nonet.api.writing import relabelled, written
from nonet.cli import options
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Bulk, Reply
from nonet.cli.output.messages import note
from nonet.cli.status import UsageError
from nonet.formats import Block, Record
from nonet.formats.registry import GRID_HINTS
from nonet.native.packed import format_lines

_EPILOG = """\
What is written reads back as the same puzzle. Formats that take several lines
end each puzzle with an empty one. json holds any puzzle, iss and iss-link nearly
any up to 16x16, and fpuzzles and link most variant rules. The others refuse a
puzzle that has rules, but for sudokupad. That is a link for players, with the
rules in words and the solution to check against. It draws what link cannot
hold, and then does not read back.

examples:
  nonet convert saved.sdk --to grid
  nonet convert kaggle.csv.gz -o puzzles.txt
  nonet convert killer.json --to link
  nonet convert killer.json --to iss-link
  nonet convert killer.json --to sudokupad --title "Tight Corners" --author Ann"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    options.add_to(parser, default="line")
    add = parser.add_argument_group("in place of the puzzle's own").add_argument
    add("--title", type=str.strip, metavar="TEXT", help="its title")
    add("--author", type=str.strip, metavar="NAME", help="its setter")
    add("--rules-text", type=str.strip, metavar="TEXT", help="its rules in prose")
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    texts = args.title, args.author, args.rules_text
    if any(texts) and args.to in GRID_HINTS:
        raise UsageError(
            f"{args.to} has no place for a title, an author or a text; try --to json or sudokupad"
        )
    answer_block = _convert_block if args.to == "line" else None
    return answer_each(
        args,
        "converting",
        partial(_convert, args.to, texts),
        answer_block=answer_block,
        sum_up=_warn_of_several if args.to == "iss" else None,
        writes_puzzles=True,
        is_export=True,
    )


def _warn_of_several(outcomes: Counter[str]) -> None:
    if outcomes["converted"] > 1:
        note("ISS text is read as one puzzle, so use these one at a time; iss-link reads back as a list")


def _convert(to: str, texts: tuple[str | None, str | None, str | None], record: Record) -> Reply:
    return Reply("converted", written(relabelled(record, *texts), to))


def _convert_block(block: Block) -> Bulk:
    return Bulk("converted", lambda start, stop: format_lines(block.cells[81 * start : 81 * stop]))

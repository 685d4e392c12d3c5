"""`nonet describe`: puzzles in words."""

from __future__ import annotations

import argparse
from functools import partial

from nonet.cli import options
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Reply
from nonet.formats import Record, alphabets
from nonet.messages import printable
from nonet.rules.description import description

_EPILOG = """\
Each kind of rule is told once, on a line of its own. With --clues the text is
the whole puzzle, for a screen reader or a language model. An empty line
ends each puzzle; --json gives one line for each.

examples:
  nonet describe killer.json
  nonet describe puzzles.jsonl --clues --json"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    parser.add_argument("--clues", action="store_true", help="add every given and clue")
    options.add_json(parser)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    return answer_each(args, "describing", partial(_describe, args.clues), is_export=True)


def _describe(clues: bool, record: Record) -> Reply:
    board = record.board
    symbols = alphabets.symbols_on(board.layout, record.alphabet, as_numbers=True)
    text = description(board, clues=clues, symbols=symbols)
    lines = "".join(f"{printable(line)}\n" for line in text.splitlines())
    return Reply("described", lines, {"description": text})

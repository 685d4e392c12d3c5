"""What a player may narrow `hint` and `steps` to: one cell, and the techniques that they know."""

from __future__ import annotations

import argparse
import re

from nonet.analysis.steps import Question, question_about
from nonet.analysis.technique_names import known_techniques
from nonet.board import Board
from nonet.errors import ParseError
from nonet.layout import Position
from nonet.messages import quoted


def add_question(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cell",
        type=_position,
        metavar="CELL",
        help="only what leads to the digit of this cell, such as r3c7",
    )
    parser.add_argument(
        "--techniques",
        type=_names,
        metavar="NAMES",
        help="use only these, set apart by commas; a grade such as medium stands for all up to it",
    )


def question_in(args: argparse.Namespace, puzzle: Board) -> Question:
    return question_about(puzzle, args.cell, args.techniques)


def _position(text: str) -> Position:
    if not (match := re.fullmatch(r"r([1-9][0-9]{0,3})c([1-9][0-9]{0,3})", text.strip().lower())):
        raise argparse.ArgumentTypeError(f"expected a cell such as r3c7, found {quoted(text)}")
    return int(match[1]) - 1, int(match[2]) - 1


def _names(text: str) -> str:
    """A misspelt name is refused before any puzzle is read."""
    try:
        known_techniques(text)
    except ParseError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text

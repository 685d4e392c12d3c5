"""`nonet book`: a printable book, of new puzzles or of the user's own."""

from __future__ import annotations

import argparse

from nonet.cli import books, options, status
from nonet.cli.commands import generate
from nonet.cli.input.arguments import all_puzzles
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.drawing import Figure

_EPILOG = """\
The book has a title page, numbered puzzles in a section for each grade, and
their answers. With -n the puzzles are new, and no two are essentially the same;
classic ones from 9x9 up are shared among all five grades, unless you say how hard.

examples:
  nonet book -n 200 --symmetry rotate180 --paper 6x9 -o book.pdf
  nonet book -n 60 --size 6 --grade easy,medium --title "First Sudoku" -o kids.pdf
  nonet book my-puzzles.txt --paper a5 -o book.pdf"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    parser.add_argument(
        "-n", "--count", type=options.at_least(1), metavar="N", help="make this many new puzzles"
    )
    generate.add_recipe(parser)
    books.add_flags(parser)
    parser.add_argument(
        "--ungraded", action="store_true", help="keep your own puzzles in their order, in one section"
    )
    options.add_backend(parser)
    parser.add_argument("--timeout", type=options.seconds, metavar="SECONDS", help="give up after this long")
    options.add_output(parser, "pdf", required=True)


def run(args: argparse.Namespace) -> int:
    deadline = Deadline(args.timeout)
    if args.count is not None:
        if args.puzzles or args.ungraded:
            raise UsageError("-n makes new puzzles, so it goes with neither your own nor --ungraded")
        return generate.write_book(args, generate.seed_of(args), deadline, usual_grade="all")
    if given := _recipe_flags(args):
        raise UsageError(f"--{given[0]} is for new puzzles; say how many with -n")
    refuse_to_replace(args.puzzles, [args.output])
    figures = [Figure(record.board, record.title, record.alphabet) for record in all_puzzles(args)]
    books.write(args, figures, len(figures), deadline, graded=not args.ungraded)
    return status.DONE


def _recipe_flags(args: argparse.Namespace) -> list[str]:
    """Those that were given."""
    generate.add_recipe(recipe := argparse.ArgumentParser())
    return [name for name, default in vars(recipe.parse_args([])).items() if getattr(args, name) != default]

"""`nonet book`: a printable book, of new puzzles or of the user's own."""

from __future__ import annotations

import argparse
import re
from typing import Any

from nonet.api.books import BookSection, read_book
from nonet.api.books.sections import shares
from nonet.cli import books, options, status
from nonet.cli.commands import generate
from nonet.cli.input.arguments import all_puzzles
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.status import UsageError
from nonet.deadline import Deadline

_EPILOG = """\
The book has a title page, a copyright page and contents. Each kind of puzzle
gets a chapter: its rules with a worked example, and a section for each grade.
The answers come last. With -n the puzzles are new, and no two are essentially
the same; classic ones from 9x9 up are shared among all five grades, unless you
say how hard. --kind takes several with commas, and sizes such as 6x6 or 6x6+killer.

A PUZZLE that ends in .toml describes the book, and flags take its place:

  version = 1
  title = "Spring Sudoku"
  [[section]]
  kind = "killer"
  grade = ["easy", "hard"]
  count = 40

examples:
  nonet book -n 200 --symmetry rotate180 --paper 6x9 --author "A. Setter" -o book.pdf
  nonet book -n 90 --kind classic,killer,thermo --grade easy,medium,hard -o mixed.pdf
  nonet book -n 60 --size 6 --large-print --title "First Sudoku" -o kids.pdf
  nonet book my-puzzles.txt --paper a5 -o book.pdf
  nonet book spring.toml -o spring.pdf"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    add = parser.add_argument
    add("-n", "--count", type=options.at_least(1), metavar="N", help="make this many new puzzles")
    generate.add_recipe(parser, several_kinds=True)
    books.add_flags(parser)
    add("--ungraded", action="store_true", help="keep your own puzzles in their order, in one section")
    add("--list-labels", action="store_true", help="print the book's phrases as TOML, for you to translate")
    options.add_backend(parser)
    add("--timeout", type=options.seconds, metavar="SECONDS", help="give up after this long")
    options.add_output(parser, "pdf")


def run(args: argparse.Namespace) -> int:
    deadline = Deadline(args.timeout)
    if bool(args.output) == args.list_labels:
        raise UsageError("--list-labels prints, and takes no -o" if args.output else "name a PDF with -o")
    files = [argument for argument in args.puzzles if argument.lower().endswith(".toml")]
    if len(files) > 1:
        raise UsageError(f"{files[1]}: one TOML file describes the whole book")
    settings: dict[str, Any] = read_book(files[0]) if files else {"puzzles": []}
    sections = settings.pop("puzzles")
    sources = [*args.puzzles, *(str(section.puzzles) for section in sections if section.puzzles)]
    args.puzzles = [argument for argument in args.puzzles if argument not in files]
    if sources or args.count is None:
        refuse_to_replace(sources, [args.output])
    if args.count is not None:
        if args.puzzles or args.ungraded:
            raise UsageError("-n makes new puzzles, so it goes with neither your own nor --ungraded")
        sections += _new_sections(args)
    elif given := [flag for flag in _recipe_flags(args) if flag != "seed" or not sections]:
        raise UsageError(f"--{given[0]} is for new puzzles; say how many with -n")
    elif args.puzzles or not files:
        sections.append(BookSection(puzzles=all_puzzles(args), graded=not args.ungraded))
    elif args.ungraded:
        raise UsageError("--ungraded is for the puzzles after it; in the file, write graded = false")
    books.write(args, sections, generate.seed_of(args), deadline, settings)
    return status.DONE


def _new_sections(args: argparse.Namespace) -> list[BookSection]:
    """The kinds get equal shares."""
    names, sections = (args.kind or "classic").split(","), []
    if args.count < len(names):
        raise UsageError(f"-n {args.count} is too few for {len(names)} kinds")
    model = None if args.rules is None else generate.model_of(args)
    for name, count in zip(names, shares(args.count, len(names)), strict=True):
        if sized := re.fullmatch(r"\s*([0-9]{1,3})x\1(?:\+(.*))?\s*", name):
            section = books.ordered(
                argparse.Namespace(**vars(args) | {"size": int(sized[1])}), count, sized[2], model
            )
        else:
            section = books.ordered(args, count, name, model)
        sections.append(section)
    return sections


def _recipe_flags(args: argparse.Namespace) -> list[str]:
    """Those that were given."""
    generate.add_recipe(recipe := argparse.ArgumentParser())
    return [name for name, default in vars(recipe.parse_args([])).items() if getattr(args, name) != default]

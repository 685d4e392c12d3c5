"""A book as a command's output."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from nonet.cli import options
from nonet.cli.output.files import open_output
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.solvers.config import choose_backend

if TYPE_CHECKING:
    from nonet.drawing import Figure

FLAGS = ("title", "paper", "per_page")


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the book").add_argument
    add("--title", metavar="TEXT", help="for the title page and the head of each page (default: Sudoku)")
    add("--paper", type=str.lower, metavar="NAME", help="a4 (the default), letter, a5 or 6x9")
    add(
        "--per-page",
        type=options.at_least(1),
        metavar="N",
        help="puzzles on a page (default: as many as leave room to write)",
    )


def write(
    args: argparse.Namespace, figures: Iterable[Figure], total: int, deadline: Deadline, *, graded: bool
) -> None:
    from nonet.api.books import book_of
    from nonet.api.pictures import check_page

    title, paper, backend = args.title or "Sudoku", args.paper or "a4", choose_backend(args.backend)
    check_page(paper, args.per_page or 1)
    with open_output(args.output) as output, Progress("setting", total=total) as progress:
        if output.is_terminal:
            raise UsageError("a PDF is not for a terminal; name a file with -o")

        def counted() -> Iterator[Figure]:
            for figure in figures:
                yield figure
                progress.advance()

        output.write(book_of(counted(), title, paper, args.per_page, graded, backend, deadline))

"""A book as a command's output."""

from __future__ import annotations

import argparse
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from nonet.cli import options
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import note
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.solvers.config import choose_backend

if TYPE_CHECKING:
    from nonet.api.books import BookSection
    from nonet.board import Board

FLAGS = ("title", "subtitle", "author", "copyright", "paper", "per_page", "large_print", "font")
_OF_AN_ORDER = ("size", "box", "grade", "rating", "technique", "symmetry", "clues", "minimal")


def add_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the book")
    add = group.add_argument
    add("--title", metavar="TEXT", help="for the title page and the head of each page (default: Sudoku)")
    add("--subtitle", metavar="TEXT", help="for the title page")
    add("--author", metavar="NAME", help="for the title page and the copyright page")
    add("--copyright", metavar="TEXT", help="for the copyright page, in place of the usual notice")
    add_page_flags(group)
    add(
        "--per-page",
        type=options.at_least(1),
        metavar="N",
        help="puzzles on a page (default: as many of a kind as leave room to write)",
    )
    add("--large-print", action="store_true", default=None, help="larger text, puzzles and answers")


def add_page_flags(flags: options.Flags) -> None:
    """--paper and --font."""
    add = flags.add_argument
    add("--paper", metavar="SIZE", help="a4 (the default), letter, a5, or any size, as in 6x9in or 182x257mm")
    add("--font", metavar="FILE", help="a .ttf, .otf or .ttc file for the text of a PDF, as Japanese needs")


def ordered(
    args: argparse.Namespace, count: int, kind: str | None, model: Board | None, **more: Any
) -> BookSection:
    """The new puzzles that the flags describe. `model` is the puzzle after --rules."""
    from nonet.api.books import BookSection

    settings = {name: value for name in _OF_AN_ORDER if (value := getattr(args, name, None)) is not None}
    return BookSection(count=count, kind=kind, rules=model, hard=bool(args.hard), **more | settings)


def write(
    args: argparse.Namespace,
    sections: Sequence[BookSection],
    seed: str,
    deadline: Deadline,
    from_file: Mapping[str, Any] | None = None,
) -> None:
    """The flags take the place of the settings `from_file`."""
    from nonet.api.books import book_of
    from nonet.drawing.book.plan import Design, Labels

    settings = {**(from_file or {})}
    settings |= {name: value for name in (*FLAGS, "seed") if (value := getattr(args, name)) is not None}
    is_new_seed = "seed" not in settings and any(section.count for section in sections)
    seed, labels = str(settings.pop("seed", seed)), Labels(settings.pop("labels", None))
    counts = [section.count or 0 for section in sections]
    lists_labels = getattr(args, "list_labels", False)
    with (
        open_output(args.output) as output,
        Progress("setting", total=sum(counts) if all(counts) else None) as progress,
    ):
        if output.is_terminal and not lists_labels:
            raise UsageError("a PDF is not for a terminal; name a file with -o")
        backend = choose_backend(args.backend)
        document = book_of(sections, Design(**settings), labels, seed, backend, deadline, progress.advance)
        if lists_labels:  # A string of JSON is one of TOML too.
            pairs = ([json.dumps(text, ensure_ascii=False) for text in pair] for pair in labels.used.items())
            output.line("\n".join(["[labels]", *map(" = ".join, pairs)]))
            return
        output.write(document)
    if is_new_seed:
        note(f"--seed {seed} makes this book again")

"""`nonet generate`: new puzzles, partly filled boards, and symmetric copies."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Iterator

from nonet.api.writing import written
from nonet.board import Board
from nonet.cli import books, datasets, options, status
from nonet.cli.input.arguments import one_puzzle
from nonet.cli.output.files import Output, open_output
from nonet.cli.output.messages import plural
from nonet.cli.output.names import document_named
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.errors import ParseError
from nonet.formats import Record
from nonet.generation import kinds, random_fill, recipes, shuffled
from nonet.generation.boards import Difficulty, blank_board, new_puzzles
from nonet.solvers.config import choose_backend

_EPILOG = """\
Each puzzle has exactly one solution, and is minimal unless you say otherwise.
A seed gives the same puzzles on every backend. Those with extra rules are
written as links. A name that ends in .pdf gets a book, as from nonet book.

examples:
  nonet generate --seed 1 --symmetry rotate180
  nonet generate -n 10000 -o puzzles.txt
  nonet generate -n 1000000 --seed 1 --dataset train.npz --with-ratings
  nonet generate --grade hard -n 20
  nonet generate --technique x-wing
  nonet generate --kind killer --grade easy
  nonet generate --kind thermo+kropki
  nonet generate --size 16 --clues 120
  nonet generate --rules .AntiKnight.
  nonet generate --size 25 --fill 0.45 -n 20"""

_MOST_DRAWN = 12
_FOR_PUZZLES = ("kind", "symmetry", "clues", "minimal", "hard", "rules", "grade", "rating", "technique")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("-n", "--count", type=options.at_least(0), default=1, metavar="N", help="how many (default: 1)")
    add("--box", type=options.box, metavar="RxC", help="the rows and columns of a box, as in 2x3")
    add_recipe(parser)
    options.add_applied_only(parser)

    add = parser.add_argument_group("boards for experiments").add_argument
    add("--fill", type=float, metavar="RATIO", help="keep this share of a random grid, unique or not")
    add("--copies-of", metavar="PUZZLE", help="shuffle this puzzle's digits, rows and columns")

    options.add_to(parser)
    options.add_backend(parser)
    parser.add_argument("--timeout", type=options.seconds, metavar="SECONDS", help="give up after this long")
    options.add_json(parser)
    options.add_output(parser, "pdf", "svg", "npz", "parquet")
    books.add_flags(parser)
    datasets.configure(parser)


def add_recipe(parser: argparse.ArgumentParser, *, several_kinds: bool = False) -> None:
    """The flags that say what to generate."""
    add = parser.add_argument
    add("--size", type=options.at_least(1), metavar="N", help="the cells along a side (default: 9)")
    add("--seed", help="any number or word; the same one gives the same output")

    puzzles = parser.add_argument_group("puzzles")
    options.add_symmetry(puzzles)
    add = puzzles.add_argument
    add(
        "--kind",
        type=str if several_kinds else _kind,
        metavar="NAME",
        help=f"{', '.join(kinds.KINDS)}; or a mixture, as in killer+x",
    )
    add(
        "--clues",
        type=options.at_least(0),
        metavar="N",
        help="stop at this many givens; with --minimal, the most",
    )
    add(
        "--minimal",
        action=argparse.BooleanOptionalAction,
        help=f"leave no given that could go (the default up to size {recipes.LARGEST_MINIMAL_BY_DEFAULT}); "
        "or make an easy puzzle, quickly",
    )
    add("--hard", action="store_true", default=None, help="climb towards a 9x9 that takes much search")
    add("--rules", metavar="PUZZLE", help="use the shape and the rules of this puzzle, link or file")

    add = parser.add_argument_group("how hard for a person").add_argument
    add(
        "--grade",
        type=lambda text: text.split(","),
        metavar="NAMES",
        help="easy, medium, hard, expert or extreme; several with commas, or all, get equal shares",
    )
    add("--rating", type=_rating, metavar="LOW-HIGH", help="as in 4.5-6, or 8- for that and above")
    add("--technique", metavar="NAME", help="one that the solve must need, as in x-wing")


def _kind(text: str) -> str:
    try:
        return "+".join(kinds.names_in(text)) or "classic"
    except ParseError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _rating(text: str) -> tuple[float, float]:
    number = r"(\d+(?:\.\d+)?)"
    if not (ends := re.fullmatch(rf"{number}(?:\s*(-|–|\.\.|,|:|\+)\s*{number}?)?", text.strip())):
        raise argparse.ArgumentTypeError(f"expected a rating or a range, as in 4.5-6 or 8-, not {text!r}")
    return float(ends[1]), float(ends[3] or ("inf" if ends[2] else ends[1]))


def run(args: argparse.Namespace) -> int:
    seed = seed_of(args)
    if datasets.is_wanted(args):
        return datasets.run(args, seed, _boards)
    deadline = Deadline(args.timeout)
    if to := document_named(args.output):
        return _draw(args, seed, to, deadline)
    if given := [flag for flag in books.FLAGS if getattr(args, flag) is not None]:
        raise UsageError(f"--{given[0].replace('_', '-')} is for a book; name a PDF with -o")
    boards = _boards(args, seed, deadline)
    with open_output(args.output) as output, Progress("generating", total=args.count) as progress:
        for number, board in enumerate(boards, 1):
            _write(output, args, board, seed, number)
            progress.advance()
            if number < args.count:
                deadline.check()
    return status.DONE


def seed_of(args: argparse.Namespace) -> str:
    return str(int.from_bytes(os.urandom(6)) if args.seed is None else args.seed)


def _draw(args: argparse.Namespace, seed: str, to: str, deadline: Deadline) -> int:
    """A PDF of puzzles is a book. Any other picture is a plain sheet."""
    from nonet.api.pictures import PER_PAGE, document
    from nonet.drawing import Figure

    if args.to or args.json:
        raise UsageError(f"{args.output}: generate draws PDF or SVG, and then takes no --to or --json")
    if to == "pdf" and args.fill is None and args.copies_of is None:
        section = books.ordered(args, args.count, args.kind, args.rules and model_of(args), grade=())
        books.write(args, [section], seed, deadline)
        return status.DONE
    boards = _boards(args, seed, deadline)
    with open_output(args.output) as output:
        figures = [
            Figure(board, f"{args.title or ''} {number}".strip()) for number, board in enumerate(boards, 1)
        ]
        output.write(document(figures, to, args.per_page or PER_PAGE, args.paper or "a4", font=args.font))
    return status.DONE


def _boards(args: argparse.Namespace, seed: str, deadline: Deadline) -> Iterator[Board]:
    seeds = (f"{seed}+{number}" if number else seed for number in range(args.count))
    if args.copies_of is not None:
        _refuse(args, "--copies-of", *_FOR_PUZZLES, "fill", "size")
        original = _read(args.copies_of, args)
        return (shuffled(original, each) for each in seeds)
    blank = _blank(args)
    if args.fill is not None:
        _refuse(args, "--fill", *_FOR_PUZZLES)
        return (random_fill(blank.size, args.fill, seed=each, box=blank.box) for each in seeds)
    return _puzzles(args, blank, args.count, seed, deadline)


def model_of(args: argparse.Namespace) -> Board:
    """The puzzle after --rules."""
    return _read(args.rules, args)


def _blank(args: argparse.Namespace) -> Board:
    if args.rules is None:
        return blank_board(args.size or (args.box[0] * args.box[1] if args.box else 9), args.box)
    model = model_of(args)
    if model.unapplied:
        raise model.unapplied_error("new puzzles would not obey that")
    if args.size not in (None, model.size):
        raise UsageError(f"--size is {args.size}, but the rules are for a {model.size}x{model.size}")
    return model.with_cells(bytes(len(model.cells)))


def _puzzles(
    args: argparse.Namespace, blank: Board, count: int, seed: str, deadline: Deadline
) -> Iterator[Board]:
    recipe = kinds.recipe(args.kind, blank, args.symmetry, args.clues, args.minimal, bool(args.hard))
    return new_puzzles(
        recipe, _difficulty(args), args.minimal, count, seed, choose_backend(args.backend), deadline
    )


def _difficulty(args: argparse.Namespace) -> Difficulty:
    return Difficulty(args.grade, args.rating, args.technique)


def _refuse(args: argparse.Namespace, flag: str, *others: str) -> None:
    for other in others:
        if getattr(args, other) is not None:
            raise UsageError(f"{flag} does not go with --{other}")


def _read(argument: str, args: argparse.Namespace) -> Board:
    refuse_to_replace([argument], [args.output])
    return one_puzzle(
        argparse.Namespace(
            puzzles=[argument],
            box=args.box,
            format=None,
            alphabet=None,
            encoding=None,
            applied_only=args.applied_only,
        )
    ).board


def _write(output: Output, args: argparse.Namespace, board: Board, seed: str, number: int) -> None:
    text, clues = written(Record(board), args.to), len(board.cells) - board.cells.count(0)
    if args.json:
        output.json({"puzzle": text, "clues": clues, "seed": seed, "number": number})
    elif output.is_terminal and not args.to and args.count <= _MOST_DRAWN:
        from nonet.cli.output.terminal import grid

        ordinal = f", number {number}" if args.count > 1 else ""
        output.show(grid(board), text, f"{plural(clues, 'clue')}; seed {seed}{ordinal}")
    else:
        output.line(text)

"""`nonet generate`: new puzzles, partly filled boards, and symmetric copies."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator

from nonet.board import Board
from nonet.cli import options, status
from nonet.cli.commands.minimize import add_symmetry, puzzle_text
from nonet.cli.input.arguments import one_puzzle
from nonet.cli.output.files import Output, open_output
from nonet.cli.output.messages import plural
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.generation import generator, random_fill, shuffled
from nonet.generation.boards import blank_board
from nonet.solvers.config import choose_backend

_EPILOG = """\
Each puzzle has exactly one solution, and is minimal unless you say otherwise.
A seed gives the same puzzles on every backend. Those with extra rules are
written as links.

examples:
  nonet generate --seed 1 --symmetry rotate180
  nonet generate -n 10000 -o puzzles.txt
  nonet generate --size 16 --clues 120
  nonet generate --rules .AntiKnight.
  nonet generate --size 25 --fill 0.45 -n 20"""

_MOST_DRAWN = 12
_FOR_PUZZLES = ("symmetry", "clues", "minimal", "hard", "rules")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("-n", "--count", type=options.at_least(0), default=1, metavar="N", help="how many (default: 1)")
    add("--size", type=options.at_least(1), metavar="N", help="the cells along a side (default: 9)")
    add("--box", type=options.box, metavar="RxC", help="the rows and columns of a box, as in 2x3")
    add("--seed", help="any number or word; the same one gives the same output")

    puzzles = parser.add_argument_group("puzzles")
    add_symmetry(puzzles)
    add = puzzles.add_argument
    add(
        "--clues",
        type=options.at_least(0),
        metavar="N",
        help="stop at this many givens; with --minimal, the most",
    )
    add(
        "--minimal",
        action=argparse.BooleanOptionalAction,
        help=f"leave no given that could go (the default up to size {generator.LARGEST_MINIMAL_BY_DEFAULT}); "
        "or make an easy puzzle, quickly",
    )
    add("--hard", action="store_true", default=None, help="climb towards a 9x9 that takes much search")
    add("--rules", metavar="PUZZLE", help="use the shape and the rules of this puzzle, link or file")

    add = parser.add_argument_group("boards for experiments").add_argument
    add("--fill", type=float, metavar="RATIO", help="keep this share of a random grid, unique or not")
    add("--copies-of", metavar="PUZZLE", help="shuffle this puzzle's digits, rows and columns")

    options.add_to(parser)
    options.add_backend(parser)
    parser.add_argument("--timeout", type=options.seconds, metavar="SECONDS", help="give up after this long")
    options.add_json(parser)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    seed = str(int.from_bytes(os.urandom(6))) if args.seed is None else args.seed
    deadline = Deadline(args.timeout)
    boards = _boards(args, seed, deadline)
    with open_output(args.output) as output, Progress("generating", total=args.count) as progress:
        for number, board in enumerate(boards, 1):
            _write(output, args, board, seed, number)
            progress.advance()
            if number < args.count:
                deadline.check()
    return status.DONE


def _boards(args: argparse.Namespace, seed: str, deadline: Deadline) -> Iterator[Board]:
    seeds = (f"{seed}+{number}" if number else seed for number in range(args.count))
    if args.copies_of is not None:
        _refuse(args, "--copies-of", *_FOR_PUZZLES, "fill", "size")
        original = _read(args.copies_of, args)
        return (shuffled(original, each) for each in seeds)
    if args.rules is None:
        size = args.size or (args.box[0] * args.box[1] if args.box else 9)
        blank = blank_board(size, args.box)
    else:
        model = _read(args.rules, args)
        if args.size not in (None, model.size):
            raise UsageError(f"--size is {args.size}, but the rules are for a {model.size}x{model.size}")
        blank = model.with_cells(bytes(len(model.cells)))
    if args.fill is not None:
        _refuse(args, "--fill", *_FOR_PUZZLES)
        return (random_fill(blank.size, args.fill, seed=each, box=blank.box) for each in seeds)
    recipe = generator.recipe(blank, args.symmetry, args.clues, args.minimal, bool(args.hard))
    return generator.puzzles(recipe, args.count, seed, choose_backend(args.backend), deadline)


def _refuse(args: argparse.Namespace, flag: str, *others: str) -> None:
    for other in others:
        if getattr(args, other) is not None:
            raise UsageError(f"{flag} does not go with --{other}")


def _read(argument: str, args: argparse.Namespace) -> Board:
    refuse_to_replace([argument], [args.output])
    return one_puzzle(
        argparse.Namespace(puzzles=[argument], box=args.box, format=None, alphabet=None, encoding=None)
    ).board


def _write(output: Output, args: argparse.Namespace, board: Board, seed: str, number: int) -> None:
    text, clues = puzzle_text(board, args.to), len(board.cells) - board.cells.count(0)
    if args.json:
        output.json({"puzzle": text, "clues": clues, "seed": seed, "number": number})
    elif output.is_terminal and not args.to and args.count <= _MOST_DRAWN:
        from nonet.cli.output.terminal import grid

        ordinal = f", number {number}" if args.count > 1 else ""
        output.show(grid(board), text, f"{plural(clues, 'clue')}; seed {seed}{ordinal}")
    else:
        output.line(text)

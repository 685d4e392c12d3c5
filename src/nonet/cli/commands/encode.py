"""`nonet encode`: a puzzle as DIMACS CNF, and a solver's model as a grid."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import TypeVar

from nonet.cli import options, status
from nonet.cli.input.arguments import STANDARD_INPUT, one_puzzle
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import note
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.status import UsageError
from nonet.encodings import encode, encoding_names
from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.dimacs import dimacs, read_answer
from nonet.encodings.variable_map import map_lines, read_map
from nonet.errors import ParseError, Unsolvable
from nonet.validator import clashes

Content = TypeVar("Content")

_EPILOG = """\
Comments at the top of the CNF hold the puzzle and say what each variable means.
--decode reads that map, and checks the grid against the puzzle before writing it.

examples:
  nonet encode puzzle.txt --encoding triad -o puzzle.cnf
  cadical puzzle.cnf > model.txt
  nonet encode --decode model.txt puzzle.cnf
  cadical puzzle.cnf | nonet encode --decode - puzzle.cnf"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser, several=False, encoding_flag="--text-encoding")
    parser.add_argument(
        "--encoding",
        dest="cnf_encoding",
        choices=encoding_names(),
        default="extended",
        metavar="NAME",
        help="%(choices)s (default: %(default)s)",
    )
    parser.add_argument(
        "--amo",
        choices=list(SCHEMES),
        default="auto",
        metavar="SCHEME",
        help="how to say at most one: %(choices)s (default: %(default)s)",
    )
    parser.add_argument(
        "--full",
        action="store_true",
        help="keep a variable for every cell and digit, with the givens as unit clauses "
        "(default: only for what propagation leaves open)",
    )
    parser.add_argument(
        "--decode",
        metavar="MODEL",
        help="turn a solver's output (a file, or -) into a grid; PUZZLE is then the CNF file",
    )
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    refuse_to_replace([*(args.puzzles or ["-"]), *filter(None, [args.decode])], [args.output])
    return _encode(args) if args.decode is None else _decode(args)


def _encode(args: argparse.Namespace) -> int:
    board = one_puzzle(args).board
    formula = encode(board, encoding=args.cnf_encoding, amo=args.amo, reduced=not args.full, with_givens=True)
    if clash := next(clashes(board), None):
        note(f"warning: the CNF is unsatisfiable, because of a clash: {clash}")
    elif not formula.cell_variables:
        note("propagation alone settles this puzzle, so its CNF is trivial; --full keeps it all")
    with open_output(args.output) as output:
        flags = f"--encoding {args.cnf_encoding} --amo {args.amo}{' --full' * args.full}"
        output.line(f"c written by nonet encode {flags}")
        lines = map_lines(board, formula)
        while text := "".join(islice(lines, 10_000)):
            output.write(text)
        for text in dimacs(formula):
            output.write(text)
    return status.DONE


def _decode(args: argparse.Namespace) -> int:
    cnf, *others = args.puzzles or ["-"]
    if others or cnf == args.decode:
        raise UsageError("--decode takes a model and one CNF file, as in --decode model.txt puzzle.cnf")
    variable_map = _read(cnf, read_map)
    verdict, model = _read(args.decode, partial(read_answer, bare=True))
    if verdict is False:
        raise Unsolvable("no solution, according to the solver")
    if not model:
        raise ParseError(f"{_name(args.decode)}: no model here; expected literals, as in 'v 1 -2 3 0'")
    solution = variable_map.solution(model)
    with open_output(args.output) as output:
        if output.is_terminal:
            from nonet.cli.output.terminal import grid

            output.show(grid(solution, puzzle=variable_map.puzzle))
        else:
            output.line(str(solution))
    return status.DONE


def _read(path: str, reader: Callable[[Iterable[str]], Content]) -> Content:
    source = sys.stdin.fileno() if path == "-" and sys.stdin else path
    with open(source, encoding="utf-8-sig", errors="replace", closefd=source == path) as lines:
        try:
            return reader(lines)
        except ParseError as error:
            raise ParseError(f"{_name(path)}: {error}") from None


def _name(path: str) -> str:
    return STANDARD_INPUT if path == "-" else path

"""`nonet encode`: a puzzle as DIMACS CNF, LP or MiniZinc, and a SAT solver's model as a grid."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TypeVar

from nonet.board import Board
from nonet.cli import options, status
from nonet.cli.input.arguments import STANDARD_INPUT, one_puzzle
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import note
from nonet.cli.output.names import refuse_other_formats
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.plugins import add_plugins
from nonet.cli.status import UsageError
from nonet.encodings import encode, encoding_names
from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.dimacs import dimacs, read_answer
from nonet.encodings.variable_map import map_lines, read_map
from nonet.errors import ParseError, Unsolvable
from nonet.solvers.plugins import load_plugins
from nonet.validator import clashes

Content = TypeVar("Content")

_MODELS = ("dimacs", "lp", "minizinc")
_LINES_AT_ONCE = 10_000
_LARGEST_SEARCHED_FOR_REPEATS = 9
"""Up to this size, `sat` reuses a solver that holds each clause of the full formula once."""

_EPILOG = """\
Comments at the top of the CNF hold the puzzle and say what each variable means.
--decode reads that map, and checks the grid against the puzzle before writing it.

examples:
  nonet encode puzzle.txt --encoding triad -o puzzle.cnf
  cadical puzzle.cnf > model.txt
  nonet encode --decode model.txt puzzle.cnf
  cadical puzzle.cnf | nonet encode --decode - puzzle.cnf
  nonet encode puzzle.txt --to lp -o puzzle.lp
  nonet encode puzzle.txt --to minizinc -o puzzle.mzn"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser, several=False, encoding_flag="--text-encoding")
    parser.add_argument(
        "--to",
        choices=_MODELS,
        default="dimacs",
        metavar="FORMAT",
        help="%(choices)s (default: %(default)s)",
    )
    parser.add_argument(
        "--encoding",
        dest="cnf_encoding",
        metavar="NAME",
        help=f"{', '.join(encoding_names())} (default: extended)",
    )
    parser.add_argument(
        "--amo",
        choices=list(SCHEMES),
        metavar="SCHEME",
        help="how to say at most one: %(choices)s (default: auto)",
    )
    parser.add_argument(
        "--full",
        action="store_true",
        help="keep a variable for every cell and digit, with the givens as constraints "
        "(default: only for what propagation leaves open)",
    )
    parser.add_argument(
        "--decode",
        metavar="MODEL",
        help="turn a solver's output (a file, or -) into a grid; PUZZLE is then the CNF file",
    )
    add_plugins(parser)
    parser.set_defaults(formats=_MODELS)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    if args.to != "dimacs" and (args.cnf_encoding or args.amo or args.decode):
        raise UsageError(f"--encoding, --amo and --decode are for DIMACS, and not for --to {args.to}")
    refuse_to_replace([*(args.puzzles or ["-"]), *filter(None, [args.decode]), *args.plugins], [args.output])
    load_plugins(args.plugins)
    if args.cnf_encoding not in (None, *encoding_names()):
        raise UsageError(f"unknown encoding {args.cnf_encoding!r}; choose from {', '.join(encoding_names())}")
    return _encode(args) if args.decode is None else _decode(args)


def _encode(args: argparse.Namespace) -> int:
    board = one_puzzle(args).board
    if board.unapplied:
        raise board.unapplied_error("a model cannot keep that")
    if clash := next(clashes(board), None):
        what = "CNF" if args.to == "dimacs" else "model"
        note(f"warning: the {what} is unsatisfiable, because of a clash: {clash}")
    texts = _as_dimacs(args, board, has_clash=bool(clash)) if args.to == "dimacs" else _as_model(args, board)
    with open_output(args.output) as output:
        for text in texts:
            output.write(text)
    return status.DONE


def _as_dimacs(args: argparse.Namespace, board: Board, *, has_clash: bool) -> Iterator[str]:
    encoding, amo = args.cnf_encoding or "extended", args.amo or "auto"
    formula = encode(board, encoding=encoding, amo=amo, reduced=not args.full, with_givens=True)
    if not (has_clash or formula.cell_variables):
        note("propagation alone settles this puzzle, so its CNF is trivial; --full keeps it all")
    yield f"c written by nonet encode --encoding {encoding} --amo {amo}{' --full' * args.full}\n"
    if args.full and board.size <= _LARGEST_SEARCHED_FOR_REPEATS:
        yield f"c {len(set(formula.clauses))} clauses are distinct; a reused sat solver loads no repeats\n"
    yield from _joined(map_lines(board, formula))
    yield from dimacs(formula)


def _as_model(args: argparse.Namespace, board: Board) -> Iterator[str]:
    from nonet.encodings.minizinc import minizinc_lines
    from nonet.formats.export.lp import lp_lines

    lines = lp_lines(board, full=args.full) if args.to == "lp" else minizinc_lines(board)
    return _joined(f"{line}\n" for line in lines)


def _joined(lines: Iterator[str]) -> Iterator[str]:
    return iter(lambda: "".join(islice(lines, _LINES_AT_ONCE)), "")


def _decode(args: argparse.Namespace) -> int:
    cnf, *others = args.puzzles or ["-"]
    if others or cnf == args.decode:
        raise UsageError("--decode takes a model and one CNF file, as in --decode model.txt puzzle.cnf")
    refuse_other_formats(args.output or "")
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

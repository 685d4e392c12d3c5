"""`nonet encode`: puzzles as DIMACS CNF, LP, OPB or MiniZinc, and a SAT solver's model as a grid."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from nonet.board import Board
from nonet.cli import options, status
from nonet.cli.answering.printer import Answered, Printer
from nonet.cli.answering.replies import Reply, failed
from nonet.cli.input.arguments import STANDARD_INPUT, Inputs, one_puzzle
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import note
from nonet.cli.output.names import refuse_other_formats
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.progress import Progress
from nonet.cli.plugins import add_plugins
from nonet.cli.status import UsageError
from nonet.encodings import encode, encoding_names
from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.dimacs import dimacs, read_answer
from nonet.encodings.registry import DEFAULT_SUMS, ENCODINGS, SUMS
from nonet.encodings.variable_map import map_lines, read_map
from nonet.errors import NonetError, ParseError, Unsolvable
from nonet.formats import Failure, Record
from nonet.formats.registry import BY_NAME
from nonet.formats.results import one_at_a_time
from nonet.messages import printable
from nonet.solvers.plugins import load_plugins
from nonet.validator import clashes

Content = TypeVar("Content")

_MODELS = ("dimacs", "lp", "opb", "minizinc")
_LINES_AT_ONCE = 10_000
_LARGEST_SEARCHED_FOR_REPEATS = 9
"""Up to this size, `sat` reuses a solver that holds each clause of the full formula once."""

_EPILOG = """\
Comments at the top of the CNF hold the puzzle and say what each variable means.
--decode reads that map, and checks the grid against the puzzle before writing it.
If -o names a folder, each puzzle gets a numbered file there.

examples:
  nonet encode puzzle.txt --encoding triad -o puzzle.cnf
  cadical puzzle.cnf > model.txt
  nonet encode --decode model.txt puzzle.cnf
  cadical puzzle.cnf | nonet encode --decode - puzzle.cnf
  nonet encode killers.jsonl --sums adder -o adder/
  nonet encode puzzle.txt -o puzzle.opb
  nonet encode puzzle.txt --to minizinc -o puzzle.mzn"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser, encoding_flag="--text-encoding")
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
        "--sums",
        metavar="NAME",
        help=f"how to state sums: {', '.join(SUMS.names())} (default: {DEFAULT_SUMS})",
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
    if args.to != "dimacs" and (args.cnf_encoding or args.amo or args.sums or args.decode):
        raise UsageError(f"--encoding, --amo, --sums and --decode are for DIMACS, and not for --to {args.to}")
    refuse_to_replace([*(args.puzzles or ["-"]), *filter(None, [args.decode]), *args.plugins], [args.output])
    load_plugins(args.plugins)
    for name, registry in (args.cnf_encoding, ENCODINGS), (args.sums, SUMS):
        if name not in (None, *registry.names()):
            raise UsageError(registry.unknown(name))
    if args.decode is not None:
        return _decode(args)
    if args.output and (args.output.endswith(("/", os.sep)) or os.path.isdir(args.output)):
        return _encode_each(args)
    if notice := _write(args, one_puzzle(args, "; for several, name a folder with -o").board, args.output):
        note(notice)
    return status.DONE


def _encode_each(args: argparse.Namespace) -> int:
    """Puzzle k goes into file k, and line k of the output names that file."""
    inputs, suffix = Inputs(args), BY_NAME[args.to].suffixes
    os.makedirs(args.output, exist_ok=True)
    if earlier := [name for name in os.listdir(args.output) if re.fullmatch(rf"[0-9]+\{suffix}", name)]:
        raise UsageError(
            f"{args.output} holds {min(earlier)} already, and two sets would mix; name another folder"
        )
    with open_output() as output, Progress("encoding", enabled=not inputs.are_being_typed) as progress:
        printer = Printer(output, as_json=False)
        for number, entry in enumerate(one_at_a_time(inputs.read(titles=True)), 1):
            if isinstance(entry, Failure):
                printer.add(Answered(failed(entry.error, entry.cause), entry.place))
            else:
                reply = _reply(args, entry, os.path.join(args.output, f"{number:05}{suffix}"))
                printer.add(Answered(reply, entry.place, entry.title, entry.warnings))
            progress.advance()
        printer.finish()
    return printer.status


def _reply(args: argparse.Namespace, record: Record, path: str) -> Reply:
    try:
        notice = _write(args, record.board, path)
    except NonetError as error:
        return failed(error)
    return Reply(
        "written", "\t".join(map(printable, (path, str(record.place), record.title or ""))), notice=notice
    )


def _write(args: argparse.Namespace, board: Board, path: str | None) -> str | None:
    """Write one model, and return what the user should know about it."""
    if board.unapplied:
        raise board.unapplied_error("a model cannot keep that")
    texts, notice = _as_dimacs(args, board) if args.to == "dimacs" else (_as_model(args, board), None)
    with open_output(path) as output:
        for text in texts:
            output.write(text)
    if clash := next(clashes(board), None):
        what = "CNF" if args.to == "dimacs" else "model"
        return f"warning: the {what} is unsatisfiable, because of a clash: {clash}"
    return notice


def _as_dimacs(args: argparse.Namespace, board: Board) -> tuple[Iterator[str], str | None]:
    encoding, amo, sums = args.cnf_encoding or "extended", args.amo or "auto", args.sums or DEFAULT_SUMS
    formula = encode(board, encoding=encoding, amo=amo, sums=sums, reduced=not args.full, with_givens=True)
    flags = f"--encoding {encoding} --amo {amo}{f' --sums {sums}' * bool(args.sums)}{' --full' * args.full}"
    head = f"c written by nonet encode {flags}\n"
    if args.full and board.size <= _LARGEST_SEARCHED_FOR_REPEATS:
        head += f"c {len(set(formula.clauses))} clauses are distinct; a reused sat solver loads no repeats\n"
    notice = "propagation alone settles this puzzle, so its CNF is trivial; --full keeps it all"
    texts = chain([head], _joined(map_lines(board, formula)), dimacs(formula))
    return texts, None if formula.cell_variables else notice


def _as_model(args: argparse.Namespace, board: Board) -> Iterator[str]:
    from nonet.encodings.minizinc import minizinc_lines
    from nonet.formats.export.linear import lp_lines, opb_lines

    if args.to == "minizinc":
        lines = minizinc_lines(board)
    else:
        lines = (lp_lines if args.to == "lp" else opb_lines)(board, full=args.full)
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

"""`nonet verify`: check a certificate, with no solver."""

from __future__ import annotations

import argparse
import sys
from contextlib import nullcontext
from typing import Any

from nonet.certificates.certificate import Certificate, from_json
from nonet.certificates.checking import check, check_subject
from nonet.cli import options, status
from nonet.cli.input.arguments import STANDARD_INPUT, one_puzzle
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import plural
from nonet.cli.output.names import refuse_other_formats
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.errors import InvalidCertificate, ParseError
from nonet.messages import printable

_EPILOG = """\
Without --puzzle, the certificate is checked against the puzzle that it holds.
The exit status is 0 if it is verified, 1 if it is rejected, and 2 if it cannot
be read.

examples:
  nonet verify puzzle.cert --puzzle puzzle.txt
  nonet verify puzzle.cert --cnf puzzle.cnf --drat puzzle.drat"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    parser.add_argument(
        "certificate", nargs="?", default="-", metavar="FILE", help="a certificate, or - for standard input"
    )
    parser.add_argument("--puzzle", help="reject a certificate for any puzzle but this puzzle, link or file")
    options.add_reading(parser)
    options.add_timeout(parser)
    options.add_json(parser)
    add_exports(parser)


def add_exports(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for another checker, such as drat-trim")
    group.add_argument("--cnf", metavar="FILE", help="also write the formula, as DIMACS")
    group.add_argument("--drat", metavar="FILE", help="also write the proof")


def check_exports(args: argparse.Namespace, sources: list[str], *targets: str | None) -> None:
    refuse_to_replace(sources, [*targets, args.cnf, args.drat])
    refuse_other_formats(args.cnf or "", "dimacs")
    refuse_other_formats(args.drat or "")


def export(certificate: Certificate, args: argparse.Namespace) -> None:
    for path, text in ((args.cnf, certificate.to_cnf), (args.drat, lambda: certificate.proof)):
        if path is not None:
            with open_output(path) as output:
                output.write(text())


def run(args: argparse.Namespace) -> int:
    if args.certificate == args.puzzle == "-":
        raise UsageError("standard input can be read only once")
    args.puzzles = [] if args.puzzle is None else [args.puzzle]
    check_exports(args, [args.certificate, *args.puzzles])
    puzzle = one_puzzle(args).board if args.puzzles else None
    certificate = _read(args.certificate)
    try:
        with Progress("checking"):
            if puzzle is not None:
                check_subject(certificate, puzzle)
            export(certificate, args)  # Now, since a long proof is the reason to want another checker.
            check(certificate, Deadline(args.timeout))
    except InvalidCertificate as error:
        line, fields = f"rejected: {error}", {"status": "rejected", "error": str(error)}
    else:
        line, fields = _verified(certificate)
    with open_output() as output:
        if args.json:
            output.json(fields)
        else:
            output.line(printable(line))
    return status.DONE if fields["status"] == "verified" else status.REFUTED


def _read(path: str) -> Certificate:
    if path == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("name a certificate file, or pipe one in")
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        try:
            return from_json(file.read())
        except ParseError as error:
            raise ParseError(f"{STANDARD_INPUT if path == '-' else path}: {error}") from None


def _verified(certificate: Certificate) -> tuple[str, dict[str, Any]]:
    puzzle, solution = certificate.puzzle, certificate.solution
    rules = f" with {plural(len(puzzle.rules), 'extra rule')}" if puzzle.rules else ""
    return f"verified: {puzzle}{rules} has {certificate}", {
        "status": "verified",
        "claim": "unsolvable" if solution is None else "unique",
        "puzzle": str(puzzle),
        "rules": [*map(str, puzzle.rules)],
        "solution": solution and str(solution),
    }

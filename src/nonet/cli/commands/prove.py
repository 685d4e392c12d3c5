"""`nonet prove`: a certificate that a puzzle has no solution, or exactly one."""

from __future__ import annotations

import argparse

from nonet.api.certificates import prove
from nonet.cli import options, status
from nonet.cli.commands.verify import add_exports, check_exports, export
from nonet.cli.input.arguments import one_puzzle
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import note
from nonet.cli.output.progress import Progress

_EPILOG = """\
The exit status is 0 if a certificate was written, whichever claim it makes, and
1 if the puzzle has several solutions.

examples:
  nonet prove puzzle.txt -o puzzle.cert
  nonet verify puzzle.cert --puzzle puzzle.txt"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser, several=False)
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_output(parser, "json")
    add_exports(parser)


def run(args: argparse.Namespace) -> int:
    check_exports(args, args.puzzles, args.output)
    with open_output(args.output) as output:
        board = one_puzzle(args).board
        with Progress("proving"):
            certificate = prove(board, backend=args.backend, timeout=args.timeout)
        output.write(certificate.to_json())
    export(certificate, args)
    note(f"proved: {certificate}")
    return status.DONE

"""The `nonet` command.

Only the command that was asked for is imported, so it pays for no other command's libraries.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from nonet import __version__
from nonet.cli import status
from nonet.cli.options import Parser
from nonet.cli.output.files import finish_standard_output
from nonet.cli.output.messages import describe, note
from nonet.errors import NonetError
from nonet.limits import is_out_of_memory

__all__ = ["main"]

COMMANDS = {
    "solve": "solve puzzles",
    "check": "find clashes, or judge answers, without solving",
    "count": "count solutions",
    "backends": "list the backends, and why any is missing",
    "convert": "write puzzles in another format",
    "describe": "tell a puzzle's rules, or all of it, in words",
    "explain": "show why a puzzle has no solution, or several",
    "candidates": "list the digits that each cell takes in some solution",
    "hint": "name a player's mistakes, or give the next step",
    "steps": "solve step by step, as a person would",
    "suggest": "find the clues that would make a draft unique",
    "minimize": "remove the givens and rules that a puzzle does not need",
    "canonical": "write the form that all shuffled copies of a puzzle share",
    "dedupe": "drop the puzzles that are shuffled copies of others",
    "rate": "say how hard puzzles are for a person",
    "generate": "make new puzzles",
    "book": "make a printable book of new puzzles, or of your own",
    "render": "draw puzzles as SVG or PDF",
    "encode": "write puzzles as CNF, LP, OPB or MiniZinc, or decode a model",
    "prove": "write a certificate of no solution, or of exactly one",
    "verify": "check a certificate",
    "web": "open a local page to play and set on",
    "compare": "time backends against each other",
}

_EPILOG = """\
examples:
  nonet solve 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79
  nonet solve puzzles.txt -o answers.txt
  nonet solve --help

exit status (the highest of a batch):
  0    done
  1    a clash, no solution, or several under --unique
  2    unreadable input, or wrong usage
  3    out of time, or a backend failed
  130  Ctrl-C"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. Whatever goes wrong becomes one line on standard error and an exit status."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
            code = _run(sys.argv[1:] if argv is None else list(argv))
        finish_standard_output()
        return code
    except BrokenPipeError:
        code = status.DONE
    except KeyboardInterrupt:
        note("interrupted")
        code = status.INTERRUPTED
    except (NonetError, OSError, MemoryError) as error:
        note(describe(error))
        code = status.of(error)
    except Exception as error:  # Left to Python it would exit with 1, which scripts take for "no solution".
        if is_out_of_memory(error):
            note("out of memory, or of threads" if isinstance(error, RuntimeError) else "out of memory")
        else:
            sys.excepthook(*sys.exc_info())
        code = status.GAVE_UP
    finish_standard_output(quietly=True)
    return code


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    try:
        if not arguments or arguments[0] not in COMMANDS:
            _without_a_command(arguments)
        name = arguments[0]
        command = import_module(f"nonet.cli.commands.{name}")
        parser = Parser(f"nonet {name}", f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
        command.configure(parser)
        code: int = command.run(parser.read(arguments[1:]))
    except SystemExit as stop:  # How argparse ends, after --help or a mistake.
        if not isinstance(stop.code, int):
            raise
        return stop.code
    return code


def _without_a_command(arguments: list[str]) -> NoReturn:
    """Answer --help or --version, or say what is wrong."""
    listed = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = Parser("nonet", f"Solve, validate and explain Sudoku.\n\ncommands:\n{listed}")
    parser.usage = "nonet COMMAND [options] [PUZZLE ...]"
    parser.epilog = _EPILOG
    parser.add_argument("--version", action="version", version=f"nonet {__version__}")
    if not arguments:
        parser.print_help(sys.stderr)
        parser.exit(status.BAD_INPUT)
    parser.parse_known_args(arguments[:1])
    if arguments[0].startswith("-"):
        parser.error(f"the command comes first, before {arguments[0]}")

    from difflib import get_close_matches

    close = get_close_matches(arguments[0], COMMANDS, n=1)
    advice = f"did you mean {close[0]}?" if close else "to solve a puzzle, use: nonet solve PUZZLE"
    parser.error(f"unknown command {arguments[0]!r}; {advice}")

"""The argument parser, and the flags that several commands share."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any, NoReturn, Protocol

from nonet.cli import status
from nonet.cli.output.messages import note
from nonet.cli.output.names import choose_format
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.registry import READABLE, WRITABLE
from nonet.layout import MAX_SIZE, Box
from nonet.layout_specs import layout_from

_DASHED_PUZZLE = r"(?s)(?!-[a-z].{,78}$|--[a-z][a-z-]{1,30}(=|$))-.{15}"
_MARK = "\0"
"""No real argument can hold this."""


class Flags(Protocol):
    """A parser, or a group of its flags."""

    def add_argument(self, *names: str, **options: Any) -> argparse.Action: ...

    def set_defaults(self, **values: Any) -> None: ...


class Parser(argparse.ArgumentParser):
    """A parser whose description and epilog keep their layout, and whose complaints take one line."""

    def __init__(self, prog: str, description: str) -> None:
        # No abbreviations: one that works today would break when a flag is added.
        super().__init__(prog, description=description, formatter_class=_Formatter, allow_abbrev=False)

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Parse the arguments, with flags before, after or between the puzzles."""
        # A puzzle whose blanks are dashes would pass for a flag, so it is parsed behind a mark.
        marked = [_MARK + text if re.match(_DASHED_PUZZLE, text) else text for text in arguments]
        args, left_over = self.parse_known_args(marked)
        args = self.parse_intermixed_args(marked) if left_over else args
        args = argparse.Namespace(**{name: _unmarked(value) for name, value in vars(args).items()})
        if getattr(args, "cores", None) and getattr(args, "scheduler", None) is not None:
            self.error("--cores uses local cores and --scheduler a cluster's; choose one")
        if getattr(args, "output", None):
            choose_format(args, [text.partition("=")[0] for text in arguments])
        return args

    def error(self, message: str) -> NoReturn:
        note(f"{message.replace(_MARK, '')} (see {self.prog} --help)")
        self.exit(status.BAD_INPUT)


def _unmarked(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_unmarked, value)]
    return value.removeprefix(_MARK) if isinstance(value, str) else value


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Left to find the width itself, argparse imports shutil and three compression libraries.
        try:
            columns = os.get_terminal_size().columns or 80
        except OSError:
            columns = 80
        super().__init__(prog, width=min(columns, 100) - 2)


def add_puzzles(
    parser: argparse.ArgumentParser, *, several: bool = True, encoding_flag: str = "--encoding"
) -> None:
    """PUZZLE arguments and the flags that settle how to read them, for the functions of `inputs`."""
    parser.add_argument(
        "puzzles",
        nargs="*",
        metavar="PUZZLE",
        help=f"a puzzle, a link, a file{' of puzzles' if several else ''}, "
        "or - for standard input (the default)",
    )
    add_reading(parser, encoding_flag)


def add_reading(parser: argparse.ArgumentParser, encoding_flag: str = "--encoding") -> None:
    """--applied-only, --format, --box, --layout, --alphabet and --encoding."""
    add_applied_only(parser)
    group = parser.add_argument_group("reading (needed only when the input is ambiguous)")
    group.add_argument(
        "--format", choices=READABLE, metavar="NAME", help=f"read only this format: {', '.join(READABLE)}"
    )
    group.add_argument("--box", type=box, metavar="RxC", help="the rows and columns of a box, as in 2x3")
    group.add_argument(
        "--layout",
        type=layout,
        metavar="SHAPE",
        help="a name such as samurai, corners as in r1c1+r7c7, or a size as in 6x8:digits=0-7",
    )
    group.add_argument(
        "--alphabet", type=alphabet, metavar="SYMBOLS", help="the symbols for the digits, as in 0-F or 1-G"
    )
    group.add_argument(
        encoding_flag, dest="encoding", metavar="NAME", help="a text file's encoding, as in cp1252"
    )


def add_applied_only(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--applied-only",
        action="store_true",
        help="leave out prose, drawings and whatever else may be a rule that nonet cannot apply",
    )


def add_backend(parser: argparse.ArgumentParser) -> None:
    """--backend, for `config.choose_backend`."""
    parser.add_argument(
        "-b",
        "--backend",
        metavar="SPEC",
        help="NAME[:key=value,...], as in sat:solver=glucose4 "
        "(default: NONET_BACKEND, else a config file, else auto)",
    )


def add_timeout(parser: argparse.ArgumentParser) -> None:
    """--timeout, for `Deadline`."""
    parser.add_argument(
        "--timeout", type=seconds, metavar="SECONDS", help="give up on a puzzle after this long"
    )


def add_threads(parser: argparse.ArgumentParser, what: str = "a list of plain 9x9 lines") -> None:
    """--threads, for `batch.solve_grids` and `searching_on`."""
    parser.add_argument(
        "--threads",
        type=at_least(1),
        metavar="N",
        help=f"threads for {what} (default: one a core)",
    )


def add_workers(parser: Flags) -> None:
    """--cores and --scheduler, for `answer_each` or `ordered_map`."""
    parser.add_argument("--cores", type=at_least(1), metavar="N", help="use so many cores (default: all)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use the Dask cluster at this address instead")


def add_to(parser: Flags, *, default: str | None = None) -> None:
    """--to."""
    parser.set_defaults(formats=WRITABLE)
    parser.add_argument(
        "--to",
        choices=WRITABLE,
        default=default,
        metavar="FORMAT",
        help=f"write {', '.join(WRITABLE[:-1])} or {WRITABLE[-1]}"
        + (f" (default: {default})" if default else ""),
    )


def add_symmetry(parser: Flags) -> None:
    """--symmetry."""
    from nonet.generation.symmetry import SYMMETRIES

    parser.add_argument(
        "--symmetry",
        choices=SYMMETRIES,
        metavar="NAME",
        help=f"the symmetry of the pattern of givens: {', '.join(SYMMETRIES)}",
    )


def add_json(parser: Flags) -> None:
    """--json."""
    parser.add_argument("--json", action="store_true", help="write JSON Lines, one object a puzzle")


def add_output(parser: argparse.ArgumentParser, *writes: str, required: bool = False) -> None:
    """-o, for `output.open_output`. The command goes by the name itself for the formats that it `writes`."""
    parser.set_defaults(writes=writes)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        required=required,
        help="write to this file, in the format that its name implies; it is replaced when the run completes",
    )


def box(text: str) -> Box:
    """The type of a flag such as `--box 2x3`."""
    shape = re.fullmatch(r"\s*(\d{1,3})\s*[xX×,]\s*(\d{1,3})\s*", text)
    if not shape or not 1 <= int(shape[1]) * int(shape[2]) <= MAX_SIZE:
        raise argparse.ArgumentTypeError(
            f"expected rows and columns such as 2x3, with at most {MAX_SIZE} cells, not {text!r}"
        )
    return int(shape[1]), int(shape[2])


def layout(text: str) -> str:
    """The type of `--layout`."""
    try:
        layout_from(text)
    except ParseError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def alphabet(text: str) -> str:
    """The type of `--alphabet`, which would otherwise be refused once for every puzzle."""
    try:
        alphabets.symbols_of(text)
    except ParseError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def seconds(text: str) -> float:
    """The type of a flag that takes a length of time."""
    try:
        if isfinite(value := float(text)) and value >= 0:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds, zero or more, not {text!r}")


def at_least(lowest: int) -> Callable[[str], int]:
    """The type of a flag that takes a whole number."""

    def whole_number(text: str) -> int:
        try:
            if (value := int(text)) >= lowest:
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected a whole number, {lowest} or more, not {text!r}")

    return whole_number

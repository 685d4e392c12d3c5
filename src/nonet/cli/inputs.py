"""From PUZZLE arguments to puzzles. An argument is a puzzle, a link, a file, or `-` for standard input."""

from __future__ import annotations

import argparse
import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from nonet import formats
from nonet.cli.messages import note
from nonet.cli.output import is_same_file
from nonet.cli.progress import is_terminal
from nonet.cli.status import UsageError
from nonet.errors import ParseError
from nonet.formats import Block, Failure, Place, Record

Entry = Record | Failure | Block

STANDARD_INPUT = "standard input"
_SAMPLE_BYTES = 2**18
_PACKED = (b"\x1f\x8b", b"PK")


class Inputs:
    """Everything that the arguments hold, read lazily and in order.

    A misspelt file name is found here, at the start, and not after an hour on the files before it.
    """

    def __init__(self, args: argparse.Namespace, arguments: Sequence[str] | None = None) -> None:
        self._arguments = list(arguments or args.puzzles or ["-"])
        self._options: dict[str, Any] = {"box": args.box, "format": args.format, "alphabet": args.alphabet}
        self._files = [argument for argument in self._arguments if self._is_file(argument)]
        self._lines: dict[str, int | None] | None = None
        self.uses_standard_input = "-" in self._arguments
        if self._arguments.count("-") > 1:
            raise UsageError("standard input can be read only once")
        if self.include(1):
            raise UsageError("the output goes to the file being read; use -o to replace that file")

    def __iter__(self) -> Iterator[Entry]:
        for number, argument in enumerate(self._arguments, 1):
            if argument == "-":
                yield from self._standard_input()
            elif argument in self._files:
                yield from formats.records(argument, blocks=True, **self._options)
            else:
                name = f"argument {number}" if len(self._arguments) > 1 else ""
                yield from formats.records_in_text(argument, name=name, **self._options)

    @property
    def are_being_typed(self) -> bool:
        """Whether a person types the puzzles while the command runs."""
        return self.uses_standard_input and is_terminal(sys.stdin)

    def include(self, file: str | int) -> bool:
        """Whether this path or descriptor is one of the files being read."""
        read: list[str | int] = [*self._files, 0] if self.uses_standard_input else [*self._files]
        return any(is_same_file(file, source) for source in read)

    def fraction_through(self, place: Place, puzzles: int) -> float | None:
        """Roughly how much of the input is behind after these puzzles at this place, if that can be known."""
        if self._lines is None:
            self._lines = {file: _estimated_lines(file) for file in self._files}
        lengths = [length for length in self._lines.values() if length]
        if len(lengths) < len(self._arguments):
            return None
        before = sum(lengths[: self._files.index(place.file)]) if place.file in self._files else 0
        return min((before + place.line - 1 + puzzles) / sum(lengths), 0.99)

    def _standard_input(self) -> Iterator[Entry]:
        if sys.stdin is None:
            raise OSError(errno.EBADF, "not open", STANDARD_INPUT)
        if self.are_being_typed:
            note("type or paste puzzles, then Ctrl-D")
        return formats.records(sys.stdin.buffer, name=STANDARD_INPUT, blocks=True, **self._options)

    def _is_file(self, argument: str) -> bool:
        if argument == "-":
            return False
        try:
            mode = os.stat(argument).st_mode
        except OSError:
            if _resembles_a_puzzle(argument) or self._reads_as_a_puzzle(argument):
                return False
            raise
        if stat.S_ISDIR(mode):
            raise OSError(errno.EISDIR, "is a folder; name the files in it", argument)
        if not os.access(argument, os.R_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), argument)
        return True

    def _reads_as_a_puzzle(self, text: str) -> bool:
        try:
            first = next(iter(formats.records_in_text(text, **self._options)), None)
        except ParseError:
            return False
        return isinstance(first, Record | Block)


def one_at_a_time(entries: Iterable[Entry]) -> Iterator[Record | Failure]:
    """The same puzzles, with every Block taken apart."""
    for entry in entries:
        if isinstance(entry, Block):
            yield from entry.records()
        else:
            yield entry


def part_of(block: Block, start: int, stop: int) -> Block:
    """The puzzles of a Block from one offset up to another."""
    grids = slice(81 * start, 81 * stop)
    place = block.place._replace(line=block.place.line + start)
    return Block(block.cells[grids], place, block.answers and block.answers[grids])


def all_puzzles(args: argparse.Namespace) -> Iterator[Record]:
    """Each puzzle, for a command that cannot go on past an unreadable one."""
    for entry in one_at_a_time(Inputs(args)):
        if isinstance(entry, Failure):
            raise entry.error
        for warning in entry.warnings:
            note(located(entry.place, f"warning: {warning}"))
        yield entry


def one_puzzle(args: argparse.Namespace) -> Record:
    """The puzzle, for a command that takes just one."""
    found = list(islice(all_puzzles(args), 2))
    if not found:
        raise ParseError("no puzzle found")
    if len(found) > 1:
        raise UsageError(located(found[1].place, "a second puzzle, but this command takes only one"))
    return found[0]


def located(place: Place, message: str) -> str:
    """A message about a puzzle, after its place. The only puzzle on a command line needs none."""
    return message if place == Place() else f"{place}: {message}"


def _resembles_a_puzzle(text: str) -> bool:
    """Whether text that names no file should get a reader's complaint, and not `no such file`."""
    if not text.strip() or len(text) > 255 or re.search(r"\n|://|^\s*[\[{]|^fpuzzles.{20}", text):
        return True
    if len(text) < 81 and re.search(r"\.[a-z][a-z0-9]+$|/\D", text, re.IGNORECASE):
        return False
    return 2 * len(re.findall(r"[^a-wyz/]", text)) > len(text) > 8


def _estimated_lines(path: str) -> int | None:
    """The lines in a file, judged by its start. Reading a pipe would use it up, so that has no estimate."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if not sample or sample.startswith(_PACKED):
        return None
    return max(1, sample.count(b"\n") * os.path.getsize(path) // len(sample))

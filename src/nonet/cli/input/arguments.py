"""From PUZZLE arguments to puzzles. An argument is a puzzle, a link, a file, or `-` for standard input."""

from __future__ import annotations

import argparse
import errno
import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, BinaryIO

from nonet.api.reading import picture_entries
from nonet.cli.output.files import is_same_file
from nonet.cli.output.messages import note
from nonet.cli.output.progress import is_terminal
from nonet.cli.status import UsageError
from nonet.errors import ParseError
from nonet.formats import Failure, Place, Record
from nonet.formats.options import Options
from nonet.formats.reading import applied, file_entries, reading_options, text_entries
from nonet.formats.registry import GRID_HINTS
from nonet.formats.results import Entry, located, one_at_a_time

STANDARD_INPUT = "standard input"
_SAMPLE_BYTES = 2**18
_PACKED = (b"\x1f\x8b", b"PK", b"\x93NUMPY", b"PAR1")


class Inputs:
    """Everything that the arguments hold, read lazily and in order.

    A misspelt file name is found here, at the start, and not after an hour on the files before it.
    """

    def __init__(
        self, args: argparse.Namespace, arguments: Sequence[str] | None = None, **options: Any
    ) -> None:
        self._arguments = _with_patterns_expanded(_with_rows_joined(list(arguments or args.puzzles or ["-"])))
        exporting = getattr(args, "to", None) not in (None, *GRID_HINTS)
        own: dict[str, Any] = {"timeout": getattr(args, "timeout", None), "exporting": exporting}
        self.options = options_in(args)._replace(**own | options)
        self._encoding, self._is_applied_only = args.encoding, getattr(args, "applied_only", False)
        self._files = dict.fromkeys(filter(self._is_file, self._arguments))
        self.uses_standard_input = "-" in self._arguments
        if self._arguments.count("-") > 1:
            raise UsageError("standard input can be read only once")
        if self.include(1):
            raise UsageError("the output goes to the file being read; use -o to replace that file")

    def read(self, *, titles: bool) -> Iterator[Entry]:
        """The entries. A list whose lines have labels is read much faster without its `titles`."""
        entries: Iterator[Any] = self._entries(titles)
        return map(applied, entries) if self._is_applied_only else entries

    def _entries(self, titles: bool) -> Iterator[object]:
        for number, argument in enumerate(self._arguments, 1):
            if argument == "-" or argument in self._files:
                source, name = (
                    (self._standard_input(), STANDARD_INPUT) if argument == "-" else (argument, argument)
                )
                yield from file_entries(
                    source, name, self._encoding, self.options, picture_entries, blocks=True, titles=titles
                )
            else:
                yield from self._typed(argument, f"argument {number}" if len(self._arguments) > 1 else "")

    def holds_only_grids(self, path: str) -> bool:
        """Whether this file has no titles, comments, other columns or rules."""
        from nonet.formats.copying import holds_only_grids
        from nonet.formats.source.chunks import chunks_of

        with open(path, "rb") as file:
            entries: Any = file_entries(path, None, self._encoding, self.options, blocks=True)
            return holds_only_grids(chunks_of(file, path), entries)

    @property
    def are_being_typed(self) -> bool:
        """Whether a person types the puzzles while the command runs."""
        return self.uses_standard_input and is_terminal(sys.stdin)

    def include(self, file: str | int) -> bool:
        """Whether this path or descriptor is one of the files being read."""
        read: list[str | int] = [*self._files, 0] if self.uses_standard_input else [*self._files]
        return any(is_same_file(file, source) for source in read)

    def fraction_through(self, place: Place, more_lines: int) -> float | None:
        """Roughly how much of the input is behind so many lines after this place, if that can be known."""
        lines_before, lines = self._extent
        if place.file not in lines_before:
            return None
        return min((lines_before[place.file] + place.line - 1 + more_lines) / lines, 0.99)

    @cached_property
    def _extent(self) -> tuple[dict[str, int], int]:
        """The estimated lines before each file, and in all."""
        lengths = [_estimated_lines(argument) for argument in self._arguments]
        if not all(lengths):
            return {}, 0
        return dict(zip(self._arguments, accumulate(lengths, initial=0), strict=False)), sum(lengths)

    def _typed(self, text: str, name: str) -> Iterator[object]:
        try:
            yield from text_entries(text, name, self.options)
        except ParseError as error:  # What would stop the reading of a file fails just this argument.
            yield Failure(error, Place(name))

    def _standard_input(self) -> BinaryIO:
        if sys.stdin is None:
            raise OSError(errno.EBADF, "not open", STANDARD_INPUT)
        if self.are_being_typed:
            note(f"type or paste puzzles, then {'Ctrl-Z and Enter' if sys.platform == 'win32' else 'Ctrl-D'}")
        # Kept alive, since Python aborts if its exit closes this while a thread still waits for more input.
        self._text_input = sys.stdin
        return sys.stdin.buffer

    def _is_file(self, argument: str) -> bool:
        if argument == "-":
            return False
        try:
            mode = os.stat(argument).st_mode
        except OSError:
            if _resembles_a_puzzle(argument) or not isinstance(next(self._typed(argument, "")), Failure):
                return False
            raise
        if stat.S_ISDIR(mode):
            raise OSError(errno.EISDIR, "is a folder; name the files in it", argument)
        if not os.access(argument, os.R_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), argument)
        return True


def options_in(args: argparse.Namespace) -> Options:
    """What the flags of `options.add_reading` say."""
    return reading_options(args.box, args.format, args.alphabet, getattr(args, "layout", None))


def all_puzzles(args: argparse.Namespace) -> Iterator[Record]:
    """Each puzzle, for a command that cannot go on past an unreadable one."""
    for entry in one_at_a_time(Inputs(args).read(titles=True)):
        if isinstance(entry, Failure):
            raise entry.error
        for warning in entry.warnings:
            note(located(entry.place, f"warning: {warning}"))
        yield entry


def one_puzzle(args: argparse.Namespace, advice: str = "") -> Record:
    """The puzzle, for a command that takes just one."""
    found = list(islice(all_puzzles(args), 2))
    if not found:
        raise ParseError("no puzzle found")
    if len(found) > 1:
        raise UsageError(located(found[1].place, f"a second puzzle, but this command takes only one{advice}"))
    return found[0]


def _with_rows_joined(arguments: list[str]) -> list[str]:
    """Nine arguments of nine cells are the rows of one puzzle. Sixteen of sixteen are 4x4 puzzles.

    They are joined as a list, in which a mistyped row gets a complaint and is never taken for a title.
    """
    rows = sum(
        re.fullmatch(r"[^a-wyzA-WYZ/]{4,15}|[\d.A-F]{10,15}|(?:[^\s,][ ,]+){6,11}[^\s,]", argument)
        is not None
        for argument in arguments
    )
    if len(arguments) < 4 or 2 * rows <= len(arguments) or any(map(os.path.exists, arguments)):
        return arguments
    import json

    return [json.dumps(arguments)]


def _with_patterns_expanded(arguments: list[str]) -> list[str]:
    """The shells of Windows leave `*.txt` to the program."""
    expanded = []
    for argument in arguments:
        files = []
        # Stars and question marks are blanks too, and a puzzle of them would match any file.
        is_cells = re.fullmatch(r"[^a-wyz]{16,}", argument) and _resembles_a_puzzle(argument)
        if (
            re.search(r"[*?]", argument)
            and not is_cells
            and len(argument) < 256
            and not os.path.exists(argument)
        ):
            from glob import glob

            files = sorted(glob(argument.replace("[", "[[]")))
        expanded += files or [argument]
    return expanded


def _resembles_a_puzzle(text: str) -> bool:
    """Whether text that names no file should get a reader's complaint, and not `no such file`."""
    if not text.strip() or len(text) > 255 or re.search(r"\n|://|^\s*[\[{]|^fpuzzles.{20}|\dE\+\d+$", text):
        return True  # Several lines, a link, a list, or a spreadsheet's rounded number.
    if re.match(r"SCv\d|\d+(?:x\d+|j)\w*[:#]\w|(?:www\.)?[a-z.-]+\.[a-z]{2,4}/[^?]*\?", text):
        return True  # A Solo game ID, or a link without its scheme.
    if re.search(r"\.(?!x+$)[a-z][a-z0-9]+$|^(\.\.?|~|[a-z]:)?[/\\]|\*\.\*$", text, re.IGNORECASE):
        return False  # It ends or starts as a path does.
    # Lower-case letters are rare among cells, but for the blank x.
    return 2 * len(re.findall(r"[^a-wyz/]", text)) > len(text) > 8


def _estimated_lines(path: str) -> int:
    """The lines in a file, judged by its start. 0 if that says nothing, or if looking would use it up."""
    if not os.path.isfile(path):
        return 0
    with open(path, "rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if not sample or sample.startswith(_PACKED):
        return 0
    return max(1, sample.count(b"\n") * os.path.getsize(path) // len(sample))

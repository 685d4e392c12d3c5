"""Writing an input again without some of its puzzles, as nearly untouched as its format allows."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, Protocol

import numpy as np

from nonet import formats
from nonet.cli.commands.minimize import puzzle_text
from nonet.cli.input.arguments import STANDARD_INPUT
from nonet.cli.output.files import Output
from nonet.cli.output.messages import note
from nonet.cli.output.names import suffix_of
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.streams import as_file
from nonet.cli.status import UsageError
from nonet.formats import Block, Failure, Record
from nonet.formats.arrays import SUFFIXES, array_kind
from nonet.formats.arrays.reading import read_arrays, read_table
from nonet.formats.arrays.table import open_table
from nonet.formats.cells import Options
from nonet.formats.files.chunks import chunks_of, peek
from nonet.formats.files.copying import LineCopier
from nonet.formats.results import Entry, puzzle_count
from nonet.native.packed import format_lines, split_grids


class Copy(Protocol):
    def entries(self, path: str) -> Iterator[Entry]:
        """The entries of one input. Each but a Failure goes to `write` before the next is asked for."""

    def write(self, entry: Record | Block, dropped: Sequence[int]) -> None:
        """Pass on all but the puzzles at these offsets."""


def copy_to(output: Output, args: argparse.Namespace, paths: Sequence[str]) -> Copy:
    if suffix_of(args.output or "") not in SUFFIXES:
        return _TextCopy(args, output)
    if len(paths) > 1 or args.to:
        raise UsageError(f"{args.output} can be written only from one file of its kind, and without --to")
    return _TableCopy(args, output)


class _TableCopy:
    """The rows to keep are noted in one pass, and copied in a second."""

    def __init__(self, args: argparse.Namespace, output: Output) -> None:
        self._args, self._output = args, output
        self._keep = bytearray()

    def entries(self, path: str) -> Iterator[Entry]:
        args = self._args
        with _opened(path) as (file, name, head, chunks):
            if array_kind(head) != suffix_of(args.output):
                raise UsageError(f"{name} is no {suffix_of(args.output)} file, and rows keep their format")
            with open_table(file, head, chunks, name) as table:
                for entry in read_table(table, name, _options(args), blocks=True):
                    self._keep += b"\1" * puzzle_count(entry)
                    yield entry
                table.copy(np.frombuffer(self._keep, np.bool_), as_file(self._output))

    def write(self, entry: Record | Block, dropped: Sequence[int]) -> None:
        for offset in dropped:
            self._keep[entry.place.line - 1 + offset] = 0


class _TextCopy:
    """A list with a puzzle on each line is copied. The puzzles of any other file are written anew."""

    def __init__(self, args: argparse.Namespace, output: Output) -> None:
        self._args, self._output = args, output
        self._copier: LineCopier | None = None
        self._heading = b""
        self._is_mid_line = False

    def entries(self, path: str) -> Iterator[Entry]:
        args = self._args
        if self._is_mid_line:
            self._put(b"\n")
        with _opened(path) as (file, name, head, chunks):
            if array_kind(head):
                self._write_anew(path, name)
                yield from read_arrays(file, head, chunks, name, _options(args), blocks=True)
                return
            options: dict[str, Any] = {"box": args.box, "format": args.format, "alphabet": args.alphabet}
            read = partial(formats.records, name=name, blocks=True, layout=args.layout, **options)
            copier = LineCopier(chunks, read, args.encoding, may_copy=not args.to)
            self._copier, has_begun = None, False
            for entry in copier.entries():
                if not has_begun and not isinstance(entry, Failure):
                    self._begin(copier, entry, path, name)
                    has_begun = True
                yield entry
            if self._copier:
                self._put(copier.rest())
            elif not has_begun:
                raise UsageError(f"no puzzle in {name} could be read")

    def write(self, entry: Record | Block, dropped: Sequence[int]) -> None:
        if self._copier:
            return self._put(self._copier.take(entry, dropped))
        left_out, to = set(dropped), self._args.to
        if isinstance(entry, Block) and to in (None, "line"):
            grids = (grid for offset, grid in enumerate(split_grids(entry.cells)) if offset not in left_out)
            return self._put(format_lines(b"".join(grids)))
        records = entry.records() if isinstance(entry, Block) else [entry]
        kept = (record for offset, record in enumerate(records) if offset not in left_out)
        return self._put("".join(f"{puzzle_text(record.board, to)}\n" for record in kept).encode())

    def _begin(self, copier: LineCopier, first: Record | Block, path: str, name: str) -> None:
        if copier.can_take(first):
            self._copier = copier
            if copier.heading != self._heading:  # Parts of one table need their header once.
                self._put(copier.heading)
            self._heading = copier.heading
        else:
            self._write_anew(path, name)

    def _write_anew(self, path: str, name: str) -> None:
        self._copier = None
        refuse_to_replace([path], [self._args.output])
        if not self._args.to:
            note(f"{name} is no list with a line for each puzzle, so only its puzzles are written")

    def _put(self, text: bytes) -> None:
        if text:
            self._output.write(text)
            self._is_mid_line = not text.endswith((b"\n", b"\r"))


def _options(args: argparse.Namespace) -> Options:
    return Options(args.box, alphabet=args.alphabet, layout=args.layout)


@contextmanager
def _opened(path: str) -> Iterator[tuple[Any, str, bytes, Iterator[bytes]]]:
    """The file, its name, its first bytes, and all its chunks."""
    name = STANDARD_INPUT if path == "-" else path
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        yield file, name, *peek(chunks_of(file, name))

"""The public readers: one puzzle from a Python object, or many from a file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any, cast

from nonet.board import Board
from nonet.errors import NonetWarning, ParseError
from nonet.formats import alphabets, registry
from nonet.formats.building.cells import build, plain_record
from nonet.formats.export.text import answer_line, cell_texts, write_line
from nonet.formats.options import LayoutLike, Options, shape_options
from nonet.formats.results import Block, Entry, Failure, Place, Record, Reply, one_at_a_time
from nonet.formats.source.chunks import as_utf8, check_encoding, chunks_of, peek, text_only
from nonet.formats.source.lines import Lines, arrival_test
from nonet.layout import Box, Layout, default_box
from nonet.layout_specs import described, resolved, stated
from nonet.messages import quoted
from nonet.native.packed import split_grids

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
Entries = Iterator[Entry]
OtherReader = Callable[[bytes, Iterator[bytes], str, Options], Entries | None]
"""Takes a file's start, its chunks and its name. It gives None at once if the file is not its own."""

_AS_IT_STANDS = Options()


def parse(
    puzzle: Any,
    *,
    box: Box | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: LayoutLike = None,
    applied_only: bool = False,
) -> Board:
    """The one puzzle in a text, row strings, nested lists or an array."""
    if not isinstance(puzzle, Board):
        board = parse_record(puzzle, reading_options(box, format, alphabet, layout)).board
    elif layout is not None or box is not None:
        board = _moved(
            puzzle, Layout.square(puzzle.size, box) if layout is None else resolved(stated(layout))
        )
    else:
        board = puzzle
    return board.applied if applied_only else board


def parse_record(puzzle: Any, options: Options = _AS_IT_STANDS) -> Record:
    """`parse`, with what else the input says: its symbols, and a saved game's entries."""
    if isinstance(puzzle, Board):
        return Record(puzzle)
    if record := plain_record(puzzle, options):
        return record
    if isinstance(puzzle, bytes):
        puzzle = b"".join(text_only(as_utf8(iter([puzzle]), None), "")).decode()
    if isinstance(puzzle, str | Mapping):
        from nonet.formats.stream import builder, checked, read_text

        record = (
            read_text(puzzle, options)
            if isinstance(puzzle, str)
            else checked(builder().value(puzzle, options), options)
        )
    else:
        from nonet.formats.syntax.containers import cells_of

        record = build(cells_of(puzzle, options), options)
    for warning in record.warnings:
        warnings.warn(warning, NonetWarning, stacklevel=3)
    return record


def parse_with_form(puzzle: Any) -> tuple[Board, Callable[[Board], Any]]:
    """The puzzle, and a function that puts a solution into the form that the puzzle came in."""
    record = parse_record(puzzle)

    def in_same_form(solution: Board) -> Any:
        if isinstance(puzzle, Board):
            return solution
        if isinstance(puzzle, str | bytes | Mapping):
            has_own_boxes = solution.box != default_box(solution.size) and not solution.rules
            answered = Record(solution, alphabet=record.alphabet)
            line = write_line(answered) if has_own_boxes else answer_line(solution, record.alphabet)
            return line.encode() if isinstance(puzzle, bytes) else line
        from nonet.formats.syntax.containers import in_form_of

        symbols = cell_texts(solution, record.alphabet or alphabets.alphabet_of(solution.layout))
        return in_form_of(puzzle, symbols, solution.layout.base)

    return record.board, in_same_form


def read(
    path_or_file: Source,
    *,
    box: Box | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: LayoutLike = None,
    encoding: str | None = None,
    applied_only: bool = False,
) -> Iterator[Board]:
    """The Boards in a file, lazily. The first puzzle that cannot be read raises ParseError."""
    options = reading_options(box, format, alphabet, layout)
    entries = file_entries(path_or_file, None, encoding, options, blocks=True)
    return boards_of(_as_asked(entries, blocks=True, applied_only=applied_only))


def boards_of(entries: Entries) -> Iterator[Board]:
    for entry in entries:
        if isinstance(entry, Block) and not entry.unapplied:
            yield from map(Board, split_grids(entry.cells))
            continue
        for item in one_at_a_time([entry]):
            if isinstance(item, Failure):
                raise item.error
            for warning in item.warnings:
                warnings.warn(f"{item.place}: {warning}", NonetWarning, stacklevel=2)
            yield item.board


def records(
    path_or_file: Source,
    *,
    name: str | None = None,
    box: Box | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: LayoutLike = None,
    blocks: bool = False,
    titles: bool = False,
    encoding: str | None = None,
    answer_column: str | None = None,
    applied_only: bool = False,
) -> Entries:
    """Each puzzle in a file as a Record, or as a Failure if it cannot be read, in order.

    With `blocks`, runs of classic puzzles come as Blocks, which is far faster.
    Blocks have no titles, so with `titles` a puzzle that has one stays out of them.
    `answer_column` names the column or key of a data set that holds the answers.
    A fault of the whole file, such as being empty, binary or over a limit, raises ParseError.
    """
    options = reading_options(box, format, alphabet, layout, answer_column)
    entries = file_entries(path_or_file, name, encoding, options, blocks=blocks, titles=titles)
    return _as_asked(entries, blocks=blocks, applied_only=applied_only)


def records_in_text(
    text: str,
    *,
    name: str = "",
    box: Box | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: LayoutLike = None,
    blocks: bool = False,
    titles: bool = False,
    answer_column: str | None = None,
    applied_only: bool = False,
) -> Entries:
    """`records` for the text itself."""
    options = reading_options(box, format, alphabet, layout, answer_column)
    entries = text_entries(text, name, options, blocks=blocks, titles=titles)
    return _as_asked(entries, blocks=blocks, applied_only=applied_only)


def reading_options(
    box: Box | None,
    format: str | None,
    alphabet: str | None,
    layout: LayoutLike,
    answer_column: str | None = None,
) -> Options:
    """A caller's arguments, checked."""
    if format is not None and format not in registry.READABLE:
        raise ParseError(
            f"no format is called {quoted(str(format))}; choose from {', '.join(registry.READABLE)}"
        )
    column = answer_column.strip().lower() if answer_column else None
    return shape_options(box, layout, alphabet)._replace(format=format, answer_column=column)


def text_entries(text: str, name: str, options: Options, **flags: bool) -> Iterator[Entry | Reply]:
    if not options.answer_column and (record := plain_record(text, options)):
        return iter([record._replace(place=Place(name))])
    from nonet.formats.stream import Stream

    return iter(Stream(Lines([text.encode(errors="replace")], name), options, **flags))


def file_entries(
    path_or_file: Source,
    name: str | None,
    encoding: str | None,
    options: Options,
    other_reader: OtherReader | None = None,
    **flags: bool,
) -> Iterator[Entry | Reply]:
    """`records` with all the options. `flags` are `blocks` and `titles`."""
    if encoding is not None:
        check_encoding(encoding)
    if isinstance(path_or_file, str | os.PathLike):
        with open(path_or_file, "rb") as file:
            name = os.fspath(path_or_file) if name is None else name
            yield from file_entries(file, name, encoding, options, other_reader, **flags)
        return
    if not hasattr(path_or_file, "read"):
        raise TypeError(f"expected a path or an open file, found {type(path_or_file).__name__}")
    if name is None:
        name = own_name if isinstance(own_name := getattr(path_or_file, "name", ""), str) else ""
    head, chunks = peek(chunks_of(path_or_file, name))
    if other_reader and (entries := other_reader(head, chunks, name, options)):
        yield from entries
    elif (format := registry.claimant("file", head)) and format.name != "xlsx":
        from nonet.formats.array_reading import ArrayReader
        from nonet.formats.source.array_files import open_columns

        with open_columns(format.name, path_or_file, head, chunks, name) as columns:
            yield from ArrayReader(columns, name, options).entries()
    else:
        encoding = "utf-8" if isinstance(path_or_file.read(0), str) else encoding
        yield from chunk_entries(chunks, name, encoding, options, arrival_test(path_or_file), **flags)


def chunk_entries(
    chunks: Iterable[bytes],
    name: str,
    encoding: str | None,
    options: Options,
    arrives_within: Callable[[float], bool] | None = None,
    **flags: bool,
) -> Iterator[Entry | Reply]:
    """`file_entries` for the bytes of a text or a workbook."""
    from nonet.formats.stream import Stream

    head, chunks = peek(filter(None, chunks))
    if registry.claimant("file", head):
        return _in_workbook(chunks, name, options, flags)
    return iter(
        Stream(Lines(text_only(as_utf8(chunks, encoding), name), name, arrives_within), options, **flags)
    )


def applied(entry: Entry) -> Entry:
    """The entry without its unapplied parts."""
    if isinstance(entry, Block):
        return entry._replace(unapplied=None)
    return entry.applied() if isinstance(entry, Record) else entry


def _as_asked(entries: Iterator[Entry | Reply], *, blocks: bool, applied_only: bool) -> Entries:
    puzzles = cast(Entries, entries)  # Only a file of answers has Replies.
    puzzles = map(applied, puzzles) if applied_only else puzzles
    return puzzles if blocks else one_at_a_time(puzzles)


def _in_workbook(
    chunks: Iterator[bytes], name: str, options: Options, flags: Mapping[str, bool]
) -> Iterator[Entry | Reply]:
    from nonet.formats.fields.keys import role_of
    from nonet.formats.source.formulas import Unvalued
    from nonet.formats.source.workbooks import sheets
    from nonet.formats.stream import Stream
    from nonet.formats.syntax.beside import AREA_ROLES
    from nonet.formats.syntax.other_lines import NoPuzzle

    found, unvalued = False, Unvalued()
    for sheet, rows in sheets(chunks, name, unvalued, lambda title: role_of(title) in AREA_ROLES):
        try:
            yield from map(unvalued.blamed, Stream(Lines(rows, sheet), options, **flags))
        except NoPuzzle:
            if not unvalued.cells:
                continue  # Notes, or a sheet that was never used.
            yield Failure.at(Place(sheet), unvalued)
        found = True
    if not found:
        raise NoPuzzle.of(name, "holds no puzzle")


def _moved(board: Board, layout: Layout) -> Board:
    if (board.layout.positions, board.layout.digits) != (layout.positions, layout.digits):
        raise ParseError(
            f"a Board on {described(board.layout)} lacks the cells or digits of {described(layout)}"
        )
    return board.rebuilt(layout, board.rules)

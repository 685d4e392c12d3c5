"""The public readers: one puzzle from a Python object, or many from a file."""

from __future__ import annotations

import operator
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import IO, Any

from nonet.board import Board
from nonet.errors import NonetWarning, ParseError
from nonet.formats import alphabets
from nonet.formats.arrays import array_kind
from nonet.formats.cells import Options, plain_record
from nonet.formats.files.chunks import as_utf8, check_encoding, chunks_of, peek, text_only
from nonet.formats.files.lines import Lines, arrival_test
from nonet.formats.results import Block, Failure, Place, Record
from nonet.formats.shapes.stating import LayoutLike, box_or_layout, check_layout, moved_onto
from nonet.formats.writing import answer_line, write
from nonet.layout import MAX_SIZE, Box, default_box
from nonet.layout_specs import resolved, stated
from nonet.messages import quoted
from nonet.native.packed import split_grids

READABLE = ("line", "rows", "grid", "csv", "json", "pencilmarks")

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
Entries = Iterator[Record | Failure | Block]


def parse(
    puzzle: Any,
    *,
    box: Box | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: LayoutLike = None,
) -> Board:
    """The one puzzle in a text, row strings, nested lists or an array."""
    if isinstance(puzzle, Board) and layout is not None:
        return moved_onto(puzzle, resolved(stated(layout)))
    if isinstance(puzzle, Board):
        return (
            puzzle
            if box is None
            else Board(puzzle.cells, box=box, candidates=puzzle.candidates, rules=puzzle.rules)
        )
    return _parse(puzzle, _options(box, format, alphabet, layout)).board


def parse_record(
    puzzle: Any, *, box: Box | None = None, alphabet: str | None = None, layout: LayoutLike = None
) -> Record:
    """`parse`, with what else the input says: its symbols, and a saved game's entries."""
    return (
        Record(puzzle) if isinstance(puzzle, Board) else _parse(puzzle, _options(box, None, alphabet, layout))
    )


def parse_with_form(puzzle: Any) -> tuple[Board, Callable[[Board], Any]]:
    """The puzzle, and a function that puts a solution into the form that the puzzle came in."""
    if isinstance(puzzle, Board):
        return puzzle, lambda solution: solution
    record = _parse(puzzle, Options())

    def in_same_form(solution: Board) -> Any:
        if isinstance(puzzle, str | bytes | Mapping):
            line = _one_line(solution, record.alphabet)
            return line.encode() if isinstance(puzzle, bytes) else line
        from nonet.formats.structured.objects import in_form_of

        return in_form_of(puzzle, record.alphabet, solution)

    return record.board, in_same_form


def read(
    path_or_file: Source,
    *,
    box: Box | None = None,
    format: str | None = None,
    alphabet: str | None = None,
    layout: LayoutLike = None,
    encoding: str | None = None,
) -> Iterator[Board]:
    """The Boards in a file, lazily. The first puzzle that cannot be read raises ParseError."""
    for item in records(
        path_or_file, box=box, format=format, alphabet=alphabet, layout=layout, encoding=encoding, blocks=True
    ):
        if isinstance(item, Failure):
            raise item.error
        if isinstance(item, Block):
            yield from map(Board, split_grids(item.cells))
        else:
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
    as_answers: bool = False,
) -> Entries:
    """Each puzzle in a file as a Record, or as a Failure if it cannot be read, in order.

    With `blocks`, runs of classic one-line puzzles come as Blocks, which is far faster.
    Blocks have no titles, so with `titles` a puzzle that has one stays out of them.
    `answer_column` names the column or key of a data set that holds the answers.
    With `as_answers` the file needs no puzzles, and each line without a grid is a Failure.
    A fault of the whole file, such as being empty, binary or over a limit, raises ParseError.
    """
    if encoding is not None:
        check_encoding(encoding)
    options = _options(box, format, alphabet, layout, answer_column, as_answers)
    in_lines = partial(_in_lines, options=options, blocks=blocks, titles=titles)
    in_file = partial(_in_file, encoding=encoding, in_lines=in_lines, options=options, blocks=blocks)
    if isinstance(path_or_file, str | os.PathLike):
        with open(path_or_file, "rb") as file:
            yield from in_file(file, os.fspath(path_or_file) if name is None else name)
    elif hasattr(path_or_file, "read"):
        own_name = getattr(path_or_file, "name", "")
        name = name if name is not None else own_name if isinstance(own_name, str) else ""
        yield from in_file(path_or_file, name)
    else:
        raise TypeError(f"expected a path or an open file, found {type(path_or_file).__name__}")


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
    as_answers: bool = False,
) -> Entries:
    """`records` for the text itself."""
    options = _options(box, format, alphabet, layout, answer_column, as_answers)
    if record := plain_record(text, options):
        return iter([record._replace(place=Place(name))])
    return _in_lines(Lines([text.encode(errors="replace")], name), options, blocks, titles)


def _parse(puzzle: Any, options: Options) -> Record:
    if record := plain_record(puzzle, options):
        return record
    if isinstance(puzzle, str | bytes):
        from nonet.formats.stream import read_text

        if isinstance(puzzle, bytes):
            puzzle = b"".join(text_only(as_utf8(iter([puzzle]), None), "")).decode()
        record = _checked(read_text(puzzle, options), options)
    elif isinstance(puzzle, Mapping):
        from nonet.formats.stream import read_text
        from nonet.formats.structured.values import read_value

        record = read_value(puzzle, options, partial(read_text, depth=1))
        check_layout(record.board, options)
    else:
        from nonet.formats.structured.objects import read_object

        record = read_object(puzzle, options)
    for warning in record.warnings:
        warnings.warn(warning, NonetWarning, stacklevel=4)
    return record


def _in_file(
    file: Any,
    name: str,
    encoding: str | None,
    in_lines: Callable[[Lines], Entries],
    options: Options,
    blocks: bool,
) -> Entries:
    head, chunks = peek(chunks_of(file, name))
    if array_kind(head):
        from nonet.formats.arrays.reading import read_arrays

        yield from read_arrays(file, head, chunks, name, options, blocks=blocks)
        return
    if not head.startswith(b"PK\x03\x04"):
        text = as_utf8(chunks, "utf-8" if isinstance(file.read(0), str) else encoding)
        yield from in_lines(Lines(text_only(text, name), name, arrival_test(file)))
        return

    from nonet.formats.files.formulas import Unvalued
    from nonet.formats.files.workbooks import sheets
    from nonet.formats.other_lines import NoPuzzle

    found = False
    unvalued = Unvalued()
    for sheet, rows in sheets(chunks, name, unvalued):
        try:
            yield from map(unvalued.blamed, in_lines(Lines(rows, sheet)))
        except NoPuzzle:
            if not unvalued.cells:
                continue  # Notes, or a sheet that was never used.
            yield Failure.at(Place(sheet), unvalued)
        found = True
    if not found:
        raise NoPuzzle.of(name, "holds no puzzle")


def _in_lines(lines: Lines, options: Options, blocks: bool, titles: bool) -> Entries:
    from nonet.formats.stream import Stream

    for item in Stream(lines, options, blocks=blocks, titles=titles):
        if options.answer_column and not isinstance(item, Failure) and not item.answer_name:
            raise ParseError(f"{item.place}: no column or key is called {quoted(options.answer_column)}")
        try:
            checked = _checked(item, options) if isinstance(item, Record) else item
        except ParseError as error:
            checked = Failure.at(item.place, error)
        yield checked


def _checked(record: Record, options: Options) -> Record:
    """The record, checked against the layout asked for, and with a warning if other boxes fit better."""
    check_layout(record.board, options)
    if record.board.size == 9:
        return record
    from nonet.formats.extras.boxes import with_box_advice

    return with_box_advice(record, options)


def _one_line(solution: Board, alphabet: str | None) -> str:
    if alphabet is None and solution.box == (3, 3) and solution.layout.is_square:
        return str(solution)
    if solution.box != default_box(solution.size) and not solution.rules:
        return write(solution, alphabet=alphabet)
    return answer_line(solution, alphabet)


def _options(
    box: Box | None,
    format: str | None,
    alphabet: str | None,
    layout: LayoutLike,
    answer_column: str | None = None,
    as_answers: bool = False,
) -> Options:
    if format is not None and format not in READABLE:
        raise ParseError(f"no format is called {quoted(str(format))}; choose from {', '.join(READABLE)}")
    if alphabet is not None:
        alphabets.symbols_of(str(alphabet))
    if box is not None:
        try:
            rows, columns = map(operator.index, box)
        except (TypeError, ValueError):
            raise ParseError("box must be two whole numbers: (rows, columns)") from None
        if min(rows, columns) < 1 or rows * columns > MAX_SIZE:
            raise ParseError(f"boxes of {rows}x{columns} tile no grid with a side from 1 to {MAX_SIZE}")
        box = rows, columns
    box, shape = box_or_layout(box, layout)
    column = answer_column.strip().lower() if answer_column else None
    return Options(box, format, None if alphabet is None else str(alphabet), column, as_answers, shape)

"""One input from start to end: each line goes to the first format that claims it."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterator
from functools import partial

from nonet.deadline import within
from nonet.errors import ParseError, TimeLimit
from nonet.formats import registry
from nonet.formats.building.answers import answer_keys
from nonet.formats.building.cells import plain_record
from nonet.formats.building.objects import Builder, puzzle_key, puzzles_in, stored
from nonet.formats.bulk import BulkReader
from nonet.formats.fields.applying import changing
from nonet.formats.fields.boxes import with_box_advice
from nonet.formats.fields.keys import role_of
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.options import Options
from nonet.formats.registry import Format
from nonet.formats.results import Block, Entry, Failure, Gap, Place, Record, Reply
from nonet.formats.source.lines import InputError, Line, Lines
from nonet.formats.surroundings import Surroundings
from nonet.formats.syntax import other_lines
from nonet.formats.syntax.beside import follows_a_line
from nonet.formats.syntax.cells import count_error
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import PUZZLE, Field, Items, Raw
from nonet.layout import Layout, default_box
from nonet.layout_specs import described, resolved
from nonet.messages import quoted
from nonet.native.packed import is_classic

_HEAD = 2**16
_MOST_NESTED_FIELDS = 2
_ONE_A_LINE = ("csv", "canvas", "remark", "json", "statement", "line", "rows")
"""The formats that may read a file with one answer on each line."""


class Stream:
    """The puzzles in some lines, in order."""

    def __init__(
        self, lines: Lines, options: Options, *, blocks: bool = False, titles: bool = False, depth: int = 0
    ) -> None:
        self._lines, self._titles, self._depth = lines, titles, depth
        self._context = Context(lines, options, role_of, changing)
        self._surroundings = Surroundings(lines.name, options)
        self._readers: dict[str, Callable[[Line], Items | None]] = {}
        may_hurry = blocks and options.allows_classics and not options.answer_alphabet
        self._bulk = BulkReader(lines, options, titles=titles) if may_hurry else None
        self._formats = registry.claimants("lines", "line")
        if options.format not in (None, *registry.GRID_HINTS):
            self._formats = [
                one for one in self._formats if one[0].name in (options.format, "remark", "statement")
            ]
        self._holds_lines = False
        """Whether the one-line puzzles of this file have a map or a field on the line below."""

    def __iter__(self) -> Iterator[Entry | Reply]:
        context, surroundings = self._context, self._surroundings
        has_gaps = False
        try:
            for block in self._steps():
                finished, surroundings.finished = surroundings.finished, []
                has_gaps |= bool(finished)
                yield from finished
                if block:
                    yield block
        except InputError:
            surroundings.release()
            yield from surroundings.finished
            raise
        surroundings.close()
        if not (context.found or has_gaps or surroundings.finished):
            raise other_lines.no_puzzle(context)
        yield from surroundings.finished

    def _steps(self) -> Iterator[Block | None]:
        """Reads on, and stops whenever puzzles may be finished."""
        context, lines, surroundings = self._context, self._lines, self._surroundings
        if lines.has_line():
            yield from self._read_head(lines.buffer[:_HEAD].decode(errors="replace"))
        while True:
            needs_reader = (
                any(context.notes) or (self._titles and context.title) or surroundings.changes_classics
            )
            if self._bulk and not needs_reader and (block := self._bulk.take()):
                surroundings.forget()
                self._after_puzzle(9, is_listed=block.lines_each == 1)
                yield block
            elif line := lines.take():
                yield from self._read(line)
                # In a plain list, the lines below a puzzle belong to the next one.
                key = re.match(r"[ -]*([A-Za-z]+) *[:=]", line.text)
                is_open = not context.in_list or self._holds_lines or (key and role_of(key[1]))
                if surroundings.held and not (is_open and lines.ready()):
                    surroundings.release()
                context.held_size = surroundings.held and surroundings.held.board.size
                yield None
            else:
                return

    def _read_head(self, head: str) -> Iterator[None]:
        """Handle what only the first lines of the input can show."""
        context, lines = self._context, self._lines
        if context.given.as_answers and re.search(r"(?m)^[0-9.]{81}\r?$", head):
            context.in_list = context.is_one_a_line = True
            self._formats = [one for one in self._formats if one[0].name in _ONE_A_LINE]
            return
        for format, claims in registry.claimants("text"):
            if context.given.format == format.name or (not context.given.format and claims(head)):
                first = next(iter(lines))
                if (yield from self._try(format, first)):
                    return
                lines.put_back([first])
        if not context.given.as_answers and follows_a_line(head[:4096], context):
            self._bulk, self._holds_lines = None, True

    def _read(self, line: Line) -> Iterator[None]:
        context, text = self._context, line.text
        if not text.strip(" \f\v") or (not text.strip() and text.count("\t") < SMALLEST_GRID - 1):
            yield from self._accept(None, other_lines.gaps(context, line))
            return
        if "=" in text and not text.lstrip().startswith(("{", "<")):
            line = line._replace(text=context.take_notes(text))
        start = line.text.strip()
        for format, claims in self._formats:
            if claims(start) and (yield from self._try(format, line)):
                context.ruling = ""
                return
            if format.name == "statement" and self._lines.is_cut(line):
                raise self._lines.too_long()
        if self._lines.is_cut(line):
            raise self._lines.too_long()
        yield from self._try(None, line)

    def _try(self, format: Format | None, line: Line) -> Generator[None, None, bool]:
        """Whether this format takes what starts on the line. With None, no format has."""
        try:
            read = self._reader(format) if format else partial(other_lines.unclaimed, self._context)
            items = within(self._context.given.timeout, read, line)
            if self._bulk and items == ():  # Such as the header of another table.
                self._bulk.forget()
            yield from self._accept(format, items or ())
        except InputError:
            raise
        except (ParseError, TimeLimit) as error:
            yield from self._accept(format, [self._context.failure(line, error)])
            return True
        return items is not None

    def _reader(self, format: Format) -> Callable[[Line], Items | None]:
        if format.name not in self._readers:
            read = registry.load(format.reader)
            if format.scope == "line":
                self._readers[format.name] = lambda line: [
                    read(line.text.strip())._replace(place=self._lines.place(line))
                ]
            else:
                self._readers[format.name] = (
                    read(self._context) if isinstance(read, type) else partial(read, self._context)
                )
        return self._readers[format.name]

    def _accept(self, format: Format | None, items: Items) -> Iterator[None]:
        context, lines, surroundings = self._context, self._lines, self._surroundings
        for whole in items:
            for item in puzzles_in(whole, context.options) if isinstance(whole, Raw) else [whole]:
                if isinstance(item, Field):
                    surroundings.add(item, lines.next_number - 1)
                elif isinstance(item, Gap):
                    surroundings.hold(item, item.place.line)
                else:
                    self._accept_puzzle(format, item, is_whole=item is whole)
                yield None

    def _accept_puzzle(self, format: Format | None, item: Raw | Record | Failure, *, is_whole: bool) -> None:
        context, lines = self._context, self._lines
        place = Place(lines.name, item.line) if isinstance(item, Raw) else item.place
        entry = item if isinstance(item, Failure) else entry_of(item, place, context.options, self._depth)
        size, usual = None, context.list_size
        if isinstance(entry, Record):
            entry = entry._replace(title=entry.title or context.title)
            size = entry.board.size if isinstance(item, Raw) and item.is_listed else None
            if size and usual and size < usual and not context.options.size:
                entry = entry.warning(
                    f"read as {size}x{size} after a {usual}x{usual}, but it may be a line cut short"
                )
        if self._bulk and isinstance(item, Raw) and is_whole and not any(context.notes):
            self._learn(self._bulk, item, entry)
        self._surroundings.hold(entry, lines.next_number - 1, item.sequel if isinstance(item, Raw) else None)
        took_one_line = lines.next_number == place.line + 1 or (isinstance(item, Raw) and item.is_listed)
        is_listed = format.is_list and took_one_line if format else context.in_list
        self._after_puzzle(size, is_listed=is_listed)

    def _after_puzzle(self, size: int | None, *, is_listed: bool) -> None:
        """Clear the title and the notes that stood above it."""
        context = self._context
        context.notes, context.title, context.found = Options(), None, True
        context.in_list, context.last_end = is_listed or context.is_one_a_line, self._lines.next_number
        context.list_size = size if size and is_listed else context.list_size

    def _learn(self, bulk: BulkReader, raw: Raw, entry: Record | Failure | Reply) -> None:
        """Give the fast path this puzzle as the template for those after it, if a Block can hold it."""
        if isinstance(entry, Failure) or not raw.template:
            return
        options = self._context.given
        answers = answer_keys(raw.fields, options)[:1]
        others = {key: value for key, value in raw.fields.items() if key not in answers}
        keys = [PUZZLE if raw.cells else puzzle_key(others) or ""]
        if isinstance(entry, Reply):
            record = plain_record(entry.value, options)
            keys, boards = answers or keys, [record and record.board]
        elif entry.warnings or entry.progress or (self._titles and entry.title) or entry.answer_error:
            return
        else:
            keys, boards = keys + answers, [entry.board.applied, *[entry.answer] * len(answers)]
        if all(keys) and all(board and is_classic(board) for board in boards):
            bulk.learn(raw, keys, [bytes(board.cells) for board in boards if board])


def entry_of(item: Raw | Record, place: Place, options: Options, depth: int = 0) -> Record | Failure | Reply:
    """What a format has found, built and checked against the options."""
    try:
        if isinstance(item, Raw):
            entry = within(options.timeout, builder(depth).entry, item, options)
        else:
            entry = stored(item, options)
            board = entry.board
            if (
                options.box
                and not board.rules
                and board.layout.is_square
                and board.box == default_box(board.size)
            ):
                entry = entry.with_board(board.rebuilt(Layout.square(board.size, options.box), ()))
        return (checked(entry, options) if isinstance(entry, Record) else entry)._replace(place=place)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except (ParseError, TimeLimit) as error:
        return Failure.at(place, error)


def checked(record: Record, options: Options) -> Record:
    """The record, refused if it is not on the stated layout, and with a warning if other boxes fit better."""
    board = record.board
    if options.as_answers:
        return record
    if options.layout and board.layout.grid != (wanted := resolved(options.layout)):
        raise ParseError(f"this puzzle reads as {described(board.layout)}, and not as {described(wanted)}")
    return record if options.box else with_box_advice(record)


def builder(depth: int = 0) -> Builder:
    return Builder(partial(_read_field, depth=depth + 1))


def read_text(text: str, options: Options, depth: int = 0) -> Record:
    """The one puzzle in a text."""
    items = iter(Stream(Lines([text.encode(errors="replace")], ""), options, depth=depth))
    first = next(items)
    second = None if isinstance(first, Failure) else next(items, None)
    for item in (first, second):
        if isinstance(item, Failure):
            raise item.error
    if second is not None:
        raise ParseError(f"{second.place}: a second puzzle, where one is expected; nonet.read takes several")
    assert isinstance(first, Record)
    return first


def _read_field(text: str, options: Options, depth: int) -> Record:
    if depth > _MOST_NESTED_FIELDS:
        raise ParseError("a puzzle is quoted inside too many others")
    if not text.strip():
        raise ParseError("the field is empty")
    try:
        record = read_text(text, options, depth)
    except other_lines.NoPuzzle:
        raise ParseError(f"{quoted(text)} is not a puzzle") from None
    except ParseError as error:  # The caller names the place in the file.
        raise ParseError(str(error).removeprefix("line 1: ")) from None
    if record.board.size < SMALLEST_GRID and not options.size and not re.search("box=|layout=", text):
        raise count_error(len(record.board.cells), None)  # A placeholder such as 0 is not a 1x1 puzzle.
    return record._replace(warnings=tuple(one for one in record.warnings if "pass --box" not in one))

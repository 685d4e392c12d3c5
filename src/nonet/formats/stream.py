"""One input from start to end: each line goes to the first reader that claims it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from nonet.errors import ParseError
from nonet.formats import editors
from nonet.formats.cells import Options, count_error, plain_record
from nonet.formats.context import Context, Items, Reader
from nonet.formats.extras import reader as extras
from nonet.formats.files.lines import InputError, Line, Lines
from nonet.formats.grids.reader import GridReader
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.listings.blocks import BlockReader
from nonet.formats.listings.one_line import ListReader, is_comment
from nonet.formats.listings.tables import TableReader
from nonet.formats.other_lines import NoPuzzle, OtherLines
from nonet.formats.programs.reader import read_program
from nonet.formats.results import Block, Entry, Failure, Gap, Record
from nonet.formats.shapes.reader import read_shape
from nonet.formats.structured import markup
from nonet.formats.structured.literals import LiteralReader
from nonet.messages import quoted

_HEAD = 2**12
_MOST_NESTED_FIELDS = 2
_FAST_PATH_OPTIONS = {(box, form, None) for box in (None, (3, 3)) for form in (None, "line", "csv")}


class Stream:
    """The puzzles in some lines, in order."""

    def __init__(
        self, lines: Lines, options: Options, *, blocks: bool = False, titles: bool = False, depth: int = 0
    ) -> None:
        self._lines = lines
        self._context = context = Context(lines, options, partial(_read_field, depth=depth + 1))
        self._tables = TableReader(context)
        self._literals = LiteralReader(context)
        self._lists = ListReader(context)
        self._grids = GridReader(context)
        self._after_grid: int | None = None
        """The number of the line after the last puzzle, if that was a grid."""
        beside = () if options.as_answers else (extras.read_map, extras.read_cell_lines)
        readers: list[Reader] = [
            self._literals,
            self._tables,
            partial(read_program, context),
            self._variant,
            *(partial(read, context) for read in beside),
            self._lists,
            self._literals.in_source,
            self._grids,
        ]
        self._readers = readers[:1] if options.format == "json" else readers
        blocks = blocks and not options.layout
        self._blocks = (
            BlockReader(lines, options, titles=titles)
            if blocks and options[:3] in _FAST_PATH_OPTIONS
            else None
        )
        self._titles = titles
        self._other = OtherLines(context)
        self._holds_lines = False
        """Whether the one-line puzzles of this file have a map or a field on the line below."""

    def __iter__(self) -> Iterator[Entry]:
        context, surroundings = self._context, self._context.surroundings
        try:
            for entry in self._entries():
                if isinstance(entry, Block):
                    surroundings.release()
                elif entry:
                    surroundings.hold(entry, self._lines.next_number - 1)
                yield from self._finished()
                if isinstance(entry, Block):
                    yield entry
        except InputError:
            surroundings.release()
            yield from self._finished()
            raise
        surroundings.close()
        if not (context.found or self._other.has_gaps or surroundings.finished):
            raise self._other.no_puzzle()
        yield from self._finished()

    def _finished(self) -> list[Record | Failure]:
        surroundings = self._context.surroundings
        finished, surroundings.finished = surroundings.finished, []
        if finished and not self._context.found:
            self._context.found = not all(isinstance(item, Gap) for item in finished)
        return finished

    def _entries(self) -> Iterator[Entry | None]:
        """The entries as they are read. None tells the caller to collect any finished puzzles."""
        context, lines = self._context, self._lines
        yield from self._by_head()
        while True:
            if block := self._block():
                context.found, context.in_list, context.title = True, block.lines_each == 1, None
                context.list_size = 9 if context.in_list else context.list_size
                self._after_grid = None if context.in_list else lines.number
                self._grids.forget()
                yield block
            elif line := lines.take():
                yield from self._read(line)
                if context.surroundings.held and not self._may_continue(line):
                    context.surroundings.release()
                yield None
            else:
                return

    def _by_head(self) -> Items:
        """Handle the formats that only the first lines of the input can identify."""
        context, lines = self._context, self._lines
        if not lines.has_line():
            return
        text = lines.buffer[: 2**16].decode(errors="replace")
        if context.given.as_answers and re.search(r"(?m)^[0-9.]{81}\r?$", text):
            context.in_list = context.is_one_a_line = True
        elif len(lines.buffer) < 2**16 and _is_iss(text):
            yield self._iss_document(next(iter(lines)))
        elif "- " in text[:_HEAD] and (puzzles := _read_yaml(context, text[:_HEAD])):
            yield from puzzles
        elif (
            text.count("\n", 0, _HEAD) > 1
            and not context.given.as_answers
            and extras.follows_a_line(text[:_HEAD])
        ):
            self._blocks, self._holds_lines = None, True

    def _may_continue(self, line: Line) -> bool:
        """Whether lines below may add to the last puzzle. In a plain list they belong to the next one."""
        is_open = not self._context.in_list or self._holds_lines or _is_keyed(line.text)
        return is_open and self._lines.ready()

    def _block(self) -> Block | None:
        context = self._context
        needs_reader = context.in_state or any(context.notes) or (self._titles and context.title)
        needs_reader = needs_reader or not context.surroundings.leaves_classics_alone
        return self._blocks.take() if self._blocks and not needs_reader else None

    def _read(self, line: Line) -> Items:
        context, text, as_written = self._context, line.text, line
        if not text.strip(" \f\v") or (not text.strip() and text.count("\t") < SMALLEST_GRID - 1):
            yield from self._other.gaps(line)
            return
        if markup.is_xml(text) and not context.is_one_a_line:
            yield from markup.read_xml(context, line)
            return
        if "=" in text and not text.lstrip().startswith(("{", "<")):
            line = line._replace(text=context.take_notes(text))
        if shape := read_shape(context, line):
            self._after_grid = None
            yield shape
            return
        if text.startswith("#const") and (facts := read_program(context, line)):
            yield from facts
            return
        if not context.given.as_answers and not self._tables.columns() and extras.read_field(context, line):
            return
        if self._other.is_remark(line) and not self._tables.expects(text):
            if not is_comment(text) or (context.is_one_a_line and context.found):
                yield from self._other.gaps(line)
            return
        header = self._tables.header
        for reader in self._readers:
            if (items := reader(line)) is not None:
                if self._blocks and self._tables.header is not header:
                    self._blocks.forget()
                for item in items:
                    self._learn(reader, as_written, item)
                    yield item
                context.ruling = ""
                return
            if self._lines.is_cut(line):
                raise self._lines.too_long()
        if failure := self._other.failure(line):
            yield failure
        else:
            yield from self._other.gaps(line)

    def _learn(self, reader: Reader, line: Line, item: Record | Failure) -> None:
        """Give the fast path this puzzle as the pattern for those after it."""
        blocks, grids, text = self._blocks, self._grids, line.text
        start, self._after_grid = self._after_grid, None
        if not blocks or isinstance(item, Failure):
            return
        if reader is grids and not self._context.in_list:
            self._after_grid = self._lines.next_number
            if start and not grids.may_repeat_unfinished:
                blocks.learn_grid(start, item, stops_at_solved=grids.may_repeat_solved)
        elif (
            reader in (self._literals, grids)
            and text[0] + text[-1] in ("{}", "[]")
            and self._lines.next_number == line.number + 1
        ):
            blocks.learn_json(text, item)
        elif reader is self._tables:
            blocks.learn(text, item, self._tables.columns())
        elif reader is self._lists and not _is_keyed(text):
            blocks.learn(text, item)

    def _variant(self, line: Line) -> Items | None:
        if self._context.is_one_a_line or not editors.claims(line.text):
            return None
        if editors.is_iss_text(line.text):
            return iter([self._iss_document(line)])
        self._context.in_list = True
        return iter([self._context.item(line, editors.parse, line.text)])

    def _iss_document(self, first: Line) -> Record | Failure:
        """All the lines of ISS text are one puzzle."""
        text = self._lines.rest_from(first)
        if self._context.found:
            return self._context.failure(
                first, "these ISS rules follow other puzzles; give them a file of their own"
            )
        return self._context.item(first, editors.parse, text)


def _read_yaml(context: Context, head: str) -> Items | None:
    from nonet.formats.structured import outlines

    return outlines.read_yaml(context) if outlines.is_yaml(head) else None


def _is_keyed(text: str) -> bool:
    """Whether a line is like `puzzle: 53..7...`, and so one of several that describe a puzzle."""
    return (
        text.lstrip(" -")[:6].lower().startswith(("puzzle", "grid", "board", "givens"))
        and re.match(r"[ -]*[A-Za-z]+ *[:=]", text) is not None
    )


def _is_iss(text: str) -> bool:
    return not text.lstrip().startswith(("{", "[", "<")) and editors.is_iss_text(text)


def read_text(text: str, options: Options, depth: int = 0) -> Record:
    """The one puzzle in a text."""
    items = iter(Stream(Lines([text.encode(errors="replace")], ""), options, depth=depth))
    first = next(items)
    if isinstance(first, Failure):
        raise first.error
    if (second := next(items, None)) is not None:
        if isinstance(second, Failure):
            raise second.error
        raise ParseError(f"{second.place}: a second puzzle, where one is expected; nonet.read takes several")
    assert isinstance(first, Record)
    return first


def _read_field(text: str, options: Options, depth: int) -> Record:
    if depth > _MOST_NESTED_FIELDS:
        raise ParseError("a puzzle is quoted inside too many others")
    if not text.strip():
        raise ParseError("the field is empty")
    options = Options(
        options.box,
        "pencilmarks" if options.format == "pencilmarks" else None,
        options.alphabet,
        layout=options.layout,
    )
    try:
        record = plain_record(text, options) or read_text(text, options, depth)
    except NoPuzzle:
        raise ParseError(f"{quoted(text)} is not a puzzle") from None
    except ParseError as error:  # The caller names the place in the file.
        raise ParseError(str(error).removeprefix("line 1: ")) from None
    if record.board.size < SMALLEST_GRID and not options.size and "box=" not in text:
        raise count_error(len(record.board.cells), None)  # A placeholder such as 0 is not a 1x1 puzzle.
    return record

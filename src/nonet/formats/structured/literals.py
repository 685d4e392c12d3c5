"""The reader of bracketed data: JSON, JSON Lines, Python and C literals, printed arrays, MiniZinc."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from nonet.errors import ParseError
from nonet.formats.context import Context, Items
from nonet.formats.extras.maps import is_cage
from nonet.formats.extras.mentions import settings_in
from nonet.formats.files.lines import InputError, Line
from nonet.formats.grids.rows import FLAT_LIST
from nonet.formats.limits import MAX_NESTING, MAX_RECORD
from nonet.formats.listings.one_line import is_comment
from nonet.formats.structured.brackets import TOKEN, Parser, Placed, literal_start
from nonet.layout import MAX_SIZE
from nonet.messages import quoted

_LONGEST_SOURCE_LINE = 8 * MAX_SIZE**2


class LiteralReader:
    """Claims a line that opens a bracket."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._line = Line(0, "")
        self._in_source = False
        self._token: re.Match[str] | None = None

    def __call__(self, line: Line) -> Items | None:
        text = line.text
        if not _has_bracket(text):
            return None
        if field := _field_start(text):
            return self._read(line, field[1], in_source=True, name=field[0])
        start = literal_start(text, or_row=self._context.given.format == "json")
        if start is None:
            return None
        is_statement = bool(text[:start].strip())
        if is_statement and re.match(r"(?:\[\w*\])+\w", text[start:]):  # Go's `[9][9]int{`.
            return self.in_source(line)
        return self._read(line, start, in_source=is_statement)

    def in_source(self, line: Line) -> Items | None:
        """Claims a line of a program on which a grid opens."""
        if (
            not _has_bracket(line.text)
            or len(line.text) > _LONGEST_SOURCE_LINE
            or re.fullmatch(FLAT_LIST, line.text)
        ):
            return None
        from nonet.formats.structured.source import grid_start

        lines = self._context.lines
        following = lines.take() if not lines.is_cut(line) and not self._context.in_list else None
        lines.put_back([following] if following else [])
        start = grid_start(line.text, following.text if following else "")
        return None if start is None else self._read(line, start, in_source=True)

    def _read(self, first: Line, start: int, *, in_source: bool = False, name: str | None = None) -> Items:
        """The puzzles in a literal. One with a `name` is a field of the puzzle beside it instead."""
        context = self._context
        self._line, self._in_source = first, in_source
        try:
            statement: tuple[Line, int, str | None] | None = first, start, name
            while statement:
                yield from self._puzzles(*statement)
                for setting in settings_in(self._rest().partition("[")[0]) if in_source else ():
                    context.add_field(self._line, *setting)
                statement = self._next_statement()
        except InputError:
            raise
        except ParseError as error:
            where = f" on line {self._line.number}" if self._line.number != first.number else ""
            yield context.failure(first, f"{error}{where}")
            self._skip_rest(first)
        context.in_list = self._line.number == first.number and not start and not in_source

    def _puzzles(self, first: Line, start: int, name: str | None) -> Items:
        from nonet.formats.structured import values

        context = self._context
        cages: list[Any] = []
        for line, value in self._values(first, start, collects=not name):
            if name:
                context.add_field(first, name, value)
                continue
            if (
                self._in_source
                and not context.options.size
                and values.is_mere_code(value, first.text[:start])
            ):
                continue
            is_several = isinstance(value, Placed) and values.is_collection(value)
            for at, part in zip(value.lines, value, strict=False) if is_several else [(line, value)]:
                for puzzle in values.puzzles_in(part, context.given):
                    if is_cage(puzzle) and len(cages) < MAX_SIZE**2:
                        cages.append(puzzle)
                    else:
                        yield context.item(at, values.read_value, puzzle, context.options, context.read_field)
        if cages:
            context.add_field(first, "cages", cages)

    def _next_statement(self) -> tuple[Line, int, str | None] | None:
        """Another grid or field in the code that follows a literal on its last line."""
        if not self._in_source or not _has_bracket(rest := self._rest().lstrip(" ,;)")):
            return None
        from nonet.formats.structured.source import grid_start

        name, start = _field_start(rest) or (None, grid_start(rest))
        return None if start is None else (self._line._replace(text=rest), start, name)

    def _rest(self) -> str:
        return self._token.string[self._token.end() :] if self._token else ""

    def _values(self, first: Line, start: int, *, collects: bool) -> Iterator[tuple[Line, Any]]:
        if (value := _strict_json(first.text)) is not None:
            yield first, value
            return
        parser = Parser(collects=collects)
        for token in self._tokens(first, start, parser):
            yield from parser.feed(token, self._line)
            if self._in_source and not parser.awaited and not self._context.lines.is_cut(self._line):
                return
        if parser.awaited:
            raise ParseError(f"a closing {quoted(parser.awaited)} is missing")

    def _tokens(self, first: Line, start: int, parser: Parser) -> Iterator[str]:
        """The tokens up to the end of a line on which all brackets are closed."""
        lines, text = self._context.lines, first.text[start:]
        while True:
            cut, rest = lines.is_cut(self._line), ""
            for match in re.finditer(TOKEN, _bare(text) if self._in_source else text):
                if cut and match[1] in ('"', "'"):  # The string ends in the next piece.
                    rest = text[match.start(1) :]
                    break
                if match[1]:
                    self._token = match
                    yield match[1]
            if len(rest) > MAX_RECORD:
                raise lines.too_long()
            line = lines.take() if cut else self._continuation(first) if parser.awaited else None
            if line is None:
                return
            self._line, text = line, rest + line.text

    def _continuation(self, first: Line) -> Line | None:
        """The next line of an open literal. None if it starts a new record, as after a truncated one."""
        lines, lead = self._context.lines, _lead(first.text)
        if self._context.is_one_a_line:
            return None
        if self._in_source or not lead or first.text.strip() == lead:
            return lines.take()
        in_list = self._context.in_list and self._line.number == first.number
        line = lines.take() if not in_list or lines.ready() else None
        if line and (_lead(line.text) == lead or (in_list and re.match(r"[\w.]{16}", line.text))):
            lines.put_back([line])
            return None
        return line

    def _skip_rest(self, first: Line) -> None:
        """After a fault, pass over what is left of the value."""
        lines = self._context.lines
        if lines.is_cut(self._line):
            raise lines.too_long()
        if self._line.number == first.number and self._context.in_list:
            return
        for line in lines:
            if not (line.text[:1] in " \t]})" or is_comment(line.text)):
                lines.put_back([line])
                return


def _has_bracket(text: str) -> bool:
    return "[" in text or "(" in text or "{" in text


def _field_start(text: str) -> tuple[str, int] | None:
    if not text.lstrip()[:1].isalpha() or not re.search("[=:]|<-| be ", text[:200]):
        return None
    from nonet.formats.structured.source import field_start

    return field_start(text)


def _bare(text: str) -> str:
    from nonet.formats.structured.source import bare

    return bare(text)


def _lead(text: str) -> str:
    """The brackets that a line starts with."""
    return text[: len(text) - len(text.lstrip("[{("))]


def _strict_json(text: str) -> Any:
    """The value of a line of plain JSON, which the standard library reads far faster; otherwise None."""
    is_own = text.startswith('{"format":"nonet-board"')  # Its rules may nest deeper than the parser goes.
    if not is_own and text.count("[") + text.count("{") > MAX_NESTING:
        return None
    import json

    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None

"""The reader of bracketed data: JSON, JSON Lines, Python and C literals, printed arrays, MiniZinc."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from nonet.errors import ParseError
from nonet.formats.context import Context, Items
from nonet.formats.files.lines import InputError, Line
from nonet.formats.limits import MAX_NESTING, MAX_RECORD
from nonet.formats.listings.one_line import is_comment
from nonet.formats.results import quoted
from nonet.formats.structured.brackets import TOKEN, Parser, Placed, literal_start


class LiteralReader:
    """Claims a line that opens a bracket."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._line = Line(0, "")

    def __call__(self, line: Line) -> Items | None:
        start = literal_start(line.text, or_row=self._context.given.format == "json")
        return None if start is None else self._read(line, start)

    def _read(self, first: Line, start: int) -> Items:
        from nonet.formats.structured import values

        context = self._context
        self._line = first
        try:
            for line, value in self._values(first, start):
                is_several = isinstance(value, Placed) and values.is_collection(value)
                for at, part in zip(value.lines, value, strict=False) if is_several else [(line, value)]:
                    for puzzle in values.puzzles_in(part, context.given):
                        yield context.item(at, values.read_value, puzzle, context.options, context.read_field)
        except InputError:
            raise
        except ParseError as error:
            where = f" on line {self._line.number}" if self._line.number != first.number else ""
            yield context.failure(first, f"{error}{where}")
            self._skip_rest(first)
        context.in_list = self._line.number == first.number and not start

    def _values(self, first: Line, start: int) -> Iterator[tuple[Line, Any]]:
        if (value := _strict_json(first.text)) is not None:
            yield first, value
            return
        parser = Parser()
        for token in self._tokens(first, start, parser):
            yield from parser.feed(token, self._line)
        if parser.awaited:
            raise ParseError(f"a closing {quoted(parser.awaited)} is missing")

    def _tokens(self, first: Line, start: int, parser: Parser) -> Iterator[str]:
        """The tokens up to the end of a line on which all brackets are closed."""
        lines, text = self._context.lines, first.text[start:]
        while True:
            cut, rest = lines.is_cut(self._line), ""
            for match in re.finditer(TOKEN, text):
                if cut and match[1] in ('"', "'"):  # The string ends in the next piece.
                    rest = text[match.start(1) :]
                    break
                if match[1]:
                    yield match[1]
            if len(rest) > MAX_RECORD:
                raise lines.too_long()
            line = lines.take() if cut else self._continuation(first) if parser.awaited else None
            if line is None:
                return
            self._line, text = line, rest + line.text

    def _continuation(self, first: Line) -> Line | None:
        """The next line, unless it is a record of its own: one that is cut short must not swallow it."""
        lines, lead = self._context.lines, _lead(first.text)
        if self._context.is_one_a_line:
            return None
        if not lead or first.text.strip() == lead:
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


def _lead(text: str) -> str:
    """The brackets that a line starts with."""
    return text[: len(text) - len(text.lstrip("[{("))]


def _strict_json(text: str) -> Any:
    """The value of a line of plain JSON, which the standard library reads far faster; otherwise None."""
    if text.count("[") + text.count("{") > MAX_NESTING:
        return None
    import json

    try:
        return json.loads(text)
    except ValueError:
        return None

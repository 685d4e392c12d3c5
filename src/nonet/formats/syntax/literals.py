"""The reader of bracketed data: JSON, JSON Lines, Python and C literals, printed arrays, MiniZinc."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from nonet.errors import ParseError
from nonet.formats.limits import MAX_NESTING, MAX_RECORD, SMALLEST_GRID
from nonet.formats.source.lines import InputError, Line
from nonet.formats.syntax.brackets import TOKEN, Parser, literal_start
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.maps import scalars
from nonet.formats.syntax.one_line import settings_in
from nonet.formats.syntax.program_text import bare, field_start, grid_start
from nonet.formats.syntax.raw import PUZZLE, Field, Items, Piece, Raw, Template
from nonet.formats.syntax.rows import FLAT_LIST, is_comment
from nonet.layout import MAX_SIZE
from nonet.messages import quoted

_LONGEST_SOURCE_LINE = 8 * MAX_SIZE**2
_KEY = r""" *[{,] *"([ !#-\[\]-~]*)" *: *"""
_JSON_VALUES = (
    r"(?:-?(?:0|[1-9][0-9]{0,17}+)(?:\.[0-9]++)?|null|false)",
    r"""(?:"[ !#-\[\]-~]*+"|-?(?:0|[1-9][0-9]{0,17}+)(?:\.[0-9]++)?|null|false|true)""",
    r"[^\r\n]+?",
)


def read_data(context: Context, line: Line) -> Items | None:
    """Claims a line that starts with a bracket."""
    start = literal_start(line.text, or_row=context.given.format == "json")
    return None if start is None else _Literal(context, line, in_source=False).items(start)


def read_statement(context: Context, line: Line) -> Items | None:
    """Claims a line that gives a literal a name, or passes it to a function."""
    if field := field_start(line.text, context.role_of):
        return _Literal(context, line, in_source=True).items(field[1], field[0])
    start = literal_start(line.text, or_row=context.given.format == "json")
    if start is None or re.match(r"(?:\[\w*\])+\w", line.text[start:]):  # Go's `[9][9]int{`.
        return None
    return _Literal(context, line, in_source=True).items(start)


def read_in_program(context: Context, line: Line) -> Items | None:
    """Claims any other line of a program on which a grid opens."""
    if len(line.text) > _LONGEST_SOURCE_LINE or re.fullmatch(FLAT_LIST, line.text):
        return None
    lines = context.lines
    following = lines.take() if not lines.is_cut(line) and not context.in_list else None
    lines.put_back([following] if following else [])
    start = grid_start(line.text, following.text if following else "")
    return None if start is None else _Literal(context, line, in_source=True).items(start)


def raw_of(line: int, value: Any) -> Raw:
    """A parsed value as a puzzle, or as a collection of them."""
    return Raw(line, fields=value if isinstance(value, dict) else {PUZZLE: value})


class _Literal:
    """Reads from an opening bracket to the end of the line on which all are closed."""

    def __init__(self, context: Context, first: Line, *, in_source: bool) -> None:
        self._context, self._in_source = context, in_source
        self._first = self._line = first
        self._token: re.Match[str] | None = None

    def items(self, start: int, name: str | None = None) -> Items:
        """The puzzles in a literal. One with a `name` is a field of the puzzle beside it instead."""
        context, first = self._context, self._first
        if not self._in_source and (value := _strict_json(first.with_prose)) is not None:
            yield raw_of(first.number, value)._replace(template=partial(_template, first.with_prose))
            return
        try:
            statement: tuple[Line, int, str | None] | None = first, start, name
            while statement:
                yield from self._statement(*statement)
                statement = self._next_statement()
        except InputError:
            raise
        except ParseError as error:
            where = f" on line {self._line.number}" if self._line.number != first.number else ""
            self._skip_rest(first)
            yield context.failure(first, f"{error}{where}")

    def _statement(self, first: Line, start: int, name: str | None) -> Items:
        context = self._context
        may_be_code = self._in_source and not context.options.size
        if any(
            context.role_of(word) == "puzzle" for word in re.findall("[A-Za-z][a-z]+", first.text[:start])
        ):
            may_be_code = False
        for line, value in self._values(first, start, Parser(None if name else context)):
            if name:
                yield Field(first.number, name, value)
            elif not (may_be_code and _is_mere_code(value)):
                yield raw_of(line.number, value)
        for setting in (
            settings_in(self._rest().partition("[")[0], context).items() if self._in_source else ()
        ):
            yield Field(self._line.number + 1, *setting)

    def _next_statement(self) -> tuple[Line, int, str | None] | None:
        """Another grid or field in the code that follows a literal on its last line."""
        if not self._in_source or not re.search(r"[\[({]", rest := self._rest().lstrip(" ,;)")):
            return None
        name, start = field_start(rest, self._context.role_of) or (None, grid_start(rest))
        return None if start is None else (Line(self._line.number, rest), start, name)

    def _rest(self) -> str:
        return self._token.string[self._token.end() :] if self._token else ""

    def _values(self, first: Line, start: int, parser: Parser) -> Iterator[tuple[Line, Any]]:
        for token in self._tokens(first, start, parser):
            yield from parser.feed(token, self._line)
            if self._in_source and not parser.awaited and not self._context.lines.is_cut(self._line):
                return
        if parser.awaited:
            raise ParseError(f"a closing {quoted(parser.awaited)} is missing")

    def _tokens(self, first: Line, start: int, parser: Parser) -> Iterator[str]:
        """The tokens up to the end of a line on which all brackets are closed."""
        lines, text = self._context.lines, first.text[start:] if start else first.with_prose
        while True:
            cut, rest = lines.is_cut(self._line), ""
            for match in re.finditer(TOKEN, bare(text) if self._in_source else text):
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
            self._line, text = line, rest + line.with_prose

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


def _is_mere_code(value: Any) -> bool:
    """Whether a program's literal is too small for a grid, as `digits = [...]` is."""
    if not isinstance(value, list):
        return False
    parts = list(islice(scalars(value), SMALLEST_GRID**2))
    is_matrix = bool(value) and all(isinstance(row, list) and len(row) == len(value) for row in value)
    return len(parts) < SMALLEST_GRID**2 and not is_matrix and all(map(_is_no_row, parts))


def _is_no_row(part: Any) -> bool:
    if isinstance(part, str):
        return bool(re.fullmatch(r"[A-Za-z_]{2}[\w.]{0,12}", part) and part.strip("x_0123456789."))
    return type(part) is int and part < 10**3


def _template(text: str) -> Template:
    """A line of JSON: the members of its object, or else a whole grid."""
    pieces, decode, at = [], json.JSONDecoder().raw_decode, 0
    while key := re.compile(_KEY).match(text, at):
        at = decode(text, key.end())[1]
        pieces += [Piece(key[0]), Piece(text[key.end() : at], _JSON_VALUES, key[1], _json_value)]
    return Template([*pieces, Piece(f"{text[at:]}\n", key=None if pieces else PUZZLE)])


def _json_value(text: str) -> Any:
    if (value := _strict_json(text)) is None and text != "null":
        raise ValueError(text)
    return value


def _lead(text: str) -> str:
    """The brackets that a line starts with."""
    return text[: len(text) - len(text.lstrip("[{("))]


def _strict_json(text: str) -> Any:
    """The value of a line of plain JSON, which the standard library reads far faster; otherwise None."""
    is_own = text.startswith('{"format":"nonet-board"')  # Its rules may nest deeper than the parser goes.
    if not is_own and text.count("[") + text.count("{") > MAX_NESTING:
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None

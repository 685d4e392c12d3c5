"""The reader of bracketed data: JSON, JSON Lines, Python and C literals, printed arrays, MiniZinc.

One forgiving parser serves them all, since commas, quotes and comments are all they differ in.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from nonet.errors import ParseError
from nonet.formats import values
from nonet.formats.context import Context, Items
from nonet.formats.limits import MAX_NESTING, MAX_RECORD
from nonet.formats.lists import is_comment
from nonet.formats.results import quoted
from nonet.formats.rows import FLAT_LIST
from nonet.formats.source import InputError, Line
from nonet.geometry import MAX_SIZE

# As in `int[][] board = `, `np.array(` and `x = array2d(1..n, 1..n, `.
_PREAMBLE = (
    r"""\s*+(?:[\w\[\]<>:.*, ]{1,80}=\s*+(?:new \w+[\[\]]*\s*)?)?(?:[\w.]{1,40}\((?:\s*1\.\.\w+,)*\s*)?"""
)
_OPENING = r"""[\[{]\s*+(?:[\[{("'|%#\]}]|$|[\w.*?+-]++\s*+(?:[,\]}:(]|$)|[\d.-]+\s+[\d.-])|\(\s*+(?:[\[("']|$|\d+,)"""
_CELL_FIRST = r"\s*+\[[\w:,]*\](?:[\w.\[*?-]| +[\w.\[]|,[\w.\[])"
_TOKEN = r"""[\s,|]*+(?:(?:[#%]|//).*|("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[\w.+*?-]++\(?|.)|$)"""
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_WORDS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}


class _Open:
    """A bracket that has not closed yet."""

    def __init__(self, token: str, line: Line, is_collection: bool) -> None:
        self.closer = _CLOSERS[token[-1]]
        self.is_call = len(token) > 1
        self.line = line
        self.is_collection = is_collection
        self.items: list[Any] = []
        self.lines: list[Line] = []
        self.keys: list[str] = []
        self.is_streaming = False

    def holds_puzzles(self) -> bool:
        """Whether the items so far are surely puzzles, and not the rows or cells of one."""
        last = self.items[-1]
        nested = isinstance(last, list) and bool(last) and isinstance(last[0], list)
        many = len(self.items) > MAX_SIZE and isinstance(last, list | str) and len(last) > 15
        return (
            self.is_collection
            and not self.keys
            and (self.is_streaming or nested or many or isinstance(last, dict))
        )

    def value(self) -> Any:
        if self.keys:
            if len(self.keys) != len(self.items):
                raise ParseError("each key needs exactly one value")
            return dict(zip(self.keys, self.items, strict=True))
        return self.items[0] if self.is_call and self.items else self.items


class LiteralReader:
    """Claims a line that opens a bracket, but for a short flat list, which may be one row of several."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._line = Line(0, "")

    def __call__(self, line: Line) -> Items | None:
        text, forced = line.text, self._context.given.format == "json"
        if not any(opener in text for opener in _CLOSERS):
            return None
        start = re.match(f"{_PREAMBLE}(?={_OPENING})", text)
        if not start or (not forced and (re.match(_CELL_FIRST, text) or _is_row(text))):
            return None
        return self._read(line, start.end())

    def _read(self, first: Line, start: int) -> Items:
        context = self._context
        self._line = first
        try:
            for line, value in self._values(first, start):
                yield from self._puzzles(line, value)
        except InputError:
            raise
        except ParseError as error:
            where = f" on line {self._line.number}" if self._line.number != first.number else ""
            yield context.failure(first, f"{error}{where}")
            self._skip_rest(first)
        context.in_list = self._line.number == first.number and not start

    def _puzzles(self, line: Line, value: Any) -> Items:
        context = self._context
        for puzzle in values.puzzles_in(value):
            yield context.item(line, values.read_value, puzzle, context.options, context.read_field)

    def _values(self, first: Line, start: int) -> Iterator[tuple[Line, Any]]:
        """Each value that starts on this line, and from a long collection each item as soon as it is whole."""
        if (value := _strict_json(first.text)) is not None:
            yield first, value
            return
        stack: list[_Open] = []
        length, streamed = 0, False
        for token in self._tokens(first, start, stack):
            line = self._line
            if (length := length + len(token) + 1) > MAX_RECORD:
                raise InputError(
                    f"{self._context.lines.place(line)}: a puzzle over the limit of {MAX_RECORD >> 20} MiB"
                )
            if token[-1] in _CLOSERS and token[0] not in "\"'":
                if len(stack) == MAX_NESTING:
                    raise ParseError(f"brackets are nested deeper than the limit of {MAX_NESTING}")
                named = (
                    bool(stack and stack[-1].keys) and stack[-1].keys[-1].lower() in values.COLLECTION_NAMES
                )
                stack.append(_Open(token, line, not stack or (named and len(stack) == 1)))
                continue
            if not stack:  # The tail of a statement, such as `, dtype=int8);`.
                if token[0].isdigit():
                    raise ParseError(f"{quoted(token)} stands after the closing bracket")
                continue
            if token in (":", "="):
                top = stack[-1]
                if token == ":" and (top.closer != "}" or len(top.items) != len(top.keys) + 1):
                    raise ParseError("a colon is out of place")
                if token == ":":
                    top.keys.append(str(top.items.pop()))
                elif not top.is_call:
                    raise ParseError("an equals sign is out of place")
                continue
            if token in _CLOSERS.values():
                closed = stack.pop()
                if token != closed.closer:
                    raise ParseError(f"{quoted(token)} found, {quoted(closed.closer)} expected")
                value, line = closed.value(), closed.line
                if not stack:
                    if not streamed:
                        yield from _with_lines(closed, value)
                    length, streamed = 0, False
                    continue
            else:
                value = _scalar(token)
            top = stack[-1]
            top.items.append(value)
            if top.is_collection:
                top.lines.append(line)
                if top.holds_puzzles():
                    yield from zip(top.lines, top.items, strict=False)
                    top.items, top.lines, top.is_streaming = [], [], True
                    length, streamed = 0, True
        if stack:
            raise ParseError(f"a closing {quoted(stack[-1].closer)} is missing")

    def _tokens(self, first: Line, start: int, stack: list[_Open]) -> Iterator[str]:
        """The tokens up to the end of a line on which all brackets are closed."""
        lines, text, lead = self._context.lines, first.text[start:], _lead(first.text)
        # Among JSON Lines, one that is cut short must not swallow the next.
        is_alone = bool(lead) and first.text.strip() != lead
        while True:
            cut, rest = lines.is_cut(self._line), ""
            for match in re.finditer(_TOKEN, text):
                if cut and match[1] in ('"', "'"):
                    rest = text[match.start(1) :]
                    break
                if match[1]:
                    yield match[1]
            if len(rest) > MAX_RECORD:
                raise lines.too_long()
            if not cut and (not stack or (is_alone and self._context.in_list and not lines.ready())):
                return
            if (line := lines.take()) is None:
                return
            if not cut and is_alone and (_lead(line.text) == lead or self._is_listed(line)):
                lines.put_back([line])
                return
            self._line, text = line, rest + line.text

    def _is_listed(self, line: Line) -> bool:
        return self._context.in_list and re.match(r"[\w.]{16}", line.text) is not None

    def _skip_rest(self, first: Line) -> None:
        """After a fault, pass over what is left of the value."""
        lines = self._context.lines
        line: Line | None = self._line
        while line and lines.is_cut(line):
            line = lines.take()
        if self._line.number == first.number and self._context.in_list:
            return
        for line in lines:
            if not (line.text[:1] in " \t]})" or is_comment(line.text)):
                lines.put_back([line])
                return


def _is_row(text: str) -> bool:
    return len(text) < 10_000 and len(text.strip()) > 2 and re.fullmatch(FLAT_LIST, text) is not None


def _lead(text: str) -> str:
    """The brackets that a line starts with."""
    return text[: len(text) - len(text.lstrip("[{("))]


def _strict_json(text: str) -> Any:
    """The value of a line of plain JSON, which the standard library reads far faster; otherwise None."""
    if text.count("[") + text.count("{") > 500 or "[" * MAX_NESTING in text:
        return None
    import json

    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _with_lines(closed: _Open, value: Any) -> Iterator[tuple[Line, Any]]:
    if value is closed.items and values.is_collection(value):
        return zip(closed.lines, value, strict=True)
    return iter([(closed.line, value)])


def _scalar(token: str) -> Any:
    if token[0] in "\"'":
        if len(token) == 1:
            raise ParseError("a closing quote is missing")
        return _unescaped(token[1:-1]) if "\\" in token else token[1:-1]
    if not (token[0].isalnum() or token[0] in "_.+*?-"):
        raise ParseError(f"{quoted(token)} is out of place")
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", token):
        return int(token)
    if re.fullmatch(r"-?[0-9]{1,3}\.[0-9]*(?:e[+-]0[0-9])?", token):
        return float(token)
    return _WORDS.get(token, token)


def _unescaped(text: str) -> str:
    controls = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
    text = re.sub(
        r"\\(?:u([0-9a-fA-F]{4})|(.))",
        lambda match: chr(int(match[1], 16)) if match[1] else controls.get(match[2], match[2]),
        text,
    )
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

"""One forgiving parser for JSON, Python and C literals, printed arrays and MiniZinc data.

They differ only in commas, quotes and comments. It does not recurse, and it hands over the
items of a long collection as they close, so that neither depth nor length can exhaust memory.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from nonet.deadline import check_ambient
from nonet.errors import ParseError
from nonet.formats.limits import MAX_NESTING, MAX_RECORD, SMALLEST_GRID
from nonet.formats.source.lines import Line, plain
from nonet.formats.syntax.cells import count_error
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.maps import scalars
from nonet.formats.syntax.rows import FLAT_LIST
from nonet.layout import MAX_SIZE
from nonet.messages import quoted

_STRING = "|".join(rf"{quote}(?:[^{quote}\\]|\\.)*+{quote}" for quote in "\"'")
TOKEN = rf"[\s,|\ufeff\u200b]*+(?:(?:[#%]|//).*|/\*.*?\*/|({_STRING}|[\w.+*?-]++\(?|.)|$)"
"""Separators, then a comment or, as group 1, a string, a word, a call or any other character."""

_START = r"""(?x)\s*+
    (?: [\w\[\]<>:.*,\ ]{1,80} = \s*+ (?:new\ \w+[\[\]]*\s*)? )?    # int[][] board =
    (?: [\w.]{1,40} \( (?:\s*1\.\.\w+,)* \s* )?                     # np.array(  array2d(1..n, 1..n,
    (?= [\[{] \s*+ (?: [\[{("'|%\#\]}] | $ | [\w.*?+-]++\s*+(?:[,\]}:(]|$)
                      | (?:[\d.-]+|NaN|nan)\s+(?:[\d.-]|NaN|nan) )
      | \( \s*+ (?: [\[("'] | $ | \d+, ) )"""
_PENCILMARK_FIRST = r"""\s*+\[[\w:,]*\](?:[\w.\[*?-]|(?: +|,)[\w.\["])"""
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_WORDS = {
    **dict.fromkeys(
        ("null", "None", "nil", "Nothing", "nothing", "missing", "undef", "undefined", "NA", "NIL")
    ),
    **dict.fromkeys(("true", "True"), True),
    **dict.fromkeys(("false", "False"), False),
}
_LONGEST_HELD = 2**14
"""A list under a key waits for the keys that follow it, until its object has so many characters."""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


class Placed(list[Any]):
    """A list that may turn out to hold several puzzles, and so remembers where each item began."""

    def __init__(self) -> None:
        self.lines: list[Line] = []


def literal_start(text: str, *, or_row: bool = False) -> int | None:
    """Where the line opens a literal, if it does. A short flat list may be one row of several instead."""
    start = re.match(_START, text) if "[" in text or "{" in text or "(" in text else None
    if not start or or_row:
        return start.end() if start else None
    is_row = 2 < len(text.strip()) < 10_000 and re.fullmatch(FLAT_LIST, text)
    return None if is_row or re.match(_PENCILMARK_FIRST, text) else start.end()


class _Open:
    """A bracket that has not closed yet."""

    def __init__(self, token: str, line: Line, *, may_collect: bool) -> None:
        self.closer = _CLOSERS[token[-1]]
        self.is_call = len(token) > 1
        self.line = line
        self.items: list[Any] = Placed() if may_collect else []
        self.keys: list[str] = []
        self.holds_puzzles = False
        self.row_ends: list[int] = []
        """How many items stood before each semicolon."""

    def add(self, value: Any, line: Line) -> None:
        self.items.append(value)
        if len(self.items) > MAX_SIZE**2:
            if isinstance(value, dict | list):
                raise ParseError(f"a list has more items than the limit of {MAX_SIZE**2:,}")
            raise count_error(len(self.items), None)
        if isinstance(self.items, Placed) and not self.keys:
            self.items.lines.append(line)
            is_grid = isinstance(value, list) and bool(value) and isinstance(value[0], list)
            is_grid = is_grid and any(
                cell not in (0, 1) for cell in scalars(value)
            )  # Else it may be one-hot.
            too_many_for_rows = (
                len(self.items) > MAX_SIZE and isinstance(value, list | str) and len(value) > 15
            )
            self.holds_puzzles |= is_grid or too_many_for_rows or isinstance(value, dict)

    def make_key(self) -> None:
        if self.closer != "}" or len(self.items) != len(self.keys) + 1:
            raise ParseError("a colon is out of place")
        self.keys.append(str(self.items.pop()))

    def value(self) -> Any:
        if self.is_call and self.items:
            return self._argument()
        if (
            len(self.items) > len(self.row_ends) + 1 > 1 and not self.keys
        ):  # MATLAB's rows, not OCaml's items.
            ends = dict.fromkeys([0, *self.row_ends, len(self.items)])
            return [self.items[start:end] for start, end in pairwise(ends)]
        if not self.keys and (self.items or self.closer != "}"):
            return self.items
        if len(self.keys) != len(self.items):
            raise ParseError("each key needs exactly one value")
        return dict(zip(self.keys, self.items, strict=True))

    def _argument(self) -> Any:
        """`np.int64(5)` is 5, `matrix([...], 9, 9)` is its list, and `listOf(5, 3, ...)` is a list itself."""
        lists = [item for item in self.items if isinstance(item, list)]
        if len(lists) == 1:
            return lists[0]
        if len(self.items) >= SMALLEST_GRID and len(lists) in (0, len(self.items)):
            return self.items
        if sum(len(one) >= SMALLEST_GRID for one in lists) > 1:
            raise ParseError("a call has several lists among its arguments; assign each to a name")
        return max(lists, key=len, default=self.items[0])


class Parser:
    """Takes tokens one by one."""

    def __init__(self, context: Context | None = None) -> None:
        """Without a `context`, each value comes whole, even a list of puzzles."""
        self._context = context
        self._stack: list[_Open] = []
        self._length = 0
        self._has_handed_over = False
        self._handed_keys = 0
        """How many keys of the outermost object stood before the puzzles that were handed over."""

    @property
    def awaited(self) -> str | None:
        """The bracket that has to close next."""
        return self._stack[-1].closer if self._stack else None

    def feed(self, token: str, line: Line) -> Iterator[tuple[Line, Any]]:
        """The values that this token completes, each with its first line."""
        stack = self._stack
        self._length += len(token) + 1
        if self._length > MAX_RECORD:
            raise ParseError(f"one puzzle is over the limit of {MAX_RECORD >> 20} MiB")
        if token[-1] in _CLOSERS:
            self._open(token, line)
        elif not stack:  # The tail of a statement, such as `, dtype=int8);`.
            if token[0].isdigit():
                raise ParseError(f"{quoted(token)} stands after the closing bracket")
        elif token == ";":
            stack[-1].row_ends.append(len(stack[-1].items))
        elif token == ":":
            stack[-1].make_key()
        elif token in _CLOSERS.values():
            yield from self._close(token)
        elif token != "=" or not stack[-1].is_call:
            yield from self._add(_scalar(token), line)

    def _open(self, token: str, line: Line) -> None:
        stack = self._stack
        if len(stack) == MAX_NESTING:
            raise ParseError(f"brackets are nested deeper than the limit of {MAX_NESTING}")
        is_keyed = self._context and len(stack) == 1 and stack[0].keys
        role = self._context.role_of(stack[0].keys[-1]) if self._context and is_keyed else None
        is_outer = bool(self._context and not stack) or role in ("puzzle", "part", "collection")
        stack.append(_Open(token, line, may_collect=is_outer and len(token) == 1))

    def _close(self, token: str) -> Iterator[tuple[Line, Any]]:
        check_ambient()
        closed = self._stack.pop()
        if token != closed.closer:
            raise ParseError(f"{quoted(token)} found, {quoted(closed.closer)} expected")
        if self._stack:
            yield from self._add(closed.value(), closed.line)
            return
        if not self._has_handed_over:
            yield closed.line, closed.value()
        elif self._context and (
            late := self._context.changing(
                dict([*zip(closed.keys, closed.items, strict=False)][self._handed_keys + 1 :])
            )
        ):
            raise ParseError(f"the puzzles above {quoted(late)} were read without it; move it before them")
        self._length, self._has_handed_over = 0, False

    def _add(self, value: Any, line: Line) -> Iterator[tuple[Line, Any]]:
        top = self._stack[-1]
        top.add(value, line)
        outer = self._stack[0]
        is_due = outer is top or self._has_handed_over or self._length > _LONGEST_HELD
        if is_due and top.holds_puzzles and isinstance(top.items, Placed):
            above = dict(zip(outer.keys, outer.items, strict=False)) if outer is not top else {}
            for at, item in zip(top.items.lines, top.items, strict=False):
                yield at, {**above, outer.keys[-1]: [item]} if above else item
            self._handed_keys = len(above)
            top.items, self._length, self._has_handed_over = Placed(), 0, True


def value_in(text: str) -> Any:
    """The one literal that a text holds, or else the text itself."""
    parser, line = Parser(), Line(1, "")
    try:
        found = [value for token in re.findall(TOKEN, text) if token for _, value in parser.feed(token, line)]
    except ParseError:
        return text
    return found[0] if len(found) == 1 and not parser.awaited else text


def _scalar(token: str) -> Any:
    if token[0] in "\"'":
        if len(token) == 1:
            raise ParseError("a closing quote is missing")
        return unescaped(token[1:-1]) if "\\" in token else token[1:-1]
    if not (token := plain(token))[:1].isalnum() and token[:1] not in "_.+*?-":
        raise ParseError(f"{quoted(token)} is out of place")
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", token):
        return int(token)
    if re.fullmatch(r"-?[0-9]{1,3}\.[0-9]*(?:e[+-]0[0-9])?", token):
        return float(token)
    return _WORDS.get(token, token)


def unescaped(text: str) -> str:
    text = re.sub(
        r"\\(?:[ux]((?<=u)[0-9a-fA-F]{4}|(?<=x)[0-9a-fA-F]{2})|(.))",
        lambda match: chr(int(match[1], 16)) if match[1] else _ESCAPES.get(match[2], match[2]),
        text,
    )
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

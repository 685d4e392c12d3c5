"""Numbered lines from chunks of UTF-8."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self

from nonet.errors import ParseError
from nonet.formats.limits import MAX_LINE, MAX_RECORD
from nonet.formats.results import Place
from nonet.messages import printable

CHUNK = 2**20
_LOOK_ALIKES = {
    **dict.fromkeys(map(ord, "·•∙⋅。・□"), "."),
    **dict.fromkeys(map(ord, "‐‑‒–—−"), "-"),
    **dict.fromkeys(map(ord, "“”„"), '"'),
    **dict.fromkeys(map(ord, "‘’"), "'"),
    **dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad")),
}


class Line(NamedTuple):
    number: int
    text: str
    """Made `plain`."""
    written: str = ""
    """As it stands in the file."""

    @property
    def with_prose(self) -> str:
        """The text for a syntax with quotes. What stands between plain quotes keeps its typography."""
        return self.written if '"' in self.written else self.text


class InputError(ParseError):
    """A fault of the whole input, after which nothing more can be read."""

    @classmethod
    def of(cls, name: str, cause: str) -> Self:
        return cls(f"{printable(name) or 'the input'} {cause}")


class Lines:
    """The lines in chunks of UTF-8, with any line ends. Lines that were looked at can be put back.

    `buffer[offset:]` is the unread input, for readers that take many lines at once.
    """

    def __init__(
        self, chunks: Iterable[bytes], name: str, arrives_within: Callable[[float], bool] | None = None
    ) -> None:
        self.name = name
        self.buffer = b""
        self.offset = 0
        self.number = 1
        self.returned: list[Line] = []
        self._chunks = _with_line_ends(chunks)
        self._arrives_within = arrives_within

    def __iter__(self) -> Iterator[Line]:
        return iter(self.take, None)

    def take(self) -> Line | None:
        """The next line, or None at the end. A run of empty lines comes as one."""
        if self.returned:
            return self.returned.pop()
        if not self.has_line():
            return self._piece() if self.offset < len(self.buffer) else None
        end = self.buffer.index(b"\n", self.offset)
        line = self._line_up_to(end)
        if not line.text and (run := re.compile(rb"(?:\r?\n)++").match(self.buffer, end)):
            self.advance(run[0].count(b"\n"), run.end())
        else:
            self.advance(1, end + 1)
        return line

    def rest_from(self, first: Line) -> list[Line]:
        """This line and all that follow it, for a format that has one puzzle a file."""
        rest, length = [first], 0
        for line in self:
            rest.append(line)
            if (length := length + len(line.text) + 1) > MAX_RECORD:
                raise self.too_large(first)
        return rest

    def has_line(self) -> bool:
        """Wait until the buffer starts with a whole line. False at the end, or if the line is too long."""
        while True:
            end = self.buffer.find(b"\n", self.offset)
            if self.buffer.find(b"\r", self.offset, max(end - 1, 0) if end >= 0 else None) >= 0:
                # A lone CR ends a line too. CRLF alone is left as it is, which saves a pass over the input.
                rest = self.buffer[self.offset :].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                self.buffer, self.offset = rest, 0
            elif end >= 0:
                return end - self.offset <= MAX_LINE
            elif len(self.buffer) - self.offset > MAX_LINE or not (chunk := next(self._chunks, b"")):
                return False
            else:
                self.buffer, self.offset = self.buffer[self.offset :] + chunk, 0

    @property
    def next_number(self) -> int:
        return self.returned[-1].number if self.returned else self.number

    def behind(self, number: int) -> bytes | None:
        """The input from this line up to the next one to be taken, if the buffer still has it."""
        start, end = self._offset_of(number), self._offset_of(self.next_number)
        return None if start is None else self.buffer[start:end]

    def rewind(self) -> bool:
        """Return the lines that were put back to the buffer. False if it no longer has them."""
        if self.returned and (offset := self._offset_of(self.next_number)) is not None:
            self.number, self.offset, self.returned = self.next_number, offset, []
        return not self.returned

    def put_back(self, lines: Iterable[Line]) -> None:
        self.returned.extend(reversed(list(lines)))

    def advance(self, count: int, offset: int) -> None:
        """Move past `count` lines, which end at `offset`."""
        self.number += count
        self.offset = offset

    def ready(self, patience: float = 0.05) -> bool:
        """Whether `take` would return without waiting for someone to write more."""
        if self._arrives_within is None or self.returned or self.buffer.find(b"\n", self.offset) >= 0:
            return True
        return self._arrives_within(patience)

    def is_exhausted(self) -> bool:
        """Whether only empty lines are left. Those before another line are skipped."""
        line = next((line for line in self if line.text.strip(" ")), None)
        self.put_back([line] if line else [])
        return line is None

    def place(self, line: Line) -> Place:
        return Place(self.name, line.number)

    def is_cut(self, line: Line) -> bool:
        """Whether the line just taken is only a piece of a long one."""
        return line.number == self.number

    def too_long(self) -> InputError:
        return InputError(f"{Place(self.name, self.number)}: longer than the limit of {MAX_LINE >> 20} MiB")

    def too_large(self, first: Line) -> InputError:
        return InputError(f"{self.place(first)}: one puzzle is over the limit of {MAX_RECORD >> 20} MiB")

    def _offset_of(self, number: int) -> int | None:
        """Where a line that has been read starts. The first in the buffer may be the rest of a long one."""
        offset = self.offset
        for _ in range(self.number - number):
            if not (offset := self.buffer.rfind(b"\n", 0, max(offset - 1, 0)) + 1):
                return None
        return offset

    def _line_up_to(self, end: int) -> Line:
        # DOS ends a file with Ctrl-Z.
        written = self.buffer[self.offset : end].decode(errors="replace").rstrip("\r\x1a")
        return Line(self.number, plain(written), written)

    def _piece(self) -> Line:
        """Part of a line over the limit. JSON and XML often come as one line, and can be read in parts."""
        end = max(self.buffer.rfind(mark, self.offset, self.offset + CHUNK) for mark in b",>") + 1
        if not end:
            raise self.too_long()
        line = self._line_up_to(end)
        self.advance(0, end)
        return line


def plain(text: str) -> str:
    """The text with full-width digits, odd spaces and typographic marks turned into ASCII."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFKC", text).translate(_LOOK_ALIKES)


def arrival_test(file: Any) -> Callable[[float], bool] | None:
    """How to ask a pipe or terminal whether it has more input. None for a file, which always does."""
    if getattr(file, "seekable", bool)() and not getattr(file, "isatty", bool)():
        return None

    def arrives_within(seconds: float) -> bool:
        from select import select

        try:
            return bool(select([file], [], [], seconds)[0])
        except (OSError, TypeError, ValueError):  # No descriptor, or a pipe on Windows.
            return False

    return arrives_within


def _with_line_ends(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Non-empty chunks that never split a CRLF, with a line end after the last line."""
    last = b"\n"
    for chunk in filter(None, chunks):
        rest = chunk.removeprefix(b"\n") if last == b"\r" else chunk
        last = chunk[-1:]
        if rest:
            yield rest[:-1] + b"\n" if last == b"\r" else rest
    if last not in b"\r\n":
        yield b"\n"

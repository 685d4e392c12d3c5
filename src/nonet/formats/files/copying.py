"""Copying a list of puzzles byte for byte while it is read, leaving out chosen puzzles."""

from __future__ import annotations

import io
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice

from nonet.errors import ParseError
from nonet.formats.files.chunks import as_utf8, peek
from nonet.formats.limits import MAX_FIELD_LINES
from nonet.formats.results import Block, Entry, Record, one_at_a_time, puzzle_count


class LineCopier:
    """Iterate over `entries`. If `can_take` accepts the first, call `take` for each, and then `rest`."""

    def __init__(
        self,
        chunks: Iterator[bytes],
        read: Callable[..., Iterator[Entry]],
        encoding: str | None,
        *,
        may_copy: bool,
    ) -> None:
        """`read` is `formats.records` with the caller's options."""
        head, chunks = peek(chunks)
        self._is_copying = may_copy and not head.startswith(b"PK\x03\x04")
        if self._is_copying and 0 in head[:80]:  # In UTF-16 or 32, a line end is no single byte.
            chunks, encoding = as_utf8(chunks, encoding), "utf-8"
        self._chunks, self._read, self._encoding = chunks, read, encoding
        self._lines: deque[bytes] = deque()
        self._number = 1
        """The number of the first line in `_lines`."""
        self.heading = b""
        """All that stands above the first puzzle."""

    def entries(self) -> Iterator[Entry]:
        entries = self._read(_ChunkFile(self._noted()), encoding=self._encoding)
        for first in islice(entries, 1):
            if self._is_copying:
                self.heading = b"".join(self._taken(first.place.line - 1))
            yield first
        yield from entries

    def can_take(self, entry: Record | Block) -> bool:
        """Whether the entry's first puzzle has a line to itself. If not, all copying ends."""
        record = next(entry.records()) if isinstance(entry, Block) else entry
        has_note = b"box=" in self.heading or b"alphabet=" in self.heading  # It is for the next puzzle alone.
        if has_note or not (self._is_copying and self._lines_of(record)):
            self._is_copying = False
            self._lines.clear()
        return self._is_copying

    def take(self, entry: Record | Block, dropped: Sequence[int]) -> bytes:
        """The text up to and with the entry, without the puzzles at these offsets."""
        before = b"".join(self._taken(entry.place.line - self._number))
        if isinstance(entry, Block) and entry.lines_each == 1:
            is_kept = bytearray(b"\1") * puzzle_count(entry)
            for offset in dropped:
                is_kept[offset] = 0
            return before + b"".join(compress(self._taken(len(is_kept)), is_kept))
        if dropped:
            record = (
                entry if isinstance(entry, Record) else next(entry.part(dropped[0], dropped[0] + 1).records())
            )
            if isinstance(entry, Block) or not (count := self._lines_of(record)):
                raise ParseError(f"{record.place}: this repeat has no line to itself; pass --to line")
            self._taken(count)
        return before

    def rest(self) -> bytes:
        return b"".join(self._taken(len(self._lines)))

    def _taken(self, count: int) -> list[bytes]:
        self._number += max(count, 0)
        return [self._lines.popleft() for _ in range(count)]

    def _lines_of(self, record: Record) -> int:
        """How many lines the puzzle has to itself: 1, more if a quoted field runs on, or else 0."""
        if (skipped := record.place.line - self._number) < 0:
            return 0
        lines = [*islice(self._lines, skipped, skipped + 1 + MAX_FIELD_LINES)]
        open_quotes = [count for count, line in enumerate(lines, 1) if line.count(b'"') % 2]
        counts = [*open_quotes[1:2], 1] if open_quotes[:1] == [1] else [1]
        return next((count for count in counts if self._reads_as(b"".join(lines[:count]), record)), 0)

    def _reads_as(self, text: bytes, record: Record) -> bool:
        try:
            found = [*one_at_a_time(self._read(io.BytesIO(self.heading + text), encoding=self._encoding))]
        except ParseError:
            return False
        wanted = record.board, record.answer
        return (
            len(found) == 1 and isinstance(found[0], Record) and (found[0].board, found[0].answer) == wanted
        )

    def _noted(self) -> Iterator[bytes]:
        """The chunks. A CR at the end of one waits for the next, which may start with its LF."""
        waiting = b""
        for chunk in self._chunks:
            chunk, waiting = waiting + chunk.removesuffix(b"\r"), b"\r" * chunk.endswith(b"\r")
            yield self._note(chunk)
        yield self._note(waiting)

    def _note(self, chunk: bytes) -> bytes:
        if self._is_copying:
            is_open = self._lines and not self._lines[-1].endswith((b"\n", b"\r"))
            self._lines += ((self._lines.pop() if is_open else b"") + chunk).splitlines(keepends=True)
        return chunk


class _ChunkFile:
    """Chunks as a minimal file object for `formats.records`."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)

    def read(self, size: int) -> bytes:
        return next(self._chunks, b"") if size else b""

    def seekable(self) -> bool:
        """True makes the readers wait for whole puzzles, as they do in a file and not on a pipe."""
        return True

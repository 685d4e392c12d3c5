"""Writing a file of puzzles again without some of them, as nearly untouched as its format allows."""

from __future__ import annotations

import csv
import io
import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice
from typing import Any

from nonet.errors import ParseError
from nonet.formats.export.text import write_line
from nonet.formats.results import Block, Entry, Failure, Record, one_at_a_time, puzzle_count
from nonet.messages import quoted

Read = Callable[[bytes], Iterator[Entry]]
"""Gives the entries in some text, under the caller's options."""


def heading_in(head: bytes, read: Read) -> bytes | None:
    """What stands above the first puzzle of a file that starts so. None unless each has its own line."""
    entries: list[Record | Failure] = []
    try:
        for entry in one_at_a_time(read(head)):
            entries.append(entry)
            if isinstance(entry, Record):
                lines = head.splitlines(keepends=True)
                heading = b"".join(lines[: entries[0].place.line - 1])
                has_note = b"box=" in heading or b"alphabet=" in heading  # It is for the next puzzle alone.
                return (
                    None
                    if has_note or not _line_count(entry, lines[entry.place.line - 1 :], heading, read)
                    else heading
                )
    except ParseError:
        pass
    return None


class LineCopier:
    """Keeps the lines that pass through `noted`. Call `take` for each entry that is read, and then `rest`."""

    def __init__(self, heading: bytes, read: Read) -> None:
        self._heading, self._read = heading, read
        self._lines: deque[bytes] = deque()
        self._number = 1
        """The number of the first line in `_lines`."""

    def noted(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """The chunks. A CR at the end of one waits for the next, which may start with its LF."""
        waiting = b""
        for chunk in chunks:
            chunk, waiting = waiting + chunk.removesuffix(b"\r"), b"\r" * chunk.endswith(b"\r")
            yield self._note(chunk)
        yield self._note(waiting)

    def take(self, entry: Record | Block, dropped: Sequence[int]) -> bytes:
        """The text up to and with the entry, without the heading or the puzzles at these offsets."""
        self._taken(len(self._heading.splitlines()) + 1 - self._number)
        before = b"".join(self._taken(entry.place.line - self._number))
        if isinstance(entry, Block) and entry.lines_each == 1:
            is_kept = bytearray(b"\1") * puzzle_count(entry)
            for offset in dropped:
                is_kept[offset] = 0
            return before + b"".join(compress(self._taken(len(is_kept)), is_kept))
        if dropped:
            count = isinstance(entry, Record) and _line_count(entry, self._lines, self._heading, self._read)
            if not count or entry.place.line != self._number:
                raise ParseError(f"{entry.place}: this repeat has no line to itself; pass --to line")
            self._taken(count)
        return before

    def rest(self) -> bytes:
        return b"".join(self._taken(len(self._lines)))

    def _taken(self, count: int) -> list[bytes]:
        self._number += max(count, 0)
        return [self._lines.popleft() for _ in range(count)]

    def _note(self, chunk: bytes) -> bytes:
        is_open = self._lines and not self._lines[-1].endswith((b"\n", b"\r"))
        self._lines += ((self._lines.pop() if is_open else b"") + chunk).splitlines(keepends=True)
        return chunk


class RowWriter:
    """Named values as the rows of one CSV table, or as JSON Lines."""

    def __init__(self, *, as_table: bool, heading: bytes = b"") -> None:
        """`heading` is that of a table that has been begun."""
        self._as_table = as_table
        header = heading.decode(errors="replace").lstrip("\ufeff").strip().rpartition("\n")[2]
        self._delimiter = max(",;\t|", key=header.count)
        self._names = [name.strip().lower() for name in next(csv.reader([header], delimiter=self._delimiter))]

    def text(self, rows: Iterable[Mapping[str, Any]]) -> bytes:
        if not self._as_table:
            return "".join(f"{json.dumps(row, default=str)}\n" for row in rows).encode()
        writer = csv.writer(text := io.StringIO(), delimiter=self._delimiter, lineterminator="\n")
        for row in rows:
            if not self._names:
                writer.writerow(row)
                self._names = [name.lower() for name in row]
            values = {name.lower(): value for name, value in row.items()}
            if new := [name for name in values if name not in self._names]:
                raise ParseError(f"the column {quoted(new[0])} is not in the table so far, and would be lost")
            cells = map(values.get, self._names)
            writer.writerow(
                json.dumps(one, default=str) if isinstance(one, list | dict) else one for one in cells
            )
        return text.getvalue().encode(errors="replace")


def holds_only_grids(chunks: Iterable[bytes], entries: Iterable[Entry]) -> bool:
    """Whether every letter and digit of a text is a cell of one of its puzzles, or in a note on its shape."""
    in_text, givens, blanks = sum(map(_symbol_count, chunks)), 0, 0
    for entry in entries:
        if isinstance(entry, Failure) or (isinstance(entry, Record) and entry.board.rules):
            return False
        cells = entry.cells if isinstance(entry, Block) else entry.board.cells
        blanks += cells.count(0)
        if isinstance(entry, Block):
            givens += len(cells) - cells.count(0)
        else:
            givens += _symbol_count(write_line(entry.applied()).encode())
    return in_text in (givens, givens + blanks)


def _symbol_count(text: bytes) -> int:
    return len(re.sub(rb"[\W_]+", b"", text))


def _line_count(record: Record, lines: Iterable[bytes], heading: bytes, read: Read) -> int:
    """How many of these lines the puzzle has to itself: 1, more if a quoted field runs on, or else 0."""
    own, is_quoted = [], False
    for line in lines:
        own.append(line)
        if not (is_quoted := is_quoted != bool(line.count(b'"') % 2)):
            break
    for count in dict.fromkeys([len(own), 1]):
        try:
            found = [*islice(one_at_a_time(read(heading + b"".join(own[:count]))), 2)]
        except ParseError:
            continue
        wanted = record.board.applied, record.answer
        if (
            len(found) == 1
            and isinstance(found[0], Record)
            and (found[0].board.applied, found[0].answer) == wanted
        ):
            return count
    return 0

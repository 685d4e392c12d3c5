"""Files of puzzles written again without some of them, for `nonet dedupe`. Nothing else in them is lost."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import IO, Any

import numpy as np

from nonet.api.writing import written
from nonet.errors import ParseError
from nonet.formats import registry
from nonet.formats.array_reading import ArrayReader
from nonet.formats.copying import LineCopier, RowWriter, heading_in
from nonet.formats.options import Options
from nonet.formats.reading import chunk_entries
from nonet.formats.results import Block, Entry, Failure, Record, one_at_a_time, puzzle_count
from nonet.formats.source.array_files import open_columns
from nonet.formats.source.chunks import as_utf8, chunks_of, peek
from nonet.formats.source.lines import CHUNK
from nonet.native.packed import format_lines, split_grids

ARRAY_FORMATS = ("npy", "npz", "parquet")


class Copy:
    """Read each file through `entries`. Call `write` for each but a Failure before asking for more."""

    def __init__(
        self,
        target: IO[bytes],
        promised: Collection[str],
        to: str | None,
        options: Options,
        encoding: str | None,
        has_rows: Mapping[str, bool],
    ) -> None:
        """`promised` are the formats that the target's name allows. With `to`, only the puzzles are written.

        `has_rows` says of arrays in an `.npz` whether they have a row for each puzzle.
        """
        self._target, self._promised, self._to, self._has_rows = target, promised, to, has_rows
        self._options, self._encoding = options._replace(keeps_fields=True), encoding
        self._copier: LineCopier | None = None
        self._rows: RowWriter | None = None
        self._is_kept: bytearray | None = None
        self._heading: bytes | None = None
        self._is_mid_line = False
        self.is_untouched = True
        """Whether all that has been written so far is as it was in its file."""

    def entries(self, file: IO[bytes], name: str) -> Iterator[Entry]:
        if self._is_mid_line:
            self._put(b"\n")
        self._copier = self._is_kept = None
        head, chunks = peek(chunks_of(file, name))
        format = registry.claimant("file", head)
        kind = format and format.name
        if kind not in self._promised and (wanted := [one for one in ARRAY_FORMATS if one in self._promised]):
            raise ParseError(f"{name} is no .{wanted[0]} file, and rows keep their format")
        if kind in ARRAY_FORMATS:
            with open_columns(str(kind), file, head, chunks, name) as columns:
                yield from self._array_entries(
                    ArrayReader(columns, name, self._options), kind in self._promised
                )
        else:
            yield from self._text_entries(head, chunks, name, may_copy=not kind and not self._to)

    def write(self, entry: Record | Block, dropped: Sequence[int]) -> None:
        """Pass on all but the puzzles at these offsets."""
        left_out = set(dropped)
        if self._is_kept is not None:
            for offset in dropped:
                self._is_kept[entry.place.line - 1 + offset] = 0
        elif self._copier:
            self._put(self._copier.take(entry, dropped))
        elif isinstance(entry, Block) and self._to in (None, "line") and not entry.unapplied:
            grids = (grid for offset, grid in enumerate(split_grids(entry.cells)) if offset not in left_out)
            self._put(format_lines(b"".join(grids)))
        else:
            for offset, record in enumerate(one_at_a_time([entry])):
                if offset not in left_out and isinstance(record, Record):
                    self._put(self._anew(record))

    def _array_entries(self, reader: ArrayReader, keeps_format: bool) -> Iterator[Entry]:
        """The rows to keep are noted in one pass, and copied in a second."""
        self.is_untouched &= keeps_format
        self._is_kept = is_kept = None if self._to else bytearray()
        for entry in reader.entries():
            if is_kept is not None:
                is_kept += b"\1" * puzzle_count(entry)
            yield entry  # type: ignore[misc]
        if is_kept is None:
            return
        keep = np.frombuffer(is_kept, np.bool_)
        if keeps_format:
            reader.copy(keep, self._has_rows, self._target)
            return
        for rows in reader.rows(keep, self._has_rows):
            if all(len(row) == 1 for row in rows) and not self._promised:
                self._put("".join(f"{value}\n" for row in rows for value in row.values()).encode())
            else:
                self._put(self._row_writer(as_table="json" not in self._promised).text(rows))

    def _text_entries(
        self, head: bytes, chunks: Iterator[bytes], name: str, *, may_copy: bool
    ) -> Iterator[Entry]:
        encoding = self._encoding
        if may_copy and 0 in head[:80]:  # In UTF-16 or 32, a line end is no single byte.
            chunks, encoding = as_utf8(chunks, encoding), "utf-8"
        head, chunks = peek(chunks, CHUNK)
        read: Any = partial(chunk_entries, name=name, encoding=encoding, options=self._options)
        heading = heading_in(head, lambda text: read([text])) if may_copy else None
        is_json = head[len(heading or b"") :].lstrip(b"\xef\xbb\xbf")[:1] in (b"{", b"[")
        is_other_table = self._heading not in (None, heading) and all(
            map(_is_header, (self._heading, heading))
        )
        if heading is None or is_other_table or ("json" in self._promised and not is_json):
            self.is_untouched = False
            self._rows = (
                RowWriter(as_table=True, heading=self._heading or b"") if is_other_table else self._rows
            )
            entries = read(chunks, blocks=bool(self._to), titles=True)
        else:
            self._put(
                heading if heading != self._heading else b""
            )  # Parts of one table need their header once.
            self._copier, self._heading = LineCopier(heading, lambda text: read([text])), heading
            entries = read(self._copier.noted(chunks), blocks=True)
        is_readable = False
        for entry in entries:
            is_readable |= not isinstance(entry, Failure)
            yield entry
        if not is_readable:
            raise ParseError(f"no puzzle in {name} could be read")
        self._put(self._copier.rest() if self._copier else b"")

    def _anew(self, record: Record) -> bytes:
        if self._to:
            return f"{written(record, self._to)}\n".encode(errors="replace")
        line = written(record, None)
        fields = record.fields or {"puzzle": line}
        if record.fields or "json" in self._promised:
            titled = {"title": record.title} if record.title and not record.fields else {}
            return self._row_writer(as_table="csv" in self._promised).text([{**fields, **titled}])
        remark = f" # {record.title}" if record.title and not record.board.rules and line[0] != "{" else ""
        return f"{line}{remark}\n".encode(errors="replace")

    def _row_writer(self, *, as_table: bool) -> RowWriter:
        self._rows = self._rows or RowWriter(as_table=as_table, heading=self._heading or b"")
        return self._rows

    def _put(self, text: bytes) -> None:
        if text:
            self._target.write(text)
            self._is_mid_line = not text.endswith((b"\n", b"\r"))


def _is_header(heading: bytes | None) -> bool:
    last = (heading or b"").strip().rpartition(b"\n")[2]
    return not last.startswith((b"#", b"%", b"//")) and any(mark in last for mark in b",;\t|")

"""Writing a data set as CSV, `.npz` or Parquet, some rows at a time."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from io import StringIO
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nonet.board import Board
from nonet.errors import NonetError
from nonet.formats.export.text import write_line
from nonet.formats.results import Record
from nonet.formats.source.numpy_files import new_archive, write_array
from nonet.formats.source.parquet import NEEDS_PYARROW, ROWS_A_GROUP
from nonet.layout import Box
from nonet.native.packed import format_lines

VERSION = 1


class Part(NamedTuple):
    """Some rows of a data set."""

    box: Box
    columns: dict[str, NDArray[Any]]
    """Grids as `(n, cells)`, and any other column, text included, as `(n,)`."""

    def count_rows(self) -> int:
        return len(self.columns["puzzle"])

    def only(self, rows: Sequence[int]) -> Part:
        return Part(self.box, {name: column[rows] for name, column in self.columns.items()})

    def values(self) -> dict[str, list[Any]]:
        """The columns, with each grid as a line of text."""
        return {
            name: self._lines(column) if column.ndim == 2 else column.tolist()
            for name, column in self.columns.items()
        }

    def _lines(self, grids: NDArray[Any]) -> list[str]:
        if self.box == (3, 3):
            return format_lines(grids.tobytes()).decode().split()
        return [write_line(Record(Board(cells, box=self.box))) for cells in grids.tolist()]


def write_csv(parts: Iterable[Part], target: IO[bytes]) -> None:
    for number, part in enumerate(parts):
        text = StringIO()
        rows = zip(*part.values().values(), strict=True)
        csv.writer(text, lineterminator="\n").writerows(rows if number else chain([part.columns], rows))
        target.write(text.getvalue().encode())


def write_npz(parts: Iterable[Part], target: IO[bytes]) -> None:
    """An archive holds one array after another, so the columns wait in temporary files."""
    with ExitStack() as stack:
        waiting: dict[str, IO[bytes]] = {}
        types: dict[str, np.dtype[Any]] = {}
        counts = []
        for part in parts:
            counts.append(part.count_rows())
            for name, column in part.columns.items():
                if name not in waiting:
                    waiting[name] = stack.enter_context(TemporaryFile())
                np.save(waiting[name], column)
                # Text is as wide as its longest row.
                types[name] = np.promote_types(types.get(name, column.dtype), column.dtype)
        archive = stack.enter_context(new_archive(target, is_packed=True))
        for name, column in part.columns.items():
            waiting[name].seek(0)
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                data = (np.load(waiting[name]).astype(types[name]).tobytes() for _ in counts)
                write_array(member, types[name], (sum(counts), *column.shape[1:]), data)
        for name, value in (("box", part.box), ("version", VERSION)):
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, np.array(value, np.int64))


def write_parquet(parts: Iterable[Part], target: IO[bytes]) -> None:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise NonetError(f"Parquet {NEEDS_PYARROW}") from None
    with ExitStack() as stack:
        writer = None
        for group in _groups(parts):
            table = pyarrow.concat_tables(pyarrow.table(part.values()) for part in group)
            if writer is None:
                schema = table.schema.with_metadata({"nonet-dataset": str(VERSION)})
                writer = stack.enter_context(
                    ParquetWriter(target, schema, compression="zstd", use_dictionary=False)
                )
            writer.write_table(table)


def _groups(parts: Iterable[Part]) -> Iterator[list[Part]]:
    group, rows = [], 0
    for part in parts:
        group.append(part)
        if (rows := rows + part.count_rows()) >= ROWS_A_GROUP:
            yield group
            group, rows = [], 0
    if group:
        yield group


WRITERS: dict[str, Callable[[Iterable[Part], IO[bytes]], None]] = {
    "csv": write_csv,
    "npz": write_npz,
    "parquet": write_parquet,
}
"""Each needs at least one part."""

"""Parquet, through pyarrow, which is optional."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from nonet.formats.arrays.table import ROWS_AT_ONCE, Rows, blaming_damage
from nonet.formats.files.lines import InputError

NEEDS_PYARROW = 'needs pyarrow: in the clone of nonet, pip install ".[parquet]"'
ROWS_A_GROUP = 2**16


class ParquetTable:
    def __init__(self, file: IO[bytes], name: str) -> None:
        try:
            from pyarrow.parquet import ParquetFile
        except ImportError:
            raise InputError.of(name, f"is a Parquet file, which {NEEDS_PYARROW}") from None
        self._name = name
        with blaming_damage(name, "Parquet"):
            self._file = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            self._schema = self._file.schema_arrow
            self.names: list[str] = self._schema.names

    def may_hold_grids(self, name: str) -> bool:
        from pyarrow import types

        return not types.is_primitive(self._schema.types[self.names.index(name)])

    def beside(self, puzzle: str, names: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
        return list(names), {}

    def parts(self, grids: Sequence[str], others: Sequence[str]) -> Iterator[Sequence[Rows]]:
        with blaming_damage(self._name, "Parquet"):
            for batch in self._batches(ROWS_AT_ONCE, [*grids, *others]):
                yield [_rows(batch.column(name)) for name in (*grids, *others)]

    def copy(self, keep: NDArray[np.bool_], target: IO[bytes]) -> None:
        from pyarrow.parquet import ParquetWriter

        with ParquetWriter(target, self._schema) as writer:
            start = 0
            for batch in self._batches(ROWS_A_GROUP):
                writer.write_batch(batch.filter(keep[start : start + len(batch)]))
                start += len(batch)

    def _batches(self, rows: int, columns: list[str] | None = None) -> Iterator[Any]:
        with blaming_damage(self._name, "Parquet"):
            yield from self._file.iter_batches(rows, columns=columns, use_threads=False)


def _rows(column: Any) -> Rows:
    """Lists of 81 numbers, or of nine lists of nine, become an array. All else becomes Python values."""
    from pyarrow import types

    if types.is_string(column.type):
        return list(column.to_numpy(zero_copy_only=False).tolist())  # Several times faster than `to_pylist`.
    cells, shape = column, [len(column)]
    is_list = types.is_list, types.is_large_list, types.is_fixed_size_list
    while any(test(cells.type) for test in is_list) and not cells.null_count:
        lengths = cells.value_lengths().unique().to_pylist()
        if lengths not in ([9], [81]):
            break
        cells, shape = cells.flatten(), [*shape, *lengths]
    if shape[1:] in ([81], [9, 9]) and (types.is_integer(cells.type) or types.is_floating(cells.type)):
        return np.reshape(cells.to_numpy(zero_copy_only=False), shape)
    return list(column.to_pylist())

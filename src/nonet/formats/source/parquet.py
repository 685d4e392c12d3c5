"""Parquet, through pyarrow, which is optional."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from nonet.formats.limits import MAX_EXPANSION, MAX_RECORD, MAX_UNPACKED
from nonet.formats.source.columns import BYTES_AT_ONCE, ROWS_AT_ONCE, Rows, blaming_damage
from nonet.formats.source.lines import InputError
from nonet.messages import quoted

NEEDS_PYARROW = 'needs pyarrow: in the clone of nonet, pip install ".[parquet]"'
ROWS_A_GROUP = 2**16


class ParquetColumns:
    def __init__(self, file: IO[bytes], name: str) -> None:
        try:
            from pyarrow.parquet import ParquetFile
        except ImportError:
            raise InputError.of(name, f"is a Parquet file, which {NEEDS_PYARROW}") from None
        self._name = name
        with blaming_damage(name, "Parquet"):
            self._file = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            self._schema, self._index = _with_stored_index(self._file.schema_arrow)
            self.names: list[str] = self._schema.names
            self._unexpanded = ParquetFile(file, buffer_size=2**20, read_dictionary=self._leaves())

    def may_hold_grids(self, name: str) -> bool:
        from pyarrow import types

        return not types.is_primitive(self._schema.types[self.names.index(name)])

    def holds_objects(self, name: str) -> bool:
        return False

    def constants(self, puzzle: str, role_of: Callable[[str], str | None]) -> dict[str, Any]:
        return {}

    def parts(self, grids: Sequence[str], others: Sequence[str]) -> Iterator[Sequence[Rows]]:
        with blaming_damage(self._name, "Parquet"):
            for batch in self._batches(ROWS_AT_ONCE, [*grids, *others]):
                yield [_rows(batch.column(name)) for name in (*grids, *others)]

    def copy(self, keep: NDArray[np.bool_], columns: Collection[str], target: IO[bytes]) -> None:
        from pyarrow.parquet import ParquetWriter

        with ParquetWriter(target, self._schema) as writer, blaming_damage(self._name, "Parquet"):
            start = 0
            for batch in self._batches(ROWS_A_GROUP, self.names):
                writer.write_batch(batch.filter(keep[start : start + len(batch)]))
                start += len(batch)

    def _leaves(self) -> list[str]:
        return [self._file.schema.column(number).path for number in range(self._file.metadata.num_columns)]

    def _batches(self, most_rows: int, columns: list[str]) -> Iterator[Any]:
        index = self._index if self.names[-1] in columns else None
        columns, start = [name for name in columns if not index or name != self.names[-1]], 0
        for group in range(self._file.num_row_groups):
            leaves = (self._file.metadata.row_group(group).column(at) for at in range(len(self._leaves())))
            widest_row = sum(self._widest_row(group, leaf, columns) for leaf in leaves)
            rows = max(1, min(most_rows, 4 * BYTES_AT_ONCE // max(widest_row, 1)))
            for batch in self._file.iter_batches(rows, [group], columns, use_threads=False):
                numbers = np.array(index[start : (start := start + len(batch))]) if index else None
                yield batch if numbers is None else batch.append_column(self._schema.field(-1), numbers)

    def _widest_row(self, group: int, leaf: Any, columns: list[str]) -> int:
        """The bytes that one row of a column may take. Raises if all of them together are over the limit."""
        name, rows = leaf.path_in_schema, self._file.metadata.row_group(group).num_rows
        if not rows or not any(name == column or name.startswith(f"{column}.") for column in columns):
            return 0
        stored = max(leaf.total_uncompressed_size, 8 * leaf.num_values)
        self._check_size(name, stored, leaf)
        if leaf.physical_type != "BYTE_ARRAY" or stored * leaf.num_values <= MAX_UNPACKED // 2:
            return int(stored // rows)
        # One text is stored for all the values that repeat it, or that start like it.
        longest = min(leaf.total_uncompressed_size, MAX_RECORD)
        if "DELTA_BYTE_ARRAY" not in leaf.encodings and name in self.names:
            from pyarrow import compute

            first = next(self._unexpanded.iter_batches(1, [group], [name], use_threads=False)).column(0)
            lengths = compute.binary_length(getattr(first, "dictionary", first)).fill_null(0).to_numpy()
            longest = int(lengths.max(initial=0))
            self._check_size(name, int(lengths.sum()) * rows // max(len(lengths), 1), leaf)
        return int(max(longest * leaf.num_values, stored) // rows)

    def _check_size(self, column: str, unpacked: int, leaf: Any) -> None:
        if unpacked > max(MAX_UNPACKED, MAX_EXPANSION * leaf.total_compressed_size):
            limit = f"the limit of {MAX_UNPACKED >> 20} MiB and {MAX_EXPANSION:,} times its size"
            raise InputError.of(self._name, f"has a column {quoted(column)} that unpacks to over {limit}")


def _with_stored_index(schema: Any) -> tuple[Any, range | None]:
    """pandas keeps only the ends of an index such as 100, 101, ... With rows left out, it needs a column."""
    import pyarrow

    about = schema.pandas_metadata or {}
    match about.get("index_columns"):
        case [{"kind": "range", "name": name, "start": start, "stop": stop, "step": step}] if (
            name or start or step != 1
        ):
            field = "__index_level_0__" if name is None or name in schema.names else str(name)
            about["index_columns"] = [field]
            types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
            about["columns"].append({"name": name, "field_name": field, **types})
            metadata = schema.metadata | {b"pandas": json.dumps(about).encode()}
            wider = schema.append(pyarrow.field(field, pyarrow.int64()))
            return wider.with_metadata(metadata), range(start, stop, step)
    return schema, None


def _rows(column: Any) -> Rows:
    """Tensors, and lists of numbers that all have one shape, become an array; all else, Python values."""
    from pyarrow import types

    if types.is_string(column.type) or types.is_large_string(column.type):
        return list(column.to_numpy(zero_copy_only=False).tolist())  # Several times faster than `to_pylist`.
    if hasattr(column, "to_numpy_ndarray"):
        if not column.null_count:
            return np.asarray(column.to_numpy_ndarray())
        return [one.to_numpy() if one.is_valid else None for one in column]
    cells, shape = column, [len(column)]
    is_list = types.is_list, types.is_large_list, types.is_fixed_size_list
    while any(test(cells.type) for test in is_list) and not cells.null_count:
        if len(lengths := cells.value_lengths().unique().to_pylist()) != 1:
            break
        cells, shape = cells.flatten(), [*shape, *lengths]
    if shape[1:] and (types.is_integer(cells.type) or types.is_floating(cells.type)):
        return np.reshape(cells.to_numpy(zero_copy_only=False), shape)
    return list(column.to_pylist())

"""What the three kinds of file have in common: named columns, read some rows at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from nonet.errors import NonetError
from nonet.formats.arrays import array_kind
from nonet.formats.files.lines import InputError
from nonet.messages import printable

Rows = NDArray[Any] | list[Any]
"""Part of a column: an array of numbers, or else Python values."""

ROWS_AT_ONCE = 8192


class Table(Protocol):
    names: list[str]

    def may_hold_grids(self, name: str) -> bool: ...

    def beside(self, puzzle: str, names: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
        """Of these columns, those with a value for each puzzle; and the one value of each of the others."""

    def parts(self, grids: Sequence[str], others: Sequence[str]) -> Iterator[Sequence[Rows]]:
        """The same rows of each of these columns, from the first row to the last."""

    def copy(self, keep: NDArray[np.bool_], target: IO[bytes]) -> None:
        """Write the file again with all its columns, but only these rows."""


@contextmanager
def open_table(file: Any, head: bytes, chunks: Iterable[bytes], name: str) -> Iterator[Table]:
    """The table in a file that has begun to be read as `chunks`, which start with `head`."""
    kind = array_kind(head)
    with ExitStack() as stack:
        if not _rewinds_to(file, head):  # A pipe, or gzip.
            file = stack.enter_context(TemporaryFile())
            file.writelines(chunks)
            file.seek(0)
        if kind == ".parquet":
            from nonet.formats.arrays.parquet import ParquetTable

            yield ParquetTable(file, name)
        else:
            from nonet.formats.arrays.numpy_files import NumpyTable

            yield NumpyTable(file, name, is_zipped=kind == ".npz")


@contextmanager
def blaming_damage(name: str, kind: str) -> Iterator[None]:
    """NumPy, zipfile and pyarrow raise errors of every kind on a damaged file."""
    try:
        yield
    except (NonetError, MemoryError):
        raise
    except Exception as error:
        raise InputError.of(name, f"is a damaged {kind} file: {printable(str(error)[:80])}") from None


def _rewinds_to(file: Any, head: bytes) -> bool:
    if not getattr(file, "seekable", bool)():
        return False
    reached = file.tell()
    file.seek(0)
    starts_so = file.read(len(head)) == head
    file.seek(0 if starts_so else reached)
    return bool(starts_so)

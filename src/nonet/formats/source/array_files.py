"""Opens a file of arrays. Nothing is ever unpickled."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import Any

from nonet.formats.source.columns import Columns
from nonet.formats.source.numpy_files import NumpyColumns
from nonet.formats.source.parquet import ParquetColumns


@contextmanager
def open_columns(
    format: str, file: Any, head: bytes, chunks: Iterable[bytes], name: str
) -> Iterator[Columns]:
    """The columns of a file that has begun to be read as `chunks`, which start with `head`."""
    with ExitStack() as stack:
        if not _rewinds_to(file, head):  # A pipe, or gzip.
            file = stack.enter_context(TemporaryFile())
            file.writelines(chunks)
            file.seek(0)
        if format == "parquet":
            yield ParquetColumns(file, name)
        else:
            yield NumpyColumns(file, name, is_zipped=format == "npz")


def _rewinds_to(file: Any, head: bytes) -> bool:
    if not getattr(file, "seekable", bool)():
        return False
    reached = file.tell()
    file.seek(0)
    starts_so = file.read(len(head)) == head
    file.seek(0 if starts_so else reached)
    return bool(starts_so)

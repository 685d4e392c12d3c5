"""What `.npy`, `.npz`, Parquet and data frames have in common: named columns, read some rows at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from nonet.errors import NonetError
from nonet.formats.source.lines import InputError
from nonet.messages import printable

Rows = NDArray[Any] | list[Any]
"""Part of a column: an array of numbers, or else Python values."""

ROWS_AT_ONCE = 8192
BYTES_AT_ONCE = 2**23


class Columns(Protocol):
    names: list[str]

    def may_hold_grids(self, name: str) -> bool: ...

    def holds_objects(self, name: str) -> bool:
        """Whether the column is pickled, and so is never read."""

    def constants(self, puzzle: str, role_of: Callable[[str], str | None]) -> dict[str, Any]:
        """The values that stand beside all the puzzles, and so are no columns."""

    def parts(self, grids: Sequence[str], others: Sequence[str]) -> Iterator[Sequence[Rows]]:
        """The same rows of each of these columns, from the first row to the last."""


class FileColumns(Columns, Protocol):
    def copy(self, keep: NDArray[np.bool_], columns: Collection[str], target: IO[bytes]) -> None:
        """Write the file again with all that it holds, but only these rows of these columns."""


@contextmanager
def blaming_damage(name: str, kind: str) -> Iterator[None]:
    """NumPy, zipfile and pyarrow raise errors of every kind on a damaged file."""
    try:
        yield
    except (NonetError, MemoryError):
        raise
    except Exception as error:
        raise InputError.of(name, f"is a damaged {kind} file: {printable(str(error)[:80])}") from None

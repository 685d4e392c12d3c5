"""A data frame in memory, as columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from nonet.formats.source.columns import ROWS_AT_ONCE, Rows


class FrameColumns:
    """Of pandas or Polars: anything that has `columns`, and gives one by its name."""

    def __init__(self, frame: Any) -> None:
        self._columns = {str(name): np.asarray(frame[name]) for name in frame.columns}
        self._length = len(frame)
        self.names = list(self._columns)

    def may_hold_grids(self, name: str) -> bool:
        return self._columns[name].dtype.kind in "OSU"

    def holds_objects(self, name: str) -> bool:
        return False

    def constants(self, puzzle: str, role_of: Callable[[str], str | None]) -> dict[str, Any]:
        return {}

    def parts(self, grids: Sequence[str], others: Sequence[str]) -> Iterator[Sequence[Rows]]:
        for start in range(0, self._length, ROWS_AT_ONCE):
            columns = (self._columns[name][start : start + ROWS_AT_ONCE] for name in (*grids, *others))
            yield [[*map(_value, column.tolist())] for column in columns]


def _value(cell: Any) -> Any:
    """As a file would have it, with None for what pandas marks as missing."""
    if isinstance(cell, np.ndarray):
        return [*map(_value, cell.tolist())]
    is_missing = cell != cell if isinstance(cell, float) else type(cell).__name__ in ("NAType", "NaTType")
    return None if is_missing else cell

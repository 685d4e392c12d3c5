"""Which rows of a table have a value beside the puzzle that may change it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet.formats.arrays.table import Rows
from nonet.formats.extras.contents import is_structured
from nonet.formats.extras.fields import changing, notable
from nonet.formats.extras.mentions import mentioned_variant
from nonet.formats.extras.names import Role, role_of


def leave_classics_alone(columns: Mapping[str, Rows], count: int) -> NDArray[np.bool_]:
    """For each row, whether these columns are sure to add nothing to a classic 9x9."""
    is_harmless = np.ones(count, np.bool_)
    for name, rows in columns.items():
        if role_of(name) or _may_bear_on_puzzles(name, rows):
            is_harmless &= np.fromiter(_harmless_values(name, rows), np.bool_, count)
    return is_harmless


def python_value(value: Any) -> Any:
    """A row's value as JSON would have it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _may_bear_on_puzzles(name: str, rows: Rows) -> bool:
    """A column holds one kind of thing, so its first value that is not empty stands for these rows."""
    if isinstance(rows, np.ndarray):
        filled = rows[rows.reshape(len(rows), -1).astype(bool).any(axis=1)]
        return bool(len(filled) and notable([(name, python_value(filled[0]))], 9))
    first = python_value(next(filter(None, rows), None))
    if isinstance(first, str):
        texts = [*map(python_value, filter(None, dict.fromkeys(rows)))]
        if mentioned_variant("\n".join(texts)):
            return True
        first = max(texts, key=len)
    return bool(notable([(name, first)], 9))


def _harmless_values(name: str, rows: Rows) -> Iterator[bool]:
    verdicts: dict[str, bool] = {}
    for value in python_value(rows):
        if (key := repr(value)) not in verdicts:
            verdicts[key] = _is_harmless(name, python_value(value))
        yield verdicts[key]


def _is_harmless(name: str, value: Any) -> bool:
    """What a grid of givens or entries does depends on the puzzle beside it."""
    is_about_entries = role_of(name) in (Role.GIVENS, Role.EDITABLE, Role.PROGRESS) or name == "clues"
    return not (is_about_entries and is_structured(value)) and not changing({name: value})

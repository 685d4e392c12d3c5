"""The columns of an array file that are neither puzzles nor answers, and may change a puzzle."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet.formats.arrays.table import Rows
from nonet.formats.extras.contents import decoded, is_structured
from nonet.formats.extras.fields import changing, notable
from nonet.formats.extras.mentions import mentioned_variant
from nonet.formats.extras.names import Role, role_of


def harmless_rows(columns: Mapping[str, Rows], count: int) -> NDArray[np.bool_]:
    """For each row, whether these columns are sure to add nothing to a classic 9x9."""
    is_harmless = np.ones(count, np.bool_)
    for name, rows in columns.items():
        if role_of(name) or _may_bear_on_puzzles(name, rows):
            values = python_value(rows)
            keys = [*map(repr, values)] if {list, dict} & {*map(type, values)} else values
            distinct = dict(zip(keys, values, strict=True))
            harmless = {key for key, value in distinct.items() if _is_harmless(name, python_value(value))}
            if len(harmless) < len(distinct):
                is_harmless &= np.fromiter(map(harmless.__contains__, keys), np.bool_, count)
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
        texts = [*filter(None, dict.fromkeys(rows))]
        if mentioned_variant("\n".join(texts if type(texts[0]) is str else map(python_value, texts))):
            return True
        first = decoded(python_value(max(texts, key=len)))
    return _has_telling_key(first) or bool(notable([(name, first)], 9))


def _has_telling_key(value: Any) -> bool:
    """Whether an object has a key such as `variant`, even one that is null in this row."""
    return isinstance(value, dict) and any(role_of(str(key)) or _has_telling_key(value[key]) for key in value)


def _is_harmless(name: str, value: Any) -> bool:
    """What a grid of givens or entries does depends on the puzzle beside it."""
    is_about_entries = role_of(name) in (Role.GIVENS, Role.EDITABLE, Role.PROGRESS) or name == "clues"
    return not (is_about_entries and is_structured(value)) and not changing({name: value})

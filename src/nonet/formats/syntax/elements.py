"""The containers and cell types of Python, NumPy and pandas."""

from __future__ import annotations

import operator
from collections.abc import Sequence, Set
from typing import Any

from nonet.formats.source.lines import plain
from nonet.formats.syntax.cells import count_error, tidy
from nonet.layout import MAX_SIZE


def items_of(value: Any) -> list[Any] | None:
    """The items of a sequence or an array; None for anything else."""
    if isinstance(value, list):
        return value
    if isinstance(value, str | bytes | int | float):
        return None
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    count = len(value) if isinstance(value, Sequence) else getattr(value, "size", 0)
    if isinstance(count, int) and count > MAX_SIZE**2:
        raise count_error(count, None)
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str | bytes) else None


def like(template: Any, items: list[Any]) -> Any:
    """The items in a container of the template's kind."""
    if isinstance(template, tuple):
        return tuple(items)
    if hasattr(template, "to_numpy") and hasattr(template, "columns"):
        return type(template)(items, index=template.index, columns=template.columns)
    if not hasattr(template, "__array_interface__"):
        return items
    import numpy as np

    exact = np.array(items, dtype=object if template.dtype == object else None)
    converted = exact.astype(template.dtype)
    # An int8 cannot hold 144, nor a one-character string "16".
    return converted if (converted == exact).all() else exact


def as_symbol(cell: Any) -> str:
    """A cell of any type as text. A set is the cell's candidates."""
    if isinstance(cell, str | bytes):
        return tidy(as_text(cell))
    if cell is None or type(cell).__name__ in ("NAType", "MaskedConstant"):
        return ""
    if isinstance(cell, Set):
        return f"[{''.join(f'{operator.index(digit)},' for digit in cell)}]"
    if isinstance(cell, bool) or type(cell).__name__.startswith(("bool", "complex")):
        raise TypeError
    if not hasattr(cell, "real") or hasattr(cell, "__len__"):
        raise TypeError
    if cell != cell:  # NaN, which is how data frames hold a blank.
        return ""
    if cell != int(cell):
        raise ValueError
    return str(int(cell))


def as_text(value: str | bytes) -> str:
    return plain(value.decode(errors="replace") if isinstance(value, bytes) else value).strip("\r\n")

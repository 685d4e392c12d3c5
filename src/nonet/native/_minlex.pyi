"""Canonical forms and shuffling in C++. A grid is a byte for each cell, 0 for empty.

Malformed input raises ValueError or TypeError.
"""

from typing import Any

_Buffer = Any

def minimize(grids: _Buffer, forms: _Buffer, automorphisms: _Buffer, work: int, portable: bool, /) -> int:
    """Write each 9x9's form, and its count as an int64, until `work` is spent. Says how many are done."""

def shuffle_into(
    grids: _Buffer, moved: _Buffer, box: tuple[int, int], can_transpose: bool, key: int, first: int, /
) -> None:
    """Move grid k by the symmetry that `key` and `first + k` draw."""

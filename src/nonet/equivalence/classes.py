"""A set of equivalence classes that is exact, and small enough for tens of millions of them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nonet.equivalence.shuffling import mixed

NEW = -1
_EMPTY = -1
_MOVED_AT_ONCE = 2**16


class ClassSet:
    """Canonical forms of one size, each with the number that the caller gave it when it first turned up.

    A hash table with linear probing, worked a whole batch at a time. A 9x9 takes 41 bytes for its form,
    8 for its number and 8 to 16 in the table.
    """

    def __init__(self, cells: int) -> None:
        self._count = 0
        self._keys = np.empty((0, (cells + 1) // 2), np.uint8)
        self._numbers = np.empty(0, np.int64)
        self._slots = np.full(16, _EMPTY, np.int32)

    def add(self, forms: NDArray[np.uint8], numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """Add the forms in order. For each, the number that its class already had, or else NEW."""
        self._make_room(len(forms))
        keys, firsts = _packed(forms), np.empty_like(numbers)
        rows, slots = np.arange(len(keys)), self._first_slots(keys)
        while len(rows):
            # Equal forms reach a slot in the same round. Of the rows that want it, the first wins.
            is_free = self._slots[slots] == _EMPTY
            claimed, winners = np.unique(slots[is_free], return_index=True)
            new, start = rows[is_free][winners], self._count
            self._count += len(new)
            self._slots[claimed] = np.arange(start, self._count)
            self._keys[start : self._count], self._numbers[start : self._count] = keys[new], numbers[new]

            entries = self._slots[slots]
            is_found = np.all(self._keys[entries] == keys[rows], axis=1)
            firsts[rows[is_found]] = self._numbers[entries[is_found]]
            firsts[new] = NEW
            rows, slots = rows[~is_found], (slots[~is_found] + 1) % len(self._slots)
        return firsts

    def _make_room(self, more: int) -> None:
        needed = self._count + more
        if needed > len(self._keys):
            # In place, since a copy would double the memory. No view of either array is ever kept.
            room = needed + needed // 16
            self._keys.resize((room, self._keys.shape[1]), refcheck=False)
            self._numbers.resize(room, refcheck=False)
        if 2 * needed <= len(self._slots):
            return
        del self._slots
        self._slots = np.full(2 << needed.bit_length(), _EMPTY, np.int32)
        for start in range(0, self._count, _MOVED_AT_ONCE):
            entries = np.arange(start, min(start + _MOVED_AT_ONCE, self._count))
            slots = self._first_slots(self._keys[entries])
            while len(entries):
                is_free = self._slots[slots] == _EMPTY
                self._slots[slots[is_free]] = entries[is_free]
                is_left = self._slots[slots] != entries
                entries, slots = entries[is_left], (slots[is_left] + 1) % len(self._slots)

    def _first_slots(self, keys: NDArray[np.uint8]) -> NDArray[np.intp]:
        words = np.zeros((len(keys), (keys.shape[1] + 7) // 8), np.uint64)
        words.view(np.uint8)[:, : keys.shape[1]] = keys
        hashes = np.zeros(len(keys), np.uint64)
        for word in words.T:
            hashes = mixed(hashes ^ word)
        return (hashes & np.uint64(len(self._slots) - 1)).astype(np.intp)


def _packed(forms: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Two cells a byte. No board with a form has a digit above 15."""
    keys = forms[:, ::2].copy()
    keys[:, : forms.shape[1] // 2] |= forms[:, 1::2] << 4
    return keys

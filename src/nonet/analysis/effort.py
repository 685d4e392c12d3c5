"""How much search a classic 9x9 takes, by a measure that belongs to no backend.

Seeded hard puzzles are climbed on this figure, so changing it changes them.
The candidates are the bits of one integer: bit `81 * (digit - 1) + index`.
"""

from __future__ import annotations

from collections.abc import Sequence

from nonet.geometry import units, units_of_cells

_BOX = (3, 3)
_EVERY_DIGIT = sum(1 << 81 * digit for digit in range(9))
_UNITS = [sum(1 << index for index in unit) for unit in units(_BOX)]
_PEERS = [_UNITS[row] | _UNITS[column] | _UNITS[box] for row, column, box in units_of_cells(_BOX)]
_SURVIVORS = [
    (1 << 729) - 1 ^ (_EVERY_DIGIT << index | _PEERS[index] << 81 * digit) | 1 << 81 * digit + index
    for digit in range(9)
    for index in range(81)
]
"""For each candidate, the candidates that can stand with it."""


def _family(firsts: int, offsets: Sequence[int]) -> tuple[int, Sequence[int], int]:
    return firsts, offsets[1:], sum(1 << offset for offset in offsets)


_FAMILIES = [
    _family((1 << 81) - 1, range(0, 729, 81)),
    *(
        _family(_EVERY_DIGIT * sum(1 << unit[0] for unit in kind), kind[0])
        for kind in (units(_BOX)[:9], units(_BOX)[9:18], units(_BOX)[18:])
    ),
]
"""Cells, rows, columns and boxes: sets of nine candidates of which one is true, all of one shape."""


def effort(cells: Sequence[int], backwards: bool = False) -> int:
    """The guesses that it takes to search the whole tree, filling in naked and hidden singles."""
    alive, placed = (1 << 729) - 1, 0
    guesses = 0
    stack = [(alive, placed, sum(1 << 81 * (digit - 1) + index for index, digit in enumerate(cells) if digit))]
    while stack:
        alive, placed, singles = stack.pop()
        pairs = 0
        while singles:
            placed |= singles
            while singles:
                candidate = singles.bit_length() - 1
                singles ^= 1 << candidate
                alive &= _SURVIVORS[candidate]
            pairs = 0
            for firsts, offsets, shape in _FAMILIES:
                once, twice = alive, 0
                for offset in offsets:
                    shifted = alive >> offset
                    twice |= once & shifted
                    once |= shifted
                if once & firsts != firsts:
                    singles = alive = 0
                    break
                singles = (firsts & ~twice) * shape & alive & ~placed
                if singles:
                    break
        if alive and alive != placed:
            guesses += 1
            once = twice = thrice = 0
            for offset in range(0, 729, 81):
                shifted = alive >> offset
                thrice |= twice & shifted
                twice |= once & shifted
                once |= shifted
            open_cells = twice & (1 << 81) - 1
            best = open_cells & ~thrice or open_cells
            index = (best & -best if backwards else best).bit_length() - 1
            stack += [(alive, placed, 1 << c) for c in range(index, 729, 81) if alive >> c & 1]
    return guesses

"""Classic 9x9 grids packed as bytes, 81 each: reading, writing and checking, with or without the kernel."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from nonet import validator
from nonet.board import Board
from nonet.layout import Layout
from nonet.native import kernel

CLASSIC = Layout.square(9)

_FEWEST_FOR_NUMPY = 500
"""Below this many grids, importing NumPy takes longer than checking them without it."""
DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))
_SYMBOLS = bytes.maketrans(bytes(range(10)), b".123456789")


def is_classic(board: Board) -> bool:
    """Whether the board is no more than its 81 digits."""
    return (
        board.candidates is None and not board.rules and not board.unapplied_parts and board.layout == CLASSIC
    )


def split_grids(cells: bytes) -> Iterator[bytes]:
    return (cells[start : start + 81] for start in range(0, len(cells), 81))


def scan_lines(data: bytes, start: int) -> tuple[bytes, int]:
    """The cells of the lines of 81 digits and dots at `start`, and the offset just after those lines."""
    if not kernel.WHY_MISSING:
        return kernel.extension.scan_lines(data, start)
    run = re.compile(rb"(?:[0-9.]{81}\r?\n)++").match(data, start)
    return (run[0].translate(DIGITS, b"\r\n"), run.end()) if run else (b"", start)


def format_lines(cells: bytes) -> bytes:
    """A line of 82 bytes for each grid, with `.` for an empty cell."""
    if not kernel.WHY_MISSING:
        return kernel.extension.format_lines(cells)
    return b"".join(grid + b"\n" for grid in split_grids(cells.translate(_SYMBOLS)))


def model_digits(model: list[int], size: int) -> bytes:
    """The grid of a SAT model, of side 9 at most, in which `index * size + digit` places a digit."""
    if not kernel.WHY_MISSING:
        return kernel.extension.model_digits(model, size)
    return bytes([(literal - 1) % size + 1 for literal in model[: size**3] if literal > 0])


def check_grids(answers: Any, puzzles: Any) -> bytearray:
    """For two buffers of grids, one byte a pair: 1 if the answer solves the puzzle, else 0."""
    if kernel.WHY_MISSING:
        pairs = zip(split_grids(bytes(answers)), split_grids(bytes(puzzles)), strict=True)
        return bytearray(validator.fault(answer, Board(puzzle)) is None for answer, puzzle in pairs)
    verdicts = bytearray(memoryview(puzzles).nbytes // 81)
    kernel.extension.check(0, answers, puzzles, verdicts)
    return verdicts


def free_of_clashes(cells: bytes) -> bytes:
    """One byte a grid: 1 if it has no clash, else 0."""
    if len(cells) < 81 * _FEWEST_FOR_NUMPY:
        return bytes(not any(validator.clashes(Board(grid))) for grid in split_grids(cells))

    import numpy as np

    digits = np.frombuffer(cells, np.uint8).reshape(-1, 81).T
    bits = (np.uint16(1) << np.ascontiguousarray(digits, np.uint16)) >> 1
    by_house = bits[np.array(CLASSIC.house_indices)]
    # Adding bits gives the same as or-ing them only if none comes twice.
    distinct = by_house.sum(axis=1, dtype=np.uint16) == np.bitwise_or.reduce(by_house, axis=1)
    return bytes(distinct.all(axis=0).tobytes())

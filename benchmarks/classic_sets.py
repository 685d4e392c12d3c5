"""The public 9x9 sets, as seeded symmetric copies, so that nothing can be tuned to a file."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import nonet

Grids = NDArray[np.uint8]

EASY = "kaggle_first10000.csv"
SPARSE = "17_clue_49158.txt"
HARD = "forum_hardest_1905_11plus.txt"


def sample(path: Path, count: int, seed: int) -> Grids:
    """`count` puzzles, drawn evenly from a file, each in a random disguise of its own."""
    if not path.is_file():
        raise SystemExit(f"{path.parent} has no {path.name}")
    chance = np.random.default_rng(seed)
    originals = np.array([board.cells for board in nonet.read(path)], np.uint8)
    grids = originals[np.resize(chance.permutation(len(originals)), count)].reshape(count, 9, 9)

    def orders(*shape: int) -> Grids:
        return chance.random((count, *shape)).argsort(axis=-1).astype(np.uint8)

    for axis in (1, 2):
        lines = (3 * orders(3)[:, :, None] + orders(3, 3)).reshape(count, 9)
        grids = np.take_along_axis(grids, np.expand_dims(lines, 3 - axis), axis)
    grids = np.where(chance.random((count, 1, 1)) < 0.5, grids, grids.transpose(0, 2, 1))
    renamed = np.pad(orders(9) + 1, ((0, 0), (1, 0)))
    return np.take_along_axis(renamed, grids.reshape(count, 81), 1)


def as_text(grids: Grids) -> bytes:
    """One line a grid, with `.` for a blank."""
    symbols = np.frombuffer(b".123456789\n", np.uint8)
    return symbols[np.pad(grids, ((0, 0), (0, 1)), constant_values=10)].tobytes()

"""A grid made flat, and the patches of it that the networks see. Training cuts its patches here too."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]

CELL = 56
"""The side of a cell in a flat grid, in pixels. A margin of one cell surrounds the grid."""


class Patches(NamedTuple):
    ink: Array
    """For each patch, how far each pixel is from the paper towards the ink: about 0 to 1."""
    paper: Array
    """The colour of each patch's background."""
    pen: Array
    """The colour of its strongest ink."""


def flattened(picture: Array, lattice: Array) -> Array:
    """The grid whose lines cross at the (x, y) points of the lattice, with square cells."""
    points = np.pad(lattice, ((1, 1), (1, 1), (0, 0)), "reflect", reflect_type="odd").astype(np.float32)
    pitch = np.linalg.norm(np.diff(lattice, axis=0), axis=2).mean()
    if (step := int(pitch / CELL + 0.4)) > 1:  # Sampling alone would skip thin lines.
        left, top = np.maximum(points.min((0, 1)), 0).astype(int)
        right, bottom = points.max((0, 1)).astype(int) + 1
        part = picture[top:bottom, left:right]
        picture = cv2.resize(part, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        points = ((points - (left, top) + 0.5) / step - 0.5).astype(np.float32)
    places = (np.arange((len(points) - 1) * CELL) + 0.5) / CELL
    shares = np.maximum(1 - abs(places[:, None] - np.arange(len(points))), 0).astype(np.float32)
    x, y = (shares @ points[..., axis] @ shares.T for axis in (0, 1))
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def cell_patches(flat: Array) -> Patches:
    """Each cell with the lines around it, in reading order."""
    half, size = cv2.resize(flat, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), _size(flat)
    return _inked(_cut(half, (CELL // 2 - 2,) * 2, (CELL // 2,) * 2, (32, 32), (size, size)))


def corner_patches(flat: Array) -> Patches:
    """The top left of each cell, where a cage has its total."""
    size = _size(flat)
    return _inked(_cut(flat, (CELL - 3, CELL - 3), (CELL, CELL), (28, 36), (size, size)))


def edge_patches(flat: Array) -> Patches:
    """The line between each cell and the next in its row, in reading order; then the same, transposed."""
    size = _size(flat)
    squeezed = (
        cv2.resize(each, None, fx=1, fy=0.5, interpolation=cv2.INTER_AREA)
        for each in (flat, cv2.transpose(flat))
    )
    shape = (CELL // 2, 2 * CELL - 16), (CELL // 2, CELL), (28, 32), (size, size - 1)
    return _inked(np.concatenate([_cut(each, *shape) for each in squeezed]))


def edges_of(size: int) -> list[tuple[int, int]]:
    """The indices of the two cells at each of the `edge_patches`."""
    indices = np.arange(size * size).reshape(size, size)
    return [pair for lines in (indices, indices.T) for line in lines.tolist() for pair in pairwise(line)]


def _size(flat: Array) -> int:
    return len(flat) // CELL - 2


def _cut(
    picture: Array,
    start: tuple[int, int],
    step: tuple[int, int],
    shape: tuple[int, int],
    count: tuple[int, int],
) -> Array:
    """Windows at regular steps, as (window, channel, row, column)."""
    windows = sliding_window_view(np.atleast_3d(picture), shape, (0, 1))
    chosen = windows[start[0] :: step[0], start[1] :: step[1]][: count[0], : count[1]]
    return chosen.reshape(-1, *chosen.shape[2:]).astype(np.float32)


def _inked(windows: Array) -> Patches:
    """Each window has its own paper and ink, so that tints, shadows and dark mode all look alike."""
    count, channels, height, width = windows.shape
    sample = windows[:, :, 4:-4:2, 4:-4:2].reshape(count, channels, -1)
    paper = np.sort(sample)[..., sample.shape[2] // 2]
    change = windows.reshape(count, channels, -1) - paper[..., None]
    rows, columns = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    centrality = np.exp(-3 * (rows**4 + columns**4) ** 0.5 * 2).astype(np.float32).ravel()
    weights = np.einsum("ncp,ncp->np", change, change) * centrality
    direction = (change @ weights[..., None])[..., 0] - 1e-3
    direction /= np.linalg.norm(direction, axis=1, keepdims=True)
    ink = (direction[:, None] @ change).reshape(count, height, width)
    peaks = np.maximum(ink[:, 6:-6, 6:-6].max((1, 2)), 0)
    # Faint ink stays fainter than the rest, or print from the back of the page would pass for digits.
    usual = np.quantile(abs(ink).max((1, 2)), 0.85)
    scales = 0.7 * peaks + 0.3 * usual + 1
    return Patches(np.clip(ink / scales[:, None, None], -1, 1.5), paper, paper + direction * peaks[:, None])

"""Clues that are noticed but not read, as unapplied parts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nonet import unapplied
from nonet.unapplied import UnappliedPart
from nonet.vision.network import classify
from nonet.vision.patches import CELL, Array, cell_patches, edges_of


def drawn_parts(
    size: int, cells: dict[str, Array], edges: dict[str, Array], sureness: float
) -> Iterator[UnappliedPart]:
    """The lines, dots and shapes that the networks of those names saw with at least this chance."""
    pairs, singles = np.array(edges_of(size)), np.arange(size * size)[:, None]
    lines = np.r_[
        pairs[edges["drawing"][:, 1] > sureness].ravel(), singles[cells["drawing"][:, 1] > sureness, 0]
    ]
    if len(set(lines)) > 1:
        yield _part(unapplied.LINE, np.unique(lines), size)
    yield from (_part(unapplied.DOT, pair, size) for pair in pairs[edges["drawing"][:, 2] > sureness])
    yield from (_part(unapplied.SHAPE, cell, size) for cell in singles[cells["drawing"][:, 2] > sureness])


def possible_parts(flat: Array, papers: Array, corners: dict[str, Array] | None) -> Iterator[UnappliedPart]:
    """What is mostly a highlight, a pencil mark or a caption, but in a puzzle that lacks a clue may be one.

    `corners` is what that network saw, unless it was read as the totals of cages.
    """
    size = len(flat) // CELL - 2
    tints = papers.reshape(size, size, -1)
    steps = [np.linalg.norm(np.diff(tints, axis=axis), axis=2) for axis in (0, 1)]
    if sum((step > 18).sum() for step in steps) >= 6:
        shaded = np.linalg.norm(papers - np.median(papers, 0), axis=1) > 9
        yield _part(unapplied.SHADING, np.flatnonzero(shaded), size)
    if corners and len(labelled := np.flatnonzero(corners["units"][:, 10] < 0.05)) > 1:
        yield _part(unapplied.CAGE_LABEL, labelled, size)
    is_written = (
        classify("cell", cell_patches(flat, margin=1).ink)["symbol"][:, 0].reshape(size + 2, -1) < 0.2
    )
    counts = sorted(side.sum() for side in (*is_written[[0, -1]], *is_written.T[[0, -1]]))
    if counts[-1] > 3 or counts[-2]:
        yield UnappliedPart("writing beside the grid")


def _part(kind: str, indices: Array, size: int) -> UnappliedPart:
    return UnappliedPart(kind, cells=tuple(divmod(index, size) for index in indices.tolist()))

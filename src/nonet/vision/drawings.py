"""Clues that are noticed but not read, as unapplied parts."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import cv2
import numpy as np

from nonet import unapplied
from nonet.unapplied import UnappliedPart
from nonet.vision.network import classify
from nonet.vision.patches import CELL, Array, corner_patches, edges_of
from nonet.vision.regions import contrasts


def on_lines(size: int, cells: dict[str, Array], edges: dict[str, Array], sureness: float) -> Array:
    """Which cells a drawn line passes through, as the networks of those names saw with this chance."""
    is_crossed: Array = cells["drawing"][:, 1] > sureness
    is_crossed[np.array(edges_of(size))[edges["drawing"][:, 1] > sureness]] = True
    return is_crossed


def drawn_parts(
    size: int, cells: dict[str, Array], edges: dict[str, Array], sureness: float
) -> Iterator[UnappliedPart]:
    """The lines, dots and shapes that were seen."""
    pairs, singles = np.array(edges_of(size)), np.arange(size * size)[:, None]
    if len(crossed := np.flatnonzero(on_lines(size, cells, edges, sureness))) > 1:
        yield _part(unapplied.LINE, crossed, size)
    yield from (_part(unapplied.DOT, pair, size) for pair in pairs[edges["drawing"][:, 2] > sureness])
    yield from (_part(unapplied.SHAPE, cell, size) for cell in singles[cells["drawing"][:, 2] > sureness])


def possible_parts(flat: Array, papers: Array, caged: Collection[int]) -> Iterator[UnappliedPart]:
    """What is mostly a highlight, a pencil mark or a caption, but may be the clue that a puzzle lacks."""
    size = len(flat) // CELL - 2
    if np.sum(contrasts(papers) > 18) >= 4:
        shaded = np.linalg.norm(papers - np.median(papers, 0), axis=1) > 9
        yield _part(unapplied.SHADING, np.flatnonzero(shaded), size)
    labelled = np.flatnonzero(classify("corner", corner_patches(flat).ink)["units"][:, 10] < 0.05)
    if len(loose := np.setdiff1d(labelled, [*caged])):
        yield _part(unapplied.CAGE_LABEL, loose, size)
    if _has_writing_beside(flat):
        yield UnappliedPart("writing beside the grid")


def _has_writing_beside(flat: Array) -> bool:
    """Whether the margin has a mark of a character's size: a clue outside the grid, or the name of a rule."""
    grey = cv2.cvtColor(flat, cv2.COLOR_RGB2GRAY)
    ink = cv2.absdiff(grey, cv2.medianBlur(grey, 41))
    marks = (ink > max(12, 0.3 * np.quantile(ink, 0.99))).astype(np.uint8)
    marks[CELL - 8 : 8 - CELL, CELL - 8 : 8 - CELL] = 0
    sides = cv2.connectedComponentsWithStats(marks)[2][1:, 2:4]
    return bool(((sides.min(1) > 3) & (sides.max(1) < CELL - 10)).any())


def _part(kind: str, indices: Array, size: int) -> UnappliedPart:
    return UnappliedPart(kind, cells=tuple(divmod(index, size) for index in indices.tolist()))

"""Clues that are noticed but not read, as unapplied parts."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import combinations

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
    flat: Array, papers: Array, cells: dict[str, Array], edges: dict[str, Array], sureness: float
) -> Iterator[UnappliedPart]:
    """The lines, dots and shapes that were seen."""
    size = len(flat) // CELL - 2
    pairs, shapes = np.array(edges_of(size)), np.flatnonzero(cells["drawing"][:, 2] > sureness)
    if len(crossed := np.flatnonzero(on_lines(size, cells, edges, sureness))) > 1:
        passed = {*crossed.tolist(), *shapes.tolist()}
        steps = [*pairs[edges["drawing"][:, 1] > 0.5].tolist(), *_diagonal_steps(flat, papers, passed)]
        for path in _paths(passed, steps):
            if np.isin(path, crossed).any():  # A thermometer or an arrow starts at its bulb.
                yield _part(unapplied.LINE, np.array(path[::-1] if path[-1] in shapes else path), size)
    yield from (_part(unapplied.DOT, pair, size) for pair in pairs[edges["drawing"][:, 2] > sureness])
    yield from (_part(unapplied.SHAPE, cell, size) for cell in shapes[:, None])


def _diagonal_steps(flat: Array, papers: Array, cells: set[int]) -> Iterator[list[int]]:
    """The pairs of these cells that share a corner, and both have ink on the way to it."""
    size = len(flat) // CELL - 2

    def is_inked(cell: int, towards: int) -> bool:
        here, there = np.array([divmod(cell, size), divmod(towards, size)])
        y, x = ((0.68 * here + 0.32 * there + 1.5) * CELL).astype(int)
        around = papers.reshape(size, size, 3)[np.ix_(*np.c_[here, there])]  # A bulb may fill its own cell.
        return bool(abs(flat[y - 1 : y + 2, x - 1 : x + 2] - np.median(around, (0, 1))).max() > 20)

    for first, second in combinations(sorted(cells), 2):
        is_diagonal = second // size - first // size == abs(second % size - first % size) == 1
        if is_diagonal and is_inked(first, second) and is_inked(second, first):
            yield [first, second]


def _paths(cells: set[int], steps: list[list[int]]) -> list[list[int]]:
    """The cells in order along each line. A line that forks comes in pieces."""
    path_of = {cell: [cell] for cell in sorted(cells)}
    for first, second in filter(cells.issuperset, steps):
        head, tail = path_of[first], path_of[second]
        if head is not tail and first in (head[0], head[-1]) and second in (tail[0], tail[-1]):
            path = head[:: 1 if head[-1] == first else -1] + tail[:: 1 if tail[0] == second else -1]
            path_of.update(dict.fromkeys(path, path))
    return [min(path, path[::-1]) for cell, path in path_of.items() if cell == min(path)]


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

"""Boxes or a jigsaw's regions, from which lines are bold or where the paper changes colour."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import isqrt
from typing import NamedTuple

import cv2
import numpy as np

from nonet.layout import Box, default_box
from nonet.vision.patches import CELL, Array, edges_of


class Regions(NamedTuple):
    box: Box
    pieces: list[list[int]] | None = None
    """The cells of each region of a jigsaw."""
    are_drawn: bool = True
    """Whether they were clearly seen, and not merely taken to be the usual boxes."""


def regions_of(flat: Array, papers: Array) -> Regions:
    """`papers` has the colour of each cell."""
    size = len(flat) // CELL - 2
    edges = np.array(edges_of(size))
    found = (_marked_out(weights, edges, size) for weights in (_boldness(flat), contrasts(papers) + 8))
    return max(found, key=lambda regions: regions.are_drawn)


def contrasts(papers: Array) -> Array:
    """How much the paper's colour changes at each edge."""
    first, second = papers[np.array(edges_of(isqrt(len(papers)))).T]
    return np.asarray(np.linalg.norm(first - second, axis=1))


def joined(
    count: int, pairs: Iterable[Iterable[int]], may_join: Callable[[list[int], list[int]], bool]
) -> list[list[int]]:
    """The groups that come of joining each pair of cells in turn, where that is allowed."""
    group_of = [[index] for index in range(count)]
    for first, second in pairs:
        kept, added = group_of[first], group_of[second]
        if kept is not added and may_join(kept, added):
            kept += added
            for index in added:
                group_of[index] = kept
    return [sorted(group) for index, group in enumerate(group_of) if index == min(group)]


def labels_of(groups: list[list[int]]) -> Array:
    """The number of each cell's group."""
    labels = np.zeros(sum(map(len, groups)), int)
    for label, group in enumerate(groups):
        labels[group] = label
    return labels


def _boldness(flat: Array) -> Array:
    """The ink in the line at each edge, where it has least: a cage's dashes beside it then do not count."""
    grey, size = cv2.cvtColor(flat, cv2.COLOR_RGB2GRAY), len(flat) // CELL - 2
    half, inner = CELL // 2, (slice(CELL, -CELL), slice(CELL + CELL // 2, -CELL - CELL // 2))
    strips = np.array(
        [side[inner].reshape(size, CELL, size - 1, CELL)[:, 12:-12:2] for side in (grey, grey.T)]
    )
    strips = strips.swapaxes(2, 3).reshape(2 * size * (size - 1), -1, CELL).astype(np.float32)
    if strips[..., half - 2 : half + 2].mean() > np.median(strips[..., ::4]):  # The lines are light.
        strips = 255 - strips
    beside = strips[..., half - 18 : half - 6 : 2], strips[..., half + 7 : half + 19 : 2]
    paper = np.minimum(*(np.quantile(part, 0.8, axis=(1, 2), keepdims=True) for part in beside))
    ink = np.maximum(paper - strips[..., half - 6 : half + 6], 0) / (paper + 20)
    return np.asarray(np.quantile(ink.sum(2), 0.2, axis=1) + 0.03)


def _marked_out(weights: Array, edges: Array, size: int) -> Regions:
    """The regions whose borders are the heavy edges, if any are."""

    def misfit(labels: Array) -> float:
        is_border = labels[edges[:, 0]] != labels[edges[:, 1]]
        heavy, light = np.median(weights[is_border]), np.median(weights[~is_border])
        is_heavy = weights > (heavy * light) ** 0.5
        return 1 if heavy < 1.2 * light else max(np.mean(~is_heavy[is_border]), np.mean(is_heavy[~is_border]))

    rows, columns = np.divmod(np.arange(size * size), size)
    boxes = [(height, size // height) for height in range(2, size) if size % height == 0]
    misfits = {box: misfit(rows // box[0] * size + columns // box[1]) for box in boxes}
    least = min(misfits.values(), default=1)
    pieces = joined(size * size, edges[np.argsort(weights)].tolist(), lambda a, b: len(a) + len(b) <= size)
    if len(pieces) == size and misfit(labels_of(pieces)) < min(least - 0.02, 0.1):
        return Regions((1, size), pieces)
    box = min(boxes, key=misfits.__getitem__) if least < 0.3 else default_box(size)
    return Regions(box, are_drawn=bool(least < 0.1))

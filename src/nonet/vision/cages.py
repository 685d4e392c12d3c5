"""A killer's cages, from the outlines beside the grid's lines and the totals in the corners."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nonet.vision.choosing import Odds
from nonet.vision.patches import Array, edges_of
from nonet.vision.regions import joined, labels_of


class Cages(NamedTuple):
    cells: list[list[int]]
    totals: list[Odds]
    """For each cage. A total of 0 is none."""
    unclear: set[int]
    """The cells beside outlines that do not close."""


def has_outlines(edges: dict[str, Array]) -> bool:
    return bool(sum((edges[side][:, 1] > 0.9).sum() for side in ("before", "after")) >= 4)


def cages_of(size: int, edges: dict[str, Array], corners: dict[str, Array]) -> Cages:
    """The arguments are what the networks of those names saw."""
    pairs = np.array(edges_of(size))
    outlines = np.c_[edges["before"][:, 1], edges["after"][:, 1]]
    labelled = 1 - corners["units"][:, 10]
    # Where every cell is in a cage, each border has two outlines, and each cage a total.
    is_full = np.sum(np.ptp(outlines, axis=1) > 0.9) < 0.1 * np.sum(outlines.max(1) > 0.9)
    both, neither = outlines.prod(1), (1 - outlines).prod(1)
    walls = both / (both + neither + 1e-12) if is_full else outlines.max(1)

    def may_join(first: list[int], second: list[int]) -> bool:
        """Two totals are two cages, whatever gap their outlines seem to have."""
        return bool(min(labelled[first].max(), labelled[second].max()) < 0.5)

    order = np.argsort(walls)
    groups = joined(size * size, pairs[order[walls[order] < (0.98 if is_full else 0.5)]].tolist(), may_join)
    is_full &= np.mean([labelled[group].max() for group in groups]) > 0.8
    labels = labels_of(groups)[pairs]
    is_border = labels[:, 0] != labels[:, 1]
    cages = Cages([], [], set(pairs[np.where(is_border, walls < 0.02, walls > 0.98)].ravel().tolist()))
    for label, group in enumerate(groups):
        own_outline = outlines[(labels == label) & is_border[:, None]]
        if not is_full and (not own_outline.size or own_outline.mean() < 0.5):
            continue
        if len(group) > size:
            cages.unclear.update(group)
            continue
        corner = max(group, key=lambda index: labelled[index] + 0.3 * (index == group[0]))
        chances = np.outer(corners["tens"][corner], corners["units"][corner, :10]).ravel()
        chances[0] = (1 - labelled[corner]) * (1e-4 if is_full else 1)
        cages.cells.append(group)
        cages.totals.append(dict(enumerate(chances.tolist())))
    return cages

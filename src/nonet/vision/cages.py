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
    walls, labelled = outlines.max(1), 1 - corners["units"][:, 10]
    order = np.argsort(walls)

    def has_total(group: list[int]) -> bool:
        return bool(labelled[group].max() > 0.5)

    # Two totals are two cages, whatever gap their outlines seem to have.
    groups = joined(
        size * size,
        pairs[order[walls[order] < 0.5]].tolist(),
        lambda a, b: not (has_total(a) and has_total(b)),
    )
    labels = labels_of(groups)[pairs]
    is_border = labels[:, 0] != labels[:, 1]
    cages = Cages([], [], set(pairs[np.where(is_border, walls < 0.02, walls > 0.98)].ravel().tolist()))
    for label, group in enumerate(groups):
        own_outline = outlines[(labels == label) & is_border[:, None]]
        if not own_outline.size or own_outline.mean() < 0.5:
            continue
        if len(group) > size:
            cages.unclear.update(group)
            continue
        corner = max(group, key=lambda index: labelled[index] + 0.3 * (index == group[0]))
        chances = np.outer(corners["tens"][corner], corners["units"][corner, :10]).ravel()
        chances[0] = 1 - labelled[corner]
        cages.cells.append(group)
        cages.totals.append(dict(enumerate(chances.tolist())))
    return cages

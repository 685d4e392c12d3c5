"""A killer's cages, from the outlines beside the grid's lines and the totals in the corners."""

from __future__ import annotations

from math import isqrt
from typing import NamedTuple

import numpy as np

from nonet.vision.choosing import Odds
from nonet.vision.network import classify
from nonet.vision.patches import Array, corner_patches, edges_of
from nonet.vision.regions import contrasts, joined, labels_of

_OTHER_COLOUR = 14


class Cages(NamedTuple):
    cells: list[list[int]]
    totals: list[Odds]
    """For each cage. A total of 0 is none."""
    unclear: set[int]
    """The cells beside outlines that do not close."""


def cages_of(flat: Array, edges: dict[str, Array], papers: Array) -> Cages:
    """`edges` is what that network saw, and `papers` has the colour of each cell."""
    size = isqrt(len(papers))
    pairs = np.array(edges_of(size))
    outlines = np.c_[edges["before"][:, 1], edges["after"][:, 1]]
    changes_colour = contrasts(papers) > _OTHER_COLOUR
    is_outlined, is_patchwork = np.sum(outlines > 0.9) >= 3, np.mean(changes_colour) > 0.4
    if not is_outlined and not is_patchwork:
        return Cages([], [], set())
    corners = classify("corner", corner_patches(flat).ink)
    labelled = 1 - corners["units"][:, 10]
    if not is_outlined:  # Some publishers colour the cages instead.
        outlines = np.tile(changes_colour[:, None], 2).astype(float)
    # Where every cell is in a cage, each border has two outlines, and each cage a total.
    is_full = np.sum(np.ptp(outlines, axis=1) > 0.9) < 0.1 * np.sum(outlines.max(1) > 0.9)
    both, neither = outlines.prod(1), (1 - outlines).prod(1)
    walls = both / (both + neither + 1e-12) if is_full else outlines.max(1)

    groups = _pieces(pairs, walls, labelled, walls < (0.98 if is_full else 0.5))
    is_full &= len(groups) > size and np.mean([labelled[group].max() for group in groups]) > 0.8
    if is_full:  # A piece without a total belongs beyond its weakest wall.
        groups = _pieces(pairs, walls, labelled, walls < 1 - 1e-4)
    labels = labels_of(groups)[pairs]
    is_border = labels[:, 0] != labels[:, 1]
    cages = Cages([], [], set(pairs[np.where(is_border, walls < 0.02, walls > 0.98)].ravel().tolist()))
    for label, group in enumerate(groups):
        own_outline = outlines[(labels == label) & is_border[:, None]]
        is_closed = is_outlined and own_outline.size and own_outline.min() > 0.2 and own_outline.mean() > 0.8
        # A frame around one cell, without a total, is an app's cursor.
        if not is_full and not (is_closed and (len(group) > 1 or labelled[group[0]] > 0.5)):
            continue
        if len(group) > size:
            cages.unclear.update(group)
            continue
        corner = max(group, key=lambda index: labelled[index] + 0.3 * (index == group[0]))
        chances = np.outer(corners["tens"][corner], corners["units"][corner, :10]).ravel()
        chances[0] = (1 - labelled[corner]) * (1e-4 if is_full else 1)
        cages.cells.append(group)
        cages.totals.append(dict(enumerate(chances.tolist())))
    return cages if is_outlined or is_full else Cages([], [], set())


def _pieces(pairs: Array, walls: Array, labelled: Array, may_be_open: Array) -> list[list[int]]:
    """Cells joined across the weakest walls first. Two cages have a wall between them, and a total each."""
    odds_of_wall = np.zeros((len(labelled),) * 2)
    odds_of_wall[pairs[:, 0], pairs[:, 1]] = odds_of_wall[pairs[:, 1], pairs[:, 0]] = _log_odds(walls, 1e-3)
    odds_of_total = _log_odds(labelled, 1e-6)

    def may_join(first: list[int], second: list[int]) -> bool:
        second_total = min(odds_of_total[first].max(), odds_of_total[second].max())
        return bool(odds_of_wall[np.ix_(first, second)].sum() + second_total < 0)

    order = np.argsort(walls)
    return joined(len(labelled), pairs[order[may_be_open[order]]].tolist(), may_join)


def _log_odds(chances: Array, least_doubt: float) -> Array:
    return np.asarray(np.log((chances + least_doubt) / (1 - chances + least_doubt)))

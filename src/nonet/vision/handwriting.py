"""Which digits are handwritten: those that look so, and are unlike the print around them."""

from __future__ import annotations

import numpy as np

from nonet.vision.patches import Array

_HANDWRITTEN_IN_TRAINING = 0.15
_FEWEST_PRINTED = 8
_LEAST_SPREADS = np.array([(1.2, 0.05, 0.04, 0.35), (2.5, 0.12, 0.1, 1.3)])
"""Of each of the `_traits`, in print and in handwriting."""


def by_hand(chances: Array, darkness: Array, ink: Array, filled: Array) -> Array:
    """The network's chances that each digit is handwritten, weighed against the rest of the grid."""
    odds = (chances + 1e-6) / (1 - chances + 1e-6)
    evidence = np.clip(odds / _HANDWRITTEN_IN_TRAINING, 1 / 300, 300)
    if (is_print := filled & (chances < 0.2)).sum() >= _FEWEST_PRINTED:
        # One press prints all its digits equally dark, and a pencil is lighter.
        lighter = np.log(np.median(darkness[is_print]) / (darkness + 1e-3))
        spread = 1.5 * np.median(abs(lighter[is_print])) + 0.04
        evidence *= np.clip(spread / 0.4 * np.exp(np.clip(lighter / spread, 0, 6) ** 2 / 3), 0, 100)
    # A grid has either no handwriting or plenty, so a lone digit that looks handwritten is likelier smudged.
    shares = np.array([0, 0.1, 0.3, 0.6])[:, None]
    mixed = shares * evidence + 1 - shares
    fits = np.log(mixed[:, filled]).sum(1) + np.log([10_000, 1, 1, 1])
    weights = np.exp(fits - fits.max())
    handwritten: Array = weights @ (shares * evidence / mixed) / weights.sum()
    # A bold pen looks much like print, but few puzzles are printed half full.
    is_played = handwritten[filled].sum() > 2 or (filled.mean() > 0.55 and np.sum(chances[filled] > 0.2) > 2)
    if is_played and is_print.sum() >= _FEWEST_PRINTED:
        traits = _traits(odds, darkness, ink)
        handwritten[filled] = _parted(traits[filled], np.maximum(handwritten, chances)[filled])
    for_pen = handwritten * odds_of_no_given(filled * (1 - handwritten))
    return np.asarray(np.minimum(for_pen / (for_pen + 1.001 - handwritten), 0.99))


def odds_of_no_given(givens: Array) -> Array:
    """Most printed puzzles have the same pattern upside down. If this one has, a given faces a given."""
    facing = givens[::-1]
    if givens.mean() > 0.55 or givens @ facing <= 0.8 * givens.sum():
        return np.ones(len(givens))
    return np.asarray((1.01 - facing) / (facing + 0.01))


def _traits(odds: Array, darkness: Array, ink: Array) -> Array:
    """For each digit, what a press keeps constant: its look, its darkness, its height and its level."""
    rows = np.clip(ink[:, 4:-4, 7:-7].max(2) - 0.3, 1e-6, 0.3)
    heights = rows.sum(1)
    return np.asarray(
        np.c_[np.log([odds, darkness + 1e-3, heights]).T, rows @ np.arange(rows.shape[1]) / heights]
    )


def _parted(traits: Array, handwritten: Array) -> Array:
    """Better chances, by fitting a cluster to the print and one to the handwriting in turn."""
    printed = 1.0 * (traits[:, 0] <= np.quantile(traits[:, 0], 0.25))
    for _ in range(6):
        fits = []
        for members, least in zip((printed + 1e-6, handwritten + 1e-6), _LEAST_SPREADS, strict=True):
            distances = abs(traits - np.average(traits, 0, members))
            spreads = np.maximum(1.2 * np.average(distances, 0, members), least)
            # Student's distribution, so that one blot or shadow does not decide.
            fits.append((-4 * np.log1p((distances / spreads) ** 2 / 7) - np.log(spreads)).sum(1))
        handwritten = 1 / (1 + np.exp(fits[0] - fits[1]))
        printed = 1 - handwritten
    # Handwriting passes for print more often than print for handwriting.
    return np.asarray(3 * handwritten / (3 * handwritten + printed))

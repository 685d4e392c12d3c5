"""Which digits are handwritten: those that look so, and are unlike the print around them."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nonet.vision.patches import Array

_HANDWRITTEN_IN_TRAINING = 0.15
_FEWEST_PRINTED = 8
_USUALLY_GIVEN = 0.37
_SHARES, _ODDS_OF_SHARES = np.array([(0, 0.06, 0.3, 0.6), (10_000, 1, 1, 1)])
"""How much of a grid may be handwritten. A lone digit that looks so is likelier smudged."""
_PRESS_SPREADS, _PEN_SPREADS, _PEN_SHIFTS = np.array(
    [  # look, darkness, height, sharpness, down, across, red, blue, difference from the nearest print
        (1.2, 0.06, 0.04, 0.12, 0.35, 0.35, 0.05, 0.06, 0.4),
        (3.0, 0.35, 0.2, 0.35, 1.6, 1.5, 0.2, 0.2, 0.5),
        (7.0, 0, 0, 0, 0, 0, 0, 0, 2),
    ]
)
"""The least that each trait varies in print; how it varies in an unknown hand, and how far from the print."""
_UNKNOWN_HAND = 3
"""What is expected of any hand counts as much as so many digits of this one."""
_INDEPENDENCE = 0.7
"""The traits overlap, so each counts for less than a whole."""
_MOST_BEYOND_LOOKS = 300_000


def by_hand(chances: Array, inks: Array, ink: Array, digits: Array) -> Array:
    """The network's chances that each digit is handwritten, weighed against the rest of the grid."""
    odds, filled = (chances + 1e-6) / (1 - chances + 1e-6), digits > 0
    evidence = np.clip(odds / _HANDWRITTEN_IN_TRAINING, 1 / 300, 300)
    if (filled & (chances < 0.2)).sum() >= _FEWEST_PRINTED:
        # A bold pen looks much like print, but few puzzles are printed half full.
        is_played = np.sum(chances[filled] > 0.2) > 2
        surplus = is_played * (filled.sum() - _USUALLY_GIVEN * len(digits))
        evidence = _evidence(_traits(odds, inks, ink), _differences(ink), digits, surplus)
    evidence[crossed := _are_crossed(ink)] **= 0.3
    # Print on a bent page is unlike the rest too, so a digit that looks printed is a poor sign of a pen.
    signs = np.minimum(evidence, 1 + _MOST_BEYOND_LOOKS * odds)[filled & ~crossed]
    shares = _SHARES[:, None]
    fits = np.log(shares * signs + 1 - shares).sum(1) + np.log(_ODDS_OF_SHARES)
    weights = np.exp(fits - fits.max())
    handwritten: Array = weights @ (shares * evidence / (shares * evidence + 1 - shares)) / weights.sum()
    for_pen = handwritten * odds_of_no_given(filled * (1 - handwritten))
    return np.asarray(np.minimum(for_pen / (for_pen + 1.001 - handwritten), 0.99))


def odds_of_no_given(givens: Array) -> Array:
    """Most printed puzzles have the same pattern upside down. If this one has, a given faces a given."""
    facing = givens[::-1]
    if givens.mean() > 0.55 or givens @ facing <= 0.8 * givens.sum():
        return np.ones(len(givens))
    return np.asarray((1.01 - facing) / (facing + 0.01))


def _are_crossed(ink: Array) -> Array:
    """Whether a crease or a misplaced grid line runs right through each cell, and so spoils its traits."""
    both_ways = np.array([ink, ink.swapaxes(1, 2)])[:, :, 6:-6, 3:-3]
    return np.asarray(sliding_window_view(both_ways, 3, 2).max(4).min(3).max((0, 2)) > 0.15)


def _traits(odds: Array, inks: Array, ink: Array) -> Array:
    """For each digit, what a press keeps constant: its look, darkness, height, sharpness, place and hue."""
    middles, darkness = np.maximum(ink[:, 4:-4, 7:-7], 1e-3), abs(inks).mean(1) + 1e-3
    rows, columns = (np.clip(middles.max(axis) - 0.3, 1e-6, 0.3) for axis in (2, 1))
    sharpness = np.square(np.gradient(middles, axis=(1, 2))).sum((0, 2, 3)) / np.square(middles).sum((1, 2))
    places = [each @ np.arange(each.shape[1]) / each.sum(1) for each in (rows, columns)]
    hue = (inks[:, ::2] - inks[:, 1:2]).T / (darkness + 0.05)
    return np.array([*np.log([odds, darkness, rows.sum(1), sharpness + 1e-3]), *places, *hue]).T


def _differences(ink: Array) -> Array:
    """How unlike each two digits are, where one lies best on the other."""
    shifted = sliding_window_view(ink[:, 3:-3, 4:-4], (22, 20), (1, 2)).reshape(len(ink), 25, -1)
    shifted = shifted - shifted.mean(2, keepdims=True)
    shifted /= np.linalg.norm(shifted, axis=2, keepdims=True) + 1e-6
    return np.asarray(np.log(1.001 - (shifted @ shifted[:, 12].T).max(1)) + 9 * np.eye(len(ink)))


def _evidence(traits: Array, differences: Array, digits: Array, surplus: float) -> Array:
    """How much better each cell fits the pen than the press, by fitting a cluster to each in turn.

    `surplus` digits are expected to be entries. Cells without a clear digit are judged, but shape no cluster.
    """
    filled = digits > 0
    printed = 1.0 * filled * (traits[:, 0] <= np.quantile(traits[filled, 0], 0.3))
    handwritten = np.zeros(len(digits))
    are_copies = (digits[:, None] == digits) & ~np.eye(len(digits), dtype=bool)
    for _ in range(6):
        # A press makes every copy of a digit alike, which says nothing of one that it printed only once.
        values = np.c_[traits, (differences + 3 * (1 - printed)).min(1)]
        relevance = np.c_[np.ones_like(traits), (are_copies * printed).max(1)]

        weights = printed[:, None] * relevance + 1e-9
        press = np.average(values, 0, weights)
        press_spreads = np.maximum(1.2 * np.average(abs(values - press), 0, weights), _PRESS_SPREADS)

        weights = handwritten[:, None] * relevance
        count = weights.sum(0) + _UNKNOWN_HAND
        pen = press + np.where(_PEN_SHIFTS, _PEN_SHIFTS, (weights * (values - press)).sum(0) / count)
        pen_spreads = (1.2 * (weights * abs(values - pen)).sum(0) + _UNKNOWN_HAND * _PEN_SPREADS) / count
        pen_spreads = np.maximum(pen_spreads, press_spreads)

        fits = _fit(values - pen, pen_spreads) - _fit(values - press, press_spreads)
        evidence = np.exp(_INDEPENDENCE * (fits * relevance).sum(1))
        entries = max(handwritten.sum() + _UNKNOWN_HAND, surplus)
        odds = evidence * entries / (_USUALLY_GIVEN * len(digits))
        printed, handwritten = filled / (1 + odds), filled * odds / (1 + odds)
    return np.asarray(evidence)


def _fit(distances: Array, spreads: Array) -> Array:
    """By Student's distribution, so that one blot or shadow does not decide."""
    return np.asarray(-2.5 * np.log1p((distances / spreads) ** 2 / 4) - np.log(spreads))

"""What each cell holds, and whether the setter or the player put it there."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from nonet.formats.alphabets import own_alphabet, symbols_of
from nonet.vision.choosing import UNREADABLE, Odds
from nonet.vision.network import SYMBOLS
from nonet.vision.patches import CELL, Array, Patches

_TRUST_IN_PLAYER = 30
"""How much likelier an entry is to be the right digit than any one wrong digit."""


class Digits(NamedTuple):
    chances: Array
    """For each cell: of being empty, of each digit, and last of any other character."""
    by_player: Array
    """For each cell, the chance that a digit in it is the player's."""
    alphabet: str | None

    def givens(self) -> list[Odds]:
        printed = self.chances * (1 - self.by_player[:, None])
        printed[:, 0] += self.by_player
        values = [*range(printed.shape[1] - 1), UNREADABLE]
        return [dict(zip(values, row, strict=True)) for row in printed.tolist()]

    def entry(self, index: int, right_digit: int) -> int | None:
        """The player's digit in a cell without a given, 0 for none, or None if it cannot be made out.

        A clear entry stays though it is wrong. `right_digit`, if it is known, only tips the balance.
        """
        chances = self.chances[index].copy()
        chances[1:] *= self.by_player[index]
        if right_digit and chances.max() < 0.99 * chances.sum():
            chances[right_digit] *= _TRUST_IN_PLAYER
            chances[0] *= _TRUST_IN_PLAYER / 3
        best = int(chances.argmax())
        return best if chances[best] > 0.75 * chances.sum() and best < len(chances) - 1 else None


def digits_of(flat: Array, cells: Patches, seen: dict[str, Array], is_killer: bool) -> Digits:
    """`seen` is what the network saw in the cells."""
    size = len(flat) // CELL - 2
    alphabets = [own_alphabet(size), *([f"0-{SYMBOLS[size]}", f"1-{size}"] if size > 9 else [])]
    tables = [seen["symbol"][:, [0, *map(SYMBOLS.index, symbols_of(each))]] for each in alphabets]
    best = max(range(len(tables)), key=lambda each: tables[each].sum())
    # A character that looks like a B in a grid of digits is far more likely an 8.
    other = np.maximum(1 - tables[best].sum(1), 0) * 0.03
    chances = np.c_[tables[best], other]
    chances /= chances.sum(1, keepdims=True)
    filled = chances[:, 0] < 0.5
    by_player = np.zeros(size * size)
    if filled.any():
        by_hand = _by_hand(seen["handwritten"][:, 1], filled)
        by_player = np.maximum(by_hand, _in_other_ink(flat, cells, chances.argmax(1) * filled, is_killer))
    return Digits(chances, by_player, alphabets[best] if best else None)


def _by_hand(chances: Array, filled: Array) -> Array:
    """Among digits that nearly all look printed, one that looks handwritten is likelier smudged."""
    share = np.mean(chances[filled] > 0.9) + 0.003
    odds = chances / (1 - chances + 1e-9) * min(share / 0.15, 1)
    return np.asarray(odds / (1 + odds))


def _in_other_ink(flat: Array, cells: Patches, digits: Array, is_killer: bool) -> Array:
    """The chance that each digit's colour marks it as an entry. Givens have the most neutral ink."""
    size, filled = len(flat) // CELL - 2, digits > 0
    middles = cv2.blur(flat, (2, 2))[CELL:-CELL, CELL:-CELL].reshape(size, CELL, size, CELL, 3)[
        :, 14:-10, :, 14:-14
    ]
    change = middles.swapaxes(1, 2).reshape(size * size, -1, 3) - cells.paper[:, None]
    towards = cells.pen - cells.paper
    strongest = np.argpartition(-np.einsum("npc,nc->np", change, towards), 24, axis=1)[:, :24]
    change = np.take_along_axis(change, strongest[..., None], 1).mean(1)
    is_light = change.sum(1) > 0
    # The share of each primary that the ink takes from the paper, which no tint or shadow changes.
    taken = np.where(is_light[:, None], change / (275 - cells.paper), -change / (cells.paper + 20))
    colour = np.ptp(taken, axis=1) / (abs(taken).max(1) + 0.05)
    neutral = np.quantile(colour[filled], 0.12)
    neutral = min(neutral, 0.2) if is_killer else neutral  # It may have no givens at all.
    chances = 1 / (1 + np.exp(np.clip((neutral + 0.24 - colour) / 0.025, -30, 30)))
    # Apps also colour givens: those that clash, and each copy of the selected digit.
    grid = digits.reshape(size, size)
    clashes = ((grid[:, :, None] == grid[:, None]).sum(2) + (grid[:, None] == grid).sum(1)).ravel() > 2
    all_coloured = np.bincount(digits, chances < 0.5)[digits] == 0
    chances = np.where((clashes | all_coloured) & (chances > 0.5), 0.9, chances)
    return np.where(is_light == (is_light[filled].mean() > 0.5), chances, 0.1) * filled

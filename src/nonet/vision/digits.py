"""What each cell holds, and whether the setter or the player put it there."""

from __future__ import annotations

from math import inf, isqrt
from typing import NamedTuple

import cv2
import numpy as np

from nonet.formats.alphabets import own_alphabet, symbols_of
from nonet.layout import default_box
from nonet.vision.choosing import UNREADABLE, Odds
from nonet.vision.handwriting import by_hand, odds_of_no_given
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


def digits_of(flat: Array, cells: Patches, seen: dict[str, Array], drawn: Array, is_killer: bool) -> Digits:
    """`seen` is what the network saw in the cells, and `drawn` says which have a line through them."""
    size = len(flat) // CELL - 2
    alphabets = [own_alphabet(size), *([f"0-{SYMBOLS[size]}", f"1-{size}"] if size > 9 else [])]
    tables = [seen["symbol"][:, [0, *map(SYMBOLS.index, symbols_of(each))]] for each in alphabets]
    best = max(range(len(tables)), key=lambda each: tables[each].sum())
    # A character that looks like a B in a grid of digits is far more likely an 8.
    other = np.maximum(1 - tables[best].sum(1), 0) * 0.03
    chances = np.c_[tables[best], other]
    inks, filled = _inks(flat, cells), chances[:, 0] < 0.5
    darkness = abs(inks).max(1)
    if (filled & ~drawn).any():  # An arrow's head may look like a digit, but is paler.
        chances[drawn & (darkness < 0.75 * np.median(darkness[filled & ~drawn])), 0] += 1000
    chances[:, 0] *= np.minimum(odds_of_no_given(1.0 * filled), 1)  # A faint digit is then not overlooked.
    chances /= chances.sum(1, keepdims=True)
    by_player = np.zeros(size * size)
    if (filled := chances[:, 0] < 0.5).any():
        # In a cell that an app has marked in a strong colour, the ink says little.
        is_light = inks.sum(1) < 0
        is_plain = filled & (is_light == (is_light[filled].mean() > 0.5))
        is_plain &= abs(cells.paper.mean(1) - np.median(cells.paper)) < 140
        digits = chances.argmax(1) * is_plain
        handwritten = by_hand(seen["handwritten"][:, 1], inks, cells.ink, digits)
        by_colour = _in_other_colour(inks, digits, is_killer)
        if handwritten @ (is_plain & (by_colour == 0)) > max(2, handwritten @ by_colour):
            by_colour[:] = 0  # The pen is black, and the print is coloured.
        by_player = np.maximum(handwritten, np.where(filled & ~is_plain, 0.1, by_colour))
        # Print from the back of the page may look like faint pencil, where nothing else does.
        chances[:, 0] *= 1 + 100 * (1 - by_player) ** 2 * (darkness < 0.25 * np.median(darkness[filled]))
        chances /= chances.sum(1, keepdims=True)
    return Digits(chances, by_player, alphabets[best] if best else None)


def _inks(flat: Array, cells: Patches) -> Array:
    """The share of each primary that a cell's ink takes from its paper, which no tint or shadow changes.

    It is negative for ink that is lighter than the paper.
    """
    size = len(flat) // CELL - 2
    squares = cv2.blur(flat, (2, 2))[CELL:-CELL, CELL:-CELL].reshape(size, CELL, size, CELL, 3)
    middles = squares[:, 14:-10, :, 14:-14].swapaxes(1, 2).reshape(size * size, -1, 3) - cells.paper[:, None]
    strongest = np.argpartition(middles @ (cells.paper - cells.pen)[..., None], 24, axis=1)[:, :24]
    change = np.take_along_axis(middles, strongest, 1).mean(1)
    return np.asarray(-change / np.where(change.sum(1)[:, None] > 0, 275 - cells.paper, cells.paper + 20))


def _in_other_colour(inks: Array, digits: Array, is_killer: bool) -> Array:
    """The chance that each digit's colour marks it as an entry. Givens have the most neutral ink."""
    filled, colour = digits > 0, np.ptp(inks, axis=1) / (abs(inks).max(1) + 0.05)
    is_entry = filled & (colour > _colour_of_entries(colour[filled], is_killer))
    # Apps also colour givens: those that clash, and each copy of the selected digit.
    rows, columns = np.divmod(np.arange(len(digits)), size := isqrt(len(digits)))
    boxes = rows // default_box(size)[0] * size + columns // default_box(size)[1]
    sees = np.any([house[:, None] == house for house in (rows, columns, boxes)], 0)
    clashes = (sees & (digits[:, None] == digits) & is_entry).sum(1) > 1
    is_selected = (np.bincount(digits, ~is_entry)[digits] == 0) & (filled & ~is_entry).any()
    if clashes[is_entry].all():  # Nothing else shows that a game has begun.
        is_entry[:] = False
    return np.asarray(is_entry * np.where(clashes | is_selected, 0.85, 1))


def _colour_of_entries(colours: Array, is_killer: bool) -> float:
    """The colourfulness above which a digit is an entry: a gap well clear of how much the givens vary."""
    ordered = np.sort(np.r_[colours, [0.1] * 3 * is_killer])  # A killer may have no givens at all.
    for count in range(3 if is_killer else max(3, len(ordered) // 8), len(ordered)):
        givens, others = ordered[:count], ordered[count:]
        usual, spread = givens.mean(), givens.std()
        is_gap = others[0] > max(givens[-1] + max(0.06, 1.5 * spread), usual + 0.18)
        if is_gap and np.median(others) > usual + max(0.22, 6 * spread):
            return float(givens[-1] + others[0]) / 2
    return inf

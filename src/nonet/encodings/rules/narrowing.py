"""Strikes out the candidates that the rules exclude without any search, so that they need no variable.

Easy puzzles come out solved, and never pay for clauses.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations

from nonet.board import Board
from nonet.encodings.rules.network import Network
from nonet.geometry import Box, digit_mask, mask_digits, units


class _Hopeless(Exception):
    """The board has no solution."""


def open_digits(board: Board, network: Network) -> list[int] | None:
    """For each cell, the mask of the digits that are left to it; None if the board has no solution."""
    try:
        return _Narrowing(board, network).run(network.check)
    except _Hopeless:
        return None


class _Narrowing:
    def __init__(self, board: Board, network: Network) -> None:
        self._every_digit = (1 << board.size) - 1
        self._masks = masks = [1 << digit >> 1 or self._every_digit for digit in board.cells]
        for cell, allowed in enumerate(board.candidates or ()):
            if allowed is not None:
                masks[cell] &= digit_mask(allowed)
        self._peers = list(_unit_peers(board.box))
        for group in network.groups.added:
            for cell in group:
                self._peers[cell] = self._peers[cell].union(group) - {cell}
        self._open: Sequence[int] = range(len(masks))
        self._houses = network.groups.houses
        self._constraints = network.constraints
        self._last_seen: list[list[int] | None] = [None] * len(self._constraints)

    def run(self, check: Callable[[], None]) -> list[int]:
        """Cheap steps first: a step runs only when those before it have nothing more to strike out."""
        masks = self._masks
        while True:
            check()
            self._naked_singles()
            before = masks.copy()
            self._hidden_singles()
            if masks == before:
                self._apply_constraints()
            if masks == before:
                self._naked_pairs()
            if masks == before and self._open:
                self._locked_candidates()
            if masks == before:
                return masks

    def _naked_singles(self) -> None:
        masks = self._masks
        placed = [cell for cell in self._open if not masks[cell] & (masks[cell] - 1)]
        for cell in placed:
            if not (digit := masks[cell]):
                raise _Hopeless
            for peer in self._peers[cell]:
                if masks[peer] & digit:
                    left = masks[peer] = masks[peer] ^ digit
                    if not left & (left - 1):
                        placed.append(peer)
        if placed:
            self._open = [cell for cell in self._open if masks[cell] & (masks[cell] - 1)]

    def _hidden_singles(self) -> None:
        masks = self._masks
        for house in self._houses:
            once = twice = placed = 0
            for cell in house:
                mask = masks[cell]
                if mask & (mask - 1):
                    twice |= once & mask
                    once |= mask
                else:
                    placed |= mask
            if once | placed != self._every_digit:
                raise _Hopeless
            if hidden := once & ~twice & ~placed:
                for cell in house:
                    masks[cell] = masks[cell] & hidden or masks[cell]

    def _apply_constraints(self) -> None:
        masks = self._masks
        for number, constraint in enumerate(self._constraints):
            seen = [masks[cell] for cell in constraint.cells]
            if seen == self._last_seen[number]:
                continue
            self._last_seen[number] = seen
            narrowed = constraint.narrowed(seen)
            if narrowed is None:
                raise _Hopeless
            for cell, mask in zip(constraint.cells, narrowed, strict=True):
                masks[cell] &= mask
                if not masks[cell]:
                    raise _Hopeless

    def _locked_candidates(self) -> None:
        """A digit that must be in one of some cells is in no cell that sees them all."""
        for constraint in self._constraints:
            if constraint.needed:
                self._lock(constraint.cells, constraint.needed)
        for house in self._houses:
            self._lock(house, self._every_digit)

    def _naked_pairs(self) -> None:
        """Two cells that see each other and have the same two digits use those up."""
        masks = self._masks
        holders = defaultdict(list)
        for cell in self._open:
            if masks[cell].bit_count() == 2:
                holders[masks[cell]].append(cell)
        for digits, cells in holders.items():
            for first, second in combinations(cells, 2):
                if second in self._peers[first]:
                    for cell in self._peers[first] & self._peers[second]:
                        masks[cell] &= ~digits

    def _lock(self, cells: Sequence[int], needed: int) -> None:
        masks = self._masks
        once = twice = thrice = 0
        for cell in cells:
            mask = masks[cell]
            # A digit that is placed is dealt with, and four places seldom share a peer.
            needed &= ~(thrice & mask if mask & (mask - 1) else mask)
            thrice |= twice & mask
            twice |= once & mask
            once |= mask
        for digit in mask_digits(needed & once):
            bit = 1 << (digit - 1)
            places = [self._peers[cell] for cell in cells if masks[cell] & bit]
            for cell in frozenset.intersection(*places):
                masks[cell] &= ~bit


@lru_cache(maxsize=8)
def _unit_peers(box: Box) -> tuple[frozenset[int], ...]:
    peers: list[set[int]] = [set() for _ in range((box[0] * box[1]) ** 2)]
    for unit in units(box):
        for cell in unit:
            peers[cell].update(unit)
    return tuple(frozenset(others - {cell}) for cell, others in enumerate(peers))

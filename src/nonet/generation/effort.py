"""How much search classic 9x9s take, by a measure that belongs to no backend.

So a seed gives the same hard puzzle on every backend. All the nodes of all the search trees advance
together, as the columns of one array of candidate masks.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Masks = NDArray[np.unsignedinteger[Any]]

_EVERY_DIGIT = np.uint16(511)
_MASK_OF = np.array([511, *(1 << bit for bit in range(9))], np.uint16)
_GUESS_RANK = np.array([(mask.bit_count() - 2) % 16 for mask in range(512)], np.uint16)
"""By a cell's mask; the lowest is guessed at. Two digits rank 0, three 1, and a solved cell wraps to 15."""
_TIE_BREAKS = (np.outer(range(7, 88), [1, 80, 31, 50, 19]) % 81).astype(np.uint16)
"""Five orders in which to pick among equal cells. With one, a merely unlucky puzzle would pass for hard."""
_BAND, _ROW, _STACK, _COLUMN = range(4)


def efforts(puzzles: Sequence[Sequence[int]]) -> list[int]:
    """A score for each puzzle, from the guesses that its whole search tree takes in each tie-breaking order.

    It is the mean plus the least of those, times the number of orders so that it is a whole number.
    """
    orders = _TIE_BREAKS.shape[1]
    nodes = _MASK_OF[np.frombuffer(b"".join(map(bytes, puzzles)) * orders, np.uint8).reshape(-1, 81).T.copy()]
    trees = np.arange(orders * len(puzzles))
    guesses = np.zeros_like(trees)
    while len(trees):
        narrowed, is_alive = _propagated_once(nodes)
        has_moved = (narrowed != nodes).any(0)
        is_unsolved = (nodes & (nodes - 1)).any(0)
        moving = np.flatnonzero(is_alive & has_moved)
        stuck = np.flatnonzero(is_alive & ~has_moved & is_unsolved)
        guesses += np.bincount(trees[stuck], minlength=len(guesses))
        halves = _split(nodes.take(stuck, 1), trees[stuck] // len(puzzles))
        nodes = np.hstack([narrowed.take(moving, 1), *halves])
        trees = np.concatenate([trees[moving], trees[stuck], trees[stuck]])
    by_order = guesses.reshape(orders, len(puzzles))
    scores: list[int] = (by_order.sum(0) + orders * by_order.min(0)).tolist()
    return scores


def _propagated_once(nodes: Masks) -> tuple[Masks, Any]:
    """One sweep of singles and locked candidates, and whether each node survives it.

    A triad is the three cells that a box shares with a line. A digit that must lie in one leaves its peers.
    """
    cells = nodes.reshape(3, 3, 3, 3, -1)
    solved = cells * ((cells & (cells - 1)) == 0)
    pinned = np.full_like(cells, _EVERY_DIGIT)
    narrowed = cells.copy()
    is_alive = np.ones(nodes.shape[1], bool)
    for within, along_line, across_box in ((_COLUMN, _STACK, _ROW), (_ROW, _BAND, _COLUMN)):
        may = np.bitwise_or.reduce(cells, within, keepdims=True)
        must = _EVERY_DIGIT ^ (_in_others(may, along_line) & _in_others(may, across_box))
        must |= np.bitwise_or.reduce(solved, within, keepdims=True)
        is_alive &= ~(must & ~may).reshape(27, -1).any(0)
        narrowed &= ~(_in_others(must, along_line) | _in_others(must, across_box))
        pinned &= must
    narrowed &= pinned | (pinned == 0) * _EVERY_DIGIT
    narrowed = narrowed.reshape(81, -1)
    return narrowed, is_alive & narrowed.all(0)


def _in_others(triads: Masks, axis: int) -> Masks:
    others: Masks = triads.take([1, 2, 0], axis) | triads.take([2, 0, 1], axis)
    return others


def _split(nodes: Masks, orders: NDArray[Any]) -> tuple[Masks, Masks]:
    """Guess in a cell with the fewest digits: it holds the lowest of them, or one of the others."""
    chosen = (_GUESS_RANK[nodes] * 81 + _TIE_BREAKS[:, orders]).argmin(0), np.arange(nodes.shape[1])
    lowest, others = nodes.copy(), nodes.copy()
    others[chosen] &= nodes[chosen] - 1
    lowest[chosen] ^= others[chosen]
    return lowest, others

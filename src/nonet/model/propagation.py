"""Propagation beyond singles: the rules' constraints, naked pairs and locked candidates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from nonet.masks import mask_digits
from nonet.model.constraints import Constraint
from nonet.model.filters import narrowed, needed_digits
from nonet.model.grid import CandidateGrid, Contradiction


def propagate(grid: CandidateGrid, constraints: Sequence[Constraint]) -> None:
    """Strike out candidates until no step finds more. A slower step runs only when the cheaper ones fail."""
    masks, constraints = grid.masks, list(constraints)
    last_seen: list[list[int] | None] = [None] * len(constraints)
    while True:
        grid.model.check()
        grid.place_singles()
        before = masks.copy()
        _apply(grid, constraints, last_seen)
        if masks == before and not all(grid.digits):
            _naked_pairs(grid)
            if masks == before:
                _locked_candidates(grid, constraints)
        if masks == before:
            return


def _apply(grid: CandidateGrid, constraints: list[Constraint], last_seen: list[list[int] | None]) -> None:
    """Filter each constraint whose masks have changed, and keep what is left of it."""
    masks = grid.masks
    for number, constraint in enumerate(constraints):
        cells = constraint.cells
        seen = [masks[cell] for cell in cells]
        if seen == last_seen[number]:
            continue
        last_seen[number] = seen
        if (outcome := narrowed(constraint, seen)) is None:
            raise Contradiction
        constraints[number], left = outcome
        for cell, old, new in zip(cells, seen, left, strict=True):
            if new != old:
                grid.keep(cell, new)


def _naked_pairs(grid: CandidateGrid) -> None:
    """Two peers with the same two candidates use those up."""
    peers, holders = grid.model.peers, defaultdict(list)
    for cell, mask in enumerate(grid.masks):
        if mask.bit_count() == 2:
            holders[mask].append(cell)
    for digits, cells in holders.items():
        for first, second in combinations(cells, 2):
            for cell in peers[first] & peers[second] if second in peers[first] else ():
                grid.keep(cell, ~digits)


def _locked_candidates(grid: CandidateGrid, constraints: Sequence[Constraint]) -> None:
    """A digit that must be in one of some cells is in no cell that sees them all."""
    for constraint in constraints:
        if needed := needed_digits(constraint):
            _lock(grid, constraint.cells, needed)
    for cells, missing in zip(grid.open_cells, grid.missing, strict=True):
        if len(cells) == missing.bit_count():
            _lock(grid, cells, missing)


def _lock(grid: CandidateGrid, cells: Sequence[int], needed: int) -> None:
    masks, peers = grid.masks, grid.model.peers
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
        for cell in frozenset.intersection(*[peers[cell] for cell in cells if masks[cell] & bit]):
            if masks[cell] & bit:
                grid.keep(cell, ~bit)

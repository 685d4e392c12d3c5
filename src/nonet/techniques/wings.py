"""A few cells that cannot all be filled unless some candidate goes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import chain, combinations
from operator import or_

from nonet.masks import mask_digits
from nonet.techniques.grid import Finding, SolvingGrid, bit, cell_set, members


def wing(grid: SolvingGrid, *, pivot_size: int) -> Iterator[Finding]:
    """A pivot of xy (XY-wing) or xyz (XYZ-wing) sees xz and yz, so one of the three holds z."""
    masks, pairs = grid.masks, grid.with_count(2)
    for pivot in members(grid.with_count(pivot_size)):
        grid.check()
        for first, second in combinations(members(pairs & grid.peers[pivot]), 2):
            shared, either = masks[first] & masks[second], masks[first] | masks[second]
            if shared.bit_count() != 1 or masks[pivot] != (either if pivot_size == 3 else either ^ shared):
                continue
            cells, z = cell_set([pivot, first, second]), shared.bit_length()
            if cleared := grid.marks(grid.seeing(cells & grid.places[z]), shared):
                x, y = ((masks[cell] ^ shared).bit_length() for cell in (first, second))
                name = grid.layout.name_of
                links = [((pivot, x), (pivot, y), True)] if pivot_size == 2 else []
                for cell, digit in (first, x), (second, y):
                    links += [((pivot, digit), (cell, digit), False), ((cell, digit), (cell, z), True)]
                reason = (
                    f"{name(pivot)} is {grid.spelled(masks[pivot], 'or')}; "
                    f"if it is {grid.shown(x)} then {name(first)} is {grid.shown(z)}, "
                    f"and if it is {grid.shown(y)} then {name(second)} is {grid.shown(z)}"
                )
                yield Finding(reason, grid.marks(cells), cleared, links=links)


def aligned_exclusion(grid: SolvingGrid, *, size: int) -> Iterator[Finding]:
    """Every way to fill some cells with a certain candidate repeats a digit, or empties a cell nearby."""
    masks = grid.masks
    for cells, around in _aligned(grid, size, [], grid.with_count(*range(2, size + 1))):
        if size == 3 and not any(
            masks[a].bit_count() <= 3 and grid.peers[a] & cell_set(cells) for a in cells
        ):
            continue
        offered = reduce(or_, (masks[cell] for cell in cells))
        excluders = cell_set(cell for cell in members(around) if not masks[cell] & ~offered)
        if not (needs := [masks[cell] for cell in members(excluders)]):
            continue
        possible = [0] * size
        _can_fill(grid, cells, needs, [masks[cell] for cell in cells], 0, possible)
        base = cell_set(cells)
        lost = (grid.marks(1 << cell, ~mask) for cell, mask in zip(cells, possible, strict=True))
        if cleared := [*chain.from_iterable(lost)]:
            choices = " or ".join(
                f"{grid.shown(digit)} in {grid.layout.name_of(cell)}" for cell, digit in cleared
            )
            reason = (
                f"every way to fill {grid.named(base)} with {choices} "
                f"repeats a digit or leaves none for {grid.named(excluders, 'or')}"
            )
            yield Finding(reason, grid.marks(base | excluders), cleared)


def _can_fill(
    grid: SolvingGrid, cells: list[int], needs: list[int], options: list[int], used: int, possible: list[int]
) -> bool:
    """Whether the last cells, which have these options, can be filled. Adds what each takes to `possible`."""
    place, fitting = len(cells) - len(options), 0
    if len(options) == 1:
        fitting = options[0]
        for need in needs:
            if (spare := need & ~used).bit_count() < 2:
                fitting &= ~spare if spare else 0
    else:
        peers, later = grid.peers[cells[place]], [*zip(cells[place + 1 :], options[1:], strict=True)]
        for taken in map(bit, mask_digits(options[0])):
            left = [mask & ~taken if peers >> cell & 1 else mask for cell, mask in later]
            fitting |= taken * _can_fill(grid, cells, needs, left, used | taken, possible)
    possible[place] |= fitting
    return bool(fitting)


def _aligned(
    grid: SolvingGrid, size: int, chosen: list[int], excluders: int
) -> Iterator[tuple[list[int], int]]:
    """Each choice of cells that two or more of the excluders all see, with those excluders."""
    if len(chosen) == size:
        yield chosen, excluders
        return
    grid.check()
    for cell in members(grid.unsolved & -(2 << chosen[-1]) if chosen else grid.unsolved):
        if (common := excluders & grid.peers[cell]).bit_count() >= 2:
            yield from _aligned(grid, size, [*chosen, cell], common)

"""Naked sets, hidden sets and fish: n cells with n digits, n digits with n cells, n lines on n others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import TypeVar

from nonet.masks import mask_of
from nonet.techniques.grid import Finding, SolvingGrid, Unit, bit, cell_set, members
from nonet.techniques.step import listed

Member = TypeVar("Member")


def locked_sets(
    options: Sequence[tuple[Member, int]], size: int, taken: int = 0
) -> Iterator[tuple[list[Member], int]]:
    """Each choice of `size` members that have `size` options between them, with those options as bits.

    A member with fewer than two options is passed over. `taken`, if given, is the options of a member that
    is not in the list and is part of every choice.
    """
    usable = [(member, bits) for member, bits in options if 2 <= bits.bit_count() <= size]

    def extend(start: int, chosen: list[Member], union: int) -> Iterator[tuple[list[Member], int]]:
        if len(chosen) + bool(taken) < size:
            for after, (member, bits) in enumerate(usable[start:], start + 1):
                if (union | bits).bit_count() <= size:
                    yield from extend(after, [*chosen, member], union | bits)
        elif union.bit_count() == size:
            yield chosen, union

    return extend(0, [], taken)


def naked_set(grid: SolvingGrid, *, size: int) -> Iterator[Finding]:
    for unit in grid.units:
        grid.check()
        options = [(cell, grid.masks[cell]) for cell in members(unit.cells & grid.unsolved)]
        for chosen, digits in locked_sets(options, size):
            cells = cell_set(chosen)
            if grid.marks(unit.cells & ~cells, digits):
                yield Finding(
                    f"in {unit}, {grid.named(cells)} hold only {grid.spelled(digits)} between them",
                    grid.marks(cells),
                    grid.marks(grid.seeing(cells), digits),
                    units=[unit],
                    absent=(cells, ~digits),
                )


def hidden_set(grid: SolvingGrid, *, size: int) -> Iterator[Finding]:
    for unit, digits, cells in _hidden_sets(grid, size):
        yield Finding(
            f"in {unit}, the digits {grid.spelled(digits)} fit only in {grid.named(cells)}",
            grid.marks(cells, digits),
            grid.marks(cells, ~digits),
            units=[unit],
            absent=(unit.cells & ~cells, digits),
        )


def direct_hidden_set(grid: SolvingGrid, *, size: int) -> Iterator[Finding]:
    """The set leaves a hidden single in its own house, which a player can see without pencilmarks."""
    for unit, digits, cells in _hidden_sets(grid, size):
        for digit in grid.all_digits:
            left = grid.places[digit] & unit.cells & ~cells
            if left.bit_count() == 1 and grid.places[digit] & cells:
                single = grid.marks(left, bit(digit))
                seen = f"in {unit}, the digits {grid.spelled(digits)} fit only in {grid.named(cells)}"
                pattern = grid.marks(cells, digits) + single
                yield Finding(
                    f"{seen}, which leaves one place for {grid.shown(digit)}", pattern, (), single, [unit]
                )


def _hidden_sets(grid: SolvingGrid, size: int) -> Iterator[tuple[Unit, int, int]]:
    """The house, digits and cells of each hidden set whose cells have other candidates too."""
    for unit in grid.full_units:
        grid.check()
        options = [(digit, grid.places[digit] & unit.cells) for digit in grid.all_digits]
        for chosen, cells in locked_sets(options, size):
            digits = mask_of(chosen, len(options))
            if grid.marks(cells, ~digits):
                yield unit, digits, cells


def fish(grid: SolvingGrid, *, size: int) -> Iterator[Finding]:
    """A digit's places in some parallel lines lie on as many crossing lines, and use those up."""
    positions = grid.layout.positions
    for kind, crossing, axis in ("column", "row", 0), ("row", "column", 1):
        lines = [unit for unit in grid.full_units if unit.house.kind == kind]
        for digit in grid.all_digits:
            grid.check()
            places = grid.places[digit]
            options = [
                (line, cell_set(positions[cell][axis] for cell in members(places & line.cells)))
                for line in lines
            ]
            for bases, offsets in locked_sets(options, size):
                body = places & _cells_of(bases)
                if body.bit_count() < sum((places & base.cells).bit_count() for base in bases):
                    continue  # Lines of overlapping grids can share a place.
                ribs = [
                    cell_set(cell for cell in members(body) if positions[cell][axis] == offset)
                    for offset in members(offsets)
                ]
                around = [[u for u in grid.units_around(rib) if u.house.kind == crossing] for rib in ribs]
                covers = [units[0] for units in around if units]
                if len(covers) == size and (cleared := places & _cells_of(covers) & ~body):
                    yield Finding(
                        f"in {listed(bases)}, the digit {grid.shown(digit)} fits only in {listed(covers)}",
                        grid.marks(body, bit(digit)),
                        grid.marks(cleared, bit(digit)),
                        units=bases + covers,
                        absent=(_cells_of(bases) & ~body, bit(digit)),
                    )


def _cells_of(units: Sequence[Unit]) -> int:
    return reduce(or_, (unit.cells for unit in units))

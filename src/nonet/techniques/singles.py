"""A cell or a digit that has one choice left."""

from __future__ import annotations

from collections.abc import Iterator

from nonet.techniques.grid import Finding, SolvingGrid, members


def full_house(grid: SolvingGrid) -> Iterator[Finding]:
    for unit in grid.full_units:
        if (empty := unit.cells & grid.unsolved).bit_count() == 1:
            last = grid.marks(empty)
            yield Finding(f"{unit} lacks only {grid.shown(last[0][1])}", last, placements=last, units=[unit])


def hidden_single(grid: SolvingGrid, *, in_lines: bool) -> Iterator[Finding]:
    for unit in grid.full_units:
        for digit in grid.all_digits if unit.is_line == in_lines else ():
            if (places := grid.places[digit] & unit.cells).bit_count() == 1:
                only = [(members(places)[0], digit)]
                yield Finding(
                    f"{grid.shown(digit)} has only one place in {unit}", only, placements=only, units=[unit]
                )


def naked_single(grid: SolvingGrid) -> Iterator[Finding]:
    for cell in members(grid.with_count(1)):
        only = grid.marks(1 << cell)
        reason = f"{grid.named(1 << cell)} has only one candidate left"
        yield Finding(reason, only, placements=only, units=grid.units_of[cell])

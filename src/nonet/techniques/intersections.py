"""Locked candidates: a digit whose places in one house all lie in a second."""

from __future__ import annotations

from collections.abc import Iterator

from nonet.techniques.grid import Finding, SolvingGrid, Unit, bit


def locked_candidates(grid: SolvingGrid, *, from_lines: bool) -> Iterator[Finding]:
    """Pointing starts from a box, and claiming from a line."""
    for digit, base, cover in _locks(grid, from_lines):
        yield Finding(
            f"in {base}, the digit {grid.shown(digit)} fits only in {cover}",
            grid.marks(base.cells, bit(digit)),
            grid.marks(cover.cells & ~base.cells, bit(digit)),
            units=[base, cover],
            absent=(base.cells & ~cover.cells, bit(digit)),
        )


def direct_locked_candidates(grid: SolvingGrid, *, from_lines: bool) -> Iterator[Finding]:
    """The lock leaves a hidden single next door, which a player can see without pencilmarks."""
    for digit, base, cover in _locks(grid, from_lines):
        cleared = grid.places[digit] & cover.cells & ~base.cells
        for other in grid.full_units:
            left = grid.places[digit] & other.cells & ~cleared
            if other.house.kind == base.house.kind and other.cells & cleared and left.bit_count() == 1:
                seen = f"in {base}, the digit {grid.shown(digit)} fits only in {cover}"
                yield Finding(
                    f"{seen}, which leaves it one place in {other}",
                    grid.marks(base.cells | left, bit(digit)),
                    placements=grid.marks(left, bit(digit)),
                    units=[base, cover, other],
                )


def common_peers(grid: SolvingGrid) -> Iterator[Finding]:
    """A cell can see all of a digit's places in a house without sharing one house with them all.

    That takes a diagonal, a jigsaw or a rule such as a cage: on a classic grid it finds nothing new.
    """
    for unit in grid.full_units:
        for digit in grid.all_digits:
            places = grid.places[digit] & unit.cells
            if places and (cleared := grid.marks(grid.seeing(places) & grid.places[digit], bit(digit))):
                reason = f"in {unit}, the digit {grid.shown(digit)} fits only in {grid.named(places, 'or')}"
                yield Finding(reason, grid.marks(places, bit(digit)), cleared, units=[unit])


def _locks(grid: SolvingGrid, from_lines: bool) -> Iterator[tuple[int, Unit, Unit]]:
    """Each digit and house, with a second house that holds all of its places there and some more."""
    for base in grid.full_units:
        for digit in grid.all_digits if base.is_line == from_lines else ():
            if (places := grid.places[digit] & base.cells).bit_count() > 1:
                for cover in grid.units_around(places):
                    if grid.places[digit] & cover.cells != places:
                        yield digit, base, cover

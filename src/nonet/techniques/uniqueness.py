"""Deadly patterns: cells that could be filled in two ways, which a puzzle with one solution must avoid.

An *extra* is a candidate of such a cell beyond the two that make the pattern. Some extra must be true.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import or_

from nonet.masks import mask_digits, mask_of
from nonet.techniques.grid import Finding, SolvingGrid, Unit, bit, cell_set, members
from nonet.techniques.subsets import locked_sets

_LOOP_SURCHARGE = {4: 0, 6: 1, 8: 2}
_LONG_LOOP_SURCHARGE = 5


def unique_loop(grid: SolvingGrid) -> Iterator[Finding]:
    """Unique rectangles and longer loops, the easiest first and then by type."""
    found: list[tuple[int, int, int, Finding]] = []
    for start in members(grid.with_count(2) if grid.allows_uniqueness else 0):
        pair = grid.masks[start]
        low, high = mask_digits(pair)
        usable = grid.places[low] & grid.places[high]
        usable &= ~cell_set(cell for cell in members(usable) if cell < start and grid.masks[cell] == pair)
        for loop in _loops(grid, pair, usable, 1 << start, 0):
            length = loop.bit_count()
            danger = f"{grid.named(loop)} could swap {grid.spelled(pair)} and give a second solution"
            for kind, way_out in _ways_out_of_loop(grid, loop, pair):
                finding = way_out._replace(
                    reason=f"{danger} {way_out.reason}",
                    pattern=[*grid.marks(loop, pair), *way_out.pattern],
                    name="unique rectangle" if length == 4 else "unique loop",
                    surcharge=way_out.surcharge + _LOOP_SURCHARGE.get(length, _LONG_LOOP_SURCHARGE),
                )
                found.append((finding.surcharge, kind, len(found), finding))
    return (finding for *_, finding in sorted(found))


def _loops(grid: SolvingGrid, pair: int, usable: int, even: int, odd: int) -> Iterator[int]:
    """Each way to add cells until every house that they touch has one even cell and one odd."""
    grid.check()
    loop = even | odd
    roof, extras = _extras(grid, loop, pair)
    if roof.bit_count() > 2 and extras.bit_count() > 1:
        return
    touched = (unit for cell in members(loop) for unit in grid.units_of[cell])
    lopsided = next((unit for unit in touched if (unit.cells & loop).bit_count() == 1), None)
    if lopsided is None:
        yield loop
        return
    if lopsided.cells & odd:
        even, odd = odd, even
    for cell in members(lopsided.cells & usable & ~loop):
        if not grid.peers[cell] & odd:
            yield from _loops(grid, pair, usable, even, odd | 1 << cell)


def _extras(grid: SolvingGrid, loop: int, pair: int) -> tuple[int, int]:
    """The cells that have extras, which players call the roof, and the digits of those."""
    roof = [cell for cell in members(loop) if grid.masks[cell] != pair]
    return cell_set(roof), reduce(or_, (grid.masks[cell] for cell in roof), 0) & ~pair


def _ways_out_of_loop(grid: SolvingGrid, loop: int, pair: int) -> Iterator[tuple[int, Finding]]:
    """What follows from a loop, with the number that players give to each type."""
    roof, extras = _extras(grid, loop, pair)
    unless = f"unless {grid.named(roof, 'or')} is {grid.spelled(extras, 'or')}" if roof else ""
    way_out = Finding(unless, grid.marks(roof, extras))
    if roof.bit_count() == 1:
        yield 1, way_out._replace(eliminations=grid.marks(roof, pair))
    elif extras.bit_count() == 1 and (cleared := grid.marks(grid.seeing(roof), extras)):
        yield 2, way_out._replace(eliminations=cleared)
    for unit in grid.units_around(roof) if roof.bit_count() == 2 else ():
        empty = (unit.cells & grid.unsolved).bit_count()
        for size in range(extras.bit_count(), empty // 2 + 1) if extras.bit_count() > 1 else ():
            yield from ((3, found) for found in _naked_with_extras(grid, unit, roof, extras, size, way_out))
            if unit.is_full and 2 * size < empty:
                yield from ((3, found) for found in _hidden_with_pair(grid, unit, roof, pair, size, way_out))
        for digit in mask_digits(pair) if unit.is_full else ():
            if grid.places[digit] & unit.cells == roof:
                reason = f"{unless}, and in {unit} the other of the two must be {grid.shown(digit)}"
                yield 4, Finding(reason, way_out.pattern, grid.marks(roof, pair ^ bit(digit)), units=[unit])


def _naked_with_extras(
    grid: SolvingGrid, unit: Unit, roof: int, extras: int, size: int, way_out: Finding
) -> Iterator[Finding]:
    """The roof acts as one cell that holds the extras, in a naked set."""
    others = unit.cells & grid.unsolved & ~roof
    for chosen, digits in locked_sets([(cell, grid.masks[cell]) for cell in members(others)], size, extras):
        cells = cell_set(chosen)
        if grid.marks(others & ~cells, digits):
            cleared = grid.marks(grid.seeing(roof | cells), digits)
            reason = (
                f"{way_out.reason}, which with {grid.named(cells)} uses up {grid.spelled(digits)} in {unit}"
            )
            pattern = [*way_out.pattern, *grid.marks(cells)]
            yield Finding(reason, pattern, cleared, units=[unit], surcharge=size - 1)


def _hidden_with_pair(
    grid: SolvingGrid, unit: Unit, roof: int, pair: int, size: int, way_out: Finding
) -> Iterator[Finding]:
    """The roof acts as one place for the loop's digits, in a hidden set."""
    one_place = roof & -roof
    places = [cells & unit.cells & ~(roof ^ one_place) for cells in grid.places]
    low, high = mask_digits(pair)
    options = [(digit, places[digit]) for digit in grid.all_digits if not grid.places[digit] & roof]
    # Both digits of the pair have to be in the set: one goes in as `taken`, and one as the first entry.
    taken = places[low] | places[high]
    for chosen, cells in locked_sets([(low, taken), *options], size, taken):
        digits, rest = pair | mask_of(chosen, len(grid.all_digits)), cells & ~roof
        if chosen[0] == low and (cleared := grid.marks(rest, ~digits)):
            needed = f"{grid.spelled(digits)} need the other of the two and {grid.named(rest)}"
            pattern = [*way_out.pattern, *grid.marks(rest, digits)]
            reason = f"{way_out.reason}, and then in {unit} the digits {needed}"
            yield Finding(reason, pattern, cleared, units=[unit], surcharge=size - 2)


def bug(grid: SolvingGrid) -> Iterator[Finding]:
    """The bivalue universal grave: two candidates in every cell, and two places for every digit."""
    extras = _bug_extras(grid) if grid.allows_uniqueness else None
    if not extras:
        return
    roof, digits = cell_set(extras), reduce(or_, extras.values())
    escapes = " or ".join(
        f"{grid.named(1 << cell)} is {grid.spelled(extras[cell], 'or')}" for cell in members(roof)
    )
    way_out = Finding(
        "every cell would have two candidates and every digit two places in a house, "
        f"which never has just one solution, unless {escapes}",
        [mark for cell in members(roof) for mark in grid.marks(1 << cell, extras[cell])],
    )
    if len(extras) == 1:
        yield way_out._replace(eliminations=grid.marks(roof, ~digits))
        return
    if digits.bit_count() == 1 and (cleared := grid.marks(grid.seeing(roof), digits)):
        yield way_out._replace(eliminations=cleared, surcharge=1)
    units = grid.units_around(roof)
    if len(extras) == 2 and (full := [unit for unit in units if unit.is_full]):
        first, second = (grid.masks[cell] & ~digits for cell in extras)
        if (shared := first & second).bit_count() == 1:
            cleared = [
                mark for cell in members(roof) for mark in grid.marks(1 << cell, ~(extras[cell] | shared))
            ]
            reason = f"{way_out.reason}, and in {full[0]} the other of the two must be {grid.spelled(shared)}"
            yield Finding(reason, way_out.pattern, cleared, units=full[:1], surcharge=1)
    for size in range(2, 7) if digits.bit_count() > 1 else ():
        for unit in units:
            for found in _naked_with_extras(grid, unit, roof, digits, size, way_out):
                yield found._replace(surcharge=size)


def _bug_extras(grid: SolvingGrid) -> dict[int, int] | None:
    """The extras of each cell that has some, if the grid without them is a BUG."""
    crowded = grid.unsolved & ~grid.with_count(2)
    extras: dict[int, int] = {}
    places = grid.places.copy()
    for unit in grid.units:
        for digit in grid.all_digits:
            cells = grid.places[digit] & unit.cells
            if cells.bit_count() not in (0, 2) and (cells & crowded).bit_count() == 1:
                [cell] = members(cells & crowded)
                extras[cell] = extras.get(cell, 0) | bit(digit)
                places[digit] &= ~(1 << cell)
    is_bug = all(
        (grid.masks[cell] & ~extras.get(cell, 0)).bit_count() == 2 for cell in members(crowded)
    ) and all((cells & unit.cells).bit_count() in (0, 2) for unit in grid.units for cells in places)
    return extras if is_bug else None

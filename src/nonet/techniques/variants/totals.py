"""What a sum says by arithmetic alone: its last cell, and its least and greatest totals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from nonet.techniques.grid import Finding, bit, cell_set, members
from nonet.techniques.variants.cases import Marks, union
from nonet.techniques.variants.grid import Lead, VariantGrid
from nonet.techniques.variants.sums import Sum, arithmetic, extremes
from nonet.techniques.variants.telling import confined, finding, joined

LAST_CELL, TOTALS = "last cell", "least and greatest totals"


def last_cell(sums: Iterable[Sum]) -> Iterator[Lead]:
    for each in sums:
        grid = each.grid
        if (empty := each.area & grid.unsolved).bit_count() == 1:
            cell = empty.bit_length() - 1
            digit = each.rest // each.weights[cell] - grid.shift
            yield Lead(
                each.name_for(LAST_CELL),
                0,
                [(cell, digit)],
                partial(_told_of_last, each),
                0,
                grid.placed_in(each.area),
            )


def extreme_totals(sums: Iterable[Sum]) -> Iterator[Lead]:
    """No cell can be so high that the others, at their lowest, would overshoot the total. Or the reverse."""
    for each in sums:
        grid = each.grid
        if each.is_simple and (len(each.groups) > 1 or not each.survey):
            yield from grid.remembered((TOTALS, each), grid.live & each.span, partial(_out_of_reach, each))


def _told_of_last(each: Sum, lead: Lead) -> Finding:
    return finding(lead, each.statement(), [each], cells=each.area & each.grid.unsolved)


def _out_of_reach(each: Sum) -> list[Lead]:
    """A sign of 1 takes the added cells at their lowest, and -1 at their highest."""
    grid, leads = each.grid, []
    for sign in (1, -1) if len(each.marks) > 1 else ():
        if grid.outside(held := _within_reach(each, sign)):
            leads.append(
                grid.confining(each.name_for(TOTALS), held, partial(_told, each, sign), 2, each.area)
            )
    return leads


def _extreme(grid: VariantGrid, cells: Iterable[int], weight: int) -> list[int]:
    """The digits of cells that see each other, at face value, when they add as little as they can."""
    return [digit + grid.shift for digit in extremes(tuple(grid.masks[cell] for cell in cells))[weight < 0]]


def _spare(each: Sum, sign: int) -> int:
    """How far the total is from its extreme."""
    least = (weight * sum(_extreme(each.grid, cells, sign * weight)) for cells, weight in each.groups)
    return sign * (each.rest - sum(least))


def _within_reach(each: Sum, sign: int) -> Marks:
    grid, spare, held = each.grid, _spare(each, sign), {}
    for cells, weight in each.groups:
        weight *= sign
        whole = sum(_extreme(grid, cells, weight))
        for cell in cells:
            others = sum(_extreme(grid, (other for other in cells if other != cell), weight))
            limit = max(whole - others + weight * spare - grid.shift, 0 if weight > 0 else 1)
            limit = min(limit, grid.board.size + (weight < 0))
            held[cell] = (1 << limit) - 1 if weight > 0 else grid.every_digit & -bit(limit)
    return held


def _told(each: Sum, sign: int, lead: Lead) -> Finding:
    grid, changed = each.grid, each.grid.cells_with(lead.gone)
    # If one cell changes, the others' extremes bound it, and its own is beside the point.
    skipped = changed if changed.bit_count() == 1 else 0
    clauses, pattern = [], []
    lone: defaultdict[str, int] = defaultdict(int)
    for cells, weight in each.groups:
        if counted := cell_set(cells) & ~skipped:
            digits = _extreme(grid, members(counted), sign * weight)
            bound = f"at {'least' if sign * weight > 0 else 'most'} {arithmetic(digits)}"
            pattern += grid.marks(counted, union(bit(digit - grid.shift) for digit in digits))
            if len(digits) > 1:
                clauses.append(f"{grid.named(counted)} see each other and total {bound}")
            else:
                lone[bound] |= counted
    clauses += (
        f"{grid.named(cells)} {'are each' if cells.bit_count() > 1 else 'is'} {bound}"
        for bound, cells in lone.items()
    )
    reason = f"{each.statement()}; by the marks, {joined(clauses)}"
    if not skipped:
        reason += f", which leaves {_spare(each, sign) or 'nothing'} to spare"
    return finding(
        lead, reason, [each], pattern=pattern, conclusion=confined(grid, lead, _within_reach(each, sign))
    )

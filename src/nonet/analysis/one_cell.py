"""Of the steps of a solve, only those that one cell's digit depends on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from nonet.analysis.grid_steps import GridStep
from nonet.board import Board
from nonet.masks import mask_of
from nonet.techniques.grid import SolvingGrid

_FROM_DIGITS_ALONE = ("full house", "last cell", "innie", "outie")
_HARDEST_LOCAL = 4.4
"""Harder steps may rest on marks that they do not name."""


def leading_to_the_last(steps: Sequence[GridStep], start: Board) -> Iterator[GridStep]:
    """Each step that is kept comes with the grid that the kept ones before it leave."""
    if not steps:
        return
    kept, (marks, digits) = [steps[-1]], _grounds(steps[-1])
    for step, following in reversed([*pairwise(steps)]):
        before, after = step.before, following.before
        if any((before.masks[cell] ^ after.masks[cell]) & mask for cell, mask in marks.items()) or any(
            before.digits[cell] != after.digits[cell] for cell in digits
        ):
            kept.append(step)
            more_marks, more_digits = _grounds(step)
            marks |= {cell: mask | marks.get(cell, 0) for cell, mask in more_marks.items()}
            digits |= more_digits
    grid, own = SolvingGrid(start), len(start.cells)
    for step in reversed(kept):
        yield replace(
            step, before=step.before._replace(digits=(*grid.digits[:own],), masks=(*grid.masks[:own],))
        )
        grid.apply(step)


def _grounds(step: GridStep) -> tuple[dict[int, int], set[int]]:
    """The marks whose absence a step may rest on, and the cells whose digits it may quote."""
    layout = step.before.puzzle.layout
    everywhere = range(len(layout.positions))
    if step.rating > _HARDEST_LOCAL or step.technique == "one rule":
        return dict.fromkeys(everywhere, -1), {*everywhere}
    in_houses = [cell for house in step.houses for cell in house.indices if cell in everywhere]
    quoted = {cell for area in step.areas for cell in layout.indices(area)}
    if step.areas or step.technique == "full house":
        quoted.update(in_houses)
    if step.technique in _FROM_DIGITS_ALONE:
        return {}, quoted
    marks = {}
    if step.technique != "naked single":
        marks = dict.fromkeys(in_houses, mask_of((digit for _, digit in step.pattern), layout.digit_count))
    if step.technique != "hidden single":
        marks |= dict.fromkeys(layout.indices(step.cells), -1)
    return marks, quoted

"""Taking givens and rules away from a puzzle while it stays good: unique, and perhaps within a grade."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from nonet import rules
from nonet.board import Board
from nonet.generation.symmetry import Orbit, symmetry_images

IsGood = Callable[[Board], bool]

_MARKS = (rules.Difference, rules.Ratio, rules.XV)


def without_givens(board: Board, orbits: Iterable[Orbit], is_good: IsGood, floor: int = 0) -> Board:
    """Try each orbit in turn, and remove it if the board stays good and `floor` givens remain."""
    for orbit in orbits:
        cells = [0 if index in orbit else digit for index, digit in enumerate(board.cells)]
        if len(cells) - cells.count(0) >= floor and is_good(thinner := board.with_cells(cells)):
            board = thinner
    return board


def without_rules(board: Board, groups: Iterable[Sequence[rules.Rule]], is_good: IsGood) -> Board:
    """Try each group in turn, and remove it if the board stays good."""
    # A rule such as "all dots are shown" goes first, since its dots can go only after it.
    for group in sorted(groups, key=lambda group: not getattr(group[0], "exempt", ())):
        kept = list(board.rules)
        for rule in group:
            kept.remove(rule)
        if not any(_holds_up(rule, kept, board) for rule in group):
            thinner = board.rebuilt(board.layout.base, kept)
            board = thinner if is_good(thinner) else board
    return board


def _holds_up(rule: rules.Rule, others: Sequence[rules.Rule], board: Board) -> bool:
    """Whether others lean on this rule: on its extra cells, or on a dot that shows a player an exception."""
    if isinstance(rule, _MARKS):
        return any(tuple(sorted(rule.cells)) in getattr(other, "exempt", ()) for other in others)
    return any(rule.extra_cells(board.layout.grid))


def rule_orbits(board: Board, symmetry: str | None) -> list[list[rules.Rule]]:
    """The board's rules, with those together whose cells the symmetry maps onto each other."""
    layout = board.layout.base
    images = symmetry_images(symmetry, layout)
    orbits: dict[object, list[rules.Rule]] = {}
    for place, rule in enumerate(board.rules):
        cells = getattr(rule, "cells", ())
        key: object = place
        if len(images) > 1 and cells and all(cell in layout for cell in cells):
            key = frozenset(frozenset(map(image.__getitem__, layout.indices(cells))) for image in images)
        orbits.setdefault(key, []).append(rule)
    return [*orbits.values()]

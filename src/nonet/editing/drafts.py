"""Adding and removing a draft's rules, with what that means for the others.

No rule depends on another. So a new dot has to be written into the exemptions of a negative rule, and new
regions into a region sum line, as the readers of editors' files do.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from nonet import rules
from nonet.board import Board
from nonet.editing.catalogue import rule_kinds
from nonet.errors import ParseError
from nonet.layout import Layout
from nonet.rules import Jigsaw, Rule
from nonet.rules.base import Cells, Edge
from nonet.rules.geometry import edges
from nonet.rules.regions import RegionalRule

_DOTS = rules.Difference, rules.Ratio
_EXEMPTED_BY: dict[type, tuple[type, ...]] = {
    rules.NonConsecutive: _DOTS,
    rules.AntiRatio: _DOTS,
    rules.AntiDifference: _DOTS,
    rules.AntiXV: (rules.XV,),
    rules.AntiSum: (rules.XV,),
}


def edited(board: Board, *, add: Sequence[Rule] = (), remove: Sequence[Rule] = ()) -> Board:
    """The board with more rules, or fewer. The regions of a new Jigsaw take their cells from the present
    regions, which on a square grid are at first its boxes.
    """
    layout, kept = board.layout.base, [rule for rule in board.rules if rule not in remove]
    if drawn := [region for rule in add if isinstance(rule, Jigsaw) for region in rule.regions]:
        earlier = next((rule for rule in kept if isinstance(rule, Jigsaw)), None)
        regions = earlier.regions if earlier else ()
        if layout.is_square and layout.boxes and not earlier:
            layout, regions = _without_boxes(layout), layout.boxes
        kept = [_redrawn(regions, drawn, board.size), *(rule for rule in kept if rule is not earlier)]
    return _rebuilt(board, layout, kept, [rule for rule in add if not isinstance(rule, Jigsaw)])


def can_be_placed_again(rule: Rule, board: Board) -> bool:
    """Whether its cells and values say all of this rule of the board, so that an editor can change it."""
    if not (kind := rule_kinds().get(type(rule).__name__)):
        return False
    try:
        again = kind.rule(kind.selection_of(rule), kind.texts_of(rule), board)
        return again == rule or edited(board, add=[again], remove=[rule]) == board
    except ParseError:
        return False


def with_boxes(board: Board, has_boxes: bool) -> Board:
    """A square board with the usual boxes in place of any jigsaw, or with no boxes."""
    layout = board.layout.base
    if not layout.is_square:
        raise ParseError("only the boxes of a single square grid can be changed")
    if not has_boxes:
        return _rebuilt(board, _without_boxes(layout), board.rules, ())
    kept = [rule for rule in board.rules if not isinstance(rule, Jigsaw)]
    return _rebuilt(board, Layout.square(board.size), kept, ())


def _without_boxes(layout: Layout) -> Layout:
    return Layout.square(layout.digit_count, (1, layout.digit_count))


def _redrawn(regions: Sequence[Cells], drawn: Sequence[Cells], size: int) -> Jigsaw:
    if (largest := max(map(len, drawn))) > size:
        raise ParseError(f"a region has up to {size} cells, not {largest}")
    taken = {cell for region in drawn for cell in region}
    left = ([cell for cell in region if cell not in taken] for region in regions)
    return Jigsaw(sorted(sorted(region) for region in (*left, *drawn) if region))


def _rebuilt(board: Board, layout: Layout, kept: Sequence[Rule], added: Sequence[Rule]) -> Board:
    after = [*kept, *added]
    old_regions, regions = _regions(board.layout.base, board.rules), _regions(layout, after)

    def in_step(rule: Any, is_new: bool) -> Any:
        if isinstance(rule, RegionalRule) and rule.regions in (None, old_regions):
            return replace(rule, regions=regions)
        if marks := _EXEMPTED_BY.get(type(rule)):
            was_marked, is_marked = set() if is_new else _marked(board.rules, marks), _marked(after, marks)
            return replace(rule, exempt={*rule.exempt} - (was_marked - is_marked) | (is_marked - was_marked))
        return rule

    listed = [*(in_step(rule, False) for rule in kept), *(in_step(rule, True) for rule in added)]
    return board.rebuilt(layout, dict.fromkeys(listed))


def _regions(layout: Layout, listed: Iterable[Rule]) -> Sequence[Cells] | None:
    """Those that stand in for the boxes, if any do."""
    return None if layout.boxes else next((rule.regions for rule in listed if isinstance(rule, Jigsaw)), None)


def _marked(listed: Iterable[Any], marks: tuple[type, ...]) -> set[Edge]:
    return {*edges(rule.cells for rule in listed if type(rule) in marks)}

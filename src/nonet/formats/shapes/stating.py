"""A layout that the caller states, or that a puzzle implies for its answers."""

from __future__ import annotations

from collections.abc import Iterable

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.cells import Options
from nonet.layout import Box, Layout, Position
from nonet.layout_specs import described, resolved, stated

LayoutLike = Layout | str | Iterable[Position] | None
"""A Layout, a spec such as `samurai`, or the corners of overlapping 9x9 grids."""


def box_or_layout(box: Box | None, layout: LayoutLike) -> tuple[Box | None, Layout | str | None]:
    """The two arguments, checked. An ordinary square comes back as its box, with no layout."""
    if layout is None:
        return box, None
    shape = resolved(spec := stated(layout))
    if box not in (None, shape.box):
        raise ParseError("a layout has its own boxes; state others in it, as in 6x8:box=2x4")
    return (shape.box, None) if shape.is_square else (None, spec)


def check_layout(board: Board, options: Options) -> None:
    """Refuse a puzzle that was read on another layout than the stated one."""
    if (
        options.layout
        and not options.as_answers
        and board.layout.grid != (wanted := resolved(options.layout))
    ):
        raise ParseError(f"this puzzle reads as {described(board.layout)}, and not as {described(wanted)}")


def layout_for_answers(puzzle: Board) -> Layout | None:
    """What to read the answers to this puzzle with. By itself, a 0 in one would pass for a blank."""
    return None if puzzle.layout.is_square else puzzle.layout.grid


def mismatch(answer: Board, puzzle: Board) -> str | None:
    """Why the cells of these two cannot be compared, though they may be equally many."""
    own, wanted = answer.layout, puzzle.layout
    is_alike = (own.lowest_digit, own.positions) == (wanted.lowest_digit, wanted.positions)
    if is_alike or len(answer.cells) != len(puzzle.cells):
        return None
    return f"it reads as {described(own)}, but the puzzle is {described(wanted)}; add a layout= note to it"


def moved_onto(board: Board, layout: Layout) -> Board:
    """The same digits, pencilmarks and rules in other houses."""
    if (board.layout.positions, board.layout.digits) != (layout.positions, layout.digits):
        raise ParseError(
            f"a Board on {described(board.layout)} lacks the cells or digits of {described(layout)}"
        )
    return Board(board.cells, layout=layout, candidates=board.candidates, rules=board.rules)

"""The walls of a grid in text: boxes or regions, and cages with their totals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from nonet.board import Board
from nonet.layout import Position

if TYPE_CHECKING:
    from nonet.rules import Cage

FAINT = "dim"
_TOTAL = "magenta"


class _Wall(IntEnum):
    NONE = 0
    LIGHT = 1
    """Between boxes; or on a board with cages, between those."""
    CROSSED = 2
    """Between boxes, inside a cage."""
    HEAVY = 3


class Pen(NamedTuple):
    upright: str
    """By the kind of wall."""
    level: str
    joints: tuple[str, str]
    """Light and heavy, by the walls that meet: 1 from above, 2 below, 4 the left and 8 the right."""


UNICODE = Pen(" │┇┃", " ─┅━", (" ╵╷│╴┘┐┤╶└┌├─┴┬┼", " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋"))
ASCII = Pen(" |:#", " -~=", (" |||-+++-+++-+++", " ###=###=###=###"))


def walled_cages(board: Board) -> list[Cage]:
    """The cages that walls can show: each is in one piece, and overlaps none before it."""
    if not board.rules:
        return []
    from nonet.rules import Cage
    from nonet.rules.geometry import outlines
    from nonet.rules.logic import in_force

    cages, free = [], set(board.layout.positions)
    for rule in in_force(board.rules):
        if type(rule) is Cage and free.issuperset(rule.cells) and len([*outlines(rule.cells)]) == 1:
            cages.append(rule)
            free.difference_update(rule.cells)
    return cages


def framed(cells: Mapping[Position, Text], board: Board, pen: Pen, *, flush_left: bool = False) -> Text:
    """Only the gaps between rows or columns that have a wall somewhere take up room."""
    cages = walled_cages(board)
    totals = {min(cage.cells): str(cage.total or "") for cage in cages}
    left, top = _walls(board, cages)
    rows, columns = range(board.layout.height + 1), range(board.layout.width + 1)
    walled_rows, walled_columns = {y for y, _ in top}, {x for _, x in left}
    widths = [max(len(cells.get((y, x), " ")) for y in rows) for x in columns]

    def ruling(y: int) -> Text:
        text = Text(style=FAINT)
        for x in columns:
            if x in walled_columns:
                arms = [
                    left.get((y - 1, x), 0),
                    left.get((y, x), 0),
                    top.get((y, x - 1), 0),
                    top.get((y, x), 0),
                ]
                is_heavy = max(arms) > _Wall.LIGHT
                drawn = sum((arm > is_heavy) << place for place, arm in enumerate(arms))
                text.append(pen.joints[is_heavy][drawn])
            total = totals.get((y, x), "")
            room = widths[x] + 1 + (x in walled_columns)
            text.append(total, f"not {FAINT} {_TOTAL}").append(
                pen.level[top.get((y, x), 0)] * (room - len(total))
            )
        return text

    def row(y: int) -> Text:
        text = Text()
        for x in columns:
            if x in walled_columns:
                text.append(f"{pen.upright[left.get((y, x), 0)]} ", FAINT)
            cell = cells.get((y, x), Text())
            padding = " " * (widths[x] - len(cell))
            text.append(padding * (not flush_left)).append(cell).append(padding * flush_left + " ")
        return text

    lines: list[Text] = []
    for y in rows:
        lines += [ruling(y)] if y in walled_rows else []
        lines += [row(y)] if y < board.layout.height else []
    for line in lines:
        line.rstrip()
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)


def _walls(board: Board, cages: Sequence[Cage]) -> tuple[dict[Position, _Wall], dict[Position, _Wall]]:
    """Those to the left of a position, and those above it."""
    regions: Sequence[Sequence[Position]] = board.layout.boxes
    if board.rules:
        from nonet.drawing.regions import walled_regions

        regions = walled_regions(board)
    regions_of: dict[Position, list[int]] = {position: [] for position in board.layout.positions}
    for number, region in enumerate(regions):
        for position in region:
            regions_of[position].append(number)
    cage_of = {cell: number for number, cage in enumerate(cages) for cell in cage.cells}

    def between(one: Position, other: Position) -> _Wall:
        is_one_cage = cage_of.get(one) == cage_of.get(other)
        if regions_of.get(one) == regions_of.get(other):
            return _Wall.NONE if is_one_cage else _Wall.LIGHT
        return _Wall.CROSSED if is_one_cage and one in cage_of else _Wall.HEAVY if cages else _Wall.LIGHT

    corners = [(y, x) for y in range(board.layout.height + 1) for x in range(board.layout.width + 1)]
    left = {(y, x): wall for y, x in corners if (wall := between((y, x - 1), (y, x)))}
    return left, {(y, x): wall for y, x in corners if (wall := between((y - 1, x), (y, x)))}

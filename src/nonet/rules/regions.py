"""Rules that only forbid repeats."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

from nonet.errors import ParseError
from nonet.layout import House, Position
from nonet.rules import geometry
from nonet.rules.base import (
    Cells,
    CellsRule,
    GridRule,
    Primitives,
    Rule,
    Violations,
    check_listed_once,
    check_on_board,
    check_rectangle,
    groups,
    repeats,
    settle,
)
from nonet.rules.primitives import AllDifferent
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board
    from nonet.transform import Transform

__all__ = ["AntiKing", "AntiKnight", "Diagonal", "DisjointGroups", "ExtraRegion", "Jigsaw", "Windoku"]


class NoRepeats(Rule):
    """No digit repeats within any of some groups of cells, which become houses of the board."""

    _house_name: ClassVar[str] = "extra region"

    @abstractmethod
    def _groups(self, board: Board) -> Iterable[Cells]: ...

    def allows_zero(self) -> bool:
        return True

    def violations(self, board: Board) -> Violations:
        for cells in self._groups(board):
            yield from repeats(board, cells)

    def primitives(self, board: Board) -> Primitives:
        return map(AllDifferent, self._groups(board))

    def added_houses(self, board: Board) -> Iterable[House]:
        fitting = (cells for cells in self._groups(board) if 0 < len(cells) <= board.size)
        indices = (tuple(sorted(board.layout.indices(cells))) for cells in fitting)
        return (House(self._house_name, "region", cells) for cells in indices)


class ExtraRegion(CellsRule, NoRepeats):
    """No digit repeats in the cells, of which there may be fewer than in a row."""

    _cells_may_repeat = False

    def _groups(self, board: Board) -> Iterable[Cells]:
        return [self.cells]

    def wording(self, board: Board) -> Wording:
        return Wording("Extra region", "No digit repeats in a shaded region.")


@dataclass(frozen=True)
class Jigsaw(NoRepeats):
    """No digit repeats in a region. They add to the boxes, so a plain jigsaw has `box=(1, size)`."""

    regions: Sequence[Cells]

    _house_name = "region"

    def __post_init__(self) -> None:
        settle(self, "regions", groups)
        check_listed_once(self, [*chain(*self.regions)])

    def _groups(self, board: Board) -> Iterable[Cells]:
        return self.regions

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return replace(self, regions=[*map(transform.moved, self.regions)])

    def wording(self, board: Board) -> Wording:
        region = "a shaded region" if board.layout.boxes else "a region with a thick border"
        return Wording("Jigsaw", f"No digit repeats in {region}.")


@dataclass(frozen=True)
class Diagonal(NoRepeats):
    """No digit repeats on the diagonal from the top left, or if `rising` on that from the bottom left."""

    _: KW_ONLY
    rising: bool = False

    def __post_init__(self) -> None:
        settle(self, "rising", bool)

    def is_global_rule(self) -> bool:
        return True

    def check_fits(self, board: Board) -> None:
        check_rectangle(self, board)
        if board.layout.grid.height != board.layout.grid.width:
            raise ParseError(f"{self} needs a square grid")

    def added_houses(self, board: Board) -> Iterable[House]:
        return (house._replace(name=f"the {self}") for house in super().added_houses(board))

    def transformed(self, transform: Transform, board: Board) -> Rule:
        swaps_diagonals = transform.rows[0] != transform.columns[0]
        return replace(self, rising=self.rising != swaps_diagonals)

    def _groups(self, board: Board) -> Iterable[Cells]:
        grid = board.layout.grid
        start, step = ((grid.height - 1, 0), (-1, 1)) if self.rising else ((0, 0), (1, 1))
        return [geometry.ray(start, step, grid)]

    def __str__(self) -> str:
        return "rising diagonal" if self.rising else "falling diagonal"

    def wording(self, board: Board) -> Wording:
        if Diagonal() in board.rules and Diagonal(rising=True) in board.rules:
            return Wording("Diagonals", "No digit repeats on either of the two long diagonals.")
        corners = "bottom left to the top right" if self.rising else "top left to the bottom right"
        return Wording(str(self).capitalize(), f"No digit repeats on the diagonal from the {corners}.")


class _ByBoxes(NoRepeats):
    """Its groups follow from the boxes of a single grid."""

    def is_global_rule(self) -> bool:
        return True

    def check_fits(self, board: Board) -> None:
        check_rectangle(self, board)
        regions_of(self, None, board)


@dataclass(frozen=True)
class DisjointGroups(_ByBoxes):
    """Cells in the same place of their boxes differ."""

    _house_name = "disjoint group"

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return self

    def _groups(self, board: Board) -> Iterable[Cells]:
        return zip(*board.layout.boxes, strict=True)

    def wording(self, board: Board) -> Wording:
        return Wording("Disjoint groups", "Cells in the same place of their boxes hold different digits.")


@dataclass(frozen=True)
class Windoku(_ByBoxes):
    """Extra box-shaped regions, one cell in from the edge and one cell apart."""

    _house_name = "window"

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return self if board.box[0] == board.box[1] else super().transformed(transform, board)

    def _groups(self, board: Board) -> Iterable[Cells]:
        height, width = board.box
        for top in range(1, board.layout.grid.height - height, height + 1):
            for left in range(1, board.layout.grid.width - width, width + 1):
                yield [(top + row, left + column) for row in range(height) for column in range(width)]

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Windoku",
            "No digit repeats in a shaded window. The windows have the shape of a box, and lie one cell "
            "apart, starting one cell in from the top left corner.",
        )


class _NoRepeatsByMove(GridRule):
    _moves: ClassVar[tuple[Position, ...]]

    def violations(self, board: Board) -> Violations:
        yield from geometry.broken_pairs_apart(board, self._moves, operator.ne)

    def primitives(self, board: Board) -> Primitives:
        return map(AllDifferent, geometry.pairs_apart(board.layout.base, self._moves))


class AntiKnight(_NoRepeatsByMove):
    """Cells a knight's move apart differ."""

    _moves = geometry.KNIGHTWAYS

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Anti-knight",
            "Cells a knight's move apart (two cells one way, and one across) hold different digits.",
        )


class AntiKing(_NoRepeatsByMove):
    """Cells that touch at a corner differ."""

    _moves = geometry.CORNERWAYS

    def wording(self, board: Board) -> Wording:
        return Wording("Anti-king", "Cells that touch at a corner hold different digits.")


def regions_of(rule: Rule, regions: Sequence[Cells] | None, board: Board) -> Sequence[Cells]:
    """The regions that a rule was given, else the board's boxes."""
    if regions is not None:
        return regions
    if 1 in board.box:
        raise ParseError(f"{rule} needs boxes, and this board has none")
    return board.layout.boxes


@dataclass(frozen=True)
class RegionalRule(CellsRule):
    """A rule on cells that depends on the boxes, or on `regions` in their place."""

    _: KW_ONLY
    regions: Sequence[Cells] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "regions", groups, optional=True)
        check_listed_once(self, [*chain(*self.regions or ())])

    def check_fits(self, board: Board) -> None:
        if self.regions is None and 1 in board.box:
            raise ParseError(f"{self}: this board has no boxes, so pass regions=")
        check_on_board(self, chain(self.cells, *self.regions or ()), board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        regions = self.regions and [*map(transform.moved, self.regions)]
        return replace(self, cells=transform.moved(self.cells), regions=regions)

    def _regions(self, board: Board) -> Sequence[Cells]:
        return regions_of(self, self.regions, board)

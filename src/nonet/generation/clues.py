"""The kinds of clue: where each may lie, and what it says of the digits there.

That is all that the generator and the suggestions know of a kind, so a new one is a row in `CLUE_KINDS`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from nonet import rules
from nonet.board import Board
from nonet.errors import ParseError
from nonet.layout import MAX_SIZE, Layout, Position, cell_name
from nonet.rules import geometry
from nonet.rules.outside import SLANTED, STRAIGHT

Shape = tuple[Position, ...]
Faces = Sequence[int]
"""The digits of a shape's cells, at face value."""
Label = tuple[int, ...]
"""What is written on a clue: the arguments of its rule after the cells."""
MayGrow = Callable[[Shape], bool]
"""Whether a line or a cage is still worth following once it has these cells."""


def _cells(board: Board, may_grow: MayGrow) -> Iterator[Shape]:
    return ((cell,) for cell in board.layout.positions)


def _edges(board: Board, may_grow: MayGrow) -> Iterator[Shape]:
    return iter(geometry.pairs_apart(board.layout.base, geometry.SIDEWAYS))


def _areas(board: Board, may_grow: MayGrow) -> Iterator[Shape]:
    """Connected cells, two or more."""
    areas = [*_cells(board, may_grow)]
    while areas:
        larger = {
            tuple(sorted([*area, other]))
            for area in areas
            for cell in area
            for other in geometry.neighbours(cell, board.layout)
            if other not in area
        }
        yield from (areas := sorted(filter(may_grow, larger)))


def _paths(board: Board, may_grow: MayGrow) -> Iterator[Shape]:
    """A king's walks of two cells or more. The eye can follow them: none turns sharply or meets itself."""
    known, steps = board.layout.base.index_of, STRAIGHT + SLANTED
    onward = {last: [step for step in steps if last[0] * step[0] + last[1] * step[1] >= 0] for last in steps}

    def walks(path: Shape, choices: Sequence[Position]) -> Iterator[Shape]:
        row, column = path[-1]
        for step in choices:
            cell = row + step[0], column + step[1]
            if cell in known and may_grow(longer := (*path, cell)) and not _comes_back(longer):
                yield longer
                yield from walks(longer, onward[step])

    return (path for cell in known for path in walks((cell,), steps))


def _comes_back(path: Shape) -> bool:
    return any(geometry.steps_apart(cell, path[-1]) <= 1 for cell in path[:-3])


def _rays(board: Board, steps: Sequence[Position]) -> Iterator[Shape]:
    """From edge to edge, but for a lone corner cell, whose clue would be a given."""
    layout = board.layout.grid
    for down, right in steps:
        for row, column in layout.positions:
            is_at_edge = not (0 <= row - down < layout.height and 0 <= column - right < layout.width)
            if is_at_edge and len(cells := geometry.ray((row, column), (down, right), layout)) > 1:
                yield cells


def _diagonals(board: Board, may_grow: MayGrow) -> Iterator[Shape]:
    return _rays(board, SLANTED)


def _sandwich_lines(board: Board, may_grow: MayGrow) -> Iterator[Shape]:
    """Rows from the left and columns from the top, on a board that takes sandwiches."""
    for cells in _rays(board, geometry.SIDEWAYS):
        try:
            rules.Sandwich(cells, 0).check_fits(board)
        except ParseError:
            continue
        yield cells


def _if(is_true: bool, *label: int) -> Label | None:
    return label if is_true else None


def _are_distinct(faces: Faces) -> bool:
    return len(set(faces)) == len(faces)


def _rises(faces: Faces, layout: Layout) -> bool:
    return all(low < high for low, high in pairwise(faces))


def _whispers(faces: Faces, layout: Layout) -> bool:
    return all(2 * abs(first - second) >= layout.digit_count for first, second in pairwise(faces))


def _between_crusts(faces: Faces, layout: Layout) -> Label:
    start, end = sorted((faces.index(min(faces)), faces.index(max(faces))))
    return (sum(faces[start + 1 : end]),)


def rarity_of_total(faces: Faces, layout: Layout) -> float:
    """How far the total lies from that of as many middling digits, in standard deviations."""
    lowest, size = layout.lowest_digit, layout.digit_count
    return abs(sum(faces) - len(faces) * (lowest + (size - 1) / 2)) / sqrt(len(faces) * size * size / 12)


class ClueKind(NamedTuple):
    rule: Callable[..., rules.Rule] | None
    """None for a given."""
    shapes: Callable[[Board, MayGrow], Iterator[Shape]]
    label: Callable[[Faces, Layout], Label | None]
    """What the clue says where the cells hold these digits. None if it cannot stand there."""
    may_start: Callable[[Faces, Layout], bool] = lambda faces, layout: True
    """Whether a line that begins with these digits could become such a clue."""
    appeal: Callable[[Faces, Layout], float] = lambda faces, layout: len(faces)
    """How much the clue tells. The generator lays the best first, give or take one or two."""
    lengths: range = range(1, MAX_SIZE + 1)
    """Of a generated clue. A suggested one may be shorter."""


_LINE_LENGTHS = range(3, 8)
_LONGEST_RENBAN = 5

GIVEN = ClueKind(None, _cells, lambda faces, _: (*faces,))
CLUE_KINDS: dict[str, tuple[ClueKind, ...]] = {
    "given": (GIVEN,),
    "kropki": (
        ClueKind(rules.Difference, _edges, lambda faces, _: _if(max(faces) - min(faces) == 1)),
        ClueKind(rules.Ratio, _edges, lambda faces, _: _if(max(faces) == 2 * min(faces))),
    ),
    "xv": (ClueKind(rules.XV, _edges, lambda faces, _: _if(sum(faces) in (5, 10), sum(faces))),),
    "cage": (ClueKind(rules.Cage, _areas, lambda faces, _: _if(_are_distinct(faces), sum(faces))),),
    "thermo": (
        ClueKind(
            rules.Thermo,
            _paths,
            lambda faces, layout: _if(_rises(faces, layout)),
            _rises,
            lengths=_LINE_LENGTHS,
        ),
    ),
    "arrow": (
        ClueKind(
            rules.Arrow,
            _paths,
            lambda faces, _: _if(len(faces) > 2 and faces[0] == sum(faces[1:])),
            lambda faces, _: faces[0] >= sum(faces[1:]),
            lengths=_LINE_LENGTHS,
        ),
    ),
    "whisper": (
        ClueKind(
            rules.Whisper,
            _paths,
            lambda faces, layout: _if(_whispers(faces, layout)),
            _whispers,
            lengths=_LINE_LENGTHS,
        ),
    ),
    "renban": (
        ClueKind(
            rules.Renban,
            _paths,
            lambda faces, _: _if(_are_distinct(faces) and max(faces) - min(faces) < len(faces)),
            lambda faces, _: _are_distinct(faces) and max(faces) - min(faces) < _LONGEST_RENBAN,
            lengths=_LINE_LENGTHS,
        ),
    ),
    "sandwich": (ClueKind(rules.Sandwich, _sandwich_lines, _between_crusts),),
    "little-killer": (
        ClueKind(
            rules.LittleKiller,
            _diagonals,
            lambda faces, _: (sum(faces),),
            appeal=lambda faces, layout: 2 * rarity_of_total(faces, layout),
            lengths=range(2, 6),
        ),
    ),
}
"""By the name that users give. Kropki has two kinds, white dots and black."""


class Clue(NamedTuple):
    kind: ClueKind
    cells: Shape
    label: Label

    @property
    def rule(self) -> rules.Rule | None:
        """None for a given."""
        return self.kind.rule(self.cells, *self.label) if self.kind.rule else None

    def added_to(self, board: Board) -> Board:
        if rule := self.rule:
            return board.with_rules(rule)
        cells = list(board.cells)
        cells[board.layout.index_of[self.cells[0]]] = board.layout.rank_of(self.label[0])
        return board.with_cells(cells)

    def __str__(self) -> str:
        return str(self.rule or f"{cell_name(self.cells[0])}={self.label[0]}")

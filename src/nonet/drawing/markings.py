"""Variant rules, drawn the way that setters draw them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle

from nonet import rules
from nonet.board import Board
from nonet.drawing.default_markings import DefaultMarkings
from nonet.drawing.marks import (
    GREY,
    LINES,
    SHADE,
    LegendEntry,
    arrow,
    chaos_arrow,
    chaos_count,
    clue_of,
    counting_circles,
    edge_mark,
    extremes,
    line,
    outside_clue,
    quadruple,
)
from nonet.drawing.shapes import (
    FAINT,
    INK,
    PAPER,
    Circle,
    Label,
    Layer,
    Path,
    Shape,
    centre,
    rectangle,
    shifted,
    text_width,
)
from nonet.layout import Position
from nonet.rules import geometry
from nonet.rules.base import Cells, CellsRule, GridRule, kind_name
from nonet.rules.description import clue_lines, kinds
from nonet.rules.geometry import outlines
from nonet.rules.outside import SLANTED, STRAIGHT, OutsideClue

THICK = 0.07
"""The width of a box's border."""

_DASHED, _DOTTED = (0.09, 0.075), (0.01, 0.055)
_TINTS = ("#dcebfa", "#dff2dc", "#fbf0cf", "#ebe0f7", "#d7f1ef", "#fde6d2", "#e9edcd", "#e2e3f9", "#ececec")
_CAGE_PREFIXES: dict[type, str] = {
    rules.Lunchbox: "LB ",
    rules.RellikCage: "not ",
    rules.EqualityCage: "EQ",
    rules.LookAndSay: "LS ",
    rules.ContainsExactly: "just ",
}
_INDEXERS: dict[type, tuple[str, str]] = {
    rules.ColumnIndexer: (_TINTS[5], "orange"),
    rules.RowIndexer: (_TINTS[0], "blue"),
    rules.BoxIndexer: (_TINTS[1], "green"),
}


class Markings:
    """Draws the rules of one board, and keeps later markings clear of earlier ones."""

    def __init__(self, board: Board, *, large_totals: bool = False) -> None:
        self._board, self._label_size = board, 0.29 if large_totals else 0.24
        self.undrawn: list[rules.Rule] = []
        """The rules so far that a player could not tell from their markings alone."""
        self._defaults = DefaultMarkings(board)
        self._outlined: Counter[Position] = Counter()
        self._labels: Counter[Position] = Counter()
        self._taken_outside: set[Position] = set()
        self._tints = cycle(_TINTS)
        self._tints_in: dict[Position, list[str]] = {}
        self._tint_of: dict[tuple[object, ...], str] = {}

    @property
    def has_corner_labels(self) -> bool:
        return bool(self._labels)

    def draw(self, rule: rules.Rule) -> Iterable[Shape | LegendEntry]:
        layout = self._board.layout
        match rule:
            case rules.And(parts) if parts:
                return (shape for part in parts for shape in self.draw(part))
            case rules.Repeated(shifts=shifts) if shifts is not None:
                return self.draw(rule.expanded(self._board.expanded))
            case rules.Repeated():
                self.undrawn.append(rule)
                return [LegendEntry(f"{rule}, wherever it fits")]
            case rules.Doppelganger() | rules.ExtraCells() | rules.ChaosConstruction():
                return self._told(rule)
            case rules.ChaosCount():
                return chaos_count(rule)
            case rules.ChaosArrow():
                return chaos_arrow(rule, layout)
            case rules.Cage(cells, total):
                return self._cage(cells, "" if total is None else str(total))
            case CellsRule(cells) if type(rule) in _CAGE_PREFIXES:
                prefix = _CAGE_PREFIXES[type(rule)]
                return [
                    *self._cage(cells, f"{prefix}{clue_of(rule)}"),
                    LegendEntry(f"{prefix.strip()}: {kind_name(rule)}"),
                ]
            case rules.Sum():
                return self._sum(rule)
            case rules.Quadruple(cells, digits):
                return quadruple(cells, digits)
            case rules.Contains(cells, digits):
                return self._cage(cells, "has " + ",".join(map(str, digits)), _DOTTED)
            case rules.Arrow(cells):
                return arrow(cells[:1], cells[1:])
            case rules.PillArrow(cells, pill):
                return arrow(pill, cells)
            case CellsRule() if type(rule) in LINES:
                return line(rule, self._board.size)
            case rules.Difference() | rules.Ratio() | rules.XV() | rules.GreaterThan():
                return edge_mark(rule)
            case rules.Odd(cells):
                return (Circle(Layer.LINES, centre(cell), 0.37, fill=GREY) for cell in cells)
            case rules.Even(cells):
                return (Path(Layer.LINES, rectangle(centre(cell), 0.7, 0.7), fill=GREY) for cell in cells)
            case rules.Minimum(cells) | rules.Maximum(cells):
                return extremes(cells, self._board.layout, 1 if isinstance(rule, rules.Maximum) else -1)
            case rules.Clone(cells, copy):
                return self._paired([cells, copy], kind_name(rule))
            case rules.SameDigits(groups):
                return self._paired(groups, kind_name(rule))
            case rules.EqualSums(groups):
                return self._paired(groups, kind_name(rule))
            case rules.CountingCircles(cells):
                return counting_circles(cells)
            case OutsideClue():
                return self._outside(rule)
            case CellsRule(cells) if type(rule) in _INDEXERS:
                return [
                    *self._tinted(cells, _INDEXERS[type(rule)][0]),
                    LegendEntry(kind_name(rule), *_INDEXERS[type(rule)]),
                ]
            case rules.Diagonal(rising=rising):
                return [
                    Path(
                        Layer.LINES,
                        [(0, layout.height * rising), (layout.width, layout.height * (not rising))],
                        "#4aaee0",
                        0.035,
                    )
                ]
            case rules.Jigsaw(regions):
                return (shape for region in regions for shape in self._piece(region))
            case rules.ExtraRegion(cells):
                return self._region(cells)
            case rules.Windoku():
                windows = map(rules.primitives.cells_of, rule.primitives(self._board))
                return (shape for window in windows for shape in self._tinted(window, SHADE))
        if isinstance(rule, GridRule) or rule.is_global_rule():
            return self._told(rule)
        self.undrawn.append(rule)
        return self._defaults.draw(rule)

    def _told(self, rule: rules.Rule) -> Iterator[LegendEntry]:
        """A rule without a marking has its sentence in the legend."""
        self.undrawn.append(rule)
        [kind] = kinds([rule], self._board)
        yield LegendEntry(kind.name, meaning=kind.meaning)
        if not rule.wording(self._board).is_whole:
            yield from map(LegendEntry, clue_lines([rule], self._board))

    def _cage(self, cells: Cells, text: str, dashes: Sequence[float] = _DASHED) -> Iterator[Shape]:
        depth = max(self._outlined[cell] for cell in cells)
        self._outlined.update(cells)
        for border in outlines(cells, 0.1 + 0.05 * min(depth, 4)):
            yield Path(Layer.MARKS, border, INK, 0.02, closed=True, dashes=dashes)
        if text:
            row, column = corner = min(cells, key=lambda cell: (self._labels[cell], cell))
            size = self._label_size
            start = column + 0.07, row + 0.06 + size / 2 + (size - 0.02) * self._labels[corner]
            self._labels[corner] += 1
            width = text_width(text, size)
            patch = rectangle(shifted(start, (width / 2, 0)), width + 0.04, size - 0.01)
            yield Path(Layer.TEXT, patch, fill=PAPER)
            yield Label(start, text, size, centred=False)

    def _sum(self, rule: rules.Sum) -> Iterator[Shape | LegendEntry]:
        yield from self._cage(rule.cells, f"={rule.total}", _DOTTED)
        yield LegendEntry("=: sum, repeats allowed")
        weights: Counter[Position] = Counter()
        for place, cell in enumerate(rule.cells):
            weights[cell] += rule.weights[place] if rule.weights else 1
        for cell, weight in weights.items():
            if weight != 1:
                yield Label(shifted(centre(cell), (0.22, 0.28)), f"×{weight}", 0.17, FAINT)

    def _tinted(self, cells: Cells, tint: str) -> Iterator[Shape]:
        """A cell's second tint is a smaller square, so that the first still shows."""
        for cell in cells:
            earlier = self._tints_in.setdefault(cell, [])
            if tint not in earlier:
                side = 0.68 ** len(earlier)
                earlier.append(tint)
                yield Path(Layer.SHADING, rectangle(centre(cell), side, side), fill=tint)

    def _piece(self, cells: Cells) -> Iterator[Shape | LegendEntry]:
        """A jigsaw region has a thick border, and a tint where that alone would not set it apart."""
        borders, has_boxes = [*outlines(cells)], 1 not in self._board.box
        if not has_boxes:
            yield from (Path(Layer.GRID, border, INK, THICK, closed=True) for border in borders)
        if has_boxes or len(borders) > 1:
            yield from self._region(cells)

    def _region(self, cells: Cells) -> Iterator[Shape | LegendEntry]:
        yield from self._tinted(cells, next(self._tints))
        yield LegendEntry("tinted region: no repeats")

    def _paired(self, groups: Sequence[Cells], name: str) -> Iterator[Shape | LegendEntry]:
        # Three clones of one shape are stored as two rules, which share a group and so get one colour.
        known = (self._tint_of[name, *group] for group in groups if (name, *group) in self._tint_of)
        tint = next(chain(known, self._tints))
        for group in groups:
            self._tint_of[name, *group] = tint
            yield from self._tinted(group, tint)
            yield from (Path(Layer.LINES, edge, GREY, 0.03, closed=True) for edge in outlines(group, 0.06))
        yield LegendEntry(name, tint)

    def _outside(self, rule: OutsideClue) -> Iterator[Shape | LegendEntry]:
        steps = SLANTED if isinstance(rule, rules.LittleKiller) else STRAIGHT + SLANTED
        down, right = next(s for s in steps if geometry.crosses_board(rule.cells, [s], self._board.layout))
        place = rule.cells[0][0] - down, rule.cells[0][1] - right
        while place in self._taken_outside:
            place = place[0] - down, place[1] - right
        self._taken_outside.add(place)
        return outside_clue(rule, centre(place), (right, down))

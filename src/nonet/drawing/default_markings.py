"""Plain markings for the rules that setters have no customary mark for, a user's own among them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import cycle, pairwise
from string import ascii_letters

from nonet import rules
from nonet.board import Board
from nonet.drawing.marks import LegendEntry
from nonet.drawing.shapes import PAPER, Circle, Label, Layer, Path, Shape, centre, paled, shifted
from nonet.rules import Rule
from nonet.rules.base import Cells, CellsRule, cell_names, kind_name
from nonet.rules.description import clue_text, named_cells
from nonet.rules.geometry import outlines
from nonet.rules.logic import Composite
from nonet.rules.stored import is_built_in

_COLOURS = ("#d9822b", "#2f9e77", "#8b5fd6", "#d6548f", "#2b8fc9", "#94941f", "#a9643e", "#5f7f8f")
_MOST_PAIRS = 81
_MOST_CAPTIONS = 24
"""Further rules share one caption for each kind."""


class DefaultMarkings:
    """Rules with one caption get one colour, and a letter once the colours have run out."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._keys: dict[object, tuple[LegendEntry, str]] = {}
        self._colours = cycle(_COLOURS)
        self._insets = cycle((0.06, 0.11, 0.16))

    def draw(self, rule: Rule) -> Iterator[Shape | LegendEntry]:
        cells = named_cells(rule, self._board)
        if not cells or (not _is_line(rule) and self._is_whole_grid(cells)):
            yield LegendEntry(_caption(rule, self._board))
            return
        key, letter = self._key(rule)
        colour = key.colour or ""
        yield key
        if _is_line(rule):
            points = [*map(centre, cells)]
            yield Path(Layer.LINES, points, paled(colour), 0.13)
            yield Circle(Layer.LINES, points[0], 0.15, fill=paled(colour))
        else:
            if isinstance(rule, rules.CountDistinct | rules.ValueIndexer):
                yield Circle(Layer.LINES, centre(cells[0]), 0.33, colour, 0.035)
            dashes = (0.16, 0.1) if isinstance(rule, rules.Or) else ()
            for border in outlines(cells, next(self._insets)):
                yield Path(Layer.MARKS, border, colour, 0.035, closed=True, dashes=dashes)
        if letter:
            corner = shifted(centre(cells[0]), (0.3, 0.3))
            yield Circle(Layer.MARKS, corner, 0.13, fill=PAPER)
            yield Label(corner, letter, 0.22, colour, bold=True)

    def _is_whole_grid(self, cells: Cells) -> bool:
        return len(cells) >= len(self._board.cells) and set(cells) >= set(self._board.layout.positions)

    def _key(self, rule: Rule) -> tuple[LegendEntry, str]:
        # Two machines or long tables may have one caption and still differ.
        text = _caption(rule, self._board)
        sort: object = (
            text,
            isinstance(rule, rules.StateMachine) and rule.moves,
            isinstance(rule, rules.Pairwise) and rule.pairs,
        )
        if sort not in self._keys and len(self._keys) >= _MOST_CAPTIONS:
            sort = text = f"more of the kind {kind_name(rule)!r}"
        if sort not in self._keys:
            lettered = len(self._keys) - len(_COLOURS)
            letter = ascii_letters[lettered % len(ascii_letters)] if lettered >= 0 else ""
            self._keys[sort] = (
                LegendEntry(f"{letter}: {text}" if letter else text, next(self._colours)),
                letter,
            )
        return self._keys[sort]


def _caption(rule: Rule, board: Board) -> str:
    """The rule in words, without the cells that its marking shows."""
    text = str(rule)
    if not is_built_in(rule):
        return re.sub(r": [a-z (]*r\d+c\d+.*", "", clue_text(rule, board))
    if isinstance(rule, Composite):
        return text[1:-1] if text.startswith("(") else text
    if isinstance(rule, CellsRule):
        text = text.replace(f" ({cell_names(rule.cells)})", "")
    if isinstance(rule, rules.Pairwise):
        pairs = " ".join(f"{first}-{second}" for first, second in rule.pairs[:_MOST_PAIRS])
        pairs += f" and {len(rule.pairs) - _MOST_PAIRS:,} more" * (len(rule.pairs) > _MOST_PAIRS)
        return f"{'any two in order' if rule.all_pairs else 'each step'}: {pairs or 'no pair'}"
    return f"{text}, a loop" if isinstance(rule, rules.SumLine) and rule.loop else text


def _is_line(rule: Rule) -> bool:
    """Whether the order of the cells may matter, and each touches the next."""
    cells: Cells = (
        rule.cells
        if isinstance(rule, CellsRule) and not isinstance(rule, rules.ConnectedArea | rules.AllowedDigits)
        else ()
    )
    return len(cells) > 1 and all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1 for a, b in pairwise(cells))

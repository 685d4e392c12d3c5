"""What the page shows of a puzzle, but for the digits, which it writes itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import nonet
from nonet import unapplied
from nonet.analysis.step_pictures import numerals, sentence, step_figure
from nonet.board import Board
from nonet.drawing import Figure, svg_document
from nonet.editing.catalogue import rule_kinds
from nonet.editing.drafts import can_be_placed_again
from nonet.editing.meanings import lookalikes, without_parts
from nonet.formats import Record, alphabets
from nonet.rules import Rule
from nonet.rules.description import named_cells
from nonet.web.questions import Event, Question, indices_of, without_givens

if TYPE_CHECKING:
    from nonet import Step


def view(question: Question) -> Iterator[Event]:
    yield {"view": view_of(question.record)}


def view_of(record: Record) -> Event:
    board, layout = record.board, record.board.layout
    return {
        "figure": empty_figure(board),
        "positions": layout.positions,
        "symbols": alphabets.symbols_on(layout, record.alphabet, as_numbers=bool(board.rules)),
        "allowed": [None if digits is None else sorted(digits) for digits in board.candidates or ()],
        "has_boxes": bool(layout.boxes) if layout.is_square else None,
        "description": nonet.describe(board.applied),
        "rules": [_rule(rule, board) for rule in board.rules],
        "unapplied": [
            {
                "name": str(group),
                "prose": group.parts[0].text if group.parts[0].kind == unapplied.PROSE else None,
                "is_drawn": bool(group.cells),
                "cells": indices_of(group.cells, board),
                "colours": group.parts[0].colours,
            }
            for group in lookalikes(board)
        ],
    }


def empty_figure(board: Board, marked_rules: tuple[Rule, ...] = ()) -> str:
    """The page writes the digits and pencilmarks itself."""
    return _svg(Figure(without_givens(board).with_candidates(None), marked_rules=marked_rules))


def _svg(figure: Figure) -> str:
    """The unapplied parts that are drawn nowhere stay out of the legend, since the page lists them."""
    undrawn = [part for part in figure.board.unapplied_parts if not part.cells]
    return svg_document([figure._replace(board=without_parts(figure.board, undrawn), in_own_colours=True)])


def step_view(step: Step, record: Record) -> Event:
    """A step in words and as a picture of the whole grid."""
    board = record.board
    around = [
        board.layout.positions[index]
        for house in step.houses
        for index in house.indices
        if index < len(board.cells)
    ]
    around += (cell for rule in step.rules for cell in named_cells(rule, board))
    figure = step_figure(step)._replace(board=board, title=None, caption=None, alphabet=numerals(board))
    return {
        "where": step.where,
        "around": indices_of(around or step.cells, board),
        "technique": step.technique,
        "text": sentence(step, record.alphabet),
        "figure": _svg(figure),
    }


def _rule(rule: Rule, board: Board) -> Event:
    """With what it takes to place the rule again, if the page can."""
    shown = {"name": str(rule), "cells": indices_of(named_cells(rule, board), board)}
    name = type(rule).__name__
    if can_be_placed_again(rule, board):
        kind = rule_kinds()[name]
        selection = kind.selection_of(rule)
        groups = [indices_of(cells, board) for cells in selection]
        if [*map(len, groups)] == [*map(len, selection)]:
            return shown | {"kind": name, "groups": groups, "values": kind.texts_of(rule)}
    return shown

"""A link on which a player can solve any board in SudokuPad.

f-puzzles JSON goes into it where that holds the board. Otherwise the link has SudokuPad's own format, `scl`,
which is digits and houses under a picture: our markings, with the rules in words.
"""

from __future__ import annotations

import warnings
from collections import defaultdict
from itertools import product
from typing import Any

from nonet import rules
from nonet.board import Board
from nonet.drawing.grid_lines import grid_lines
from nonet.drawing.markings import Markings
from nonet.drawing.marks import LegendEntry
from nonet.drawing.shapes import Circle, Label, Layer, Path, Shape, shifted, text_width
from nonet.drawing.surroundings import surroundings
from nonet.drawing.unapplied import unapplied_caption, unapplied_marks
from nonet.errors import NonetError, NonetWarning
from nonet.formats import alphabets
from nonet.formats.editors.fpuzzles_entries import drawn_cells
from nonet.formats.editors.links import sudokupad_address
from nonet.formats.editors.parts import solution_of
from nonet.formats.editors.players import rules_for_player, with_solution
from nonet.formats.editors.writing import write_sudokupad
from nonet.formats.results import Record
from nonet.rules.logic import in_force
from nonet.unapplied import PROSE

_PIXELS_A_CELL = 64
_ADDED_TO_FONTS = 4
"""SudokuPad enlarges the text of an overlay by so many pixels."""
_CLEAR = "#00000000"


def sudokupad_link(record: Record) -> str:
    """It has the rules in words, and the solution. A link that is a picture warns."""
    try:
        return write_sudokupad(record)
    except NonetError:
        warnings.warn(
            "this link only draws the puzzle, and does not read back; json does", NonetWarning, stacklevel=2
        )
    board, record = record.board, with_solution(record)
    shapes, undrawn, colours = _markings(board)
    setters = "\n\n".join(part.text for part in board.unapplied_parts if part.kind == PROSE)
    prose = [rules_for_player(setters or record.rules_text, board, undrawn, colours)]
    prose += [unapplied_caption(board)] if any(part.kind != PROSE for part in board.unapplied_parts) else []
    texts = {"title": record.title, "author": record.author, "rules": "\n\n".join(prose)}
    metadata = {key: text for key, text in (texts | {"solution": _solution(record)}).items() if text}
    puzzle: dict[str, Any] = {"metadata": {"norowcol": True} | metadata, **_fog(record)}
    puzzle |= {"cells": _cells(board), "regions": board.layout.boxes, "cages": _cages(board)}
    parts = defaultdict(list)
    for shape in sorted([*grid_lines(board.layout.base), *shapes], key=lambda shape: shape.layer):
        key, part = _drawn(shape)
        parts[key].append(part)
    # SudokuPad's own grid would run through the holes.
    return sudokupad_address("scl", puzzle | parts) + "?setting-nogrid=1"


def _markings(board: Board) -> tuple[list[Shape], list[rules.Rule], dict[str, str]]:
    """The shapes, the rules that those do not convey, and the colour of each kind by its name.

    SudokuPad draws and checks the cages itself.
    """
    markings, colours = Markings(board), {}
    parts = [*surroundings(board, None), *unapplied_marks(board)]
    for rule in in_force(board.rules):
        for part in markings.draw(rule) if type(rule) is not rules.Cage else ():
            parts.append(part)
            if isinstance(part, LegendEntry) and part.colour_name:
                colours[rule.wording(board).name] = part.colour_name
    return [part for part in parts if not isinstance(part, LegendEntry)], markings.undrawn, colours


def _solution(record: Record) -> str:
    """A symbol for each place on the canvas."""
    layout, digits = record.board.layout, solution_of(record)
    symbol_of = dict(zip(layout.digits, alphabets.symbols_on(layout, None), strict=False))
    symbols = dict(zip(layout.positions, map(symbol_of.__getitem__, digits), strict=False))
    canvas = product(range(layout.height), range(layout.width))
    return "".join(symbols.get(cell, ".") for cell in canvas) if digits else ""


def _fog(record: Record) -> dict[str, Any]:
    """The cells that are lit from the start. Those under `fogofwar` light the eight around them too."""
    extras = record.extras or {}
    lit = {
        (row + down, column + right)
        for key, steps in (("foglight", [0]), ("fogofwar", [-1, 0, 1]))
        for row, column in drawn_cells(extras.get(key))
        for down, right in product(steps, steps)
    }
    has_fog = lit or extras.get("negative") == ["foglight"]
    return {"foglight": sorted(filter(record.board.layout.__contains__, lit))} if has_fog else {}


def _cells(board: Board) -> list[list[dict[str, Any]]]:
    layout = board.layout
    symbols = ("", *alphabets.symbols_on(layout, None))
    cells: list[list[dict[str, Any]]] = [[{} for _ in range(layout.width)] for _ in range(layout.height)]
    for index, (row, column) in enumerate(layout.positions):
        if board.cells[index]:
            cells[row][column] = {"value": symbols[board.cells[index]]}
        elif board.candidates and (allowed := board.candidates[index]):
            cells[row][column] = {"centremarks": [symbols[rank] for rank in sorted(allowed)]}
    return cells


def _cages(board: Board) -> list[dict[str, Any]]:
    """The killer cages, and an unseen one for each house that SudokuPad does not know of."""
    layout = board.layout
    cages: list[dict[str, Any]] = [
        {"cells": rule.cells, "unique": True} | ({} if rule.total is None else {"value": str(rule.total)})
        for rule in in_force(board.rules)
        if type(rule) is rules.Cage
    ]
    return cages + [
        {"cells": [layout.positions[index] for index in house.indices], "unique": True, "hidden": True}
        for house in layout.houses
        if house.kind != "box"
    ]


def _drawn(shape: Shape) -> tuple[str, dict[str, Any]]:
    """The list that a shape belongs in, and its entry. There a point is `[row, column]`."""
    side = "underlay" if shape.layer <= Layer.LINES else "overlay"
    if isinstance(shape, Label):
        middle = shape.at if shape.centred else shifted(shape.at, (text_width(shape.text, shape.size) / 2, 0))
        size = round(_pixels(shape.size) - _ADDED_TO_FONTS, 1)
        entry: dict[str, Any] = {"text": shape.text, "fontSize": size, "color": shape.fill}
        return "overlays", entry | {"center": _point(middle), "width": 0, "height": 0}
    if isinstance(shape, Circle):
        entry = {"center": _point(shape.centre), "width": 2 * shape.radius, "height": 2 * shape.radius}
        colours = {"backgroundColor": shape.fill or _CLEAR, "borderColor": shape.stroke or _CLEAR}
        return f"{side}s", entry | colours | {"rounded": True, "borderSize": _pixels(shape.width)}
    assert isinstance(shape, Path)
    points = [*shape.points, *shape.points[: bool(shape.closed or shape.fill)]]
    entry = {
        "wayPoints": [*map(_point, points)],
        "color": shape.stroke or _CLEAR,
        "thickness": _pixels(shape.width),
    }
    if shape.dashes:
        entry["stroke-dasharray"] = ",".join(str(_pixels(length)) for length in shape.dashes)
    return "lines", entry | {"target": side} | ({"fill": shape.fill} if shape.fill else {})


def _point(point: tuple[float, float]) -> list[float]:
    return [round(point[1], 2), round(point[0], 2)]


def _pixels(length: float) -> float:
    return round(length * _PIXELS_A_CELL, 1)

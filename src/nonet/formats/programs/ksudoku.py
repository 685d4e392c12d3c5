"""KSudoku's saved game: a graph of groups and cages, the givens as letters, and the player's moves."""

from __future__ import annotations

import re

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.fields import areas
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.syntax.cells import count_error
from nonet.formats.syntax.xml import Element
from nonet.layout import Position
from nonet.messages import quoted

_ADDITION = ("0", "4")
"""The operators of a cage of one cell, and of a sum."""


def read_game(game: Element, options: Options) -> Record:
    graph, values = next(game.find("graph"), None), next(game.find("values"), None)
    if not graph or not values:
        raise ParseError("this KSudoku game has no 'graph' or no 'values'")
    size, fields = _number(graph.attributes.get("order")), graph.attributes
    is_plain = fields.get("type") == "sudoku"
    extent = [fields.get(axis) for axis in ("sizeX", "sizeY", "sizeZ")]
    kind = fields.get("specific-type", "Plain")
    if not is_plain and (extent != [str(size), str(size), "1"] or kind == "Mathdoku"):
        raise ParseError(
            f"this KSudoku game is a {quoted(kind)}, and nonet reads only those on one square Sudoku grid"
        )
    board = _board(values, size, options)
    record = Record(board if is_plain else _with_groups(board, graph))
    if cages := list(graph.find("cage")):
        if any(cage.attributes.get("operator") not in _ADDITION for cage in cages):
            raise ParseError("this KSudoku game has cages that are not sums")
        record = areas.with_cages(
            record, [(_cells(cage, size), _number(cage.attributes.get("value"))) for cage in cages]
        )
    moves = {
        _number(event.attributes.get("index")): _number(event.attributes.get("value", "0"))
        for event in game.find("simple-event")
    }
    return record.with_entries(moves.get(index, 0) for index in range(size * size))


def _board(values: Element, size: int, options: Options) -> Board:
    """`_` is a blank, and `b` is 1."""
    letters = "".join(values.text.split())
    if len(letters) != size * size:
        raise count_error(len(letters), size)
    if stray := re.search("[^_b-z]", letters):
        raise ParseError(f"{quoted(stray[0])} is no value of a KSudoku cell")
    return Board([0 if letter == "_" else ord(letter) - ord("a") for letter in letters], box=options.box)


def _with_groups(board: Board, graph: Element) -> Board:
    """A custom graph lists each group, or has those of a plain Sudoku with or without its boxes."""
    from nonet.rules import ExtraRegion

    size = board.size
    plain = next(graph.find("sudokugroups"), None)
    has_boxes = plain is not None and plain.attributes.get("withblocks", "1") == "1"
    listed = {tuple(sorted(_cells(clique, size))) for clique in graph.find("clique")}
    rows = {tuple((row, column) for column in range(size)) for row in range(size)}
    lines = rows | {tuple(cell[::-1] for cell in row) for row in rows}
    if not plain and not lines <= listed:
        raise ParseError("this KSudoku game lacks some rows or columns, which nonet always applies")
    bare, groups = Board(board.cells, box=board.box if has_boxes else (1, size)), sorted(listed - lines)
    if not has_boxes and areas.are_regions(groups, size):
        return areas.with_regions(Record(bare), groups).board
    return bare.with_rules(*map(ExtraRegion, groups))


def _cells(element: Element, size: int) -> list[Position]:
    return [divmod(_number(index), size) for index in element.text.split()]


def _number(text: str | None) -> int:
    if not re.fullmatch("[0-9]{1,6}", text or ""):
        raise ParseError(f"expected a number in this KSudoku game, found {quoted(text or '')}")
    return int(text or "")

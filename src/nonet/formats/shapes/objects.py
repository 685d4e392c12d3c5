"""Lists and arrays on any layout, and a solution in the same form as its puzzle."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats import alphabets, writing
from nonet.formats.cells import Options
from nonet.formats.results import Record
from nonet.formats.shapes.detection import detected
from nonet.formats.shapes.grid_lists import listed_cell_count
from nonet.formats.shapes.outlines import Rows, named_outlines, outline_of, starting_with
from nonet.formats.shapes.rows import are_grid_rows, cells_of_row, on_layout
from nonet.formats.shapes.symbols import EMPTY, split_row
from nonet.formats.structured.elements import as_symbol, as_text, items_of, like
from nonet.layout import MAX_SIZE, Layout
from nonet.layout_specs import resolved

_SEPARATORS = (", ", ",", ";", "\t")


def read_items(items: list[Any], options: Options) -> Record | None:
    """The puzzle in row strings, nested lists or a flat list. None if no layout is stated or suggested."""
    if options.layout:
        return on_layout(_rows(items, resolved(options.layout)), options.layout, options.alphabet)
    try:
        first = items if _is_flat(items) else _rows(items[:1], None)[0]
        rows = _rows(items, None) if starting_with(len(first)) else None
    except ParseError:
        return None  # The reader of squares names the cell.
    return detected(rows, options) if rows else None


def fit_a_layout(items: list[Any], options: Options) -> bool:
    """Whether these are the rows or the grids of one puzzle on a layout that is stated or named."""
    try:
        if options.layout:
            rows, layout = _rows(items, resolved(options.layout)), resolved(options.layout)
            return bool(outline_of(layout).canvas(rows)) or (
                sum(map(len, rows)) == listed_cell_count(layout) and are_grid_rows(rows, layout)
            )
        is_as_tall = any(len(shape.rows) == len(items) for shape in named_outlines().values())
        return is_as_tall and read_items(items, options) is not None
    except ParseError:
        return False


def in_form_of(puzzle: Any, alphabet: str | None, solution: Board) -> Any:
    """The solution with the puzzle's containers and element type, and its holes as they were."""
    items, layout = items_of(puzzle) or [], solution.layout.base
    rows = _rows(items, layout)
    symbols = writing.cell_texts(solution, alphabet or alphabets.alphabet_of(layout))
    symbol_at = dict(zip(layout.positions, symbols, strict=True))
    positions = iter(outline_of(layout).positions([*map(len, rows)]) or ())

    def filled(cells: Sequence[Any], convert: Callable[[str], Any]) -> list[Any]:
        found = (symbol_at.get(next(positions)) for _ in cells)
        return [
            cell if symbol is None else convert(symbol) for cell, symbol in zip(cells, found, strict=True)
        ]

    if _is_flat(items):
        return like(puzzle, filled(items, _element_type(items)))
    if isinstance(items[0], str | bytes):
        texts = [
            _separator(as_text(item)).join(filled(row, str)) for item, row in zip(items, rows, strict=True)
        ]
        return like(puzzle, [text.encode() for text in texts] if isinstance(items[0], bytes) else texts)
    cells = [items_of(item) or [] for item in items]
    convert = _element_type([cell for row in cells for cell in row])
    templates = items if hasattr(puzzle, "shape") else puzzle
    return like(
        puzzle, [like(template, filled(row, convert)) for template, row in zip(templates, cells, strict=True)]
    )


def _is_flat(items: list[Any]) -> bool:
    if isinstance(items[0], str | bytes):
        return len(items[0]) < 3 and len(items[-1] or "") < 3 if isinstance(items[-1], str | bytes) else True
    return items_of(items[0]) is None


def _rows(items: list[Any], layout: Layout | None) -> Rows:
    if _is_flat(items):
        return [_symbols(items, 1)]
    if len(items) > MAX_SIZE:
        raise ParseError(f"a side of {len(items)} is over the limit of {MAX_SIZE}")
    rows = []
    for number, item in enumerate(items):
        if isinstance(item, str | bytes):
            text = as_text(item)
            rows.append(cells_of_row(text, layout, number) if layout else _unstated_row(text, items))
        elif (cells := items_of(item)) is None:
            raise ParseError(f"row {number + 1} is {type(item).__name__}, but other rows are lists")
        else:  # In a list of grids, each has rows of its own.
            rows.append(_symbols([cell for part in cells for cell in items_of(part) or [part]], number + 1))
    return rows


def _unstated_row(text: str, items: list[Any]) -> list[str]:
    """In row strings of one length, with some cells side by side, a space is a hole or a blank."""
    is_padded = all(isinstance(item, str | bytes) and len(item) == len(text) for item in items)
    is_compact = max(map(len, text.split()), default=0) > 2 and not set(text) & set(",;|\t")
    return (
        list(text) if is_padded and is_compact and "   " in "".join(map(as_text, items)) else split_row(text)
    )


def _symbols(cells: list[Any], row: int) -> list[str]:
    try:
        return [*map(as_symbol, cells)]
    except (TypeError, ValueError, ArithmeticError):
        raise ParseError(f"row {row} holds something that is neither a digit nor a blank") from None


def _element_type(cells: list[Any]) -> Callable[[str], Any]:
    sample = next(
        (cell for cell in cells if as_symbol(cell) not in EMPTY and as_symbol(cell)[0] != "["), cells[0]
    )
    if isinstance(sample, str | bytes):
        return str.encode if isinstance(sample, bytes) else str
    kind = type(sample) if hasattr(sample, "real") else int
    return lambda symbol: kind(int(symbol))


def _separator(row: str) -> str:
    is_spaced = len(row.split()) > 1 and max(map(len, row.split())) < 3
    return next((mark for mark in _SEPARATORS if mark in row), " " if is_spaced else "")

"""Lists and arrays as puzzles, and a solution in the same form as its puzzle."""

from __future__ import annotations

import re
from collections.abc import Set
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats import alphabets, writing
from nonet.formats.cells import Options, build, count_error, is_rounded, is_square, rounded_error
from nonet.formats.grids import squares
from nonet.formats.grids.rows import Row, is_ruling, split_compact, split_row
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.listings.one_line import holds_puzzle
from nonet.formats.results import Record
from nonet.formats.shapes import objects as shapes
from nonet.formats.structured.elements import as_symbol, as_text, items_of, like
from nonet.layout import MAX_SIZE, cell_name
from nonet.messages import quoted


def read_object(puzzle: Any, options: Options) -> Record:
    """The puzzle in row strings, nested lists, a flat list or an array."""
    items = items_of(puzzle)
    if items is None:
        advice = (
            "; nonet.read takes files" if hasattr(puzzle, "read") or hasattr(puzzle, "__fspath__") else ""
        )
        raise ParseError(
            f"expected a puzzle as text, rows or an array, found {type(puzzle).__name__}{advice}"
        )
    if not items:
        raise ParseError("the puzzle is empty")
    if record := shapes.read_items(items, options):
        return record
    if _are_row_strings(items):
        return _read_row_strings([as_text(item) for item in items], options)
    rows = [items_of(item) for item in items[: MAX_SIZE + 1]]
    if all(row is None for row in rows):
        return _read_cells(items, options)
    if len(items) > MAX_SIZE:
        raise ParseError(f"a side of {len(items)} is over the limit of {MAX_SIZE}")
    cells: list[Any] = []
    widths = [len(row) for row in rows if row is not None]
    width = max(widths, key=widths.count)
    for number, row in enumerate(rows, 1):
        if row is None:
            raise ParseError(f"row {number} is {type(items[number - 1]).__name__}, but other rows are lists")
        if len(row) != width:
            raise ParseError(f"row {number} has {len(row)} cell{'s' * (len(row) != 1)}, {width} expected")
        cells += row
    if width != len(rows):
        raise ParseError(f"{len(rows)} rows of {width} cells found; a grid has as many rows as columns")
    return _read_cells(cells, options)


def in_form_of(puzzle: Any, alphabet: str | None, solution: Board) -> Any:
    """The solution with the puzzle's containers, element type and symbols."""
    if not solution.layout.is_square:
        return shapes.in_form_of(puzzle, alphabet, solution)
    alphabet = alphabet or alphabets.own_alphabet(solution.size)
    items = items_of(puzzle) or []
    symbols = writing.cell_texts(solution, alphabet)
    starts = range(0, len(symbols), solution.size)
    if _are_row_strings(items):
        spacing = re.fullmatch(r"\s*[\w.*?-]{1,3}(, ?|;|\t| )(?:[\w.*?-]{1,3}\1){2,}.*\s*", as_text(items[0]))
        between = spacing[1] if spacing else writing.separator(alphabet)
        rows = [between.join(symbols[start : start + solution.size]) for start in starts]
        return like(puzzle, [row.encode() for row in rows] if isinstance(items[0], bytes) else rows)

    is_flat = items_of(items[0]) is None
    cells = items if is_flat else [cell for row in items for cell in items_of(row) or ()]
    givens = [cell for cell in cells if not isinstance(cell, Set) and as_symbol(cell) not in alphabets.BLANKS]
    sample = (givens or cells)[0]
    if isinstance(sample, str | bytes):
        if any(given.islower() for given in givens if isinstance(given, str)) and alphabet.isupper():
            symbols = [symbol.lower() for symbol in symbols]
        filled: list[Any] = [symbol.encode() for symbol in symbols] if isinstance(sample, bytes) else symbols
    else:
        kind = type(sample) if hasattr(sample, "real") else int
        numbers = map(int, symbols) if all(map(str.isdigit, symbols)) else solution.cells
        filled = list(map(kind, numbers))
    if is_flat:
        return like(puzzle, filled)
    templates = items if hasattr(puzzle, "shape") else puzzle
    return like(
        puzzle,
        [like(row, filled[at : at + solution.size]) for row, at in zip(templates, starts, strict=True)],
    )


def _are_row_strings(items: list[Any]) -> bool:
    """Whether these are the rows of a grid, rather than a flat list of its cells."""
    if not all(isinstance(item, str | bytes) for item in items):
        return False
    long_items = sum(len(item) >= min(len(items), 7) for item in items)
    return not is_square(len(items)) or long_items * 2 > len(items) or len(items) < SMALLEST_GRID**2


def _read_row_strings(texts: list[str], options: Options) -> Record:
    if len(texts) > 2 * MAX_SIZE + 1:
        raise count_error(len(texts), options.size)
    if rounded := next(filter(is_rounded, texts), None):
        raise rounded_error(rounded)
    if any(map(holds_puzzle, texts)) and not options.alphabet:
        raise ParseError("expected the rows of one puzzle, found whole puzzles; solve_many takes those")
    rows = [row for text in texts if (row := _row(text, len(texts), options))]
    if rows and len(rows) != squares.usual_width(rows):
        rows = [row for row in rows if not squares.is_decoration(row, rows)]
    if not rows:
        raise ParseError("the puzzle is empty")
    for square in ([row.cells for row in rows], [row.slots or row.cells for row in rows]):
        if all(len(cells) == len(rows) for cells in square):
            return squares.build_square(square, rows, options)
    if all(row.width == 1 for row in rows):
        raise count_error(len(rows), options.size)
    raise squares.misfit(rows, options.size, [f"row {number}" for number in range(1, len(rows) + 1)])


def _row(text: str, side: int, options: Options) -> Row | None:
    """A row string's cells; None for a ruling or an empty line. Unlike in a file, nothing is a title."""
    if len(text) == side and not set(text) & set(",;|\t"):
        return Row([char.strip() for char in text])
    if row := split_row(text, options):
        return row
    return Row(split_compact(text)) if text.strip() and not is_ruling(text) else None


def _read_cells(cells: list[Any], options: Options) -> Record:
    if not is_square(len(cells)) or len(cells) > MAX_SIZE**2:
        raise count_error(len(cells), options.size)
    if not options.alphabet and set(map(type, cells)) == {int} and min(cells) >= 0 and max(cells) <= MAX_SIZE:
        return Record(Board(cells, box=options.box))
    symbols = []
    for index, cell in enumerate(cells):
        try:
            symbols.append(as_symbol(cell))
        except (TypeError, ValueError, ArithmeticError):
            where = cell_name(divmod(index, round(len(cells) ** 0.5)))
            shown = quoted(str(cell)) if isinstance(cell, float) else type(cell).__name__
            raise ParseError(f"{where}: expected a digit or a blank, found {shown}") from None
    return build(symbols, options, separated=True)

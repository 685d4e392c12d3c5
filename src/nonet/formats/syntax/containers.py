"""Lists and arrays as the cells of a puzzle on any layout, and a solution in the same form as its puzzle."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from math import isqrt
from typing import Any

from nonet.errors import ParseError
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.options import Options
from nonet.formats.syntax import squares
from nonet.formats.syntax.cells import count_error, is_rounded, is_square, rounded_error
from nonet.formats.syntax.elements import as_symbol, as_text, items_of, like
from nonet.formats.syntax.layouts import detected, is_grid_list, on_layout
from nonet.formats.syntax.maps import scalars
from nonet.formats.syntax.outlines import EMPTY, canvas_row, outline_of, starting_with
from nonet.formats.syntax.raw import Cells
from nonet.formats.syntax.rows import Row, holds_puzzle, is_ruling, look_whole, split_compact, split_row
from nonet.layout import MAX_SIZE, Layout, cell_name
from nonet.layout_specs import resolved
from nonet.messages import quoted

_SPACING = r"\s*[\w#.*?-]{1,3}(, ?|;|\t| )(?:[\w#.*?-]{1,3}\1){2,}.*\s*"


def cells_of(puzzle: Any, options: Options) -> Cells:
    """The cells in row strings, nested lists, a flat list or an array."""
    if (items := items_of(puzzle)) is None:
        advice = (
            "; nonet.read takes files" if hasattr(puzzle, "read") or hasattr(puzzle, "__fspath__") else ""
        )
        raise ParseError(
            f"expected a puzzle as text, rows or an array, found {type(puzzle).__name__}{advice}"
        )
    if not items:
        raise ParseError("the puzzle is empty")
    if flags := _one_hot_flags(items):
        return Cells((), digits=flags)
    if cells := _on_a_layout(items, options):
        return cells
    if _are_row_strings(items):
        return _in_row_strings([as_text(item) for item in items], options)
    flat = items if _is_flat(items) else _joined(_lists(items))
    if not is_square(len(flat)) or len(flat) > MAX_SIZE**2:
        raise count_error(len(flat), options.size)
    side = isqrt(len(flat))
    if (
        not options.alphabet
        and set(map(type, flat)) == {int}
        and 0 <= min(flat) <= max(flat) <= MAX_SIZE
        and (0 in flat or max(flat) <= side)
    ):
        return Cells((), digits=flat)
    return Cells(_symbols(flat, lambda index: cell_name(divmod(index, side))), separated=True)


def is_collection(items: Sequence[Any], options: Options) -> bool:
    """Whether a list holds puzzles, rather than the rows, the cells or the overlapping grids of one."""
    if any(isinstance(item, dict) for item in items):
        return len(items) < SMALLEST_GRID**2 or not all(map(_is_cell_object, items))
    if not items or not all(isinstance(item, list | str) for item in items):
        return any(isinstance(item, str) and holds_puzzle(item) for item in items)
    if _one_hot_flags(items):
        return False
    with suppress(ParseError):
        if options.layout:
            layout = resolved(options.layout)
            if outline_of(layout).canvas(rows := _rows(items, layout)) or is_grid_list(rows, layout):
                return False
        elif len(items) > 9 and _on_a_layout(items, options):
            return False
    rows = []
    for item in items:
        if isinstance(item, str):
            if holds_puzzle(item) or "\n" in item.strip():
                return True
            row = split_row(item, Options()) if len(item) >= SMALLEST_GRID**2 else None
            rows.append(row.cells if row else [])
        elif item and (
            isinstance(item[0], list) or (isinstance(item[0], str) and len(item[0]) >= len(item) > 3)
        ):
            return True
        else:
            rows.append([str(cell or "") for cell in item])
    verdict = look_whole(rows)
    return len(rows[0]) != len(rows) and is_square(len(rows[0])) if verdict is None else verdict


def in_form_of(puzzle: Any, symbols: Sequence[str], layout: Layout) -> Any:
    """A solution's symbols in the puzzle's containers and type of element, with its holes as they were."""
    items, symbol_at = items_of(puzzle) or [], dict(zip(layout.positions, symbols, strict=True))
    if _one_hot_flags(items):
        return like(puzzle, [[*map(int, symbols[start : start + 9])] for start in range(0, 81, 9)])
    are_strings, is_flat = _are_row_strings(items, layout), _is_flat(items)
    rows: Sequence[Sequence[Any]] = [items] if is_flat else _lists(items)
    if are_strings:
        rows = [symbols[: layout.width]] * layout.height if layout.is_square else _rows(items, layout)
    positions = iter(outline_of(layout).positions([*map(len, rows)]) or ())
    convert = str if are_strings else _converter([cell for row in rows for cell in row], symbols)
    filled = [
        [cell if (symbol := symbol_at.get(next(positions))) is None else convert(symbol) for cell in row]
        for row in rows
    ]
    if are_strings:
        spacing = re.fullmatch(_SPACING, as_text(items[0]))
        texts = [(spacing[1] if spacing else " " * (max(map(len, symbols)) > 1)).join(row) for row in filled]
        return like(puzzle, [text.encode() for text in texts] if isinstance(items[0], bytes) else texts)
    if is_flat:
        return like(puzzle, filled[0])
    return like(puzzle, [*map(like, items if hasattr(puzzle, "shape") else puzzle, filled)])


def _converter(cells: Sequence[Any], symbols: Sequence[str]) -> Callable[[str], Any]:
    """Turns a symbol into a cell of the type of the givens."""
    givens = [cell for cell in cells if not isinstance(cell, Set) and as_symbol(cell) not in EMPTY]
    sample = (givens or cells)[0]
    if isinstance(sample, bytes):
        return str.encode
    if isinstance(sample, str):
        is_lower = any(str(given).islower() for given in givens) and "".join(symbols).isupper()
        return str.lower if is_lower else str
    kind = type(sample) if hasattr(sample, "real") else int
    return lambda symbol: kind(int(symbol) if symbol.isdigit() else 0 if symbol == "." else int(symbol, 36))


def _one_hot_flags(items: Sequence[Any]) -> list[int] | None:
    """The 729 zeros and ones of a one-hot 9x9, however they are nested."""
    depth = isinstance(items[0], list) + (isinstance(items[0], list) and list in map(type, items[0][:1]))
    flags = [*scalars(items)] if len(items) == 9 ** (3 - depth) else []
    return (
        [*map(int, flags)]
        if len(flags) == 9**3 and all(flag in (0, 1) for flag in flags) and any(flags)
        else None
    )


def _on_a_layout(items: Sequence[Any], options: Options) -> Cells | None:
    """None if no layout is stated or suggested."""
    if options.layout:
        return on_layout(_rows(items, resolved(options.layout)), options.layout)
    try:
        first = items if _is_flat(items) and not _is_row_string(items[0]) else _rows(items[:1], None)[0]
        rows = (
            _rows(items, None) if len(items) != 9 * (len(first) == 9) and starting_with(len(first)) else None
        )
    except ParseError:
        return None  # The reader of squares names the cell.
    return detected(rows, options) if rows else None


def _rows(items: Sequence[Any], layout: Layout | None) -> list[list[str]]:
    """The rows of a canvas. In a list of grids, each grid is one row."""
    if _is_row_string(items[0]) and all(isinstance(item, str | bytes) for item in items):
        texts = [*map(as_text, items)]
        is_padded = (
            len({*map(len, texts)}) == 1 and not re.search(r"[,;|\t]", texts[0]) and "   " in "".join(texts)
        )
        if layout is None and is_padded and re.search(r"\S{3}", texts[0]):  # A space is a hole or a blank.
            return [*map(list, texts)]
        return [canvas_row(text, layout, number) for number, text in enumerate(texts)]
    lists = [items] if _is_flat(items) else _lists(items)
    flattened = ([cell for part in row for cell in items_of(part) or [part]] for row in lists)
    return [_symbols(row, f"row {number}".format) for number, row in enumerate(flattened, 1)]


def _is_flat(items: Sequence[Any]) -> bool:
    return all(items_of(item) is None for item in items[: MAX_SIZE + 1])


def _is_row_string(item: Any) -> bool:
    return isinstance(item, str | bytes) and len(item) > 2


def _is_cell_object(item: Any) -> bool:
    return isinstance(item, dict) and item.get("value", "no cell") in (None, "", *range(10))


def _are_row_strings(items: Sequence[Any], layout: Layout | None = None) -> bool:
    """Whether these are the rows of a grid, rather than a flat list of its cells."""
    if not all(isinstance(item, str | bytes) for item in items):
        return False
    if layout and not layout.is_square:
        return _is_row_string(items[0])
    long_items = sum(len(item) >= min(len(items), 7) for item in items)
    return not is_square(len(items)) or long_items * 2 > len(items) or len(items) < SMALLEST_GRID**2


def _lists(items: Sequence[Any]) -> list[list[Any]]:
    if len(items) > MAX_SIZE:
        raise ParseError(f"a side of {len(items)} is over the limit of {MAX_SIZE}")
    rows = [*map(items_of, items)]
    if None in rows:
        number = rows.index(None)
        raise ParseError(f"row {number + 1} is {type(items[number]).__name__}, but other rows are lists")
    return [row or [] for row in rows]


def _joined(rows: list[list[Any]]) -> list[Any]:
    """The cells of a square."""
    widths = [*map(len, rows)]
    width = max(widths, key=widths.count)
    for number, length in enumerate(widths, 1):
        if length != width:
            raise ParseError(f"row {number} has {length} cell{'s' * (length != 1)}, {width} expected")
    if width != len(rows):
        raise ParseError(f"{len(rows)} rows of {width} cells found; a grid has as many rows as columns")
    return [cell for row in rows for cell in row]


def _symbols(cells: Sequence[Any], place_of: Callable[[int], str]) -> list[str]:
    symbols: list[str] = []
    for cell in cells:
        try:
            symbols.append(as_symbol(cell))
        except (TypeError, ValueError, ArithmeticError):
            shown = quoted(str(cell)) if isinstance(cell, float) else type(cell).__name__
            raise ParseError(
                f"{place_of(len(symbols))}: expected a digit or a blank, found {shown}"
            ) from None
    return symbols


def _in_row_strings(texts: list[str], options: Options) -> Cells:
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
            return squares.cells_of(square, rows, options)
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

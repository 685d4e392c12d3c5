"""From rows to one square puzzle, leaving out the labels and margins around it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from string import ascii_letters

from nonet.errors import ParseError
from nonet.formats.alphabets import BLANKS, CHARACTERS
from nonet.formats.limits import SMALLEST_GRID, USUAL_SIDES
from nonet.formats.options import Options
from nonet.formats.syntax.cells import count_error
from nonet.formats.syntax.raw import Cells
from nonet.formats.syntax.rows import Row
from nonet.layout import MAX_SIZE, Box

Square = list[list[str]]


def usual_width(rows: Sequence[Row]) -> int:
    """The number of cells that most of the rows have."""
    widths = Counter(row.width for row in rows if not row.is_void)
    return widths.most_common(1)[0][0] if widths else rows[0].width


def is_decoration(row: Row, others: Sequence[Row]) -> bool:
    """Whether a void row is unlike the others in its width, or in how it marks a blank."""
    if not row.is_void or not (solid := [other for other in others if not other.is_void]):
        return False
    marks = BLANKS.intersection(chain.from_iterable(other.slots or other.cells for other in solid))
    return row.width != usual_width(solid) or (bool(marks) and row.cells[0] not in marks)


def fit(rows: Sequence[Row], size: int | None) -> Square | None:
    """The one square that all of these rows make, if they do."""
    squares = [
        square
        for kept in _selections(rows)
        if kept and len(kept) == (size or max(len(kept), SMALLEST_GRID))
        for cells in ([row.cells for row in kept], [row.slots or row.cells for row in kept])
        if (square := _without_margins(cells))
    ]
    # An empty row and an empty column around a 9x9 do not make it a 10x10.
    return min(squares, key=lambda square: len(square) not in USUAL_SIDES, default=None)


def cells_of(square: Square, rows: Sequence[Row], options: Options, bands: int = 1) -> Cells:
    """The cells, with boxes as they are drawn: `bands` of rows, and the bars within each row."""
    separated = any(row.separated for row in rows if not row.is_void)
    box = _drawn_box(len(square), bands, [row.boxes for row in rows[1:] if not row.is_void])
    cells = list(chain.from_iterable(square))
    # In a grid that has blanks, 12 is a slip of the finger and not a list of candidates.
    pencilled = options.format == "pencilmarks" or BLANKS.isdisjoint(cells)
    return Cells(cells, None, box, separated, pencilled)


def misfit(rows: Sequence[Row], size: int | None, places: Sequence[str]) -> ParseError:
    """Why these rows make no square. `places` says where each row is."""
    width = size or usual_width(rows)
    if len(rows) == 1 and rows[0].width != (size or 9) ** 2:
        return count_error(rows[0].width, size)
    if width > MAX_SIZE:
        return ParseError(f"a side of {width} is over the limit of {MAX_SIZE}")
    for row, place in zip(rows, places, strict=True):
        if width not in (row.width, len(row.cells)):
            return ParseError(f"{place} has {row.width} cell{'s' * (row.width != 1)}, {width} expected")
    if len(rows) == width:
        return ParseError(f"{width} rows found, but one of their {width} columns is a margin or labels")
    if len(rows) > width and any(row.is_void for row in rows):
        return ParseError(
            f"{len(rows)} rows found, {width} expected, and it is unclear which empty rows belong to the "
            "grid; remove the others, or write its blanks as 0"
        )
    return ParseError(
        f"{len(rows)} row{'s' * (len(rows) != 1)} of {width} cells found, {width} rows expected"
    )


def _selections(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """The ways to leave out rows that may be no part of the grid, likeliest first."""
    solid = [row for row in rows if not row.is_void]
    if len(solid) < len(rows):
        rows = [row for row in rows if not is_decoration(row, solid)]
    if len(rows) > SMALLEST_GRID and _is_heading(rows[0], rows[1:]):
        yield rows[1:]
    yield rows
    if solid and len(solid) < len(rows):
        yield solid
        if _is_heading(solid[0], solid[1:] or solid):
            yield solid[1:]


def _is_heading(row: Row, others: Sequence[Row]) -> bool:
    """Whether a first row is column labels, or a title such as a date."""
    filled = [cell for cell in row.cells if cell]
    if row.width != usual_width(others):
        return not row.is_void
    return len(filled) >= len(others) and are_labels(filled[-len(others) :])


def are_labels(cells: list[str]) -> bool:
    count = len(cells)
    numbers = [cell.lstrip(ascii_letters) for cell in cells]
    if numbers in ([*map(str, range(count))], [*map(str, range(1, count + 1))]):
        return True
    letters = "".join(cells).upper()
    return len(letters) == count and letters in (CHARACTERS[10 : 10 + count], "ABCDEFGHJ")


def _without_margins(rows: Square) -> Square | None:
    """The rows less a column of labels, or less the empty columns that make them too wide."""
    side = len(rows)
    widths = set(map(len, rows))
    if widths == {side}:
        # Where blanks have a mark, a column of empty fields is a margin, and a row is one too many.
        has_margin = not any(row[-1] for row in rows) and any(BLANKS.intersection(row) - {""} for row in rows)
        edges = (rows[0][1:], [row[0] for row in rows[1:]])
        is_labelled_9x9 = side == 10 and not rows[0][0] and any(map(are_labels, edges))
        return None if has_margin or is_labelled_9x9 else rows
    if min(widths) < side:
        return None
    if widths == {side + 1} and are_labels([row[0] for row in rows]):
        return [row[1:] for row in rows]
    used = {column for row in rows for column, cell in enumerate(row) if cell}
    if not used or max(used) - min(used) >= side:
        return None
    start = min(used)
    if start and max(used) - start + 1 < side:  # No telling on which side the margin is.
        return None
    square = [row[start : start + side] for row in rows]
    # With empty fields for blanks, a 9x9 that has lost a row can look like an 8x8 with a margin.
    shrunk = side not in USUAL_SIDES or min(widths) in USUAL_SIDES
    if set(map(len, square)) != {side} or (shrunk and any("" in row for row in square)):
        return None
    return square


def _drawn_box(size: int, bands: int, stacks_by_row: list[int]) -> Box | None:
    stacks = stacks_by_row[0] if len(set(stacks_by_row)) == 1 else 1
    heights = {size // bands} if 1 < bands < size and size % bands == 0 else set()
    heights |= {stacks} if 1 < stacks < size and size % stacks == 0 else set()
    return (height := heights.pop(), size // height) if len(heights) == 1 else None

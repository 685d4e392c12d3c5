"""A board on any layout as a line, rows, a framed grid or CSV, with a note of what its cells do not show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from io import StringIO
from typing import Any

from nonet.board import HOLE, Board
from nonet.errors import NonetError, ParseError
from nonet.formats import alphabets
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.results import Record
from nonet.layout import Layout, default_box
from nonet.layout_specs import layout_note, spec_of

_CANVAS_SIDES = (12, 15, 21, 27, 33)
"""Those of the named overlapping layouts."""


def write_line(record: Record) -> str:
    board, alphabet = _plain(record, "line")
    between, rows = separator(alphabet), on_canvas(cell_texts(board, alphabet), board.layout)
    cells = (between if board.layout.is_square else "/").join(map(between.join, rows))
    return " ".join([cells, *_notes(board, alphabet, separated=bool(between))])


def write_rows(record: Record) -> str:
    board, alphabet = _plain(record, "rows")
    between, rows = separator(alphabet), on_canvas(cell_texts(board, alphabet), board.layout)
    return _under_notes(board, alphabet, [*map(between.join, rows)], separated=bool(between))


def write_grid(record: Record) -> str:
    board, alphabet = _plain(record, "grid")
    return _framed(board, alphabet, cell_texts(board, alphabet), str.rjust)


def write_pencilmarks(record: Record) -> str:
    """Bare lists of candidates, as solving programs exchange them, wherever those are unmistakable."""
    board, alphabet = _plain(record, "pencilmarks")
    texts = cell_texts(board, alphabet)
    if (
        board.layout.is_square
        and SMALLEST_GRID <= board.size <= 9
        and alphabet == alphabets.own_alphabet(board.size)
    ):
        every_digit = "".join(alphabets.symbols_of(alphabet))
        texts = [text[1:-1] if len(text) > 3 and ":" not in text else text for text in texts]
        texts = [every_digit if text == "." else text for text in texts]
    return _framed(board, alphabet, texts, str.ljust)


def write_csv(record: Record) -> str:
    import csv

    board, alphabet = _plain(record, "csv")
    numbers = f"1-{board.size}" if board.layout.is_square else ""
    if numbers and alphabet == alphabets.own_alphabet(board.size) and 0 in board.cells:
        alphabet = numbers  # Among letters, a zero may be taken for a digit.
    texts = cell_texts(board, alphabet, blank="0" if alphabet == numbers else ".")
    csv.writer(table := StringIO()).writerows(on_canvas(texts, board.layout))
    return _under_notes(board, alphabet, table.getvalue().splitlines(), separated=True)


def answer_line(solution: Board, alphabet: str | None) -> str:
    """A solution on one line. A square needs nothing but its cells."""
    if not solution.layout.is_square:
        return write_line(Record(solution, alphabet=alphabet))
    if alphabet is None and solution.box == (3, 3) and not solution.candidates:
        return str(solution)
    alphabet = alphabet or alphabets.own_alphabet(solution.size)
    return separator(alphabet).join(cell_texts(solution, alphabet))


def cell_texts(board: Board, alphabet: str, blank: str = ".") -> list[str]:
    """Each cell as `str(board)` would spell it in this alphabet."""
    symbols = (blank, *alphabets.symbols_for(alphabet, board.size))
    texts = [symbols[digit] for digit in board.cells]
    for index, allowed in enumerate(board.candidates or ()):
        if allowed is not None:
            given = f"{texts[index]}:" if board.cells[index] else ""
            listed = [symbols[digit] for digit in sorted(allowed)]
            if separator(alphabet):  # A comma tells the number in [12,] from the two digits in [12].
                listed = [",".join(listed) + "," * (len(listed) == 1)]
            texts[index] = f"[{given}{''.join(listed)}]"
    return texts


def separator(alphabet: str) -> str:
    """What goes between the cells of a line."""
    return " " if len(alphabets.symbols_of(alphabet)[-1]) > 1 else ""


def on_canvas(cells: Sequence[object], layout: Layout) -> list[list[Any]]:
    rows: list[list[Any]] = [[HOLE] * layout.width for _ in range(layout.height)]
    for (row, column), cell in zip(layout.positions, cells, strict=True):
        rows[row][column] = cell
    return rows


def _plain(record: Record, to: str) -> tuple[Board, str]:
    """The board and its alphabet. Raises unless its cells are the whole puzzle, or a complete grid."""
    board = record.board
    if 0 in board.cells:
        if board.rules:
            raise NonetError(f"{to} cannot hold this puzzle's extra rules; write json, iss, fpuzzles or link")
        if not board.layout.is_square and spec_of(board.layout.base) is None:
            raise NonetError(f"{to} cannot hold the houses of this layout; write json")
        if board.unapplied:
            raise board.unapplied_error(f"{to} cannot keep that, as json can")
    return board, record.alphabet or alphabets.alphabet_of(board.layout)


def _notes(board: Board, alphabet: str, *, separated: bool, box: bool = False) -> list[str]:
    """What a reader could not work out from the cells alone."""
    is_own = alphabet == alphabets.alphabet_of(board.layout)
    if not board.layout.is_square:
        return [*filter(None, [layout_note(board.layout.base), "" if is_own else f"alphabet={alphabet}"])]
    notes = []
    may_pass_for_grids = board.size in _CANVAS_SIDES and max(board.cells) <= 9 and len(set(board.cells)) >= 8
    if box or may_pass_for_grids or board.box != default_box(board.size) or board.size < SMALLEST_GRID:
        notes.append("box={}x{}".format(*board.box))
    if not is_own:
        symbols = (".", *alphabets.symbols_for(alphabet, board.size))
        try:
            guess = alphabets.detect(
                [symbols[digit] for digit in board.cells], board.size, separated=separated
            )
        except ParseError:
            guess = None
        if board.candidates or guess is None or alphabets.symbols_of(guess) != symbols[1:]:
            notes.append(f"alphabet={alphabet}")
    return notes


def _under_notes(board: Board, alphabet: str, lines: list[str], *, separated: bool) -> str:
    from nonet.formats.syntax.rows import look_whole

    # With few givens, the rows of a 16x16 could also pass for sixteen 4x4 puzzles.
    rows_look_whole = look_whole(on_canvas(cell_texts(board, alphabet), board.layout)) is not False
    notes = _notes(board, alphabet, separated=separated, box=rows_look_whole)
    return "\n".join([f"# {' '.join(notes)}", *lines] if notes else lines)


def _framed(board: Board, alphabet: str, texts: list[str], pad: Callable[[str, int], str]) -> str:
    layout = board.layout.base
    rows, (height, width) = on_canvas(texts, layout), layout.box
    if 1 in layout.box or any(box[0][0] % height or box[0][1] % width for box in layout.boxes):
        height, width = layout.height, layout.width
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for number, row in enumerate(rows):
        cells = [*map(pad, row, widths)]
        line = f"| {' | '.join(' '.join(cells[left : left + width]) for left in range(0, len(row), width))} |"
        ruling = "".join("+" if char == "|" else "-" for char in line)
        lines += [line] if number % height else [ruling, line]
    return _under_notes(board, alphabet, [*lines, ruling], separated=True)

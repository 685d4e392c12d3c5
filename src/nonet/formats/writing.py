"""Boards as text. Whatever is written here reads back as the same puzzle."""

from __future__ import annotations

from collections.abc import Callable
from io import StringIO

from nonet.board import Board
from nonet.errors import NonetError, ParseError
from nonet.formats import alphabets
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.results import Record
from nonet.layout import default_box
from nonet.messages import quoted

_CANVAS_SIDES = (12, 15, 21, 27, 33)
"""Those of the named overlapping layouts."""


def write(
    board: Board,
    to: str = "line",
    *,
    alphabet: str | None = None,
    title: str | None = None,
    author: str | None = None,
    rules_text: str | None = None,
) -> str:
    """The board in one of `WRITABLE`, without a final line break.

    `json` holds any board, `iss` and `iss-link` nearly any up to 16x16, and `fpuzzles`, `link` and
    `sudokupad` most rules on a square grid. These keep a title, an author and the rules in prose. The others
    refuse a puzzle that has rules, but take a complete grid, which needs them no longer.
    """
    if to not in WRITABLE:
        raise NonetError(f"cannot write {quoted(to)}; choose from {', '.join(WRITABLE)}")
    texts = {"title": title, "author": author, "rules_text": rules_text}
    if to == "json":
        import json

        from nonet.formats.board_json import document

        return json.dumps(document(board, alphabet, texts), separators=(",", ":"))
    if to in (*_FOR_ISS, *_FOR_FPUZZLES):
        from nonet.formats.editors import writing

        record = Record(board, title=title, author=author, rules_text=rules_text)
        return str(getattr(writing, f"write_{to.replace('-', '_')}")(record))
    if board.rules and 0 in board.cells:
        raise NonetError(f"{to} cannot hold this puzzle's extra rules; write json, iss, fpuzzles or link")
    alphabet = alphabet or alphabets.alphabet_of(board.layout)
    if board.layout.is_square:
        return _WRITERS[to](board, alphabet)
    from nonet.formats.shapes.writing import write_shape

    return write_shape(board, to, cell_texts(board, alphabet), alphabet, separator(alphabet))


def answer_line(solution: Board, alphabet: str | None) -> str:
    """A solution on one line. A square needs nothing but its cells."""
    if not solution.layout.is_square:
        return write(solution, alphabet=alphabet)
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


def _notes(board: Board, alphabet: str, *, separated: bool, box: bool = False) -> list[str]:
    """What a reader could not work out from the cells alone."""
    notes = []
    may_pass_for_grids = board.size in _CANVAS_SIDES and max(board.cells) <= 9 and len(set(board.cells)) >= 8
    if box or may_pass_for_grids or board.box != default_box(board.size) or board.size < SMALLEST_GRID:
        notes.append("box={}x{}".format(*board.box))
    if alphabet != alphabets.own_alphabet(board.size):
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


def _split(texts: list[str], length: int) -> list[list[str]]:
    return [texts[start : start + length] for start in range(0, len(texts), length)]


def _under_notes(board: Board, alphabet: str, lines: list[str], *, separated: bool) -> str:
    from nonet.formats.grids.rows import look_whole

    # With few givens, the rows of a 16x16 could also pass for sixteen 4x4 puzzles.
    rows_look_whole = look_whole(_split(cell_texts(board, alphabet), board.size)) is not False
    notes = _notes(board, alphabet, separated=separated, box=rows_look_whole)
    return "\n".join([f"# {' '.join(notes)}", *lines] if notes else lines)


def _line(board: Board, alphabet: str) -> str:
    between = separator(alphabet)
    cells = between.join(cell_texts(board, alphabet))
    return " ".join([cells, *_notes(board, alphabet, separated=bool(between))])


def _rows(board: Board, alphabet: str) -> str:
    between = separator(alphabet)
    lines = [between.join(row) for row in _split(cell_texts(board, alphabet), board.size)]
    return _under_notes(board, alphabet, lines, separated=bool(between))


def _framed(board: Board, alphabet: str, texts: list[str], pad: Callable[[str, int], str]) -> str:
    height, width = board.box if 1 not in board.box else (board.size, board.size)
    widths = [max(map(len, texts[column :: board.size])) for column in range(board.size)]
    rows = []
    for row in _split(texts, board.size):
        boxes = _split(list(map(pad, row, widths)), width)
        rows.append(f"| {' | '.join(map(' '.join, boxes))} |")
    ruling = "".join("+" if char == "|" else "-" for char in rows[0])
    lines = [ruling]
    for band in _split(rows, height):
        lines += [*band, ruling]
    return _under_notes(board, alphabet, lines, separated=True)


def _grid(board: Board, alphabet: str) -> str:
    return _framed(board, alphabet, cell_texts(board, alphabet), str.rjust)


def _pencilmarks(board: Board, alphabet: str) -> str:
    """Bare lists of candidates, as solving programs exchange them, wherever those are unmistakable."""
    texts = cell_texts(board, alphabet)
    if SMALLEST_GRID <= board.size <= 9 and alphabet == alphabets.own_alphabet(board.size):
        every_digit = "".join(alphabets.symbols_of(alphabet))
        texts = [text[1:-1] if len(text) > 3 and ":" not in text else text for text in texts]
        texts = [every_digit if text == "." else text for text in texts]
    return _framed(board, alphabet, texts, str.ljust)


def _csv(board: Board, alphabet: str) -> str:
    import csv

    numbers = f"1-{board.size}"
    if alphabet == alphabets.own_alphabet(board.size) and 0 in board.cells:
        alphabet = numbers  # Among letters, a zero may be taken for a digit.
    texts = cell_texts(board, alphabet, blank="0" if alphabet == numbers else ".")
    csv.writer(table := StringIO()).writerows(_split(texts, board.size))
    return _under_notes(board, alphabet, table.getvalue().splitlines(), separated=True)


_WRITERS = {
    "line": _line,
    "rows": _rows,
    "grid": _grid,
    "csv": _csv,
    "pencilmarks": _pencilmarks,
}
_FOR_FPUZZLES = ("fpuzzles", "link", "sudokupad")
_FOR_ISS = ("iss", "iss-link")
WRITABLE = ("line", "rows", "grid", "csv", "json", "pencilmarks", *_FOR_FPUZZLES, *_FOR_ISS)

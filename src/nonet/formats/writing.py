"""Boards as text. Whatever is written here reads back as the same puzzle, or is refused."""

from __future__ import annotations

from nonet.board import Board
from nonet.errors import NonetError
from nonet.formats import registry
from nonet.formats.results import Record
from nonet.literals import WriteFormat
from nonet.messages import quoted


def write(
    board: Board,
    to: WriteFormat = "line",
    *,
    alphabet: str | None = None,
    title: str | None = None,
    author: str | None = None,
    rules_text: str | None = None,
) -> str:
    """The `board` in the format `to`, without a final line break.

    `json` holds any board, `iss` and `iss-link` nearly any up to 16x16, and `fpuzzles`, `link` and
    `sudokupad` most rules on a square grid. These keep a `title`, an `author` and the prose of
    `rules_text`. The others refuse a puzzle that has rules or unapplied parts, but take a complete grid,
    which needs them no longer.
    """
    answer = board.with_cells(board.stored_solution) if board.stored_solution else None
    return write_record(
        Record(board, title=title, alphabet=alphabet, answer=answer, author=author, rules_text=rules_text), to
    )


def write_record(record: Record, to: str) -> str:
    """`write`, with all that the format can keep of what the puzzle's file said."""
    if to not in registry.WRITABLE:
        raise NonetError(f"cannot write {quoted(to)}; choose from {', '.join(registry.WRITABLE)}")
    return str(registry.load(registry.BY_NAME[to].writer)(record))

"""Puzzles as the commands write them."""

from __future__ import annotations

from contextlib import suppress

from nonet.errors import NonetError
from nonet.formats.results import Record
from nonet.formats.writing import write_record
from nonet.unapplied import PROSE, UnappliedPart


def relabelled(record: Record, title: str | None, author: str | None, rules_text: str | None) -> Record:
    """The record with these texts, where given. Prose that replaces a setter's is unapplied, as that was."""
    board = record.board
    if rules_text and any(part.kind == PROSE for part in board.unapplied_parts):
        kept = (part for part in board.unapplied_parts if part.kind != PROSE)
        prose = UnappliedPart(PROSE, rules_text)
        record = record.with_board(board.applied.with_unapplied(prose, *kept, solution=board.stored_solution))
    return record._replace(
        title=title or record.title,
        author=author or record.author,
        rules_text=rules_text or record.rules_text,
    )


def written_as_progress(record: Record, to: str) -> str:
    """A player's digits and pencil marks. The rules are left out if the format has no room for them."""
    with suppress(NonetError):
        return written(record, to)
    board = record.board
    return written(record._replace(board=board.applied.rebuilt(board.layout.base, ())), to)


def written(record: Record, to: str | None) -> str:
    """The puzzle in a format, or else on one line that loses nothing.

    Text of several lines ends with an empty one, which sets it apart from the next puzzle.
    """
    if to == "sudokupad":
        from nonet.drawing.sudokupad import sudokupad_link

        return sudokupad_link(record)
    if to is None:
        with suppress(NonetError):
            return write_record(record, "link" if record.board.rules else "line")
    text = write_record(record, to or "json")
    return f"{text}\n" if "\n" in text else text

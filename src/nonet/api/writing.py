"""Puzzles as the commands write them."""

from __future__ import annotations

from contextlib import suppress

from nonet.errors import NonetError
from nonet.formats.results import Record
from nonet.formats.writing import write_record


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

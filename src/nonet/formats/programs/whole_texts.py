"""The way in for ISS text, all of whose lines are one puzzle."""

from __future__ import annotations

from nonet.errors import ParseError
from nonet.formats.editors.iss import reader
from nonet.formats.source.lines import Line
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import Items


def read_iss(context: Context, first: Line) -> Items:
    lines = context.lines.rest_from(first)
    if context.found:
        raise ParseError("these ISS rules follow other puzzles; give them a file of their own")
    # The title and the rules stand in comments, and keep their typography.
    text = "\n".join(line.written if line.text.startswith("#") else line.text for line in lines)
    return [reader.read_iss(text.strip())._replace(place=context.lines.place(first))]

"""What the readers of one input share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from nonet.formats.options import Options
from nonet.formats.results import Failure
from nonet.formats.source.lines import Line, Lines
from nonet.formats.syntax.raw import Role
from nonet.layout_specs import LAYOUT_NOTE

_NOTE = r"""(?<![^\s,;#"])(?:box=([0-9]{1,3})x([0-9]{1,3})|alphabet=([\w-]+))(?![^\s,;"])"""


class Context:
    """The lines, the caller's options, and what has been read so far. The stream keeps the last true."""

    def __init__(
        self,
        lines: Lines,
        options: Options,
        role_of: Callable[[str], Role | None],
        changing: Callable[[Mapping[str, Any]], str | None],
    ) -> None:
        self.lines = lines
        self.given = options
        self.role_of = role_of
        self.changing = changing
        """Names the first of some fields that would change a classic puzzle."""
        self.notes = Options()
        self.title: str | None = None
        self.first_title: Line | None = None
        self.ruling = ""
        """The last line that was only drawing."""
        self.delimiter = ""
        """That of the table being read."""
        self.found = False
        self.in_list = False
        """Whether the last puzzle took one line. The next line is then expected to be one too."""
        self.is_one_a_line = False
        """Whether these are answers with one line each, so that no reader may take in the next line."""
        self.list_size: int | None = None
        self.held_size: int | None = None
        """The side of the last puzzle, while lines below may still add to it."""
        self.last_end = 0
        """The number of the line after the last puzzle."""

    @property
    def options(self) -> Options:
        """The options for the next puzzle."""
        return self.given.noting(self.notes)

    def take_notes(self, text: str) -> str:
        """Apply `box=2x6`, `alphabet=0-F` and `layout=6x8` to the next puzzle. Gives the rest of the text."""
        if not self.delimiter or self.delimiter not in text:
            return self._without_notes(text)
        return re.sub(f'"[^"]*"?|[^{self.delimiter}"]+', lambda field: self._unless_prose(field[0]), text)

    def _unless_prose(self, field: str) -> str:
        """A comment or a model's reply in a table may speak of `box=2x3`, and changes no puzzle by that."""
        has_words = re.search(r"[^\W\d_]{2}", re.sub(r"\b(?:box|alphabet|layout)=\S+", "", field))
        return field if has_words else self._without_notes(field)

    def _without_notes(self, text: str) -> str:
        if "layout=" in text and (spec := re.search(LAYOUT_NOTE, text)):
            self.notes, text = self.notes._replace(layout=spec[1]), text.replace(spec[0], "").rstrip(" ")
        if "box=" not in text and "alphabet=" not in text:
            return text
        for rows, columns, alphabet in re.findall(_NOTE, text):
            note = Options(alphabet=alphabet) if alphabet else Options(box=(int(rows), int(columns)))
            self.notes = note.noting(self.notes)
        return re.sub(_NOTE, "", text).rstrip(" ")

    def failure(self, line: Line, cause: object) -> Failure:
        return Failure.at(self.lines.place(line), cause)

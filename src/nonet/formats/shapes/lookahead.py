"""Reading ahead for the rows of a canvas, and giving back the lines that turn out to be something else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nonet.formats.context import Context
from nonet.formats.files.lines import Line
from nonet.formats.limits import MAX_RECORD
from nonet.formats.shapes.symbols import is_drawn_line

_DIMENSIONS = r"\s*(?:9|[1-4][0-9]) +[1-4][0-9]\s*"
_MOST_LINES_BETWEEN_ROWS = 3


class Lookahead:
    """Lines from a first one on, of which those that are not kept go back."""

    def __init__(self, context: Context, first: Line) -> None:
        self.first = first
        self.taken = [first]
        self._lines = context.lines
        # Waiting for more input would hold up the reply to the last puzzle, or to a bad line in a list.
        self._may_wait = bool(context.options.layout) or (not context.in_list and has_cells(first.text))

    def __iter__(self) -> Iterator[str]:
        yield self.first.text
        length = 0
        while (self._may_wait or self._lines.ready()) and (line := self._lines.take()):
            self.taken.append(line)
            if (length := length + len(line.text) + 1) > MAX_RECORD:
                raise self._lines.too_large(self.first)
            yield line.text

    def rows(self) -> Iterator[str]:
        """The lines that may have cells. The first may give the size of the canvas instead."""
        passed = 0
        for number, text in enumerate(self):
            if has_cells(text) and (number or not re.fullmatch(_DIMENSIONS, text)):
                passed = 0
                yield text
            elif (passed := passed + 1) > _MOST_LINES_BETWEEN_ROWS:
                return

    def keep(self, count: int | None) -> None:
        if count is not None:
            self._lines.put_back(self.taken[count:])
            del self.taken[count:]

    def next_text(self) -> str:
        """The line that comes next, which is not taken. Empty if it has not been written yet."""
        line = self._lines.take() if self._lines.ready() else None
        self._lines.put_back([line] if line else [])
        return line.text if line else ""


def has_cells(text: str) -> bool:
    return bool(text.strip(" ")) and not is_drawn_line(text)

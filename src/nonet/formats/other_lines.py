"""The lines that hold no puzzle: comments, sections, titles and drawing, and mistakes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nonet.errors import ParseError
from nonet.formats.cells import count_error
from nonet.formats.context import Context
from nonet.formats.extras.names import AREA_ROLES, role_of
from nonet.formats.files.lines import InputError, Line
from nonet.formats.grids.rows import cell_share, is_ruling
from nonet.formats.listings.one_line import is_comment
from nonet.formats.results import Failure, Gap, Place
from nonet.messages import quoted

_SECTION = r"\s*\[(/?[A-Za-z]{3,20})\]\s*"
_MARKUP = r"(?i)sep=.|```\w*|\[\[[a-z]{3,20}\]\]"  # Excel's delimiter, Markdown's fence, TOML's table.
_TAGS = ("puzzle", "code", "pre", "quote")
_PROGRESS_SECTIONS = ("state", "pencilmarks", "colours", "colors")
# Between the lines of a list: `Puzzle 2`, `Hard:`, `Number of Guesses: 0`, and MiniZinc's `n = 9;`.
_CAPTION = (
    r"(?i)\W*(?:puzzle|grid|sudoku|problem|board|game|no\.)\s*#?\d+\W*"
    r"|(?!error)[a-z][a-z /-]*:(?:\s*[\w.%/-]+(?: \w*seconds)?)?\s*"
    r"|\w+ *= *\d+;\s*"
)
_NUMBERS = r"[0-9]{1,3}(?:[\s,;x]+[0-9]{1,3}){0,3}"
_OWN_FAILURE = r"error: |no solution"


class NoPuzzle(InputError):
    """The input has ended without anything that was meant as a puzzle."""


class OtherLines:
    def __init__(self, context: Context) -> None:
        self._context, self._lines = context, context.lines
        self.has_gaps = self._has_sections = False
        self._first_title: Line | None = None

    def gaps(self, line: Line) -> Iterator[Gap]:
        """In a file of answers, a Gap for each skipped line, since it may be a missing answer."""
        context, text = self._context, line.text.strip()
        is_between_grids = context.found and not context.in_list and not any(map(str.isalpha, text))
        if not context.given.as_answers or is_between_grids:
            return
        self.has_gaps = True
        cause = f"{quoted(text)} is no grid" if text else "the line is empty"
        for number in range(line.number, self._lines.next_number):
            place = Place(self._lines.name, number)
            yield Gap(ParseError(f"{place}: {cause}"), place)

    def is_remark(self, line: Line) -> bool:
        """Consume a comment, a forum tag or the heading of a SadMan section. False for any other line."""
        text = line.text
        if section := re.fullmatch(_SECTION, text):
            name = section[1].lower()
            if self._context.in_list and not self._has_sections and name.strip("/") not in _TAGS:
                return False
            if role_of(name) in AREA_ROLES and name not in _PROGRESS_SECTIONS:
                self._context.title = name
                return True
            self._has_sections |= name == "puzzle"
            self._context.in_state = name == "state" and self._context.surroundings.held is not None
            if self._context.in_state:
                return True
            if name in _PROGRESS_SECTIONS or (self._has_sections and name != "puzzle"):
                starts = (later for later in self._lines if later.text.strip().lower() == "[puzzle]")
                next(starts, None)
            return True
        if is_comment(text) and self._lines.is_cut(line):
            raise self._lines.too_long()
        if is_comment(text):
            self._context.surroundings.add_remark(text)
        return is_comment(text) or re.fullmatch(_MARKUP, text) is not None

    def failure(self, line: Line) -> Failure | None:
        """The failure for a line that no reader claims. None for a ruling, or for a title above a grid."""
        context, text = self._context, line.text.strip(' \t,;"')
        if not text or is_ruling(text):
            context.ruling = text
            return None
        if context.given.format == "json":
            return context.failure(line, f"{quoted(text)} opens no list or object")
        if self._may_be_title(text):
            if re.fullmatch(_NUMBERS, text):
                context.surroundings.add_header(line.number, [*map(int, re.findall("[0-9]+", text))])
            context.surroundings.add_remark(text)
            context.title = text if any(map(str.isalpha, text)) else context.title
            self._first_title = self._first_title or line
            return None
        if re.fullmatch(r"[\d.]+", text):
            return context.failure(line, count_error(len(text), context.options.size or context.list_size))
        return context.failure(line, f"{quoted(text)} is not a puzzle")

    def _may_be_title(self, text: str) -> bool:
        bare = re.sub(r'[\s,;|"]', "", text)
        is_mostly_cells = len(bare) > 30 and cell_share(bare, 9) > 0.8
        if is_mostly_cells or re.match(_OWN_FAILURE, text) or self._context.given.format == "line":
            return False
        context = self._context
        is_first_answer = context.given.as_answers and not context.found
        return not context.in_list or is_first_answer or re.fullmatch(_CAPTION, text) is not None

    def no_puzzle(self) -> NoPuzzle:
        if not (first := self._first_title):
            return NoPuzzle.of(self._lines.name, "is empty" if self._lines.number == 1 else "holds no puzzle")
        return NoPuzzle(
            f"{self._lines.place(first)}: {quoted(first.text.strip())} is not a puzzle, and none follows"
        )

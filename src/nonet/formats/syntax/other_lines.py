"""The lines that hold no puzzle: comments, sections, titles and drawing, and mistakes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nonet.errors import ParseError
from nonet.formats.registry import GRID_HINTS
from nonet.formats.results import Gap, Place
from nonet.formats.source.lines import InputError, Line
from nonet.formats.syntax.beside import AREA_ROLES
from nonet.formats.syntax.cells import count_error
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.grids import HEADER
from nonet.formats.syntax.raw import Field, Items
from nonet.formats.syntax.rows import cell_share, is_comment, is_ruling
from nonet.layout import MAX_SIZE
from nonet.messages import quoted

_SECTION = r"\s*\[(/?[A-Za-z]{3,20})\]\s*"
_MARKUP = r"(?i)sep=.|```\w*|\[\[[a-z]{3,20}\]\]"  # Excel's delimiter, Markdown's fence, TOML's table.
_TAGS = ("puzzle", "code", "pre", "quote")
_SADMAN_SECTIONS = ("state", "pencilmarks", "colours", "colors")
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


class RemarkReader:
    """Claims a comment, a forum tag, or the heading of a SadMan section."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._has_sections = False

    def __call__(self, line: Line) -> Items | None:
        context, text = self._context, line.text
        if section := re.fullmatch(_SECTION, text):
            name = section[1].lower()
            if context.in_list and not self._has_sections and name.strip("/") not in _TAGS:
                return None
            return [*self._section(line, name), *gaps(context, line)]
        if not is_comment(text):
            return gaps(context, line) if re.fullmatch(_MARKUP, text) else None
        if context.lines.is_cut(line):
            raise context.lines.too_long()
        return gaps(context, line) if context.is_one_a_line and context.found else ()

    def _section(self, heading: Line, name: str) -> Items:
        context, lines = self._context, self._context.lines
        self._has_sections |= name == "puzzle"
        if name not in _SADMAN_SECTIONS and context.role_of(name) in AREA_ROLES:
            context.title = name
        elif name in _SADMAN_SECTIONS or (self._has_sections and name != "puzzle"):
            texts: list[str] = []
            for line in lines:
                if re.fullmatch(_SECTION, line.text):
                    lines.put_back([line])
                    break
                if name == "state" and len(texts) < MAX_SIZE:
                    texts.append(line.text)
            return [Field(heading.number, name, texts)] if texts else ()
        return ()


def gaps(context: Context, line: Line) -> Iterator[Gap]:
    """In a file of answers, a Gap for each skipped line, since it may be a missing answer."""
    text = line.text.strip()
    is_between_grids = context.found and not context.in_list and not any(map(str.isalpha, text))
    if context.given.as_answers and not is_between_grids:
        cause = f"{quoted(text)} is no grid" if text else "the line is empty"
        for number in range(line.number, context.lines.next_number):
            place = Place(context.lines.name, number)
            yield Gap(ParseError(f"{place}: {cause}"), place)


def unclaimed(context: Context, line: Line) -> Items:
    """What to make of a line that no format claims: a ruling, a title above a grid, or else a mistake."""
    text = line.text.strip(' \t,;"')
    if not text or is_ruling(text):
        context.ruling = text
    elif context.given.format not in (None, *GRID_HINTS):
        raise ParseError(f"{quoted(text)} opens no list or object")
    elif not _may_be_title(context, text):
        if re.fullmatch(r"[\d.]+", text):
            raise count_error(len(text), context.options.size or context.list_size)
        raise ParseError(f"{quoted(text)} is not a puzzle")
    else:
        context.title = text if any(map(str.isalpha, text)) else context.title
        context.first_title = context.first_title or line
        if re.fullmatch(_NUMBERS, text):
            yield Field(line.number, HEADER, [*map(int, re.findall("[0-9]+", text))])
    yield from gaps(context, line)


def no_puzzle(context: Context) -> NoPuzzle:
    lines, first = context.lines, context.first_title
    if not first:
        return NoPuzzle.of(lines.name, "is empty" if lines.number == 1 else "holds no puzzle")
    return NoPuzzle(f"{lines.place(first)}: {quoted(first.text.strip())} is not a puzzle, and none follows")


def _may_be_title(context: Context, text: str) -> bool:
    bare = re.sub(r'[\s,;|"]', "", text)
    is_mostly_cells = len(bare) > 30 and cell_share(bare, 9) > 0.8
    if is_mostly_cells or re.match(_OWN_FAILURE, text) or context.given.format == "line":
        return False
    is_first_answer = context.given.as_answers and not context.found
    return not context.in_list or is_first_answer or re.fullmatch(_CAPTION, text) is not None

"""The reader of data sets: a header that names the columns, then a puzzle in each row."""

from __future__ import annotations

import re
from functools import partial

from nonet.errors import ParseError
from nonet.formats.limits import MAX_RECORD
from nonet.formats.source.lines import Line
from nonet.formats.syntax.cells import is_rounded
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import Items, Piece, Raw, Template
from nonet.formats.syntax.rows import cell_share, holds_puzzle, is_comment, split_fields

_QUOTED = r'"(?:[^"]++|"")*+"'
_NUMBER = "[-0-9.]{0,20}+"


class TableReader:
    """Claims a header that names a column of puzzles or answers, and the lines that have its delimiter."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._names: list[str] = []
        self._grids: list[int] = []
        """The columns that are named like puzzles or answers."""
        self._answers: list[int] = []
        self._has_rows = False

    @property
    def _delimiter(self) -> str:
        return self._context.delimiter

    def __call__(self, line: Line) -> Items | None:
        if not (self._names and line.text.count('"') % 2) and self._take_header(line.text):
            return ()
        text, delimiter = line.with_prose, self._delimiter
        if not self._names or (is_comment(text) and not self._only_starts_like_a_comment(text)):
            return None
        if re.fullmatch(r"[-|: ]*--[-|: ]*", text):
            return ()
        if text.count('"') % 2:
            text = self._whole_row(line)
        elif delimiter not in text and len(self._names) > 1 and (self._has_rows or holds_puzzle(text)):
            return None
        values = split_fields(text, delimiter)
        # A title such as "Sudoku, easy" is no header: one needs an answer column or a puzzle under it.
        if not (self._has_rows or self._answers or any(is_grid(_at(values, at)) for at in self._grids)):
            return None
        if not any(map(str.strip, values)):
            return None if self._context.given.as_answers else ()
        if 1 < len(values) <= min(self._answers, default=0) and re.fullmatch(
            "[1-9]+", _at(values, self._grids[0])
        ):
            raise ParseError("fields are missing, so that the answer stands in the puzzle's column")
        self._has_rows = True
        fields = {name: _at(values, self._names.index(name)) for name in self._names}
        return [Raw(line.number, None, fields, partial(self._template, text), is_listed=True)]

    def _take_header(self, text: str) -> bool:
        context, delimiter = self._context, max(",;\t|", key=text.count)
        may_be_alone = context.given.as_answers and not context.found and not self._names
        if (delimiter not in text and not may_be_alone) or holds_puzzle(text) or is_comment(text):
            return False
        names = [field.strip(" \t'").lower() for field in split_fields(text, delimiter)]
        roles = [
            "solution" if name == context.given.answer_column else context.role_of(name) for name in names
        ]
        answers = [at for at, role in enumerate(roles) if role in ("solution", "prediction")]
        puzzles = [at for at, role in enumerate(roles) if role in ("puzzle", "cages")]
        is_words = all(re.fullmatch(r"[^:=\[\]{}()]*", names[at]) for at in puzzles + answers)
        if not (puzzles or answers) or not is_words or any(map(is_grid, names)):
            return False
        if len(names) == 1 and not answers:
            return False
        context.delimiter, self._names, self._has_rows = delimiter, names, False
        self._grids, self._answers = puzzles + answers, answers
        return True

    def _only_starts_like_a_comment(self, text: str) -> bool:
        """An id such as `#12`, or any other text, may stand before the puzzle."""
        runs_on = text.count('"') % 2 == 1 and f'{self._delimiter}"' in self._delimiter + text
        column = self._grids[0]
        return column > 0 and (runs_on or is_grid(_at(split_fields(text, self._delimiter), column)))

    def _whole_row(self, first: Line) -> str:
        """The line, and those that a quoted field runs on to. A stray quote swallows no other row."""
        lines, taken, length = self._context.lines, [first], 0
        for line in lines:
            taken.append(line)
            if (length := length + len(line.text) + 1) > MAX_RECORD:
                raise lines.too_large(first)
            if self._is_row(line.text):
                break
            if line.written.count('"') % 2:
                return "\n".join(part.written for part in taken)
        lines.put_back(taken[1:])
        return first.text

    def _is_row(self, text: str) -> bool:
        """Whether the line has a puzzle in its column, and closes no quote before that."""
        values, column = text.split(self._delimiter), self._grids[0]
        if any(value.endswith('"') and value.count('"') % 2 for value in values[:column]):
            return False
        return len(values) >= len(self._names) > 1 and holds_puzzle(_at(values, column).partition('"')[0])

    def _template(self, text: str) -> Template | None:
        bare = f'[^{re.escape(self._delimiter)}"\\r\\n]*+'
        values = re.findall(f"({_QUOTED}|{bare})(?:{re.escape(self._delimiter)}|$)", text)[: len(self._names)]
        if len(values) < len(self._names) or len(set(self._names)) < len(self._names) or "\n" in text:
            return None
        patterns = _NUMBER, bare, rf'(?:"(?:[^"\r\n]++|"")*+"|{bare})'
        pieces = [Piece("", [r"""(?![ \t"]*(?:[%#]|//))"""])]
        for name, value in zip(self._names, values, strict=True):
            pieces += [Piece(value, patterns, name, _unquoted), Piece(self._delimiter)]
        return Template([*pieces[:-1], Piece(text.removeprefix(self._delimiter.join(values)) + "\n")])


def is_grid(field: str) -> bool:
    """Whether a text is meant as a grid, even a damaged one."""
    cells = field.translate(dict.fromkeys(map(ord, " ,\"'\n")))
    return is_rounded(cells) or holds_puzzle(field) or (len(cells) > 15 and cell_share(cells, 9) > 0.9)


def _at(values: list[str], column: int) -> str:
    return values[column] if column < len(values) else ""


def _unquoted(value: str) -> str:
    return value[1:-1].replace('""', '"') if value.startswith('"') else value.lstrip(" ")

"""The reader of data sets: a header that names the columns, then a puzzle on each line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from nonet.errors import ParseError
from nonet.formats.cells import is_rounded
from nonet.formats.context import (
    ANSWER_NAMES,
    PUZZLE_NAMES,
    TITLE_NAMES,
    Context,
    Items,
    answer_names,
    with_answer,
)
from nonet.formats.extras.fields import with_fields
from nonet.formats.extras.names import role_of
from nonet.formats.files.lines import InputError, Line
from nonet.formats.grids.rows import cell_share, split_fields
from nonet.formats.limits import MAX_FIELD_LINES
from nonet.formats.listings.one_line import holds_puzzle
from nonet.formats.results import Record
from nonet.messages import quoted

_MOST_REMEMBERED = 100


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    puzzles: list[int]
    """The columns named like a puzzle. `puzzle` may be a mere number beside `grid`."""
    answers: list[int]
    titles: list[int]


class Columns(NamedTuple):
    """What the fast path has to know of a table."""

    delimiter: str
    grids: list[int]
    """The puzzle's column, and the answer's if there is one."""
    predictions: list[int]
    """Answers other than those that are judged."""
    settings: dict[int, set[str]]
    """Columns that may bear on the puzzle, with their values that have proved harmless."""


class TableReader:
    """Claims a header with a column named like a puzzle, and the lines under it that have its delimiter."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.header: _Header | None = None
        self._column: int | None = None
        self._harmless: dict[int, set[str]] = {}

    def __call__(self, line: Line) -> Items | None:
        if header := self._header_in(line):
            self.header, self._column, self._harmless = header, None, {}
            self._context.in_list |= bool(header.answers)
            if not header.puzzles:  # A file of nothing but answers.
                self.header, self._column = (
                    header._replace(puzzles=header.answers, answers=[]),
                    header.answers[0],
                )
            return iter(())
        runs_on = line.text.count('"') % 2
        if not (header := self.header) or not (
            runs_on or header.delimiter in line.text or len(header.names) == 1
        ):
            return None
        fields = split_fields(self._whole_record(line) if runs_on else line.text, header.delimiter)
        if self._column is None:
            self._column = next((at for at in header.puzzles if _is_grid(_field(fields, at))), None)
        # A title such as "Sudoku, easy" is no header: one needs an answer column or a puzzle under it.
        if self._column is None and not header.answers and not runs_on:
            return None
        if re.fullmatch(r"[-|: ]*--[-|: ]*", line.text):
            return iter(())
        if not any(map(str.strip, fields)):
            return None if self._context.given.as_answers else iter(())
        if (wanted := self._context.given.answer_column) and wanted not in header.names:
            place, names = self._context.lines.place(line), ", ".join(map(quoted, header.names[:20]))
            raise InputError(f"{place}: no column is called {quoted(wanted)}; there are {names}")
        self._context.in_list = True
        return iter([self._context.item(line, self._read, header, fields)])

    def expects(self, text: str) -> bool:
        """Whether a line that starts like a comment is a row whose first field is, say, `#12`."""
        header = self.header
        if not header or header.puzzles[0] == 0 or not re.match(r'"?#\w', text):
            return False
        return _is_grid(_field(split_fields(text, header.delimiter), header.puzzles[0]))

    def columns(self) -> Columns | None:
        if not (header := self.header) or self._column is None:
            return None
        grids = [self._column, *header.answers[:1]]
        predictions = [at for at, name in enumerate(header.names) if name in ANSWER_NAMES and at not in grids]
        return Columns(header.delimiter, grids, predictions, self._harmless)

    def _note_harmless(self, header: _Header, fields: list[str]) -> None:
        for at in self._other_columns():
            if (
                role_of(header.names[at])
                and len(seen := self._harmless.setdefault(at, set())) < _MOST_REMEMBERED
            ):
                seen.add(_field(fields, at))

    def _other_columns(self) -> list[int]:
        """The columns that are neither the puzzle, nor an answer, nor a title."""
        if not (header := self.header) or self._context.given.as_answers:
            return []
        known = (header.puzzles[0] if self._column is None else self._column, *header.answers, *header.titles)
        return [at for at, name in enumerate(header.names) if at not in known and name not in ANSWER_NAMES]

    def _read(self, header: _Header, fields: list[str]) -> Record:
        context = self._context
        puzzle = _field(fields, header.puzzles[0] if self._column is None else self._column)
        if not puzzle:
            raise ParseError(f"the {'answer' if context.given.as_answers else 'puzzle'} column is empty")
        record = context.listed(context.read_field(puzzle, context.options))
        if context.given.answer_column or (header.answers and len(header.names) > 2):
            record = record._replace(answer_name=header.names[(header.answers or header.puzzles)[0]])
        if header.answers and header.answers[0] >= len(fields) > 1 and 0 not in record.board.cells:
            raise ParseError("fields are missing, so that the answer stands in the puzzle's column")
        if others := [(header.names[at], fields[at]) for at in self._other_columns() if at < len(fields)]:
            plain, record = record, with_fields(record, others, context.options)
            if record == plain and record.board.size == 9:
                self._note_harmless(header, fields)
        if header.titles:
            record = record._replace(title=_field(fields, header.titles[0]) or None)
        if header.answers:
            return with_answer(
                record, lambda options: context.read_field(_field(fields, header.answers[0]), options)
            )
        return record

    def _whole_record(self, line: Line) -> str:
        """The line, and those that a quoted field runs on to. A stray quote swallows no other puzzle."""
        lines, taken = self._context.lines, []
        for more in islice(lines, MAX_FIELD_LINES):
            taken.append(more)
            if holds_puzzle(more.text.partition('"')[0]):
                break
            if more.text.count('"') % 2:
                return "\n".join(part.text for part in [line, *taken])
        lines.put_back(taken)
        return line.text

    def _header_in(self, line: Line) -> _Header | None:
        text, options = line.text, self._context.given
        delimiter = max(",;\t|", key=text.count)
        may_lack_puzzles = options.as_answers and not self._context.found and not self.header
        if (delimiter not in text and not may_lack_puzzles) or holds_puzzle(text):
            return None
        names = [field.strip(" \t'").lower() for field in split_fields(text, delimiter)]

        def columns(wanted: Sequence[str]) -> list[int]:
            return [names.index(name) for name in wanted if name in names]

        puzzles, answers = columns(PUZZLE_NAMES), columns(answer_names(options))
        is_header = (puzzles and len(names) > 1) or (may_lack_puzzles and answers)
        if not is_header or any(map(_is_grid, names)):
            return None
        return _Header(
            delimiter, names, [at for at in puzzles if at not in answers], answers, columns(TITLE_NAMES)
        )


def _field(fields: list[str], column: int) -> str:
    return fields[column] if column < len(fields) and fields[column].strip() else ""


def _is_grid(field: str) -> bool:
    cells = field.translate(dict.fromkeys(map(ord, " ,\"'\n")))
    return is_rounded(cells) or holds_puzzle(field) or (len(cells) > 15 and cell_share(cells, 9) > 0.9)

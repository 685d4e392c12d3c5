"""The puzzles in a table of arrays. Row k counts as line k."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nonet.errors import ParseError
from nonet.formats.arrays.fields import harmless_rows, python_value
from nonet.formats.arrays.table import Rows, Table, open_table
from nonet.formats.cells import Options
from nonet.formats.context import ANSWER_NAMES, PUZZLE_NAMES, with_answer
from nonet.formats.extras.boxes import with_box_advice
from nonet.formats.extras.fields import with_fields
from nonet.formats.extras.names import role_of
from nonet.formats.files.lines import InputError
from nonet.formats.results import Block, Entry, Failure, Place, Record, one_at_a_time
from nonet.formats.stream import read_text
from nonet.formats.structured.objects import read_object
from nonet.messages import quoted

# With the names of machine learning, and those that np.savez gives to arrays that have none.
_PUZZLE_NAMES = (*PUZZLE_NAMES, "questions", "inputs", "x", "arr_0")
_ANSWER_NAMES = (*ANSWER_NAMES, "outputs", "targets", "labels", "label", "y", "arr_1")
_DIGITS = bytes(
    0 if char == "." else int(char) if char in "0123456789" else 255 for char in map(chr, range(256))
)


class _Columns(NamedTuple):
    puzzle: str
    answer: str | None
    answer_name: str | None
    """The answers' column, where it was asked for or there were others to choose from."""


class _Part(NamedTuple):
    """Some rows of a table."""

    puzzles: Rows
    answers: Rows | None
    fields: dict[str, Rows]
    constants: dict[str, Any]
    """Fields that hold for every row."""

    def record(self, row: int, options: Options) -> Record:
        own = {name: column[row] for name, column in self.fields.items()}
        fields = [(name, python_value(value)) for name, value in (self.constants | own).items()]
        record = with_fields(_read_value(self.puzzles[row], options), fields, options)
        return (
            record if self.answers is None else with_answer(record, partial(_read_value, self.answers[row]))
        )


def read_arrays(
    file: Any, head: bytes, chunks: Iterator[bytes], name: str, options: Options, *, blocks: bool
) -> Iterator[Entry]:
    """`formats.records` for a file that `array_kind` knows."""
    with open_table(file, head, chunks, name) as table:
        yield from read_table(table, name, options, blocks=blocks)


def read_table(table: Table, name: str, options: Options, *, blocks: bool) -> Iterator[Entry]:
    puzzle, answer, answer_name = _choose_columns(table, name, options)
    grids = [puzzle] if answer is None else [puzzle, answer]
    others, constants = table.beside(puzzle, [] if options.as_answers else _other_columns(table, grids))
    options = Options(options.box, alphabet=options.alphabet, layout=options.layout)
    done = 0
    for columns in table.parts(grids, others):
        fields = dict(zip(others, columns[len(grids) :], strict=True))
        part = _Part(columns[0], None if answer is None else columns[1], fields, constants)
        entries = _entries(part, Place(name, done + 1), options)
        named = (
            one if isinstance(one, Failure) else one._replace(answer_name=answer_name) for one in entries
        )
        yield from named if blocks else one_at_a_time(named)
        done += len(part.puzzles)
    if not done:
        raise InputError.of(name, "holds no puzzle")


def _choose_columns(table: Table, name: str, options: Options) -> _Columns:
    by_name = {column.strip().lower(): column for column in table.names}
    grids = [*filter(table.may_hold_grids, table.names)]
    listed = ", ".join(map(quoted, table.names[:20]))

    def best(wanted: Sequence[str | None], but: str | None = None) -> str | None:
        found = [by_name[each] for each in wanted if each in by_name and by_name[each] != but]
        return next((column for column in found if column in grids or not grids), None)

    answer = best(_ANSWER_NAMES)
    if options.answer_column and (answer := by_name.get(options.answer_column)) is None:
        raise InputError.of(name, f"has no column called {quoted(options.answer_column)}; there are {listed}")
    puzzle = best(_PUZZLE_NAMES, but=answer)
    has_choice = options.answer_column or len(grids) > 2
    answer_name = answer.lower() if answer and has_choice else None
    if options.as_answers and answer is not None:
        return _Columns(answer, None, answer_name)
    if puzzle is None and len(others := [column for column in grids or table.names if column != answer]) == 1:
        [puzzle] = others
    elif puzzle is None and answer is not None and not others:
        return _Columns(answer, None, None)  # Solved grids alone.
    elif puzzle is None:
        raise InputError.of(name, f"has no column named like a puzzle, such as 'puzzle'; there are {listed}")
    return _Columns(puzzle, answer, answer_name)


def _other_columns(table: Table, grids: list[str]) -> list[str]:
    """The columns that may bear on the puzzle: not other answers, nor plain numbers such as ratings."""
    return [
        name
        for name in table.names
        if name not in grids
        and name.lower() not in _ANSWER_NAMES
        and (role_of(name) or table.may_hold_grids(name))
    ]


def _entries(part: _Part, first: Place, options: Options) -> Iterator[Entry]:
    """Runs of classic rows as Blocks, and each other row by itself."""
    count = len(part.puzzles)
    cells, is_plain = _classic_cells(part.puzzles)
    answer_cells = None
    if part.answers is not None:
        answer_cells, answer_is_plain = _classic_cells(part.answers)
        is_plain &= answer_is_plain
    is_plain &= options.box in (None, (3, 3)) and not options.alphabet and not options.layout
    is_plain &= harmless_rows(part.fields, count)
    is_plain &= harmless_rows({name: [value] for name, value in part.constants.items()}, 1)
    start = 0
    for stop in (*np.flatnonzero(~is_plain).tolist(), count):
        if start < stop:
            answered = None if answer_cells is None else answer_cells[start:stop].tobytes()
            yield Block(cells[start:stop].tobytes(), first._replace(line=first.line + start), answered)
        if stop < count:
            place = first._replace(line=first.line + stop)
            try:
                entry: Entry = with_box_advice(part.record(stop, options), options)._replace(place=place)
            except ParseError as error:
                entry = Failure.at(place, error)
            yield entry
        start = stop + 1


def _classic_cells(rows: Rows) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """81 cells for each row, and whether the row is no more and no less than those."""
    if isinstance(rows, list):
        texts = (row.decode("latin-1") if type(row) is bytes else row for row in rows)
        joined = "".join(text if type(text) is str and len(text) == 81 else "?" * 81 for text in texts)
        numbers = np.frombuffer(joined.encode("ascii", "replace").translate(_DIGITS), np.uint8)
    elif rows.size == 81 * len(rows):
        numbers = rows if rows.dtype.kind == "u" else np.where((rows == -1) | np.isnan(rows), 0, rows)
    else:
        numbers = np.full(81 * len(rows), 255, np.uint8)
    numbers = numbers.reshape(-1, 81)
    with np.errstate(invalid="ignore"):
        cells = numbers.astype(np.uint8)
    return cells, np.all((cells == numbers) & (cells <= 9), axis=1)


def _read_value(value: Any, options: Options) -> Record:
    if value is None or (isinstance(value, str | bytes) and not value.strip()):
        raise ParseError("the field is empty")
    if not isinstance(value, str | bytes):
        return read_object(value.squeeze() if isinstance(value, np.ndarray) else value, options)
    try:
        return read_text(value if isinstance(value, str) else value.decode(errors="replace"), options)
    except ParseError as error:  # The caller names the row.
        raise ParseError(str(error).removeprefix("line 1: ")) from None

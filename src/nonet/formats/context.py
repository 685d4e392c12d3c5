"""What the readers of one input share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from nonet.errors import ParseError
from nonet.formats.cells import Options
from nonet.formats.extras.surroundings import Surroundings
from nonet.formats.files.lines import InputError, Line, Lines
from nonet.formats.results import Failure, Record
from nonet.layout_specs import LAYOUT_NOTE

_NOTE = r"""(?<![^\s,;#"])(?:box=([0-9]{1,3})x([0-9]{1,3})|alphabet=([\w-]+))(?![^\s,;"])"""

PUZZLE_NAMES = (
    "puzzle",
    "puzzles",
    "quiz",
    "quizzes",
    "question",
    "sudoku",
    "problem",
    "board",
    "grid",
    "input",
    "initial_board",
    "initial_grid",
)
ANSWER_NAMES = (
    *("answer", "answers", "solution", "solutions", "solved", "output", "target"),
    *("prediction", "predictions", "predicted"),
)
TITLE_NAMES = ("title", "name", "id")
"""What data sets call a column or a key, best first."""

Items = Iterator[Record | Failure]


class Reader(Protocol):
    def __call__(self, line: Line, /) -> Items | None:
        """What starts on this line, or None, with nothing more taken, if it is not this reader's."""


class Context:
    """The lines, the caller's options, and what has been read so far."""

    def __init__(self, lines: Lines, options: Options, read_field: Callable[[str, Options], Record]) -> None:
        self.lines = lines
        self.given = options
        self.read_field = read_field
        """Reads the one puzzle in a table's field or a JSON string."""
        self.notes = Options()
        self.title: str | None = None
        self.ruling = ""
        """The last line that was only drawing."""
        self.found = False
        self.in_list = False
        """Whether the last puzzle took one line. The next line is then expected to be one too."""
        self.is_one_a_line = False
        """Whether these are answers with one line each, so that no reader may take in the next line."""
        self.list_size: int | None = None
        self.surroundings = Surroundings(options)
        self.in_state = False
        """Whether the next grid is a player's progress on the last puzzle."""

    def add_field(self, line: Line, name: str, value: Any) -> None:
        """Note what stands beside a grid, from this line up to the last one taken."""
        self.surroundings.add(self.lines.place(line), self.lines.next_number - 1, name, value)

    @property
    def options(self) -> Options:
        """The options for the next puzzle."""
        return self.given.noting(self.notes)

    def take_notes(self, text: str) -> str:
        """Apply `box=2x6` and `alphabet=0-F` to the next puzzle, and return the rest of the text."""
        if "layout=" in text and (spec := re.search(LAYOUT_NOTE, text)):
            self.notes, text = self.notes._replace(layout=spec[1]), text.replace(spec[0], "").rstrip(" ")
        if "box=" not in text and "alphabet=" not in text:
            return text
        for rows, columns, alphabet in re.findall(_NOTE, text):
            note = Options(alphabet=alphabet) if alphabet else Options(box=(int(rows), int(columns)))
            self.notes = note.noting(self.notes)
        return re.sub(_NOTE, "", text).rstrip(" ")

    def item(self, line: Line, read: Callable[..., Record], *arguments: Any) -> Record | Failure:
        """Read one puzzle, and clear the title and the notes that stood above it."""
        place = self.lines.place(line)
        try:
            record = read(*arguments)
            return record._replace(place=place, title=record.title or self.title)
        except InputError:
            raise
        except ParseError as error:
            return Failure.at(place, error)
        finally:
            self.notes, self.title, self.found = Options(), None, True

    def listed(self, record: Record) -> Record:
        """Note a one-line puzzle's side. One smaller than the last gets a warning: it may be cut short."""
        size, usual = record.board.size, self.list_size
        self.list_size = size
        if not usual or size >= usual or self.options.size:
            return record
        return record.warning(
            f"read as {size}x{size} after a {usual}x{usual}, but it may be a line cut short"
        )

    def failure(self, line: Line, cause: object) -> Failure:
        self.notes, self.title, self.found = Options(), None, True
        return Failure.at(self.lines.place(line), cause)


def with_answer(record: Record, read: Callable[[Options], Record]) -> Record:
    """The record with its stored answer. An unreadable answer leaves the puzzle usable."""
    grid = record.board.layout.grid
    options = (
        Options(grid.box, None, record.alphabet)
        if grid.is_square
        else Options(None, None, record.alphabet, layout=grid)
    )
    try:
        return record._replace(answer=read(options).board)
    except ParseError as error:
        return record._replace(answer_error=ParseError(f"the answer cannot be read: {error}"))


def answer_names(options: Options) -> tuple[str, ...]:
    return (options.answer_column,) if options.answer_column else ANSWER_NAMES

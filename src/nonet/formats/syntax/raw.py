"""What a syntax finds: the text of a puzzle's cells and its named fields, before either is understood."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from nonet.formats.results import Failure, Record
from nonet.layout import Box, Layout

Role = Literal[
    "puzzle", "part", "collection", "solution", "prediction", "title", "note", "tags", "nested",
    "givens", "editable", "progress", "layout", "box", "box rows", "box columns",
    "regions", "extra regions", "cages", "totals", "variant", "switch", "rules", "clues",
]  # fmt: skip
"""What the value under a key is. `fields.keys` has the table."""

PUZZLE, ANSWER, TITLE = "puzzle", "answer", "title"
"""The keys for what has none in its file."""


class Cells(NamedTuple):
    """The cells of a puzzle in reading order, and what their syntax shows of it."""

    texts: Sequence[str]
    layout: Layout | None = None
    """None for an ordinary square."""
    box: Box | None = None
    """As drawn."""
    separated: bool = False
    """Whether something stood between the cells, so that above 9x9 a cell is a number."""
    bare_candidates: bool | None = None
    """Whether `12` on a 9x9 means a 1 or a 2. None for a syntax that never has those."""
    digits: Sequence[int] | None = None
    """In place of `texts`, if those would all be plain digits."""
    doubt: str = ""
    """Another cause to name first, should these cells make no puzzle."""


class Piece(NamedTuple):
    """Part of the text of a puzzle, as a model for the puzzles that follow it."""

    text: str
    patterns: Sequence[str] = ()
    """What may stand in its place, each wider than the last. With none, only the same text may."""
    key: str | None = None
    """The field that it is the value of."""
    decode: Callable[[str], Any] = str


class Template(NamedTuple):
    pieces: Sequence[Piece]
    """All the text from the end of one puzzle to the end of the next."""
    lines_above: int = 0
    """The titles, rulings and empty lines among them."""


class Raw(NamedTuple):
    """One puzzle, or under its fields a collection of them."""

    line: int
    cells: Cells | None = None
    """None if the grid is among the fields."""
    fields: Mapping[str, Any] = {}
    template: Callable[[], Template | None] | None = None
    """For the fast path."""
    is_listed: bool = False
    """Whether it is a line of a list or a table, where one that is cut short may pass for a puzzle."""
    sequel: Role | None = None
    """What the program that drew this grid draws next: its `progress` or its `solution`."""


class Field(NamedTuple):
    """A named value that stands on lines of its own, above or below its puzzle."""

    line: int
    name: str
    value: Any


Item = Raw | Field | Record | Failure
Items = Iterable[Item]

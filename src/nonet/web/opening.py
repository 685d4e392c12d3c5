"""Jobs that give the page a puzzle: from a text or a file, newly made, or empty."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from typing import Any

import nonet
from nonet.api.reading import is_picture
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError
from nonet.formats import Failure, Record
from nonet.formats.options import Options, shape_options
from nonet.formats.reading import file_entries, reading_options
from nonet.formats.results import one_at_a_time
from nonet.generation.kinds import KINDS, names_in
from nonet.layout import Box, Layout
from nonet.layout_specs import NAMED, layout_from
from nonet.web.jobs import in_page_terms
from nonet.web.questions import MAX_SIDE, Event, Question, indices_of, puzzle_of

MAX_PUZZLES = 200
_OPTIONS = ("box", "alphabet", "layout", "encoding")


def read(question: Question) -> Iterator[Event]:
    """The puzzles in a `text`, or in a `file` in base 64."""
    name = question.get("name", str, "")
    box, alphabet, layout, encoding = (question.get(key, str, "").strip() or None for key in _OPTIONS)
    if question.has("file"):
        try:
            content = b64decode(question.get("file", str), validate=True)
        except ValueError:
            raise ParseError("the file did not arrive in base 64") from None
    else:
        content, encoding = question.get("text", str).encode(errors="replace"), "utf-8"
    options = reading_options(_box(box) if box else None, None, alphabet, layout)._replace(exporting=True)
    if is_picture(content):
        yield from in_picture(content, name, options, question.deadline)
    else:
        yield from opened(file_entries(BytesIO(content), name, encoding, options, titles=True))


def in_picture(
    picture: bytes, name: str, options: Options, deadline: Deadline, *, applied_only: bool = False
) -> Iterator[Event]:
    """An event for each of the first grids. One that is in doubt is shown too, for the user to mend."""
    from nonet.api.previews import previewed

    try:
        shown = [*islice(previewed(picture, deadline), MAX_PUZZLES)]
    except ParseError as error:
        raise ParseError(f"{name}: {error}" if name else str(error)) from None
    for number, (reading, preview) in enumerate(shown, 1):
        record = Record(reading.board, alphabet=reading.alphabet, progress=reading.progress)
        record = record.with_board(
            Board.parse(record.board, box=options.box, layout=options.layout, applied_only=applied_only)
        )
        beside = {
            "picture": f"data:image/jpeg;base64,{b64encode(preview).decode()}",
            "doubtful": indices_of(
                sorted({*reading.doubtful, *reading.corrected, *reading.unread}), record.board
            ),
        }
        place = f"page {reading.page}, grid {number}"
        yield _found(record, place=place, reading=beside, needs_mending=bool(reading.doubtful))


def opened(entries: Iterable[Any]) -> Iterator[Event]:
    """An event for each of the first puzzles. One that cannot be read is a warning, unless none can be."""
    listed = [*islice(one_at_a_time(entries), MAX_PUZZLES + 1)]
    failures = [entry.error for entry in listed if isinstance(entry, Failure)]
    if len(failures) == len(listed):
        raise failures[0] if failures else ParseError("no puzzle found")
    if failures:
        yield {"warning": f"{len(failures)} could not be read. The first: {in_page_terms(failures[0])}"}
    if len(listed) > MAX_PUZZLES:
        yield {"warning": f"only the first {MAX_PUZZLES} puzzles are listed"}
    yield from (_found(entry) for entry in listed[:MAX_PUZZLES] if isinstance(entry, Record))


def generate(question: Question) -> Iterator[Event]:
    kind, grade, size = question.get("kind", str), question.get("grade", str), question.get("size", int)
    if not 4 <= size <= MAX_SIDE:
        raise ParseError(f"the size must be from 4 to {MAX_SIDE}, not {size}")
    names = names_in(kind)
    size = size if NAMED.keys().isdisjoint(names) else 9  # A layout has its own.
    board = nonet.generate(size, kind=kind, grade=grade, timeout=question.deadline)
    yield _found(Record(board, title=f"{grade.capitalize()} {' + '.join(names) or 'Sudoku'}"))


def blank(question: Question) -> Iterator[Event]:
    """An empty grid, by a spec such as `9x9` or `samurai`."""
    stated = shape_options(None, question.get("layout", str), None)
    layout = layout_from(str(stated.layout)) if stated.layout else Layout.square(stated.size or 9, stated.box)
    yield _found(Record(Board(bytes(len(layout.positions)), layout=layout)))


def choices(_: Question) -> Iterator[Event]:
    from nonet.techniques.rating import GRADES

    yield {"kinds": KINDS, "grades": [*GRADES], "layouts": [*NAMED]}


def _found(record: Record, **more: object) -> Event:
    played = record.progress
    own_marks = record.board.candidates or [None] * len(record.board.cells)
    marks = zip(played.candidates, own_marks, strict=True) if played and played.candidates else ()
    return {
        "found": {
            "puzzle": puzzle_of(record),
            "place": str(record.place),
            "entries": played.cells if played else [],
            "marks": [sorted(noted or ()) if noted != own else [] for noted, own in marks],
            "warnings": [*map(in_page_terms, record.warnings)],
            **more,
        }
    }


def _box(text: str) -> Box:
    try:
        rows, columns = map(int, text.lower().split("x"))
    except ValueError:
        raise ParseError("a box is its rows and columns, as in 2x3") from None
    return rows, columns

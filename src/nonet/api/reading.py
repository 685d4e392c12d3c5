"""Puzzles from a file, be it text or a picture."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import IO, TYPE_CHECKING, cast

from nonet.board import Board
from nonet.deadline import Deadline, Timeout
from nonet.errors import ParseError
from nonet.formats import Failure, Place, Record, parse, write
from nonet.formats.options import LayoutLike, Options
from nonet.formats.reading import Entries, Source, applied, boards_of, file_entries, reading_options
from nonet.formats.source.chunks import chunks_of, peek
from nonet.formats.source.lines import InputError
from nonet.layout import Box, Position, cell_name
from nonet.literals import ReadFormat
from nonet.messages import printable

if TYPE_CHECKING:
    from nonet.vision.results import Reading

MAX_PICTURE_BYTES = 2**28
_PICTURE = (
    rb"(?s)\xff\xd8\xff|\x89PNG|%PDF-|RIFF....WEBP|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*"
    rb"|\0...ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avif)"
)
_CELLS_NAMED = 20


def read(
    path_or_file: Source,
    *,
    box: Box | None = None,
    format: ReadFormat | None = None,
    alphabet: str | None = None,
    layout: LayoutLike = None,
    encoding: str | None = None,
    applied_only: bool = False,
) -> Iterator[Board]:
    """The Boards in a file or a picture, lazily. The first puzzle that cannot be read raises ParseError."""
    options = reading_options(box, format, alphabet, layout)
    entries = cast(Entries, file_entries(path_or_file, None, encoding, options, picture_entries, blocks=True))
    return boards_of(map(applied, entries) if applied_only else entries)


def read_picture(
    file: str | os.PathLike[str] | bytes | IO[bytes], *, correct: bool = True, timeout: Timeout = None
) -> list[Reading]:
    """Each grid in a photo, a screenshot or a PDF, by pages and then by rows. It needs the extra `picture`.

    `file` is a path, the bytes, or a file opened as binary.
    Raises UnclearPicture if a grid is in doubt, and ParseError if there is none or the file is damaged.
    Without `correct` the solver is not asked, and each cell is judged by its looks alone.
    """
    from nonet.vision.results import UnclearPicture

    deadline = Deadline(timeout)
    with open(file, "rb") if isinstance(file, str | os.PathLike) else _left_open(file) as opened:
        name = own_name if isinstance(own_name := getattr(opened, "name", ""), str) else ""
        head, chunks = peek(chunks_of(opened, name), 12)
        if not is_picture(head):
            raise InputError.of(name, "is no JPEG, PNG, WebP, HEIC, AVIF, GIF, BMP, TIFF or PDF")
        readings = [*_readings(chunks, name, correct, deadline)]
    for number, reading in enumerate(readings, 1):
        if reading.doubtful:
            raise UnclearPicture(f"{_GridPlace(name, number)}: {_refusal(reading)}", readings)
    return readings


def is_picture(head: bytes) -> bool:
    """Whether a file that starts with these 12 bytes or more is a picture or a PDF."""
    return re.match(_PICTURE, head) is not None


def picture_entries(head: bytes, chunks: Iterator[bytes], name: str, options: Options) -> Entries | None:
    """For `file_entries`: the puzzles in a file that starts with `head`, or None if it is no picture."""
    if not is_picture(head):
        return None
    readings = enumerate(_readings(chunks, name, True, Deadline()), 1)
    return (_entry(reading, _GridPlace(name, number), options) for number, reading in readings)


class _GridPlace(Place):
    """A picture has no lines, so its grids are counted."""

    def __str__(self) -> str:
        return f"{printable(self.file)}, grid {self.line}" if self.file else f"grid {self.line}"


def _left_open(file: bytes | IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    if isinstance(file, bytes | bytearray | memoryview):
        return io.BytesIO(file)
    if not hasattr(file, "read") or isinstance(file.read(0), str):
        raise TypeError(f"expected a path, bytes or a file opened as binary, found {type(file).__name__}")
    return nullcontext(file)


def _readings(chunks: Iterable[bytes], name: str, corrects: bool, deadline: Deadline) -> Iterator[Reading]:
    try:
        from nonet.vision.pages import pages_of
        from nonet.vision.reading import readings_on
    except ImportError:
        advice = 'in the clone of nonet, pip install ".[picture]"'
        raise InputError.of(name, f"is a picture or a PDF, which needs an extra: {advice}") from None
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > MAX_PICTURE_BYTES:
            raise InputError.of(name, f"is over the limit of {MAX_PICTURE_BYTES >> 20} MiB for a picture")
    is_empty = True
    try:
        for page, pixels in enumerate(pages_of(bytes(data)), 1):
            deadline.check()
            for reading in readings_on(pixels, page, corrects, deadline):
                is_empty = False
                yield reading
    except ParseError as error:
        raise InputError.of(name, str(error)) from None
    if is_empty:
        raise InputError.of(name, "shows no whole Sudoku grid, from 4x4 to 16x16")


def _entry(reading: Reading, place: Place, options: Options) -> Record | Failure:
    from nonet.vision.results import UnclearPicture

    if reading.doubtful:
        return Failure(UnclearPicture(f"{place}: {_refusal(reading)}", [reading]), place)
    record = Record(reading.board, place, alphabet=reading.alphabet, progress=reading.progress)
    if reading.corrected:
        record = record.warning(f"unclear, and so read by the rules: {_named(reading.corrected)}")
    if reading.unread:
        record = record.warning(f"entries that cannot be made out are left out: {_named(reading.unread)}")
    try:
        record = record.with_board(parse(record.board, box=options.box, layout=options.layout))
    except ParseError as error:
        return Failure.at(place, error)
    return record._replace(board=record.progress or record.board) if options.as_answers else record


def _refusal(reading: Reading) -> str:
    board = reading.board
    text = write(board, "json" if board.rules or board.unapplied else "line", alphabet=reading.alphabet)
    page = f" on page {reading.page}" * (reading.page > 1)
    advice = "mend the grid as read, and pass that"
    what = "the boxes" if len(reading.doubtful) == len(board.cells) else _named(reading.doubtful)
    return f"cannot be sure of {what}{page}; {advice}: {text}"


def _named(cells: Sequence[Position]) -> str:
    more = len(cells) - _CELLS_NAMED
    return ", ".join(map(cell_name, cells[:_CELLS_NAMED])) + f" and {more} more" * (more > 0)

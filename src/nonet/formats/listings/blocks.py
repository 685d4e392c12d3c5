"""The fast path: many 9x9 puzzles at once, with little or no Python work for each.

Plain lines go to the kernel. In any other file, a puzzle that the ordinary readers have just read
serves as the pattern for those after it, so the rules for what is a puzzle stay in one place.
"""

from __future__ import annotations

import re
import struct
from operator import itemgetter
from typing import TYPE_CHECKING

from nonet.formats.alphabets import BLANK_CHARACTERS
from nonet.formats.cells import Options
from nonet.formats.extras.mentions import before_mention
from nonet.formats.files.lines import CHUNK, Lines
from nonet.formats.listings.tables import Columns
from nonet.formats.results import Block, Place, Record
from nonet.native.packed import is_classic, scan_lines

if TYPE_CHECKING:
    from nonet.formats.grids.runs import GridRun
    from nonet.formats.listings.json_lines import JsonRun

_STRAY = 255
_DIGITS = bytes(
    0 if char in f"{BLANK_CHARACTERS}x" else int(char) if char in "123456789" else _STRAY
    for char in map(chr, range(256))
)
_GRID = r"([0-9.*_xX?-]{81})"
# Too short to be another grid, and without what could be a note or a rounded puzzle.
_LABEL = r"[\w.-]{1,40}+"
_TAIL = r"""[ \t,;:|][^\r\n"=+]{0,40}+(?:(?<![xt])=[^\r\n"=]{0,40}+)?|[ \t]*#[^\r\n=]*+"""
_ANY_GRID = "((?s:.){81})"
_OR_THE_REST = r"\r?\n|((?s:.)+)"

_LONGEST_LINE = 400
_FIRST_STRIDE, _LONGEST_STRIDE = 2**12, 2**16


class BlockReader:
    def __init__(self, lines: Lines, options: Options, *, titles: bool) -> None:
        self._options = options
        self._json: JsonRun | None = None
        self._run: JsonRun | GridRun | None = None
        self._stride = _FIRST_STRIDE
        self._titles = titles
        self._lines = lines
        self._pattern: re.Pattern[bytes] | None = None
        self._order: tuple[int, ...] = (0,)
        """Which grids of a line are the puzzle and the answer."""
        self._delimiter = b""
        """The delimiter of bare `puzzle,solution` lines."""
        self._answer_name: str | None = None
        self._misses = 0
        self.forget()

    def take(self) -> Block | None:
        """The run of lines that comes next, if there is one."""
        lines = self._lines
        if (lines.returned and not (self._run and lines.rewind())) or not lines.has_line():
            return None
        place = Place(lines.name, lines.number)
        cells, end = scan_lines(lines.buffer, lines.offset)
        if cells:
            lines.advance(len(cells) // 81, end)
            return Block(cells, place, answer_name=None if self._order[1:] else self._answer_name)
        if self._run:
            return self._take_run(self._run)
        if not self._pattern:
            return None
        parts, stride = [], _FIRST_STRIDE
        # Growing strides keep a short run cheap.
        while columns := self._scan_pairs(stride) or self._match(self._pattern, stride):
            parts.append(columns)
            stride = min(stride * 4, _LONGEST_STRIDE)
        if not parts:
            return None
        self._misses = 0
        cells, *answers = (b"".join(part[column] for part in parts) for column in self._order)
        return Block(cells, place, answers[0] if answers else None, answer_name=self._answer_name)

    def forget(self) -> None:
        """Expect plain lines only."""
        self._pattern = self._run = None
        self._order, self._delimiter = (0,), b""

    def learn(self, text: str, record: Record, columns: Columns | None = None) -> None:
        """Expect more lines laid out like this one, which was read as this record."""
        if not self._is_plain(record):
            return
        self.forget()
        self._answer_name = record.answer_name
        if not self._is_worth_trying() or len(text) > _LONGEST_LINE or not text.isascii() or "box=" in text:
            return
        wanted = [board.cells for board in (record.board, record.answer) if board]
        if columns and (columns.settings or columns.predictions):
            self._learn_columns(text, columns, wanted)
            return
        if text.count('"') % 2:  # A quoted field runs on to the next line.
            return
        pieces = re.split(_GRID, text)
        grids = [tuple(grid.encode().translate(_DIGITS)) for grid in pieces[1::2]]
        if len(set(wanted)) == len(wanted) and sorted(grids) == sorted(wanted):
            self._pattern = _pattern(pieces[::2], bare=self._titles)
            self._order = tuple(map(grids.index, wanted))
            self._delimiter = pieces[2].encode() if len(grids) == 2 and len(text) == 163 else b""

    def learn_json(self, text: str, record: Record) -> None:
        from nonet.formats.listings.json_lines import JsonRun

        if self._is_plain(record):
            self.forget()
            self._run = self._json = self._json or JsonRun(self._lines, self._options, titles=self._titles)
            self._json.learn(text, record, self._is_worth_trying)

    def learn_grid(self, start: int, record: Record, *, stops_at_solved: bool) -> None:
        """Expect more grids like the one that has just ended. The one before it ended above `start`."""
        from nonet.formats.grids.runs import run_like

        self.forget()
        if self._is_plain(record) and self._is_worth_trying():
            self._run = run_like(self._lines, start, record, stops_at_solved=stops_at_solved)

    def _is_plain(self, record: Record) -> bool:
        """Whether a Block can hold all that is wanted of this record."""
        is_more = record.answer_error or record.warnings or record.progress or (self._titles and record.title)
        return is_classic(record.board) and not is_more

    def _is_worth_trying(self) -> bool:
        """A pattern is slow to compile, so each miss in a row doubles the wait for the next try."""
        self._misses += 1
        return self._misses.bit_count() == 1

    def _take_run(self, run: JsonRun | GridRun) -> Block | None:
        block = run.take(self._stride)
        self._stride = min(self._stride * 4, CHUNK) if block else _FIRST_STRIDE
        self._misses = 0 if block else self._misses
        return block

    def _learn_columns(self, text: str, columns: Columns, wanted: list[tuple[int, ...]]) -> None:
        """A pattern field by field, in which a setting can only take values that have been found harmless."""
        fields = text.split(columns.delimiter)
        if '"' in text or max(*columns.grids, *columns.settings, *columns.predictions) >= len(fields):
            return
        if [tuple(fields[at].encode().translate(_DIGITS)) for at in columns.grids] != wanted:
            return
        shapes = [_shape(field) for field in fields]
        for at in columns.predictions:
            shapes[at] = "[0-9.]{0,90}+"
        for at in columns.settings:
            shapes[at] = f"(?:{'|'.join(map(re.escape, columns.settings[at]))})"
        for at in columns.grids:
            shapes[at] = _ANY_GRID
        self._pattern = re.compile((re.escape(columns.delimiter).join(shapes) + _OR_THE_REST).encode())
        self._order = tuple(map(sorted(columns.grids).index, columns.grids))

    def _scan_pairs(self, stride: int) -> list[bytes] | None:
        """`_match` for bare `puzzle,solution` lines, which the kernel takes as two plain lines each."""
        lines = self._lines
        if not self._delimiter:
            return None
        text = lines.buffer[lines.offset : lines.offset + stride]
        cells, _ = scan_lines(text.replace(self._delimiter, b"\n"), 0)
        ending = b"\r\n" if text[163:164] == b"\r" else b"\n"
        count, width = len(cells) // 162, 163 + len(ending)
        for at, mark in zip((81, 163, 164), self._delimiter + ending, strict=False):
            marks = text[at::width]
            count = min(count, len(marks) - len(marks.lstrip(bytes([mark]))))
        if not count:
            return None
        lines.advance(count, lines.offset + count * width)
        pairs = list(struct.iter_unpack("81s81s", cells[: count * 162]))
        return [b"".join(map(itemgetter(column), pairs)) for column in (0, 1)]

    def _match(self, pattern: re.Pattern[bytes], stride: int) -> list[bytes] | None:
        """Take the matching lines within `stride` bytes. The cells of each of their grid columns."""
        lines = self._lines
        end = lines.buffer.rfind(b"\n", lines.offset, lines.offset + stride) + 1
        end = before_mention(lines.buffer, lines.offset, end)
        found = pattern.findall(lines.buffer, lines.offset, end)
        if found and found[-1][-1]:
            end -= len(found.pop()[-1])
        columns = [
            b"".join(map(itemgetter(at), found)).translate(_DIGITS) for at in range(pattern.groups - 1)
        ]
        if strays := [column.index(_STRAY) for column in columns if _STRAY in column]:
            count = min(strays) // 81
            end -= len(lines.buffer[lines.offset : end].split(b"\n", count)[-1])
            columns = [column[: count * 81] for column in columns]
        if not columns[0]:
            return None
        lines.advance(len(columns[0]) // 81, end)
        return columns


def _pattern(around: list[str], *, bare: bool) -> re.Pattern[bytes]:
    """A pattern for one line with this text around its grids, or else for all the remaining text.

    It takes any 81 characters for a grid, as checking them afterwards in bulk is much faster.
    Unless it is `bare`, a remark may follow.
    """
    shapes = [_shape(text) for text in around]
    if "+" in around[-1] or "=" in around[-1]:
        shapes[-1] = ""
    shapes[-1] = f"(?:{shapes[-1]}|{_TAIL}|)" if not (bare or around[-1].startswith('"')) else shapes[-1]
    return re.compile((_ANY_GRID.join(shapes) + _OR_THE_REST).encode())


def _shape(text: str) -> str:
    return _LABEL.join(map(re.escape, re.split(r"[\w.-]+", text)))

"""The fast path: many 9x9 puzzles at once, with little or no Python work for each.

Plain lines go to the kernel. In any other file, a puzzle that the ordinary readers have just read serves as
the template for those after it, so the rules for what is a puzzle stay in one place.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, repeat
from operator import ge, itemgetter
from typing import Any, NamedTuple

from nonet.formats.fields.columns import Column, ColumnJudge, UnappliedRows
from nonet.formats.fields.keys import role_of
from nonet.formats.options import Options
from nonet.formats.results import Block, Place
from nonet.formats.source.lines import Lines
from nonet.formats.syntax.raw import Piece, Raw, Template
from nonet.native.packed import scan_lines

_BLANKS = (b".", b"0", b"null", b"_", b"-", b"*", b"x", b"X", b"?", b"")
"""The last is that of a sheet, whose blanks are empty fields."""
_STRAY = 255
_MIXED_BLANKS = rb"(?m)^(?=[^\n.]*+\.)[^\n0]*+0"
"""Such a line may have the digits 0 to 8."""
_NOTE = rb"=(?:(?<=box=)|(?<=alphabet=)|(?<=layout=))"
_LEFT_TO_THE_READER = 4
"""The last grids of a run go to the ordinary reader, which checks the lines that follow them."""
_SHORTEST_STRIDE, _LONGEST_STRIDE = 2**14, 2**18


class _Grid(NamedTuple):
    """A group of the pattern that holds cells."""

    group: int
    digits: Callable[[bytes], bytes]


class _Value(NamedTuple):
    """A group of the pattern that holds a field."""

    group: int
    key: str
    decode: Callable[[bytes], Any]
    is_sure_to_decode: bool


class _Run(NamedTuple):
    """How to read units of text that each hold one puzzle."""

    pattern: re.Pattern[bytes]
    """Matches one unit, or else all the remaining text in its last group."""
    grids: Sequence[_Grid]
    """The puzzle, and the answer if there is one."""
    values: Sequence[_Value]
    judge: ColumnJudge
    height: int
    lines_above: int
    stops_at_solved: bool
    delimiter: bytes
    """That of bare `puzzle,solution` lines, which the kernel takes as two plain lines each."""


class BulkReader:
    def __init__(self, lines: Lines, options: Options, *, titles: bool) -> None:
        self._lines, self._options, self._titles = lines, options, titles
        self._run: _Run | None = None
        self._widths: dict[str, int] = {}
        """For each key, the widest of its patterns that has been needed."""
        self._stride = _LONGEST_STRIDE
        self._misses = 0

    def take(self) -> Block | None:
        """The run of puzzles that comes next, if there is one."""
        lines = self._lines
        if (lines.returned and not (self._run and lines.rewind())) or not lines.has_line():
            return None
        if not self._options.answer_column and (found := plain_lines(lines.buffer, lines.offset))[0]:
            block = Block(found[0], Place(lines.name, lines.number))
            lines.advance(len(block.cells) // 81, found[1])
            return block
        if not self._run:
            return None
        start, taken = lines.offset, self._take_pairs(self._run) or self._take_units(self._run)
        if taken:
            # A short run is likely to be followed by another, and all the text of a stride is searched.
            self._stride, self._misses = (
                min(max(4 * (lines.offset - start), _SHORTEST_STRIDE), _LONGEST_STRIDE),
                0,
            )
        return taken

    def forget(self) -> None:
        """Expect plain lines only."""
        self._run = None

    def learn(self, raw: Raw, keys: Sequence[str], grids: Sequence[bytes]) -> None:
        """Expect more puzzles that are written like this one, which has these grids under these keys."""
        self._misses += 1
        # A pattern is slow to compile, so each miss in a row doubles the wait for the next try.
        if raw.template and self._misses.bit_count() == 1:
            template = raw.template()
            self._run = template and self._compiled(template, dict(zip(keys, grids, strict=True)), raw.sequel)

    def _compiled(self, template: Template, wanted: dict[str, bytes], sequel: str | None) -> _Run | None:
        pieces = [piece._replace(text=piece.text.replace("\r", "")) for piece in template.pieces]
        puzzle_key, *answer_keys = wanted
        judge = ColumnJudge(self._options, "".join(answer_keys))
        pattern, grids, values = b"", dict[str, _Grid](), list[_Value]()
        for piece, following in zip(pieces, [*pieces[1:], Piece("")], strict=True):
            group, key = len(grids) + len(values), piece.key
            if key and key in wanted:
                if key in grids or not (
                    found := _grid_pattern(piece.text.encode(), wanted[key], key != puzzle_key)
                ):
                    return None
                pattern, grids[key] = pattern + found[0], _Grid(group, found[1])
            elif not piece.patterns or (key and self._titles and role_of(key) == "title"):
                pattern += _literal(piece.text.encode())
            elif not key or len(piece.patterns) == 1:
                pattern += piece.patterns[0].encode()
            else:
                fitting = (at for at, one in enumerate(piece.patterns) if re.fullmatch(one, piece.text))
                width = self._widths[key] = max(self._widths.get(key, 0), next(fitting, 0))
                is_widest = width == len(piece.patterns) - 1
                if is_widest or (judge.needs(key) and (width or role_of(key))):
                    pattern += b"(?>(%s)(?=%s))" % (
                        piece.patterns[width].encode(),
                        _literal(following.text.encode()),
                    )
                    values.append(_Value(group, key, partial(_decoded, piece.decode), not is_widest))
                else:
                    pattern += piece.patterns[width].encode()
        sample = "".join(piece.text for piece in pieces).encode()
        if grids.keys() != wanted.keys() or not re.fullmatch(pattern, sample):
            return None
        is_pair = len(sample) == 164 and [*grids] == [*wanted] and len(wanted) == 2
        # A pattern with the file's own line end is faster than one for either.
        has_returns = self._lines.buffer.find(b"\r", self._lines.offset, self._lines.offset + 2**12) >= 0
        return _Run(
            re.compile(pattern.replace(rb"\r?\n", rb"\r\n" if has_returns else rb"\n") + b"|((?s:.)+)"),
            [grids[key] for key in wanted],
            values,
            judge,
            sample.count(b"\n"),
            template.lines_above,
            sequel == "solution",
            sample[81:82] * is_pair,
        )

    def _take_pairs(self, run: _Run) -> Block | None:
        lines = self._lines
        if not run.delimiter:
            return None
        text = lines.buffer[lines.offset : lines.offset + self._stride]
        cells, _ = plain_lines(text.replace(run.delimiter, b"\n"), 0)
        ending = b"\r\n" if text[163:164] == b"\r" else b"\n"
        count, width = len(cells) // 162, 163 + len(ending)
        for at, mark in zip((81, 163, 164), run.delimiter + ending, strict=False):
            marks = text[at::width]
            count = min(count, len(marks) - len(marks.lstrip(bytes([mark]))))
        if not count:
            return None
        place, pairs = (
            Place(lines.name, lines.number),
            list(struct.iter_unpack("81s81s", cells[: count * 162])),
        )
        lines.advance(count, lines.offset + count * width)
        return Block(b"".join(map(itemgetter(0), pairs)), place, b"".join(map(itemgetter(1), pairs)))

    def _take_units(self, run: _Run) -> Block | None:
        lines = self._lines
        end = _before_notes(lines.buffer, lines.offset, lines.offset + self._stride)
        found = run.pattern.findall(lines.buffer, lines.offset, end)
        if found and found[-1][-1]:
            end -= len(found.pop()[-1])
        grids = [digits(b"".join(map(itemgetter(group), found))) for group, digits in run.grids]
        count = min(cells.index(_STRAY) // 81 if _STRAY in cells else len(found) for cells in grids)
        if run.height > 1:
            count = _before_special_grid(grids[0], count, run.stops_at_solved) - _LEFT_TO_THE_READER
        columns, has_parts = {}, False
        for group, key, decode, is_sure_to_decode in run.values:
            values = [*map(itemgetter(group), found)]
            distinct = [*set(values)]
            texts = b"\n".join(distinct) if is_sure_to_decode else None
            misfits, is_part = run.judge.judge(key, Column(distinct, decode), texts)
            if misfits:
                count = min(count, next(row for row, value in enumerate(values) if value in misfits))
            columns[key], has_parts = Column(values, decode), has_parts or is_part
        if count <= 0:
            return None
        if count < len(found):
            end -= len(lines.buffer[lines.offset : end].split(b"\n", count * run.height)[-1])
        place, unapplied = (
            Place(lines.name, lines.number + run.lines_above),
            UnappliedRows(columns) if has_parts else None,
        )
        lines.advance(count * run.height, end)
        return Block(grids[0], place, grids[1] if grids[1:] else None, run.height, unapplied).part(0, count)


def plain_lines(text: bytes, start: int) -> tuple[bytes, int]:
    """`scan_lines`, up to the first line that has both dots and zeros."""
    if text.find(b".", start, start + 81) >= 0 <= text.find(b"0", start, start + 81):
        return b"", start
    cells, end = scan_lines(text, start)
    has_both = text.find(b".", start, end) >= 0 <= text.find(b"0", start, end)
    if has_both and (mixed := re.compile(_MIXED_BLANKS).search(text, start, end)):
        return cells[: 81 * text.count(b"\n", start, mixed.start())], mixed.start()
    return cells, end


def _before_notes(text: bytes, start: int, end: int) -> int:
    """The end of the last whole line that comes before `end`, and before any note such as `box=2x3`."""
    # Single bytes are found far faster than a pattern, and each note has a b or a y.
    equals, b, y = (text.find(byte, start, end) >= 0 for byte in b"=by")
    if equals and (b or y) and (note := re.compile(_NOTE).search(text, start, end)):
        end = note.start()
    return text.rfind(b"\n", start, end) + 1


def _before_special_grid(cells: bytes, count: int, stops_at_solved: bool) -> int:
    """How many grids come before one that may be a map of regions, or the solution of the last."""
    starts = range(0, 81 * count, 81)
    blanks = map(cells.count, repeat(0), starts, range(81, 81 * count + 1, 81))
    for start in compress(starts, map(ge, repeat(9), blanks)):
        edges = cells[start : start + 9], cells[start : start + 81 : 9]
        if stops_at_solved or any(len(set(edge)) < 9 for edge in edges):
            return start // 81
    return count


def _grid_pattern(
    text: bytes, cells: bytes, is_answer: bool
) -> tuple[bytes, Callable[[bytes], bytes]] | None:
    """A pattern with one group for this text with any cells in it, and the way from such groups to digits."""
    blank = next((mark for mark in _BLANKS if _digits(mark, text) == cells), None)
    if blank is None:
        return None
    cell = b"[1-9%s]" % re.escape(blank) if len(blank) < 2 else b"(?:[1-9]|%s)" % blank
    if len(blank) == 1 and (run := re.search(cell + b"{81}", text)):
        # Taking any 81 characters, and checking them afterwards in bulk, is much faster.
        blanks = b".0" if is_answer and 0 not in cells else blank
        table = bytes(0 if byte in blanks else byte - 48 if 48 < byte < 58 else _STRAY for byte in range(256))
        pattern = b"%s((?s:.){81})%s" % (_literal(text[: run.start()]), _literal(text[run.end() :]))
        return pattern, lambda joined: joined.translate(table)
    # A row of nothing but dashes or delimiters may be a ruling, which the ordinary reader has to judge.
    guard = b"" if blank in (b".", b"0", b"null") else rb"(?=[^\n1-9]*[1-9])"
    shapes = []
    for line in text.splitlines(keepends=True):
        if blank:
            between = re.split(cell, line)
            shapes.append(guard * (len(between) > 1) + cell.join(map(_literal, between)))
        else:
            shapes.append(
                guard + b"".join(b"[1-9]?+" + _literal(mark) for mark in re.findall(b"[,;\t\n]", line))
            )
    return b"(%s)" % b"".join(shapes), partial(_digits, blank)


def _digits(blank: bytes, text: bytes) -> bytes:
    if not blank:
        if text.translate(None, b"123456789,;\t\r\n"):
            return b""
        fields = b"," + text.translate(bytes.maketrans(b";\t\n", b",,,"), b"\r")
        text, blank = fields.replace(b",,", b",0,").replace(b",,", b",0,"), b"0"
    elif len(blank) > 1:
        text, blank = text.replace(blank, b"0"), b"0"
    symbols = blank + b"123456789"
    return text.translate(
        bytes.maketrans(symbols, bytes(range(10))), bytes(range(256)).translate(None, symbols)
    )


def _literal(text: bytes) -> bytes:
    return rb"\r?\n".join(map(re.escape, text.split(b"\n")))


def _decoded(decode: Callable[[str], Any], written: bytes) -> Any:
    return decode(written.decode(errors="replace"))

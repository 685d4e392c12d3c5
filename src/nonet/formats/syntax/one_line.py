"""The reader of puzzles that take one line: alone, among labels and ratings, or beside an answer."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, takewhile
from math import isqrt
from typing import Any

from nonet.errors import ParseError
from nonet.formats.alphabets import BLANK_CHARACTERS, CHARACTERS
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.options import Options
from nonet.formats.source.lines import Line
from nonet.formats.syntax.cells import (
    SHEET_ERROR,
    count_error,
    is_rounded,
    is_square,
    rounded_error,
    sheet_error,
)
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.maps import is_map
from nonet.formats.syntax.raw import ANSWER, PUZZLE, TITLE, Cells, Items, Piece, Raw, Template
from nonet.formats.syntax.rows import cell_share, is_long_run, is_ruling, split_compact, words_in
from nonet.layout import cell_name
from nonet.messages import quoted

_DELIMITERS = ",;\t|"
# 81 digits that a program has printed as a number, without losing any.
_AS_A_NUMBER = r"""(?x) (?<![\w.])
    (?: ([0-9]{81}) \.0+
      | ([0-9]\.[0-9]{80}) [Ee]\+80
      | (?<![0-9]{3}[ ,]) ([0-9]{3} (?P<mark>[., ]) (?:[0-9]{3}(?P=mark)){25} [0-9]{3}) (?![ ,][0-9]{3})
    ) (?![\w.])"""
_SETTING = r"""\b([A-Za-z_-]{1,30}) *[=:] *["']?([\w+-]+)"""
# Too short to be another grid, and without what could be a setting or a rounded puzzle.
_LABEL = r"[\w.-]{1,40}+"
_REMARK = r"""[ \t,;|][^\r\n"=:+]{0,40}+|[ \t]*#[^\r\n=:]*+|"""


class ListReader:
    """Claims a line with a run of cells that can only be a whole puzzle, or a damaged one."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._answer_first: bool | None = None
        self._answer_position = 0

    def __call__(self, line: Line) -> Items | None:
        context, text = self._context, line.text
        if context.given.format in ("rows", "grid"):
            return None
        if _has_spaces_for_blanks(text):
            text = text.replace(" ", ".")
        text = re.sub(_AS_A_NUMBER, lambda number: re.sub(r"\D", "", "".join(number.groups(""))), text)
        words = words_in(text)
        runs = [*filter(is_long_run, words)] or _small_puzzles(words) or self._tiny(text)
        if runs and context.given.as_answers and not re.fullmatch(r"[0-9.]{81},[0-9.]{81}", text):
            return [Raw(line.number, fields={ANSWER: text})]
        longest = max(runs, key=len, default="")
        if not _has_blanks(longest) and (rounded := next(filter(is_rounded, words), None)):
            raise rounded_error(rounded)
        lost = re.search(SHEET_ERROR, text) if "#" in text and not _has_blanks(longest) else None
        if lost and (runs or lost[0] == text.strip(' \t"')):
            raise sheet_error(lost[0])
        return [self._raw(line.number, text, words, runs)] if runs else None

    def _tiny(self, text: str) -> list[str]:
        """A board below 4x4 looks like a row or a heading, and is taken for one unless it is all there is."""
        context, text = self._context, text.strip()
        if context.found or context.options.size or not re.fullmatch(r"(?:[0-3.]|\[[1-3:]*\]){1,9}", text):
            return []
        count = len(split_compact(text))
        fits = is_square(count) and not set(text) & set("123"[isqrt(count) :]) and text != "[]"
        return [text] if fits and context.lines.is_exhausted() else []

    def _raw(self, number: int, text: str, words: list[str], runs: list[str]) -> Raw:
        context, longest = self._context, max(runs, key=len)
        if _has_blanks(longest):  # It is a puzzle, so a shorter run before it is a label.
            runs = list(dropwhile(lambda run: len(run) * 10 <= len(longest) * 9, runs))
        grids = [run for run in runs if _is_like(run, longest)]
        fields: dict[str, Any] = settings_in(text, context)
        if not self._answer_position and (jigsaw := _apart_from_map(words, grids)):
            fields["regions"], grids = jigsaw
        if len(grids) > 3:
            raise ParseError(f"{len(grids)} grids on one line; give each puzzle its own")
        puzzle, *answers = grids

        if answers:
            if self._answer_first is None and _has_blanks(puzzle) != _has_blanks(answers[0]):
                self._answer_first = _has_blanks(answers[0])
            if self._answer_first:
                puzzle, answers[0] = answers[0], puzzle
            self._answer_position = 0 if "regions" in fields else _position(text, answers[0])
            fields |= zip((ANSWER, "third grid"), answers, strict=False)
        elif not _has_blanks(puzzle) and self._is_orphan(puzzle, text, words):
            raise ParseError(f"an answer with no puzzle beside it: {quoted(text)}")
        elif self._answer_position and sum(map(text.count, _DELIMITERS)) >= self._answer_position:
            fields[ANSWER] = ""
        elif "regions" not in fields and not text.startswith(":"):
            before, _, after = text.partition(puzzle)
            fields[TITLE] = after.strip(" \t#,;:|\"'") or before.strip(" \t,;:|\"'")
        is_plain = fields.keys() <= {ANSWER, TITLE} and context.role_of(text.partition(":")[0]) != "puzzle"
        template = partial(_template, text, puzzle, fields.get(ANSWER)) if is_plain else None
        return Raw(number, cells_in(puzzle, context.options, context.list_size), fields, template, True)

    def _is_orphan(self, grid: str, text: str, words: list[str]) -> bool:
        """Whether a complete grid is an answer whose puzzle is missing or split by stray delimiters."""
        pieces = "".join(word for word in takewhile(grid.__ne__, words) if cell_share(word, 9) == 1)
        is_in_pieces = len(pieces) > 70 and _has_blanks(pieces)
        return is_in_pieces or _position(text, grid) == self._answer_position > 0


def settings_in(text: str, context: Context) -> dict[str, str]:
    """Each `variant=x` or `diagonal: true` within a line."""
    found = re.findall(_SETTING, text) if "=" in text or ":" in text else ()
    return {name: value for name, value in found if context.role_of(name) in ("variant", "switch")}


def cells_in(run: str, options: Options, expected_size: int | None = None) -> Cells:
    """The cells in a run of one character for each, or of one character for each candidate."""
    side = round(len(run) ** (1 / 3))
    if side**3 == len(run) and 1 < side <= 9 and _are_pencilmarks(run, side, options):
        return Cells([*_pencilmarks(run, side)])
    cells = split_compact(run)
    if not is_square(len(cells)):
        cause = count_error(len(cells), options.size or expected_size)
        if 70 < len(run) < 81 and run.isdigit() and run[0] != "0":
            raise ParseError(f"{cause}; a spreadsheet may have dropped leading zeros")
        raise cause
    if len(cells) < 81 and not options.size and expected_size in (None, 9):
        side = isqrt(len(cells))
        return Cells(cells, doubt=f"{count_error(len(cells), 9)}; and as {side}x{side}, ")
    return Cells(cells)


def _template(text: str, puzzle: str, answer: str | None) -> Template | None:
    keys = {puzzle: PUZZLE} | ({answer: ANSWER} if answer else {})
    parts = re.split(f"({'|'.join(map(re.escape, keys))})", text)
    if len(parts) != 2 * len(keys) + 1 or "+" in text:
        return None
    *shapes, last = map(_shape, parts[::2])
    shapes.append(last if parts[-1].startswith('"') else f"(?:{last}|{_REMARK})")
    pieces = [
        Piece(part, key=keys[part]) if at % 2 else Piece(part, [shapes[at // 2]], None if answer else TITLE)
        for at, part in enumerate(parts)
    ]
    return Template([*pieces, Piece("\n")])


def _shape(text: str) -> str:
    """Any words between the same marks. A word that could name a setting has to stay as it is."""
    parts = re.split(r"([\w.-]++(?! *[=:])|[0-9]+(?= *:))", text)
    return "".join(
        re.escape(part) if at % 2 == 0 else "[0-9]++" if parts[at + 1].lstrip()[:1] == ":" else _LABEL
        for at, part in enumerate(parts)
    )


def _apart_from_map(words: list[str], grids: list[str]) -> tuple[str, list[str]] | None:
    """The map of regions that stands beside a puzzle or is joined to it, and the other grids."""
    half = len(grids[0]) // 2
    if is_square(half) and len(grids) == 1 and not len(grids[0]) % 2:
        words = grids = [grids[0][:half], grids[0][half:]]
    alike = [word for word in words if len(word) == len(grids[0]) and is_square(len(word))]
    maps = (word for word in reversed(alike) if len(alike) > 1 and "." not in word and is_map(word))
    regions = next(maps, None)
    return (regions, rest) if regions and (rest := [grid for grid in grids if grid != regions]) else None


def _small_puzzles(words: list[str]) -> list[str]:
    """A 4x4 or 5x5 with a label or an answer. One that stands alone may be a row, and is not claimed."""
    runs = [word for word in words if len(word) > 15 and len(split_compact(word)) in (16, 25)]
    if len(words) < 2 or len(runs) > 2 or not runs or is_ruling(runs[0]):
        return []
    side = isqrt(len(split_compact(runs[0])))
    fits = set(runs[0]) <= set(f"{CHARACTERS[: side + 1]}{BLANK_CHARACTERS}x[:]")
    return runs if fits and len(words) < SMALLEST_GRID**2 else []


def _has_blanks(run: str) -> bool:
    """Whether a run is unfinished. Above 9x9 a zero or an X may be a digit."""
    return any(mark in run for mark in (f"{BLANK_CHARACTERS}x" if len(run) < 100 else "._*-?"))


def _is_like(run: str, longest: str) -> bool:
    """Whether a run is a grid like the longest on its line, perhaps damaged, and not a hash or a number."""
    return len(run) * 2 > len(longest) or "[" in longest


def _position(text: str, word: str) -> int:
    """How many delimiters stand before the word."""
    return sum(map(text[: text.rfind(word)].count, _DELIMITERS))


def _has_spaces_for_blanks(text: str) -> bool:
    if len(text) != 81 or "  " not in text or not re.fullmatch("[1-9 ]+", text):
        return False
    tokens = text.split()  # A padded row of candidates can have the same length.
    return bool(tokens) and (len(tokens) != 9 or any(token != "".join(sorted(token)) for token in tokens))


def _are_pencilmarks(run: str, side: int, options: Options) -> bool:
    """729 characters may also be a 27x27, but that has at most 27 digits in their pencilmark positions."""
    if options.format == "pencilmarks" or options.size == side:
        return True
    in_place = sum(run[digit - 1 :: side].count(str(digit)) for digit in range(1, side + 1))
    return side == 9 and not options.size and in_place > 27


def _pencilmarks(run: str, side: int) -> Iterator[str]:
    for index in range(side * side):
        marks = run[index * side : (index + 1) * side]
        digits = "".join([str(digit) for digit, mark in enumerate(marks, 1) if mark not in BLANK_CHARACTERS])
        if any(marks[int(digit) - 1] != digit for digit in digits):
            where = cell_name(divmod(index, side))
            raise ParseError(f"{where}: each candidate in {quoted(marks)} must stand in its own place")
        yield digits if len(digits) == 1 else f"[{digits}]"

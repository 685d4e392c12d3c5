"""The reader of puzzles that take one line: alone, among labels and ratings, or beside an answer."""

from __future__ import annotations

import re
from itertools import dropwhile, takewhile
from math import isqrt

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.alphabets import BLANK_CHARACTERS, CHARACTERS
from nonet.formats.cells import (
    SHEET_ERROR,
    Options,
    build,
    count_error,
    is_rounded,
    is_square,
    plain_record,
    rounded_error,
    sheet_error,
)
from nonet.formats.context import Context, Items, with_answer
from nonet.formats.extras.fields import with_fields
from nonet.formats.extras.maps import is_map
from nonet.formats.extras.mentions import settings_in, with_mention
from nonet.formats.files.lines import Line
from nonet.formats.grids.rows import cell_share, is_ruling, split_compact
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.results import Record
from nonet.layout import cell_name
from nonet.messages import quoted

_DELIMITERS = ",;\t|"
_WORD = r"""(?:[^\s,;|:/"'=#()\[\]]++|\[[\w:,]*\]|[\[\]])+"""
# 81 digits that a program has printed as a number, without losing any.
_AS_A_NUMBER = r"""(?x) (?<![\w.])
    (?: ([0-9]{81}) \.0+
      | ([0-9]\.[0-9]{80}) [Ee]\+80
      | (?<![0-9]{3}[ ,]) ([0-9]{3} (?P<mark>[., ]) (?:[0-9]{3}(?P=mark)){25} [0-9]{3}) (?![ ,][0-9]{3})
    ) (?![\w.])"""
_IN_MARKUP = r"(?:[>{`]|\*\*)([1-9]{81})(?:[<}`]|\*\*)"  # As a language model gives its answer.
_LONGER_THAN_A_ROW = len(CHARACTERS)


def is_comment(text: str) -> bool:
    text = text.lstrip(' \t"')
    return text.startswith(("#", "%", "//")) and not re.match(SHEET_ERROR, text)


def holds_puzzle(text: str) -> bool:
    """Whether a line has a run of cells that is too long for a row."""
    return len(text) >= _LONGER_THAN_A_ROW and any(map(_is_long_run, _words(text)))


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
        if context.given.as_answers and len(marked := re.findall(_IN_MARKUP, text)) == 1:
            text = marked[0]
        if _has_spaces_for_blanks(text):
            text = text.replace(" ", ".")
        elif text.startswith(":"):  # In HoDoKu's library, + marks a digit that the player has placed.
            text = re.sub(r"\+[1-9]", ".", text)
        text = re.sub(_AS_A_NUMBER, lambda number: re.sub(r"\D", "", "".join(number.groups(""))), text)
        words = _words(text)
        runs = [word for word in words if _is_long_run(word)] or _small_puzzles(words) or self._tiny(text)
        if (
            not runs
            and not any(map(is_rounded, words))
            and not re.fullmatch(f'[\\s"]*(?:{SHEET_ERROR})[\\s"]*', text)
        ):
            return None
        context.in_list = True
        return iter([context.item(line, self._read, text, words, runs)])

    def _tiny(self, text: str) -> list[str]:
        """A board below 4x4 looks like a row or a heading, and is taken for one unless it is all there is."""
        context, text = self._context, text.strip()
        if context.found or context.options.size or not re.fullmatch(r"(?:[0-3.]|\[[1-3:]*\]){1,9}", text):
            return []
        count = len(split_compact(text))
        fits = is_square(count) and not set(text) & set("123"[isqrt(count) :]) and text != "[]"
        return [text] if fits and context.lines.is_exhausted() else []

    def _read(self, text: str, words: list[str], runs: list[str]) -> Record:
        context = self._context
        longest = max(runs, key=len, default="")
        if not _has_blanks(longest) and (rounded := next(filter(is_rounded, words), None)):
            raise rounded_error(rounded)
        if not _has_blanks(longest) and (lost := re.search(SHEET_ERROR, text)):
            raise sheet_error(lost[0])
        if _has_blanks(longest):  # It is a puzzle, so a shorter run before it is a label.
            runs = list(dropwhile(lambda run: len(run) * 10 <= len(longest) * 9, runs))
        puzzle, *others = [run for run in runs if _is_like(run, longest)]
        if not self._answer_position and (jigsaw := self._jigsaw(words, [puzzle, *others])):
            return jigsaw
        if len(others) > 2:
            raise ParseError(f"{len(others) + 1} grids on one line; give each puzzle its own")
        answer = others[0] if others else None

        if answer:
            if self._answer_first is None and _has_blanks(puzzle) != _has_blanks(answer):
                self._answer_first = _has_blanks(answer)
            if self._answer_first:
                puzzle, answer = answer, puzzle
            self._answer_position = _position(text, answer)
        elif not _has_blanks(puzzle) and self._is_orphan(puzzle, text, words):
            raise ParseError(f"an answer with no puzzle beside it: {quoted(text)}")

        before, _, after = text.partition(puzzle)
        label = after.strip(" \t#,;:|\"'") or before.strip(" \t,;:|\"'")
        record = context.listed(read_run(puzzle, context.options, context.list_size))
        if ("=" in text or ":" in text) and (settings := settings_in(text)):
            record = with_fields(record, settings, context.options)
        if answer:
            record = with_mention(record, text.replace(puzzle, " ").replace(answer, " "))
            if _has_blanks(answer) and _has_blanks(puzzle):
                record = record.warning("the second grid on this line is taken for an answer, not a puzzle")
            return with_answer(record, lambda options: read_run(answer, options))
        if self._answer_position and sum(map(text.count, _DELIMITERS)) >= self._answer_position:
            return record._replace(answer_error=ParseError("the answer is missing"))
        return record._replace(title=None if text.startswith(":") else label or None)

    def _jigsaw(self, words: list[str], grids: list[str]) -> Record | None:
        """The puzzle with the map of regions that stands beside it or is joined to it, if one does."""
        half = len(grids[0]) // 2
        if is_square(half) and len(grids) == 1 and not len(grids[0]) % 2:
            words = grids = [grids[0][:half], grids[0][half:]]
        alike = [word for word in words if len(word) == len(grids[0])]
        regions = next((word for word in reversed(alike) if len(alike) > 1 and _is_map(word)), None)
        if not regions or not (grids := [grid for grid in grids if grid != regions]):
            return None
        options = self._context.options
        record = with_fields(read_run(grids[0], options), [("regions", regions)], options)
        return with_answer(record, lambda options: read_run(grids[1], options)) if grids[1:] else record

    def _is_orphan(self, grid: str, text: str, words: list[str]) -> bool:
        """Whether a complete grid is an answer whose puzzle is missing or split by stray delimiters."""
        pieces = "".join(word for word in takewhile(grid.__ne__, words) if cell_share(word, 9) == 1)
        is_in_pieces = len(pieces) > 70 and _has_blanks(pieces)
        return is_in_pieces or _position(text, grid) == self._answer_position > 0


def read_run(run: str, options: Options, expected_size: int | None = None) -> Record:
    """The puzzle in a run of one-character cells, or of one character for each candidate."""
    if record := plain_record(run, options):
        return record
    side = round(len(run) ** (1 / 3))
    if side**3 == len(run) and 1 < side <= 9 and _are_pencilmarks(run, side, options):
        return _read_pencilmarks(run, side, options)
    cells = split_compact(run)
    if not is_square(len(cells)):
        cause = count_error(len(cells), options.size or expected_size)
        if 70 < len(run) < 81 and run.isdigit() and run[0] != "0":
            raise ParseError(f"{cause}; a spreadsheet may have dropped leading zeros")
        raise cause
    try:
        return build(cells, options)
    except ParseError as error:
        if len(cells) < 81 and not options.size and expected_size in (None, 9):
            side = isqrt(len(cells))
            raise ParseError(f"{count_error(len(cells), 9)}; and as {side}x{side}, {error}") from None
        raise


def _words(text: str) -> list[str]:
    """The words of a line, up to any remark that follows its cells."""
    if "#" in text and (cells := re.search(r"[\w.*?-]{16}[^#]*", text)):
        text = text[: cells.end()]
    return re.findall(_WORD, text)


def _is_long_run(word: str) -> bool:
    if len(word) < _LONGER_THAN_A_ROW or ("[" in word and len(split_compact(word)) < _LONGER_THAN_A_ROW):
        return False
    if is_ruling(word):
        return len(word) == 81 and len(set(word)) == 1 and word[0] in BLANK_CHARACTERS
    return len(word) == 81 or cell_share(word, isqrt(len(word)) + 1 if len(word) > 90 else 9) >= 0.75


def _small_puzzles(words: list[str]) -> list[str]:
    """A 4x4 or 5x5 with a label or an answer. One that stands alone may be a row, and is not claimed."""
    runs = [word for word in words if len(word) > 15 and len(split_compact(word)) in (16, 25)]
    if len(words) < 2 or len(runs) > 2 or not runs or is_ruling(runs[0]):
        return []
    side = isqrt(len(split_compact(runs[0])))
    fits = set(runs[0]) <= set(f"{CHARACTERS[: side + 1]}{BLANK_CHARACTERS}x[:]")
    return runs if fits and len(words) < SMALLEST_GRID**2 else []


def _is_map(run: str) -> bool:
    return is_square(len(run)) and "." not in run and is_map(run)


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


def _read_pencilmarks(run: str, side: int, options: Options) -> Record:
    candidates = []
    for index in range(side * side):
        marks = run[index * side : (index + 1) * side]
        digits = [digit for digit, mark in enumerate(marks, 1) if mark not in BLANK_CHARACTERS]
        if any(marks[digit - 1] != str(digit) for digit in digits):
            where = cell_name(divmod(index, side))
            raise ParseError(f"{where}: each candidate in {quoted(marks)} must stand in its own place")
        candidates.append(digits)
    givens = [digits[0] if len(digits) == 1 else 0 for digits in candidates]
    return Record(Board(givens, box=options.box, candidates=candidates))

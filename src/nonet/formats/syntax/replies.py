"""Finds the grid in an answer that may be a language model's reply: among prose, tags, labels and markup."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from nonet.formats.syntax.outlines import outline_of
from nonet.formats.syntax.raw import Cells
from nonet.formats.syntax.rows import is_ruling
from nonet.layout import Layout

_TAGGED = r"(?is)<(answer|solution|final\w*)>((?:(?!<\1>).)*?)</\1>"
_LINE_BREAKS = r"(?i)</?(?:br|p|tr|div|li|answer|solution)\b[^<>]*>|\\\\|\\n"
_MARKUP = r"</?\w+[^<>\n]*>|\*\*+|\\(?:begin|end)(?:\{[^{}]*\})+|\\[a-z]+|(?<=[0-9])\.0(?![\w.])"
_EMPHASIS = r"(?<![^\s|,\[])([*_]{1,2})([0-9]{1,2})\1(?![^\s|,\]])"
_WITHIN_A_LIST = r"(?<=[,\[])\s*\n|\n\s*(?=\])"
_NOT_A_ROW = r"(?i)\W*(?:col(?:umn)?|box|block|square|subgrid|c(?=[0-9]+\W*:))\s*\(?[0-9]"
"""Models often check their answer by listing its columns and boxes."""
_TOKEN = r"[\w.*?-]+|[:=]"
_LONGEST_LABEL = 3


def grids_in(reply: str, layout: Layout, symbols: Collection[str]) -> Iterator[Cells | None]:
    """Each grid of this layout, the last first. None stands for one with cells or rows missing or extra."""
    tagged = [found[2] for found in re.finditer(_TAGGED, reply)] if "</" in reply else []
    for text in (*tagged[-1:], reply):
        text = re.sub(_EMPHASIS, r"\2", re.sub(_LINE_BREAKS, "\n", text))
        text = re.sub(_WITHIN_A_LIST, " ", re.sub(_MARKUP, " ", text))
        for cells, is_separated in _grids(reversed(text.splitlines()), layout, symbols):
            yield (
                Cells(cells, None if layout.is_square else layout, layout.box, is_separated)
                if cells
                else None
            )


def _grids(
    lines: Iterator[str], layout: Layout, symbols: Collection[str]
) -> Iterator[tuple[list[str], bool]]:
    widths, count = [*map(len, outline_of(layout).rows)], len(layout.positions)
    rows: list[list[str]] = []
    for line in lines:
        if not line.strip() or is_ruling(line):
            continue
        has_row = False
        for run in reversed(
            [] if re.match(_NOT_A_ROW, line) else [*_runs(line, symbols, layout.digit_count)]
        ):
            if cells := _fitted(run, count):
                yield cells, len(run) > count // 2
            elif abs(len("".join(run)) - count) * 10 <= count:
                yield [], False
            elif (row := _fitted(run, widths[-1 - len(rows)])) and not _only_lists_digits(row, line):
                rows.append(row)
                has_row = True
                if len(rows) == len(widths):
                    yield [cell for row in reversed(rows) for cell in row], len(run) > len(row) // 2
                    rows = []
        if not has_row:
            if 2 * len(rows) > len(widths):
                yield [], False
            rows = []


def _only_lists_digits(row: list[str], line: str) -> bool:
    """Whether this is a sentence such as `Each row has 1, 2, 3, ...`."""
    return row == sorted(set(row)) and len(re.findall("[A-Za-z][a-z]+", line)) > 1


def _runs(line: str, symbols: Collection[str], size: int) -> Iterator[list[str]]:
    """The stretches of a line that are nothing but cells, each as its words."""
    run: list[str] = []
    for word in (*re.findall(_TOKEN, line), ":"):
        if word.isdigit() or word in symbols or all(char in symbols for char in word):
            run.append(word)
        elif size > 9 and word.removesuffix(".") in symbols:
            run.append(word[:-1])
        elif run:
            yield run
            run = []


def _fitted(words: Sequence[str], count: int) -> list[str] | None:
    """So many cells, if the words hold them, perhaps after a label and before a full stop."""
    has_label = len(words) > 1 and len(words[0]) <= _LONGEST_LABEL
    for kept in (words, words[1:]) if has_label else (words,):
        characters = "".join(kept)
        for cells in (characters, characters.removesuffix("."), kept):
            if len(cells) == count and (cells is not kept or max(map(len, kept)) <= _LONGEST_LABEL):
                return list(cells)
    return None

"""What goes into a book, and how it is to look."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from nonet.drawing.figure import Figure
from nonet.drawing.fonts import FontFile
from nonet.errors import NonetWarning
from nonet.layout import Position
from nonet.messages import quoted


class Design(NamedTuple):
    """The arguments of `nonet.book` that are about neither the puzzles nor the language."""

    title: str = "Sudoku"
    subtitle: str | None = None
    author: str | None = None
    copyright: str | None = None
    paper: str = "a4"
    per_page: int | None = None
    large_print: bool = False
    font: FontFile | None = None


class Section(NamedTuple):
    grade: str | None
    figures: Sequence[Figure]
    """Each with its solution."""
    per_page: int | None = None


class ExampleStep(NamedTuple):
    cell: Position
    phrase: str
    """Its reason, as a label with places for the values below."""
    digit: int
    candidates: Sequence[int] = ()
    rule: str = ""
    arithmetic: str = ""
    """`9 + 7 = 16`, which needs no translating."""


class Example(NamedTuple):
    figure: Figure
    steps: Sequence[ExampleStep]


class Chapter(NamedTuple):
    heading: str
    sections: Sequence[Section]
    introduction: str | None = None
    example: Example | None = None


class Labels:
    """Gives the user's words for each phrase of the book, and notes which phrases there are."""

    def __init__(self, translations: Mapping[str, str] | None) -> None:
        self._translations = translations or {}
        self.used: dict[str, str] = {}

    def __call__(self, phrase: str, **values: object) -> str:
        words = self.used[phrase] = self._translations.get(phrase, phrase)
        return re.sub(r"\{(\w+)\}", lambda place: str(values.get(place[1], place[0])), words)

    def warn_of_near_misses(self) -> None:
        """One table may serve many books, so an unused label is suspect only if it is nearly a phrase."""
        untranslated = [phrase for phrase in self.used if phrase not in self._translations]
        for phrase in (phrase for phrase in self._translations if phrase not in self.used):
            for close in get_close_matches(phrase.capitalize(), untranslated, n=1, cutoff=0.9):
                message = f"the label {quoted(phrase)} is not used; did you mean {quoted(close)}?"
                warnings.warn(message, NonetWarning, stacklevel=1)

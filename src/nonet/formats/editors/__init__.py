"""Variant puzzles as setters share them: f-puzzles, SudokuMaker, ISS and killer strings, and their links.

Every puzzle read passes through `claims`, so this module loads nothing until it is needed.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nonet.formats.results import Record

__all__ = ["claims", "from_fpuzzles", "is_iss_text", "parse"]

_LINK_STARTS = (
    *("http://", "https://", "www.", "fpuz", "f-puzzles.com/", "sudokupad.app/", "sigh.github.io/"),
    *("sudokuwiki.org/", "sudokumaker.app/", "puzz.link/", "pzv.jp/"),
)
_PAYLOAD_START = "N4Ig"
_ISS_TYPE = r"\.[A-Z][a-z]"
_ISS_LINE = (
    # An item with arguments, perhaps after some without; or only such items, which no row of a grid is.
    r"\.[. ]*(?:[A-Za-z]\w*[. ]+)*(?:[A-Za-z]\w*~|~[RrVCD])"
    r"|\.[. ]*(?:(?:Or|[A-Z][a-z]\w+)(?:[. ]+|$))+$"
    r"|\.[. ]*(?:[A-Za-z]\w*[. ]+)*(?:Anti|DisjointSets|NoBoxes|Strict|Windoku)"
)
_KILLER_POINTERS = "<>^`"


def claims(text: str) -> bool:
    """Whether this line or document is in one of the variant formats."""
    text = text.strip()
    return _is_link(text) or _is_fpuzzles_json(text) or _is_killer(text) or is_iss_text(text)


def is_iss_text(text: str) -> bool:
    """Whether this holds ISS's dotted items. All the lines of such a text are one puzzle."""
    if "~" not in text and (
        text.isupper() or not text.strip(".0123456789") or not re.search(_ISS_TYPE, text)
    ):
        return False
    return any(re.match(_ISS_LINE, line.strip()) for line in text.splitlines())


def parse(text: str) -> Record:
    """The one puzzle in a text that `claims` accepts."""
    text = text.strip()
    if _is_link(text):
        from nonet.formats.editors.links import read_link

        return read_link(text)
    if text.startswith("{"):
        from nonet.formats.editors.fpuzzles import read_json

        return read_json(text)
    from nonet.formats.editors.iss.reader import read_iss

    return read_iss(text)


def from_fpuzzles(puzzle: Any) -> Record:
    """The puzzle in decoded f-puzzles JSON."""
    from nonet.formats.editors.fpuzzles import read_object

    return read_object(puzzle)


def _is_link(text: str) -> bool:
    return text.startswith(_PAYLOAD_START) or text[:20].lower().startswith(_LINK_STARTS)


def _is_fpuzzles_json(text: str) -> bool:
    """Other JSON may have a `grid` too, but not one of objects."""
    return text.startswith("{") and '"grid":[[{' in "".join(text.split())


def _is_killer(text: str) -> bool:
    if text.startswith(("3x3::k:", "3x3:d:k:")):
        return True
    # A few stray arrows are more likely a quoted or mistyped classic grid.
    return len(text) < 200 and sum(map(text.count, _KILLER_POINTERS)) > 9 and text[0] not in "<>"

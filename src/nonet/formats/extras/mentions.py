"""Variants that free text mentions: a title, a comment, a label or a prompt."""

from __future__ import annotations

import re

from nonet.formats.extras.contents import ignoring
from nonet.formats.extras.names import Role, role_of
from nonet.formats.results import Record
from nonet.messages import quoted

# `killer` alone is also a grade, and `diagonal` a symmetry.
_MENTION = (
    "(?:x|diagonal|hyper|irregular|killer|thermo|arrow|sandwich|kropki|consecutive)[ _-]?sudoku"
    "|sudoku[ _-]?x|windoku|jigsaw|anti[ _-]?(?:knight|king)|non[ _-]?consecutive|knight'?s move"
    "|(?:both|main|two) diagonals"
)
_IN_A_LONGER_WORD = "[a-z]|[ _-]?(?:wing|chain|cycle)"
_SETTING = r"""\b([A-Za-z_]{1,30}) *[=:] *["']?([\w+-]+)"""
_SETTING_NAMES = "variant|variation|diag|knight|king|consecutive|disjoint|killer"
_DOUBTFUL = rf"""(?:{_MENTION})(?![\w-]*" *:)|(?:{_SETTING_NAMES})\w* *[=:]""".encode()
_TELLTALE_LETTERS = "gjkv"
"""Every mention and every setting has one of these, unlike numbers and hashes."""
_LOWER_CASE = bytes(range(256)).lower()


def mentioned_variant(text: str) -> str | None:
    """The words in which this text names a variant, if it does."""
    text = text.lower()
    if not any(letter in text for letter in _TELLTALE_LETTERS):
        return None
    for found in re.finditer(_MENTION, text):
        is_cut = text[found.start() - 1 : found.start()].isalnum() or (
            found[0].endswith("x") and re.match(_IN_A_LONGER_WORD, text[found.end() :])
        )
        if not is_cut:
            return found[0]
    return None


def with_mention(record: Record, text: str) -> Record:
    """The record with a warning, if the text mentions a variant and the puzzle was read as a classic."""
    board = record.board
    if board.rules or not board.layout.is_square or not (variant := mentioned_variant(text)):
        return record
    warned = ignoring(record, f"a mention of {quoted(variant)}", "that rule applies")
    return record if warned.warnings[-1] in record.warnings else warned


def settings_in(text: str) -> list[tuple[str, str]]:
    """Each `variant=x` or `diagonal: true` within a line."""
    return [
        (name, value)
        for name, value in re.findall(_SETTING, text)
        if role_of(name) in (Role.VARIANT, Role.SWITCH) and re.search(_SETTING_NAMES, name.lower())
    ]


def before_mention(buffer: bytes, start: int, end: int) -> int:
    """Where the first line starts that may have a mention or a setting, or else `end`. For the fast paths."""
    letters = (_TELLTALE_LETTERS + _TELLTALE_LETTERS.upper()).encode()
    if all(buffer.find(letter, start, end) < 0 for letter in letters):
        return end
    # Without their digits most lines are alike, which leaves little to search.
    lines = buffer[start:end].translate(_LOWER_CASE, b"0123456789.").split(b"\n")
    distinct = [*dict.fromkeys(lines)]
    if not (found := re.search(_DOUBTFUL, b"\n".join(distinct))):
        return end
    count = lines.index(distinct[found.string.count(b"\n", 0, found.start())])
    return end - len(buffer[start:end].split(b"\n", count)[-1])

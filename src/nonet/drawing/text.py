"""Users' text in a picture. It is shown whole, or refused."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice

from nonet.drawing.shapes import text_width
from nonet.errors import NonetError
from nonet.messages import printable, quoted

_JOINERS = "\u200c\u200d"
"""Persian and Indic words and many emoji need these, though they print nothing themselves."""
_SMALLEST_SHARE = 0.7
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING, _CLOSING = "「『（【〈《", "、。，．・：；？！」』）】〉》ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ"
"""Japanese lines do not end with the first, nor start with the second."""
_UNBROKEN = re.compile(f"[{_OPENING}]*(?:[{_WIDE}]|[^ {_WIDE}]+| )[{_CLOSING}]* *")


def shown(text: str) -> str:
    """The text with its accents composed, every kind of space plain, and control characters escaped."""
    return "".join(
        char if char in _JOINERS else " " if unicodedata.category(char) == "Zs" else printable(char)
        for char in unicodedata.normalize("NFC", text)
    )


def is_right_to_left(char: str) -> bool:
    return unicodedata.bidirectional(char) in ("R", "AL", "AN")


def fitted(text: str, size: float, room: float, most_lines: int | None = None) -> tuple[list[str], float]:
    """The text's lines and their size. It shrinks a little to stay on one line, or within `most_lines`."""
    text, smallest = shown(text), _SMALLEST_SHARE * size
    on_one_line = min(size, room / (text_width(text, 1.05) or 1))
    size = on_one_line if on_one_line >= smallest else smallest if most_lines else size
    lines = [*islice(wrapped(text, size, room), most_lines and most_lines + 1)]
    if most_lines and len(lines) > most_lines:
        fitting = len(" ".join(lines[:most_lines]))
        raise NonetError(f"the title {quoted(text)} is too long: about {fitting} of its characters fit")
    return lines, size


def wrapped(
    text: str, size: float, room: float, measure: Callable[[str, float], float] = text_width
) -> Iterator[str]:
    """A line breaks at a space or beside a Chinese or Japanese character; within a word only if it must."""
    line = ""
    for match in _UNBROKEN.finditer(text):
        word = match[0]
        for piece in word if measure(word.rstrip(), size) > room else [word]:
            if line.strip() and measure((line + piece).rstrip(), size) > room:
                yield line.rstrip()
                line = ""
            line += piece
    if line.strip():
        yield line.rstrip()

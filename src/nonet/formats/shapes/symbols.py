"""The text of each cell, from a row and into a Board on any layout."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from nonet.board import HOLE, Board
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.cells import tidy
from nonet.formats.results import Record
from nonet.layout import Layout, Position, cell_name
from nonet.messages import quoted

Canvas = dict[Position, str]
"""The text at each position that the input has, holes included."""

EMPTY = alphabets.BLANKS | {HOLE, " "}
"""What a hole may be written as, and a blank unless it is a digit."""

_BARS = "|!│┃║"
_BRACKETED = r"\[(?:(\w+):)?([\w,]*)\]"
_DELIMITER = r"[,;\t](?![\w,]*\])"


def split_row(text: str, *, has_numbers: bool = False) -> list[str]:
    """The cells of a row. With `has_numbers`, a cell that stands alone may have several characters."""
    if "[" in text and (flat_list := re.fullmatch(r"\s*\[([^\[\]]{4,})\]\s*", text)):
        text = flat_list[1]
    if re.search(_DELIMITER, text):
        return [tidy(field) for field in re.split(_DELIMITER, text)]
    words = re.sub(f"[{_BARS}]", " ", text).split()
    if len(words) > 1 and (has_numbers or min(map(len, words)) < 3):
        return [*map(tidy, words)]
    return re.findall(r"\[[^\]]*\]|.", "".join(words))


def is_drawn_line(text: str) -> bool:
    """Whether this is a ruling. Dashes alone may be a row of blanks, and so are none."""
    return re.fullmatch(rf"[-+=*. {_BARS}─-╿]*", text) is not None and bool(re.search("[+=─━═]", text))


def is_plain(cells: Sequence[str], *, highest: int = 9) -> bool:
    """Whether these are all blanks, holes, pencilmarks or digits up to the highest."""
    marks = rf"\[(?:[1-{highest}]:)?[1-{highest}]*\]"
    return all(re.fullmatch(marks, cell) for cell in set(cells) - _plain_symbols(highest))


def build(canvas: Canvas, layout: Layout, alphabet: str | None = None) -> Record:
    """The puzzle with these cells."""
    for position in canvas.keys() - layout.index_of.keys():
        if canvas[position] not in EMPTY:
            first = min(place for place, cell in canvas.items() if place not in layout and cell not in EMPTY)
            raise ParseError(f"{cell_name(first)} is a hole, but holds {quoted(canvas[first])}")
    ranks = ranks_by_symbol(alphabet, layout.digits)
    texts = [canvas[position] for position in layout.positions]
    if ranks.keys() >= set(texts):
        return Record(Board(map(ranks.__getitem__, texts), layout=layout), alphabet=alphabet)

    def rank(index: int, symbol: str, *, may_be_blank: bool) -> int:
        if symbol == HOLE:
            raise ParseError(f"{layout.name_of(index)} is marked as a hole, but is a cell of this layout")
        if symbol not in ranks or not (may_be_blank or ranks[symbol]):
            known = alphabet or alphabets.alphabet_of(layout)
            raise ParseError(f"{layout.name_of(index)}: {quoted(symbol)} is neither a blank nor in {known}")
        return ranks[symbol]

    givens: list[int] = []
    candidates: list[list[int] | None] = []
    for index, text in enumerate(texts):
        marks = re.fullmatch(_BRACKETED, text)
        givens.append(rank(index, marks[1] or "" if marks else text, may_be_blank=True))
        listed = marks and (marks[2].split(",") if "," in marks[2] else list(marks[2]))
        candidates.append(
            None if listed is None else [rank(index, each, may_be_blank=False) for each in listed if each]
        )
    return Record(Board(givens, layout=layout, candidates=candidates), alphabet=alphabet)


@lru_cache(maxsize=4)
def _plain_symbols(highest: int) -> frozenset[str]:
    return EMPTY | set(map(str, range(highest + 1)))


@lru_cache(maxsize=16)
def ranks_by_symbol(alphabet: str | None, digits: range) -> dict[str, int]:
    """Unless an alphabet is stated, a digit is written as its number or as its letter."""
    if alphabet:
        return {" ": 0} | alphabets.digits_by_symbol(alphabet, len(digits))
    ranks = dict.fromkeys(EMPTY - {HOLE}, 0)
    for rank, digit in enumerate(digits, 1):
        letter = alphabets.CHARACTERS[digit] if len(digits) < len(alphabets.CHARACTERS) else str(digit)
        ranks |= dict.fromkeys((letter, letter.lower(), str(digit)), rank)
    return ranks

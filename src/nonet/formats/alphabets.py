"""Which symbol stands for which digit.

An alphabet is named by a range (`1-G`, `0-F`, `A-P`, `1-16`, `2-10`) or by all of its symbols in order.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from nonet.errors import ParseError
from nonet.layout import Layout
from nonet.messages import quoted

CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
BLANK_CHARACTERS = ".0_*X-?"
BLANKS = frozenset([*BLANK_CHARACTERS, "x", "", "-1", "..", "--", "__", "NONE", "NULL", "NAN"])
"""What stands for an empty cell, unless the alphabet has a use for it."""


def own_alphabet(size: int) -> str:
    """The alphabet of `str(board)`."""
    return f"1-{CHARACTERS[size]}" if size < len(CHARACTERS) else f"1-{size}"


def alphabet_of(layout: Layout) -> str:
    """`own_alphabet` for a layout, whose digits may start at 0."""
    highest = layout.digits[-1]
    return f"{layout.lowest_digit}-{CHARACTERS[highest] if layout.digit_count < len(CHARACTERS) else highest}"


def symbols_on(layout: Layout, alphabet: str | None, *, as_numbers: bool = False) -> tuple[str, ...]:
    """The symbols for a layout's digits, lowest first: the alphabet's, or else their face values."""
    if as_numbers and not alphabet:
        return tuple(map(str, layout.digits))
    return symbols_for(alphabet or alphabet_of(layout), layout.digit_count)


@lru_cache(maxsize=64)
def symbols_of(alphabet: str) -> tuple[str, ...]:
    """The symbols for the digits from 1 up."""
    if numbers := re.fullmatch(r"([012])-([0-9]{2,3})", alphabet):
        return tuple(map(str, range(int(numbers[1]), int(numbers[2]) + 1)))
    if ends := re.fullmatch(r"([01A])-?([0-9A-Z])", alphabet.upper()):
        alphabet = CHARACTERS[CHARACTERS.index(ends[1]) : CHARACTERS.index(ends[2]) + 1]
    if not alphabet.isalnum() or len(set(alphabet)) < len(alphabet):
        raise ParseError(
            f"{quoted(alphabet)} is no alphabet; give a range such as 0-F, 1-G, A-P or 1-16, "
            "or each letter and digit once, in order"
        )
    return tuple(alphabet)


def symbols_for(alphabet: str, size: int) -> tuple[str, ...]:
    """`symbols_of`, for a board of this side."""
    symbols = symbols_of(alphabet)
    if len(symbols) != size:
        raise ParseError(
            f"the alphabet {quoted(alphabet)} has {len(symbols)} symbols, but the grid is {size}x{size}"
        )
    return symbols


@lru_cache(maxsize=64)
def ranks_by_symbol(alphabet: str | None, digits: range) -> dict[str, int]:
    """Each symbol's rank, and 0 for blanks. Without an alphabet, a digit is its number or its letter."""
    ranks = dict.fromkeys(BLANKS, 0)
    if alphabet is None:
        for rank, digit in enumerate(digits, 1):
            letter = CHARACTERS[digit] if len(digits) < len(CHARACTERS) else str(digit)
            ranks |= dict.fromkeys((letter, letter.lower(), str(digit)), rank)
        return ranks
    exact = {symbol: rank for rank, symbol in enumerate(symbols_for(alphabet, len(digits)), 1)}
    other_case = {symbol.swapcase(): rank for symbol, rank in exact.items()}
    # Tokens of a digit plus one have 1 for a blank. Case counts only in an alphabet that needs it to.
    return ranks | ({"1": 0} if alphabet.startswith("2-") else {}) | other_case | exact


def detect(symbols: Sequence[str], size: int, *, separated: bool) -> str:
    """The alphabet that these cells are written in. The default is `own_alphabet`."""
    if size <= 9:
        _refuse_shifted(symbols, size)
        return own_alphabet(size)
    counts = Counter(map(str.upper, symbols))
    values = counts.keys() - BLANKS
    other_blanks = bool(counts.keys() & BLANKS - {"0"} - set(CHARACTERS[:size]))

    if size >= len(CHARACTERS) or (separated and all(map(str.isdigit, values))):
        from_zero = other_blanks and 0 < counts["0"] <= size and str(size) not in counts
        return f"0-{size - 1}" if from_zero else f"1-{size}"

    last = CHARACTERS[size]
    if values and size <= 26 and all(map(str.isalpha, values)) and max(values) > last:
        return f"A-{CHARACTERS[9 + size]}"
    if "0" not in counts or last in counts or len(counts) == 1:
        return own_alphabet(size)
    from_one, zero_based = own_alphabet(size), f"0-{CHARACTERS[size - 1]}"
    if other_blanks or set(counts.values()) == {size}:
        return zero_based
    raise ParseError(
        f"0 may be a blank or a digit here, as there is no {last} and no other blank mark; "
        f"pass --alphabet {from_one} if it is a blank, or --alphabet {zero_based}"
    )


def _refuse_shifted(cells: Sequence[str], size: int) -> None:
    """Raise if these digits may run from 0 or from 2. One grid cannot show that, as it may lack a digit."""
    symbols = set(cells)
    if "0" in symbols and str(size) not in symbols and len(symbols & BLANKS) > 1:
        raise ParseError(
            f"0 may be a digit here, as blanks have another mark and there is no {size}; pass "
            f"--alphabet 0-{size - 1} if it is one, or --alphabet 1-{size} if it is a blank too"
        )
    if size == 9 and "10" in symbols and BLANKS.isdisjoint(symbols) and not 0 < cells.count("1") <= size:
        raise ParseError(
            "there is a 10 and no blank; if each cell is its digit plus one, pass --alphabet 2-10"
        )

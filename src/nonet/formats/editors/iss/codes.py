"""The codes in ISS's items: bit strings, patterns and automata, each in URL-safe Base64."""

from __future__ import annotations

import string
from base64 import b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from nonet.errors import ParseError
from nonet.rules import StateMachine
from nonet.rules.machines import MAX_MOVES, MAX_STATES, Move, Moves

MOST_SYMBOLS = 16
_SEXTETS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"


class Machine(NamedTuple):
    """The arguments of a `StateMachine`."""

    moves: Sequence[Move]
    accepting: Sequence[int]
    starts: Sequence[int]


def read_bits(code: str) -> list[int]:
    """The numbers of the set bits. Each character holds six, the lowest first."""
    if strays := set(code) - set(_SEXTETS):
        raise ParseError(f"{min(strays)!r} cannot be in a string of bits")
    values = enumerate(map(_SEXTETS.index, code))
    return [6 * place + bit for place, value in values for bit in range(6) if value >> bit & 1]


def _write_bits(numbers: Iterable[int]) -> str:
    bits = sum(1 << number for number in set(numbers))
    return "".join(_SEXTETS[bits >> start & 63] for start in range(0, bits.bit_length() or 1, 6))


def read_pairs(code: str, digits: range) -> set[tuple[int, int]]:
    """The pairs of digits that the key of a `Pair` allows."""
    count = len(digits)
    return {(digits[bit // count], digits[bit % count]) for bit in read_bits(code) if bit < count**2}


def write_pairs(pairs: Iterable[Sequence[int]], digits: range) -> str:
    known = (pair for pair in pairs if pair[0] in digits and pair[1] in digits)
    return _write_bits(digits.index(first) * len(digits) + digits.index(second) for first, second in known)


def read_pattern(code: str) -> str:
    return unquote(code) if "%" in code else _decoded(code).decode(errors="replace")


def write_pattern(pattern: str) -> str:
    return _encoded("".join(pattern.split()).encode())


@lru_cache(maxsize=16)
def read_machine(code: str, digits: range) -> Machine:
    """Symbol k is the k-th digit, and the one after the last digit is a break."""
    if not code:
        return Machine((), (), ())
    bits = _BitReader(_decoded(code))
    form, width, symbol_count = bits.take(2), bits.take(4) + 1, bits.take(4) + 1
    if form > 1:
        raise ParseError(f"the automaton is in an unknown form, {form}")
    start_count, accepting_count = bits.take(width), bits.take(width)
    accepting_starts = bits.take(start_count)
    accepting = [state for state in range(start_count) if accepting_starts >> state & 1]
    accepting += range(start_count, start_count + accepting_count)

    symbols = [*digits, StateMachine.BREAK]
    opening, symbol_width = symbol_count if form else bits.take(4), (symbol_count - 1).bit_length()
    moves: list[Move] = []
    state = 0
    while 0 < opening <= bits.remaining:
        head = bits.take(opening)
        if form:
            exits = [(symbol, bits.take(width)) for symbol in range(symbol_count) if head >> symbol & 1]
        else:
            exits = [(bits.take(symbol_width), bits.take(width)) for _ in range(head)]
        moves += [(state, symbols[symbol], after) for symbol, after in exits if symbol < len(symbols)]
        state += 1
        if len(moves) > MAX_MOVES or (exits and state > MAX_STATES):
            raise ParseError(
                f"the automaton is over the limit of {MAX_STATES:,} states or {MAX_MOVES:,} moves"
            )
    return Machine(Moves.of(moves), accepting, range(start_count))


@lru_cache(maxsize=16)
def write_machine(machine: Machine, digits: range, *, with_breaks: bool = False) -> str:
    """In the form that lists each state's moves. The code numbers starts first, then accepting states."""
    symbols = [*digits, StateMachine.BREAK] if with_breaks else digits
    symbol_of = {symbol: number for number, symbol in enumerate(symbols)}
    moves = [move for move in machine.moves if move[1] in symbol_of]
    # ISS reads the flags of the starts into 32 bits, so one new start stands for them all.
    starts, start = set(machine.starts), min(machine.starts)
    accepting = set(machine.accepting)
    if len(starts) > 1:
        start = min(0, *starts, *accepting, *(min(before, after) for before, _, after in moves)) - 1
        moves += {(start, symbol, after) for before, symbol, after in moves if before in starts}
        accepting |= {start} if starts & accepting else set()
    others = sorted(state for before, _, after in moves for state in (before, after))
    number_of = {state: n for n, state in enumerate(dict.fromkeys([start, *sorted(accepting), *others]))}
    exits = defaultdict(list)
    for before, symbol, after in sorted(moves):
        exits[number_of[before]].append((symbol_of[symbol], number_of[after]))

    symbol_count = len(symbols)
    width, count_width = len(number_of).bit_length(), max(map(len, exits.values()), default=0).bit_length()
    if width > 16 or count_width > 15:
        raise ParseError("the automaton is too large for ISS's code")
    fields = [(0, 2), (width - 1, 4), (symbol_count - 1, 4), (1, width), (len(accepting - {start}), width)]
    fields += [(start in accepting, 1), (count_width, 4)]
    for state in range(max(exits, default=-1) + 1):
        fields.append((len(exits[state]), count_width))
        for symbol, after in exits[state]:
            fields += [(symbol, (symbol_count - 1).bit_length()), (after, width)]
    text = "".join(f"{value:0{length}b}" for value, length in fields if length)
    return _encoded(int(text + "0" * (-len(text) % 8), 2).to_bytes((len(text) + 7) // 8, "big"))


class _BitReader:
    """Reads numbers with their highest bit first."""

    def __init__(self, data: bytes) -> None:
        self.remaining = 8 * len(data)
        self._text = f"{int.from_bytes(data, 'big'):0{self.remaining}b}"

    def take(self, length: int) -> int:
        if length > self.remaining:
            raise ParseError("the automaton's code ends too early")
        start = len(self._text) - self.remaining
        self.remaining -= length
        return int(self._text[start : start + length] or "0", 2)


def _decoded(code: str) -> bytes:
    try:
        return b64decode(code + "=" * (-len(code) % 4), b"-_", validate=True)
    except ValueError:
        raise ParseError(f"expected a code in Base64, found {code!r:.20}") from None


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")

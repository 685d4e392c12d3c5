"""The Base64 flavour of Pieroxy's lz-string, which f-puzzles links use.

The `lzstring` package cannot cap its output, which can grow with the square of the input.
"""

from __future__ import annotations

from nonet.deadline import check_ambient
from nonet.errors import ParseError

MOST_CHARACTERS = 8_000_000
"""Several times what the largest board needs."""

_PIECES_A_CHECK = 4096
_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_BITS = {symbol: f"{value:06b}" for value, symbol in enumerate(_ALPHABET)}
_NARROW, _WIDE, _END = range(3)
_CHARACTER_BITS = {_NARROW: 8, _WIDE: 16}


def decompress(payload: str) -> str:
    """The text in a payload. Raises ValueError if it is damaged, and ParseError if it is too long."""
    try:
        bits = "".join(_BITS[symbol] for symbol in payload)
    except KeyError as error:
        raise ValueError(f"it holds the character {error.args[0]!r}") from None
    place = 0

    def read(width: int) -> int:
        nonlocal place
        place += width
        if place > len(bits):
            raise ValueError("it ends too soon")
        return int(bits[place - width : place][::-1], 2)

    table = ["", "", ""]
    pieces: list[str] = []
    length = 0
    while (code := read(len(table).bit_length())) != _END:
        if code in _CHARACTER_BITS:
            piece = chr(read(_CHARACTER_BITS[code]))
            table.append(piece)
        elif code < len(table):
            piece = table[code]
        elif code == len(table) and pieces:
            piece = pieces[-1] + pieces[-1][0]
        else:
            raise ValueError("its data makes no sense")
        if pieces:
            table.append(pieces[-1] + piece[0])
        pieces.append(piece)
        if not len(pieces) % _PIECES_A_CHECK:
            check_ambient()
        if (length := length + len(piece)) > MOST_CHARACTERS:
            raise ParseError(f"the link unpacks to more than {MOST_CHARACTERS:,} characters")
    # The pieces are UTF-16 code units, so an emoji is still two of them.
    return "".join(pieces).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def compress(text: str) -> str:
    """The payload for an ASCII text."""
    codes: dict[str, int] = {}
    bits = []
    previous = ""

    def write(value: int, width: int) -> None:
        bits.append(f"{value:0{width}b}"[::-1])

    def code_width() -> int:
        return (3 + len(codes)).bit_length()

    start = 0
    while start < len(text):
        end = start + 1
        while end < len(text) and text[start : end + 1] in codes:
            end += 1
        piece = text[start:end]
        if piece in codes:
            write(codes[piece], code_width())
        else:
            write(_NARROW, code_width())
            write(piece.encode("ascii")[0], _CHARACTER_BITS[_NARROW])
            codes[piece] = 3 + len(codes)
        if previous:
            # `decompress` adds even a duplicate to its table, so a dummy key keeps the two tables in step.
            entry = previous + piece[0]
            codes[entry if entry not in codes else f"\x80{start}"] = 3 + len(codes)
        previous, start = piece, end
    write(_END, code_width())
    stream = "".join(bits)
    stream += "0" * (-len(stream) % 24)
    return "".join(_ALPHABET[int(stream[place : place + 6], 2)] for place in range(0, len(stream), 6))

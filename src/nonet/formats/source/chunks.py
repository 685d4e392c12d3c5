"""From an open file or pipe to chunks of UTF-8, each as soon as it has arrived."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from nonet.errors import ParseError
from nonet.formats.source.lines import CHUNK, InputError, arrival_test

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_CUT_CHARACTER = rb"[\xc2-\xf4][\x80-\xbf]{0,2}\Z"
_CONTROLS = bytes([*range(9), *range(14, 26), 28, 29, 30, 31])


def chunks_of(file: Any, name: str) -> Iterator[bytes]:
    """The bytes of an open file, unpacked if it is gzip. A text file's are UTF-8."""
    if isinstance(file.read(0), str):
        return _encoded(file, name)
    head, chunks = peek(iter(partial(getattr(file, "read1", file.read), CHUNK), b""))
    return _gunzipped(chunks, name) if head.startswith(b"\x1f\x8b") else chunks


def peek(chunks: Iterator[bytes], length: int = 4) -> tuple[bytes, Iterator[bytes]]:
    """At least so much of the start, by default enough to tell the kind of file; and all the chunks again."""
    head = bytearray()
    while len(head) < length and (chunk := next(chunks, b"")):
        head += chunk
    return bytes(head[: max(length, 1024)]), chain([bytes(head)], chunks)


def as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    """Plain ASCII passes as it is, so the encoding is detected on the first chunk that can show it."""
    for chunk in chunks:
        if encoding or not chunk.isascii() or 0 in chunk[:2]:
            texts = codecs.iterdecode(chain([chunk], chunks), encoding or _detected(chunk), "replace")
            yield from (text.removeprefix("\ufeff").encode(errors="replace") for text in texts)
            return
        yield chunk


def check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise ParseError(f"no text encoding is called {encoding!r}; try utf-8, utf-16 or cp1252") from None
    return encoding


def text_only(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    head, chunks = peek(chunks)
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls > len(head) / 25 and not re.search(rb"(?m)^[0-9.]{81}", head):
        raise InputError.of(name, "is binary data, not text; if it is text, name its --encoding")
    return chunks


def _detected(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    # A puzzle is mostly punctuation, which the default threshold would reject as a decoding accident.
    best = from_bytes(re.sub(_CUT_CHARACTER, b"", sample), cp_isolation=_ENCODINGS, threshold=100).best()
    return best.encoding if best else "utf_8"


def _encoded(file: io.TextIOBase, name: str) -> Iterator[bytes]:
    read = file.readline if arrival_test(file) else file.read
    try:
        while text := read(CHUNK):
            yield text.encode(errors="replace")
    except UnicodeError:
        raise InputError.of(name, "is not in the encoding it was opened with; open it as binary") from None


def _gunzipped(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.open(io.BufferedReader(_ChunkReader(chunks))) as file:
            yield from iter(partial(file.read1, CHUNK), b"")
    except (gzip.BadGzipFile, zlib.error):
        raise InputError.of(name, "is a damaged gzip file") from None
    except EOFError:
        raise InputError.of(name, "is a gzip file that ends too early") from None


class _ChunkReader(io.RawIOBase):
    """Chunks as a file again, since a pipe cannot be rewound after `peek`."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (count := self._rest.readinto(buffer)):
            self._rest = io.BytesIO(next(self._chunks, b""))
        return count or self._rest.readinto(buffer)

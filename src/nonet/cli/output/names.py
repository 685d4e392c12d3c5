"""What the name of an output file promises. The file gets that format, or the run is refused."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Collection
from typing import Protocol

from nonet.cli.status import UsageError
from nonet.formats.registry import GRID_HINTS, named_by, suffix_of

DOCUMENTS = ("html", "svg", "pdf")

_PICTURES = ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .eps .ps"
_OFFICE_FILES = ".xlsx .xls .ods .docx .doc .odt .rtf .epub .xml .yaml .yml .toml"
_DATA = ".zip .tar .tgz .7z .bz2 .xz .zst .feather .arrow .h5 .pkl .sqlite"
_NEVER_WRITTEN = {
    **dict.fromkeys(_PICTURES.split(), "nonet render draws SVG or PDF"),
    **dict.fromkeys(_OFFICE_FILES.split(), "try .txt, .csv or .json"),
    **dict.fromkeys(_DATA.split(), "try .txt, .csv, .jsonl or .gz"),
}


class Filter(Protocol):
    """A step between a command's output and its file."""

    def feed(self, data: bytes) -> bytes: ...

    def finish(self) -> bytes: ...


class FramedName(str):
    """The name of a file whose format needs more than the command's own lines."""

    framing: Callable[[], Filter]


def choose_format(args: argparse.Namespace, flags: Collection[str]) -> None:
    """Set `--to` or `--json` as the name after `-o` implies, or check the one among the `flags` given.

    `args.formats` are those that `--to` takes, and `args.writes` those that the command writes without it.
    """
    path, offered, has_json = args.output, getattr(args, "formats", ()), hasattr(args, "json")
    promised = _promised_by(path)
    if not promised or ("--to" not in flags and not {*promised}.isdisjoint(getattr(args, "writes", ()))):
        return
    if "--to" in flags or "--json" in flags:
        asked = args.to if "--to" in flags else "json"
        is_grid_file = (promised, asked) == (["csv"], "line") or (
            promised == ["rows"] and asked in GRID_HINTS
        )
        if asked not in promised and not is_grid_file:
            raise _mismatch(path)
    elif "json" in promised and (has_json or "json" in offered):
        vars(args).update({"json": True} if has_json else {"to": "json"})
        if suffix_of(path) == ".json":
            args.output = _framed(path, JsonDocument)
    elif promised[0] in offered:
        args.to = promised[0]
    elif promised == ["csv"] and has_json:  # Such a command writes a line for each result.
        args.output = _framed(path, _CsvColumn)
    else:
        raise _mismatch(path)


def document_named(path: str | None) -> str | None:
    """The one of DOCUMENTS that the name promises, if any."""
    return next((name for name in named_by(path or "") if name in DOCUMENTS), None)


def filters_for(path: str) -> list[Filter]:
    """What output has to pass through to be as its name says."""
    filters = [path.framing()] if isinstance(path, FramedName) else []
    if path.lower().endswith(".gz"):
        filters.append(_Gzip())
    return filters


def refuse_other_formats(path: str, *formats: str) -> None:
    """Raise UsageError if the name promises a format, and none of these."""
    if (promised := _promised_by(path)) and {*promised}.isdisjoint(formats):
        raise _mismatch(path)


def _promised_by(path: str) -> list[str]:
    if advice := _NEVER_WRITTEN.get(suffix := suffix_of(path)):
        raise UsageError(f"{path}: nonet does not write {suffix} files; {advice}")
    return named_by(path)


def _framed(path: str, framing: Callable[[], Filter]) -> FramedName:
    name = FramedName(path)
    name.framing = framing
    return name


def _mismatch(path: str) -> UsageError:
    suffix = suffix_of(path)
    advice = "nonet render draws puzzles" if suffix in (".pdf", ".svg") else "choose another name or format"
    return UsageError(f"{path}: the name promises {suffix[1:].upper()}, which this output is not; {advice}")


class JsonDocument:
    """JSON Lines as one value: a single result as it is, and any other number as an array."""

    def __init__(self) -> None:
        self._first = b""
        self._is_array = False

    def feed(self, data: bytes) -> bytes:
        values = [*filter(None, data.splitlines())]
        if values and not self._first:
            self._first = values.pop(0)
        if not values:
            return b""
        start = b"" if self._is_array else b"[\n" + self._first
        self._is_array = True
        return b",\n".join([start, *values])

    def finish(self) -> bytes:
        return b"\n]\n" if self._is_array else (self._first or b"[]") + b"\n"


class _CsvColumn:
    """Each line as one field."""

    def feed(self, data: bytes) -> bytes:
        return re.sub(rb'(?m)^.*[,"].*', lambda line: b'"%s"' % line[0].replace(b'"', b'""'), data)

    def finish(self) -> bytes:
        return b""


class _Gzip:
    def __init__(self) -> None:
        import zlib

        compressor = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # The 16 asks for gzip's header.
        self._compress, self._flush = compressor.compress, compressor.flush

    def feed(self, data: bytes) -> bytes:
        return self._compress(data)

    def finish(self) -> bytes:
        return self._flush()

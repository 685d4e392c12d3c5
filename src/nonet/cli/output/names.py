"""What the name of an output file promises. The file gets that format, or the run is refused."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Callable, Collection
from typing import Protocol

from nonet.cli.status import UsageError

_SIGNATURES = {
    ".pdf": rb"%PDF-",
    ".svg": rb"<svg|<\?xml",
    ".html": rb"(?i)<!doctype html",
    ".htm": rb"(?i)<!doctype html",
    ".json": rb'[{"]|\[\s*[][{"]|error: ',
    ".jsonl": rb'[{"]|error: ',
    ".ndjson": rb'[{"]|error: ',
    ".cnf": rb"c |p cnf ",
    ".tex": rb"[\\%]",
    ".npy": rb"\x93NUMPY",
    ".npz": rb"PK",
    ".parquet": rb"PAR1",
}
"""How each format begins, as nonet writes it. `error:` is the line of a puzzle that failed."""
_PICTURES = ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .eps .ps"
_DOCUMENTS = ".xlsx .xls .ods .docx .doc .odt .rtf .epub .xml .yaml .yml .toml"
_DATA = ".zip .tar .tgz .7z .bz2 .xz .zst .feather .arrow .h5 .pkl .sqlite"
_NEVER_WRITTEN = {
    **dict.fromkeys(_PICTURES.split(), "nonet render draws SVG or PDF"),
    **dict.fromkeys(_DOCUMENTS.split(), "try .txt, .csv or .json"),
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
    """Set `--to` or `--json` as the name after `-o` implies, unless one is among the `flags` given."""
    if getattr(args, "copies_input", False) and not (args.list or args.json):
        return
    suffix, formats = suffix_of(args.output), getattr(args, "formats", ())
    has_json = hasattr(args, "json")
    if "--to" in flags or "--json" in flags:
        if suffix == ".csv" and getattr(args, "to", None) not in ("csv", "line"):
            raise _mismatch(args.output)
    elif suffix in (".json", ".jsonl", ".ndjson") and (has_json or "json" in formats):
        vars(args).update({"json": True} if has_json else {"to": "json"})
        if suffix == ".json":
            args.output = _framed(args.output, _JsonDocument)
    elif suffix == ".sdk" and "rows" in formats:
        args.to = "rows"
    elif suffix == ".csv" and "csv" in formats:
        args.to = "csv"
    elif suffix == ".csv" and has_json:  # Such a command writes a line for each result.
        args.output = _framed(args.output, _CsvColumn)
    elif suffix == ".csv":
        raise _mismatch(args.output)


def filters_for(path: str) -> list[Filter]:
    """What output has to pass through to be as its name says. Raises UsageError if nothing could."""
    suffix = suffix_of(path)
    if suffix in _NEVER_WRITTEN:
        raise UsageError(f"{path}: nonet does not write {suffix} files; {_NEVER_WRITTEN[suffix]}")
    filters = [path.framing()] if isinstance(path, FramedName) else []
    if suffix in _SIGNATURES:
        filters.append(_SignatureCheck(path))
    if path.lower().endswith(".gz"):
        filters.append(_Gzip())
    return filters


def refuse_other_formats(path: str, *suffixes: str) -> None:
    """For a file that is written only after long work: raise UsageError now if its name promises another."""
    if (suffix := suffix_of(path)) not in suffixes and suffix in {*_SIGNATURES, *_NEVER_WRITTEN, ".csv"}:
        raise _mismatch(path)


def suffix_of(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def _framed(path: str, framing: Callable[[], Filter]) -> FramedName:
    name = FramedName(path)
    name.framing = framing
    return name


def _mismatch(path: str) -> UsageError:
    suffix = suffix_of(path)
    advice = "nonet render draws puzzles" if suffix in (".pdf", ".svg") else "choose another name or format"
    return UsageError(f"{path}: the name promises {suffix[1:].upper()}, which this output is not; {advice}")


class _SignatureCheck:
    """Judging the output itself holds every command to the promise, whatever its flags."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._has_passed = False

    def feed(self, data: bytes) -> bytes:
        if data and not self._has_passed:
            if not re.match(_SIGNATURES[suffix_of(self._path)], data):
                raise _mismatch(self._path)
            self._has_passed = True
        return data

    def finish(self) -> bytes:
        return b""


class _JsonDocument:
    """JSON Lines as one value: a single result as it is, and any other number as an array."""

    def __init__(self) -> None:
        self._first = b""
        self._is_array = False

    def feed(self, data: bytes) -> bytes:
        from json import dumps

        values = [
            line if line.startswith(b"{") else dumps(line.decode()).encode()
            for line in data.splitlines()
            if line
        ]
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

"""Links that hold their whole puzzle. Nothing here touches the network."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import quote, unquote

from nonet.errors import ParseError
from nonet.formats.editors import lzstring
from nonet.formats.results import Record

# A query parser would not do: `+` and `/` belong to the payload. Any packed JSON object starts with N4.
_PAYLOAD = re.compile(
    r"(?:f-puzzles\.com/\?load=|(?:[?&](?:load|puzzle)=|(?:^|[/=])fpuz(?:zles)?|^)(?=\s*N4))([^?&#]+)"
)
_ISS_QUERY = re.compile(r"[?&]q=([^&#]*)")
_SUDOKUPAD_FORM = re.compile(
    r"(?:sudokupad|crackingthecryptic)[^?]*?(?:/|\?puzzleid=)(scl|ctc|scf)[A-Za-z0-9+/%]{20}"
)
_WHAT_TO_PASS = (
    "pass the setter's long link from the editor, with sudokumaker.app/?puzzle=, "
    "f-puzzles.com/?load= or sudokupad.app/fpuzzles"
)
_COPY_AGAIN = "Copy it again in full; some sites shorten links or turn // into /"


def read_link(link: str) -> Record:
    """The puzzle in a link or a bare payload."""
    if form := _SUDOKUPAD_FORM.search(link):
        holds = (
            "is in a packed form that nonet does not read"
            if form[1] == "scf"
            else "holds a drawing, not the rules"
        )
        raise ParseError(f"this SudokuPad link {holds}; {_WHAT_TO_PASS}")
    if payload := _PAYLOAD.search(link):
        # Both editors' payloads start alike, so the keys tell them apart.
        puzzle = _unpacked(payload[1])
        if isinstance(puzzle, dict) and "formatVersion" in puzzle:
            from nonet.formats.editors.sudokumaker import read_document

            return read_document(puzzle)
        from nonet.formats.editors.fpuzzles import read_object

        return read_object(puzzle)
    if query := _ISS_QUERY.search(link):
        from nonet.formats.editors.iss.reader import read_iss

        return read_iss(unquote(query[1].replace("+", " ")))
    raise ParseError(
        f"this link holds no puzzle in a form that nonet reads, and nonet works offline; {_WHAT_TO_PASS}"
    )


def sudokupad_address(prefix: str, puzzle: dict[str, Any]) -> str:
    """The payload is part of the path, where a proxy or a chat program may merge two slashes."""
    return f"https://sudokupad.app/{prefix}{quote(packed(puzzle), safe='')}"


def packed(puzzle: dict[str, Any]) -> str:
    return lzstring.compress(json.dumps(puzzle, separators=(",", ":")))


def _unpacked(payload: str) -> Any:
    unwrapped = "".join(line.strip("\t") for line in unquote(payload).splitlines())
    try:
        # SudokuMaker uses the alphabet that lz-string has for addresses.
        text = lzstring.decompress(unwrapped.replace(" ", "+").replace("-", "/").rstrip("=$"))
    except ParseError:
        raise
    except ValueError as error:
        raise ParseError(f"the link is damaged: {error}. {_COPY_AGAIN}") from None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise ParseError(f"the link is damaged, or holds another format than JSON. {_COPY_AGAIN}") from None

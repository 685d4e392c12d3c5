"""Links that hold their whole puzzle. Nothing here touches the network."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import quote, unquote

from nonet.errors import ParseError
from nonet.formats.editors import lzstring
from nonet.formats.results import Record

# A query parser would not do: `+` and `/` belong to the payload.
_PAYLOAD = re.compile(r"(?:[?&]load=|(?:^|[/=])fpuz(?:zles)?|^(?=N4Ig))([^?&#]*)")
_SUDOKUMAKER_PAYLOAD = re.compile(r"[?&]puzzle=(N4[^&#]*)")
_ISS_QUERY = re.compile(r"[?&]q=([^&#]*)")
_DRAWING_ONLY = re.compile(r"(?:sudokupad|crackingthecryptic)[^?]*?(?:/|\?puzzleid=)(?:scl|ctc|scf)[^?]{20}")

_WHAT_TO_PASS = (
    "pass the setter's long link from the editor, with sudokumaker.app/?puzzle=, "
    "f-puzzles.com/?load= or sudokupad.app/fpuzzles"
)


def read_link(link: str) -> Record:
    """The puzzle in a link or a bare payload."""
    if _DRAWING_ONLY.search(link):
        raise ParseError(f"this SudokuPad link holds a drawing, not the rules; {_WHAT_TO_PASS}")
    if payload := _SUDOKUMAKER_PAYLOAD.search(link) or _PAYLOAD.search(link):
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
        f"this link only points to a puzzle on a server, and nonet works offline; {_WHAT_TO_PASS}"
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
        return json.loads(lzstring.decompress(unwrapped.replace(" ", "+").replace("-", "/").rstrip("=$")))
    except ParseError:
        raise
    except (ValueError, RecursionError) as error:
        cause = error if type(error) is ValueError else "it does not unpack to JSON"
        raise ParseError(
            f"the link is damaged: {cause}. Copy it again in full; some sites shorten links or turn // into /"
        ) from None

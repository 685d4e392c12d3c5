"""Links that hold their whole puzzle. Nothing here touches the network."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import unquote

from nonet.errors import ParseError
from nonet.formats.results import Record
from nonet.formats.variants import lzstring
from nonet.formats.variants.fpuzzles import read_json
from nonet.formats.variants.iss import read_iss

# A query parser would not do: `+` and `/` belong to the payload.
_PAYLOAD = re.compile(r"(?:[?&]load=|(?:^|[/=])fpuz(?:zles)?|^(?=N4Ig))([^?&#]*)")
_ISS_QUERY = re.compile(r"[?&]q=([^&#]*)")
_DRAWING_ONLY = re.compile(r"(?:sudokupad|crackingthecryptic)[^?]*?(?:/|\?puzzleid=)(?:scl|ctc|scf)[^?]{20}")

_WHAT_TO_EXPORT = (
    "export the puzzle from its editor as f-puzzles JSON, "
    "or as a long link with f-puzzles.com/?load= or sudokupad.app/fpuzzles"
)


def read_link(link: str) -> Record:
    """The puzzle in a link or a bare payload."""
    if _DRAWING_ONLY.search(link):
        raise ParseError(f"this SudokuPad link holds a drawing, not the rules; {_WHAT_TO_EXPORT}")
    if "sudokumaker.app" in link[:40]:
        raise ParseError(f"nonet does not read SudokuMaker's own links; {_WHAT_TO_EXPORT}")
    if payload := _PAYLOAD.search(link):
        return read_json(_unpacked(payload[1]))
    if query := _ISS_QUERY.search(link):
        return read_iss(unquote(query[1].replace("+", " ")))
    raise ParseError(
        f"this link only points to a puzzle on a server, and nonet works offline; {_WHAT_TO_EXPORT}"
    )


def write_link(puzzle: dict[str, Any]) -> str:
    return "https://www.f-puzzles.com/?load=" + lzstring.compress(json.dumps(puzzle, separators=(",", ":")))


def _unpacked(payload: str) -> str:
    unwrapped = "".join(line.strip("\t") for line in unquote(payload).splitlines())
    try:
        text = lzstring.decompress(unwrapped.replace(" ", "+").rstrip("="))
        json.loads(text)
    except ParseError:
        raise
    except (ValueError, RecursionError) as error:
        cause = error if type(error) is ValueError else "it does not unpack to JSON"
        raise ParseError(
            f"the link is damaged: {cause}. Copy it again in full; some sites shorten links or turn // into /"
        ) from None
    return text

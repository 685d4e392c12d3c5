"""A record in each editor's format. Each writer loads only its own editor."""

from __future__ import annotations

import json
from typing import Any
from urllib.parse import quote

from nonet.formats.editors.links import packed, sudokupad_address
from nonet.formats.results import Record


def write_fpuzzles(record: Record) -> str:
    return json.dumps(_fpuzzles_object(record))


def write_link(record: Record) -> str:
    return "https://www.f-puzzles.com/?load=" + packed(_fpuzzles_object(record))


def write_sudokupad(record: Record) -> str:
    from nonet.formats.editors.fpuzzles_writer import write_for_player

    return sudokupad_address("fpuzzles", write_for_player(record))


def write_iss(record: Record) -> str:
    from nonet.formats.editors.iss.writer import write_iss

    return write_iss(record)


def write_iss_link(record: Record) -> str:
    text = quote(write_iss(record), safe="", errors="replace")
    return "https://sigh.github.io/Interactive-Sudoku-Solver/?q=" + text


def _fpuzzles_object(record: Record) -> dict[str, Any]:
    from nonet.formats.editors.fpuzzles_writer import write_object

    return write_object(record)

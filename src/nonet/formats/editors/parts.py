"""What every editor's files hold beside their rules: unapplied parts, prose and a solution."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from nonet import rules
from nonet.board import SYMBOLS, Board
from nonet.errors import ParseError
from nonet.formats.editors.values import as_text
from nonet.formats.results import Record
from nonet.layout import Position
from nonet.rules.captions import setters_words
from nonet.unapplied import PROSE, UnappliedPart

UNKNOWN_KEY, UNKNOWN_TYPE = "unknown key", "unknown type"
UNKNOWN_FORM = "an unknown form of"
_TELLING_WORDS = {"true", *map(str.lower, rules.__all__)}


def part(kind: str, text: Any, cells: Iterable[Position], editor: str, data: Any) -> UnappliedPart:
    """`data` is the part as the editor stores it. It tells apart what differs only in looks."""
    try:
        source = json.dumps({editor: data}, separators=(",", ":"), sort_keys=True)
    except (TypeError, ValueError, RecursionError):
        raise ParseError(f"{kind}: it is nested too deeply, or is not JSON") from None
    return UnappliedPart(kind, str(text) if type(text) in (str, int, float) else "", tuple(cells), source)


def unknown_keys(puzzle: Mapping[str, Any], known: Collection[str]) -> list[str]:
    """Those that may be rules. A plain number or text is harmless, unless it names a rule."""
    return [key for key, value in puzzle.items() if key not in known and _may_be_a_rule(value)]


def _may_be_a_rule(value: Any) -> bool:
    if isinstance(value, str):
        return re.sub(r"[\W_]", "", value).lower() in _TELLING_WORDS
    return value is True or (bool(value) and not isinstance(value, int | float))


def unknown_fields(fields: Mapping[str, Any], known: Collection[str]) -> list[str]:
    """Within a rule any value may matter, as `"unique": false` does."""
    return [key for key, value in fields.items() if key not in known and value not in (None, "", [])]


def with_prose(record: Record, *texts: Any) -> Record:
    """The record with its rules in prose, as an unapplied part. What nonet wrote itself is dropped."""
    prose = setters_words("\n\n".join(dict.fromkeys(filter(None, map(as_text, texts)))), record.board)
    if prose:
        record = record._replace(board=record.board.with_unapplied(UnappliedPart(PROSE, prose)))
    return record._replace(rules_text=prose or None)


def prose_of(record: Record) -> str | None:
    """What an export says in prose: the board's unapplied prose, and else the record's text."""
    prose = [part.text for part in record.board.unapplied_parts if part.kind == PROSE]
    if len(prose) > 1:
        raise record.board.unapplied_error("an editor has room for only one text")
    return prose[0] if prose else record.rules_text


def as_solution(stored: Any, board: Board) -> Board | None:
    """The grid in a list or text of digits. None if it is partial, or a placeholder of one digit."""
    if not stored:
        return None
    layout = board.layout.base
    if isinstance(stored, str):
        stored = stored.split() if len(stored.split()) == len(board.cells) else [*"".join(stored.split())]
    rank_of = {str(digit): layout.rank_of(digit) for digit in layout.digits}
    rank_of |= {SYMBOLS[digit]: layout.rank_of(digit) for digit in layout.digits if 9 < digit < len(SYMBOLS)}
    ranks = [rank_of.get(str(digit), 0) for digit in stored] if isinstance(stored, list) else []
    if len(ranks) != len(board.cells) or 0 in ranks or len({*ranks}) < min(2, board.size):
        return None
    return Board(ranks, layout=layout)


def solution_of(record: Record) -> list[int]:
    """The digits of the stored solution, if there is a whole one."""
    board = record.board
    ranks = record.answer.cells if record.answer else board.stored_solution or ()
    return [*map(board.layout.face_value, ranks)] if len(ranks) == len(board.cells) and all(ranks) else []

"""What became of a puzzle, as the JSON Lines that `--json` writes. docs/command.md lists the fields."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nonet.errors import MultipleSolutions, ParseError, TimeLimit, UnappliedRules, Unsolvable
from nonet.formats.results import Place
from nonet.layout import cell_name
from nonet.validator import Clash

VERSION = 1


def json_lines(objects: Iterable[Mapping[str, Any]]) -> bytes:
    """One line for each object, with the format's version."""
    from json import dumps

    return "".join([dumps({"version": VERSION, **fields}) + "\n" for fields in objects]).encode()


def about_puzzle(place: Place, title: str | None, outcome: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    return {"file": place.file or None, "line": place.line, "title": title, "status": outcome, **fields}


def clash_fields(clashes: Sequence[Clash]) -> list[dict[str, Any]]:
    return [{"cells": [cell_name(cell) for cell in clash.cells], "reason": str(clash)} for clash in clashes]


def error_fields(error: BaseException, cause: str) -> dict[str, Any]:
    if isinstance(error, Unsolvable) and error.clashes:
        return {"error": cause, "clashes": clash_fields(error.clashes)}
    if isinstance(error, UnappliedRules):
        return {"error": cause, "unapplied": error.parts}
    return {"error": cause, "found": error.found} if isinstance(error, TimeLimit) else {"error": cause}


def outcome_of(error: BaseException) -> str:
    if isinstance(error, Unsolvable):
        return "clash" if error.clashes else "unsolvable"
    if isinstance(error, MultipleSolutions):
        return "multiple"
    if isinstance(error, TimeLimit):
        return "timeout"
    if isinstance(error, UnappliedRules):
        return "unapplied"
    return "unreadable" if isinstance(error, ParseError) else "failed"

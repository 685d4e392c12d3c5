"""The value of a field, whether it came from JSON, from an array or as the text of a table."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from nonet.errors import ParseError
from nonet.formats.results import Record
from nonet.messages import quoted

_NOTHING = ("", "0", "0.0", "false", "no", "off", "none", "null", "nan", "n/a", "na", "-", "[]", "{}")
_CELL_LIST = r"(?i)\d\.\d+\.\d|\d[\s,;:|/]+\d|r\d+c\d"


def unread(name: str, kind: str = "extra rules") -> ParseError:
    """The refusal of a field that surely changes the puzzle."""
    return ParseError(f"the {kind} under {quoted(name)} are in no form that nonet reads; use f-puzzles JSON")


def ignoring(record: Record, what: str, condition: str) -> Record:
    """The record with a warning that something was left out, which matters under this condition."""
    return record.warning(f"ignored {what}; if {condition}, this is not the whole puzzle")


def decoded(value: Any) -> Any:
    """A list or object that a table holds as text, or that a program holds as an array."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{", "("):
        from nonet.formats.structured.brackets import value_in

        return value_in(value)
    return value.tolist() if hasattr(value, "tolist") else value


def is_nothing(value: Any) -> bool:
    return not value or (isinstance(value, str | float) and str(value).strip().lower() in _NOTHING)


def is_structured(value: Any) -> bool:
    """Whether a value could state cells, unlike a word or a count."""
    return (
        isinstance(value, list | tuple | Mapping)
        or re.search(rf"{_CELL_LIST}|\w{{16}}", str(value)) is not None
    )

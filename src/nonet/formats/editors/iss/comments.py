"""What a record holds beside its board, as comments in ISS text. ISS itself has no place for it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nonet.formats.editors import parts
from nonet.formats.editors.values import as_text
from nonet.formats.results import Record
from nonet.rules.captions import setters_words

_COMMENT = re.compile(r"(?m)^# (Title|Author|Rules|Solution|Extras)( as JSON)?: ?(.*?)\r?$")


def written(record: Record) -> Iterator[str]:
    """`# Title: Dots`, with a comment for each line. What would not read back from that goes as JSON."""
    prose = parts.prose_of(record)
    values: dict[str, Any] = {
        "Title": record.title,
        "Author": record.author,
        # Captions would not fit the rules that read back, and ISS shows those itself.
        "Rules": setters_words(prose or "", record.board),
        "Solution": " ".join(map(str, parts.solution_of(record))),
        "Extras": dict(record.extras or {}),
    }
    for label, value in values.items():
        lines = value.split("\n") if isinstance(value, str) else []
        if value and lines and all(line.isprintable() and line == line.strip() for line in lines):
            yield from (f"# {label}: {line}".rstrip() for line in lines)
        elif value:
            yield f"# {label} as JSON: {json.dumps(value)}"


def with_comments(record: Record, text: str) -> Record:
    values: dict[str, Any] = {}
    for label, is_json, value in _COMMENT.findall(text):
        values[label] = f"{values[label]}\n{value}" if label in values else value
        with suppress(ValueError, RecursionError):
            values |= {label: json.loads(value)} if is_json else {}
    record = record._replace(
        title=as_text(values.get("Title")),
        author=as_text(values.get("Author")),
        answer=parts.as_solution(values.get("Solution"), record.board),
        extras=values["Extras"] if isinstance(values.get("Extras"), dict) else None,
    )
    return parts.with_prose(record, values.get("Rules"))

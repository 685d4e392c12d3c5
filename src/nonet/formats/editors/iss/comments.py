"""A puzzle's title, author and rules text, as comments in ISS text. ISS itself has no place for them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

_LABELS = {"title": "Title", "author": "Author", "rules_text": "Rules"}


def written(texts: Mapping[str, str | None]) -> Iterator[str]:
    """`# Title: Dots`. A text of several lines takes a comment for each."""
    for field, label in _LABELS.items():
        for line in (texts.get(field) or "").splitlines():
            yield f"# {label}: {line}".rstrip()


def texts_in(text: str) -> dict[str, str | None]:
    """The fields of a Record that such comments give."""
    return {
        field: "\n".join(re.findall(rf"(?m)^# {label}: ?(.*?)\r?$", text)) or None
        for field, label in _LABELS.items()
    }

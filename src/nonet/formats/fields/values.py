"""The value of a field, whether it came from JSON, from an array or as the text of a table."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from nonet.formats.fields.keys import SEPARATORS, VARIANT_NAMES, squeezed
from nonet.formats.source.lines import plain
from nonet.unapplied import UnappliedPart

_NOTHING = ("", "0", "0.0", "false", "no", "off", "none", "null", "nan", "n/a", "na", "-")
_TELLING_TEXTS = {b"true", *map(str.encode, VARIANT_NAMES)}


def decoded(value: Any) -> Any:
    """A value as JSON would have it. A table holds lists, objects and `true` as text."""
    value = value.tolist() if hasattr(value, "tolist") else value
    value = value.decode(errors="replace") if isinstance(value, bytes) else value
    if not isinstance(value, str):
        return value
    if value.lstrip()[:1] in ("[", "{", "("):
        from nonet.formats.syntax.brackets import value_in

        if is_structured(parsed := value_in(value)) and (
            not parsed or "," in value or value.lstrip()[0] != "("
        ):
            return parsed
    return value.strip().lower() == "true" or value


def is_nothing(value: Any) -> bool:
    return not value or (isinstance(value, str | float) and str(value).strip().lower() in _NOTHING)


def is_structured(value: Any) -> bool:
    return isinstance(value, list | tuple | Mapping)


def names_variant(value: Any) -> bool:
    return isinstance(value, str) and len(value) < 40 and squeezed(plain(value)) in VARIANT_NAMES


def may_be_a_rule(value: Any) -> bool:
    """Whether a value under an unknown key is an unapplied part. A plain number or text is not."""
    return value is True or is_structured(value) or names_variant(value)


def are_plain(texts: bytes) -> bool:
    """A quick test of many values, one a line. True means that none `may_be_a_rule`."""
    may_be_encoded = not texts.isascii() or b"\\" in texts
    if may_be_encoded or (
        any(opener in texts for opener in b"[{(") and re.search(rb'(?m)^[\s"]*[\[{(]', texts)
    ):
        return False
    return _TELLING_TEXTS.isdisjoint(texts.lower().translate(None, SEPARATORS).split(b"\n"))


def as_part(key: str, value: Any) -> UnappliedPart:
    """A field that is not applied. Its whole value tells it from the same key in another puzzle."""
    import json

    text = f"{key}: {value}" if names_variant(value) else key
    return UnappliedPart("the field", text, source=json.dumps(value, default=str, skipkeys=True))

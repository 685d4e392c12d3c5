"""Checks on the values in editors' formats, with errors that name the place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nonet.errors import ParseError

_NUMBER = re.compile(r"\s*[-+]?\d{1,9}(?:\.0*)?\s*", re.ASCII)


class UnknownForm(ParseError):
    """A value that nonet has no meaning for. Within a rule, it makes that rule an unapplied part."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Errors within this block name the place."""
    try:
        yield
    except ParseError as error:
        raise type(error)(f"{place}: {error}") from None


def is_absent(value: Any) -> bool:
    return value is None or value is False or value in ("", [])


def as_list(value: Any, what: str) -> list[Any]:
    if is_absent(value):
        return []
    if not isinstance(value, list):
        raise UnknownForm(f"expected a list of {what}, found {value!r:.40}")
    return value


def as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UnknownForm(f"expected an object, found {value!r:.40}")
    return value


def as_number(value: Any) -> int:
    if not _NUMBER.fullmatch(str(value)):
        raise UnknownForm(f"expected a whole number, found {value!r:.40}")
    return int(float(value))


def as_text(value: Any) -> str | None:
    return value if isinstance(value, str) and value.strip() else None

"""Checks on the values in editors' formats, with errors that name the place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nonet.errors import ParseError

_NUMBER = re.compile(r"\s*[-+]?\d{1,9}(?:\.0*)?\s*", re.ASCII)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Errors within this block name the place."""
    try:
        yield
    except ParseError as error:
        raise ParseError(f"{place}: {error}") from None


def is_absent(value: Any) -> bool:
    return value is None or value is False or value in ("", [])


def as_list(value: Any, what: str) -> list[Any]:
    if is_absent(value):
        return []
    if not isinstance(value, list):
        raise ParseError(f"expected a list of {what}, found {value!r:.40}")
    return value


def as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ParseError(f"expected an object, found {value!r:.40}")
    return value


def as_number(value: Any) -> int:
    if not _NUMBER.fullmatch(str(value)):
        raise ParseError(f"expected a whole number, found {value!r:.40}")
    return int(float(value))

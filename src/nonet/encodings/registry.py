"""Encodings by name: the built-in ones, registered ones, and other packages' entry points."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from nonet.encodings import classic
from nonet.encodings.formula import Formula
from nonet.errors import BackendError

Encoding = Callable[[Formula], None]

_BUILT_IN: dict[str, Encoding] = {
    "minimal": classic.minimal,
    "efficient": classic.efficient,
    "extended": classic.extended,
    "triad": classic.triad,
}
_registered: dict[str, Encoding] = {}


def register_encoding(name: str, encoding: Encoding) -> None:
    """Add an encoding: a function that states the rules of cells, rows, columns and boxes in a Formula."""
    if name in _BUILT_IN:
        raise BackendError(f"{name!r} is the name of a built-in encoding")
    _registered[name] = encoding


def takes_any_layout(name: str) -> bool:
    """A plugin's encoding works from `size` and `box`, and so knows only square boards."""
    return name in _BUILT_IN


def encoding_names() -> list[str]:
    """Every known encoding."""
    return list(dict.fromkeys([*_BUILT_IN, *_registered, *_entry_points()]))


def get_encoding(name: str) -> Encoding:
    """The encoding of this name. Raises BackendError if there is none."""
    if encoding := _BUILT_IN.get(name) or _registered.get(name):
        return encoding
    if name not in _entry_points():
        raise BackendError(f"unknown encoding {name!r}; choose from {', '.join(encoding_names())}")
    try:
        loaded: Encoding = _entry_points()[name].load()
    except (ImportError, AttributeError) as error:
        raise BackendError(f"encoding {name!r} is not available: {error}") from error
    return loaded


@cache
def _entry_points() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="nonet.encodings")}

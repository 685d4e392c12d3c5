"""A book as a TOML file. docs/books.md has the format."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from nonet.api.books.sections import BookSection
from nonet.errors import ParseError
from nonet.formats import read
from nonet.formats.source.chunks import as_utf8
from nonet.messages import printable, quoted

VERSION = 1

_Requirement = tuple[str, Callable[[Any], bool]]


def _list_of(value: Any, *types: type) -> bool:
    return isinstance(value, list) and all(type(item) in types for item in value)


_TEXT: _Requirement = "text in quotes", lambda value: isinstance(value, str)
_SWITCH: _Requirement = "true or false", lambda value: isinstance(value, bool)
_COUNT: _Requirement = "a whole number, 1 or more", lambda value: type(value) is int and value > 0
_OF_THE_BOOK: dict[str, _Requirement] = {
    **dict.fromkeys(["title", "subtitle", "author", "copyright", "paper", "font"], _TEXT),
    "per_page": _COUNT,
    "large_print": _SWITCH,
    "seed": ("a whole number or text", lambda value: type(value) in (int, str)),
    "labels": (
        "a table of texts",
        lambda value: isinstance(value, dict) and _list_of([*value.values()], str),
    ),
    "section": ("tables, each under [[section]]", lambda value: _list_of(value, dict)),
}
_OF_A_SECTION: dict[str, _Requirement] = {
    **dict.fromkeys(["puzzles", "title", "introduction", "kind", "rules", "technique", "symmetry"], _TEXT),
    **dict.fromkeys(["count", "per_page", "size"], _COUNT),
    **dict.fromkeys(["graded", "minimal", "hard"], _SWITCH),
    "clues": ("a whole number", lambda value: type(value) is int),
    "grade": ("a name or a list of names", lambda value: isinstance(value, str) or _list_of(value, str)),
    "rating": ("two numbers, as in [4.5, 6]", lambda value: _list_of(value, int, float) and len(value) == 2),
    "box": ("rows and columns, as in [2, 3]", lambda value: _list_of(value, int) and len(value) == 2),
}


def read_book(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The arguments for `book` that the TOML file at `path` gives: `book(**read_book("spring.toml"))`.

    The files that it names are looked for beside it.
    """
    import tomllib

    file = Path(path)
    try:
        text = b"".join(as_utf8(iter([file.read_bytes()]), None)).decode("utf-8-sig")
        values = tomllib.loads(text)
        if (version := values.pop("version", VERSION)) != VERSION or type(version) is not int:
            raise ParseError(
                f"this nonet reads only version {VERSION}, written as a number, and not {version!r:.20}"
            )
        settings = _checked(values, _OF_THE_BOOK)
        if "font" in settings:
            settings["font"] = file.parent / os.path.expanduser(settings["font"])
        tables = enumerate(settings.pop("section", []), 1)
        return settings | {"puzzles": [_section(table, number, file.parent) for number, table in tables]}
    except (ValueError, RecursionError) as error:
        raise ParseError(f"{printable(str(file))}: {printable(str(error))}") from None


def _section(table: Mapping[str, Any], number: int, folder: Path) -> BookSection:
    try:
        settings = _checked(table, _OF_A_SECTION)
        if "puzzles" in settings:
            settings["puzzles"] = folder / os.path.expanduser(settings["puzzles"])
        if "rules" in settings and os.path.isfile(model := folder / settings["rules"]):
            settings["rules"], *others = read(model)
            if others:
                raise ParseError("the file of rules must hold one puzzle")
        settings |= {key: tuple(value) for key, value in settings.items() if isinstance(value, list)}
        if isinstance(settings.get("grade"), str):
            settings["grade"] = settings["grade"].split(",")
        return BookSection(**settings)
    except ParseError as error:
        raise ParseError(f"section {number}: {error}") from None


def _checked(table: Mapping[str, Any], requirements: Mapping[str, _Requirement]) -> dict[str, Any]:
    settings = {key.replace("-", "_"): value for key, value in table.items()}
    for key, value in settings.items():
        if key not in requirements:
            close = get_close_matches(key, requirements, n=1)
            advice = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(requirements)}"
            if key in _OF_THE_BOOK or key in _OF_A_SECTION:
                advice = (
                    "it belongs " + ("above the first" if key in _OF_THE_BOOK else "under a") + " [[section]]"
                )
            raise ParseError(f"no setting here is called {quoted(key)}; {advice}")
        wanted, fits = requirements[key]
        if not fits(value):
            raise ParseError(f"{key} must be {wanted}, not {value!r:.40}")
    return settings

"""The text form of the puzzles at janko.at: keywords and blocks of rows, between `begin` and `end`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nonet.errors import ParseError
from nonet.formats.cells import Options
from nonet.formats.results import Record
from nonet.formats.shapes.rows import on_layout
from nonet.layout_specs import ALIASES, NAMED, resolved
from nonet.messages import quoted

KIND = r"(?i)\s*puzzle\s+sudoku\s*,\s*(\S.*?)\s*"
_HARMLESS_BLOCKS = ("problem", "solution", "moves")


def read_janko(texts: Iterable[str], options: Options) -> Record:
    """The puzzle in the lines between `begin` and `end`."""
    keywords: dict[str, str] = {}
    blocks: dict[str, list[list[str]]] = {}
    block: list[list[str]] = []
    kind = ""
    for text in filter(str.strip, texts):
        word, *rest = text.split(maxsplit=1)
        if named := re.fullmatch(KIND, text):
            kind = named[1].lower()
        elif len(word) < 3 or not word.isalpha():
            block.append(text.split())
        elif rest:
            keywords[word.lower()] = rest[0].strip()
        else:
            block = blocks.setdefault(word.lower(), [])
    if kind not in NAMED and kind not in ALIASES and not options.layout:
        raise ParseError(
            f"nonet does not read the kind {quoted(kind)}; if it is only overlapping grids, pass --layout"
        )
    if unread := next((name for name, rows in blocks.items() if rows and name not in _HARMLESS_BLOCKS), None):
        raise ParseError(f"the block {quoted(unread)} may hold rules, and nonet does not read it")
    if not blocks.get("problem"):
        raise ParseError("no rows follow a line 'problem'")
    stated = options.layout or kind
    record = on_layout(blocks["problem"], stated, options.alphabet)._replace(author=keywords.get("author"))
    layout = resolved(stated)
    for name, sides in {
        "size": (layout.height, layout.width),
        "rows": [layout.height],
        "cols": [layout.width],
    }.items():
        if name in keywords and {keywords[name]} != set(map(str, sides)):
            raise ParseError(
                f"'{name}' is {quoted(keywords[name])}, but the canvas is {layout.height}x{layout.width}"
            )
    if not blocks.get("solution"):
        return record
    try:
        return record._replace(answer=on_layout(blocks["solution"], stated, options.alphabet).board)
    except ParseError as error:
        return record._replace(answer_error=ParseError(f"the answer cannot be read: {error}"))

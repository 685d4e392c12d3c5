"""The text form of the puzzles at janko.at: keywords and blocks of rows, between `begin` and `end`."""

from __future__ import annotations

import re
from itertools import islice

from nonet.errors import ParseError
from nonet.formats.building.answers import with_answer
from nonet.formats.building.cells import build
from nonet.formats.fields.applying import with_fields
from nonet.formats.limits import MAX_RECORD
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.source.lines import Line
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.layouts import on_layout
from nonet.formats.syntax.raw import Items
from nonet.layout_specs import ALIASES, NAMED, resolved
from nonet.messages import quoted

_KIND = r"(?i)\s*puzzle\s+sudoku\s*,\s*(\S.*?)\s*"
_MOST_LINES_BEFORE_KIND = 20


def read(context: Context, first: Line) -> Items | None:
    """Claims a puzzle that names its kind. A classic one is just a grid under some titles."""
    lines, head = context.lines, []
    for line in islice(lines, _MOST_LINES_BEFORE_KIND):
        head.append(line)
        if re.fullmatch(_KIND, line.text) or line.text.strip().lower() in ("problem", "end", "begin"):
            break
    lines.put_back(head)
    if not head or not (kind := re.fullmatch(_KIND, head[-1].text)):
        return None
    texts, length = [], 0
    for line in lines:
        if (word := line.text.strip().lower()) in ("begin", "end"):
            lines.put_back([line] if word == "begin" else [])
            break
        if (length := length + len(word) + 1) > MAX_RECORD:
            raise lines.too_large(first)
        texts.append(line.text)
    return [_record(kind[1].lower(), texts, context.options)._replace(place=lines.place(first))]


def _record(kind: str, texts: list[str], options: Options) -> Record:
    keywords: dict[str, str] = {}
    blocks: dict[str, list[list[str]]] = {}
    block: list[list[str]] = []
    for word, *rest in map(str.split, filter(str.strip, texts)):
        if len(word) < 3 or not word.isalpha():
            block.append([word, *rest])
        elif rest:
            keywords[word.lower()] = " ".join(rest)
        else:
            block = blocks.setdefault(word.lower(), [])
    if kind not in NAMED and kind not in ALIASES and not options.layout:
        raise ParseError(
            f"nonet does not read the kind {quoted(kind)}; if it is only overlapping grids, pass --layout"
        )
    if not (rows := blocks.pop("problem", None)):
        raise ParseError("no rows follow a line 'problem'")
    stated = options.layout or kind
    record, layout = build(on_layout(rows, stated), options), resolved(stated)
    for name, sides in {
        "size": (layout.height, layout.width),
        "rows": [layout.height],
        "cols": [layout.width],
    }.items():
        if name in keywords and {keywords[name]} != set(map(str, sides)):
            raise ParseError(
                f"'{name}' is {quoted(keywords[name])}, but the canvas is {layout.height}x{layout.width}"
            )
    record = with_fields(
        record._replace(author=keywords.get("author")), blocks | {"options": keywords.get("options")}, options
    )
    solution = blocks.get("solution")
    return (
        with_answer(record, lambda: build(on_layout(solution, stated), options).board) if solution else record
    )

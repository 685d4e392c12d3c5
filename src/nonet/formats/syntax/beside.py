"""The readers of what stands among grids: `name: value` lines, maps, and lines about cells."""

from __future__ import annotations

import re
from itertools import pairwise
from math import isqrt
from typing import Any

from nonet.formats.alphabets import BLANKS
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.source.lines import Line
from nonet.formats.syntax import maps
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import Field, Items
from nonet.formats.syntax.rows import holds_puzzle, is_comment, is_ruling
from nonet.layout import MAX_SIZE

_FIELD = (
    r"[#%/\s]*+(?:letting |const )?([A-Za-z][\w -]{0,30}?)\s*(?:[:=]| be )\s*"
    r"""["']?([^\s\[{("'].*?)["']?[;,]?\s*"""
)
_JANKO_VARIANT = "^(?:puzzle sudoku, *|options +)"
_CELL = "[rR][0-9]{1,3}[cC][0-9]{1,3}"
_CAGE_LINE = rf"\s*(?:([0-9]{{1,5}})[\s:=,]+)?((?:{_CELL}[\s,+]*)+?)(?:[\s:=]+([0-9]{{1,5}}))?\s*"
AREA_ROLES = ("layout", "regions", "extra regions", "cages", "totals")
REGION_MAP = "region map"
"""The key of a map that has none in its file."""
_IN_COMMENTS = ("variant", "switch", "box", "box rows", "box columns", "regions")
_ON_LINES = (*_IN_COMMENTS, *AREA_ROLES, "rules", "clues")
_TOTAL = r"(\w+)\s*[=:]\s*([0-9]+)[\s,;]*"


def read_field(context: Context, line: Line) -> Items | None:
    """Claims a line such as `variant: diagonal`, whose key says something of the puzzle beside it."""
    text = re.sub(_JANKO_VARIANT, "variant: ", line.text)
    field = (
        re.fullmatch(_FIELD, text) if len(text) <= 16 * MAX_SIZE and not context.given.as_answers else None
    )
    roles = _IN_COMMENTS if is_comment(text) else _ON_LINES
    if not field or context.role_of(field[1]) not in roles:
        return None
    labels = maps.labels_in(field[2])
    if (
        context.role_of(field[1]) != "rules"
        and (holds_puzzle(field[2]) or labels)
        and not (labels and maps.is_map(labels))
    ):
        return None  # The label of a puzzle.
    return [Field(line.number, field[1].lower(), field[2])]


def read_map(context: Context, first: Line) -> Items | None:
    """Claims the rows of a map, and for a map of cages the totals under it."""
    lines, held = context.lines, context.held_size
    if context.given.as_answers or (context.in_list and not held):
        return None
    if context.in_list and (whole := maps.labels_in(first.text, held)) and maps.is_map(whole):
        return _map_fields(context, first, whole)
    heading = context.role_of(context.title or "") in AREA_ROLES
    row = _labels(first.text, with_blanks=bool(held or heading))
    width = len(row)
    if not SMALLEST_GRID <= width <= MAX_SIZE:
        return None
    taken: list[Line] = []
    labels = row
    while len(labels) < width * width and len(taken) < 3 * width and lines.ready() and (line := lines.take()):
        taken.append(line)
        if line.text.strip() and not is_ruling(line.text):
            if len(row := _labels(line.text)) != width:
                break
            labels = labels + row
            if len(labels) == 2 * width and not heading and _has_lone_labels(labels[:width], row):
                break
    # Under a heading such as `Regions`, the areas need not be connected. A puzzle may have such a title too.
    if len(labels) < width * width or not (maps.is_map(labels) or (heading and _repeats_in_a_row(labels))):
        lines.put_back(taken)
        return None
    return _map_fields(context, first, labels)


def read_cell_lines(context: Context, first: Line) -> Items | None:
    """Claims lines that speak of cells by name: cages such as `8: r1c1 r1c2`, or clues that are not read."""
    if (
        not _speaks_of_cells(first.text)
        or context.given.as_answers
        or (context.in_list and not context.held_size)
    ):
        return None
    lines, texts = context.lines, [first.text]
    while len(texts) < MAX_SIZE**2 and lines.ready() and (line := lines.take()):
        if not _speaks_of_cells(line.text):
            lines.put_back([line])
            break
        texts.append(line.text)
    found = [re.fullmatch(_CAGE_LINE, text) for text in texts]
    cages = [
        [int(one[1] or one[3]), re.findall(_CELL, one[2])]
        for one in found
        if one and bool(one[1]) != bool(one[3])
    ]
    if len(cages) == len(texts) and any(len(re.findall(_CELL, text)) > 1 for text in texts):
        return [Field(first.number, "cages", cages)]
    return [Field(first.number, "lines about cells", texts)]


def _speaks_of_cells(text: str) -> bool:
    """Whether a line starts with a cell's name. A line of names alone is a table's header instead."""
    return bool(re.match(rf"[\d\s:=,]*{_CELL}", text) and re.search(r"[^\s,;|]", re.sub(_CELL, "", text)))


def _has_lone_labels(first: list[str], second: list[str]) -> bool:
    """Whether no label in the first row equals a neighbour. Such rows start a puzzle, not a map."""
    pairs = [*pairwise(first), *zip(first, second, strict=True)]
    return not BLANKS.issuperset(first) and not any(
        one == other and one not in BLANKS for one, other in pairs
    )


def _repeats_in_a_row(labels: list[str]) -> bool:
    size = isqrt(len(labels))
    rows = (
        [label for label in labels[at : at + size] if label not in BLANKS]
        for at in range(0, len(labels), size)
    )
    return any(len(set(row)) < len(row) for row in rows)


def follows_a_line(head: str, context: Context) -> bool:
    """Whether, in the head of a file, a map or a field stands under the first one-line puzzle."""
    if not (found := re.search(r"(?m)^([0-9.]{16,})\s*\n(.+)", head)):
        return False
    field, labels = re.fullmatch(_FIELD, found[2]), maps.labels_in(found[2])
    return bool(
        context.role_of(field[1]) in _ON_LINES
        if field
        else labels and len(labels) == len(found[1]) and maps.is_map(labels)
    )


def _map_fields(context: Context, first: Line, labels: list[str]) -> Items:
    count, context.title = len(set(labels)), None
    if count * count <= len(labels):
        return [Field(first.number, REGION_MAP, labels)]
    totals = _totals(context, count, len(labels))
    return [
        Field(first.number, "cage map", labels),
        *([Field(first.number, "totals", totals)] if totals else []),
    ]


def _labels(text: str, *, with_blanks: bool = True) -> list[str]:
    """The labels in a row of a map."""
    if not re.fullmatch(r"""[\w\s,;|"'\[\].-]+""", text) or (not with_blanks and re.search("[._-]", text)):
        return []
    words = re.findall(r"[\w.-]+", text)
    return words if len(words) >= SMALLEST_GRID and max(map(len, words)) <= 3 else list("".join(words))


def _totals(context: Context, cages: int, cells: int) -> Any:
    """`A = 3` for each cage, or bare numbers: one a cage, or one a cell."""
    lines = context.lines
    taken: list[Line] = []
    by_label: dict[str, str] = {}
    numbers: list[str] = []
    while (
        len(by_label) < cages and len(numbers) < cells and len(taken) < 2 * cells and (line := lines.take())
    ):
        taken.append(line)
        text = line.text.strip()
        if re.fullmatch(f"(?:{_TOTAL})++", text):
            by_label |= dict(re.findall(_TOTAL, text))
            taken = []
        elif re.fullmatch(r"[\d\s,;.-]*\d[\d\s,;.-]*|[.-](?: +[.-])+", text):
            numbers += re.findall(r"[^\s,;]+", text)
        elif numbers or (text and not is_ruling(text) and context.role_of(text) != "totals"):
            lines.put_back([taken.pop()])
            break
    # Cage totals add up to the sum of a solved grid, which tells them from givens.
    side = isqrt(cells)
    if (
        not by_label
        and sum(int(number) for number in numbers if number.isdigit() and len(number) < 9)
        == cells * (side + 1) // 2
    ):
        return numbers
    lines.put_back(taken)
    return by_label

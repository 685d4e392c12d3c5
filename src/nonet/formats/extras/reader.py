"""The readers of what stands among grids: `name: value` lines, maps, and lines about cells."""

from __future__ import annotations

import re
from itertools import pairwise
from math import isqrt
from typing import Any

from nonet.formats.alphabets import BLANKS
from nonet.formats.context import Context, Items
from nonet.formats.extras import maps
from nonet.formats.extras.names import ANY_VARIANT, AREA_ROLES, Role, role_of, squeezed
from nonet.formats.extras.surroundings import REGION_MAP
from nonet.formats.files.lines import Line
from nonet.formats.grids.rows import is_ruling
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.listings.one_line import holds_puzzle, is_comment
from nonet.layout import MAX_SIZE

_FIELD = (
    r"[#%/\s]*+(?:letting |const )?([A-Za-z][\w -]{0,30}?)\s*(?:[:=]| be )\s*"
    r"""["']?([^\s\[{("'].*?)["']?[;,]?\s*"""
)
_JANKO_VARIANT = "^(?:puzzle sudoku, *|options +)"
_CELL = "[rR][0-9]{1,3}[cC][0-9]{1,3}"
_CAGE_LINE = rf"\s*(?:([0-9]{{1,5}})[\s:=,]+)?((?:{_CELL}[\s,+]*)+?)(?:[\s:=]+([0-9]{{1,5}}))?\s*"
_IN_COMMENTS = (Role.VARIANT, Role.KIND, Role.SWITCH, Role.BOX, Role.BOX_HEIGHT, Role.BOX_WIDTH, Role.REGIONS)
_LABELS_OF_GRIDS = (Role.GIVENS, Role.EDITABLE, Role.PROGRESS, Role.MARKS)
_TOTAL = r"(\w+)\s*[=:]\s*([0-9]+)[\s,;]*"


def read_field(context: Context, line: Line) -> bool:
    """Takes a line such as `variant: diagonal`, unless it is known to be a mere caption."""
    text = (
        re.sub(_JANKO_VARIANT, "variant: ", line.text)
        if line.text.startswith(("puzzle s", "options "))
        else line.text
    )
    if (":" not in text and "=" not in text and " be " not in text) or len(text) > 16 * MAX_SIZE:
        return False
    if not (field := re.fullmatch(_FIELD, text)) or not (role := role_of(field[1])):
        return False
    name, value = field[1].lower(), field[2]
    if role in _LABELS_OF_GRIDS or (is_comment(text) and role not in _IN_COMMENTS):
        return False
    if role is Role.SWITCH and is_comment(text) and value.lower() not in ("1", "true", "yes", "on"):
        return False
    labels = maps.labels_in(value)
    if not (labels and maps.is_map(labels)) and (labels or holds_puzzle(value)) and role is not Role.RULES:
        return False  # The label of a puzzle.
    if role is Role.KIND and not re.search(rf"^x$|{ANY_VARIANT}|classic|standard|normal", squeezed(value)):
        return False
    if role in (Role.GROUPS, Role.TOTALS, Role.CLUES, Role.DRAWINGS) and not re.search(
        r"\d\W+\d|\dx\d|\w{16}|(?i:true)", value
    ):
        return False
    context.add_field(line, name, value)
    return True


def read_map(context: Context, first: Line) -> Items | None:
    """Claims the rows of a map, and for a map of cages the totals under it."""
    lines, held = context.lines, context.surroundings.held
    if (
        held
        and context.in_list
        and (whole := maps.labels_in(first.text, held.board.size))
        and maps.is_map(whole)
    ):
        return _add_map(context, first, whole)
    if context.in_list and not held:
        return None
    heading = context.title if role_of(context.title or "") in AREA_ROLES else None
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
    context.in_list = False
    return _add_map(context, first, labels)


def read_cell_lines(context: Context, first: Line) -> Items | None:
    """Claims lines that speak of cells by name: cages such as `8: r1c1 r1c2`, or clues that are not read."""
    if not _speaks_of_cells(first.text) or (context.in_list and not context.surroundings.held):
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
        context.add_field(first, "cages", cages)
    else:
        context.add_field(first, "lines about cells", texts)
    return iter(())


def _speaks_of_cells(text: str) -> bool:
    """Whether a line starts with a cell's name. A line of names alone is a table's header instead."""
    return bool(
        ("c" in text or "C" in text)
        and re.match(rf"[\d\s:=,]*{_CELL}", text)
        and re.search(r"[^\s,;|]", re.sub(_CELL, "", text))
    )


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


def follows_a_line(head: str) -> bool:
    """Whether, in the head of a file, a map or a field stands under the first one-line puzzle."""
    if not (found := re.search(r"(?m)^([0-9.]{16,})\s*\n(.+)", head)):
        return False
    field, labels = re.fullmatch(_FIELD, found[2]), maps.labels_in(found[2])
    return bool(
        role_of(field[1]) if field else labels and len(labels) == len(found[1]) and maps.is_map(labels)
    )


def _add_map(context: Context, first: Line, labels: list[str]) -> Items:
    count = len(set(labels))
    are_cages = count * count > len(labels)
    context.title = None
    context.add_field(first, "cage map" if are_cages else REGION_MAP, labels)
    if are_cages and (totals := _totals(context, count, len(labels))):
        context.add_field(first, "totals", totals)
    return iter(())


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
        elif numbers or (text and not is_ruling(text) and role_of(text) is not Role.TOTALS):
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

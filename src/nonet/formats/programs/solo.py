"""Game IDs of Solo, from Simon Tatham's collection: `3x3:5_3b7d...`, with jigsaw, X and killer kinds."""

from __future__ import annotations

import re
from itertools import pairwise
from urllib.parse import unquote

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.fields import areas
from nonet.formats.fields.applying import with_fields
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.syntax.cells import count_error
from nonet.layout import MAX_SIZE, Position

_ID = r"([0-9]{1,2})(?:x([0-9]{1,2})|(?=[xk]*j))([a-z][a-z0-9]{0,9})?(?:#[0-9]+|:([a-z0-9_,]+))"


def read(text: str) -> Record:
    """A game ID, or a link that ends in one."""
    if not (found := re.fullmatch(_ID, unquote(text.partition("#")[2]) if "/" in text else text)):
        raise ParseError("this link does not end in a Solo game ID")
    rows, columns, flags, description = found.groups("")
    if not description:
        raise ParseError("this Solo game ID is a random seed; copy the one under Game > Specific instead")
    flags = re.sub("d.", "", flags)  # The difficulty.
    size = int(rows) * int(columns or 1)
    if not 0 < size <= MAX_SIZE:
        raise ParseError(f"this Solo game ID has a side of {size}, which is not from 1 to {MAX_SIZE}")
    is_jigsaw, is_killer = "j" in flags or columns == "1", "k" in flags
    parts, expected = description.split(","), 1 + is_jigsaw + 2 * is_killer
    if len(parts) != expected:
        raise ParseError(f"this Solo game ID has {len(parts)} parts after its colon, {expected} expected")
    box = (1, size) if is_jigsaw else (int(rows), int(columns))
    record = Record(Board(_numbers(parts[0], size), box=box))
    if is_jigsaw:
        if not areas.are_regions(regions := _areas(parts[1], size), size):
            raise ParseError(f"the regions in this Solo game ID do not have {size} cells each")
        record = areas.with_regions(record, regions)
    if is_killer:
        totals = _numbers(parts[-1], size)
        cages = [
            (cells, max(totals[row * size + column] for row, column in cells) or None)
            for cells in _areas(parts[-2], size)
        ]
        record = areas.with_cages(record, cages)
    return with_fields(record, {"diagonal": "x" in flags}, Options())


def _numbers(part: str, size: int) -> list[int]:
    """A letter is a run of empty cells: `a` one, and `z` 26."""
    numbers: list[int] = []
    for token in re.findall("[0-9]+|[a-z]", part[: 4 * size * size + 4]):
        numbers += [int(token)] if token.isdigit() else [0] * (ord(token) - ord("a") + 1)
    if len(numbers) != size * size:
        raise ParseError(f"in this Solo game ID, {count_error(len(numbers), size)}")
    return numbers


def _areas(part: str, size: int) -> list[list[Position]]:
    """Each character counts the open edges before the next wall; `z` is 25 and no wall."""
    across = [edge for row in range(size) for edge in pairwise((row, column) for column in range(size))]
    edges = across + [(first[::-1], second[::-1]) for first, second in across]
    walls = "".join(
        "." * 25 if char == "z" else "." * max(ord(char) - ord("a") + 1, 0) + "|"
        for char in part[: len(edges) + 2]
    )
    if len(walls) != len(edges) + 1 or not re.fullmatch("[a-z_]+", part):
        raise ParseError(f"the outlines in this Solo game ID do not fit a {size}x{size}")
    area_of = {(row, column): [(row, column)] for row in range(size) for column in range(size)}
    for (first, second), wall in zip(edges, walls, strict=False):
        if wall == "." and area_of[first] is not area_of[second]:
            smaller, larger = sorted((area_of[first], area_of[second]), key=len)
            larger += smaller
            area_of |= dict.fromkeys(smaller, larger)
    return [sorted(cells) for cell, cells in area_of.items() if cell == cells[0]]

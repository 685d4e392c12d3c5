"""Regions and cages, as a map with a label in each cell or as lists of cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import isqrt
from typing import Any

from nonet.errors import ParseError
from nonet.formats.limits import SMALLEST_GRID
from nonet.formats.results import Record
from nonet.formats.syntax.maps import areas_of, labels_in, scalars
from nonet.layout import Layout, Position
from nonet.messages import quoted

_CELL_KEYS = ("cells", "indices", "squares", "coords", "coordinates", "positions")
_TOTAL_KEYS = ("sum", "total", "result", "target", "value", "clue")
_CAPTION_KEYS = ("id", "name", "label", "color", "colour", "size")
_LARGEST_CAGE = SMALLEST_GRID**2 - 1
"""A longer list of numbers may be a whole grid."""


def map_in(value: Any, size: int | None = None) -> list[str] | None:
    """`labels_in`, also for an object that has the names of the cells as its keys."""
    if isinstance(value, Mapping) and all(map(_coordinates, value)):
        value = [value[cell] for cell in sorted(value, key=_coordinates)]
    return labels_in(value, size)


def are_regions(areas: Iterable[Sequence[Position]], size: int) -> bool:
    """Whether these divide the board as its boxes would."""
    areas = list(areas)
    return [*map(len, areas)] == [size] * size and len({*chain(*areas)}) == size * size


def with_regions(record: Record, regions: Iterable[Sequence[Position]]) -> Record:
    """The record with these regions in place of its boxes."""
    from nonet.rules import Jigsaw

    board = record.board
    regions = sorted(tuple(sorted(cells)) for cells in regions)
    box = regions[0][-1][0] + 1, regions[0][-1][1] + 1
    rules = board.rules
    if box[0] * box[1] != board.size or list(Layout.square(board.size, box).boxes) != regions:
        box, rules = (1, board.size), (Jigsaw(regions), *rules)
    return record.with_board(board.rebuilt(Layout.square(board.size, box), rules))


def with_cages(record: Record, cages: Iterable[tuple[Sequence[Position], int | None]]) -> Record:
    from nonet.rules import Cage

    return record.with_board(record.board.with_rules(*(Cage(cells, total) for cells, total in cages)))


def mapped_cages(labels: Sequence[str], totals: Any) -> list[tuple[list[Position], int]]:
    """The cages of a map. Their totals come by label, in the order of the labels, or each in its cage."""
    size, areas = isqrt(len(labels)), areas_of(labels)
    if not isinstance(totals, Mapping):
        numbers = re.findall(r"[^\s,;|]+", " ".join(map(str, scalars(totals))))
        if len(numbers) == len(labels):
            totals = {
                label: one for label, one in zip(labels, numbers, strict=True) if one.isdigit() and one != "0"
            }
        elif len(numbers) == len(areas):
            totals = dict(zip(sorted(areas, key=lambda label: (len(label), label)), numbers, strict=True))
        else:
            raise ParseError(f"the map has {len(areas)} cages, but there are {len(numbers)} totals")
    by_label = {str(label): total for label, total in totals.items()}
    if missing := [label for label in areas if _whole(by_label.get(label)) is None]:
        raise ParseError(f"of the cages in the map, {quoted(missing[0])} has no total")
    if max(map(len, areas.values())) > size:
        raise ParseError(f"one of the cages in the map has more than {size} cells")
    return [(cells, int(by_label[label])) for label, cells in areas.items()]


def is_cage(item: Any) -> bool:
    """Whether this is an object with a list of cells and a total."""
    return (
        isinstance(item, Mapping)
        and isinstance(cells := _first(item, _CELL_KEYS), list | tuple)
        and all(len(_coordinates(cell)) in (1, 2) for cell in cells)
        and len(cells) <= _LARGEST_CAGE
        and _whole(_first(item, _TOTAL_KEYS)) is not None
    )


def listed_cages(items: Any, size: int) -> list[tuple[list[Position], int | None]] | None:
    """The cages in a list of objects, or of pairs of a total and cells. None for any other form."""
    pairs = _cells_and_totals(items)
    areas = listed_areas([cells for cells, _ in pairs], size)
    return [(cells, _whole(total)) for cells, (_, total) in zip(areas, pairs, strict=True)] if areas else None


def cell_count(cages: Any) -> int:
    return sum(len(cells) for cells, _ in _cells_and_totals(cages))


def _cells_and_totals(items: Any) -> list[tuple[Sequence[Any], Any]]:
    """Each cage's cells and total. Empty if any item is no cage, or has more, such as an operator."""
    pairs: list[tuple[Sequence[Any], Any]] = []
    for item in items if isinstance(items, list | tuple) else []:
        match item:
            case [int(total), [*cells]] | [[*cells], int(total)]:
                pairs.append((cells, total))
            case _ if is_cage(item) and set(item) <= {*_CELL_KEYS, *_TOTAL_KEYS, *_CAPTION_KEYS}:
                pairs.append((_first(item, _CELL_KEYS), _first(item, _TOTAL_KEYS)))
            case _:
                return []
    return pairs


def listed_areas(lists: Any, size: int) -> list[list[Position]] | None:
    """Lists of cells, each `r1c1`, a row and a column, or an index.

    None for any other form, or if nothing shows whether the numbers count from 0 or from 1.
    """
    lists = list(lists.values()) if isinstance(lists, Mapping) else lists
    if not isinstance(lists, list | tuple):
        return None
    lists = [
        _first(cells, _CELL_KEYS) if isinstance(cells, Mapping) and not is_cage(cells) else cells
        for cells in lists
    ]
    if not all(isinstance(cells, list | tuple) and cells for cells in lists):
        return None
    areas = [[_coordinates(cell) for cell in cells] for cells in lists]
    lengths, numbers = {*map(len, chain(*areas))}, {*chain(*chain(*areas))}
    if lengths not in ({1}, {2}):
        return None
    end = size if lengths == {2} else size * size
    is_named = all(isinstance(cell, str) for cell in chain(*lists))
    first = 1 if is_named or end in numbers else 0 if 0 in numbers else None
    if first is None or min(numbers) < first or max(numbers) >= end + first:
        return None
    return [
        [(cell[0] - first, cell[1] - first) if cell[1:] else divmod(cell[0] - first, size) for cell in cells]
        for cells in areas
    ]


def _coordinates(cell: Any) -> tuple[int, ...]:
    if isinstance(cell, str):
        named = re.fullmatch(r"(?i)r([0-9]{1,3})c([0-9]{1,3})", cell)
        return tuple(map(int, named.groups())) if named else ()
    if isinstance(cell, Mapping):
        cell = _first(cell, ("row", "r", "y")), _first(cell, ("column", "col", "c", "x"))
    numbers = tuple(cell) if isinstance(cell, list | tuple) else (cell,)
    return numbers if all(type(number) is int for number in numbers) else ()


def _first(item: Mapping[Any, Any], keys: Sequence[str]) -> Any:
    return next((item[key] for key in keys if key in item), None)


def _whole(value: Any) -> int | None:
    return int(value) if isinstance(value, int | str) and re.fullmatch("[0-9]{1,9}", str(value)) else None

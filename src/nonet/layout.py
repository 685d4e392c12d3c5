"""The shape of a board: its cells, its digits and its houses.

A *position* is `(row, column)` on the canvas, from 0. An *index* numbers the cells in reading order.
A *house* is a named group of cells in which no digit repeats. A *full* house holds every digit.
Cells and masks hold *ranks*, with 1 for the lowest digit. A rank is the digit itself unless there is a 0.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from math import isqrt
from typing import Any, NamedTuple

from nonet.deadline import check_ambient
from nonet.errors import ParseError

Position = tuple[int, int]
Box = tuple[int, int]
"""The shape of a box: `(rows, columns)`."""

MAX_SIZE = 256


class House(NamedTuple):
    name: str
    """How messages name it: `column 3`."""
    kind: str
    """`row`, `column`, `box` or `region`."""
    indices: tuple[int, ...]


class Layout:
    """An immutable shape. Build one with `square`, `rectangle` or `overlapping`, and add `with_houses`.

    Houses may overlap in any way, and need not be full.
    """

    def __init__(
        self,
        positions: Iterable[Position],
        digit_count: int,
        box: Box,
        houses: Iterable[House],
        lowest_digit: int = 1,
        grid: Layout | None = None,
    ) -> None:
        self.positions = tuple(positions)
        """Where each cell is. Any other place on the canvas is a hole."""
        self.height = max(self.positions)[0] + 1
        self.width = max(map(operator.itemgetter(1), self.positions)) + 1
        self.digit_count = digit_count
        self.lowest_digit = lowest_digit
        self.box = box
        """`(1, digit_count)` if there are no boxes."""
        self.houses = tuple(houses)
        self.base = self
        """The layout without the houses that a board's rules add."""
        self.grid = grid or self
        """`base` without the extra cells that rules add, which come last in `positions`."""

    @staticmethod
    def square(size: int = 9, box: Box | None = None) -> Layout:
        """An ordinary grid. By default its boxes are the squarest, wider than tall."""
        _check_side(size)
        return _square(default_box(size) if box is None else _tiling(box, size, size, size))

    @staticmethod
    def rectangle(
        height: int, width: int, *, box: Box | None = None, digits: range | None = None, lines: bool = True
    ) -> Layout:
        """A grid that has boxes only if `box` is given. Without `lines`, rows and columns may repeat digits.

        `digits` starts at 0 or 1, and by default runs from 1 to the longer side.
        """
        _check_side(height)
        _check_side(width)
        longest_line = max(height, width) if lines else 1
        digits = range(1, max(height, width) + 1) if digits is None else _digit_range(digits, longest_line)
        box = (1, len(digits)) if box is None else _tiling(box, height, width, len(digits), must_fill=False)
        positions = [*product(range(height), range(width))]
        rows = [range(top, top + width) for top in range(0, len(positions), width)]
        houses = (house for house in _grid_houses(rows, box) if lines or house.kind == "box")
        return Layout(positions, len(digits), box, houses, digits.start)

    @staticmethod
    def overlapping(corners: Iterable[Position], size: int = 9, *, box: Box | None = None) -> Layout:
        """Square grids that share cells, each placed by its top left corner."""
        box = Layout.square(size, box).box
        placed = sorted({(operator.index(top), operator.index(left)) for top, left in corners})
        if not placed or min(map(min, placed)) < 0:
            raise ParseError("overlapping grids need one corner or more, with rows and columns from 0")
        _check_side(max(map(max, placed)) + size)
        spans = [(range(top, top + size), range(left, left + size)) for top, left in placed]
        positions = sorted({position for span in spans for position in product(*span)})
        index_of = {position: index for index, position in enumerate(positions)}
        houses: dict[tuple[int, ...], House] = {}
        for number, (rows, columns) in enumerate(spans, 1):
            check_ambient()
            grid = [[index_of[row, column] for column in columns] for row in rows]
            for house in _grid_houses(grid, box, f" of grid {number}" if len(spans) > 1 else ""):
                houses.setdefault(house.indices, house)  # A shared box is one house.
        return Layout(positions, size, box, houses.values())

    def with_houses(self, houses: Mapping[str, Iterable[Position]]) -> Layout:
        """This layout with more houses, by name."""
        added = []
        for name, cells in houses.items():
            try:
                indices = self.indices(list(cells))
            except IndexError as error:
                raise ParseError(f"{name}: {error}") from None
            if not 0 < len(set(indices)) == len(indices) <= self.digit_count:
                raise ParseError(f"{name}: a house has 1 to {self.digit_count} cells, each listed once")
            added.append(House(name, "region", tuple(sorted(indices))))
        return self.rehoused([*self.houses, *added])

    def rehoused(self, houses: Iterable[House]) -> Layout:
        """The same cells and digits in other houses."""
        grid = self.grid if self.has_extra_cells else None
        return Layout(self.positions, self.digit_count, self.box, houses, self.lowest_digit, grid)

    @property
    def has_extra_cells(self) -> bool:
        return len(self.positions) > len(self.grid.positions)

    @property
    def digits(self) -> range:
        """The digits at face value, lowest first."""
        return range(self.lowest_digit, self.lowest_digit + self.digit_count)

    def face_value(self, rank: int) -> int:
        return rank + self.lowest_digit - 1

    def rank_of(self, digit: int) -> int:
        return digit - self.lowest_digit + 1

    @cached_property
    def is_square(self) -> bool:
        """Whether this is an ordinary grid, apart from any houses that rules add."""
        return self.base == _square(self.box)

    @cached_property
    def index_of(self) -> dict[Position, int]:
        return {position: index for index, position in enumerate(self.positions)}

    def indices(self, cells: Sequence[Position]) -> list[int]:
        """The index of each position. Raises IndexError if one is no cell."""
        index_of = self.base.index_of
        try:
            return [*map(index_of.__getitem__, cells)]
        except TypeError:  # Positions as lists.
            return self.indices([(row, column) for row, column in cells])
        except KeyError as error:
            row, column = stray = error.args[0]
            is_hole = 0 <= row < self.height and 0 <= column < self.width
            place = "a hole in" if is_hole else "off"
            raise IndexError(f"{cell_name(stray)} is {place} a {self.height}x{self.width} board") from None

    def name_of(self, index: int) -> str:
        """How messages name a cell: `r1c3`."""
        return cell_name(self.positions[index])

    @cached_property
    def house_indices(self) -> tuple[tuple[int, ...], ...]:
        return tuple(house.indices for house in self.houses)

    @cached_property
    def houses_of(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the numbers of its houses."""
        membership: list[list[int]] = [[] for _ in self.positions]
        for number, house in enumerate(self.houses):
            for index in house.indices:
                membership[index].append(number)
        return tuple(map(tuple, membership))

    @cached_property
    def peers(self) -> tuple[frozenset[int], ...]:
        """For each cell, the others that share a house with it."""
        return tuple(
            frozenset().union(*(self.houses[number].indices for number in numbers)) - {index}
            for index, numbers in enumerate(self.houses_of)
        )

    @cached_property
    def boxes(self) -> tuple[tuple[Position, ...], ...]:
        """The positions in each box."""
        boxes = (house.indices for house in self.houses if house.kind == "box")
        return tuple(tuple(self.positions[index] for index in box) for box in boxes)

    def __contains__(self, position: object) -> bool:
        return position in self.base.index_of

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Layout):
            return NotImplemented
        return self is other or self._identity == other._identity

    def __hash__(self) -> int:
        return len(self.positions) + len(self.houses)

    def __repr__(self) -> str:
        parts = f"{len(self.positions)} cells, {len(self.houses)} houses"
        return f"<Layout: {self.height}x{self.width}, {parts}, digits {self.digits[0]}-{self.digits[-1]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        grid = self.grid if self.has_extra_cells else None
        return Layout, (self.positions, self.digit_count, self.box, self.houses, self.lowest_digit, grid)

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        houses = sorted(house.indices for house in self.houses)
        return self.box, self.digits, len(self.grid.positions), houses, self.positions


@lru_cache(maxsize=16)
def default_box(size: int) -> Box:
    """The squarest box for this side, wider than tall. For a prime side that is a whole row."""
    height = max(rows for rows in range(1, isqrt(size) + 1) if size % rows == 0)
    return height, size // height


def cell_name(position: Position) -> str:
    """How messages name a cell: `(0, 2)` is `r1c3`."""
    return f"r{position[0] + 1}c{position[1] + 1}"


@lru_cache(maxsize=32)
def _square(box: Box) -> Layout:
    size = box[0] * box[1]
    return Layout.rectangle(size, size, box=box)


def _grid_houses(rows: Sequence[Sequence[int]], box: Box, suffix: str = "") -> Iterator[House]:
    """All rows, all columns, then all boxes unless those are mere lines."""
    height, width = box
    boxes = (
        [index for row in rows[top : top + height] for index in row[left : left + width]]
        for top in range(0, len(rows), height)
        for left in range(0, len(rows[0]), width)
    )
    kinds: dict[str, Iterable[Sequence[int]]] = {"row": rows, "column": zip(*rows, strict=True)}
    for kind, groups in (kinds if 1 in box else kinds | {"box": boxes}).items():
        for number, indices in enumerate(groups, 1):
            yield House(f"{kind} {number}{suffix}", kind, tuple(indices))


def _check_side(side: int) -> None:
    if operator.index(side) > MAX_SIZE:
        raise ParseError(f"a side of {side} is over the limit of {MAX_SIZE}")
    if side < 1:
        raise ParseError(f"a side must be 1 or more, not {side}")


def _digit_range(digits: range, longest_line: int) -> range:
    if not isinstance(digits, range) or digits.step != 1 or digits.start not in (0, 1):
        raise ParseError(f"digits must be a range that starts at 0 or 1, not {digits!r:.40}")
    if not longest_line <= len(digits) <= MAX_SIZE:
        raise ParseError(f"this grid needs {longest_line} to {MAX_SIZE} digits, not {len(digits)}")
    return digits


def _tiling(box: Box, height: int, width: int, digit_count: int, *, must_fill: bool = True) -> Box:
    """The box, once it is known to tile the grid and to have no more cells than there are digits."""
    try:
        shape = tuple(map(operator.index, box))
    except TypeError as error:
        raise ParseError(f"the rows and columns of a box must be whole numbers: {error}") from None
    area = shape[0] * shape[1] if len(shape) == 2 and min(shape) > 0 else 0
    fits = area == digit_count if must_fill or 1 in shape else 0 < area <= digit_count
    if not fits or (1 not in shape and (height % shape[0] or width % shape[1])):
        raise ParseError(f"boxes of {'x'.join(map(str, shape))} do not tile a {height}x{width} grid")
    return shape[0], shape[1]

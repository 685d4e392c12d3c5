"""Rules about totals."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from itertools import accumulate, chain, groupby, product
from typing import TYPE_CHECKING

from nonet.errors import ParseError
from nonet.layout import Position
from nonet.rules.base import (
    EMPTY,
    Cells,
    CellsRule,
    GroupsRule,
    Primitives,
    Rule,
    Violations,
    at_least,
    can_be_equal,
    cell_names,
    check_on_board,
    digits_in,
    face_shift,
    faces_in,
    filled,
    integers,
    linear,
    positions,
    ranks_of,
    repeats,
    settle,
    sum_range,
)
from nonet.rules.primitives import AllDifferent, Allowed, AnyOf, Automaton, If
from nonet.rules.regions import RegionalRule
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board
    from nonet.transform import Transform

__all__ = [
    "Arrow",
    "Cage",
    "DoubleArrow",
    "EqualSums",
    "PillArrow",
    "RegionSumLine",
    "Sum",
    "SumLine",
    "Zipper",
]

_HEAVIEST = 10**9
"""Keeps any sum within the 64 bits of CP-SAT."""
_MAY_REPEAT = "They may repeat, if the other rules allow it."


@dataclass(frozen=True)
class Cage(CellsRule):
    """A killer cage: no digit repeats, and the digits add up to the total if there is one."""

    total: int | None = None

    _cells_may_repeat = False

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "total", at_least(1), optional=True)

    def _clue(self) -> object:
        return self.total

    def violations(self, board: Board) -> Violations:
        digits = digits_in(board, self.cells)
        if len(set(digits)) < len(digits) and (repeated := list(repeats(board, self.cells))):
            yield from repeated
        elif self.total is not None:
            empty, missing = digits.count(0), self.total - sum(digits) - face_shift(board) * len(digits)
            if not empty and not missing:
                return
            unused = [digit for digit in range(1, board.size + 1) if digit not in digits]
            if not sum(unused[:empty]) <= missing <= sum(unused[::-1][:empty]):
                yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        yield AllDifferent(self.cells)
        if self.total is not None:
            yield linear(board, self.cells, self.total)

    def wording(self, board: Board) -> Wording:
        if self.total is None:
            return Wording("Cage without a total", "Digits in a dashed cage do not repeat.")
        return Wording(
            "Killer cage", "Digits in a dashed cage do not repeat, and add up to the total in its corner."
        )


@dataclass(frozen=True)
class Sum(CellsRule):
    """The digits, each multiplied by its weight if there are weights, add up to the total."""

    total: int
    _: KW_ONLY
    weights: Sequence[int] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "total", operator.index)
        settle(self, "weights", integers, optional=True)
        if self.weights is not None and len(self.weights) != len(self.cells):
            raise ParseError(f"{self} has {len(self.cells)} cells and {len(self.weights)} weights")
        if any(abs(weight) > _HEAVIEST for weight in self.weights or ()):
            raise ParseError(f"{self}: weights are limited to {_HEAVIEST:,} either way")

    def _clue(self) -> object:
        return self.total

    def violations(self, board: Board) -> Violations:
        lowest = highest = face_shift(board) * (sum(self.weights) if self.weights else len(self.cells))
        for place, digit in enumerate(digits_in(board, self.cells)):
            weight = self.weights[place] if self.weights else 1
            extremes = weight * (digit or 1), weight * (digit or board.size)
            lowest, highest = lowest + min(extremes), highest + max(extremes)
        if not lowest <= self.total <= highest:
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        yield linear(board, self.cells, self.total, self.weights)

    def wording(self, board: Board) -> Wording:
        name, weighted = ("Weighted sum", ", each times its weight,") if self.weights else ("Sum", "")
        return Wording(name, f"Digits in a dotted cage{weighted} add up to its total. {_MAY_REPEAT}")


class _EqualSums(CellsRule):
    """Some parts of a line all have the same total."""

    @abstractmethod
    def _parts(self, board: Board) -> Sequence[Cells]: ...

    def violations(self, board: Board) -> Violations:
        return _unequal_totals(board, self._parts(board))

    def primitives(self, board: Board) -> Primitives:
        return _equal_totals(board, self._parts(board))


def _unequal_totals(board: Board, parts: Sequence[Cells]) -> Violations:
    held = [digits_in(board, part) for part in parts]
    if board.layout.lowest_digit and all(map(all, held)) and len({*map(sum, held)}) == 1:
        return
    if not can_be_equal(*(sum_range(board, part) for part in parts)):
        yield filled(board, chain(*parts))


def _equal_totals(board: Board, parts: Sequence[Cells]) -> Primitives:
    parts = sorted(parts, key=len)
    for part in parts[1:]:
        yield linear(board, [*part, *parts[0]], 0, [1] * len(part) + [-1] * len(parts[0]))


class EqualSums(GroupsRule):
    """All the groups of cells have one total."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.groups or not all(self.groups):
            raise ParseError(f"{self} needs groups, each with at least 1 cell")

    def violations(self, board: Board) -> Violations:
        return _unequal_totals(board, self.groups)

    def primitives(self, board: Board) -> Primitives:
        return _equal_totals(board, self.groups)

    def wording(self, board: Board) -> Wording:
        return Wording("Equal sums", "Matching groups of cells all add up to the same total.")


class Arrow(_EqualSums):
    """The first cell, the circle, is the total of the others."""

    _fewest_cells = 2

    def _parts(self, board: Board) -> Sequence[Cells]:
        return [self.cells[:1], self.cells[1:]]

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Arrow",
            f"Digits along an arrow add up to the digit in its circle. {_MAY_REPEAT}",
            "from the circle",
        )


class DoubleArrow(_EqualSums):
    """The two ends together equal the total of the cells between them."""

    _fewest_cells = 3

    def _parts(self, board: Board) -> Sequence[Cells]:
        return [(self.cells[0], self.cells[-1]), self.cells[1:-1]]

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Double arrow",
            "Digits on a double arrow's line add up to the same total as the two digits in its circles.",
            "from circle to circle",
        )


class Zipper(_EqualSums):
    """Cells equally far from the two ends all have one total, which a middle cell holds."""

    def _parts(self, board: Board) -> Sequence[Cells]:
        half, has_middle = divmod(len(self.cells), 2)
        pairs = [(self.cells[place], self.cells[-1 - place]) for place in range(half)]
        return [*pairs, self.cells[half : half + 1]] if has_middle else pairs

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Zipper line",
            "Each two digits equally far from the ends of a zipper line add up to the same total. If the "
            "line has a middle cell, that holds the total.",
            "from end to end",
        )


class RegionSumLine(RegionalRule, _EqualSums):
    """Cut wherever the line enters another box, all its pieces have one total.

    With `regions`, those take the place of the boxes, and cells in none of them are skipped.
    """

    def _parts(self, board: Board) -> Sequence[Cells]:
        region_of = _numbered(tuple(self._regions(board)))
        counted = [cell for cell in self.cells if cell in region_of]
        return [tuple(piece) for _, piece in groupby(counted, region_of.get)]

    def wording(self, board: Board) -> Wording:
        regions = "boxes" if self.regions is None else "regions"
        is_covered = {*self.cells} <= {*chain(*self._regions(board))}
        skipped = "" if is_covered else " Cells in no region are skipped."
        return Wording(
            "Region sum line",
            f"The borders of the {regions} cut such a line into pieces, and all its pieces add up to the "
            f"same total.{skipped}",
            "from end to end",
        )


@lru_cache(maxsize=8)
def _numbered(regions: tuple[Cells, ...]) -> dict[Position, int]:
    return {cell: number for number, region in enumerate(regions) for cell in region}


@dataclass(frozen=True)
class PillArrow(CellsRule):
    """The cells add up to the number that the digits in the pill spell, in the order given.

    Digits above 9 are written out: 1 and then 12 spell 112.
    """

    pill: Cells

    def __post_init__(self) -> None:
        settle(self, "pill", positions)
        super().__post_init__()
        if not 2 <= len(self.pill) <= 4:
            raise ParseError(f"{self}: a pill has 2 to 4 cells, not {len(self.pill)}")

    def _clue(self) -> object:
        return f"from {cell_names(self.pill)}"

    def check_fits(self, board: Board) -> None:
        check_on_board(self, chain(self.pill, self.cells), board)

    def transformed(self, transform: Transform, board: Board) -> Rule:
        return replace(self, cells=transform.moved(self.cells), pill=transform.moved(self.pill))

    def violations(self, board: Board) -> Violations:
        ranks, face = digits_in(board, self.pill), board.layout.face_value
        least, most = (int("".join(str(face(rank or blank)) for rank in ranks)) for blank in (1, board.size))
        if not can_be_equal(range(least, most + 1), sum_range(board, self.cells)):
            yield filled(board, chain(self.pill, self.cells))

    def primitives(self, board: Board) -> Primitives:
        # A cell's place value depends on how many figures the digits after it have.
        digits = board.layout.digits
        for lengths in product(range(1, len(str(digits[-1])) + 1), repeat=len(self.pill) - 1):
            place_values = [-(10 ** sum(lengths[place:])) for place in range(len(self.pill))]
            equation = linear(board, [*self.cells, *self.pill], 0, [1] * len(self.cells) + place_values)
            conditions = (
                Allowed(cell, ranks_of(board, (digit for digit in digits if len(str(digit)) == length)))
                for cell, length in zip(self.pill[1:], lengths, strict=True)
            )
            yield equation if digits[-1] < 10 else If([*conditions], equation)

    def wording(self, board: Board) -> Wording:
        order = " in reading order" if [*self.pill] == sorted(self.pill) else " in the order listed"
        return Wording(
            "Pill arrow",
            f"Digits along such an arrow add up to the number that the digits in its pill spell{order}.",
        )


@dataclass(frozen=True)
class SumLine(CellsRule):
    """The path can be cut into runs that each have this total. On a `loop`, a run may cross the join."""

    total: int
    _: KW_ONLY
    loop: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "total", at_least(1))
        settle(self, "loop", bool)

    def _clue(self) -> object:
        return self.total

    def violations(self, board: Board) -> Violations:
        digits = faces_in(board, self.cells)
        if EMPTY not in digits:
            turns = (digits[cut:] + digits[:cut] for cut in range(len(digits) if self.loop else 1))
            is_fine = sum(digits) % self.total == 0 and any(map(self._meets_each_multiple, turns))
        else:
            ends = (digits, digits[::-1]) if not self.loop else ()
            is_fine = all(self._meets_each_multiple(end[: end.index(EMPTY)]) for end in ends)
        if not is_fine or max(digits) > self.total:
            yield filled(board, self.cells)

    def _meets_each_multiple(self, digits: list[int]) -> bool:
        return set(accumulate(digits)).issuperset(range(self.total, sum(digits) + 1, self.total))

    def primitives(self, board: Board) -> Primitives:
        # On a loop, the run that crosses the join carries any part of the total over it.
        may_cross = self.loop and self.total <= len(self.cells) * board.size
        step = _run_adder(self.total, face_shift(board))
        options = [
            [Automaton(self.cells, carried, step, _equal_to(carried))]
            for carried in range(self.total if may_cross else 1)
        ]
        yield AnyOf(options) if may_cross else options[0][0]

    def wording(self, board: Board) -> Wording:
        name, shape = ("Sum loop", "closed loop") if self.loop else ("Sum line", "line")
        return Wording(
            name, f"Such a {shape} can be cut into pieces that each add up to its total.", "from end to end"
        )


@lru_cache(maxsize=32)
def _run_adder(total: int, shift: int) -> Callable[[int, int], int | None]:
    return lambda so_far, rank: (so_far + rank + shift) % total if so_far + rank + shift <= total else None


@lru_cache(maxsize=64)
def _equal_to(wanted: int) -> Callable[[int], bool]:
    return wanted.__eq__

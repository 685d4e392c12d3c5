"""The rule of 45: houses have a known total, so what their sums leave or stick out by has one too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from nonet.techniques.grid import Unit, cell_set, members
from nonet.techniques.regions import Region, regions_of
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import union
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.reading import clues_of
from nonet.techniques.variants.sums import Sum, arithmetic

INNIE, OUTIE, HIDDEN_CAGE, HIDDEN_SUM = "innie", "outie", "hidden cage", "hidden sum"
DIFFERENCE = "innie-outie difference"

_MOST_PLACED_SHOWN = 3


class _Side(NamedTuple):
    """The cells on one side of a sum's equation, which may be part of a region's total."""

    source: Sum
    sign: int
    cells: int


class _Reckoning(NamedTuple):
    """Which sides of a ledger to take away, and the open cells that are then left inside and outside."""

    taken: tuple[int, ...]
    innies: int
    outies: int


class Leftover(Sum):
    """The total of a region, less some of the sums that lie in it or reach into it."""

    def __init__(self, grid: VariantGrid, region: Region, taken: Sequence[_Side]) -> None:
        weights, self._whole = (
            dict.fromkeys(members(region.cells), 1),
            sum(grid.layout.digits) * len(region.units),
        )
        for source, sign, _ in taken:
            for cell, weight in source.weights.items():
                weights[cell] = weights.get(cell, 0) - sign * weight
        total = self._whole - sum(sign * source.total for source, sign, _ in taken)
        self._sign = (
            1 if any(weight > 0 and not grid.digits[cell] for cell, weight in weights.items()) else -1
        )
        """-1 turns the equation round, so that outies are added."""
        rules = [rule for side in taken for rule in side.source.rules]
        kept = {cell: self._sign * weight for cell, weight in sorted(weights.items()) if weight}
        super().__init__(grid, rules, kept, self._sign * total)
        self.region, self.units, self._taken = region, region.units, taken

    @property
    def name(self) -> str:
        return self.grid.named(self.area & self.grid.unsolved)

    @property
    def where(self) -> str:
        return str(self.region)

    @property
    def areas(self) -> list[int]:
        return [side.source.area for side in self._taken]

    @property
    def technique(self) -> str:
        empty = self.area & self.grid.unsolved
        if empty.bit_count() == 1:
            return INNIE if empty & self.region.cells else OUTIE
        if len({self.weights[cell] > 0 for cell in members(empty)}) > 1:
            return DIFFERENCE
        return HIDDEN_CAGE if self.is_plain and len(self.groups) == 1 else HIDDEN_SUM

    def name_for(self, technique: str) -> str:
        return self.technique

    @property
    def placed_count(self) -> int:
        return (self.area & ~self.grid.unsolved).bit_count()

    @property
    def effort(self) -> tuple[int, int]:
        return len(self.units), len(self._taken) + self.placed_count

    def statement(self) -> str:
        sign, digits = self._sign, []
        for way in (-1, 1):
            side = [digit for digit in self.placed_terms() if digit * way > 0]
            digits += side if len(side) <= _MOST_PLACED_SHOWN else [sum(side)]
        totals = [-sign * side.sign * side.source.total for side in self._taken]
        terms = filter(None, [sign * self._whole, *totals, *(-digit for digit in digits)])
        result = arithmetic(sorted(terms, key=lambda term: term < 0))
        whole = f"{self.region} total{'s' * (len(self.units) == 1)} {self._whole}"
        taken, ending = self._taken_in_words(), "s" * (len(self._taken) == 1)
        if not self.is_plain or any(len({*side.source.weights.values()}) > 1 for side in self._taken):
            return f"{whole}, and taking away {taken} gives {self.open_terms()} = {result}"
        if sign > 0:
            return f"{whole}, and {taken} leave{ending} {result} for {self.name}"
        return f"{whole}, and {taken} stick{ending} out by {result} in {self.name}"

    def _taken_in_words(self) -> str:
        """`the cages 17 and 8, plus the 4 in r1c1, less the 5 in r4c1,`."""
        sources = [side.source for side in self._taken]
        cages = [source.total for source in sources if source.is_cage]
        names = [source.name for source in sources if len(cages) < 2 or not source.is_cage]
        clauses = [listed([f"the cages {listed(cages)}", *names] if len(cages) > 1 else names)]
        grid, placed = self.grid, members(self.area & ~self.grid.unsolved)
        for word, way in ("plus", self._sign), ("less", -self._sign):
            if cells := [cell for cell in placed if self.weights[cell] * way > 0]:
                digits = (f"{grid.shown(grid.digits[cell])} in {grid.named(1 << cell)}" for cell in cells)
                total = sum(grid.shown(grid.digits[cell]) for cell in cells)
                in_brief = f"{total} placed in {grid.named(cell_set(cells))}"
                clauses.append(
                    f"{word} the {in_brief if len(cells) > _MOST_PLACED_SHOWN else listed(digits)}"
                )
        return ", ".join(clauses) + "," * (len(clauses) > 1)


class _Ledger:
    """One region, with the sums that account for its cells."""

    def __init__(self, grid: VariantGrid, region: Region, sides: Sequence[_Side]) -> None:
        self._grid, self.region = grid, region
        self._sides: list[_Side] = []
        self._bare = region.cells
        """The cells that no sum accounts for."""

        def overhang(side: _Side) -> int:
            return (side.source.area & ~region.cells).bit_count() - (side.cells & region.cells).bit_count()

        # Where sums overlap, those that fit the region best are used.
        for side in sorted((side for side in sides if side.cells & region.cells), key=overhang):
            is_used = any(side.source is other.source for other in self._sides)
            if not is_used and not side.cells & region.cells & ~self._bare:
                self._sides.append(side)
                self._bare &= ~side.cells
        self._sides.sort(key=lambda side: side.cells & -side.cells)
        self._splits = [
            (inside := side.cells & region.cells, side.source.area & ~inside) for side in self._sides
        ]
        """For each side, the cells that are left over if it is not taken, and those if it is."""
        self.reach = region.cells | union(side.source.area for side in self._sides)
        self._made: dict[_Reckoning, Leftover] = {}

    def leftovers(self, most: int) -> list[Leftover]:
        """Those with no more than so many open cells."""
        unsolved = self._grid.unsolved
        choices = [_Reckoning((), self._bare & unsolved, 0)]
        for number, (inside, outside) in enumerate(self._splits):
            open_inside, open_outside, options = inside & unsolved, outside & unsolved, []
            if outside and (open_outside or not open_inside):
                options += [
                    _Reckoning(taken, innies | open_inside, outies) for taken, innies, outies in choices
                ]
            if open_inside or not outside:
                options += [
                    _Reckoning((*taken, number), innies, outies | open_outside)
                    for taken, innies, outies in choices
                ]
            if not (choices := [each for each in options if (each.innies | each.outies).bit_count() <= most]):
                return []
        return [self._leftover(choice) for choice in choices if self._is_useful(choice)]

    def _is_useful(self, choice: _Reckoning) -> bool:
        """It must say more than the houses alone do, and a difference needs a lone cell on one side."""
        taken, innies, outies = choice
        says_more = any(self._splits[number][0] & self._grid.unsolved for number in taken)
        return says_more and bool(innies or outies) and min(innies.bit_count(), outies.bit_count()) <= 1

    def _leftover(self, choice: _Reckoning) -> Leftover:
        """The same object each time, so that its cases are not listed again."""
        if choice not in self._made:
            sides = [self._sides[number] for number in choice.taken]
            self._made[choice] = Leftover(self._grid, self.region, sides)
        return self._made[choice]


class _Ledgers:
    def __init__(self, grid: VariantGrid) -> None:
        self._grid = grid
        self._sides = [
            _Side(each, sign, cells)
            for each in clues_of(grid).sums
            for sign in (1, -1)
            if (cells := cell_set(cell for cell, weight in each.weights.items() if weight == sign))
            and (cells.bit_count() > 1 or cells == each.area)
        ]

    @cached_property
    def near(self) -> list[_Ledger]:
        return self._opened(is_near=True)

    @cached_property
    def far(self) -> list[_Ledger]:
        return self._opened(is_near=False)

    def _opened(self, *, is_near: bool) -> list[_Ledger]:
        regions = regions_of(self._grid) if self._sides else ()
        return [
            _Ledger(self._grid, region, self._sides)
            for region in regions
            if _is_near(region.units) == is_near
        ]


def _is_near(units: Sequence[Unit]) -> bool:
    """Whether a player takes these houses in at a glance."""
    return len(units) <= (3 if units[0].is_line else 2)


def leftovers(grid: VariantGrid, *, most: int, far: bool = False) -> Iterator[Leftover]:
    """Each different leftover of up to `most` open cells, the simplest first. `far` allows more houses."""
    ledgers = grid.remembered(_Ledgers, None, partial(_Ledgers, grid))

    def different() -> list[Leftover]:
        found: dict[object, Leftover | None] = {each.open_form: None for each in clues_of(grid).sums}
        for ledger in [*ledgers.near, *ledgers.far] if far else ledgers.near:
            grid.check()
            for each in grid.remembered(
                (ledger, most), ledger.reach & grid.unsolved, partial(ledger.leftovers, most)
            ):
                if each.area & grid.unsolved:
                    found.setdefault(each.open_form, each)
        return sorted(filter(None, found.values()), key=lambda each: each.effort)

    return iter(grid.remembered((leftovers, most, far), grid.unsolved, different))

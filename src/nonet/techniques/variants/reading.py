"""From a board's rules to its clues, by the shape of their primitives alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING

from nonet.model import Model
from nonet.model.constraints import Allowed, AtLeast, Constraint, DigitSet, If, Linear, Table
from nonet.model.filters import inverted
from nonet.techniques.grid import Unit, bit, cell_set
from nonet.techniques.variants.cases import union
from nonet.techniques.variants.clues import Clue
from nonet.techniques.variants.grid import VariantGrid
from nonet.techniques.variants.links import Link, Linked
from nonet.techniques.variants.other_clues import Demand, DigitSets, Pointer, Whole
from nonet.techniques.variants.sums import ShiftingSum, Sum

if TYPE_CHECKING:
    from nonet.rules import Rule

_LONGEST_CHAIN = 7
_MOST_PARTS_PAIRED = 5


class Clues:
    """The clues of one grid, sorted by what can be done with them."""

    def __init__(self, grid: VariantGrid) -> None:
        self.grid = grid
        self.sums: list[Sum] = []
        self.lines: list[Linked] = []
        """All the links of each rule that has any."""
        self.others: list[Clue] = []
        self._sums_of_two: list[Link] = []
        board = grid.board.expanded
        for rule in board.rules:
            self._read(rule, Model(board, grid.check, rules=[rule]).constraints)

    @cached_property
    def links(self) -> list[Link]:
        return [*(link for line in self.lines for link in line.links), *self._sums_of_two]

    @cached_property
    def chains(self) -> list[Linked]:
        """Linked cells that are few enough to list the ways of: pairs, and runs within a rule or a house."""
        pairs = [
            self.links[start : start + 2] for start in range(0, len(self.links) - len(self._sums_of_two), 2)
        ]
        local = [
            link for line in self.lines if len(line.links) <= 4 * self.grid.board.size for link in line.links
        ]
        local += self._sums_of_two
        runs = [run for line in self.lines for run in _connected(line.links)] + [*_connected(local)]
        for unit in self.grid.units:
            runs += _connected(
                [link for link in local if unit.cells >> link.start & unit.cells >> link.end & 1]
            )
        runs = [run for run in runs if 2 < len({link.start for link in run}) <= _LONGEST_CHAIN]
        distinct = {frozenset(map(id, links)): links for links in pairs + sorted(runs, key=len)}
        return [Linked(self.grid, links) for links in distinct.values()]

    @cached_property
    def all(self) -> list[Clue]:
        return [*self.sums, *self.others, *self.chains]

    def _read(self, rule: Rule, constraints: Sequence[Constraint]) -> None:
        grid = self.grid
        if house := _house_of_shifting_sum(constraints, grid):
            self.others.append(ShiftingSum(grid, rule, [c for c in constraints if isinstance(c, If)], house))
            return
        if pointers := _pointers(grid, rule, constraints):
            self.others += pointers
            return
        links: list[Link] = []
        sums: list[Sum] = []
        rest: list[Constraint] = []
        for constraint in constraints:
            cells = constraint.cells
            if not cells:
                continue
            if max(cells) >= len(grid.board.cells):
                rest.append(constraint)
            elif isinstance(constraint, Linear):
                weights = dict(zip(cells, constraint.weights, strict=True))
                sums.append(Sum(grid, [rule], weights, constraint.total + grid.shift * sum(weights.values())))
            elif isinstance(constraint, DigitSet):
                self.others.append(DigitSets(grid, rule, constraint))
            elif isinstance(constraint, AtLeast) and len({*cells}) == len(cells):
                self.others.append(Demand(grid, rule, constraint))
            elif partners := _partners(constraint, grid):
                both = [
                    Link(cells[0], cells[1], partners, rule),
                    Link(cells[1], cells[0], inverted(partners), rule),
                ]
                if isinstance(constraint, Table) and (total := _constant_total(constraint.partners)):
                    sums.append(Sum(grid, [rule], dict.fromkeys(cells, 1), total + 2 * grid.shift))
                    self._sums_of_two += both
                else:
                    links += both
            else:
                rest.append(constraint)
        self.sums += [*sums, *_between_equal_parts(sums)]
        self.lines += [Linked(grid, links)] if links else []
        if len({cell for constraint in rest for cell in constraint.cells}) <= 2 * grid.board.size:
            self.others += [Whole(grid, rule, rest)] if rest else []
        else:  # A rule that covers much of the board is taken piece by piece.
            pieces: defaultdict[object, list[Constraint]] = defaultdict(list)
            for constraint in rest:
                pieces[isinstance(constraint, Allowed) or frozenset(constraint.cells)].append(constraint)
            self.others += [Whole(grid, rule, piece) for piece in pieces.values()]


def clues_of(grid: VariantGrid) -> Clues:
    return grid.remembered(Clues, None, lambda: Clues(grid))


def _partners(constraint: Constraint, grid: VariantGrid) -> tuple[int, ...] | None:
    """A constraint on two cells as a table, without equal digits if the cells see each other."""
    match constraint:
        case Table((first, second), partners) if first != second:
            pass
        case If([Allowed(first, condition)], Allowed(second, mask)) if first != second:
            partners = tuple(
                mask if condition >> place & 1 else grid.every_digit for place in range(grid.board.size)
            )
        case _:
            return None
    return _unequal(partners) if grid.peers[first] >> second & 1 else partners


@lru_cache(maxsize=256)
def _unequal(partners: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(mask & ~(1 << place) for place, mask in enumerate(partners))


@lru_cache(maxsize=256)
def _constant_total(partners: tuple[int, ...]) -> int | None:
    """The total, in ranks, if the table says no more and no less than that two digits have it."""
    ranks = range(1, len(partners) + 1)
    total = next((rank + mask.bit_length() for rank, mask in zip(ranks, partners, strict=True) if mask), 0)
    exact = tuple(1 << total - rank - 1 if total - rank in ranks else 0 for rank in ranks)
    return total if partners == exact else None


def _between_equal_parts(sums: Sequence[Sum]) -> Iterator[Sum]:
    """Parts of a line that each equal the same part also equal each other."""

    def side(each: Sum, sign: int) -> list[int]:
        return [cell for cell, weight in each.weights.items() if weight == sign]

    for first, second in combinations(sums, 2) if len(sums) < _MOST_PARTS_PAIRED else ():
        is_simple = all(not each.total and {*each.weights.values()} == {1, -1} for each in (first, second))
        shared = first.area & second.area
        if (
            is_simple
            and shared.bit_count() > 1
            and shared == cell_set(side(first, -1)) == cell_set(side(second, -1))
        ):
            weights = dict.fromkeys(side(second, 1), 1) | dict.fromkeys(side(first, 1), -1)
            yield Sum(first.grid, first.rules, weights, 0)


def _house_of_shifting_sum(constraints: Sequence[Constraint], grid: VariantGrid) -> Unit | None:
    """The full house that holds these constraints, if they are plain sums of which one must apply."""
    options = [each for each in constraints if isinstance(each, If) and each.conditions]
    if not options or len(options) < len(constraints):
        return None
    for conditions, then in options:
        if not isinstance(then, Linear) or {*then.weights} - {1}:
            return None
        if any(cell in then.cells or mask != conditions[0].mask for cell, mask in conditions):
            return None
        if len({cell for cell, _ in conditions}) != conditions[0].mask.bit_count():
            return None
    holders = {frozenset(cell for cell, _ in option.conditions) for option in options}
    masks, size = {option.conditions[0].mask for option in options}, grid.board.size
    by_digit = len(holders) == 1 and len(masks) == len(options) == size
    by_place = len(masks) == 1 and len(holders) == len(options) == comb(size, union(masks).bit_count())
    area = cell_set(cell for option in options for cell in option.cells)
    house = next((unit for unit in grid.full_units if not area & ~unit.cells), None)
    return house if (by_digit and len(options[0].conditions) == 1) or by_place else None


def _pointers(grid: VariantGrid, rule: Rule, constraints: Sequence[Constraint]) -> list[Pointer]:
    """None, unless all that the constraints say is where in their houses some cells put a digit."""
    options: defaultdict[tuple[int, int], list[If]] = defaultdict(list)
    for constraint in constraints:
        match constraint:
            case If([Allowed(cell, digit)], Allowed(_, wanted)) if (
                digit.bit_count() == 1 == wanted.bit_count()
            ):
                options[cell, wanted].append(constraint)
            case _:
                return []
    pointers, houses = [], {unit.cells: unit for unit in grid.full_units}
    for (cell, _), own in options.items():
        places = cell_set(option.then.cells[0] for option in own)
        is_complete = sorted(option.conditions[0].mask for option in own) == [*map(bit, grid.all_digits)]
        if not is_complete or places not in houses or not places >> cell & 1:
            return []
        pointers.append(Pointer(grid, rule, own, houses[places]))
    return pointers


def _connected(links: Sequence[Link]) -> Iterator[list[Link]]:
    """The links of each connected set of cells, in the order of a walk from one of its ends."""
    leaving: defaultdict[int, list[Link]] = defaultdict(list)
    for link in links:
        leaving[link.start].append(link)
    for start in sorted(leaving, key=lambda cell: len(leaving[cell])):
        cells, run = [start], []
        for cell in cells:
            run += (onward := leaving.pop(cell, []))
            cells += (link.end for link in onward)
        if run:
            yield run

"""Clues that are sums: cages, arrows and little killers, and those whose cells depend on a digit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from nonet.masks import mask_digits
from nonet.model.constraints import If, Linear
from nonet.model.digit_sets import sets_with_total
from nonet.techniques.grid import Unit, cell_set, members
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, Marks, Part, arranged, cliques, settled, union
from nonet.techniques.variants.clues import MOST_CASES, MOST_LISTED, Clue
from nonet.techniques.variants.grid import VariantGrid

if TYPE_CHECKING:
    from nonet.rules import Rule

_MOST_SHOWN_IN_FULL = 3


class Group(NamedTuple):
    """Open cells of a sum that see each other and have one weight."""

    cells: tuple[int, ...]
    weight: int


class _TooMany(Exception):
    """A group has more sets of digits than are worth listing."""


class Sum(Clue):
    """The digits at face value, each times its cell's weight, add up to the total."""

    default_technique = "sum combinations"

    def __init__(self, grid: VariantGrid, rules: Sequence[Rule], weights: dict[int, int], total: int) -> None:
        super().__init__(grid, rules, weights)
        self.weights, self.total = weights, total

    @property
    def rest(self) -> int:
        """What the open cells add up to."""
        return self.total - sum(self.placed_terms())

    @property
    def is_plain(self) -> bool:
        """Whether its open cells are simply added."""
        return all(self.weights[cell] == 1 for cell in members(self.area & self.grid.unsolved))

    @property
    def is_simple(self) -> bool:
        """Whether its open cells are added or taken away, with no weights."""
        return all(abs(self.weights[cell]) == 1 for cell in members(self.area & self.grid.unsolved))

    @property
    def is_cage(self) -> bool:
        return self.technique == "cage combinations"

    @property
    def open_form(self) -> object:
        """Sums that say the same of the open cells have the same form."""
        terms = [(cell, self.weights[cell]) for cell in members(self.area & self.grid.unsolved)]
        return tuple((cell, weight * terms[0][1] // abs(terms[0][1])) for cell, weight in terms)

    def open_terms(self, without: int | None = None) -> str:
        """`r1c1 + r1c2 - r2c2`."""
        terms = [(self.weights[cell], self.grid.named(1 << cell)) for cell in self.marks if cell != without]
        signed = (
            f"{'-' if weight < 0 else '+'} {_times(abs(weight), name)}"
            for weight, name in sorted(terms, key=lambda term: term[0] < 0)
        )
        return " ".join(signed).removeprefix("+ ")

    @property
    def groups(self) -> list[Group]:
        def grouped() -> list[Group]:
            cells = [*self.marks]
            return [
                Group(group, weight)
                for weight in sorted({self.weights[cell] for cell in cells}, reverse=True)
                for group in cliques(
                    (cell for cell in cells if self.weights[cell] == weight), self.grid.peers
                )
            ]

        return self.grid.remembered(self, self.area & self.grid.unsolved, grouped)

    def cases(self, marks: Marks) -> list[Case] | None:
        groups = self.groups
        in_ranks = self.rest - self.grid.shift * sum(len(cells) * weight for cells, weight in groups)
        try:
            choices = _choices(groups, in_ranks, marks, self.grid)
            few = [*choices] if len(groups) == 1 else [*islice(choices, 2 * MOST_CASES + 1)]
        except _TooMany:
            return None
        if len(groups) > 1 and len(few) > 2 * MOST_CASES:
            return None
        return [*filter(None, (settled(parts, marks, self.grid.peers) for parts in few))]

    def statement(self) -> str:
        open_cells, placed = self.area & self.grid.unsolved, self.placed_terms()
        if {*self.weights.values()} != {1}:
            return f"{self.name} makes {self.equation()}"
        count = open_cells.bit_count()
        where = f"{count} cells" if count > 1 and not placed else self.grid.named(open_cells)
        return f"{self.name} needs {arithmetic([self.total, *(-term for term in placed)])} from {where}"

    def equation(self) -> str:
        """`r1c2 + 4 + r1c4 = r1c1`, with the digits that are placed."""
        grid = self.grid

        def side(sign: int, constant: int) -> str:
            terms = [
                _times(
                    weight * sign,
                    grid.shown(grid.digits[cell]) if grid.digits[cell] else grid.named(1 << cell),
                )
                for cell, weight in self.weights.items()
                if weight * sign > 0
            ]
            return " + ".join([*terms, str(constant)] if constant > 0 or not terms else terms)

        return f"{side(1, -self.total)} = {side(-1, self.total)}"

    def label(self, case: Case) -> str:
        terms = sorted(
            (self.weights[cells[0]], self.grid.shown(digit))
            for cells, digits in case.parts
            for digit in mask_digits(digits)
        )
        added = [_times(weight, digit) for weight, digit in terms if weight > 0]
        taken = [_times(-weight, digit) for weight, digit in terms if weight < 0]
        rest = self.rest
        if not added or not taken or (added == taken and len(added) == 1 and not rest):
            return "+".join(added or taken)
        return f"{'+'.join(added + [str(-rest)] * (rest < 0))} = {'+'.join(taken + [str(rest)] * (rest > 0))}"

    def placed_terms(self) -> list[int]:
        digits, shift = self.grid.digits, self.grid.shift
        return [weight * (digits[cell] + shift) for cell, weight in self.weights.items() if digits[cell]]


class ShiftingSum(Clue):
    """Sums in one house of which exactly one applies, by where some digits are: a sandwich, or an X-sum.

    A case has two parts: the crusts or the first digit, and the cells that those make it add up.
    """

    def __init__(self, grid: VariantGrid, rule: Rule, options: Sequence[If], house: Unit) -> None:
        super().__init__(grid, [rule], house.house.indices)
        self._options, self.units = options, [house]
        self._has_crusts = len(options[0].conditions) > 1
        self.default_technique = "crusts" if self._has_crusts else "sum length"

    @property
    def name(self) -> str:
        return f"{self.words.noun} in {self.units[0]}"

    def cases(self, marks: Marks) -> list[Case] | None:
        grid, found = self.grid, []
        masks = {cell: marks.get(cell) or grid.masks[cell] for cell in self.cells}
        for conditions, then in self._options:
            if not isinstance(then, Linear) or not all(masks[cell] & mask for cell, mask in conditions):
                continue
            ends = Part(tuple(cell for cell, _ in conditions), conditions[0].mask)
            available = union(masks[cell] for cell in then.cells) & ~ends.digits
            if (sets := sets_with_total(available, len(then.cells), then.total)) is None:
                return None
            for digits in sets:
                parts = [ends, Part(tuple(then.cells), digits)]
                if left := _kept_apart(parts, masks):
                    found.append(Case(parts, {cell: left[cell] for cell in marks}))
        return found

    def statement(self) -> str:
        if not self._has_crusts:
            return f"{self.name} adds as many cells as its first digit"
        crusts = self.grid.spelled(self._options[0].conditions[0].mask)
        return f"{self.name} adds the filling between the crusts {crusts}"

    def in_full(self, case: Case) -> str:
        ends, filling = case.parts
        if self._has_crusts:
            return f"{self._filling(case)} between {self.grid.named(cell_set(ends.cells))}"
        return "+".join(filter(None, [self._joined(ends.digits), self._joined(filling.digits)]))

    def summary(self, cases: Sequence[Case]) -> str | None:
        if len(cases) <= (_MOST_SHOWN_IN_FULL if self._has_crusts else MOST_LISTED):
            return super().summary(cases)
        lengths = sorted({len(case.parts[1].cells) + (not self._has_crusts) for case in cases})
        fillings = dict.fromkeys(map(self._filling, cases))
        ends = dict.fromkeys("/".join(map(self.grid.layout.name_of, case.parts[0].cells)) for case in cases)
        text = f"{listed(lengths, 'or')} cell{'s' * (lengths != [1])}"
        if self._has_crusts and len(fillings) <= MOST_LISTED:
            text += f" ({listed(fillings, 'or')})"
        if self._has_crusts and len(ends) <= _MOST_SHOWN_IN_FULL + 1:
            text += f" between {listed(ends, 'or')}"
        return text

    def _filling(self, case: Case) -> str:
        return self._joined(case.parts[1].digits) or "nothing"


def _kept_apart(parts: Sequence[Part], masks: Marks) -> Marks | None:
    """The masks of a house in which each part holds its digits, and no other cell has those."""
    taken = union(digits for _, digits in parts)
    left = {cell: mask & ~taken for cell, mask in masks.items()}
    for cells, digits in parts:
        if (own := arranged(digits, tuple(masks[cell] & digits for cell in cells))) is None:
            return None
        left.update(zip(cells, own, strict=True))
    return left if all(left.values()) else None


def arithmetic(terms: Sequence[int]) -> str:
    """`45 - 17 - 19 = 9`, or a lone number."""
    first, *others = terms
    shown = "".join(f" {'-' if term < 0 else '+'} {abs(term)}" for term in others)
    return f"{first}{shown} = {sum(terms)}" if others else str(first)


@lru_cache(maxsize=1 << 14)
def extremes(masks: tuple[int, ...]) -> tuple[list[int], list[int]]:
    """Digits that cells which see each other cannot undercut, and digits that they cannot exceed."""
    digits, lowest, highest = mask_digits(union(masks)), [0], [1 << 10]
    for least in sorted((mask & -mask).bit_length() for mask in masks):
        lowest.append(next((digit for digit in digits if digit >= least and digit > lowest[-1]), lowest[-1]))
    for most in sorted((mask.bit_length() for mask in masks), reverse=True):
        highest.append(next((digit for digit in digits[::-1] if most >= digit < highest[-1]), highest[-1]))
    return lowest[1:], highest[1:]


def _choices(groups: Sequence[Group], total: int, marks: Marks, grid: VariantGrid) -> Iterator[list[Part]]:
    """Each choice of a set of digits for every group that makes the total, in ranks."""
    masks = [tuple(marks[cell] for cell in cells) for cells, _ in groups]
    spans = [range(sum(low), sum(high) + 1) for low, high in map(extremes, masks)]
    reachable = [{0}]  # By the last so many groups.
    for span, (_, weight) in zip(spans[:0:-1], groups[:0:-1], strict=True):
        reachable.append({later + own * weight for later in reachable[-1] for own in span})
        if len(reachable[-1]) > 100 * MOST_CASES:
            raise _TooMany

    def extend(done: int, rest: int) -> Iterator[list[Part]]:
        if done == len(groups):
            yield []
            return
        grid.check()
        cells, weight = groups[done]
        for own in spans[done]:
            if rest - own * weight in reachable[len(groups) - done - 1]:
                if (sets := sets_with_total(union(masks[done]), len(cells), own)) is None:
                    raise _TooMany
                for digits in sorted(sets, key=mask_digits):
                    if all(mask & digits for mask in masks[done]):
                        yield from (
                            [Part(cells, digits), *later] for later in extend(done + 1, rest - own * weight)
                        )

    return extend(0, total)


def _times(weight: int, term: object) -> str:
    return str(term) if weight == 1 else f"{weight}*{term}"
